"""Starting, opening, importing, and what the window remembers."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLabel

from tests import world
from tests.project.test_saved_projects import FIXTURES
from wsd_desk.desk import Desk, projects
from wsd_desk.desk.desk import Choice
from wsd_desk.errors import DeskError
from wsd_desk.gui import application, preferences
from wsd_desk.gui.start import why_no_window
from wsd_desk.gui.window import Window


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    window.dropEvent(
        QDropEvent(QPointF(), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )


def close(window):
    window.close()
    for thread in threading.enumerate():
        if thread.name == "closing":
            thread.join()


def titles(window):
    return [row.title for row in window.session.desk.lists.documents()]


@pytest.fixture
def start(open_window, settle):
    def started(path=None, curator="curator-a"):
        window = application.first_window(path, curator, None, None)
        settle()
        return window

    return started


def test_the_first_start_opens_the_demo_and_asks_the_name_once(start, in_dialog):
    in_dialog(lambda dialog: (dialog.setTextValue("curator-b"), dialog.accept()))
    window = start(curator="")
    assert window.session.desk.settings.demo and "invented" in window.windowTitle()
    assert window.annotate.grid.shown.suggestion in window.annotate.mention.candidates
    window.resize(1366, 768)
    QCoreApplication.processEvents()
    assert window.top.vocabulary.text() == "Vocabulary: starter · Load UMLS…"
    close(window)
    window = start(curator="")
    window.resize(1600, 768)
    QCoreApplication.processEvents()
    assert window.top.curator.text() == "Curator: curator-b"


def test_text_pasted_into_the_demo_goes_to_a_project_of_its_own(start, press, settle):
    demo = start()
    before = titles(demo)
    QGuiApplication.clipboard().setText("A cold with a cough.")
    press("Ctrl+V")
    settle()
    (window,) = Window.open_windows
    assert (titles(window), window.annotate.mention.text) == (["A cold with a cough."], "cold")
    with Desk.open(projects.demo()) as desk:
        assert [row.title for row in desk.lists.documents()] == before


def test_a_file_on_the_command_line_reopens_with_its_decisions(start, press, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("A cold with a cough. Another cold.")
    window = start(path)
    press("1")
    close(window)
    window = start(path)
    assert (len(titles(window)), window.annotate.mention.start) == (1, 29)


@pytest.mark.parametrize("name", ["empty.txt", "empty.wsd", "absent.wsd"])
def test_a_bad_file_on_the_command_line_opens_nothing(start, tmp_path, name):
    if "empty" in name:
        (tmp_path / name).touch()
    with pytest.raises(DeskError, match=name):
        start(tmp_path / name)
    assert (Window.open_windows, preferences.recent()) == ([], [])


def test_a_project_reopens_where_the_curator_left_off_and_is_backed_up(window, press, start):
    path = window.session.desk.path
    press("1", "Space", "Space")
    left_at = window.annotate.mention
    close(window)
    assert len(projects.backups(path)) == 1
    window = start(path)
    assert window.annotate.mention == left_at
    press("Ctrl+Z")
    assert not list(window.session.desk.gold())


def test_a_dropped_corpus_asks_what_its_annotations_are(window, settle, in_dialog, tmp_path):
    in_dialog(lambda dialog: (dialog.work.click(), dialog.curator.setText("curator-b"), dialog.accept()))
    drop(window, world.write_msh_wsd(tmp_path / "corpus", per_sense=2))
    settle()
    assert {answer.decision.curator for answer in window.session.desk.gold()} == {"curator-b"}
    assert len(window.sidebar.documents.numbers) == len(titles(window)) > 3


def test_a_truncated_file_gets_one_message_and_changes_nothing(window, settle, messages, tmp_path):
    path = world.write_pubmed_xml(tmp_path / "cut.xml", count=80)
    path.write_bytes(path.read_bytes()[:-200])
    drop(window, path)
    settle()
    assert len(messages) == 1 and "cut.xml" in messages[0]
    assert len(titles(window)) == 3


def test_removing_a_document_or_an_import_can_be_undone(window, press, settle, in_dialog):
    window.menus.named("Remove This Document").trigger()
    settle()
    assert (len(window.sidebar.documents.numbers), window.annotate.mention.document.id) == (2, "102")
    in_dialog(lambda dialog: dialog.accept())
    window.menus.named("Remove an Import…").trigger()
    window.activateWindow()
    settle()
    assert (window.sidebar.documents.numbers, window.annotate.mention) == ([], None)
    press("Ctrl+Z", "Ctrl+Z")
    settle()
    assert len(window.sidebar.documents.numbers) == 3 and window.annotate.mention


def test_save_as_and_new_move_to_the_new_file(window, press, settle, in_dialog, monkeypatch, tmp_path):
    def opened():
        settle()
        (desk,) = [each.session.desk for each in Window.open_windows]
        return desk.path.name, len(list(desk.gold())), desk.settings.vocabulary

    press("1")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(tmp_path / "copy"), ""))
    window.menus.named("Save As…").trigger()
    assert opened() == ("copy.wsd", 1, "world")
    in_dialog(lambda dialog: (dialog.path.setText(str(tmp_path / "fresh")), dialog.accept()))
    Window.open_windows[0].menus.named("New Project…").trigger()
    assert opened() == ("fresh.wsd", 0, "world")
    assert [path.name for path in preferences.recent()] == ["fresh.wsd", "copy.wsd"]


def test_check_back_up_and_restore(window, press, settle, messages, in_dialog):
    press("1")
    for title in ("Check the Project", "Back Up Now"):
        window.menus.named(title).trigger()
        settle()
    assert "is sound" in messages[0]
    press("1")
    in_dialog(lambda dialog: dialog.accept())
    window.menus.named("Restore a Backup…").trigger()
    settle()
    (restored,) = Window.open_windows
    assert "restored" in restored.windowTitle() and len(list(restored.session.desk.gold())) == 1


@pytest.fixture
def their_version(window):
    """This copy of the window's project has one decision, by another curator, in the second document."""
    path = shutil.copy(window.session.desk.path, window.session.desk.path.with_name("theirs.wsd"))
    with Desk.open(path, "curator-b") as other:
        other.refresh()
        other.decide(Choice(other.mentions(other.lists.documents()[1].hash)[0], outcome="none"))
    return path


