"""A corpus says which of its documents are finished, and for what, and no round trip turns a gap into a negative."""

import csv
import json

import pytest

from tests import world
from tests.desk.helpers import CHILL, ILLNESS, another, mention, texts
from tests.formats.samples import read_all
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.exporting import Selection, Splits, export
from wsd_desk.desk.highlights import set_highlights
from wsd_desk.desk.importing import import_files, import_text

FORMATS = ["jsonl", "pubtator", "bioc-xml", "bioc-json", "brat", "xmi"]
CORPUS = "".join(
    f"{n}|t|A cold and a cough in {n}.\n{n}\t2\t6\tcold\tDisease\t{ILLNESS[0]}\n"
    f"{n}\t13\t18\tcough\tDisease\t{world.COUGH}\n\n"
    for n in (1, 2)
)


def stated(path):
    return {each.document.id: (each.finished, each.scope) for each in read_all(path)[0]}


def taught_whole(desk):
    return [each.document.id for each in desk.gold_documents() if each.finished]


def decide_all(desk, document):
    desk.decide([Choice(each, each.candidates[:1]) for each in desk.mentions(document)])


@pytest.fixture
def started(desk):
    """Of two imported documents, the second has a mention that is no longer gold."""
    import_text(desk, CORPUS, as_gold=True)
    second = list(desk.gold())[-1].mention
    desk.retract(second)
    desk.decide(Choice(second, outcome="unsure"))
    return desk


@pytest.mark.parametrize(
    ("scope", "worded", "finished"),
    [
        ({}, "ambiguous terms", ["1", "3"]),
        ({"wanted": ["cold"]}, "a list of 1 term", ["1", "2", "3"]),
        ({"every_concept": True}, "every concept", ["1"]),
    ],
)
def test_finished_is_relative_to_the_scope(desk, cli, tmp_path, scope, worded, finished):
    set_highlights(desk, **scope)
    first, second, _ = texts(desk, "A cold and a cough.", "A cold culture.", "Nothing here.")
    decide_all(desk, first)
    desk.decide(Choice(mention(desk, second, "cold"), CHILL))
    summary = cli("export", desk.path, tmp_path / "all.jsonl")[1]
    assert stated(tmp_path / "all.jsonl") == {id_: (id_ in finished, worded) for id_ in "123"}
    assert (f"unfinished documents: {3 - len(finished)} of 3" in summary) == (len(finished) < 3)
    assert "Warning" not in cli("export", desk.path, tmp_path / "some.jsonl", "--finished")[1]
    assert list(stated(tmp_path / "some.jsonl")) == finished


@pytest.mark.parametrize("splits", [None, Splits(50, 0, 50)])
@pytest.mark.parametrize("name", FORMATS)
def test_an_unfinished_document_comes_back_unfinished(started, tmp_path, name, splits):
    result = export(started, tmp_path / "out", name, splits=splits)
    assert ("keep the data card" in "".join(result.lines())) == (name in ("pubtator", "brat"))
    with another(started, "again.wsd", "curator-b") as again:
        set_highlights(again, every_concept=True)
        assert import_files(again, result.path, as_gold=True).unfinished == 1
        assert (taught_whole(again), again.lists.tally()["open"]) == (["1"], 1)
        export(again, tmp_path / "again", name)
    assert {id_: finished for id_, (finished, _) in stated(tmp_path / "again").items()} == {
        "1": True,
        "2": False,
    }


@pytest.mark.parametrize("name", FORMATS)
def test_what_was_finished_for_some_terms_teaches_no_negatives(desk, tmp_path, name):
    decide_all(desk, *texts(desk, "A cold and a cough."))
    assert "Other concepts are not marked" in "".join(export(desk, tmp_path / "out", name).lines())
    with another(desk, "again.wsd", "curator-b") as again:
        import_files(again, tmp_path / "out", as_gold=True)
        assert (taught_whole(again), [row.finished for row in again.lists.documents()]) == ([], [True])


def test_a_card_speaks_for_an_edited_file_too(started, tmp_path):
    path = export(started, tmp_path / "out.pubtator").path
    path.write_text(path.read_text().replace("Disease", "Illness"))
    assert stated(path)["2"][0] is False
    assert "Unfinished: 2." in (tmp_path / "out.pubtator.data-card.md").read_text()


def test_a_later_finished_import_finishes_the_document(started, tmp_path):
    export(started, tmp_path / "out.xml")
    with another(started, "again.wsd", "curator-b") as again:
        import_files(again, tmp_path / "out.xml", as_gold=True)
        import_text(again, CORPUS, as_gold=True)
        assert taught_whole(again) == ["1", "2"]


def test_a_narrowed_scope_is_kept_and_does_not_finish_a_wider_one(desk, tmp_path):
    set_highlights(desk, every_concept=True, groups=["Disorders"])
    decide_all(desk, *texts(desk, "Phosphate and a cough."))
    export(desk, tmp_path / "out.jsonl")
    with another(desk, "plain.wsd", "b") as plain, another(desk, "wide.wsd", "b") as wide:
        set_highlights(wide, every_concept=True)
        for again in (plain, wide):
            import_files(again, tmp_path / "out.jsonl", as_gold=True)
        assert (taught_whole(plain), taught_whole(wide)) == (["1"], [])
        assert stated(export(plain, tmp_path / "again.jsonl").path) == {
            "1": (True, "every concept (Disorders)")
        }


def test_a_document_is_not_finished_without_the_mentions_that_stay_behind(desk, tmp_path):
    spans = {"start": 0, "end": 13, "spans": [[0, 4], [9, 13]], "concepts": ILLNESS}
    line = {"id": "1", "text": "Cold and cold cough", "finished": True, "mentions": [spans]}
    import_text(desk, json.dumps(line), as_gold=True)
    [imported] = desk.gold()
    desk.decide(Choice(desk.add_mention(imported.mention.document, (14, 19)), (world.COUGH,)))

    def finished(name, **options):
        return not export(desk, tmp_path / "out", name, overwrite=True, **options).card[
            "unfinished_documents"
        ]

    assert finished("jsonl") and finished("jsonl", selection=Selection(["cough"]))
    assert stated(tmp_path / "out")["1"][1].startswith("the chosen terms")
    assert not finished("jsonl", selection=Selection(how=["chosen"]))
    assert not finished("xmi", simplify=True)


def test_a_table_says_it_on_each_row(started, tmp_path):
    with export(started, tmp_path / "out.csv").path.open(encoding="utf-8-sig") as file:
        assert [row["finished"] for row in csv.DictReader(file)] == ["true", "true", "false"]


def test_one_curator_s_answers_are_not_finished_where_they_were_unsure(desk, tmp_path):
    [cold] = desk.mentions(*texts(desk, "A cold."))
    desk.decide(Choice(cold, outcome="unsure"))
    desk.curator = "curator-b"
    desk.decide(Choice(cold, CHILL), "adjudicated")
    own = Selection(curators=["curator-a"], gold_only=False)
    cards = export(desk, tmp_path / "gold").card, export(desk, tmp_path / "own", selection=own).card
    assert [card["unfinished_documents"] for card in cards] == [0, 1]
