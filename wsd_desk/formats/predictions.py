"""Another system's predictions are read from JSON lines, a table, or any corpus format with annotations."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.files import json
from wsd_desk.formats import Report, data_files, read
from wsd_desk.formats.corpora import mention_rows, mention_table, mention_texts, pubannotation
from wsd_desk.formats.corpora.keys import remark_on_annotations
from wsd_desk.formats.identifiers import concepts_of
from wsd_desk.formats.recognition import recognise
from wsd_desk.formats.source import BAD_RECORD, SourceFile, plain_name
from wsd_desk.formats.spans import NO_ID, alike, fits
from wsd_desk.progress import Progress
from wsd_desk.records import AnnotatedDocument, Answer, Document, Span

NIL = "NIL"
_NESTED = "mentions", "entities", "ents", "annotations"  # ours, MedCAT's, spaCy's and MedCATtrainer's
_WHOLE = re.compile(r"^(\d+)\.0$")  # a PMID that has been through a column of floats
_SPAN_MARKS = str.maketrans("-–:,", "    ")


@dataclass(frozen=True, slots=True)
class StatedPrediction:
    """A stated prediction is as its file gives it. `hash` is that of its document, if the file has the text.

    A span that the system did not link has no `code`. A file from `suggest` says which `method` gave it.
    """

    line: int
    document: str
    hash: str
    spans: tuple[Span, ...]
    quote: str
    code: str
    score: float
    entity_type: str = ""
    file: str = ""
    method: str = ""

    def fits(self, text: str) -> bool:
        """Tell whether the spans lie in a text and hold any quote, which a tagger may give in another case."""
        if not fits(text, self.spans, None):
            return False
        found = " ".join(text[start:end] for start, end in self.spans).casefold()
        return self.quote.casefold() in ("", found) or alike(found, self.quote.casefold())


def read_predictions(path: Path, report: Report, progress: Progress) -> Iterator[StatedPrediction]:
    """Yield a file's predictions, and remark on the records that are malformed."""
    if path.is_file() and recognise(path, report) in ("plain_text", "citation_table"):
        raise DeskError(f"{path}: no header has a column for document and concept, and for start and end.")
    found = _read(path, report, progress)
    return (each for each in found if isinstance(each, StatedPrediction) and each.code)


def read_tagged(path: Path, report: Report, progress: Progress) -> Iterator[Document | StatedPrediction]:
    """Yield whatever texts a tagger's output holds, each before its predictions. A file may have only either.

    Output with neither a text nor an id is about the document that is named like its file. Of several methods'
    scores for a span, those of the first that could tell are taken.
    """
    for file in _outputs(path):
        first: dict[tuple[str, tuple[Span, ...]], str] = {}
        for each in _read(file, report, progress):
            if isinstance(each, StatedPrediction):
                if each.method and first.setdefault((each.document, each.spans), each.method) != each.method:
                    continue
                name = each.document if each.document or each.hash else Path(plain_name(file)).stem
                each = replace(each, document=name, file=file.name)
            yield each
    report.forget(NO_ID)  # such a span is proposed without a concept


def _outputs(path: Path) -> list[Path]:
    """A folder of JSON, with or without the texts, is read a file at a time. Any other is a corpus."""
    files = data_files(path) if path.is_dir() else []
    suffixes = {Path(plain_name(file)).suffix.lower() for file in files} - {".txt"}
    return files if suffixes and suffixes <= {".json", ".jsonl"} else [path]


def _read(path: Path, report: Report, progress: Progress) -> Iterator[Document | StatedPrediction]:
    kind, source = (
        recognise(path, report) if path.is_file() else "folder",
        SourceFile(path, report, progress, path.parent),
    )
    if kind == "csv":
        yield from _from_table(mention_table.cells_of(source), source)
    elif kind == "jsonl":
        yield from _from_records(json.values(path, progress, report), source)
    else:
        yield from _from_corpus(read(path, report, progress))


