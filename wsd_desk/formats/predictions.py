"""Another system's predictions are read from JSON lines, a table, or any corpus format with annotations."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from wsd_desk.files import json, streams, tables
from wsd_desk.formats import Report, read
from wsd_desk.formats.identifiers import concepts_of
from wsd_desk.formats.recognition import recognise
from wsd_desk.formats.source import BAD_RECORD
from wsd_desk.formats.spans import alike, fits
from wsd_desk.progress import Progress
from wsd_desk.records import Document, Span

_COLUMNS = {
    "document": ("document id", "pmid", "doc id", "doc"),
    "start": ("begin", "start char", "start offset"),
    "end": ("stop", "end char", "end offset"),
    "span": ("offsets",),
    "concept": ("concepts", "cui", "concept id", "identifier", "kb id"),
    "score": ("confidence", "probability", "similarity"),
    "text": ("mention", "source value"),
}
_KEYS = {name.replace(" ", "_"): column for column, others in _COLUMNS.items() for name in (column, *others)}
NIL = "NIL"
_WHOLE = re.compile(r"^(\d+)\.0$")  # a PMID that has been through a column of floats
_SPAN_MARKS = str.maketrans("-–:,", "    ")


@dataclass(frozen=True, slots=True)
class StatedPrediction:
    """A stated prediction is as its file gives it. `hash` is that of its document, if the file has the text."""

    line: int
    document: str
    hash: str
    spans: tuple[Span, ...]
    quote: str
    code: str
    score: float

    def fits(self, text: str) -> bool:
        """Tell whether the spans lie in a text and hold any quote, which a tagger may give in another case."""
        if not fits(text, self.spans, None):
            return False
        found = " ".join(text[start:end] for start, end in self.spans).casefold()
        return self.quote.casefold() in ("", found) or alike(found, self.quote.casefold())


def read_predictions(path: Path, report: Report, progress: Progress) -> Iterator[StatedPrediction]:
    """Yield a file's predictions, and remark on the records that are malformed."""
    kind = "table" if _is_table(path, report) else recognise(path, report) if path.is_file() else "folder"
    if kind in ("table", "plain_text", "citation_table"):
        rows = tables.rows(path, _COLUMNS, ("document", "concept"), progress, report)
        records = ((row.line, ValueError(row.problem) if row.problem else row.cells) for row in rows)
        yield from _from_records(records, path, report)
    elif kind == "jsonl":
        yield from _from_records(json.values(path, progress, report), path, report)
    else:
        yield from _from_corpus(path, report, progress)


def _is_table(path: Path, report: Report) -> bool:
    if not path.is_file() or tables.is_workbook(path):
        return path.is_file()
    head = list(islice(streams.lines(path, report=report.muted()), 30))
    return tables.header_columns(head, _COLUMNS) >= {"document", "concept"}


def _from_records(
    records: Iterable[tuple[int, Any]], path: Path, report: Report
) -> Iterator[StatedPrediction]:
    for line, value in records:
        try:
            record = _fields(value)
            document = str(record.get("document") or value.get("id") or "")
            nested = "mentions" in value
            text = record.get("text") if nested else None
            hash_ = Document(text).hash if isinstance(text, str) else ""
            mentions = value["mentions"] if nested else [value]
            if not isinstance(mentions, list):
                raise ValueError('"mentions" is not a list')
            yield from [c for m in mentions for c in _from_fields(line, document, hash_, _fields(m))]
        except ValueError as error:
            report.remark(BAD_RECORD, path, line, str(error))


def _from_corpus(path: Path, report: Report, progress: Progress) -> Iterator[StatedPrediction]:
    for annotated in read(path, report, progress):
        for answer in annotated.answers:
            scores, mention = dict.fromkeys(answer.decision.concepts, 1.0), answer.mention
            for label in answer.decision.sources:
                codes = _codes(label.identifier, label.entity_type)
                scores |= {code: 1.0 for code in codes if code == NIL}
                with suppress(ValueError):  # PubTator's seventh column need not be a score
                    scores |= dict.fromkeys(codes, _score(label.extra))
            place = mention.document.id, mention.document.hash, mention.spans, mention.text
            yield from (StatedPrediction(0, *place, code, score) for code, score in scores.items())


def _fields(value: Any) -> dict[str, Any]:
    """Return a JSON object under the names of the table's columns."""
    if not isinstance(value, dict):
        raise value if isinstance(value, ValueError) else ValueError("not an object")
    return {_KEYS.get(key.lower(), key.lower()): item for key, item in value.items()}


def _from_fields(line: int, document: str, hash_: str, fields: Mapping[str, Any]) -> list[StatedPrediction]:
    if "start" in fields and "end" in fields:
        ends = [fields["start"], fields["end"]]
    else:
        span = fields.get("span")
        ends = span if isinstance(span, list) else str(span).strip("()[]").translate(_SPAN_MARKS).split()
    if len(ends) != 2 or not all(str(end).removesuffix(".0").isdecimal() for end in ends):
        raise ValueError("it needs a start and an end, as whole numbers")
    spans = ((int(str(ends[0]).removesuffix(".0")), int(str(ends[1]).removesuffix(".0"))),)
    if isinstance(fields.get("scores"), dict):
        scores = fields["scores"]
    elif "concept" in fields:
        named, score = fields["concept"], fields.get("score", 1)
        listed = named if isinstance(named, list) else [named or ""]
        scores = dict.fromkeys(map(str, listed), score or 0)
    else:
        raise ValueError('it needs a "concept", "concepts" or "scores"')
    quote = str(fields.get("text") or "")
    return [
        StatedPrediction(line, _WHOLE.sub(r"\1", document), hash_, spans, quote, code, _score(score))
        for identifier, score in scores.items()
        for code in _codes(identifier)
    ]


def _codes(identifier: str, entity_type: str = "") -> tuple[str, ...]:
    """Read an id string. One such as `-1` or `CUI-less` is an answer too, and only an empty one is none."""
    return concepts_of(identifier, entity_type) or ((NIL,) if identifier.strip() else ())


def _score(value: Any) -> float:
    with suppress(ValueError):
        if math.isfinite(score := float(str(value).replace(",", "."))):
            return score
    raise ValueError(f"the score “{value}” is not a number")
