"""The dialogs for exporting, rebuilding and fetching."""

import json

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests import world
from tests.eutils import serving
from wsd_desk.desk.exporting import choices, export
from wsd_desk.desk.importing import import_files, import_text
from wsd_desk.gui.dialogs import importing
from wsd_desk.gui.dialogs.export import ExportDialog, RebuildDialog
from wsd_desk.gui.dialogs.importing import AnnotationsDialog
from wsd_desk.gui.dialogs.pubmed import PubMedDialog, fetch_from_pubmed, offer_to_fetch
from wsd_desk.gui.shell import opening
from wsd_desk.gui.widgets import plain
from wsd_desk.records import Document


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
    ExportDialog(session, *choices(session.desk)).open()
    dialog = opened(ExportDialog)
    assert dialog.path.text() == str(tmp_path / "project-gold.jsonl")
    press("Down", *["Tab"] * 8, *"col", "Tab", "Down", "Space")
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
    ExportDialog(session, *choices(session.desk)).open()
    dialog = opened(ExportDialog)
    press("Return")
    settle()
    assert (tmp_path / "project-gold.jsonl").read_text() == "mine"
    dialog.split.click()
    dialog.how["chosen"].click()
    press("Return")
    settle()
    assert "nothing to export" in dialog.problem.text() and dialog.isVisible()
    dialog.how["chosen"].click()
    press("Return")
    settle()
    assert json.loads((tmp_path / "project-gold" / "data-card.json").read_text())["parts"]["train"][
        "mentions"
    ]


def test_simplifying_is_offered_when_it_would_lift_a_refusal(session, opened, press, settle, tmp_path):
    line = {"id": "9", "text": "A\ncold", "mentions": [{"start": 2, "end": 6, "concepts": ["C9900001"]}]}
    import_text(session.desk, json.dumps(line), as_gold=True)
    ExportDialog(session, *choices(session.desk)).open()
    dialog = opened(ExportDialog)
    press("Down")
    assert not dialog.simplify.isVisible()
    press("Return")
    settle()
    assert "cannot hold a line break" in dialog.problem.text() and dialog.simplify.isVisible()
    dialog.simplify.click()
    press("Return")
    settle()
    assert "9|t|A cold" in (tmp_path / "project-gold.pubtator").read_text()


def test_rebuilding(decided, session, opened, press, settle, messages, tmp_path):
    for name in ("jsonl", "standoff"):
        export(session.desk, tmp_path / name, name)
    RebuildDialog(session).open()
    dialog = opened(RebuildDialog)
    QTest.keyClicks(dialog.standoff, str(tmp_path / "standoff"))
    press("Return")
    settle()
    assert "needs its texts" in dialog.problem.text()
    QTest.keyClicks(dialog.texts, str(tmp_path / "jsonl"))
    press("Return")
    settle()
    assert (tmp_path / "standoff-rebuilt.jsonl").read_bytes() == (tmp_path / "jsonl").read_bytes()
    assert "Documents: 3; mentions: 3" in messages[0]


def test_importing_with_an_encoding(window, in_dialog, press, settle, messages, tmp_path, monkeypatch):
    (tmp_path / "mac.txt").write_bytes("Café at 5 °C".encode("mac-roman"))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(tmp_path / "mac.txt")], ""))
    in_dialog(lambda dialog: (dialog.box.setFocus(), press("Ctrl+A", *"mac-roman", "Ctrl+Return")))
    opening.choose_files(window, "Import", ask_encoding=True)
    settle()
    assert window.session.desk.document_state(Document("Café at 5 °C")).document.id == "mac"
    assert "Files read as mac-roman" in messages[0]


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


def test_export_of_the_finished_documents_only(decided, session, opened, settle, tmp_path):
    ExportDialog(session, *choices(session.desk)).open()
    dialog = opened(ExportDialog)
    dialog.only_finished.click()
    dialog.accept()
    settle()
    lines = (tmp_path / "project-gold.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["101"]


def test_a_table_of_mentions_takes_its_texts_from_the_project(session, window, monkeypatch, settle, tmp_path):
    import_text(session.desk, "9|t|A cough.\n")
    (tmp_path / "gold.csv").write_text(f"document,start,end,text,concept\n9,2,7,cough,{world.COUGH}\n")
    monkeypatch.setattr(AnnotationsDialog, "ask", lambda dialog: dialog.gold.isChecked())
    importing.import_files(session, [tmp_path / "gold.csv"])
    settle()
    assert [a.mention.text for a in session.desk.gold() if a.mention.document.id == "9"] == ["cough"]


def test_a_split_named_on_import_is_kept_on_export_with_the_chosen_ids(
    session, opened, press, settle, tmp_path
):
    (tmp_path / "corpus.txt").write_text(f"9|t|A cough.\n9\t2\t7\tcough\tX\t{world.COUGH}\n")
    asking = AnnotationsDialog(session.window)
    QTest.keyClicks(asking.split, "dev")
    import_files(session.desk, tmp_path / "corpus.txt", **asking.chosen())
    ExportDialog(session, *choices(session.desk)).open()
    dialog = opened(ExportDialog)
    QTest.keyClicks(dialog.format, "conll")
    QTest.keyClicks(dialog.ids, "mesh")
    dialog.keep_split.click()
    press("Alt+Y", "Down", "Return")
    settle()
    line = f"cough\t2\t7\tMESH:{world.mesh_id(world.COUGH)}\tB-Disorders\n"
    assert line in (tmp_path / "project-gold" / "dev.conll").read_text()
