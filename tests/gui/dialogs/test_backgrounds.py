"""Building, choosing and removing backgrounds, and training aec on PubMed, in the window."""

import gzip
import hashlib
import threading

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from tests import eutils, world
from tests.server import serving
from wsd_desk.background import build
from wsd_desk.desk import backgrounds
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs import pubmed
from wsd_desk.gui.dialogs.backgrounds import BackgroundsDialog, BuildBackgroundDialog


def opened(session, settle):
    dialog = BackgroundsDialog(session)
    dialog.show()
    settle()
    return dialog


def rows(dialog):
    return {row[0]: row[4] for row in dialog.table.table.rows}


def start_build(dialog, in_dialog, monkeypatch, tmp_path):
    file = world.write_pubmed_xml(tmp_path / "mine.xml.gz", 45)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(file)], ""))
    problems = []

    def fill(form):
        QTest.keyClick(form.name, Qt.Key.Key_Return)
        problems.append(form.problem.text())
        QTest.keyClick(form, Qt.Key.Key_A, Qt.KeyboardModifier.AltModifier)
        QTest.qWait(300)  # a button shows that it is pressed before it acts
        form.findChild(QLineEdit, "size").setText("6")
        QTest.keyClick(form.name, Qt.Key.Key_Return)

    in_dialog(fill)
    dialog.build.click()
    assert problems == ["Add at least one file or folder of PubMed XML."]


def test_a_built_background_is_offered_to_the_project(
    session, settle, in_dialog, messages, monkeypatch, tmp_path
):
    start_build(opened(session, settle), in_dialog, monkeypatch, tmp_path)
    settle()
    assert "45 citations" in messages[-1]
    assert session.desk.settings.background == "mine"
    assert session.desk.background.vectors.shape[1] == 6


def test_cancel_leaves_an_unfinished_build(
    session, settle, in_dialog, messages, monkeypatch, tmp_path, qtbot
):
    reached = threading.Event()

    def endless(folder, settings, progress):
        reached.set()
        while not threading.Event().wait(0.01):
            progress("Training word vectors", 1, 2)

    monkeypatch.setattr(build, "write_vectors", endless)
    start_build(opened(session, settle), in_dialog, monkeypatch, tmp_path)
    qtbot.waitUntil(reached.is_set, timeout=120_000)
    QTest.keyClick(session.window.findChildren(tasks._ProgressDialog)[-1], Qt.Key.Key_Escape)
    settle()
    assert rows(opened(session, settle)) == {"starter": "Built in", "world": "In use", "mine": "Unfinished"}
    assert messages == []


def test_keys_choose_a_background_and_another_is_removed(session, settle):
    dialog = opened(session, settle)
    QTest.keyClick(dialog.table, Qt.Key.Key_Up)
    assert not dialog.remove.isEnabled()
    QTest.keyClick(dialog.table, Qt.Key.Key_Return)
    settle()
    assert rows(dialog) == {"starter": "In use", "world": ""}
    QTest.keyClick(dialog.table, Qt.Key.Key_Down)
    dialog.remove.click()
    settle()
    assert list(rows(dialog)) == [entry.name for entry in backgrounds.list_backgrounds()] == ["starter"]


def test_removing_the_background_in_use_moves_the_project_to_the_starter(session, settle, messages):
    dialog = opened(session, settle)
    dialog.remove.click()
    settle()
    assert "will use the starter" in messages[0]
    assert (rows(dialog), session.desk.settings.background) == ({"starter": "In use"}, "starter")


def test_aec_changes_once_pubmed_has_been_searched(session, settle, messages):
    def winner():
        return session.ranker.rank([session.mention], "aec")[0].winner

    assert winner() == world.COMMON_COLD
    with eutils.serving({"1": ("Coryza", "ice " * 900), "2": ("Low temperature", "sneezing throat " * 900)}):
        pubmed.search_pubmed_for_term(session)
        settle()
    assert "sent to NCBI" in messages[0]
    assert winner() == world.COLD_TEMPERATURE
    pubmed.forget_pubmed_for_term(session)
    settle()
    assert winner() == world.COMMON_COLD


def test_fetch_builds_from_a_mirror(session, settle, in_dialog, monkeypatch, tmp_path):
    body = gzip.compress(world.write_pubmed_xml(tmp_path / "a.xml", 18).read_bytes())
    name, checksum = "/pubmed26n0001.xml.gz", hashlib.md5(body).hexdigest()
    with serving(monkeypatch) as site:
        site.files |= {"/": name.encode(), name: body, f"{name}.md5": checksum.encode()}

        def fill(form):
            form.count.setValue(1)
            form.url.setText(site.url)
            QTest.keyClick(form.name, Qt.Key.Key_Return)

        dialog = opened(session, settle)
        in_dialog(fill)
        dialog.fetch.click()
        settle()
    assert (session.desk.settings.background, session.desk.background.info.citations) == ("pubmed", 18)
    again = BuildBackgroundDialog(session.window, fetch=True)
    assert (again.count.value(), again.url.text()) == (1, site.url)


def test_the_projects_vocabulary_is_prepared_for_the_chosen_background(session, settle, home):
    dialog, before = opened(session, settle), set((home / "profiles").glob("*.sqlite"))
    dialog.table.go_to(list(rows(dialog)).index("starter"))
    dialog.prepare.click()
    settle()
    assert len(set((home / "profiles").glob("*.sqlite")) - before) == 1
