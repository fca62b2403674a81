"""Where the desk keeps things."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent

RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
"""Inside the package once installed, beside it in a checkout."""

STARTER = "starter"
"""The name of the built-in vocabulary and of the built-in background."""


def home(folder: str = "") -> Path:
    """A folder in the user's data folder, created on first use. `WSD_DESK_HOME` moves them all."""
    path = Path(os.environ.get("WSD_DESK_HOME") or platformdirs.user_data_dir("wsd-desk", False)) / folder
    path.mkdir(parents=True, exist_ok=True)
    return path
