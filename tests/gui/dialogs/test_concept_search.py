"""A curator finds any concept by searching, or drafts a local one."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests import world
from wsd_desk.gui.dialogs.concept_search import SearchDialog


@pytest.fixture
def search(session, qtbot, settle):
    def show(query):
        dialog = SearchDialog(session, query)
        dialog.open()
        qtbot.waitUntil(dialog.isActiveWindow)
        settle()
        return dialog

    return show


def test_enter_typed_ahead_takes_the_first_result_of_the_finished_query(search, settle, press):
    dialog = search("culture")
    press(*"sclerosis multple", "Return")
    settle()
    assert (dialog.chosen.id, dialog.isVisible()) == (world.MULTIPLE_SCLEROSIS, False)


def test_arrows_move_in_the_results_and_the_card_follows(session, search, press):
    dialog = search("cold")
    second = session.desk.vocabulary.search("cold")[1]
    press("Down")
    assert QApplication.focusWidget() is dialog.query
    assert second.definitions[0].text in dialog.card.toPlainText()
    press("Return")
    assert dialog.chosen == second


def test_a_local_concept_is_found_once_it_has_been_decided_on(window, search, press, in_dialog):
    dialog = search("Zzyzx road")
    press("Return")
    assert dialog.isVisible() and "Nothing" in dialog.status.text()
    in_dialog(lambda asked: QTest.keyClick(asked.focusWidget(), Qt.Key.Key_Return))
    dialog._define()
    window.annotate.choose_found(dialog.chosen)
    (answer,) = window.session.desk.gold()
    found = search("road zzy").card.concept
    assert (found.name, (found.id,)) == ("Zzyzx road", answer.decision.concepts)
    assert found.id.startswith("LOCAL:")


def test_it_says_when_the_vocabulary_is_not_there_to_search(session, search, monkeypatch):
    monkeypatch.setattr(type(session.desk), "lacks_vocabulary", True)
    status = search("cold").status.text()
    assert "not on this computer" in status and "fewer words" not in status


def test_a_mesh_id_fits_its_column(search):
    results = search("cold").results
    assert results.columnWidth(1) >= results.fontMetrics().horizontalAdvance("MESH:C000657245") + 16
