"""The shells of Windows leave wildcards to the program.

Typer would expand every word, a search for `col*` too, and only if it read the command line itself.
"""

import glob
import os
from pathlib import Path
from typing import Any

from wsd_desk.errors import DeskError


def expanded(value: Any) -> Any:
    """Replace `*`, `?` and `~` in an argument's paths. A path that exists, or matches nothing, stays as it is."""
    if isinstance(value, list | tuple):
        return type(value)(found for each in value for found in _matches(each))
    first, *others = _matches(value)
    if others:
        raise DeskError(f"{value} matches {len(others) + 1:,} files, and this command takes one there.")
    return first


def _matches(value: Any) -> list[Any]:
    if not isinstance(value, Path) or os.path.lexists(value):
        return [value]
    name = os.path.expanduser(value)  # noqa: PTH111 (Path's own raises for a name such as ~$book.xlsx)
    pattern = name.replace("[", "[[]")  # on Windows a bracket is just a character
    found = glob.glob(pattern, recursive=True) if "*" in name or "?" in name else []  # noqa: PTH207
    return [Path(each) for each in sorted(found) or [name]]
