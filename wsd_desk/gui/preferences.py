"""The window remembers these on this computer: looks, layout, the curator and recent projects."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from wsd_desk.paths import home, path_key
from wsd_desk.records import MentionKey

_MAX_RECENT = 10


def _store() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def get(name: str, default: Any) -> Any:
    """Return a stored value, of the same type as `default`."""
    return _store().value(name, default, type(default))


def put(**values: Any) -> None:
    store = _store()
    for name, value in values.items():
        store.setValue(name, value)


def recent() -> list[Path]:
    """List the projects that are still there, the last opened first."""
    return [path for name in get("recent", []) if (path := Path(name)).is_file()]


def vanished() -> Path | None:
    """Return the project that was opened last, if it is no longer there."""
    return next((path for name in get("recent", [])[:1] if not (path := Path(name)).is_file()), None)


def opened(project: Path) -> None:
    names = dict.fromkeys([str(project.resolve()), *get("recent", [])])
    put(recent=list(names)[:_MAX_RECENT])


def put_position(project: Path, key: MentionKey) -> None:
    put(**{f"position_{path_key(project)}": f"{key[0]} {key[1]}"})


def take_position(project: Path) -> MentionKey | None:
    """Return the mention on screen when the project was closed. It is given once, so a crash leaves no stale one."""
    name = f"position_{path_key(project)}"
    hash_, _, rest = get(name, "").partition(" ")
    _store().remove(name)
    offsets = list(map(int, re.findall(r"\d+", rest)))
    return (hash_, tuple(zip(offsets[::2], offsets[1::2], strict=False))) if offsets else None


def save_layout(window: QWidget) -> None:
    named = [each for each in window.findChildren(QSplitter) if each.objectName() and any(each.sizes())]
    put(geometry=window.saveGeometry(), **{f"layout_{each.objectName()}": each.saveState() for each in named})
