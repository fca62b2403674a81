"""The dialogs for exporting, rebuilding and fetching."""

import json

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.eutils import serving
from wsd_desk.desk.exporting import export
from wsd_desk.gui.dialogs.export import ExportDialog, export_corpus
from wsd_desk.gui.dialogs.export_rebuild import rebuild_from_files
from wsd_desk.gui.dialogs.pubmed import PubMedDialog, fetch_from_pubmed, offer_to_fetch
from wsd_desk.gui.widgets import plain


@pytest.fixture
def opened(window, qtbot, settle):
    def find(kind):
        settle()
        dialog = next(each for each in window.findChildren(kind) if each.isVisible())
        dialog.activateWindow()
        qtbot.waitUntil(dialog.isActiveWindow)
        return dialog

    return find


@pytest.fixture
def decided(window, press, settle):
    for key in "121":
        press(key)
        settle()


def test_export_of_one_term_by_the_keyboard(decided, session, opened, press, settle, messages, tmp_path):
    export_corpus(session)
    dialog = opened(ExportDialog)
    assert dialog.path.text() == str(tmp_path / "project-gold.jsonl")
    press("Down", "Tab", "Tab", "Tab", *"col", "Tab", "Down", "Space")
    assert dialog.terms.chosen() == ["cold"]
    press("Shift+Tab", "Return")
    settle()
    assert (tmp_path / "project-gold.pubtator").read_text().count("\tcold\tConcept\tC99") == 3
    assert "Documents: 2; mentions: 3" in messages[0]


def test_export_asks_before_replacing_and_stays_open_on_a_refusal(
    decided, session, opened, press, settle, messages, tmp_path, monkeypatch
):
    (tmp_path / "project-gold.jsonl").write_text("mine")
    monkeypatch.setattr(plain, "confirm", lambda *_: False)
    export_corpus(session)
    dialog = opened(ExportDialog)
    press("Return")
    settle()
    assert (tmp_path / "project-gold.jsonl").read_text() == "mine"
    dialog.split.click()
    dialog.how["chosen"].click()
    press("Return")
    settle()
    assert "nothing to export" in messages[0] and dialog.isVisible()
    dialog.how["chosen"].click()
    press("Return")
    settle()
    assert json.loads((tmp_path / "project-gold" / "data-card.json").read_text())["parts"]["train"][
        "mentions"
    ]


def test_rebuilding(decided, session, settle, tmp_path, monkeypatch):
    for name in ("jsonl", "standoff"):
        export(session.desk, tmp_path / name, name)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "standoff"), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(tmp_path / "jsonl")], ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "rebuilt"), ""))
    rebuild_from_files(session)
    settle()
    assert (tmp_path / "rebuilt").read_bytes() == (tmp_path / "jsonl").read_bytes()


def test_fetching_by_the_keyboard(session, opened, press, settle, messages):
    with serving({"7": ("Seven.", "A cold room.")}):
        fetch_from_pubmed(session)
        dialog = opened(PubMedDialog)
        QTest.keyClicks(dialog.wanted, "7, 8")
        assert dialog.understood.text() == "To be sent to NCBI: 2 PMIDs"
        press("Ctrl+Return")
        settle()
    assert "did not come back (1): 8" in messages[0]
    assert session.desk.lists.documents()[-1].id == "7"


def test_the_offer_to_fetch_sends_nothing_if_declined(session, opened, press, settle):
    with serving({}) as server:
        offer_to_fetch(session, ["7", "8"])
        assert opened(PubMedDialog).wanted.toPlainText() == "7\n8"
        press("Esc")
        settle()
    assert server.requests == []
