import os

import pytest

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_failure_leaves_the_target_as_it_was(tmp_path):
    (target := tmp_path / "file").write_text("old")
    with (
        pytest.raises(DeskError, match="file: cannot be written: No space"),
        atomic_write(target, overwrite=True) as made,
    ):
        made.write_text("half")
        raise OSError(28, "No space left on device")
    assert target.read_text() == "old" and names(tmp_path) == ["file"]


def test_what_appears_meanwhile_is_not_overwritten(tmp_path):
    with pytest.raises(DeskError, match="already exists"), atomic_write(tmp_path / "file") as made:
        made.write_text("ours")
        with atomic_write(tmp_path / "file") as other:  # its sweep must spare the first writer
            other.write_text("theirs")
        assert made.exists()
    assert (tmp_path / "file").read_text() == "theirs"


def test_a_folder_that_a_kill_left_set_aside_is_put_back(tmp_path):
    scratch = tmp_path / ".wsd-desk-partial-1"
    for folder in ("new/corpus", "old/corpus"):
        (scratch / folder).mkdir(parents=True)
    (scratch / "old/corpus/kept").touch()
    with atomic_write(tmp_path / "file") as made:
        made.touch()
    assert names(tmp_path) == ["corpus", "file"] and names(tmp_path / "corpus") == ["kept"]


@pytest.mark.parametrize("names_made", [[""], ["a", "b"]], ids=["file", "folder"])
def test_every_file_is_synced_before_it_takes_the_targets_place(tmp_path, monkeypatch, names_made):
    target, synced = tmp_path / "target", {}
    monkeypatch.setattr(os, "fsync", lambda file: synced.update({os.fstat(file).st_ino: target.exists()}))
    with atomic_write(target) as made:
        for name in names_made:
            (made / name).parent.mkdir(exist_ok=True)
            (made / name).write_text("new")
    assert synced == {(target / name).stat().st_ino: False for name in names_made}
