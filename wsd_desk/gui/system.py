"""Why Qt cannot start on this computer, in words that say what to do. Importing this needs no Qt."""

import ctypes
import os
import sys

_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11.so.6": "libx11-6",
}
_FOR_X11 = {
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


def why_no_window(cause: str) -> str:
    """Advice for a user, given what Qt said."""
    if sys.platform == "linux":
        missing = {name: package for name, package in (_ALWAYS | _FOR_X11).items() if not _loads(name)}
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
