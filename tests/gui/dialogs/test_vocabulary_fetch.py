import pytest
from PySide6.QtTest import QTest

from tests.vocabulary.samples import KEY
from wsd_desk.gui.dialogs.vocabulary_add import FetchVocabularyDialog


@pytest.fixture
def built():
    return []


@pytest.fixture
def dialog(qtbot, messages, built, publishers):
    dialog = FetchVocabularyDialog(None, built.append)
    qtbot.addWidget(dialog)
    with qtbot.waitActive(dialog):
        dialog.show()
        dialog.activateWindow()
    return dialog


def test_enter_fetches_mesh(dialog, press, settle, built):
    press("Return")
    settle()
    assert (built[0].info.name, built[0].info.release) == ("mesh", "MeSH 2031")
    assert not dialog.isVisible()


def test_a_refused_key_can_be_corrected_and_then_is_kept(dialog, press, settle, built, secrets):
    dialog.boxes["umls"].setFocus()
    press("Space")
    assert not dialog.boxes["mesh"].isChecked()
    for field, text in (dialog.release, "2031AA"), (dialog.key, "mistyped"):
        field.selectAll()
        QTest.keyClicks(field, text)
    press("Return")
    settle()
    assert ("did not accept" in dialog.problem.text(), dialog.isVisible(), secrets) == (True, True, {})
    dialog.key.selectAll()
    QTest.keyClicks(dialog.key, KEY + "\r")
    settle()
    assert (built[0].info.name, list(secrets.values())) == ("umls-2031AA", [KEY])


def test_a_stored_key_can_be_forgotten(dialog, settle, secrets):
    secrets["umls-api-key"] = KEY
    dialog.boxes["umls"].click()
    settle()
    assert not dialog.key.text()
    dialog.forget.click()
    settle()
    assert (secrets, dialog.forget.isEnabled()) == ({}, False)
