"""What was purged, or left out of a copy, is gone from the bytes; what stands is untouched."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, gold, labelled
from wsd_desk.desk import Desk, projects
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents, import_files
from wsd_desk.desk.merging import merge
from wsd_desk.errors import DeskError
from wsd_desk.project.recovery import recovery_files
from wsd_desk.records import AnnotatedDocument, Document

PRIVATE = Document("The cold of zqpatient worsened.", "zqid", metadata={"journal": "zqward"})


def traces(*paths):
    files = [file for path in paths for file in ([path] if path.is_file() else path.rglob("*"))]
    markers = (b"zqpatient", b"qpatient", b"zqid", b"zqward", b"zqfile", b"zqnote")
    return {(f.name, m) for f in files if f.is_file() for m in markers if m in f.read_bytes()}


@pytest.fixture(autouse=True)
def _documents(desk):
    add(desk, range(2))
    decide(desk, CHILL)
    decide(desk, ILLNESS)
    import_documents(desk, [AnnotatedDocument(PRIVATE)], "zqfile.txt")
    desk.refresh()


def work_in_private(desk):
    desk.decide(Choice(mention := desk.mentions(PRIVATE)[0], ILLNESS))
    desk.note(mention, "zqnote")


def remove_private_import(desk):
    desk.remove_import(desk.lists.imports()[-1].id)


def remove_private_document(desk):
    work_in_private(desk)
    desk.remove_document(PRIVATE)


@pytest.mark.parametrize("remove", [remove_private_import, remove_private_document, Desk.undo])
def test_a_copy_has_nothing_of_what_was_removed_and_all_the_history_of_the_rest(cli, desk, remove):
    remove(desk)
    code, out, _ = cli("project", "copy", desk.path, target := desk.path.with_name("copy.wsd"))
    assert code == 0 and "1 document (zqid) and 1 import (zqfile.txt)" in out
    assert traces(target) == set() and traces(desk.path) and projects.check(target) == []
    with Desk.open(target, "curator-a") as copy:
        assert copy.project.log(document(0).hash) == desk.project.log(document(0).hash)
        copy.undo()
        assert gold(copy) == {("100", 4): CHILL} and copy.redo() and not copy.redo()


def test_a_copy_keeps_documents_that_outlasted_their_import(desk):
    import_documents(
        desk, [labelled(1, ILLNESS), labelled(2, ILLNESS), labelled(3, CHILL)], "zqfile", as_gold=True
    )
    decide(desk, CHILL, 2)
    remove_private_import(desk)
    desk.remove_document(PRIVATE)
    left_out = projects.save_as(desk, target := desk.path.with_name("copy.wsd"))
    assert sorted(left_out.documents.values()) == ["103", "zqid"] and traces(target) == set()
    with Desk.open(target) as copy:
        assert all(copy.document_state(document(n)) == desk.document_state(document(n)) for n in range(3))


def test_a_purged_document_is_in_no_file_but_the_backups_that_are_named(cli, desk, home):
    work_in_private(desk)
    backup = projects.back_up(desk)
    code, _, message = cli("project", "purge", desk.path, "--document", "zqid")
    assert code == 1 and "with 1 decision" in message and desk.mentions(PRIVATE)
    code, out, _ = cli("project", "purge", desk.path, "--document", "zqid", "--yes")
    assert code == 0 and str(backup.path) in out
    assert {name for name, _ in traces(desk.path.parent, home)} == {backup.path.name}
    assert cli("project", "purge", desk.path, "--delete-backups")[0] == 0
    assert traces(desk.path.parent, home) == set() and len(projects.backups(desk.path)) == 1


@pytest.mark.parametrize("original", ["stays", "is moved", "gives its place", "has older backups"])
def test_a_copy_neither_lists_nor_deletes_the_backups_of_its_original(cli, desk, tmp_path, original):
    work_in_private(desk)
    backup = projects.back_up(desk).path
    desk.close()
    copy, path = Path(shutil.copy(desk.path, tmp_path / "copy.wsd")), desk.path
    if original == "has older backups":  # their names do not say which file they were made of
        backup = backup.rename(backup.with_name("20260101T000000000000-manual.wsd"))
    elif original != "stays":
        path = path.rename(tmp_path / "moved.wsd")
    assert projects.backups(copy) == []
    if original == "gives its place":
        copy = copy.rename(desk.path)
    for _ in range(9):
        cli("project", "backup", copy)
    code, out, _ = cli("project", "purge", copy, "--document", "zqid", "--yes", "--delete-backups")
    assert code == 0 and out.partition("another project's")[2].split()[-1] == str(backup)
    assert [each.path for each in projects.backups(path)] == [backup]
    assert len({each.path for each in projects.backups(copy)} - {backup}) == 1


def test_a_purge_names_the_backups_and_recovery_files_from_before_a_save_as(desk, tmp_path):
    work_in_private(desk)
    projects.save_as(desk, tmp_path / "copy.wsd")
    decide(desk, CHILL, 1)
    backup = projects.back_up(desk)  # which is no earlier state of the copy
    with Desk.open(tmp_path / "copy.wsd") as copy:
        assert projects.purge(copy, projects.plan_purge(copy, [PRIVATE])) == []
        assert projects.others_with_purged(copy) == [backup.path, *recovery_files(desk.path)]
        with pytest.raises(DeskError, match="another project"):
            projects.delete_backups(copy, [backup])
    assert backup.path.exists()


def test_a_renamed_project_deletes_the_backups_made_under_its_old_name(cli, desk, tmp_path):
    work_in_private(desk)
    backup = projects.back_up(desk)
    desk.close()
    renamed = desk.path.rename(tmp_path / "renamed.wsd")
    assert cli("project", "purge", renamed, "--document", "zqid", "--yes", "--delete-backups")[0] == 0
    assert not backup.path.exists()


def test_undo_lists_and_other_desks_stay_sound_after_a_purge(desk):
    with Desk.open(desk.path, "curator-b") as other:
        desk.decide([Choice(desk.mentions(PRIVATE)[0], ILLNESS), Choice(first(desk, 1), CHILL)])
        work_in_private(desk)
        other.refresh()
        last = desk.project.last_entry()
        projects.purge(desk, projects.plan_purge(desk, [PRIVATE]))
        assert desk.project.entry_id(last[0]) == last[1] and projects.check(desk.path) == []
        assert desk.refresh() and desk.lists.document_numbers() == [1, 2]
        add(desk, [7])  # it takes the purged document's number
        decide(other, CHILL, 7)
        other.refresh()
        assert [row.id for row in other.lists.documents()] == ["100", "101", "107"]
        assert other.lists.document_numbers("zqpatient") == [] and other.lists.document_numbers("7") == [3]
        other.undo()
    assert [desk.undo().label for _ in range(2)] == ["import texts", "a partly purged change"]
    assert gold(desk) == {("100", 4): ILLNESS}


def test_a_merge_does_not_bring_a_purged_document_back_but_an_import_does(desk):
    work_in_private(desk)
    earlier = shutil.copy(desk.path, desk.path.with_name("earlier.wsd"))
    projects.purge(desk, projects.plan_purge(desk, ["zqid"]))
    merge(desk, [earlier])
    assert traces(desk.path) == set()
    import_documents(desk, [AnnotatedDocument(PRIVATE)], "again")
    assert desk.mention_state(desk.mentions(PRIVATE)[0]).status == "open"


def test_only_what_was_confirmed_is_purged(desk):
    import_documents(desk, [AnnotatedDocument(replace(document(5), id="zqid"))], "twin")
    with pytest.raises(DeskError, match="Several documents"):
        projects.plan_purge(desk, ["zqid"])
    desk.remove_document(PRIVATE)
    plan = projects.plan_purge(desk, removed=True)
    desk.undo()
    with pytest.raises(DeskError, match="nothing was purged"):
        projects.purge(desk, plan)
    assert desk.mentions(PRIVATE)


def test_in_a_copy_only_a_new_decision_brings_a_removed_document_back(desk, tmp_path):
    work_in_private(desk)
    earlier = shutil.copy(desk.path, tmp_path / "earlier.wsd")
    desk.remove_document(PRIVATE)
    projects.save_as(desk, tmp_path / "copy.wsd")
    with Desk.open(tmp_path / "copy.wsd") as copy, Desk.open(earlier, "curator-b") as other:
        assert merge(copy, [earlier]).documents == 0 and traces(copy.path) == set()
        work_in_private(other)
        assert merge(copy, [earlier]).documents == 1


def test_an_import_that_stands_is_not_named_after_a_purged_file(desk, tmp_path):
    paths = [tmp_path / "zqnote.txt", tmp_path / "zz.txt"]
    for path in paths:
        path.write_text(f"A cold of {len(path.name)} days.")
    import_files(desk, paths)
    projects.purge(desk, projects.plan_purge(desk, ["zqnote", "zqid"]))
    assert traces(desk.path) == set() and desk.lists.imports()[-1].name == "(name purged)"


def test_remove_reports_what_goes_and_what_stays(cli, desk):
    _, out, _ = cli("project", "remove", desk.path, "--import", desk.lists.imports()[0].id)
    assert "Removed 1 document" in out and "Kept 1 document in which curators have made 1 decision" in out
    assert "1 document and 1 decision" in cli("project", "remove", desk.path, "--document", "100")[1]
