"""A document keeps its part: through import and export, and as gold is added."""

import shutil
from pathlib import Path

import pytest

from tests import world
from tests.desk.helpers import CHILL, ILLNESS, add, another, decide
from tests.formats.samples import read_all
from wsd_desk.desk import Desk
from wsd_desk.desk.exporting import Splits, export
from wsd_desk.desk.importing import import_files
from wsd_desk.formats.stated import split_named
from wsd_desk.project.store import Project


def parts(path):
    return {each.document.id: each.split for each in read_all(path)[0]}


def corpus(path, *ids):
    path.write_text("".join(f"{n}|t|A cough in {n}.\n{n}\t2\t7\tcough\tX\t{world.COUGH}\n\n" for n in ids))
    return path


@pytest.mark.parametrize(
    ("names", "split"),
    [
        (["CDR_TrainingSet.PubTator.txt"], "train"),
        (["CDR_DevelopmentSet.BioC.xml"], "dev"),
        (["NCBItestset_corpus.txt"], "test"),
        (["validation", "part-2.jsonl.gz"], "dev"),
        (["train_v2.jsonl"], "train"),
        (["train-dev.jsonl"], ""),
        (["train", "test.jsonl"], ""),
        (["test-results.jsonl"], ""),
        (["latest.jsonl"], ""),
    ],
)
def test_a_name_gives_a_split_only_if_that_is_unambiguous(names, split):
    assert split_named(names) == split


def test_a_document_s_own_name_is_no_split(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "stress test.txt").write_text("A cough.")
    (folder / "stress test.ann").write_text("T1\tX 2 7\tcough\n")
    (folder / "test.txt").write_text("Plain text.")
    assert set(parts(folder).values()) == {""}


def test_a_corpus_s_own_parts_are_kept(desk, cli, tmp_path):
    files = corpus(tmp_path / "train.txt", 1, 2), corpus(tmp_path / "TestSet.txt", 2, 3)
    summary = cli("import", desk.path, *files, "--as-gold")[1]
    assert "train 2, test 1" in summary and "2 stays in train" in summary
    assert (
        cli("import", desk.path, corpus(tmp_path / "held.txt", 4), "--as-gold", "--as-split", "dev")[0] == 0
    )
    assert cli("import", desk.path, corpus(tmp_path / "my test.txt", 5), "--as-split", "none")[0] == 0
    assert "came with no part" in cli("export", desk.path, tmp_path / "out", "--keep-split")[1]
    own = {"1": "train", "2": "train", "3": "test", "4": "dev"}
    assert parts(tmp_path / "out") == own | {"5": "train"}
    cli("export", desk.path, tmp_path / "more", "--keep-split", "--split", "0,1,0")
    assert parts(tmp_path / "more") == own | {"5": "dev"}
    assert "another part" in cli("export", desk.path, tmp_path / "anew", "--split", "0,1,0")[1]


def test_naming_a_split_moves_a_document_and_undo_moves_it_back(desk, tmp_path):
    for split in ("train", "test", "train", "dev"):
        import_files(desk, corpus(tmp_path / "corpus.txt", 1), as_gold=True, split=split)
        assert parts(export(desk, tmp_path / "out", overwrite=True).path) == {"1": split}
    desk.undo()
    assert parts(export(desk, tmp_path / "out", overwrite=True).path) == {"1": "train"}


def test_mistakes_about_splits_are_named(desk, cli, tmp_path):
    path = corpus(tmp_path / "corpus.txt", 1)
    assert "no split “eval”" in cli("import", desk.path, path, "--as-split", "eval")[2]
    import_files(desk, path, as_gold=True)
    assert "no split to keep" in cli("export", desk.path, tmp_path / "out", "--keep-split")[2]


@pytest.mark.parametrize("name", ["jsonl", "pubtator", "bioc-xml", "brat", "xmi", "msh-wsd"])
def test_our_own_splits_come_back_as_they_went(desk, tmp_path, name):
    import_files(desk, corpus(tmp_path / "corpus.txt", *range(1, 7)), as_gold=True)
    went = parts(export(desk, tmp_path / "out", name, splits=Splits(1, 1, 1)).path)
    with another(desk, "again.wsd", "curator-b") as again:
        import_files(again, tmp_path / "out", as_gold=True)
        assert parts(export(again, tmp_path / "again", splits=Splits.kept()).path) == went
    assert sorted(went.values()) == ["dev", "dev", "test", "test", "train", "train"]


def test_adding_gold_moves_no_document(desk, tmp_path):
    dealt = {}
    for numbers in (range(10), range(10, 20), range(20, 30)):
        add(desk, numbers)
        for number in numbers:
            decide(desk, ILLNESS if number % 3 else CHILL, number)
        decide(desk, ILLNESS, 0)
        now = parts(export(desk, tmp_path / "out", splits=Splits(60, 20, 20), overwrite=True).path)
        assert now.items() >= dealt.items()
        dealt = now
    assert [list(dealt.values()).count(part) for part in ("train", "dev", "test")] == pytest.approx(
        [18, 6, 6], abs=1
    )
    assert desk.undo().label != "split"
    assert parts(export(desk, tmp_path / "other", splits=Splits(60, 20, 20, seed=1)).path) != dealt
    assert desk.redo().label == "decide “cold”"


def test_a_project_that_cannot_be_written_is_split_with_a_warning(world_home, tmp_path):
    old = shutil.copy(Path(world.__file__).with_name("fixtures") / "format-1.wsd", tmp_path)
    with Desk(Project(Path(old), read_only=True), "", {}) as desk:
        assert "could not remember" in "".join(export(desk, tmp_path / "out", splits=Splits()).lines())
