"""The window collects garbage and gives memory back at moments when the curator does not wait for it."""

import gc
import threading
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication

from wsd_desk import mapped
from wsd_desk.gui import tasks
from wsd_desk.gui.window import Window

_TIDY_SECONDS = 0.25
_COLLECT_SECONDS = 2
_FEW, _MANY = 2000, 20_000  # new objects; a look at more would take longer than a frame
_WORTH_A_FULL_LOOK = 200_000  # objects that have become old
_AWAY_SECONDS = 30


class Housekeeper(QObject):
    """A look at all objects takes tenths of a second, so it waits until the curator is away."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._aged = 0
        tasks.timer(self, _TIDY_SECONDS, self.tidy).start()

    def tidy(self) -> None:
        if not tasks.busy():
            mapped.release_pages()
        young = gc.get_count()[0]
        if young > _MANY:
            gc.freeze()
            gc.unfreeze()  # which makes them old unseen
        elif young > _FEW:
            gc.collect(1)
        self._aged += young * (young > _FEW)
        if self._aged > _WORTH_A_FULL_LOOK and _is_away():
            self._aged = 0
            gc.collect()


def _is_away() -> bool:
    elsewhere = QApplication.applicationState() != Qt.ApplicationState.ApplicationActive
    return elsewhere or time.monotonic() - tasks.last_hold() > _AWAY_SECONDS


def take_charge(application: QApplication) -> None:
    """Python collects garbage on whichever thread is running, but only the GUI thread may destroy a widget."""
    gc.freeze()
    gc.disable()
    Housekeeper(application)
    mapped.collect = partial(_collect_all, tasks.invoker())


def _collect_all(invoke: Callable[[Callable[[], None]], None]) -> None:
    """Have the GUI thread collect all garbage, and wait for that unless the program is ending."""
    done = threading.Event()

    def collect() -> None:
        gc.collect()
        done.set()

    if threading.current_thread() is threading.main_thread():
        collect()
    elif Window.open_windows:
        invoke(collect)
        done.wait(_COLLECT_SECONDS)
