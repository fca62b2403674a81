"""The Evaluate view in the real window, with its real study process."""

import multiprocessing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests import world
from tests.desk.evaluating import corpus
from tests.evaluation.made import SECRET, restricted_project
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_files, import_text
from wsd_desk.gui.evaluate.plot import area
from wsd_desk.gui.widgets import plain


@pytest.fixture
def desk(desk):
    desk.configure(columns=("mrd", "jdi"), suggestion="mrd")
    return desk


def evaluate_view(window, settle):
    window.show_view("Evaluate")
    settle()
    return window.views["Evaluate"]


@pytest.fixture
def gold_window(desk, open_window, tmp_path):
    import_files(desk, [world.write_msh_wsd(tmp_path / "msh")], as_gold=True)
    desk.refresh()
    return open_window(desk)


def click(table, row, column):
    place = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_figures_follow_decisions_and_undo_and_survive_the_servers_death(window, press, settle):
    others = set(multiprocessing.active_children())
    view = evaluate_view(window, settle)
    assert "no gold" in view.message.text() and not view.save.isEnabled()

    window.show_view("Annotate")
    for key in "12":
        settle()
        press(key)
    assert view.stale and view.results.mentions == 0  # it does no work while hidden
    window.show_view("Evaluate")
    settle()
    assert view.headline.text().startswith("2 gold mentions of 1 term")
    assert "Too little gold" in view.cautions.text()
    assert {row[0] for row in view.pages.tables["methods"].table.rows} == {
        "Definitions",
        "Journals",
        "Frequency",
    }

    press("Ctrl+Z")
    QApplication.processEvents()
    assert view.status.text().startswith("Out of date") and view.pages.plots["accuracy"].image.stale
    settle()
    assert view.results.mentions == 1 and not view.pages.plots["accuracy"].image.stale

    [server] = set(multiprocessing.active_children()) - others
    server.kill()
    view.controls.seed.stepUp()
    settle()
    assert "stopped" in view.message.text()
    QTest.mouseClick(view.retry, Qt.MouseButton.LeftButton)
    settle()
    assert view.results.mentions == 1


def test_cells_and_points_open_their_mentions(gold_window, press, settle):
    view = evaluate_view(gold_window, settle)
    pages, listed = view.pages, view.mentions.list

    pages.setCurrentIndex(2)
    click(pages.tables["terms"], 0, 3)
    settle()
    assert view.mentions.title.text().startswith("“CA” · Definitions: 30 mentions")
    assert pages.plots["confusion"].image.spots[0].filter.term == "CA"
    press("Escape")
    assert not view.mentions.isVisible() and pages.tables["terms"].hasFocus()

    pages.setCurrentWidget(pages.plots["heat-map"])
    settle()
    image = pages.plots["heat-map"].image
    QTest.mouseClick(image, Qt.MouseButton.LeftButton, pos=area(image.spots[3]).center().toPoint())
    settle()
    assert view.mentions.title.text().startswith(f"“{image.spots[3].filter.term}” · Definitions")
    press("Escape", "Right", "Return")
    settle()
    assert view.mentions.title.text().startswith(f"“{image.spots[3].filter.term}” · Journals")

    pages.setCurrentWidget(pages.plots["learning"])
    settle()
    pages.plots["learning"].setFocus()
    press("Right", "Return")
    settle()
    assert "at most 1 label a term: 90 mentions" in view.mentions.title.text()

    pages.setCurrentIndex(4)
    click(pages.tables["comparisons"], 0, 3)
    settle()
    assert view.mentions.title.text().startswith("Definitions ahead of Journals")
    assert len(listed.table.rows) == 2 * pages.tables["comparisons"].table.rows[0][3]  # jdi ties on each
    press("Down", "Return")
    settle()
    assert gold_window.view_name == "Annotate"
    assert gold_window.annotate.mention.document.id == listed.table.rows[1][0]


