import pytest

from tests.vocabulary.making import DISEASE, PHENOMENON, QUALITY, built, entry
from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.highlights import set_highlights
from wsd_desk.desk.importing import import_text
from wsd_desk.errors import DeskError
from wsd_desk.linking.scope import TermFinder
from wsd_desk.records import Document, Name
from wsd_desk.vocabulary import Highlights, stats

TEXT = "Colds, a wave, a study, vague heat and a cold."


@pytest.fixture
def vocabulary():
    return built(
        entry("X1", "cold", "study", types=[DISEASE]),
        entry("X2", "cold", "wave", "study", "heat", types=[PHENOMENON]),
        entry("X3", Name("cold", "B"), Name("wave", "B"), types=[PHENOMENON]),
        entry("X4", "vague", types=[QUALITY]),
        entry("X5", "vague", types=[QUALITY]),
    )


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, {"cold": 3, "wave": 2}),
        ({"general": True}, {"cold": 3, "wave": 2, "study": 2, "vague": 2}),
        ({"groups": ["Disorders"]}, {"cold": 3}),
        ({"types": ["T080"]}, {"vague": 2}),
        ({"sources": ["SRC"]}, {"cold": 2}),
        ({"wanted": ["Studies", "heat"]}, {"study": 2, "heat": 1}),
        ({"ignored": ["cold"]}, {"wave": 2}),
    ],
)
def test_filters(vocabulary, chosen, expected):
    highlights = Highlights.from_json(chosen)
    assert Highlights.from_json(highlights.to_json()) == highlights
    assert {
        m.term: len(m.candidates) for m in TermFinder(vocabulary, highlights).mentions(Document(TEXT))
    } == expected


def test_what_is_everyday_does_not_depend_on_the_size_of_the_vocabulary():
    kept, hidden = (
        ["insulin", "glucose", "sodium", "liver", "cancer", "lymphoma"],
        ["study", "patient", "reported", "clearly"],
    )
    ambiguous = [
        entry(f"{word}{n}", f"Sense {n}", word, types=[QUALITY if n else DISEASE])
        for word in kept + hidden
        for n in range(5)
    ]
    crowd = [entry(f"X{n}", f"{' '.join(kept)} {n}") for n in range(3000)]
    for name, entries in (("small", ambiguous), ("large", ambiguous + crowd)):
        found = TermFinder(built(*entries, name=name)).mentions(Document(", ".join(kept + hidden)))
        assert [mention.term for mention in found] == kept


@pytest.mark.parametrize(
    ("one", "other", "is_highlighted"),
    [
        (("Bone Tumor", [], ""), ("bone tumour", [], ""), False),
        (("Kast Syndrome", [DISEASE], ""), ("Kast's syndrome", [DISEASE], ""), False),
        (("Rhinitis, Allergic", [DISEASE], ""), ("allergic rhinitis", [], ""), False),
        (("Sepsis", [DISEASE], "Infection of blood."), ("sepsis", [], "A blood infection."), False),
        (("Mole", [DISEASE], "A spot on the skin."), ("mole", [], "An animal that digs."), True),
        (("Insulin", [DISEASE], ""), ("Insulins", [DISEASE], ""), True),
        (("Nursing, Home", [DISEASE], ""), ("Home Nursing", [PHENOMENON], ""), True),
        (("cold", [], ""), ("Cold", [], ""), True),
    ],
)
def test_two_entries_of_one_concept_are_not_worth_a_key(one, other, is_highlighted):
    senses = [
        entry(f"X{n}", name, "thing", types=types, definition=definition)
        for n, (name, types, definition) in enumerate((one, other))
    ]
    assert bool(TermFinder(built(*senses)).mentions(Document("A thing."))) == is_highlighted


def test_the_label_of_a_structured_abstract_is_not_highlighted():
    vocabulary = built(*(entry(id_, "setting", "COPD", "MS", source="STARTER") for id_ in ("X1", "X2")))
    found = TermFinder(vocabulary).mentions(Document("COPD: a review. SETTING: a setting. MS AND AGE: more."))
    assert [mention.text for mention in found] == ["COPD", "setting", "MS"]


def test_changing_the_filter_drops_no_decision_and_can_be_undone(vocabulary, tmp_path):
    with Desk.create(tmp_path / "p.wsd", "curator-a", vocabulary="made") as desk:
        import_text(desk, TEXT)
        desk.refresh()
        desk.decide(Choice(desk.lists.term_mentions("wave")[0], ("X3",)))
        assert set_highlights(desk, groups=["diso"]).groups == {"Disorders"}
        assert [answer.decision.concepts for answer in desk.gold()] == [("X3",)]
        with pytest.raises(DeskError, match="“T999” is not among the types"):
            set_highlights(desk, types=["T999"])
        desk.undo()
        assert desk.settings.highlights == Highlights()


def test_ambiguity_in_the_vocabulary_and_in_a_corpus(vocabulary):
    own = stats.in_vocabulary(vocabulary, top=1)
    assert own == stats.Ambiguity(
        5, 4, (stats.TypeAmbiguity("T070", PHENOMENON.name, 5),), (stats.TermAmbiguity("cold", 3),)
    )
    weighted = stats.in_corpus(vocabulary, [TEXT, "vague vague"])
    assert (weighted.total, weighted.ambiguous) == (8, 7)
    assert weighted.terms[:2] == (stats.TermAmbiguity("vague", 2, 3), stats.TermAmbiguity("cold", 3, 2))
    assert {row.id: row.cases for row in weighted.types} == {"T070": 7, "T080": 6, "T047": 3}


def test_no_ambiguity_gives_empty_tables():
    vocabulary = built(entry("X1", "cold"))
    assert (
        stats.in_vocabulary(vocabulary)
        == stats.in_corpus(vocabulary, ["cold"])
        == stats.Ambiguity(1, 0, (), ())
    )
