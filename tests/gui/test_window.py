"""The table of actions, looks, background work and unexpected errors."""

import threading
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView, QLabel, QLineEdit, QTextEdit, QWidget

from wsd_desk.errors import Cancelled
from wsd_desk.gui import actions, crash_handler, tasks, theme
from wsd_desk.gui.shell import options
from wsd_desk.gui.widgets import plain


@pytest.mark.parametrize("view", actions.VIEWS)
def test_no_key_has_two_meanings_in_a_view(qapp, view):
    offered = [
        action for action in actions.all_actions() if action.run and view in (action.views or actions.VIEWS)
    ]
    keys = Counter(key.toString() for action in offered for key in action.sequences())
    assert [key for key, count in keys.items() if count > 1 or not key] == []


def test_every_dialog_in_the_table_exists():
    dialogs = [action.run for action in actions.all_actions() if isinstance(action.run, actions.Dialog)]
    assert dialogs and all(callable(dialog.load()) for dialog in dialogs)


def test_the_help_lists_the_keys_of_the_view(window, press, in_dialog):
    texts = []
    in_dialog(lambda dialog: texts.extend(label.text() for label in dialog.findChildren(QLabel)))
    press("F1")
    assert {"Accept the Suggestion", "1–9", "Ctrl+Z"} <= set(texts) and "Confirm the Page" not in texts


def test_deciding_keys_are_off_in_the_review_view(window, press, settle):
    press("Ctrl+4")
    settle()
    assert window.view_name == "Review" and not window.menus.named("Sense 1").isEnabled()
    press("Ctrl+1", "1")
    assert len(list(window.session.desk.gold())) == 1


def test_theme_and_text_size_change_and_are_remembered(window, press):
    row_height = window.annotate.grid.row_height
    window.menus.named("Dark").trigger()
    press("Ctrl+=", "Ctrl+=")
    try:
        assert window.annotate.grid.row_height > row_height
        theme.apply("light")
        options.apply_looks()
        assert (
            theme.colours().dark and window.annotate.text.grab().toImage().pixelColor(2, 2).lightness() < 64
        )
    finally:
        theme.apply("light")


def test_lists_and_fields_have_accessible_names(window):
    kinds = QAbstractItemView, QLineEdit, QTextEdit, QComboBox
    widgets = [
        w
        for kind in kinds
        for w in window.findChildren(kind)
        if w.isVisible() and not isinstance(w, QHeaderView)
    ]
    assert len(widgets) > 5 and [w for w in widgets if not w.accessibleName()] == []
    cell = window.annotate.grid.model().index(0, 0).data(Qt.ItemDataRole.AccessibleTextRole)
    assert window.annotate.senses[0].concept.name in cell


def test_an_unexpected_error_is_logged_without_its_message(qtbot, messages, home):
    secret = "patient " + "text"
    try:
        raise KeyError(secret)
    except KeyError as error:
        crash_handler.report(KeyError, error, error.__traceback__)
    qtbot.waitUntil(lambda: len(messages) == 1)
    log = (home / "logs" / "errors.log").read_text()
    assert "KeyError" in log and "test_window.py" in log
    assert "errors.log" in messages[0] and secret not in log + messages[0]


def test_keys_typed_ahead_do_not_dismiss_a_failure(qapp, in_dialog):
    stayed = []

    def type_ahead(dialog):
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_1):
            QTest.keyClick(dialog.focusWidget() or dialog, key)
        QTest.qWait(150)  # a button's click is animated
        stayed.append(dialog.isVisible())

    in_dialog(type_ahead)
    plain.stop(None, "That was not saved.")
    assert stayed == [True]


def test_only_the_newest_job_of_a_key_is_delivered(qtbot, settle):
    owner, results, release = QWidget(), [], threading.Event()
    qtbot.addWidget(owner)
    worker = tasks.Worker(owner)
    for number in range(3):
        worker.submit(lambda _, number=number: release.wait() and number, results.append)
    worker.submit(lambda _: "other", results.append, key="other")
    release.set()
    settle()
    assert results == [2, "other"]


def test_cancel_stops_work_without_a_message(qtbot, settle, messages):
    owner, ends, cancelled = QWidget(), [], threading.Event()
    qtbot.addWidget(owner)
    job = tasks.run(
        owner, "Working", lambda progress: cancelled.wait() and progress("", 0, 0), ends.append, ends.append
    )
    job.cancel()
    cancelled.set()
    settle()
    assert [type(end) for end in ends] == [Cancelled] and messages == []
