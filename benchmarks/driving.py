"""Driving the real window with real key presses, for the benchmarks of the window and of a curator."""

import gc
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from wsd_desk.gui import application, tasks
from wsd_desk.gui.window import Window
from wsd_desk.paths import home

KNOWLEDGE = {"vocabulary": "open", "background": "medline"}
"""Built beforehand from DATA/open-rrf and DATA/medline."""


@contextmanager
def scratch_home() -> Iterator[Path]:
    """A data folder with the user's vocabularies and backgrounds, and none of their caches or preferences."""
    real = home()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("vocabularies", "backgrounds"):
            Path(scratch, folder).symlink_to(real / folder)
        os.environ["WSD_DESK_HOME"] = scratch
        yield Path(scratch)
        os.environ["WSD_DESK_HOME"] = str(real)


@contextmanager
def shown(project: Path) -> Iterator[Window]:
    gc.collect()  # the last window's methods
    window = application.first_window(project, "curator-a", None, None)
    window.resize(1366, 768)
    until(window.isActiveWindow)
    settle()
    yield window
    window.close()
    for thread in threading.enumerate():
        if thread.name == "closing":
            thread.join()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def until(condition: Callable[[], object]) -> None:
    """Run the event loop until a condition holds."""
    loop = QEventLoop()
    timer = QTimer(interval=2, timeout=lambda: condition() and loop.quit())
    if not condition():
        timer.start()
        loop.exec()
        timer.stop()


def pause(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def settle() -> None:
    pause(0)
    until(lambda: not tasks.busy())


def press(key: str) -> None:
    if len(key) == 1:
        QTest.keyClick(QApplication.focusWidget(), key)
    else:
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))


@contextmanager
def stalls(figures: dict[str, object]) -> Iterator[None]:
    """Note the longest time for which the GUI thread did not come back to its event loop."""
    last, longest = time.perf_counter(), 0.0

    def tick() -> None:
        nonlocal last, longest
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    yield
    tick()
    timer.stop()
    figures["longest_stall_ms"] = round(1000 * longest)
