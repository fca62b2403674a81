"""An open project's file is overwritten, deleted or replaced, and no saved decision is lost."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, decide, gold
from wsd_desk.desk import Desk, projects
from wsd_desk.desk.importing import import_files
from wsd_desk.desk.merging import merge
from wsd_desk.project import recovery
from wsd_desk.project.file import ProjectWarning

pytestmark = pytest.mark.filterwarnings("ignore::wsd_desk.project.file.ProjectWarning")
BOTH = {("100", 4): ILLNESS, ("101", 4): CHILL}


@pytest.fixture
def theirs(desk):
    """This version parted from the desk's file one commit ago, so SQLite's change counters are the same."""
    add(desk, range(3))
    path = shutil.copy(desk.path, desk.path.with_name("theirs.wsd"))
    with Desk.open(path, "curator-b") as other:
        decide(other, CHILL, 1)
    decide(desk, ILLNESS)
    return path


def merged_back(path):
    with pytest.warns(ProjectWarning, match="lacks 1 change"):
        desk = Desk.open(path)
    with desk:
        merge(desk, [notice.path for notice in projects.notices(desk)])
        assert projects.notices(desk) == [] and projects.check(path) == []
        return gold(desk)


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace], ids=["copied over", "replaced"])
def test_another_version_is_left_untouched_and_the_lost_decisions_merge_back(desk, theirs, put):
    content = theirs.read_bytes()
    put(theirs, desk.path)
    with pytest.raises(projects.ProjectLost, match=r"while it was open.*recovery.*merge"):
        decide(desk, CHILL, 2)
    with pytest.warns(ProjectWarning, match="recovery"):
        desk.close()
    assert desk.path.read_bytes() == content and merged_back(desk.path) == BOTH


def test_an_overwrite_that_keeps_the_size_and_time_is_noticed_before_a_write(desk, theirs):
    before = desk.path.stat()
    shutil.copyfile(theirs, desk.path)
    os.utime(desk.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(projects.ProjectLost):
        desk.set_guideline("cold", "Any.")
    assert desk.path.read_bytes() == theirs.read_bytes()


def test_an_overwrite_in_the_middle_of_a_change_is_not_written_into(desk, theirs):
    with pytest.raises(projects.ProjectLost), desk.action("a long change"):
        desk.set_guideline("cold", "Any.")
        shutil.copyfile(theirs, desk.path)
        os.utime(desk.path, (1, 1))
    assert desk.path.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize("length", [0, 9000, None], ids=["emptied", "half copied", "whole"])
def test_an_overwritten_file_is_neither_read_nor_backed_up_as_the_project(desk, theirs, length):
    desk.path.write_bytes(theirs.read_bytes()[:length])
    os.utime(desk.path, (1, 1))
    for use in (gold, projects.back_up, lambda desk: projects.save_as(desk, theirs, overwrite=True)):
        with pytest.raises(projects.ProjectLost, match="overwritten"):
            use(desk)


def test_a_later_version_of_the_same_project_is_no_loss(desk, theirs):
    shutil.copyfile(desk.path, theirs)
    with Desk.open(theirs, "curator-b") as other:
        decide(other, CHILL, 1)
    shutil.copyfile(theirs, desk.path)
    decide(desk, CHILL, 2)
    assert gold(desk) == {**BOTH, ("102", 4): CHILL} and projects.check(desk.path) == []
    desk.close()
    assert recovery.recovery_files(desk.path) == []


def test_decisions_outlive_a_kill_and_an_overwrite(desk, theirs):
    desk.undo()
    desk.close()
    script = (
        "import os, sys; from tests.desk.helpers import *; "
        "decide(Desk.open(sys.argv[1], 'curator-c'), ILLNESS, 2); os._exit(9)"
    )
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", script, desk.path], cwd=root).returncode == 9
    with Desk.open(desk.path) as untouched:
        assert projects.notices(untouched) == []
    shutil.copyfile(theirs, desk.path)
    with Desk.open(desk.path) as reopened:
        merge(reopened, [notice.path for notice in projects.notices(reopened)])
        assert gold(reopened) == {("101", 4): CHILL, ("102", 4): ILLNESS}


def test_what_another_program_saved_is_recovered_once_it_has_been_seen(desk, theirs):
    earlier = desk.path.read_bytes()
    with Desk.open(desk.path, "curator-b") as command:
        decide(command, CHILL, 1)
    desk.follow()
    desk.path.write_bytes(earlier)
    desk.close()
    assert merged_back(desk.path) == BOTH


def test_what_a_merge_brought_is_recovered(desk, theirs):
    earlier = desk.path.read_bytes()
    merge(desk, [theirs])
    desk.path.write_bytes(earlier)
    desk.close()
    assert merged_back(desk.path) == BOTH


@pytest.mark.parametrize("is_small", [True, False])
def test_a_small_import_is_recovered_and_a_large_one_is_named(desk, theirs, monkeypatch, is_small):
    monkeypatch.setattr(recovery, "MAX_IMPORT_ENTRIES", 100 if is_small else 1)
    earlier = desk.path.read_bytes()
    (texts := desk.path.with_name("more.txt")).write_text("A cold.\n\n\nAnother cold.")
    import_files(desk, [texts])
    desk.path.write_bytes(earlier)
    desk.close()
    with Desk.open(desk.path) as reopened:
        (notice,) = projects.notices(reopened)
        if is_small:
            merge(reopened, [notice.path])
        else:
            assert "Import more.txt again" in str(notice)
            import_files(reopened, [texts])
        reopened.refresh()
        assert len(reopened.lists.documents()) == 5 and projects.notices(reopened) == []


def test_commands_say_where_a_deleted_projects_decisions_are(cli, desk, theirs):
    projects.back_up(desk)
    decide(desk, CHILL, 1)
    desk.path.unlink()
    desk.close()
    (saved,) = recovery.recovery_files(desk.path)
    assert str(saved) in cli("project", "status", desk.path)[2]
    assert merged_back(cli("project", "restore", desk.path)[1].strip()) == BOTH


def test_a_recovery_file_goes_after_a_week_only_if_the_project_has_its_work(desk, theirs):
    shutil.copyfile(theirs, desk.path)
    desk.close()
    (saved,) = recovery.recovery_files(desk.path)
    os.utime(saved, (1, 1))
    assert merged_back(desk.path) == BOTH and not saved.exists()


def test_a_recovery_file_that_cannot_be_written_fails_no_save(desk, home):
    add(desk, range(2))
    shutil.rmtree(home / "recovery", ignore_errors=True)
    (home / "recovery").touch()
    decide(desk, ILLNESS)
    assert gold(desk) == {("100", 4): ILLNESS}
