"""A handout and an update leave the same entries in the lead's project, which say what went out."""

from collections.abc import Iterable, Sequence

from wsd_desk.desk.desk import Desk, DocumentState
from wsd_desk.iterables import grouped
from wsd_desk.project.assignments import Purpose, Seat
from wsd_desk.project.batches import Batch
from wsd_desk.project.entries import Entry, spans_subject
from wsd_desk.project.gold import Spans
from wsd_desk.records import Mention


def assignment_entry(record: Batch, seat: Seat, mentions: Iterable[Spans], purpose: Purpose = "") -> Entry:
    return record.entry("assignment", "\t".join(seat), list(map(spans_subject, sorted(mentions))), purpose)


def fixing_entries(desk: Desk, record: Batch, document: DocumentState, found: list[str]) -> list[Entry]:
    """Fix a document's marks at those `found`, so that what the finder learns cannot move them under a curator."""
    if document.marks is None and desk.settings.highlights.every_concept:
        return [record.entry("fixed", desk.finder.narrowing, found)]
    return []


def record_withheld(desk: Desk, record: Batch, blind: Sequence[Mention]) -> None:
    """Record the suggestions that a ranker has withheld for these mentions."""
    for document, mentions in grouped((m.document, m) for m in blind).items():
        suggestions = {spans_subject(m.spans): desk.withheld[m.key] for m in mentions}
        record.add(document, [record.entry("withheld", "", suggestions)])
