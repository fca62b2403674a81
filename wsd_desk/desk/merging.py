"""Bringing curators' projects together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from wsd_desk.desk.core.resources import KINDS
from wsd_desk.desk.desk import Desk, Status
from wsd_desk.desk.mending.alike import Alike, alike_concepts
from wsd_desk.desk.teams.applying import AppliedUpdate, apply_update
from wsd_desk.desk.teams.update_file import is_update
from wsd_desk.errors import DeskError
from wsd_desk.iterables import Paths, as_tuple
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project import merge as _merge
from wsd_desk.project.store import Project

__all__ = ["Merged", "knowledge_of", "merge"]


@dataclass(frozen=True)
class Merged:
    """This records what a merge added, and how the project's mentions now stand."""

    changes: int
    """This counts all that was added, answers included."""
    decisions: int
    documents: int
    purged: int
    """These documents were left out, since they were purged from the project."""
    tally: Counter[Status]
    guidelines: Sequence[str]
    """The guidelines of these terms changed."""
    differing: Sequence[tuple[str, str]]
    """These files were made with another vocabulary or background, each given with which of the two."""
    alike: Sequence[Alike] = ()
    """These local concepts can be merged into like ones, which was not so before."""
    updates: Sequence[AppliedUpdate] = ()
    """If the files were the lead's updates, this says what each did, and nothing else was merged."""

    def lines(self) -> list[str]:
        if self.updates:
            return [line for each in self.updates for line in each.lines()]
        alike = (
            f"Local concepts that are like another curator's: {len(self.alike):,}. "
            "To merge them, use Team ▸ Merge Like Local Concepts, or `wsd-desk concept alike`."
        )
        added = f"Merged {counted(self.decisions, 'decision')} and {counted(self.documents, 'new document')}."
        tally = self.tally
        return [
            added if self.changes else "Nothing to merge: the project already has all of it.",
            f"Now gold: {tally['gold']:,}; disputed: {tally['disputed']:,}; "
            f"waiting for a curator: {tally['waiting']:,}; unsure: {tally['unsure']:,}.",
            *[alike] * bool(self.alike),
            *[f"Left out {counted(self.purged, 'purged document')}."] * bool(self.purged),
            *(
                f"The guideline for {f'“{term}”' if term else 'the project'} has new text: please read it."
                for term in self.guidelines
            ),
            *(
                f"{name} was made with another {kind}, or another version of it."
                for name, kind in self.differing
            ),
        ]


def knowledge_of(path: Path | str) -> dict[str, str]:
    """Name a project's vocabulary and background, if this computer has them."""
    if is_update(path):
        raise DeskError(f"{path} is an update, which goes into a part that exists. Name your part first.")
    with Desk(Project(Path(path), read_only=True), "", {}) as desk:
        return {} if desk.missing else {kind: getattr(desk.settings, kind) for kind in KINDS}


def merge(desk: Desk, paths: Paths, progress: Progress = silent) -> Merged:
    """Add other projects' documents and answers, after a backup, as one step of undo.

    Into a curator's part, the lead's updates are merged in the same way.
    """
    paths = as_tuple(paths)
    if updates := [path for path in paths if is_update(path)]:
        if len(updates) < len(paths):
            raise DeskError(f"{updates[0]} is an update. Merge it apart from any project.")
        applied = [apply_update(desk, path, progress) for path in updates]
        changes = sum(len(each.changes) + each.mentions + each.withdrawn for each in applied)
        return Merged(changes, 0, 0, 0, desk.lists.tally(), (), (), updates=applied)
    guidelines, offered = desk.lists.guidelines(), {each.concept.id for each in alike_concepts(desk)}
    with ExitStack() as stack:
        others = [stack.enter_context(closing(Project(Path(path), read_only=True))) for path in paths]
        differing = [
            (other.path.name, kind)
            for other in others
            for kind in KINDS
            if other.values("setting").get(f"{kind}_fingerprint", "")
            != getattr(desk.settings, f"{kind}_fingerprint")
        ]
        added = _merge.merge(desk.project, others, desk.curator, progress)
    desk.refresh(progress)
    changed = sorted({term for (term, _), _ in guidelines.items() ^ desk.lists.guidelines().items()})
    alike = [each for each in alike_concepts(desk) if each.concept.id not in offered]
    return Merged(
        added.entries,
        added.answers,
        added.documents,
        added.purged,
        desk.lists.tally(),
        changed,
        differing,
        alike,
    )
