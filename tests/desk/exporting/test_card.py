"""The corpus and its card say how well each mention is supported, and what became of all that came in."""

import pytest

from tests import world
from tests.desk.exporting.test_publisher import CALCIUM, CANCER, CDR, COLD, COUGH, at
from tests.desk.helpers import CHILL, ILLNESS, add, another, decide, first, labelled, texts
from tests.formats.samples import read_all
from wsd_desk.desk import Desk, reviewing, teams
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.exporting import Selection, export
from wsd_desk.desk.importing import import_documents, import_files, import_text
from wsd_desk.desk.merging import merge


def support(path):
    return sorted(
        (a.decision.agreed, a.decision.answered) for each in read_all(path)[0] for a in each.answers
    )


@pytest.mark.parametrize("name", ["jsonl", "bioc-xml", "bioc-json", "brat", "xmi"])
def test_each_mention_gives_how_many_curators_agreed_also_after_a_round_trip(desk, tmp_path, name):
    add(desk, range(3))
    for number, answers in enumerate([[CHILL], [CHILL, CHILL, "unsure"], [CHILL, CHILL, ILLNESS]]):
        for curator, answer in zip("abc", answers, strict=False):
            decide(desk, answer, number, f"curator-{curator}")
    decide(desk, CHILL, 2, "curator-d", "adjudicated")
    card = export(desk, tmp_path / "out", name).card
    assert (support(tmp_path / "out"), card["annotated_once_share"]) == ([(1, 1), (2, 2), (2, 3)], 1 / 3)
    with another(desk, "again.wsd", "curator-e") as again:
        import_files(again, tmp_path / "out", as_gold=True)
        assert export(again, tmp_path / "again", name).card["support"] == card["support"]


def test_the_card_has_the_agreement_that_review_shows(desk, tmp_path):
    for curator, start in (("curator-a", 2), ("curator-b", 0)):
        lines = (
            f"{n}|t|A cold cough {n}.\n{n}\t{start}\t6\t{'A cold'[start:]}\tX\t{CHILL[0]}\n"
            f"{n}\t7\t12\tcough\tX\t{world.COUGH}\n\n"
            for n in (1, 2, 3)
        )
        import_text(desk, "".join(lines), curator=curator)
    result, team = export(desk, tmp_path / "out"), reviewing.agreement(desk)
    assert result.card["span_agreement"]["span_f1"] == team.spans.span_f1 == 0.5
    assert result.card["agreement"]["intervals"] == team.overall.intervals != {}
    low, high = team.spans.intervals["span_f1"]
    assert f"| F1 on spans | 0.500 | {low:.3f} to {high:.3f} |" in result.card_path.read_text("utf-8")


def test_imported_gold_is_imported_and_not_adjudicated(desk, tmp_path):
    import_text(desk, CDR, as_gold=True)
    desk.decide(Choice(at(desk, CALCIUM), (world.PHOSPHATE,)), "adjudicated")
    for how, count in (("imported", 2), ("adjudicated", 1)):
        card = export(desk, tmp_path / how, selection=Selection(how=how)).card
        assert (card["how"], card["annotators_unknown_share"]) == ({how: count}, how == "imported")


def test_the_card_accounts_for_what_came_in(desk, tmp_path):
    more = f"1\t31\t37\tcancer\tDisease\t{world.CANCER}\n1\t42\t51\tphosphate\tX\t-1\n1\t0\t4\twrong\tX\t-1\n"
    import_text(desk, CDR.rstrip() + "\n" + more, as_gold=True)
    desk.decide(Choice(at(desk, CALCIUM), (world.PHOSPHATE,)))
    desk.remove_mention(at(desk, COUGH))
    desk.resize(at(desk, COLD), (19, 25))
    desk.decide(Choice(at(desk, CANCER), outcome="unsure"))
    card = export(desk, tmp_path / "out").card
    assert card["imported_mentions"] == dict.fromkeys(
        ["corrected", "removed", "resized", "unsure", "unchanged"], 1
    )
    assert card["import_remarks"] == {"Annotations skipped": 1}
    assert card["remarks"] == {"Relations left out, which only PubTator can hold": 1}


