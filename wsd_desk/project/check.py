"""Verifying a project: the file, its hashes and its offsets."""

from collections.abc import Iterator
from typing import get_args

from wsd_desk.progress import Progress
from wsd_desk.project.entries import MALFORMED, OF_MENTIONS, Entry, Kind, subject_spans
from wsd_desk.project.state import decision_of, read_state
from wsd_desk.project.store import DocumentLog, Project, chunks
from wsd_desk.records import Outcome

_KINDS = frozenset(get_args(Kind))


def problems(project: Project, progress: Progress) -> Iterator[str]:
    """What is wrong with a project; nothing if it is sound."""
    file = project.file
    progress("Checking the file", 0, 0)
    faults = [fault for (fault,) in file.rows("PRAGMA integrity_check(20)") if fault != "ok"]
    if faults:
        yield from (f"the file is damaged: {fault}" for fault in faults)
        return
    orphans = (
        "SELECT count(*) FROM entries WHERE document != 0 AND document NOT IN (SELECT number FROM documents)"
    )
    if count := file.one(orphans):
        yield f"{count} entries belong to documents that are missing"
    if count := file.one(
        "SELECT count(*) FROM entries WHERE document = 0 AND json NOT NULL AND NOT json_valid(json)"
    ):
        yield f"{count} of the project's own entries are malformed"
    numbers = project.numbers()
    for chunk in chunks(numbers, 100):
        progress("Checking documents", chunk[0] - 1, len(numbers))
        hashes = dict(
            file.rows(
                "SELECT number, hash FROM documents WHERE number BETWEEN ? AND ?", [chunk[0], chunk[-1]]
            )
        )
        try:
            for page in project.pages(chunk):
                for problem in _page_problems(page, hashes.get(page.number, page.document.hash)):
                    yield f"document {page.document.id or page.number}: {problem}"
        except MALFORMED as error:
            yield f"documents {chunk[0]} to {chunk[-1]}: a record is malformed ({error!r})"


def _page_problems(page: DocumentLog, stored_hash: str) -> Iterator[str]:
    length = len(page.document.text)
    if page.document.hash != stored_hash:
        yield "its text does not match its hash"
    if not 0 <= page.document.title_end <= length:
        yield "its title ends outside its text"
    for entry in page.entries:
        try:
            yield from _entry_problems(entry, length)
        except MALFORMED:
            yield f"the {entry.kind} at {entry.subject} is malformed"
            return
    read_state(page, ())


def _entry_problems(entry: Entry, length: int) -> Iterator[str]:
    value = entry.value
    if entry.kind not in _KINDS:
        yield f"an entry is of the unknown kind “{entry.kind}”"
    if entry.kind in OF_MENTIONS and not all(0 <= a < b <= length for a, b in subject_spans(entry.subject)):
        yield f"the {entry.kind} at {entry.subject} lies outside its text"
    if entry.kind in ("decision", "verdict") and value is not None:
        decision = decision_of(value)
        if decision.outcome not in get_args(Outcome):
            yield f"the decision at {entry.subject} has the unknown outcome “{decision.outcome}”"
        elif (decision.outcome in ("any", "all")) != bool(decision.concepts):
            yield f"the decision at {entry.subject} has concepts that do not fit its outcome"