def _from_table(
    table: Iterable[tuple[int, mention_rows.Cells]], source: SourceFile
) -> Iterator[Document | StatedPrediction]:
    for document, rows in mention_texts.placed(table, source):
        name, hash_ = (document, "") if isinstance(document, str) else (document.id, document.hash)
        if isinstance(document, Document):
            yield document
        for row in rows:
            label, score = mention_table.label_of(row.cells), mention_rows.value(row.cells, "score")
            try:
                if not row.spans:
                    raise ValueError("it needs a start and an end, as whole numbers")
                scored = [(code, _score(score or 1)) for code in _codes(label.identifier, label.entity_type)]
            except ValueError as error:
                source.remark(BAD_RECORD, row.line, str(error))
                continue
            if mention_rows.value(row.cells, "outcome") != "not-a-term":
                place = row.line, name, hash_, row.spans, (row.quote or "").strip()
                yield from (
                    StatedPrediction(*place, *each, label.entity_type) for each in scored or [("", 0.0)]
                )


def _from_records(
    records: Iterable[tuple[int, Any]], source: SourceFile
) -> Iterator[Document | StatedPrediction]:
    rows = []
    for line, record in records:
        if isinstance(record, dict) and pubannotation.is_record(record):
            yield from _from_corpus(pubannotation.documents(record, source, line))
        elif isinstance(record, dict) and "abstract" in record and mention_rows.is_row(record):
            rows.append((line, mention_rows.as_cells(record)))
        else:
            for name, value in _by_document(record):
                try:
                    yield from _from_record(line, name, value, source)
                except ValueError as error:
                    source.remark(BAD_RECORD, line, str(error))
    yield from _from_table(rows, source)


def _from_corpus(documents: Iterable[AnnotatedDocument]) -> Iterator[Document | StatedPrediction]:
    for annotated in documents:
        yield annotated.document
        yield from stated(annotated.answers)


def _by_document(record: Any) -> list[tuple[str, Any]]:
    """Unwrap what holds many documents: MedCAT's results by their ids, or a MedCATtrainer export."""
    if isinstance(record, dict) and isinstance(projects := record.get("projects"), list):
        lists = (each.get("documents") for each in projects if isinstance(each, dict))
        found = [document for each in lists if isinstance(each, list) for document in each]
        return [(str(each.get("name", "")) if isinstance(each, dict) else "", each) for each in found]
    if (
        isinstance(record, dict)
        and record
        and all(isinstance(v, dict) and "entities" in v for v in record.values())
    ):
        return list(record.items())
    return [("", record)]


def _from_record(line: int, name: str, value: Any, source: SourceFile) -> list[Document | StatedPrediction]:
    record = _fields(value)
    name = name or str(record.get("document") or value.get("id") or "")
    if not (key := next((key for key in _NESTED if key in value), "")):
        return [*_from_fields(line, name, "", record)]
    remark_on_annotations(value, (key, "tokens", "sents", "underscore_span"), source, line)
    mentions = (
        list(value[key].values()) if isinstance(value[key], dict) else value[key]
    )  # MedCAT numbers them
    if not isinstance(mentions, list):
        raise ValueError(f'"{key}" is not a list')
    texts = [_document(name, value)] if isinstance(value.get("text"), str) else []
    hash_, links = texts[0].hash if texts else "", _links(value)
    fields = [_fields(mention) for mention in mentions]
    fields = [each | links.get(f"{each.get('start')} {each.get('end')}", {}) for each in fields]
    kept = (each for each in fields if not each.get("deleted") and each.get("outcome") != "not-a-term")
    return [*texts, *(claim for each in kept for claim in _from_fields(line, name, hash_, each))]


def _document(name: str, value: Mapping[str, Any]) -> Document:
    title_end = value.get("title_end")
    return Document(value["text"], name, title_end if isinstance(title_end, int) else 0)


