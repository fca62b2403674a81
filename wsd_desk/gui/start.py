"""This module starts the window, or says what to do if Qt cannot start. Importing it needs no Qt."""

import ctypes
import os
import sys
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.gui import windowed

_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11.so.6": "libx11-6",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
}
_WITHOUT = "Every other command works without a window: see `wsd-desk --help`."


def start(path: Path | None, curator: str | None, vocabulary: str | None, background: str | None) -> int:
    """Open a project or a file of documents, else the last project or the demo, and return the exit code."""
    try:
        _connect_to_display()
    except ImportError as error:
        raise DeskError(why_no_window(str(error))) from error
    from wsd_desk.gui.application import run

    return run(path, curator, vocabulary, background)


def _connect_to_display() -> None:
    """Make the application. Qt aborts the process if it cannot, so catch its last words and leave with advice."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    from wsd_desk.gui.program import Program

    warnings: list[str] = []

    def hear(kind: QtMsgType, _: object, message: str) -> None:
        warnings.append(message)
        if kind == QtMsgType.QtFatalMsg:
            print(f"Error: {why_no_window(warnings[0])}", file=sys.stderr, flush=True)
            windowed.show_output(with_qt=False)
            os._exit(1)

    qInstallMessageHandler(hear)
    Program.instance() or Program(sys.argv[:1])
    qInstallMessageHandler(None)


def why_no_window(cause: str) -> str:
    """Word advice for a user, given what Qt said."""
    if sys.platform == "linux":
        missing = {name: package for name, package in _LIBRARIES.items() if not _loads(name)}
        if missing:
            return (
                f"The window needs system libraries that are missing: {', '.join(missing)}.\n"
                f"On Debian or Ubuntu: sudo apt install {' '.join(missing.values())}\n{_WITHOUT}"
            )
        if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
            return f"The window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set.\n{_WITHOUT}"
    return f"The window cannot open: {cause.strip().rstrip('.')}.\n{_WITHOUT}"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
