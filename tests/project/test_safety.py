import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, decide, gold, state
from tests.project.test_saved_projects import FIXTURES
from wsd_desk.desk import Desk, projects
from wsd_desk.errors import DeskError
from wsd_desk.project import backups, file, schema


@pytest.fixture(autouse=True)
def _one_decision(desk):
    add(desk, range(3))
    decide(desk, ILLNESS)


def altered(desk, sql):
    path = shutil.copy(desk.path, desk.path.with_name("altered.wsd"))
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)
    return path


def test_a_copy_of_the_open_file_holds_every_decision(desk):
    assert [path.name for path in desk.path.parent.iterdir()] == [desk.path.name]
    with Desk.open(altered(desk, "")) as copy:
        assert gold(copy) == {("100", 4): ILLNESS}


def test_two_desks_on_one_file_see_each_other(desk):
    with Desk.open(desk.path, "curator-a") as second:
        decide(second, CHILL)
        decide(desk, CHILL, 1)
        assert gold(desk) == gold(second) == {("100", 4): CHILL, ("101", 4): CHILL}


def test_a_locked_file_refuses_and_saves_nothing(desk, monkeypatch):
    monkeypatch.setattr(file, "WAIT_SECONDS", 0.05)
    with Desk.open(desk.path, "curator-a") as own, closing(sqlite3.connect(desk.path)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM entries").fetchall()  # a reader blocks only the commit
        with pytest.raises(projects.ProjectError, match="locked by another program"):
            decide(own, CHILL, 1)
        other.rollback()
        assert state(own, 1) == "open"
        decide(own, CHILL, 1)
        assert state(own, 1) == "gold"


@pytest.mark.parametrize(
    ("pragma", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = 1", "read-only")]
)
def test_a_full_or_read_only_file_refuses_and_saves_nothing(desk, pragma, cause):
    desk.project.file.rows(f"PRAGMA {pragma}")
    with pytest.raises(projects.ProjectError, match=cause):
        desk.set_guideline("cold", "long " * 10_000)
    assert desk.lists.guidelines() == {} and desk.undo_label() == "decide “cold”"


def test_a_vanished_file_refuses_and_its_work_can_be_saved_elsewhere(desk):
    desk.path.unlink()
    with pytest.raises(projects.ProjectError, match="moved, deleted or replaced"):
        decide(desk, CHILL, 1)
    projects.save_as(desk, rescued := desk.path.with_name("rescued.wsd"))
    with Desk.open(rescued) as again:
        assert gold(again) == {("100", 4): ILLNESS}
    with pytest.warns(file.ProjectWarning, match="recovery"):
        desk.close()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda b: b"", "not a WSD Desk project"),
        (lambda b: b[:9000], "damaged"),
        (lambda b: b"text" * 50, "not a WSD"),
    ],
)
def test_a_damaged_file_is_named_and_left_untouched(cli, desk, spoil, cause):
    path, content = desk.path.with_name("spoilt.wsd"), spoil(desk.path.read_bytes())
    path.write_bytes(content)
    for command in (["check", path], ["import", path, __file__], ["merge", desk.path, path]):
        code, _, message = cli(*command)
        assert code == 1 and "spoilt.wsd" in message and cause in message and message.count("\n") == 1
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        (
            "UPDATE documents SET text = text || '!' WHERE number = 2",
            "document 101: its text does not match its hash",
        ),
        ("UPDATE entries SET subject = '4-800' WHERE kind = 'decision'", "lies outside its text"),
        ("UPDATE entries SET json = '{' WHERE kind = 'decision'", "malformed"),
        ("UPDATE entries SET json = '{' WHERE kind = 'setting'", "malformed"),
        ("DELETE FROM documents WHERE number = 1", "documents that are missing"),
    ],
)
def test_check_finds_what_was_altered(cli, desk, sql, problem):
    assert cli("check", desk.path)[0] == 0
    code, out, _ = cli("check", altered(desk, sql))
    assert code == 1 and problem in out


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("PRAGMA user_version = 99", "newer WSD Desk"),
        (
            "CREATE TRIGGER t AFTER INSERT ON entries BEGIN DELETE FROM entries; END",
            "changed by another program",
        ),
        ("UPDATE entries SET json = '{' WHERE kind = 'setting'", "damaged"),
    ],
)
def test_a_newer_or_tampered_file_is_refused(desk, sql, cause):
    with pytest.raises(DeskError, match=cause):
        Desk.open(altered(desk, sql))


