"""These checks find damage in a project, and work that it has lost."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from wsd_desk.iterables import chunks
from wsd_desk.phrases import counted, printable
from wsd_desk.progress import Progress
from wsd_desk.project.answers import decision_of
from wsd_desk.project.entries import (
    OF_MENTIONS,
    DocumentLog,
    Entry,
    Kind,
    is_well_formed,
    spans_subject,
    subject_spans,
)
from wsd_desk.project.file import ProjectError, ProjectWarning
from wsd_desk.project.recovery import PROJECT_KINDS, recovery_files
from wsd_desk.project.state import MentionState
from wsd_desk.project.store import AMONG, COLUMNS, Project
from wsd_desk.records import Outcome

# A killed window made no last backup, so its recovery file stays for a week.
_RECOVERY_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Problem:
    """Something is wrong with the document that has this id or number or, if that is empty, with the file."""

    fault: str
    document: str = ""

    def __str__(self) -> str:
        return f"document {self.document}: {self.fault}" if self.document else self.fault


def problems(project: Project, progress: Progress) -> Iterator[Problem]:
    """Yield what is wrong with a project's file, its hashes, its entries and their offsets."""
    file = project.file
    progress("Checking the file", 0, 0)
    if faults := [fault for (fault,) in file.rows("PRAGMA integrity_check(20)") if fault != "ok"]:
        yield from (Problem(f"the file is damaged: {fault}") for fault in faults)
        return
    orphans = "document != 0 AND document NOT IN (SELECT number FROM documents)"
    if count := file.one(f"SELECT count(*) FROM entries WHERE {orphans}"):
        yield Problem(f"{count} entries belong to documents that are missing")
    for row in file.rows(f"SELECT {COLUMNS} FROM entries WHERE document = 0"):
        yield from map(Problem, _entry_faults(Entry._make(row), 0))
    numbers = project.numbers()
    for chunk in chunks(numbers, 100):
        progress("Checking documents", chunk[0] - 1, len(numbers))
        hashes = {}
        for number, hash_, readable in file.rows(
            "SELECT number, hash, json_valid(metadata) AND typeof(text) = 'text' AND typeof(title_end) = 'integer' "
            f"FROM documents WHERE number {AMONG}",
            [str(chunk)],
        ):
            if readable:
                hashes[number] = hash_
            else:
                yield Problem("its record is malformed", str(number))
        for log in project.logs(hashes):
            name = log.document.id or str(log.number)
            yield from (Problem(fault, name) for fault in _page_faults(log, hashes[log.number]))


def _page_faults(log: DocumentLog, stored_hash: str) -> Iterator[str]:
    length = len(log.document.text)
    if log.document.hash != stored_hash:
        yield "its text does not match its hash"
    if not 0 <= log.document.title_end <= length:
        yield "its title ends outside its text"
    for entry in log.entries:
        yield from _entry_faults(entry, length)


def _entry_faults(entry: Entry, length: int) -> Iterator[str]:
    what = f"the {entry.kind} at {entry.subject}"
    if entry.kind not in get_args(Kind):
        yield f"an entry is of the unknown kind “{entry.kind}”"
    elif not is_well_formed(entry):
        yield f"{what} is malformed"
    elif entry.kind in OF_MENTIONS:
        if not all(0 <= start < end <= length for start, end in subject_spans(entry.subject)):
            yield f"{what} lies outside its text"
        if isinstance(value := entry.value, dict) and "decision" in value:
            decision = decision_of(value)
            if decision.outcome not in get_args(Outcome):
                yield f"{what} has the unknown outcome “{decision.outcome}”"
            elif (decision.outcome in ("any", "all")) != bool(decision.concepts):
                yield f"{what} has concepts that do not fit its outcome"


@dataclass(frozen=True, slots=True)
class Migrated:
    """These mentions were gold in the project's older format, and are not by the rules of the current one."""

    states: tuple[MentionState, ...]

    def __str__(self) -> str:
        return (
            f"This project had an older format, in which {counted(len(self.states), 'mention')} wrongly counted "
            "as gold. Every answer is kept, and the disputed, waiting and unsure queues list them."
        )

    def lines(self) -> list[str]:
        """Return a line for each mention, with its place, its text and its status now."""
        return [
            printable(f"{m.document.id}:{spans_subject(m.spans)} “{m.text}” is {status}")
            for m, status in ((state.mention, state.status) for state in self.states)
        ]


@dataclass(frozen=True, slots=True)
class Unmerged:
    """A recovery file holds this many changes that were saved to the project, and that it has since lost."""

    path: Path
    changes: int
    imports: tuple[str, ...] = ()
    """These imports were lost too, and the recovery file has only their names."""

    def __str__(self) -> str:
        loss = "before its file was overwritten, deleted or replaced"
        names = printable(", ".join(self.imports))
        if not self.changes:
            return (
                f"This project lacks what was imported {loss}. Import {names} again, or delete {self.path}."
            )
        return (
            f"This project lacks {counted(self.changes, 'change')} saved {loss}. "
            f"Merge {self.path} into it to get them back, or delete that file to give them up."
            + (f" That file does not hold all of {names}, which must be imported again." if names else "")
        )


def notices(project: Project, demoted: Sequence[MentionState]) -> list[Migrated | Unmerged]:
    """Return what the user of a project that has just been opened must be told."""
    return [*([Migrated(tuple(demoted))] if demoted else []), *_unmerged(project)]


def warn_of(project: Project, demoted: Sequence[MentionState]) -> None:
    """Give the notices as warnings, which commands print. A worker process leaves that to its parent."""
    for notice in notices(project, demoted):
        from multiprocessing import parent_process

        if not parent_process():
            lines = notice.lines() if isinstance(notice, Migrated) else []
            warnings.warn("\n  ".join([f"{project.path}: {notice}", *lines]), ProjectWarning, stacklevel=3)


def _unmerged(project: Project) -> list[Unmerged]:
    """Return the recovery files that hold work which the project lacks, and delete old ones that hold none."""
    found = []
    for path in recovery_files(project.path):
        with suppress(ProjectError, OSError):
            with closing(Project(path, read_only=True)) as saved:
                lacking = None if project.file.has(saved.file.checkpoint()) else _lacking(project, saved)
            if lacking:
                found.append(lacking)
            elif time.time() - path.stat().st_mtime > _RECOVERY_SECONDS:
                path.unlink()
    return found


def _lacking(project: Project, saved: Project) -> Unmerged | None:
    work = {"": [entry for kind in PROJECT_KINDS for entry in saved.own(kind)]}
    for log in saved.logs(number for (number,) in saved.file.rows("SELECT number FROM documents")):
        if log.present:
            work[log.document.hash] = [entry for entry in log.entries if entry.kind in OF_MENTIONS]
    count = 0
    for document, entries in work.items():
        ours = set(project.file.rows("SELECT id FROM entries WHERE document = ?", [project.number(document)]))
        count += sum(not entry.source and (entry.id,) not in ours for entry in entries)
    known = {entry.subject for entry in project.own("import")}
    whole = {id_ for (id_,) in saved.file.rows("SELECT id FROM whole_batches")}
    lost = {id_: about["name"] for id_, about in saved.values("import").items() if id_ not in known}
    count += len(lost.keys() & whole)
    redone = {about["name"] for about in project.values("import").values()}
    names = tuple(name for id_, name in lost.items() if id_ not in whole and name not in redone)
    return Unmerged(saved.path, count, names) if count or names else None
