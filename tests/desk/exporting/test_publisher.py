"""A corpus goes out as it came in, corrections included, and without what is private."""

import json
import shutil

import pytest

from tests import world
from tests.formats.samples import labels, read_all
from wsd_desk.desk import Desk, reviewing
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.exporting import Selection, export
from wsd_desk.desk.exporting.finishing import CORPUS_SCOPE
from wsd_desk.desk.importing import import_files, import_text
from wsd_desk.formats.registry import WRITERS, Holds
from wsd_desk.records import Document

TEXT = "Calcium and cough. A cold gave cancer and phosphate."
CALCIUM, COUGH, COLD, CANCER, PHOSPHATE = (0, 7), (12, 17), (21, 25), (31, 37), (42, 51)
LABEL_FORMATS = [name for name, writer in WRITERS.items() if writer.holds is Holds.LABELS and name != "conll"]
mesh = world.mesh_id


def pubtator(*mentions, relations=""):
    lines = [f"1\t{start}\t{end}\t{TEXT[start:end]}\t{kind}\t{id_}\n" for (start, end), kind, id_ in mentions]
    return f"1|t|{TEXT[:18]}\n1|a|{TEXT[19:]}\n{''.join(lines)}{relations}\n"


CDR = pubtator(
    (CALCIUM, "Chemical", mesh(world.CALCIUM)),
    (COUGH, "Disease", mesh(world.COUGH)),
    (COLD, "Disease", "-1"),
    relations=f"1\tCID\t{mesh(world.CALCIUM)}\t{mesh(world.COUGH)}\n",
)


def at(desk, span):
    """Return the mention at a span, adding it if need be."""
    return desk.add_mention(desk.document_state(Document(TEXT)).document, span)


def exported(desk, name="pubtator", **options):
    """Return each label that goes out as (span, type, id), and the export."""
    result = export(desk, desk.path.with_name(f"out-{name}"), name, overwrite=True, **options)
    return [(spans[0], kind, id_) for _, spans, kind, id_ in labels(read_all(result.path)[0])], result


def everything(folder):
    return "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("name", [*LABEL_FORMATS, "jsonl"])
def test_corrections_and_additions_have_the_corpus_s_types_and_ids(desk, name):
    import_text(desk, CDR, as_gold=True)
    desk.decide(Choice(at(desk, CALCIUM), (world.PHOSPHATE,)))
    desk.decide(Choice(at(desk, COUGH), outcome="none"))
    desk.decide(Choice(desk.resize(at(desk, COLD), (19, 25)), (world.COMMON_COLD, world.COUGH), "all"))
    desk.decide([Choice(at(desk, CANCER), (world.CANCER,)), Choice(at(desk, PHOSPHATE), (world.PHOSPHATE,))])
    assert exported(desk, name)[0] == [
        (CALCIUM, "Chemical", mesh(world.PHOSPHATE)),
        (COUGH, "Disease", "-1"),
        ((19, 25), "Disease", f"{mesh(world.COMMON_COLD)}|{mesh(world.COUGH)}"),
        (CANCER, "Disease", mesh(world.CANCER)),
        (PHOSPHATE, "Chemical", mesh(world.PHOSPHATE)),
    ]


@pytest.mark.parametrize(
    ("kind", "id_", "expected"),
    [
        ("T196", world.CALCIUM, ("T191", world.CANCER)),
        ("T196", f"UMLS:{world.CALCIUM}", ("T191", f"UMLS:{world.CANCER}")),
        ("T103", f"UMLS:{world.CALCIUM}", ("T103", f"UMLS:{world.CANCER}")),  # a corpus of broader types
        ("Modifier", f"MESH:{mesh(world.CALCIUM)}", ("Modifier", f"MESH:{mesh(world.CANCER)}")),
        (
            "X",
            f"http://id.nlm.nih.gov/mesh/{mesh(world.CALCIUM)}",
            ("X", f"http://id.nlm.nih.gov/mesh/{mesh(world.CANCER)}"),
        ),
    ],
)
def test_the_scheme_is_known_even_if_its_only_label_was_corrected(desk, kind, id_, expected):
    import_text(desk, pubtator((CALCIUM, kind, id_)), as_gold=True)
    desk.decide(Choice(at(desk, CALCIUM), (world.CANCER,)))
    assert exported(desk)[0] == [(CALCIUM, *expected)]


