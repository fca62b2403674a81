"""Undo and redo. Both append; each curator has a stack of their own, kept in the file."""

from collections import defaultdict
from typing import Any

from wsd_desk.project.answers import curator_key
from wsd_desk.project.entries import Entry, Slot, encode, heads, subject_spans
from wsd_desk.project.store import AMONG, COLUMNS, Project, Writer
from wsd_desk.records import MentionKey


def next_label(project: Project, who: str, *, redo: bool) -> str | None:
    """Say what undo or redo would act on."""
    action = _next_action(project, who, redo)
    return action[1] if action else None


def step(project: Project, who: str, *, redo: bool) -> tuple[str, list[Slot]] | None:
    """Undo or redo one action. A slot that somebody else has changed since is left as they made it."""
    with project.action(who, "", undoable=False) as writer:
        action = _next_action(project, who, redo)
        if action is None:
            return None
        seq, label, first, last = action
        for slot, written in _written(project, first, last).items():
            entries = project.entries(slot)
            replaced = {id_ for entry in written for id_ in entry.supersedes.split()}
            before = [entry for entry in entries if entry.id in replaced - {each.id for each in written}]
            expected, wanted = (before, heads(written)) if redo else (heads(written), before)
            current = heads(entries)
            if _values(current) == _values(expected):
                _restore(writer, slot, wanted, current)
        writer.connection.execute("UPDATE actions SET undone = ? WHERE seq = ?", [not redo, seq])
        return label, writer.slots


def last_decided(project: Project, who: str) -> MentionKey | None:
    """Find the mention of a curator's last action, if that was a decision."""
    rows = project.file.rows(
        "SELECT hash, subject FROM entries JOIN documents ON number = document WHERE kind = 'decision' "
        "AND seq = (SELECT last_entry FROM actions WHERE who = ? AND undone = 0 ORDER BY seq DESC LIMIT 1)",
        [who],
    )
    return (rows[0][0], subject_spans(rows[0][1])) if rows else None


def _next_action(project: Project, who: str, redo: bool) -> Any:
    rows = project.file.rows(
        f"SELECT seq, label, first_entry, last_entry FROM actions WHERE who {AMONG} AND undone = ? "
        f"ORDER BY seq {'ASC' if redo else 'DESC'} LIMIT 1",
        [encode(_signatures(project, who)), redo],
    )
    return rows[0] if rows else None


def _signatures(project: Project, who: str) -> list[str]:
    """List the names that a curator has made changes under, since their stack goes with them when renamed."""
    if not project.own("renamed"):
        return [who]
    names, signed = project.curator_names(), project.file.rows("SELECT DISTINCT who FROM actions")
    return [name for (name,) in signed if who in (name, names.get(curator_key(name)))]


def _written(project: Project, first: int, last: int) -> dict[Slot, list[Entry]]:
    rows = project.file.rows(
        f"SELECT (SELECT hash FROM documents WHERE number = document), {COLUMNS} FROM entries "
        "WHERE seq BETWEEN ? AND ? AND kind != 'purge'",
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
