"""Our JSONL has a line a document, with its mentions. Every line has the same keys, of the same types."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import orjson

from wsd_desk.errors import DeskError
from wsd_desk.files import json
from wsd_desk.formats import spans
from wsd_desk.formats.identifiers import labels_for, labels_of, normalised
from wsd_desk.formats.source import BAD_RECORD, SourceFile, cited
from wsd_desk.formats.stated import read_support, with_fields
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, How, Mention, Outcome, SourceLabel
from wsd_desk.sections import SECTIONS, Outline

VERSION = 1
_TOP = 1 << 20  # Hugging Face datasets reads ten times as much at a time
_METADATA = ("journal", "year", SECTIONS)
_WORDS = ("curator", "when", "suggested", "queue", "release", "note")
_OUTCOMES, _HOWS = get_args(Outcome), get_args(How)


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for line, record in records(source):
        yield from annotated(record, source, line)


def annotated(record: dict[str, Any], source: SourceFile, line: int) -> Iterator[AnnotatedDocument]:
    """Yield the document of one line, or remark on why it has none. So too for each of its mentions."""
    try:
        document = _document(record, source, line)
        mentions = _list(record, "mentions", object)
    except ValueError as error:
        source.remark(BAD_RECORD, line, str(error))
        return
    answers = []
    for mention in mentions:
        try:
            answer = _answer(document, mention, source.report.spans_only)
            quote = _string(mention, "text") if "text" in mention else None
        except ValueError as error:
            source.remark(spans.BAD_SPAN, line, f"{document.id}: {error}")
        else:
            if spans.checked(document, answer.mention.spans, quote, source, line):
                answers.append(answer)
    yield with_fields(AnnotatedDocument(document, tuple(answers)), record)


def records(source: SourceFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the objects of a file of JSON lines, or of an array, each with its line or its number."""
    for line, record in json.values(source.path, source.progress, source.report):
        if not isinstance(record, dict):
            source.remark(
                BAD_RECORD, line, str(record) if isinstance(record, ValueError) else "not an object"
            )
            continue
        record = {key.lower(): value for key, value in record.items()}
        version = record.get("format_version")
        if isinstance(version, int) and version > VERSION:
            raise DeskError(f"{source.path}: was written by a newer WSD Desk. Update this one to read it.")
        yield line, record


def _document(record: dict[str, Any], source: SourceFile, line: int) -> Document:
    if "text" not in record and "sha256" in record:
        raise DeskError(
            f"{source.path}: is a stand-off export, without texts. Rebuild it first: wsd-desk rebuild."
        )
    identifier = _string(record, "id") or _string(record, "pmid") or f"{source.stem}-{line}"
    if isinstance(record.get(SECTIONS), list | dict):
        source.remark("Lists of sections left out", line, "they are in another layout")
        record = record | {SECTIONS: ""}
    metadata = {key: value for key in _METADATA if (value := _string(record, key))}
    if "text" in record:
        text = _string(record, "text")
        title_end = _integer(record.get("title_end") or 0)
        document = Document(text, identifier, title_end if 0 <= title_end <= len(text) else 0, metadata)
    else:
        document = cited(identifier, _string(record, "title"), _string(record, "abstract"), **metadata)
    if not document.text:
        raise ValueError('it has no "text"')
    try:
        Outline.parsed(metadata.get(SECTIONS, ""), len(document.text))
    except ValueError as error:
        source.remark("Lists of sections left out", line, str(error))
        document = replace(document, metadata={k: v for k, v in metadata.items() if k != SECTIONS})
    for key in ("annotations", "entities", "ents", "spans", "labels", "label"):
        if record.get(key):
            source.remark(
                "Records with annotations in another layout, of which only the text was read", line, key
            )
    return document


