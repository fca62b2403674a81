"""The projects in which this user has chosen the `llm` column are noted in the data folder.

A column comes with a project's file, so it may be a colleague's choice, which is no reason to send any text.
"""

import hashlib
import shutil
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.paths import home, path_key

NOT_GIVEN = "not asked in this project; tick its column in Methods ▸ Language Model"


def is_given(project: Path, secret: str) -> bool:
    return _note(project, secret).is_file()


def give(project: Path, secret: str) -> None:
    """Note a project by its path and its secret, so that another file in its place is asked about anew."""
    note = _note(project, secret)
    try:
        note.parent.mkdir(exist_ok=True)
        note.touch()
    except OSError as error:
        raise DeskError(f"{note.parent}: cannot be written: {error.strerror}.") from error


def withdraw_all() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def _note(project: Path, secret: str) -> Path:
    return _folder() / hashlib.sha256(f"{path_key(project)} {secret}".encode()).hexdigest()[:32]


def _folder() -> Path:
    return home() / "llm-projects"