@pytest.mark.filterwarnings("ignore::wsd_desk.project.file.ProjectWarning")
def test_an_overwritten_project_is_reopened_and_the_windows_decisions_merge_back(
    window, their_version, press, qtbot, settle, messages
):
    press("1", "1")
    settle()
    shutil.copyfile(their_version, window.session.desk.path)
    qtbot.waitUntil(lambda: any("Merged 2 decisions" in text for text in messages), timeout=30_000)
    assert len(messages) == 3 and "was overwritten" in messages[0] and "lacks 2 changes" in messages[1]
    (reopened,) = Window.open_windows
    curators = sorted(answer.decision.curator for answer in reopened.session.desk.gold())
    assert curators == ["curator-a", "curator-a", "curator-b"]


@pytest.mark.filterwarnings("ignore::wsd_desk.project.file.ProjectWarning")
def test_quitting_after_the_file_was_deleted_says_where_the_work_is_and_backs_it_up(window, press, messages):
    press("1")
    (path := window.session.desk.path).unlink()
    close(window)
    assert len(messages) == 1 and "deleted" in messages[0] and "recovery" in messages[0]
    with Desk.open(projects.restore(projects.backups(path)[0], path)) as restored:
        assert len(list(restored.gold())) == 1


@pytest.mark.filterwarnings("ignore::wsd_desk.project.file.ProjectWarning")
def test_migrating_shows_what_is_no_longer_gold(start, messages, tmp_path, qtbot):
    window = start(Path(shutil.copy(FIXTURES / "format-1-overruled.wsd", tmp_path)))
    qtbot.waitUntil(lambda: len(messages) == 1)
    assert f"{len(window.session.desk.migrated)} mentions wrongly counted as gold" in messages[0]


def test_purging_asks_first_and_offers_to_delete_the_backups(window, press, settle, in_dialog, qtbot):
    desk, action = window.session.desk, window.menus.named("Purge This Document…")
    press("1")
    backup = projects.back_up(desk)
    in_dialog(lambda dialog: dialog.ok.click())  # it is disabled until the box is ticked
    action.trigger()
    settle()
    assert b"sneezing" in desk.path.read_bytes()

    def agree(dialog):
        dialog.findChild(QCheckBox).click()
        in_dialog(lambda backups: (backups.findChild(QCheckBox).click(), backups.ok.click()))
        dialog.ok.click()

    in_dialog(agree)
    action.trigger()
    qtbot.waitUntil(lambda: not backup.path.exists(), timeout=30_000)
    settle()
    assert b"sneezing" not in desk.path.read_bytes()
    assert (len(window.sidebar.documents.numbers), window.annotate.mention.document.id) == (2, "102")


def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr("wsd_desk.gui.start._loads", lambda name: name != "libxcb-cursor.so.0")
    assert "sudo apt install libxcb-cursor0\n" in why_no_window("Could not load the plugin")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_program_says_so_and_does_not_abort():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    ended = subprocess.run(
        [sys.executable, "-m", "wsd_desk"], env=environment, capture_output=True, text=True
    )
    assert ended.returncode == 1 and ended.stderr.startswith("Error: The window needs")


@pytest.mark.parametrize("backed_up", [True, False])
def test_a_last_project_that_is_gone_is_named_and_its_backups_offered(
    desk, start, in_dialog, messages, qtbot, backed_up
):
    path, notes = desk.path.with_name("gone.wsd"), []
    with Desk.create(path, "curator-a", vocabulary="world", background="world") as gone:
        gone.set_guideline("cold", "Kept.")
        if backed_up:
            projects.back_up(gone)
    preferences.opened(path)
    path.unlink()
    if not backed_up:
        start()
        assert "gone.wsd, which was open last, is no longer there" in messages[-1]
        return
    in_dialog(
        lambda dialog: (notes.extend(each.text() for each in dialog.findChildren(QLabel)), dialog.accept())
    )
    start()
    qtbot.waitUntil(lambda: not Window.open_windows[-1].session.desk.settings.demo, timeout=20_000)
    assert "no longer there" in "".join(notes)
    assert list(Window.open_windows[-1].session.desk.lists.guidelines("cold").values()) == ["Kept."]
