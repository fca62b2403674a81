"""The top row of keys gives digits on every keyboard, also where they are shifted, as on AZERTY."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

_KEYS = "1234567890-"
_CODES = {"darwin": (18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27), "win32": range(2, 13)}
CODES = tuple(_CODES.get(sys.platform, range(10, 21)))
"""These are the row's scan codes or, on macOS, its virtual keys."""


def digit_row_key(event: QKeyEvent) -> str:
    """Return the digit or dash that a key stands for by its place, unless it types a digit or that dash anyway."""
    code = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
    typed = event.text()
    if (
        code not in CODES
        or event.modifiers() != Qt.KeyboardModifier.NoModifier
        or not typed
        or typed.isdigit()
    ):
        return ""
    key = _KEYS[CODES.index(code)]
    return key if key != "-" or typed == ")" else ""  # AZERTY's own dash is its 6
