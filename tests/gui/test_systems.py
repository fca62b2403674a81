"""The window as macOS and Windows treat it, and with names that would reverse a line."""

import gc
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFileOpenEvent, QKeyEvent, QKeySequence, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from tests import world
from tests.computers.held import held, needs_maps, refuse_as_windows
from wsd_desk import Choice, mapped
from wsd_desk.desk import Desk, backgrounds
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import actions, application, keys, memory, preferences, tasks
from wsd_desk.gui.shell.frame import VIEWS
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import PathEdit
from wsd_desk.gui.widgets.lists import NameBox, NameList
from wsd_desk.gui.window import Window
from wsd_desk.phrases import DIRECTING
from wsd_desk.records import AnnotatedDocument, Document


def is_kept_from_the_menu(widget, key):
    """Ask as the menu bar of macOS does, before it acts on a key."""
    widget.setFocus()
    pressed = QKeySequence(key)[0]
    event = QKeyEvent(QEvent.Type.ShortcutOverride, pressed.key(), pressed.keyboardModifiers())
    event.ignore()
    QApplication.sendEvent(QApplication.focusWidget(), event)
    return event.isAccepted()


def test_the_menu_gets_a_views_keys_only_from_that_view(window, settle):
    deciding = QApplication.focusWidget()
    for key in ("Return", "Enter", "Shift+Return", "PgDown", "Space", "1", "Ctrl+Backspace", "Ctrl+G"):
        assert is_kept_from_the_menu(window.sidebar.search, key), key
        assert is_kept_from_the_menu(window.sidebar.documents, key), key
        assert not is_kept_from_the_menu(deciding, key), key
    assert not any(is_kept_from_the_menu(window.sidebar.search, key) for key in ("F1", "Ctrl+2", "Ctrl+I"))
    for view in ("Term", "Gold"):
        window.show_view(view)
        settle()
        fields = [
            f for f in window.findChildren(QLineEdit) if f.isVisible() and not f.property(keys.PASSES_KEYS)
        ]
        assert fields and all(is_kept_from_the_menu(field, "Return") for field in fields)


@pytest.mark.parametrize("is_mac", [False, True])
def test_no_action_needs_fn_and_no_twin_clashes(qapp, monkeypatch, is_mac):
    monkeypatch.setattr(keys, "IS_MAC", is_mac)

    def needs_fn(sequence):
        key = sequence[0].key()
        lacking = (
            Qt.Key.Key_Delete,
            Qt.Key.Key_Insert,
            Qt.Key.Key_PageUp,
            Qt.Key.Key_PageDown,
            Qt.Key.Key_Home,
            Qt.Key.Key_End,
        )
        return key in lacking or Qt.Key.Key_F1 <= key <= Qt.Key.Key_F35

    for view in VIEWS:
        bound = [a.sequences() for a in actions.all_actions() if a.run and a.keys and a.works_in(view)]
        assert not any(all(map(needs_fn, each[:1] if is_mac else each)) for each in bound)
        texts = [key.toString() for each in bound for key in each]
        assert len(texts) == len(set(texts))


def test_the_twin_of_del_clears_a_decision(window, desk, press, settle):
    mention = window.annotate.mention
    press("1", "Backspace")
    settle()
    assert desk.mention_state(mention).status == "gold"
    press("Ctrl+Backspace")
    assert desk.mention_state(mention).status == "open"


def test_files_that_macos_sends_open_before_and_after_the_window_is_there(
    qapp, qtbot, open_window, settle, tmp_path
):
    preferences.put(curator="curator-a")
    first, second = tmp_path / "first.wsd", tmp_path / "second.wsd"
    for path in (first, second):
        Desk.create(path).close()
    qapp.known_files.add(script := tmp_path / "script")
    for path in (script, first):
        QApplication.postEvent(qapp, QFileOpenEvent(str(path)))
    assert application.launch(qapp, None, "", None, None).session.desk.path == first
    settle()
    QApplication.sendEvent(qapp, QFileOpenEvent(str(second)))
    qtbot.waitUntil(
        lambda: [each.session.desk.path for each in Window.open_windows] == [second], timeout=30_000
    )
    settle()
    qapp.files_came.disconnect()


