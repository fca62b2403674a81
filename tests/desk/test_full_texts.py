"""Articles keep their sections wherever they go, and a long one is followed a mention at a time."""

import json
import random
import shutil
from contextlib import suppress

import pytest

from tests.formats import articles
from wsd_desk.desk import Choice, Desk
from wsd_desk.desk.core import state_reader
from wsd_desk.desk.importing import import_documents, import_files
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.project import index
from wsd_desk.project.taught import TaughtGold
from wsd_desk.records import AnnotatedDocument, Document
from wsd_desk.sections import Outline
from wsd_desk.vocabulary import Highlights

LONG = Document("The cold gave a cough, and CA rose in the culture. " * 3 + "So it went on. " * 400, "1")


@pytest.fixture
def article(tmp_path):
    (path := tmp_path / "article.nxml").write_text(articles.JATS, encoding="utf-8")
    return path


def only_document(desk):
    desk.refresh()
    (row,) = desk.lists.documents()
    return desk.document_state(row.hash).document


def test_sections_survive_a_split_and_a_merge(desk, article, tmp_path):
    import_files(desk, article, full_text=True)
    outline = Outline.of(only_document(desk))
    assert len(outline.sections) == 5
    (part,) = split(desk, ["curator-b"], tmp_path / "parts", overlap=0)
    with Desk.open(part.path) as theirs:
        assert Outline.of(only_document(theirs)) == outline
    with Desk.create(tmp_path / "other.wsd", "curator-a", vocabulary="world", background="world") as other:
        merge(other, part.path)
        assert Outline.of(only_document(other)) == outline


def test_the_commands_take_the_option(world_home, cli, article, tmp_path):
    world, project, out = (
        ("--vocabulary", "world", "--background", "world"),
        tmp_path / "a.wsd",
        tmp_path / "out",
    )
    assert "--full-text" in cli("import", tmp_path / "b.wsd", article, *world)[1]
    assert "Reference lists left out: 1" in cli("import", project, article, "--full-text", *world)[1]
    found = cli("suggest", article, "--full-text", "--json", "--methods", "mrd", *world)[1]
    assert json.loads(found.splitlines()[-1])["start"] > len("\n".join(articles.LINES[:-1]))
    assert cli("annotate", article, "--full-text", "--out", f"{out}.jsonl", *world)[0] == 0
    assert json.loads(out.with_suffix(".jsonl").read_bytes())["text"].split("\n") == articles.LINES


def test_a_stand_off_export_is_rebuilt_from_the_article(desk, cli, article, tmp_path):
    import_files(desk, article, full_text=True)
    document = only_document(desk)
    desk.decide(Choice(desk.mentions(document)[-1], outcome="none"))
    standoff, rebuilt = tmp_path / "standoff.jsonl", tmp_path / "rebuilt.jsonl"
    assert cli("export", desk.path, standoff, "--format", "standoff")[0] == 0
    assert "Methods" not in standoff.read_text(encoding="utf-8")
    code, said, _ = cli("rebuild", standoff, rebuilt, "--texts", article)
    assert code == 0 and "only the title" not in said
    record = json.loads(rebuilt.read_bytes())
    assert (record["text"], record["sections"]) == (document.text, document.metadata["sections"])


def test_a_decision_in_a_long_document_does_not_read_it_all_again(desk, monkeypatch):
    import_documents(desk, [AnnotatedDocument(LONG)], "long")
    desk.refresh()
    mentions = desk.mentions(LONG)
    desk.make_ready(desk.document_state(LONG))
    rows, row = [], index._row
    monkeypatch.setattr(index, "_row", lambda *state: rows.append(state) or row(*state))
    monkeypatch.setattr(state_reader, "reading_of", lambda *_, **__: pytest.fail("it was read whole"))
    desk.decide(Choice(mentions[0], mentions[0].candidates[:1]))
    desk.remove_mention(mentions[1])
    desk.undo()
    assert [state.status for state in desk.document_state(LONG).states.values()][:2] == ["gold", "open"]
    assert desk.lists.tally() == {"gold": 1, "open": len(mentions) - 1}
    assert len(rows) == 2
    moved = desk.resize(mentions[0], (mentions[0].start, mentions[1].end))
    added = desk.add_mention(LONG, (len(LONG.text) - 9, len(LONG.text) - 5))
    places = [moved.spans, *(each.spans for each in mentions[2:]), added.spans]
    assert list(desk.document_state(LONG).states) == places
    desk.undo(), desk.undo(), desk.redo()
    assert desk.lists.tally() == {"gold": 1, "open": len(mentions) - 2}
    assert len(rows) < 12


def _all_known(desk):
    tables = ("mentions", "said", "audited", "golds", "documents")
    lexicon, state = desk.candidates.linker().lexicon, desk.document_state(LONG)
    afresh = GoldLexicon(TaughtGold(desk.index).documents())
    assert all(lexicon.senses(term) == afresh.senses(term) for term in ("cold", "CA", "culture"))
    return state, list(state.states), [sorted(desk.index.rows(f"SELECT * FROM {each}")) for each in tables]


@pytest.mark.parametrize("every_concept", [False, True])
def test_a_long_document_that_is_followed_is_as_one_read_afresh(desk, monkeypatch, tmp_path, every_concept):
    monkeypatch.setattr("wsd_desk.desk.core.teaching.Teaching._stage", lambda _: "")
    desk.configure(highlights=Highlights(every_concept=every_concept))
    import_documents(desk, [AnnotatedDocument(LONG)], "long")
    desk.refresh()
    draw = random.Random(every_concept)

    def decide(mention, by=desk, how="chosen"):
        concepts = draw.sample(mention.candidates, min(1, len(mention.candidates)))
        by.decide(Choice(mention, concepts, "any" if concepts else "none"), how)

    def roll_back(mention):
        with desk.action("fail"):
            decide(mention)
            desk.document_state(LONG)
            raise DeskError("no")

    def elsewhere(mention):
        with Desk.open(desk.path, "curator-b") as other:
            decide(mention, other)
        desk.follow()

    changes = [
        *[decide] * 4,
        lambda m: decide(m, how="adjudicated"),
        lambda m: desk.note(m, "so"),
        lambda m: desk.resize(m, (m.start, m.end + 2)),
        lambda m: desk.resize(m, (m.start, m.end + 20)),
        lambda m: desk.add_mention(LONG, (m.start + 1, m.end + 9)),
        *[lambda _: "import" in desk.undo_label() or desk.undo()] * 2,
        *(desk.flag, desk.retract, desk.remove_mention, roll_back, elsewhere),
    ]
    for step in range(40):
        with suppress(DeskError):
            draw.choice(changes)(draw.choice(desk.mentions(LONG)))
        with Desk.open(shutil.copy(desk.path, tmp_path / f"{step}.wsd"), "curator-a") as fresh:
            fresh.refresh()
            assert _all_known(desk) == _all_known(fresh)