def test_a_corpus_s_own_joiner_and_word_for_none_are_used_and_a_concept_outside_its_scheme_is_reported(desk):
    mentions = (CALCIUM, "A", "OMIM:999001+OMIM:999002"), (COUGH, "A", "CUI-less"), (COLD, "A", "OMIM:999003")
    import_text(desk, pubtator(*mentions), as_gold=True)
    desk.decide(Choice(at(desk, CALCIUM), outcome="none"))
    desk.decide(Choice(at(desk, COUGH), ("OMIM:999003", world.COUGH), "all"))
    found, result = exported(desk)
    assert found[:2] == [(CALCIUM, "A", "CUI-less"), (COUGH, "A", f"OMIM:999003+{world.COUGH}")]
    [(kind, [remark])] = result.report.remarks.items()
    assert "no id in the corpus's scheme" in kind and remark.detail.endswith(world.COUGH)
    assert result.card["remarks"] == {kind: 1}


def test_each_document_follows_its_own_corpus(desk):
    import_text(desk, CDR, as_gold=True)
    import_text(
        desk,
        "2|t|"
        + "Bone " * 5
        + "".join(f"\n2\t{n}\t{n + 4}\tBone\tT024\t{world.BONE}" for n in range(0, 25, 5)),
        as_gold=True,
    )
    desk.decide(Choice(at(desk, CANCER), (world.CANCER,)))
    assert (CANCER, "Disease", mesh(world.CANCER)) in exported(desk)[0]
    assert (CANCER, "Disease", world.CANCER) in exported(desk, cuis=True)[0]


def test_only_a_document_that_a_corpus_brought_takes_its_types_and_ids(desk):
    import_text(desk, f"{CDR}2|t|A cough.\n", as_gold=True)
    import_text(desk, "My cough.")
    for text, span in (("A cough.", (2, 7)), ("My cough.", (3, 8))):
        desk.decide(
            Choice(desk.add_mention(desk.document_state(Document(text)).document, span), (world.COUGH,))
        )
    assert {((2, 7), "Disease", mesh(world.COUGH)), ((3, 8), "Concept", world.COUGH)} <= {*exported(desk)[0]}


def test_pubtator_s_relations_come_back_and_other_formats_count_them(desk):
    import_text(desk, CDR, as_gold=True)
    assert exported(desk)[1].path.read_text() == CDR
    for name in ("jsonl", "brat"):
        assert exported(desk, name)[1].card["remarks"] == {
            "Relations left out, which only PubTator can hold": 1
        }
    desk.remove_mention(at(desk, COUGH))
    _, result = exported(desk)
    assert (
        "\tCID\t" in result.path.read_text()
        and "no mention has one of their concept ids" in result.lines()[1]
    )


