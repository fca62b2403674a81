"""The base of the dialogs, the choosers and the table as a list."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.widgets.dialog import Dialog, TableDialog, choose_target


class Greeting(Dialog):
    def __init__(self, work):
        super().__init__(None, "Greeting", "Greet", "It greets somebody.")
        self.work, self.results = work, []
        self.name = self.add_row("&Name", QLineEdit())
        self.require(self.name)

    def submit(self):
        name = self.name.text()
        if name == "?":
            raise DeskError("<b>?</b> is no name. " * 30)
        self.run("Greeting", lambda progress: self.work(name, progress), self.results.append)


@pytest.fixture
def shown(qtbot):
    def show(dialog):
        qtbot.addWidget(dialog)
        with qtbot.waitActive(dialog):
            dialog.show()
            dialog.activateWindow()
        return dialog

    return show


def test_a_dialog_stays_open_with_its_choices_until_its_work_succeeds(shown, press, settle):
    def work(name, _):
        if name == "a":
            raise DeskError("Too short.")
        return name.upper()

    dialog = shown(Greeting(work))
    assert QApplication.focusWidget() is dialog.name and not dialog.ok.isEnabled()
    press("?", "Return")
    settle()
    assert dialog.problem.text().startswith("<b>?") and dialog.problem.textFormat() == Qt.TextFormat.PlainText
    assert dialog.problem.height() >= dialog.problem.heightForWidth(dialog.problem.width())
    press("Backspace", "a", "Return")
    settle()
    assert dialog.isVisible() and dialog.problem.text() == "Too short."
    press("b", "Return", "Return")
    settle()
    assert dialog.results == ["AB"] and dialog.result() == Dialog.DialogCode.Accepted


def test_escape_stops_the_work_first_and_then_closes(qtbot, shown, press, settle):
    def work(_, progress):
        while not threading.Event().wait(0.01):
            progress("Waiting", 1, 2)

    dialog = shown(Greeting(work))
    press("a", "Return")
    qtbot.waitUntil(lambda: tasks.in_progress(dialog) == ["Greeting"])
    press("Esc")
    settle()
    assert dialog.isVisible() and not dialog.problem.text() and not tasks.in_progress(dialog)
    press("Esc")
    assert not dialog.isVisible() and not dialog.results


def test_a_bug_in_the_work_is_raised_and_leaves_the_dialog_usable(qtbot, shown, press, settle):
    dialog = shown(Greeting(lambda *_: 1 / 0))
    with qtbot.captureExceptions() as raised:
        press("a", "Return")
        settle()
    assert [kind for kind, *_ in raised] == [ZeroDivisionError] and dialog.name.isEnabled()


def test_a_row_keeps_its_number_when_the_list_is_sorted(shown, press):
    rows = [("b", 10), ("c", 2), ("a", 1000)]
    dialog = shown(TableDialog(None, "Pick", "", ["Name", "Count"], rows, action="Take"))
    dialog.table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert dialog.table.order == [1, 0, 2] and dialog.table.row == 0
    press("Down", "Return")
    assert dialog.result() == Dialog.DialogCode.Accepted and dialog.table.selected_rows == [2]


def test_a_target_gets_its_suffix_and_a_file_of_that_name_is_asked_about(monkeypatch, tmp_path, messages):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "v1.2"), "PNG (*.png)"))
    (tmp_path / "v1.2.png").touch()
    assert choose_target(None, "Save", "plot", "SVG (*.svg);;PNG (*.png)") == tmp_path / "v1.2.png"
    assert messages == [f"Replace {tmp_path / 'v1.2.png'}?"]
