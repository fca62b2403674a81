"""Starting, opening, importing, and what the window remembers."""

import os
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog

from tests import world
from wsd_desk.desk import Desk, projects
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
    assert window.top.vocabulary.text() == "Vocabulary: starter · Load UMLS…"
    close(window)
    assert start(curator="").top.curator.text() == "Curator: curator-b"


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


def test_save_as_and_new_move_to_the_new_file(window, press, settle, monkeypatch, tmp_path):
    press("1")
    for title, name, gold in (("Save As…", "copy", 1), ("New Project…", "fresh", 0)):
        monkeypatch.setattr(
            QFileDialog, "getSaveFileName", lambda *_, name=name, **__: (str(tmp_path / name), "")
        )
        Window.open_windows[0].menus.named(title).trigger()
        settle()
        (desk,) = [each.session.desk for each in Window.open_windows]
        assert (desk.path.name, len(list(desk.gold())), desk.settings.vocabulary) == (
            f"{name}.wsd",
            gold,
            "world",
        )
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
