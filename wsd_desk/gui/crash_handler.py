"""The window reports an error that nothing else caught, and goes on."""

import math
import time
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from wsd_desk.desk.projects import ProjectLost
from wsd_desk.errors import Cancelled, DeskError, report_bug
from wsd_desk.gui.widgets import plain

_QUIET_SECONDS = 1
_quiet_until = 0.0


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Show an uncaught error, and log it if it is a bug. This is the window's `sys.excepthook`."""
    global _quiet_until
    if isinstance(error, Cancelled | ProjectLost):  # the window watches for the latter, and says it once
        return
    saved = "Every decision shown as made is saved."
    message = str(error) if isinstance(error, DeskError) else f"{report_bug(error)}\n\n{saved}"
    if time.monotonic() >= _quiet_until:  # an error that keeps coming back gets a dialog only now and then
        _quiet_until = math.inf
        QTimer.singleShot(0, lambda: _show(message))  # the error may have come in the middle of painting


def _show(message: str) -> None:
    global _quiet_until
    plain.stop(QApplication.activeWindow(), message)
    _quiet_until = time.monotonic() + _QUIET_SECONDS
