"""Undo and redo. Both append; each curator has a stack of their own, kept in the file."""

from collections import defaultdict
from typing import Any

from wsd_desk.project.entries import Entry, Slot, heads
from wsd_desk.project.store import COLUMNS, Change, Project, Writer


def next_label(project: Project, who: str, *, redo: bool) -> str | None:
    """What undo or redo would act on."""
    action = _next_action(project, who, redo)
    return action[1] if action else None


def step(project: Project, who: str, *, redo: bool) -> Change | None:
    """Undo or redo one action. A slot that somebody else has changed since is left as they made it."""
    with project.file.transaction() as connection:
        action = _next_action(project, who, redo)
        if action is None:
            return None
        seq, label, first, last = action
        writer = Writer(project, connection, who, label)
        for slot, written in _written(project, first, last).items():
            entries = project.entries(slot)
            replaced = written[0].supersedes.split()
            before = [entry for entry in entries if entry.id in replaced]
            expected, wanted = (before, written[-1:]) if redo else (written[-1:], before)
            current = heads(entries)
            if _values(current) == _values(expected):
                _restore(writer, slot, wanted, current)
        connection.execute("UPDATE actions SET undone = ? WHERE seq = ?", [not redo, seq])
        return writer.change


def _next_action(project: Project, who: str, redo: bool) -> Any:
    rows = project.file.rows(
        "SELECT seq, label, first_entry, last_entry FROM actions WHERE who = ? AND undone = ? "
        f"ORDER BY seq {'ASC' if redo else 'DESC'} LIMIT 1",
        [who, redo],
    )
    return rows[0] if rows else None


def _written(project: Project, first: int, last: int) -> dict[Slot, list[Entry]]:
    rows = project.file.rows(
        f"SELECT (SELECT hash FROM documents WHERE number = document), {COLUMNS} FROM entries "
        "WHERE seq BETWEEN ? AND ?",
        [first, last],
    )
    written = defaultdict(list)
    for document, *row in rows:
        entry = Entry._make(row)
        written[Slot(entry.kind, entry.subject, document or "", entry.owner)].append(entry)
    return written


def _values(entries: list[Entry]) -> set[str | None]:
    return {entry.json for entry in entries} - {None}


def _restore(writer: Writer, slot: Slot, wanted: list[Entry], current: list[Entry]) -> None:
    # A restored value goes if its import is removed, and what it superseded must not come back then.
    if all(entry.source or entry.json is None for entry in wanted):
        writer.append(slot, None, current)
    for entry in wanted:
        if entry.json is not None:
            writer.append(slot, entry.json, current, entry.source)
