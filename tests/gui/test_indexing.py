import shutil
import time

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.vocabulary.making import EARLY, path_of
from wsd_desk.desk import Desk
from wsd_desk.gui.shell.opening import open_project
from wsd_desk.vocabulary.build import indexing


@pytest.fixture
def project(window, tmp_path):
    shutil.copy(EARLY, path_of("early"))
    Desk.create(tmp_path / "early.wsd", "curator-a", vocabulary="early").close()
    return tmp_path / "early.wsd"


def test_an_early_vocabulary_is_indexed_before_its_project_is_shown(window, project, messages):
    assert open_project(window, project).session.desk.vocabulary.is_indexed
    assert not messages


def test_escape_stops_the_indexing_and_keeps_the_window(window, project, messages, monkeypatch):
    def endless(arrays, block, name, progress, target):
        for _ in range(3000):
            progress("Indexing", 1, 2)
            time.sleep(0.01)

    def escape():
        if dialog := QApplication.activeModalWidget():
            titles.append(dialog.windowTitle())
            QTest.keyClick(dialog, Qt.Key.Key_Escape)

    monkeypatch.setattr(indexing, "index_again", endless)
    titles, timer = [], QTimer(window, interval=20, timeout=escape)
    timer.start()
    assert open_project(window, project) is None
    timer.stop()
    assert titles[0] == "Preparing the vocabulary"
    assert window.isVisible() and not messages