def test_brat_s_lines_keep_their_targets_or_go_with_them(desk, tmp_path):
    kept = [
        "R7\tCauses Arg1:T9 Arg2:T4\t",
        "E1\tCause:T2 Theme:T9",
        "A1\tNegated E1",
        "*\tEquiv T9 T4",
    ]
    lost = ["E2\tCause:T2 Theme:T1", "A2\tLevel E2 High", "R1\tLike Arg1:E1 Arg2:E2"]
    note = "#1\tAnnotatorNotes T9\tsee table 2"
    spans = [
        "T9\tChemical 0 7\tCalcium",
        "T1\tDisease 12 17\tcough",
        "T4\tDisease 21 25\tcold",
        "T2\tCause 26 30\tgave",
    ]
    (tmp_path / "1.txt").write_text(TEXT)
    (tmp_path / "1.ann").write_text("\n".join([*spans, *kept, *lost, note]))
    import_files(desk, [tmp_path / "1.ann"], as_gold=True)
    desk.remove_mention(at(desk, COUGH))
    desk.resize(at(desk, COLD), (19, 25))
    desk.decide([Choice(at(desk, CALCIUM), (world.CALCIUM,)), Choice(at(desk, CANCER), outcome="none")])
    for notes in (False, True):
        _, result = exported(desk, "brat", notes=notes)
        lines = (result.path / "1.ann").read_text().splitlines()
        assert [line for line in lines if line[0] == "T"] == [
            spans[0],
            "T4\tDisease 19 25\tA cold",
            spans[3],
            "T1\tDisease 31 37\tcancer",
        ]
        assert [line for line in lines if line[0] in "REA*" or "Notes" in line] == kept + [note] * notes
    assert sum(n for kind, n in result.card["remarks"].items() if "left out with a mention" in kind) == len(
        lost
    )
    assert "Cause\tTheme*:<ANY>" in (result.path / "annotation.conf").read_text()


@pytest.mark.parametrize("name", ["bioc-xml", "bioc-json"])
def test_bioc_s_relations_passages_and_infons_come_back(desk, tmp_path, name):
    def annotation(id_, span, **infons):
        place = {"offset": span[0], "length": span[1] - span[0]}
        return {
            "id": id_,
            "infons": {"type": "X", **infons},
            "text": TEXT[slice(*span)],
            "locations": [place],
        }

    def relation(id_, *targets):
        nodes = [{"refid": target, "role": "r"} for target in targets]
        return {"id": id_, "infons": {"type": "CID", "annotator": "curator-z"}, "nodes": nodes}

    first = [
        annotation("a", CALCIUM, MESH=mesh(world.CALCIUM), name="Old", negated="no", updated_at="2020-01-01"),
        annotation("b", COUGH, MESH=mesh(world.COUGH)),
    ]
    passages = [
        {"offset": 0, "infons": {"type": "front", "section": "T"}, "text": TEXT[:18], "annotations": first},
        {"offset": 19, "text": TEXT[19:], "annotations": [annotation("1", COLD, MESH="-1")]},
    ]
    relations = [relation("R1", "a", "1"), relation("R2", "b", "1"), relation("R3", "R2")]
    document = {"id": "1", "infons": {"licence": "CC0"}, "passages": passages, "relations": relations}
    import_text(desk, json.dumps({"documents": [document]}), as_gold=True)
    desk.remove_mention(at(desk, COUGH))
    desk.decide([Choice(at(desk, CALCIUM), (world.PHOSPHATE,)), Choice(at(desk, CANCER), (world.CANCER,))])
    _, result = exported(desk, name)
    assert result.card["remarks"]["Relations left out with a mention that does not go out"] == 2

    import bioc
    from bioc import biocjson

    with result.path.open(encoding="utf-8") as file:
        collection = (bioc if name == "bioc-xml" else biocjson).load(file)
    bioc.validate(collection)
    [back] = collection.documents
    assert (back.infons, back.passages[0].infons) == (
        document["infons"] | {"finished": "true", "scope": CORPUS_SCOPE},
        passages[0]["infons"],
    )
    assert [(r.id, r.infons, [n.refid for n in r.nodes]) for r in back.relations] == [
        ("R1", {"type": "CID"}, ["a", "1"])
    ]
    corrected, cold, added = (a for passage in back.passages for a in passage.annotations)
    assert corrected.infons.pop("annotator").startswith("curator-")
    assert corrected.infons == {"type": "X", "negated": "no", "curators_agreed": "1 of 2"} | dict.fromkeys(
        ("MESH", "identifier"), mesh(world.PHOSPHATE)
    )
    assert (corrected.id, cold.id, added.id, added.infons["MESH"]) == ("a", "1", "2", mesh(world.CANCER))


