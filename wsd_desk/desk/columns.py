"""The methods that a project shows side by side."""

from __future__ import annotations

from collections.abc import Sequence

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.predictions import spec_for, systems
from wsd_desk.errors import DeskError
from wsd_desk.methods import registry

MAX_COLUMNS = 20


def offered(desk: Desk) -> list[str]:
    """A spec for each method with its default settings, and for each imported system."""
    return [*(name for name in registry.names() if name != registry.IMPORTED), *map(spec_for, systems(desk))]


def checked(desk: Desk, spec: str) -> str:
    """The one spelling of a spec that this project can run."""
    if registry.name_of(spec) == registry.IMPORTED:
        system, held = registry.settings_of(spec).system, systems(desk)
        if system not in held:
            raise DeskError(f"There are no predictions of “{system}”. Imported: {', '.join(held) or 'none'}.")
    return registry.canonical(spec)


def set_columns(desk: Desk, specs: Sequence[str], suggestion: str | None = None) -> None:
    """Choose and order the columns and, if given, the method whose winner is suggested."""
    settings = desk.settings
    # A column that is already there may come from a plug-in that only a colleague has.
    columns = tuple(spec if spec in settings.columns else checked(desk, spec) for spec in specs)
    if not 1 <= len(columns) <= MAX_COLUMNS:
        raise DeskError(f"Choose from 1 to {MAX_COLUMNS} columns, not {len(columns)}.")
    for spec in columns:
        if columns.count(spec) > 1:
            raise DeskError(f"{spec} is there twice with the same settings. Change one, or remove it.")
    changes: dict[str, object] = {"columns": columns} if columns != settings.columns else {}
    if suggestion and suggestion != settings.suggestion:
        changes["suggestion"] = checked(desk, suggestion)
    if changes:
        desk.configure(**changes)
