"""Our CSV has a row a mention, with the text on either side of it, and is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from wsd_desk.files.tables import original_cell, safe_cell
from wsd_desk.records import AnnotatedDocument, Answer

_HEADER = (
    *("document", "start", "end", "spans", "term", "before", "text", "after", "outcome", "concepts", "names"),
    *("candidates", "source_type", "source_id", "curator", "how", "when", "release", "note", "score"),
    *("agreed", "answered", "finished", "scope", "split"),
)
_CONTEXT = 80


def write(documents: Iterable[AnnotatedDocument], path: Path) -> None:
    write_rows(path, _HEADER, (_row(each, answer) for each in documents for answer in each.answers))


def write_rows(path: Path, header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """The byte order mark tells Excel that the file is UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(header)
        writer.writerows(map(safe_cell, cells) for cells in rows)


def facts(annotated: AnnotatedDocument) -> Iterator[tuple[str, tuple[str, ...]]]:
    return ((annotated.document.id, tuple(_row(annotated, answer))) for answer in annotated.answers)


def written_facts(path: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        next(rows)
        for cells in rows:
            plain = tuple(map(original_cell, cells))
            yield plain[0], plain


def _row(annotated: AnnotatedDocument, answer: Answer) -> list[str]:
    mention, decision = answer.mention, answer.decision
    text, start, end = mention.document.text, mention.start, mention.end
    spans = ";".join([f"{a} {b}" for a, b in mention.spans])
    names = "|".join(decision.names) if any(decision.names) else ""
    return [
        *(mention.document.id, str(start), str(end), spans, mention.term),
        *(text[max(0, start - _CONTEXT) : start], mention.text, text[end : end + _CONTEXT], decision.outcome),
        *("|".join(decision.concepts), names, "|".join(mention.candidates)),
        ";".join([label.entity_type for label in decision.sources]),
        ";".join([label.identifier for label in decision.sources]),
        *(decision.curator, decision.how, decision.when, decision.release, decision.note),
        "" if decision.score is None else str(decision.score),
        *(str(decision.agreed), str(decision.answered)),
        *("true" if annotated.finished else "false", annotated.scope, annotated.split),
    ]
