"""Errors that nothing else caught. The desk says so, writes a log, and goes on."""

import math
import platform
import time
import traceback
from datetime import UTC, datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from wsd_desk import __version__
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.gui.widgets import plain
from wsd_desk.paths import home

_LARGEST_LOG = 1 << 20
_QUIET_SECONDS = 1
_quiet_until = 0.0


def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """For `sys.excepthook`."""
    global _quiet_until
    if isinstance(error, Cancelled):
        return
    if isinstance(error, DeskError):
        message = str(error)
    else:
        message = (
            f"Something went wrong inside the desk ({kind.__name__}). Every decision shown as made is saved."
        )
        try:
            message += f"\n\nIf you report this, attach {_log(error)}. It holds no document text and no keys."
        except OSError as failure:
            message += f"\n\nThe log could not be written: {failure.strerror}."
    if time.monotonic() >= _quiet_until:
        _quiet_until = math.inf
        QTimer.singleShot(0, lambda: _show(message))  # the error may have come in the middle of painting


def _show(message: str) -> None:
    """An error that keeps coming back gets a dialog now and then, not one after another."""
    global _quiet_until
    plain.stop(QApplication.activeWindow(), message)
    _quiet_until = time.monotonic() + _QUIET_SECONDS


def _log(error: BaseException) -> Path:
    """Only types and places in the code are logged, since an error's message can quote anything."""
    when = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
    lines = [f"\n{when}, wsd-desk {__version__}, Python {platform.python_version()}, {platform.platform()}"]
    chain: list[BaseException] = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    for each in chain:
        lines.append(type(each).__qualname__)
        for frame in traceback.extract_tb(each.__traceback__):
            lines.append(f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}")
    path = home("logs") / "errors.log"
    if path.exists() and path.stat().st_size > _LARGEST_LOG:
        path.replace(path.with_suffix(".old.log"))
    with path.open("a", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")
    return path