def test_a_vocabulary_name_in_a_project_is_never_a_path(desk, world_home):
    path = altered(
        desk, """UPDATE entries SET json = '"../vocabularies/world"' WHERE subject = 'vocabulary'"""
    )
    with Desk.open(path) as foreign:
        assert foreign.lacks_vocabulary


def test_a_migration_is_backed_up_and_all_or_nothing(desk, monkeypatch):
    def failing(db):
        db.execute("DELETE FROM entries")
        raise DeskError("interrupted")

    def adding(db):
        db.execute("CREATE TABLE later (value)")

    steps, path = schema.STEPS, altered(desk, "")
    monkeypatch.setattr(schema, "STEPS", [*steps, failing])
    with pytest.raises(DeskError, match="interrupted"):
        Desk.open(path)
    monkeypatch.setattr(schema, "STEPS", [*steps, adding])
    with Desk.open(path) as migrated:
        assert gold(migrated) == {("100", 4): ILLNESS} and migrated.project.file.version == len(steps) + 1
    assert [backup.reason for backup in projects.backups(path)] == ["migration"] * 2


def test_a_backup_restores_beside_a_damaged_file(cli, desk):
    assert projects.back_up_if_due(desk)
    assert projects.back_up_if_due(desk) is None
    desk.close()
    desk.path.write_bytes(b"spoilt")
    with Desk.open(cli("project", "restore", desk.path)[1].strip()) as restored:
        assert gold(restored) == {("100", 4): ILLNESS}
    assert desk.path.read_bytes() == b"spoilt"


def test_backups_thin_out_with_age(desk):
    folder, now = projects.back_up(desk).path.parent, datetime.now(UTC)
    for hours in range(1, 24 * 400, 7):
        (folder / f"{now - timedelta(hours=hours):%Y%m%dT%H%M%S%f}-automatic.wsd").touch()
    backups.back_up(desk.project.file, "manual")
    ages = [(now - backup.when).days for backup in projects.backups(desk.path)]
    assert 15 <= len(ages) <= 25 and 120 <= max(ages) < 190 and ages[:2] == [-1, 0]


def test_a_replaced_file_or_a_damaged_cache_gives_no_stale_lists(desk):
    earlier = desk.path.read_bytes()
    decide(desk, CHILL, 1)
    desk.close()
    desk.path.write_bytes(earlier)
    for _ in range(2):
        with Desk.open(desk.path) as reopened:
            reopened.refresh()
            assert reopened.lists.tally() == {"gold": 1, "open": 8} and reopened.lists.document_numbers(
                "trial 2"
            ) == [3]
        reopened.index.path.write_bytes(b"spoilt" * 100)


def test_save_as_never_overwrites_unasked_or_itself(desk):
    with pytest.raises(DeskError, match="already exists"):
        projects.save_as(desk, altered(desk, ""))
    with pytest.raises(DeskError, match="open project itself"):
        projects.save_as(desk, desk.path, overwrite=True)


def test_a_commit_is_synced_with_its_folder_and_uses_the_rollback_journal(desk):
    assert [desk.project.file.one(f"PRAGMA {name}") for name in ("synchronous", "journal_mode")] == [
        3,
        "delete",
    ]


def test_a_mistake_in_our_own_sql_is_not_called_damage(desk):
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        desk.project.file.rows("SELECT mistyped FROM entries")