def _links(value: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Find scispaCy's links by their spans, where spaCy's `Doc.to_json` puts them apart from the entities."""
    extensions = value.get("underscore_span")
    links = extensions.get("kb_ents") if isinstance(extensions, dict) else None
    return {
        f"{link.get('start')} {link.get('end')}": {"kb_ents": link.get("value")}
        for link in (links if isinstance(links, list) else ())
        if isinstance(link, dict)
    }


def stated(answers: Iterable[Answer]) -> Iterator[StatedPrediction]:
    """Take a corpus file's answers as what a system said."""
    for answer in answers:
        mention, decision = answer.mention, answer.decision
        scores = dict.fromkeys(decision.concepts, 1.0 if decision.score is None else decision.score)
        for label in decision.sources:
            codes = _codes(label.identifier, label.entity_type)
            scores |= {code: 1.0 for code in codes if code == NIL}
            with suppress(ValueError):  # PubTator's seventh column need not be a score
                scores |= dict.fromkeys(codes, _score(label.extra))
        if decision.how == "suggested" and scores:
            scores = _with_runners_up(scores, mention.candidates)
        kind = mention.entity_type or next((label.entity_type for label in decision.sources), "")
        place = mention.document.id, mention.document.hash, mention.spans, mention.text
        yield from (StatedPrediction(0, *place, *scored, kind) for scored in (scores or {"": 0.0}).items())


def _fields(value: Any) -> dict[str, Any]:
    """Return a JSON object under the names of the table's columns."""
    if not isinstance(value, dict):
        raise value if isinstance(value, ValueError) else ValueError("not an object")
    columns = mention_rows.named(tuple(value))
    return {key.lower(): item for key, item in value.items()} | {
        name: value[key] for name, key in columns.items()
    }


def _from_fields(line: int, document: str, hash_: str, fields: Mapping[str, Any]) -> list[StatedPrediction]:
    if "start" in fields and "end" in fields:
        ends = [fields["start"], fields["end"]]
    else:
        span = fields.get("span")
        ends = span if isinstance(span, list) else str(span).strip("()[]").translate(_SPAN_MARKS).split()
    spans: tuple[Span, ...] = (_span(ends),)
    if isinstance(pieces := fields.get("spans"), list) and pieces[1:] and fields.get("how") == "suggested":
        spans = tuple(sorted(_span(piece) for piece in pieces))
    if _is_by_method(methods := fields.get("scores")):
        return [
            replace(each, method=method)
            for method, scores in fields["scores"].items()
            if scores
            for each in _from_fields(line, document, hash_, {**fields, "scores": _plain(scores)})
        ]
    if isinstance(methods, dict):
        scores = methods
    elif isinstance(links := fields.get("kb_ents"), list):
        if not all(isinstance(link, list) and len(link) == 2 for link in links):
            raise ValueError('"kb_ents" is not a list of ids with their scores')
        scores = {str(id_): score for id_, score in links}
    elif "concept_id" in fields or "type" in fields:
        named, score = fields.get("concept_id"), fields.get("score", 1)
        listed = named if isinstance(named, list) else [named or ""]
        scores = dict.fromkeys(map(str, listed), score or 0)
    else:
        raise ValueError('it needs a "concept", "concepts" or "scores"')
    place = (
        line,
        _WHOLE.sub(r"\1", document),
        hash_,
        spans,
        str(fields.get("mention") or fields.get("text") or ""),
    )
    kind = str(fields.get("type") or "")
    coded = [(code, _score(score)) for id_, score in scores.items() for code in _codes(id_, kind)]
    if fields.get("how") == "suggested" and isinstance(others := fields.get("candidates"), list):
        first = dict(coded) or {NIL: _score(fields.get("score", 1))}
        coded = list(_with_runners_up(first, [code for id_ in others for code in _codes(str(id_))]).items())
    return [StatedPrediction(*place, *scored, kind) for scored in coded or [("", 0.0)]]


def _span(ends: Any) -> Span:
    digits = [str(end).removesuffix(".0") for end in ends] if isinstance(ends, list) else []
    if len(digits) != 2 or not all(map(str.isdecimal, digits)):
        raise ValueError("it needs a start and an end, as whole numbers")
    return int(digits[0]), int(digits[1])


def _is_by_method(scores: Any) -> bool:
    """Tell whether these are the scores of `suggest`: for each method its own, or null."""
    return (
        isinstance(scores, dict) and bool(scores) and all(isinstance(v, dict | None) for v in scores.values())
    )


def _plain(scores: Mapping[str, Any]) -> dict[str, float]:
    return {id_: _score(score) for id_, score in scores.items()}


def _with_runners_up(first: Mapping[str, float], candidates: Iterable[str]) -> dict[str, float]:
    """`annotate` scores only its answer, and lists the others in order. They get -1, -2 and so on."""
    others = dict.fromkeys(code for code in candidates if code not in first)
    return {**first, **{code: -float(place) for place, code in enumerate(others, 1)}}


def _codes(identifier: str, entity_type: str = "") -> tuple[str, ...]:
    """Read an id string. One such as `-1` or `CUI-less` is an answer too, and only an empty one is none."""
    return concepts_of(identifier, entity_type) or ((NIL,) if identifier.strip() else ())


def _score(value: Any) -> float:
    with suppress(ValueError):
        if math.isfinite(score := float(str(value).replace(",", "."))):
            return score
    raise ValueError(f"the score “{value}” is not a number")