def test_a_term_that_a_finished_corpus_leaves_unmarked_is_not_left_out(desk, tmp_path):
    import_text(desk, f"1|t|A cold cough.\n1\t7\t12\tcough\tDisease\t{world.COUGH}\n", as_gold=True)
    assert export(desk, tmp_path / "out").card["left_out"] == {}


def test_the_shares_of_local_and_model_written_senses(tmp_path):
    with Desk.create(tmp_path / "starter.wsd", "curator-a") as desk:
        [document] = texts(desk, "A cold, a cold, a cold and a cold.")
        mentions = desk.mentions(document)
        starter = next(id_ for id_ in mentions[0].candidates if not id_.startswith("LOCAL:"))
        local = desk.define_concept("Cold of heart").id
        desk.decide([Choice(mentions[0], (local,)), Choice(mentions[1], outcome="none")])
        desk.decide([Choice(each, (starter,)) for each in mentions[2:]])
        card = export(desk, tmp_path / "out").card
    assert (card["local_sense_share"], card["model_written_sense_share"]) == (0.25, 0.5)


def test_the_project_s_guidelines_keep_their_lines(desk, tmp_path):
    add(desk, [0])
    desk.decide(Choice(first(desk), CHILL))
    desk.set_guideline("", text := "1. Mark <all>.\n```\n2. Ask.")
    desk.set_guideline("cold", "Weather.\nRooms.")
    result = export(desk, tmp_path / "out", selection=Selection(["cold"]))
    page = result.card_path.read_text("utf-8")
    assert (result.card["project_guidelines"], len(result.card["guidelines"])) == (text, 1)
    assert f"````text\n{text}\n````" in page and "| Weather.<br>Rooms. |" in page


def test_support_counts_an_adjudicator_among_the_unsure_and_no_two_minds_as_agreeing(desk, tmp_path):
    add(desk, range(2))
    decide(desk, "unsure", 0, "curator-b")
    for concepts, name in ((CHILL, "one"), (ILLNESS, "two")):
        import_documents(desk, [labelled(1, concepts)], name, curator="curator-b")
    decide(desk, CHILL, 1, "curator-c")
    for number in range(2):
        decide(desk, CHILL, number, how="adjudicated")
    card = export(desk, tmp_path / "out").card
    assert (support(tmp_path / "out"), card["annotators_unknown_share"]) == ([(1, 1), (1, 2)], 0)


def test_a_corpus_that_was_annotated_again_is_not_annotated_once(desk, tmp_path):
    import_documents(desk, [labelled(number, CHILL) for number in range(3)], "corpus", as_gold=True)
    (part,) = teams.reannotate(desk, ["curator-b"], tmp_path / "check").parts
    with Desk.open(part.path) as own:
        decide(own, CHILL, 0)
        decide(own, ILLNESS, 1)
    merge(desk, part.path)
    (case,) = reviewing.disputes(desk)
    reviewing.settle(desk, case, case.option_of("gold"))
    exported = export(desk, tmp_path / "out")
    assert (support(tmp_path / "out"), exported.card["annotated_once_share"]) == ([(0, 0), (1, 2), (2, 2)], 0)
    (second,) = exported.card["second_annotations"]
    page = exported.card_path.read_text(encoding="utf-8")
    assert second["observed"] == 0.5 and f"| {second['curator']} | 2 | 1 | 1 | 0 | 0 | 0.500 |" in page
    assert "curator-b |" not in page


@pytest.mark.parametrize(
    "text",
    [
        '<collection><source/><date/><key/><infon key="licence">CC0</infon>'
        + "".join(
            f"<document><id>{n}</id><passage><offset>0</offset><text>A cold {n}.</text></passage></document>"
            for n in (1, 2)
        )
        + "</collection>",
        '{"source": "", "documents": [{"id": "1", "passages": [{"offset": 0, "text": "A cold."}]}],'
        ' "infons": {"licence": "CC0"}}',
    ],
)
def test_the_card_counts_the_infons_of_a_bioc_collection(desk, tmp_path, text):
    import_text(desk, text)
    card = export(desk, tmp_path / "out").card
    assert card["import_remarks"] == {"Infons of a whole BioC collection, left out": 1}
