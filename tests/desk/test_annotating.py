"""`annotate` writes a silver corpus."""

import gzip
import json
from functools import partial
from pathlib import Path

import pytest

from tests import world
from tests.desk.helpers import mention, texts
from tests.formats.samples import read_all
from wsd_desk.desk import Choice, Desk
from wsd_desk.desk.annotating import Annotator, annotate_files
from wsd_desk.desk.exporting import WRITERS, Selection, export
from wsd_desk.desk.highlights import add_term
from wsd_desk.desk.importing import import_files, import_text
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.records import Document

SICK = "Rhinovirus gave a cold with cough, sneezing and fever."
WORLD = {"vocabulary": "world", "background": "world"}
mesh = world.mesh_id


@pytest.fixture(autouse=True)
def _here(world_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("new.txt").write_text(SICK)


def pubtator(number, text, *marks):
    lines = (
        f"{number}\t{text.index(w)}\t{text.index(w) + len(w)}\t{w}\t{kind}\t{id_}\n" for w, kind, id_ in marks
    )
    return f"{number}|t|{text}\n{number}|a|\n{''.join(lines)}\n"


def teach(desk, count=8):
    """In this corpus, cough and sniffles are marked in MeSH's ids, and bone never is."""
    marks = ("Sniffles", "Disease", mesh(world.COMMON_COLD)), ("cough", "Disease", mesh(world.COUGH))
    corpus = (pubtator(n, f"Sniffles and cough in bone {n}.", *marks) for n in range(1, count + 1))
    import_text(desk, "".join(corpus), as_gold=True)


def written(path="out.jsonl"):
    return [each for line in Path(path).read_text().splitlines() for each in json.loads(line)["mentions"]]


def test_every_concept_is_marked_with_its_candidates_best_first_and_a_score(cli):
    code, out, _ = cli(
        "annotate", "new.txt", "--out", "out.jsonl", "--vocabulary", "world", "--background", "world"
    )
    marks = written()
    assert (code, [m["text"] for m in marks]) == (0, ["Rhinovirus", "cold", "cough"])
    assert marks[1]["candidates"][:2] == [world.COMMON_COLD, world.COLD_TEMPERATURE]
    assert all(
        m["concepts"] == m["candidates"][:1] and 0 < m["score"] <= 1 and m["how"] == "suggested"
        for m in marks
    )
    assert "no person has checked" in out
    assert "No person checked" in Path("out.jsonl.data-card.md").read_text()


def test_a_project_s_gold_gives_the_spans_the_types_and_the_ids(desk):
    teach(desk)
    Path("new.txt").write_text("In bone there were sniffles and cough.")
    before = desk.project.last_entry()
    annotate_files("new.txt", "out.pubtator", desk=desk)
    assert [line.split("\t")[3:] for line in Path("out.pubtator").read_text().splitlines()[2:-1]] == [
        ["sniffles", "Disease", mesh(world.COMMON_COLD)],
        ["cough", "Disease", mesh(world.COUGH)],
    ]
    assert desk.project.last_entry() == before


def test_a_string_gets_the_composite_or_the_lack_of_a_concept_that_gold_gives_it(desk):
    both = f"{mesh(world.COUGH)}|{mesh(world.SHIVERING)}"
    marks = ("cough or shivers", "Disease", both), ("glumness", "Disease", "-1")
    import_text(desk, pubtator(1, "A cough or shivers, and glumness.", *marks), as_gold=True)
    Path("new.txt").write_text(pubtator(2, "No glumness, cough or shivers.", *marks))
    annotate_files("new.txt", "out.jsonl", desk=desk, keep_spans=True)
    assert [(m["outcome"], m["sources"][0]["id"]) for m in written()] == [("none", "-1"), ("all", both)]


def test_an_added_term_is_marked_even_without_a_sense(desk):
    add_term(desk, "sneezing")
    (marked,) = Annotator(desk=desk).mark([Document(SICK)])
    assert "sneezing" in [answer.mention.text for answer in marked.answers]


def test_keep_spans_links_each_span_and_reads_no_label(desk):
    results = []
    for kind, id_ in (("Weather", world.COLD_TEMPERATURE), ("Disease", world.COMMON_COLD), ("", "")):
        marks = [(words, kind, id_) for words in ("cold", "a cold with", "gave")]
        Path("new.txt").write_text(pubtator(1, SICK, *marks))
        assert not annotate_files(
            "new.txt", "out.jsonl", desk=desk, keep_spans=True, overwrite=True
        ).report.counts
        results.append(written())
    assert results[0] == results[1] == results[2]
    assert [m["text"] for m in results[0]] == ["gave", "a cold with", "cold"]


def test_keep_spans_takes_bare_offsets_and_no_listed_candidate():
    marks = [{"start": 18, "end": 22, "candidates": [world.BONE], "term": "bone"}]
    marks.append({"start": 18, "end": 33, "spans": [[18, 22], [28, 33]]})
    Path("new.jsonl").write_text(json.dumps({"id": "1", "text": SICK, "mentions": marks}))
    annotate_files("new.jsonl", "out.jsonl", keep_spans=True, **WORLD)
    one, two = written()
    assert (one["term"], two["text"]) == ("cold", "cold cough") and world.BONE not in one["candidates"]


def test_a_document_of_the_project_is_annotated_without_its_own_gold(desk):
    teach(desk)
    own = pubtator(99, "Wibble and cough.", ("Wibble", "Disease", "D999999"), ("cough", "Disease", "D999998"))
    import_text(desk, own, as_gold=True)
    Path("new.txt").write_text(own)
    for keep_spans in (False, True):
        result = annotate_files("new.txt", "out.jsonl", desk=desk, keep_spans=keep_spans, overwrite=True)
        assert written() and "D99999" not in Path("out.jsonl").read_text()
        assert "Documents with gold in the project, annotated without it: 1" in result.lines()


def test_blind_mentions_are_left_out_only_in_the_project_s_documents(desk):
    desk.configure(blind_share=1.0)
    (held,) = texts(desk, "A cold.")
    marked = Annotator(desk=desk).mark([held, Document("A cold again.")])
    assert [len(each.answers) for each in marked] == [0, 1]


@pytest.mark.parametrize("name", WRITERS)
def test_silver_in_any_format_never_comes_back_as_gold(desk, name):
    assert annotate_files("new.txt", "out", name, desk=desk).card["mentions"] == 3
    if name not in ("csv", "standoff", "conll"):
        imported = import_files(desk, "out", as_gold=True)
        assert (imported.proposals, list(desk.gold()), list(desk.gold_documents())) == (3, [], [])


def test_silver_that_was_edited_elsewhere_is_the_user_s_to_call_gold(desk):
    annotate_files("new.txt", "out.pubtator", desk=desk)
    lines = Path("out.pubtator").read_text().splitlines(keepends=True)
    Path("out.pubtator").write_text("".join(lines[:2] + lines[3:]))
    assert import_files(desk, "out.pubtator", as_gold=True).decisions == 2


def test_a_threshold_keeps_only_the_likely(desk):
    annotate_files("new.txt", "all.jsonl", desk=desk)
    scores = {each["text"]: each["score"] for each in written("all.jsonl")}
    threshold = min(scores.values()) + 0.0001
    card = annotate_files("new.txt", "out.jsonl", desk=desk, threshold=threshold).card
    assert [each["text"] for each in written()] == [text for text in scores if scores[text] > threshold]
    assert card["left_out"] == {"no likely concept": 3 - card["mentions"]} and card["mentions"] < 3
    with pytest.raises(DeskError, match="between 0 and 1"):
        annotate_files("new.txt", "other.jsonl", desk=desk, threshold=40)


def test_nothing_is_replaced_or_left_half_written(desk, tmp_path):
    def cancel(at, stage, done, total):
        if stage.startswith(at):
            raise Cancelled

    Path("broken.xml").write_text("<PubmedArticleSet><PubmedArticle>")
    before = set(tmp_path.iterdir())
    for files, out, options, error in (
        ("new.txt", "new.txt", {"overwrite": True}, "cannot replace it"),
        (".", "out.jsonl", {}, "would be read"),
        ("new.txt", desk.path, {"overwrite": True}, "is a project"),
        ("new.txt", "broken.xml", {}, "already exists"),
        (["new.txt", "absent.txt"], "out.jsonl", {}, "no such file"),
        (["new.txt", "broken.xml"], "out.jsonl", {}, "broken.xml"),
    ):
        with pytest.raises(DeskError, match=error):
            annotate_files(files, out, desk=desk, **options)
    for out, stage in (("out.jsonl", "Reading new.txt"), ("out.pubtator", "Checking")):
        with pytest.raises(Cancelled):
            annotate_files("new.txt", out, desk=desk, progress=partial(cancel, stage))
    assert set(tmp_path.iterdir()) == before and Path("new.txt").read_text() == SICK


def test_finished_documents_can_go_out_alone_and_come_back_finished(desk):
    teach(desk, 2)
    (begun,) = texts(desk, "A cold in culture.")
    desk.decide(Choice(mention(desk, begun, "cold"), world.COMMON_COLD))
    result = export(desk, "some.jsonl", selection=Selection(finished=True))
    assert (result.card["documents"], result.card["left_out"]["in unfinished documents"]) == (2, 1)
    export(desk, "all.jsonl")
    with Desk.create("again.wsd", **WORLD) as again:
        import_files(again, "all.jsonl", as_gold=True)
        assert [each.finished for each in again.gold_documents()] == [True, True, False]


def test_a_type_that_a_curator_sets_goes_out(desk):
    teach(desk, 1)
    desk.set_entity_type(next(desk.gold()).mention, "Symptom")
    (exported,), _ = read_all(export(desk, "out.pubtator").path)
    assert [answer.decision.sources[0].entity_type for answer in exported.answers] == ["Symptom", "Disease"]


def test_a_name_that_ends_in_gz_gets_the_format_before_it_compressed(desk):
    annotate_files("new.txt", "out.pubtator", **WORLD)
    annotate_files("new.txt", "out.pubtator.gz", **WORLD)
    assert gzip.decompress(Path("out.pubtator.gz").read_bytes()) == Path("out.pubtator").read_bytes()
    assert import_files(desk, "out.pubtator.gz", as_gold=True).unchecked and not list(desk.gold())
    with pytest.raises(DeskError, match="is a folder"):
        annotate_files("new.txt", "out.gz", "brat", **WORLD)


def test_keep_spans_names_a_file_that_gave_none():
    Path("spans.pubtator").write_text(pubtator(1, SICK, ("cold", "", "")))
    Path("spacy.jsonl").write_text(json.dumps({"text": "A cold.", "ents": [{"start": 2, "end": 6}]}))
    report = annotate_files(["spans.pubtator", "spacy.jsonl"], "out.jsonl", keep_spans=True, **WORLD).report
    assert report.lines() == [
        "Records with annotations in another layout, of which only the text was read: 1",
        "  spacy.jsonl, line 1: ents",
        "Files with no spans to keep, in which nothing is marked: 1",
        "  spacy.jsonl",
    ]
