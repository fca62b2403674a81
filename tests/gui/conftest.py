"""A real window on the invented world, and the means to drive it."""

import gc
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import tasks
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.shell import options
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.window import Window
from wsd_desk.records import AnnotatedDocument, Document

TEXTS = {
    "101": "A cold and fever. The cold gave a cough, sneezing and a sore throat from a virus of winter.",
    "102": "Rats in the cold. Freezing air and ice lowered the body temperature, and CA rose in bone.",
    "103": "Growing cells. The culture was kept in a medium with serum.",
}


@pytest.fixture(scope="session", autouse=True)
def _looks(qapp, _session_home):
    options.apply_looks()


@pytest.fixture(autouse=True)
def _tidy(monkeypatch):
    """Tests press keys faster than anyone reads. Garbage is collected on the GUI thread, as in the program."""
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 0)
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()


@pytest.fixture
def messages(monkeypatch):
    """The texts of message boxes, which then do not open. A question is answered yes."""
    texts = []
    for name in ("inform", "warn", "stop", "confirm"):
        monkeypatch.setattr(plain, name, lambda parent, text, *rest: texts.append(text) or True)
    return texts


@pytest.fixture
def settle(qtbot):
    """Call it to wait until no work is under way."""

    def idle():
        QCoreApplication.processEvents()
        return not tasks.busy()

    return lambda: qtbot.waitUntil(idle, timeout=120_000)


@pytest.fixture
def open_window(qtbot, settle, messages):
    """Call it with a desk for an active window of 1366×768, which then owns the desk."""

    def show(desk):
        window = Window(desk)
        window.resize(1366, 768)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        settle()
        return window

    yield show
    for window in list(Window.open_windows):
        window.close()
    for thread in threading.enumerate():
        if thread.name == "closing":
            thread.join()
    QCoreApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(desk, open_window):
    """A window on `desk` with the documents of `TEXTS`, at the first "cold"."""
    documents = [Document(text, id_, text.index(".") + 1) for id_, text in TEXTS.items()]
    import_documents(desk, map(AnnotatedDocument, documents), "three texts")
    desk.refresh()
    return open_window(desk)


@pytest.fixture
def session(window):
    return window.session


@pytest.fixture
def press():
    """Call it with keys, such as "2" or "Ctrl+Z", to press them where the keyboard is."""

    def press_keys(*keys):
        for key in keys:
            if len(key) == 1:
                QTest.keyClick(QApplication.focusWidget(), key)
            else:
                QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))

    return press_keys


@pytest.fixture
def in_dialog(qapp):
    """Call it with `act(dialog)` before a modal dialog opens. The dialog is rejected if it stays open."""
    timers = []

    def dismiss(dialog):
        if getattr(dialog, "working", False):
            QTimer.singleShot(5, dialog, lambda: dismiss(dialog))
        elif dialog.isVisible():
            dialog.reject()

    def expect(act):
        already = QApplication.activeModalWidget()

        def look():
            dialog = QApplication.activeModalWidget()
            if (
                dialog not in (None, already)
                and dialog.isActiveWindow()
                and not isinstance(dialog, tasks._ProgressDialog)
            ):
                timer.stop()
                try:
                    act(dialog)
                finally:
                    dismiss(dialog)

        timer = QTimer(interval=5, timeout=look)
        timers.append(timer)
        timer.start()

    yield expect
    waiting = [timer for timer in timers if timer.isActive()]
    for timer in waiting:
        timer.stop()
    assert not waiting, "an expected dialog never opened"