def test_slices_methods_runs_and_saving(gold_window, settle, monkeypatch, tmp_path):
    view = evaluate_view(gold_window, settle)
    runs, controls = view.pages.runs, view.controls
    monkeypatch.setattr(plain, "ask", lambda *_: "")
    runs.keep.click()
    settle()
    controls.methods.aboutToShow.emit()
    next(action for action in controls.methods.actions() if action.text() == "Naive Bayes").trigger()
    QTest.keyClick(controls.slice, Qt.Key.Key_Down)
    settle()
    assert view.results.mentions == 50 and "abbreviations" in view.headline.text()
    assert len(view.pages.tables["comparisons"].table.rows) == 6

    runs.keep.click()
    settle()
    assert [row[2] for row in runs.kept.table.rows] == [90, 90]
    runs.kept.selectAll()
    settle()
    assert runs.shown.table.title == "Accuracy and linking in “run-1” and “run-2”"
    runs.kept.clearSelection()
    runs.kept.selectRow(0)
    runs.repeat.click()
    settle()
    assert "identical" in runs.note.text()
    runs.remove.click()
    settle()
    assert [row[0] for row in runs.kept.table.rows] == ["run-2"]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (given[2], given[3].split(";;")[-1]))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *given: given[2])
    report, tables, plots = view.save.menu().actions()
    for action in (report, tables, plots.menu().actions()[0]):
        action.trigger()
        settle()
    assert "50 gold mentions" in (tmp_path / "project-report.html").read_text("utf-8")
    assert (tmp_path / "methods.csv").exists() and (tmp_path / "project-accuracy.png").exists()


def test_restricted_names_are_on_screen_but_not_in_what_is_saved(
    world_home, open_window, settle, monkeypatch, tmp_path
):
    view = evaluate_view(open_window(Desk.open(restricted_project(tmp_path), "curator-a")), settle)
    view.pages.setCurrentIndex(2)
    settle()
    assert SECRET in view.pages.plots["confusion"].image.spots[0].tip
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (given[2], given[3].split(";;")[0]))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *given: given[2])
    report, tables, plots = view.save.menu().actions()
    for action in (report, tables, plots.menu().actions()[2]):
        action.trigger()
        settle()
    for name in ("umls-report.html", "confusions.csv", "umls-confusion.svg"):
        assert SECRET not in (tmp_path / name).read_text("utf-8")


def test_linking_errors_open_their_mentions_and_a_test_set_can_be_chosen(
    desk, open_window, press, settle, monkeypatch, tmp_path
):
    import_text(desk, corpus.usual(range(1, 9)) + corpus.UNUSUAL, as_gold=True)
    desk.refresh()
    window = open_window(desk)
    view = evaluate_view(window, settle)
    page, errors = view.pages.linking, view.pages.linking.tables["linking-errors"].view
    assert view.pages.currentWidget() is page and view.save.isEnabled()  # no mention is a choice
    assert (
        page.headline.text()
        == "21 gold mentions with a concept and 1 with none in 11 documents, 11 of them finished for every concept"
    )

    click(errors, 2, errors.table.headings.index("Spurious span"))
    settle()
    assert view.mentions.title.text() == "Learned · from the text · spurious span: 1 mention"
    page._splitter.setSizes([1000, 1])  # as with many methods above
    assert errors.height() >= errors.height_for(2)
    press("Return")
    settle()
    assert (window.view_name, window.annotate.text.shown.id) == ("Annotate", "103")
    assert window.annotate.text.selected_span() == (0, len("Sniffles"))

    view = evaluate_view(window, settle)
    other = corpus.project(tmp_path / "other.wsd", corpus.usual([50, 51]))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(other), ""))
    QTest.keyClick(view.controls.test, Qt.Key.Key_Down)
    settle()
    assert view.controls.test.currentText() == "Test on other.wsd" and not view.controls.folds.isVisible()
    click(page.tables["linking"].view, 0, 1)
    settle()
    assert len(view.mentions.list.table.rows) == 4 and not view.mentions.open.isEnabled()