def test_candidates_are_those_on_offer_at_the_decision(desk):
    import_text(desk, TEXT)
    desk.decide(Choice(at(desk, COLD), (world.COMMON_COLD,)))
    desk.add_sense("cold", world.HYPOTHERMIA)
    [mention] = json.loads(exported(desk, "jsonl")[1].path.read_text())["mentions"]
    assert mention["candidates"] == [world.COMMON_COLD, world.COLD_TEMPERATURE]


@pytest.fixture
def pair(desk):
    """Two curators agree on one mention, differ on another, and have both removed a third."""
    import_text(desk, TEXT)
    cold, cancer, cough = (at(desk, span) for span in (COLD, CANCER, COUGH))
    desk.curator = "First Reader"
    desk.decide([Choice(cold, (world.COMMON_COLD,)), Choice(cancer, (world.CANCER,))])
    desk.remove_mention(cough)
    desk.note(cold, "my private doubt")
    desk.curator = "Second Reader"
    desk.decide([Choice(cold, (world.COMMON_COLD,)), Choice(cancer, outcome="none")])
    desk.decide(Choice(cough, outcome="removed"))
    return desk


@pytest.mark.parametrize("name", WRITERS)
def test_no_name_time_or_note_goes_out_unasked(pair, cli, tmp_path, name):
    (folder := tmp_path / "public").mkdir()
    assert cli("export", pair.path, folder / "out", "--format", name, "--curator", "first reader")[0] == 0
    year = pair.mention_state(at(pair, COLD)).gold.when[:5]
    assert not [
        word for word in ("reader", "doubt", f'"{year}', f" {year}") if word in everything(folder).lower()
    ]


def test_names_times_and_notes_go_out_on_request(pair, cli, tmp_path):
    for option in ("--curator-names", "--notes"):
        assert cli("export", pair.path, tmp_path / option[2:], "--all-answers", option)[0] == 0
    named, noted = (json.loads((tmp_path / n).read_text())["mentions"][2] for n in ("curator-names", "notes"))
    assert (named["curator"], bool(named["when"]), named["note"]) == ("First Reader", True, "")
    assert (noted["curator"][:8], noted["when"], noted["note"]) == ("curator-", "", "my private doubt")


def test_a_pseudonym_is_stable_in_its_project_and_is_no_hash_of_the_name(pair, tmp_path):
    def pseudonyms(desk):
        return set(export(desk, tmp_path / "out", overwrite=True).card["curators"])

    before = pseudonyms(pair)
    pair.curator = "A Third"
    pair.decide(Choice(at(pair, PHOSPHATE), (world.PHOSPHATE,)))
    with Desk.open(shutil.copy(pair.path, tmp_path / "copy.wsd")) as copy:
        assert len(before) == 2 and before < pseudonyms(copy)
    with Desk.create(tmp_path / "other.wsd", "First Reader", vocabulary="world") as other:
        import_text(other, TEXT)
        other.decide(Choice(at(other, COLD), (world.COMMON_COLD,)))
        assert not pseudonyms(other) & before
    assert pair.project.secret not in (tmp_path / "out").read_text()


def test_double_annotation_survives_a_round_trip(pair, tmp_path):
    card = export(pair, tmp_path / "all.jsonl", selection=Selection(gold_only=False)).card
    assert (card["agreement"]["mentions"], card["agreement"]["observed"]) == (3, 2 / 3)
    with Desk.create(tmp_path / "again.wsd", vocabulary="world") as again:
        import_files(again, [tmp_path / "all.jsonl"], as_gold=True)
        assert reviewing.agreement(again).overall == reviewing.agreement(pair).overall
        assert [state.status for state in again.document_state(Document(TEXT)).states.values()] == [
            "gold",
            "disputed",
        ]


@pytest.mark.parametrize("name", [*LABEL_FORMATS, "msh-wsd"])
def test_a_removal_never_becomes_a_mention(pair, name):
    result = export(
        pair,
        pair.path.with_name("out"),
        name,
        selection=Selection(curators=["First Reader"], gold_only=False),
    )
    assert sorted(a.mention.text for each in read_all(result.path)[0] for a in each.answers) == [
        "cancer",
        "cold",
    ]
