"""On large gold the Evaluate view shows one method after another."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests import world
from tests.gui.evaluate.test_view import click
from wsd_desk.desk.evaluating import Study, turns
from wsd_desk.desk.evaluating.process import StudyProcess
from wsd_desk.desk.importing import import_files


@pytest.fixture
def allow(desk, tmp_path, monkeypatch):
    """Run the study in this process, with each turn waiting until it is allowed."""
    desk.configure(columns=("mrd", "jdi"), suggestion="mrd")
    import_files(desk, [world.write_msh_wsd(tmp_path / "msh")], as_gold=True)
    desk.refresh()
    study, allowed = Study(desk), threading.Semaphore(0)

    def call(_, work, progress, refreshes=False):
        while getattr(work, "keywords", {}).get("advance") and not allowed.acquire(timeout=0.01):
            progress("Evaluating", 0, 1)
        return work(study, progress=progress)

    monkeypatch.setattr(turns, "QUICK", 10)
    monkeypatch.setattr(StudyProcess, "call", call)
    return allowed.release


def test_rows_keep_their_places_and_cancel_keeps_what_has_arrived(allow, desk, open_window, qtbot, settle):
    window = open_window(desk)
    window.show_view("Evaluate")
    view = window.views["Evaluate"]
    table = view.pages.tables["methods"]

    def rows():
        return [(row[0], row[1] != "to come") for row in table.table.rows]

    qtbot.waitUntil(lambda: rows() == [("mfs", True), ("jdi", False), ("mrd", False)], timeout=30_000)
    assert view.status.text().endswith("2 methods to come")
    click(table, 2, 1)
    place = table.mapTo(window, table.visualRect(table.currentIndex()).topLeft())
    allow()
    qtbot.waitUntil(lambda: rows()[1] == ("jdi", True), timeout=30_000)
    QTest.mouseClick(view.cancel, Qt.MouseButton.LeftButton)
    settle()
    assert rows() == [("mfs", True), ("jdi", True), ("mrd", False)] and not view.mentions.isVisible()
    assert view.status.text() == "Cancelled · 1 method to come" and view.save.isEnabled()

    allow()
    QTest.mouseClick(view.retry, Qt.MouseButton.LeftButton)
    settle()
    assert rows() == [("mfs", True), ("jdi", True), ("mrd", True)] and table.pick.method == "mrd"
    assert table.mapTo(window, table.visualRect(table.currentIndex()).topLeft()) == place
    whole = Study(desk, ["mrd", "jdi"]).refresh()
    assert [row[1].value for row in table.table.rows] == [whole.accuracy(m) for m in ("mfs", "jdi", "mrd")]
    table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert table.pick.method == "mrd"


def test_methods_that_share_work_take_one_turn():
    assert turns.turns(
        dict.fromkeys(["learned", "mrd", "fused", "mfs", "svm", "jdi"], 9999) | {"ppr": 5}
    ) == [
        ["jdi"],
        ["mrd"],
        ["learned", "fused"],
        ["svm"],
    ]
    assert turns.turns(dict.fromkeys(["mrd", "vote", "naive-bayes"], 9999)) == [
        ["naive-bayes"],
        ["mrd", "vote"],
    ]
