"""Merging projects: the union of their logs, so neither order nor clocks matter."""

from collections.abc import Sequence
from dataclasses import dataclass

from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress
from wsd_desk.project import backups
from wsd_desk.project.batches import batch
from wsd_desk.project.entries import OF_MENTIONS, Entry, Kind, standing
from wsd_desk.project.store import Project

SHARED: tuple[Kind, ...] = ("guideline", "concept", "sense")
_SAID = (*OF_MENTIONS, "assignment")


@dataclass
class Merged:
    """What a merge added."""

    documents: int = 0
    decisions: int = 0
    changes: int = 0  # all entries, decisions included


def merge(project: Project, others: Sequence[Project], who: str, progress: Progress) -> Merged:
    """Add what the others hold and the project lacks, as one step. Their settings and removals stay theirs."""
    merged = Merged()
    backups.back_up(project.file, "merge")
    with batch(project, "merge", who) as writing:
        added: set[str] = set()  # of the entries and documents that this merge wrote

        def add(theirs: list[Entry], ours: set[str]) -> list[Entry]:
            new = [entry for entry in theirs if entry.id not in ours and entry.id not in added]
            if len(others) > 1:
                added.update(entry.id for entry in new)
            merged.changes += len(new)
            merged.decisions += sum(e.kind in ("decision", "verdict") and e.json is not None for e in new)
            return new

        for other in others:
            imports = [
                entry for entry in _without_removals(other.own("import")) if "system" not in entry.value
            ]
            shared = [entry for kind in SHARED for entry in other.own(kind)]
            writing.add(None, add(imports + shared, _ids(project, 0)))
            numbers = other.numbers()
            for chunk in chunks(numbers, 100):
                progress(f"Merging {other.path.name}", chunk[0] - 1, len(numbers))
                for page in other.pages(chunk):
                    if not page.present:
                        continue
                    number = project.number(page.document.hash)
                    theirs = _without_removals([entry for entry in page.entries if entry.kind == "document"])
                    theirs += [entry for entry in page.entries if entry.kind in _SAID]
                    ours = _ids(project, number) if number else set()
                    if new := add(theirs, ours):
                        merged.documents += not ours and page.document.hash not in added
                        added.add(page.document.hash)
                        writing.add(page.document, new)
        if merged.changes:
            names = ", ".join(other.path.name for other in others)
            writing.finish(f"merge {names}", {"name": names})
    return merged


def _without_removals(entries: list[Entry]) -> list[Entry]:
    return [entry._replace(supersedes="") for entry in standing(entries)]


def _ids(project: Project, number: int) -> set[str]:
    """The entries that the file has, even if it removed their import; not those of an undone merge."""
    live = project.live()
    rows = project.file.rows("SELECT id, source, batch FROM entries WHERE document = ?", [number])
    return {id_ for id_, source, written_by in rows if written_by in live or written_by == source}