@needs_maps
def test_the_window_lets_go_of_a_background_and_then_of_all(
    window, desk, press, settle, world_home, tmp_path, monkeypatch
):
    invoke = tasks.invoker()
    monkeypatch.setattr(mapped, "collect", lambda: memory._collect_all(invoke))
    press("1")
    for view in ("Term", "Review", "Gold"):
        window.show_view(view)
        settle()
    refused = refuse_as_windows(monkeypatch, world_home)
    window.session.run("Removing", lambda _: backgrounds.remove_background("world", desk))
    settle()
    assert refused == [] and not (world_home / "backgrounds" / "world").exists()
    window.close()
    for thread in threading.enumerate():
        if thread.name == "closing":
            thread.join()
    gc.collect()  # as the window that takes its place does
    assert held(world_home, tmp_path) == []


@pytest.mark.parametrize(("text", "from_right"), [("“דוד” chose 2 senses.", False), ("דוד לוי", True)])
def test_a_sentence_that_starts_with_a_hebrew_name_reads_from_the_left(qapp, text, from_right):
    shown = QTextDocument(plain.Text(text).text())
    assert (shown.begin().textDirection() == Qt.LayoutDirection.RightToLeft) == from_right


def test_no_control_is_shown_and_none_is_lost(world_home, tmp_path, open_window, press, settle):
    text = "A \u202etitle. A \u2067cold with \u200fcough and a virus."
    desk = Desk.create(tmp_path / "a\u202eb.wsd", "curator\u202e-a", vocabulary="world", background="world")
    import_documents(desk, [AnnotatedDocument(Document(text, "1\u202e2", 9))], "a\u202e.txt")
    desk.add_sense("cold", desk.define_concept("my \u202ecold", "a \u202egloss").id)
    desk.set_guideline("", "Be \u202ebrief.")
    desk.refresh()
    window = open_window(desk)
    mention = window.annotate.mention
    assert (mention.document.text, mention.start) == (
        text,
        text.index("cold"),
    ) and world.COMMON_COLD in mention.candidates
    press(str(len(mention.candidates)), "Backspace")
    for view in ("Annotate", "Term", "Review", "Gold"):
        window.show_view(view)
        settle()
        for menu in window.findChildren(QMenu):
            menu.aboutToShow.emit()
        shown = [window.windowTitle()]
        for widget in window.findChildren(QWidget):
            shown += [widget.toolTip(), *(action.text() for action in widget.actions())]
            shown += [widget.text()] if isinstance(widget, QLabel | QAbstractButton) else []
            shown += [widget.toPlainText()] if isinstance(widget, QTextEdit) else []
        assert list(filter(DIRECTING.search, shown)) == []


@pytest.mark.parametrize("kind", [NameBox, NameList])
def test_a_list_paints_a_name_in_its_order_and_keeps_it(qtbot, kind):
    pictures = []
    for name in ("anne (lead)", "a\u202enne (lead)"):
        qtbot.addWidget(widget := kind())
        widget.addItem(name)
        widget.setFixedSize(200, 40)
        pictures.append(widget.grab().toImage())
        assert widget.model().index(0, 0).data() == name
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(
    "title", ["Export…", "Annotate Files…", "Split among Curators…", "Rename or Join Curators…"]
)
def test_a_dialog_shows_no_control(world_home, tmp_path, open_window, in_dialog, qtbot, title):
    desk = Desk.create(tmp_path / "a\u202eb.wsd", "c\u202ed", vocabulary="world", background="world")
    import_documents(desk, [AnnotatedDocument(document := Document("A cold with cough.", "1"))], "a text")
    desk.refresh()
    with Desk.open(desk.path, "e\u202ef") as other:
        other.decide(Choice(other.mentions(document.hash)[0], (world.COMMON_COLD,)))
    window, shown = open_window(desk), []

    def look(dialog):
        shown.extend(each.text() for kind in (QLabel, PathEdit) for each in dialog.findChildren(kind))
        shown.extend(each.placeholderText() for each in dialog.findChildren(QPlainTextEdit))
        for box in dialog.findChildren(QComboBox):
            shown.extend(() if isinstance(box, NameBox) else map(box.itemText, range(box.count())))

    in_dialog(look)
    window.menus.named(title).trigger()
    qtbot.waitUntil(lambda: bool(shown), timeout=30_000)
    assert list(filter(DIRECTING.search, shown)) == []
