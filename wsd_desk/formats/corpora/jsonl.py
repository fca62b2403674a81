"""Our JSONL has a line a document, with its mentions. Every line has the same keys, of the same types."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from wsd_desk.errors import DeskError
from wsd_desk.files import json
from wsd_desk.formats import spans
from wsd_desk.formats.citations.record import Citations, flattened
from wsd_desk.formats.corpora import mention_rows, mention_table, pubannotation
from wsd_desk.formats.corpora.keys import annotation_keys, remark_on_unread
from wsd_desk.formats.corpora.mention_objects import (
    MENTION_KEYS,
    integer_of,
    list_of,
    read_answer,
    string_of,
)
from wsd_desk.formats.identifiers import labels_of
from wsd_desk.formats.source import BAD_RECORD, SourceFile, cited
from wsd_desk.formats.stated import KEYS, with_fields
from wsd_desk.records import AnnotatedDocument, Answer, Document
from wsd_desk.sections import SECTIONS, Outline

VERSION = 1
_TOP = 1 << 20  # Hugging Face datasets reads ten times as much at a time
_METADATA = ("journal", "year", SECTIONS)
_WITH_TEXT = frozenset(("text", "sha256", "mentions", "format_version", SECTIONS))
_KEYS = frozenset(
    ("id", "pmid", "text", "mentions", "title_end", "format_version", "sha256", *_METADATA, *KEYS)
)


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    """A record may also be PubAnnotation's, be one mention, like a row of a table, or be a bare citation."""
    rows, unread, citations = [], dict[str, None](), Citations(source)
    for line, record in records(source):
        if pubannotation.is_record(record):
            yield from pubannotation.documents(record, source, line)
        elif mention_rows.is_row(record):
            rows.append((line, mention_rows.as_cells(record)))
            unread |= dict.fromkeys(mention_rows.other_keys(record))
        elif _WITH_TEXT.isdisjoint(record) and not annotation_keys(record, ()):
            fields = flattened({key: value for key, value in record.items() if key not in KEYS})
            yield from (with_fields(each, record) for each in citations.citation(fields, line))
        else:
            yield from annotated(record, source, line)
    citations.finish()
    source.remark_on_names(mention_table.UNREAD_COLUMNS, unread)
    yield from mention_table.annotated(rows, source)


def annotated(record: dict[str, Any], source: SourceFile, line: int) -> Iterator[AnnotatedDocument]:
    """Yield the document of one line, or remark on why it has none. So too for each of its mentions."""
    try:
        document = _document(record, source, line)
        mentions = list_of(record, "mentions", object)
    except ValueError as error:
        source.remark(BAD_RECORD, line, str(error))
        return
    answers, keys = [], set[str]()
    for mention in mentions:
        try:
            answer = read_answer(document, mention, source.report.spans_only)
            quote = string_of(mention, "text") if "text" in mention else None
        except ValueError as error:
            source.remark(spans.BAD_SPAN, line, f"{document.id}: {error}")
        else:
            keys.update(mention)
            if spans.checked(document, answer.mention.spans, quote, source, line):
                answers.append(answer)
    if (unread := keys - MENTION_KEYS) and not source.report.spans_only:
        source.remark("Records whose mentions have keys that were not read", line, ", ".join(sorted(unread)))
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
    identifier = string_of(record, "id") or mention_rows.document_of(record) or f"{source.stem}-{line}"
    if isinstance(record.get(SECTIONS), list | dict):
        source.remark("Lists of sections left out", line, "they are in another layout")
        record = record | {SECTIONS: ""}
    metadata = {key: value for key in _METADATA if (value := string_of(record, key))}
    if "text" in record:
        text = string_of(record, "text")
        title_end = integer_of(record.get("title_end") or 0)
        document = Document(text, identifier, title_end if 0 <= title_end <= len(text) else 0, metadata)
    else:
        document = cited(identifier, string_of(record, "title"), string_of(record, "abstract"), **metadata)
    if not document.text:
        raise ValueError('it has no "text"')
    try:
        Outline.parsed(metadata.get(SECTIONS, ""), len(document.text))
    except ValueError as error:
        source.remark("Lists of sections left out", line, str(error))
        document = replace(document, metadata={k: v for k, v in metadata.items() if k != SECTIONS})
    read = _KEYS if "text" in record else _KEYS | {"title", "abstract"}
    remark_on_unread(record, read, document.text, source, line)
    return document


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
        "curator": decision.curator,
        "when": decision.when,
        "suggested": decision.suggested,
        "queue": decision.queue,
        "release": decision.release,
        "note": decision.note,
        "sources": [
            {"type": s.entity_type, "id": s.identifier, "extra": s.extra} for s in labels_of(decision)
        ],
    }
