"""The licence rule: which names and definitions may leave this computer."""

import gzip

import pytest

from tests.desk.helpers import texts
from wsd_desk.desk import Desk, teams
from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.highlights import add_term
from wsd_desk.desk.splitting import split
from wsd_desk.paths import home
from wsd_desk.progress import silent
from wsd_desk.project.entries import Slot
from wsd_desk.records import Concept, Decision, Definition, Name, SemanticType
from wsd_desk.vocabulary.about import SUFFIX, About, ConceptEntry, Source
from wsd_desk.vocabulary.build.builder import build_from_entries

MIXED, SECRET, SHORT, ABSENT = (f"C990010{n}" for n in range(1, 5))
DISEASE = SemanticType("T047", "Disease or Syndrome", "DISO")


@pytest.fixture
def umls(world_home, tmp_path):
    """A project on a UMLS whose preferred names are all restricted."""

    def entry(id_, *names):
        glosses = tuple(Definition(f"{source} gloss", source) for source in dict(names).values())
        return ConceptEntry(
            Concept(id_, names[0][0], tuple(Name(*n) for n in names), glosses, (DISEASE,)), ()
        )

    entries = [
        entry(MIXED, ("secret one", "SECRET"), ("ZQ", "FREE"), ("open one", "FREE")),
        entry(SECRET, ("secret two", "SECRET")),
        entry(SHORT, ("secret three", "SECRET"), ("ZQ", "FREE")),
    ]
    about = About("umls", "2099AA", (Source("SECRET", restriction=3), Source("FREE")), umls=True)
    build_from_entries(entries, home("vocabularies") / f"umls{SUFFIX}", about, silent)
    with Desk.create(tmp_path / "p.wsd", "curator-a", vocabulary="umls") as desk:
        yield desk


def test_each_sense_has_a_label_that_tells_it_apart_and_is_not_restricted(umls):
    assert list(map(Licence(umls).label, (MIXED, SECRET, SHORT, ABSENT))) == [
        "open one",
        f"{SECRET} (Disease or Syndrome)",
        "ZQ (Disease or Syndrome)",
        ABSENT,
    ]


@pytest.mark.parametrize("asked", [False, True])
def test_the_unrestricted_umls_passes_on_request_and_the_rest_never(umls, asked):
    concept = Licence(umls, umls_names=asked, umls_definitions=asked).concept(MIXED)
    assert "secret" not in repr(concept).lower()
    assert concept.name == ("open one" if asked else "")
    assert concept.definitions == ((Definition("FREE gloss", "FREE"),) if asked else ())


def test_a_recorded_name_passes_only_for_a_local_concept(umls):
    recorded = Decision("any", (MIXED, SECRET, ABSENT, "LOCAL:x"), ("secret one", "secret", "secret", "Mine"))
    assert Licence(umls).names(recorded) == ("open one", "", "", "Mine")


def test_without_the_vocabulary_only_local_concepts_are_named(umls):
    local = umls.define_concept("Mine", "My gloss")
    carried = {
        "name": "secret two",
        "definitions": [{"text": "secret"}],
        "types": [{"id": "T1", "name": "X"}],
    }
    with umls.action("carry") as writer:
        writer.set(Slot("carried", SECRET), carried)
    (home("vocabularies") / f"umls{SUFFIX}").rename(umls.path.with_name("elsewhere"))
    with Desk.open(umls.path) as desk:
        licence = Licence(desk, umls_definitions=True)
        assert desk.concept(SECRET).name == "secret two"
        assert (licence.label(SECRET), licence.concept(SECRET).definitions) == (f"{SECRET} (X)", ())
        assert licence.concept(local.id) == local
        assert licence.names(Decision("any", (MIXED,), ("secret one",))) == ("",)


@pytest.mark.parametrize("definitions", [True, False])
def test_parts_and_updates_hold_nothing_restricted_and_say_what_is_withheld(
    umls, tmp_path, monkeypatch, definitions
):
    (document,) = texts(umls, "ZQ rose in the ward.")
    add_term(umls, "ZQ", [MIXED])
    (part,) = split(umls, ["curator-b"], tmp_path / "parts", blind_share=1, definitions=definitions)
    add_term(umls, "ward", [SECRET])
    update = teams.write_update(umls, tmp_path / "update.wsdu", definitions=definitions).path
    assert b"secret" not in (part.path.read_bytes() + gzip.decompress(update.read_bytes())).lower()
    monkeypatch.setenv("WSD_DESK_HOME", str(tmp_path / "bare"))
    with Desk.open(part.path) as own:
        teams.apply_update(own, update)
        assert [own.concept(id_).definitions[0].text for id_ in (MIXED, SECRET)] == [
            "FREE gloss" if definitions else "Definition withheld by the lead.",
            "Definition withheld, since its source is restricted.",
        ]
        assert [mention.candidates for mention in own.mentions(document)][1] == (SECRET,)
