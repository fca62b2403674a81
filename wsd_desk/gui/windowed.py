"""A program that is started by its icon has no terminal, so what it would have said there is shown in a box.

Importing this needs no Qt.
"""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

_TITLE = "WSD Desk"
_VARIABLE = "WSD_DESK_WINDOWED"  # the menu entry on Linux sets it
_MAX_LINES = 20
_ERROR_IN_FRONT = 0x10 | 0x10000  # MB_ICONERROR and MB_SETFOREGROUND


_kept = io.StringIO()


def keep_output() -> None:
    """If no terminal is there, keep what is written for `show_output`."""
    by_icon = getattr(sys, "frozen", False) and Path(sys.executable).stem == _TITLE
    if os.environ.pop(_VARIABLE, "") or by_icon or sys.stderr is None:
        sys.stderr = _kept
    sys.stdout = sys.stdout or io.StringIO()


def show_output(*, with_qt: bool = True) -> None:
    """Show the end of what was kept, and wait for OK. If Qt is not running, the system's own box is used."""
    if not (said := _kept.getvalue().strip()):
        return
    text = "\n".join(said.splitlines()[-_MAX_LINES:]).removeprefix("Error: ")
    widgets = sys.modules.get("PySide6.QtWidgets")
    if with_qt and widgets and widgets.QApplication.instance():
        from wsd_desk.gui.widgets import plain

        plain.warn(None, text)
    else:
        _system_box(text)


def _system_box(text: str) -> None:
    import ctypes
    import shutil
    import subprocess

    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, _ERROR_IN_FRONT)
        return
    script = "on run argv\ndisplay alert (item 1 of argv) message (item 2 of argv) as critical\nend run"
    for command in (
        ["osascript", "-e", script, _TITLE, text],
        ["zenity", "--error", "--no-markup", f"--title={_TITLE}", f"--text={text}"],
        ["kdialog", f"--title={_TITLE}", f"--error={text}"],
        ["xmessage", "-center", f"{_TITLE}: {text}"],
    ):
        if shutil.which(command[0]):
            with suppress(OSError, ValueError):
                subprocess.run(command, check=False)
                return