def test_stray_files_among_the_backups_are_left_alone(cli, desk):
    folder = projects.back_up(desk).path.parent
    strays = [folder / name for name in ("my-copy.wsd", "20261399T000000000000-manual.wsd", ".DS_Store")]
    for stray in strays:
        stray.write_text("mine")
    assert cli("project", "backup", desk.path)[0] == 0
    assert cli("project", "backups", desk.path)[1].count("manual") == 2 and all(s.exists() for s in strays)


def test_a_renamed_project_keeps_its_backups_also_once_it_is_deleted(desk, tmp_path):
    first = projects.back_up(desk)
    decide(desk, CHILL, 1)
    desk.close()
    (tmp_path / "elsewhere").mkdir()
    moved = desk.path.rename(tmp_path / "elsewhere" / "renamed.wsd")
    Desk.create(desk.path, vocabulary="world").close()
    assert projects.backups(moved) == [first]
    with Desk.open(moved) as renamed:
        second = projects.back_up(renamed)
    moved.unlink()
    assert projects.backups(moved) == [second, first]


def test_neither_a_copy_nor_a_successor_pushes_out_a_projects_backups(desk):
    first = projects.back_up(desk)
    with Desk.open(altered(desk, "")) as copy:
        assert projects.backups(copy.path) == []
        for _ in range(10):
            projects.back_up(copy)
    assert projects.backups(desk.path) == [first]
    desk.close()
    with Desk.create(desk.path, overwrite=True, vocabulary="world") as successor:
        for _ in range(10):
            projects.back_up(successor)
    assert len(found := projects.backups(desk.path)) == 9 and found[-1] == first


def test_the_backups_of_earlier_projects_at_a_path_do_not_push_out_each_other(desk):
    first = projects.back_up(desk)
    desk.close()
    for _ in range(2):
        with Desk.create(desk.path, overwrite=True, vocabulary="world") as successor:
            for _ in range(8):
                projects.back_up(successor)
    assert first.path.exists()


def test_with_no_data_folder_to_write_in_a_project_is_still_read_and_exported(cli, tmp_path, monkeypatch):
    path = Path(shutil.copy(FIXTURES / "format-1.wsd", tmp_path))
    content = path.read_bytes()
    monkeypatch.setenv("WSD_DESK_HOME", str(path / "home"))  # not even root can make a folder inside a file
    assert cli("export", path, tmp_path / "gold.jsonl", "--format", "jsonl")[0] == 0
    assert "gold\t" in cli("project", "status", path)[1] and cli("check", path)[0] == 0
    for command in (["project", "backup", path], ["project", "set", path, "--blind-share", "0.5"]):
        code, _, message = cli(*command)
        assert code == 1 and "cannot be written" in message
    assert path.read_bytes() == content


def test_a_read_only_file_of_an_older_format_is_read_copied_and_merged(cli, desk, tmp_path, monkeypatch):
    path = Path(shutil.copy(FIXTURES / "format-1.wsd", tmp_path))
    content, access = path.read_bytes(), os.access
    monkeypatch.setattr(
        os, "access", lambda each, mode: (each, mode) != (path, os.W_OK) and access(each, mode)
    )
    with Desk.open(path, "curator-a") as old:
        expected = gold(old)
        with pytest.raises(projects.ProjectError, match="read-only"):
            decide(old, CHILL)
        projects.save_as(old, tmp_path / "copy.wsd")
    with Desk.open(tmp_path / "copy.wsd") as copy:
        assert gold(copy) == expected != {}
    assert cli("merge", desk.path, path)[0] == 0 and path.read_bytes() == content


def test_the_command_that_migrates_lists_what_is_no_longer_gold(cli, tmp_path):
    path = shutil.copy(FIXTURES / "format-1-overruled.wsd", tmp_path)
    assert cli("check", path)[0] == 0  # it migrates nothing, so the report is not lost
    _, out, message = cli("project", "status", path)
    assert "wrongly counted as gold" in message and "“cold” is disputed" in message
    assert all(f"\n{status}\t" in out for status in ("gold", "waiting", "unsure", "disputed"))
    assert "wrongly" not in cli("project", "status", path)[2]