def _answer(document: Document, mention: Any, spans_only: bool) -> Answer:
    if not isinstance(mention, dict):
        raise ValueError("a mention is not an object")
    is_answered = spans_only or "concepts" in mention or "outcome" in mention
    if "start" not in mention or "end" not in mention or not is_answered:
        raise ValueError('a mention needs "start", "end" and "concepts"')
    places = ((_integer(mention["start"]), _integer(mention["end"])),)
    if len(pieces := _list(mention, "spans", list)) > 1:
        places = tuple(sorted({(_integer(start), _integer(end)) for start, end in pieces}))  # type: ignore[assignment]
    if spans_only:
        return Answer(Mention(document, places, "", (), "imported"), Decision("unsure"))
    concepts = _concepts(mention, "concepts")
    outcome: Any = _string(mention, "outcome").lower() or ("any" if concepts else "none")
    if outcome not in _OUTCOMES or (outcome != "unsure" and bool(concepts) != (outcome in ("any", "all"))):
        raise ValueError(f'the outcome "{outcome}" does not go with {len(concepts)} concepts')
    names = tuple(_list(mention, "names", str))
    how: Any = mention.get("how")
    score = mention.get("score")
    labels = tuple(
        SourceLabel(_string(label, "type"), _string(label, "id"), _string(label, "extra"))
        for label in _list(mention, "sources", dict)
    )
    agreed = answered = 0
    if mention.get("answered"):
        counts = (str(mention.get(key)).strip().removesuffix(".0") for key in ("agreed", "answered"))
        agreed, answered = read_support(" of ".join(counts))
    decision = Decision(
        outcome,
        concepts,
        names if len(names) == len(concepts) else (),
        how=how if how in _HOWS else "imported",
        sources=() if labels == labels_for(outcome, concepts) else labels,
        score=score if how == "suggested" and type(score) in (int, float) else None,
        agreed=agreed,
        answered=answered,
        **{key: _string(mention, key) for key in _WORDS},
    )
    candidates = _concepts(mention, "candidates")
    return Answer(Mention(document, places, _string(mention, "term"), candidates, "imported"), decision)


def _string(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, list | dict | bool):
        raise ValueError(f'"{key}" is not text')
    return str(value).removesuffix(".0")


def _integer(value: Any) -> int:
    if type(value) is int:
        return value
    if (digits := str(value).strip().removesuffix(".0")).isdecimal():
        return int(digits)
    raise ValueError(f"{value!r} is not an offset")


def _list(record: dict[str, Any], key: str, kind: type) -> list[Any]:
    value = record.get(key)
    if not value:
        return []
    if not isinstance(value, list) or not all(isinstance(item, kind) for item in value):
        raise ValueError(f'"{key}" is not a list of the right kind')
    return value


def _concepts(mention: dict[str, Any], key: str) -> tuple[str, ...]:
    ids = [mention[key]] if isinstance(mention.get(key), str) else _list(mention, key, str)
    return tuple(dict.fromkeys([normalised(id.strip()) for id in ids if id.strip()]))


def write(documents: Iterable[AnnotatedDocument], path: Path) -> None:
    write_records(map(as_record, documents), path)


def write_records(records: Iterator[dict[str, Any]], path: Path) -> None:
    """Loaders take the columns' types from the top of a file, so a line with a whole mention must be near it."""
    with path.open("wb") as file, tempfile.TemporaryFile(dir=path.parent) as held:
        for record in records:
            whole = any(mention["concepts"] and mention["candidates"] for mention in record["mentions"])
            (file if whole and held.tell() > _TOP else held).write(orjson.dumps(record) + b"\n")
            if whole:
                break
        held.seek(0)
        shutil.copyfileobj(held, file)
        file.writelines(orjson.dumps(record) + b"\n" for record in records)


def as_record(annotated: AnnotatedDocument) -> dict[str, Any]:
    document = annotated.document
    return {
        "id": document.id,
        "text": document.text,
        "mentions": [_mention(answer) for answer in annotated.answers],
        "title_end": document.title_end,
        **{key: document.metadata.get(key, "") for key in _METADATA},
        "finished": annotated.finished,
        "scope": annotated.scope,
        "split": annotated.split,
        "format_version": VERSION,
    }


def _mention(answer: Answer) -> dict[str, Any]:
    mention, decision = answer.mention, answer.decision
    return {
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "term": mention.term,
        "candidates": mention.candidates,
        "outcome": decision.outcome,
        "concepts": decision.concepts,
        **({} if decision.score is None else {"score": decision.score}),
        "spans": mention.spans,
        "names": decision.names or [""] * len(decision.concepts),
        "agreed": decision.agreed,
        "answered": decision.answered,
        "how": decision.how,
        **{key: getattr(decision, key) for key in _WORDS},
        "sources": [
            {"type": s.entity_type, "id": s.identifier, "extra": s.extra} for s in labels_of(decision)
        ],
    }
