"""Driving the real window with real key presses, for the benchmarks of the window and of a curator."""

import gc
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.measure import percentile_ms, timed
from wsd_desk.gui import application, tasks
from wsd_desk.gui.annotate.deciding import GLANCE_SECONDS
from wsd_desk.gui.window import Window
from wsd_desk.paths import home

KNOWLEDGE = {"vocabulary": "open", "background": "medline"}
"""Built beforehand from DATA/open-rrf and DATA/medline."""
KEY_SECONDS = 0.25  # between keys: faster than anyone can read
PAGE_SECONDS = GLANCE_SECONDS + 0.05  # a key that follows a new page sooner is ignored


@contextmanager
def scratch_home() -> Iterator[Path]:
    """A data folder with the user's vocabularies and backgrounds, and none of their caches or preferences."""
    real = home()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("vocabularies", "backgrounds", "profiles"):
            if (real / folder).exists():
                Path(scratch, folder).symlink_to(real / folder)
        os.environ["WSD_DESK_HOME"] = scratch
        yield Path(scratch)
        os.environ["WSD_DESK_HOME"] = str(real)


@contextmanager
def shown(project: Path) -> Iterator[Window]:
    gc.collect()  # the last window's methods
    window = application.first_window(project, "curator-a", None, None)
    window.resize(1366, 768)
    until(window.isActiveWindow, 20)
    settle()
    yield window
    window.close()
    for thread in threading.enumerate():
        if thread.name == "closing":
            thread.join()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def until(condition: Callable[[], object], seconds: float = 600) -> None:
    """Run the event loop until a condition holds."""
    loop, deadline = QEventLoop(), time.monotonic() + seconds
    timer = QTimer(interval=2, timeout=lambda: (condition() or time.monotonic() > deadline) and loop.quit())
    if not condition():
        timer.start()
        loop.exec()
        timer.stop()
    if time.monotonic() > deadline:
        raise SystemExit(f"The window was not ready after {seconds} s.")


def pause(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def settle() -> None:
    pause(0)
    until(lambda: not tasks.busy())


def press(key: str) -> None:
    """Press a key, and return once what it changed has been painted and sent to the display."""
    if len(key) == 1:
        QTest.keyClick(QApplication.focusWidget(), key)
    else:
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))
    paint()


def paint() -> None:
    for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
        QCoreApplication.sendPostedEvents(None, kind)


@contextmanager
def stalls(figures: dict[str, object]) -> Iterator[None]:
    """Note the longest time for which the GUI thread did not come back to its event loop, and the most CPU time."""
    last, longest = [time.perf_counter(), time.thread_time()], [0.0, 0.0]

    def tick() -> None:
        for place, now in enumerate((time.perf_counter(), time.thread_time())):
            last[place], longest[place] = now, max(longest[place], now - last[place])

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    yield
    tick()
    timer.stop()
    figures["longest_stall_ms"], figures["longest_stall_cpu_ms"] = (round(1000 * each) for each in longest)


def keys(
    step: str,
    key: str | Callable[[], str],
    times: int,
    ready: Callable[[], object] | None = None,
    gap: float = KEY_SECONDS,
    **size: object,
) -> None:
    """Time each key to its painted frame, and to the moment when `ready` holds. CPU times are the GUI thread's."""
    painted, complete, busy = [], [], []
    with timed(step, keys=times, **size) as figures, stalls(figures):
        for _ in range(times):
            pause(gap)
            pressed = key if isinstance(key, str) else key()
            began, cpu = time.perf_counter(), time.thread_time()
            press(pressed)
            painted.append(time.perf_counter() - began)
            busy.append(time.thread_time() - cpu)
            if ready:
                until(ready, 20)
                paint()
                complete.append(time.perf_counter() - began)
        pause(gap)
        figures.update(median_cpu_ms=percentile_ms(busy, 0.5), p95_cpu_ms=percentile_ms(busy))
        figures.update(median_ms=percentile_ms(painted, 0.5), p95_ms=percentile_ms(painted))
        if ready:
            figures["ready_p95_ms"] = percentile_ms(complete)
        figures["mib"] = psutil.Process().memory_info().rss >> 20


def ranked(window: Window) -> bool:
    model = window.annotate.grid.shown
    return bool(window.annotate.mention) and model.rankings.keys() >= set(model.methods)


def likely_digit(window: Window) -> str:
    suggestion = window.annotate.grid.shown.suggestion
    return next((s.key for s in window.annotate.senses if s.concept.id == suggestion and s.key), "0")
