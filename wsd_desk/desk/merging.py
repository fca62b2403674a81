"""Bringing curators' projects together."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from wsd_desk.desk.desk import Desk
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project import merge as _merge
from wsd_desk.project.store import Project


def knowledge_of(path: Path | str) -> dict[str, str]:
    """The vocabulary and background that a project names, as far as this computer has them."""
    with Desk.open(path) as desk:
        return (
            {}
            if desk.missing
            else {"vocabulary": desk.settings.vocabulary, "background": desk.settings.background}
        )


def merge(desk: Desk, paths: Sequence[Path | str], progress: Progress = silent) -> list[str]:
    """Add other projects' documents and answers, after a backup, as one step of undo. Gives a summary."""
    with ExitStack() as stack:
        others = [stack.enter_context(closing(Project(Path(path)))) for path in paths]
        differing = [
            f"{other.path.name} was made with another {kind}, or another version of it."
            for other in others
            for kind in ("vocabulary", "background")
            if other.values("setting").get(f"{kind}_fingerprint", "")
            != getattr(desk.settings, f"{kind}_fingerprint")
        ]
        merged = _merge.merge(desk.project, others, desk.curator, progress)
    desk.refresh(progress)
    tally = desk.lists.tally()
    added = f"Merged {counted(merged.decisions, 'decision')} and {counted(merged.documents, 'new document')}."
    return [
        added if merged.changes else "Nothing to merge: the project already has all of it.",
        f"Now gold: {tally['gold']:,}; disputed: {tally['disputed']:,}; waiting for a curator: {tally['waiting']:,}.",
        *differing,
    ]
