"""These are the folders in which the desk keeps things."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath, PureWindowsPath
from tempfile import TemporaryDirectory
from urllib.parse import quote

import platformdirs

from wsd_desk.phrases import undirected

_PACKAGE = Path(__file__).parent

RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
"""The resources are inside the package once it is installed, and beside it in a checkout."""

MANUAL = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent
"""This folder has the README and `docs`, laid out as in a checkout."""

STARTER = "starter"
"""The built-in vocabulary and the built-in background both have this name."""


def home(folder: str = "") -> Path:
    """Return a folder in the user's data folder, and create it if possible. `WSD_DESK_HOME` moves them all."""
    path = Path(os.environ.get("WSD_DESK_HOME") or platformdirs.user_data_dir("wsd-desk", False)) / folder
    with suppress(OSError):  # reading goes on, and whatever writes there reports the cause
        path.mkdir(parents=True, exist_ok=True)
    return path


def scratch(folder: str) -> Path:
    """Return a writable folder for caches and locks: in the data folder, or else one that lasts until exit."""
    path = home(folder)
    if not (path.is_dir() and os.access(path, os.W_OK)):
        path = Path(_temporary().name, folder)
        path.mkdir(parents=True, exist_ok=True)
    return path


@cache
def _temporary() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="wsd-desk-", ignore_cleanup_errors=True)


def sqlite_uri(path: PurePath) -> str:
    """Return the URI by which SQLite opens an absolute path.

    SQLite refuses a host in a URI, so a network path, to which a mapped drive resolves too, gets an empty one.
    """
    name = os.fspath(path)
    if isinstance(path, PureWindowsPath):
        if name.startswith("\\\\?\\"):  # Windows takes a long path as it is, so its backslashes must stay
            return f"file:{quote(os.fsencode(name))}"
        name = path.as_posix() if name.startswith("\\\\") else f"/{path.as_posix()}"
    return f"file://{quote(os.fsencode(name), '/:')}"


def path_key(path: Path) -> str:
    """Return a file name that stands for a path on this computer."""
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:20]


def named_after(path: Path, ending: str) -> Path:
    """Return a path beside another, whose name is that one's stem and then an ending that reads in its order."""
    return path.with_name(undirected(path.stem) + ending)
