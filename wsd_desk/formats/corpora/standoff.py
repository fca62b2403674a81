"""A stand-off export is our JSONL with hashes for texts, so that whoever has the texts can rebuild it."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.files.report import Report
from wsd_desk.formats.corpora import jsonl
from wsd_desk.formats.source import SourceFile
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument, Document


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _record(annotated: AnnotatedDocument) -> dict[str, Any]:
    """Notes and a composite's parts may quote the text, so they stay behind with it."""
    record = jsonl.as_record(annotated)
    record["sha256"] = _sha256(record.pop("text"))
    for mention in record["mentions"]:
        del mention["text"], mention["note"]
        for label in mention["sources"]:
            del label["extra"]
    return record


def write(documents: Iterable[AnnotatedDocument], path: Path) -> None:
    jsonl.write_records(map(_record, documents), path)


def facts(annotated: AnnotatedDocument) -> Iterator[tuple[str, str]]:
    yield annotated.document.id, orjson.dumps(_record(annotated)).decode()


def written_facts(path: Path) -> Iterator[tuple[str, str]]:
    return ((orjson.loads(line)["id"], line) for line in streams.lines(path))


class Standoff:
    """A stand-off corpus is read first, and then offered texts."""

    def __init__(self, path: Path, report: Report, progress: Progress = silent) -> None:
        self._source = SourceFile(path, report, progress, path.parent)
        self._records: list[tuple[int, dict[str, Any]]] = list(jsonl.records(self._source))
        if not self._records or not all(isinstance(r.get("sha256"), str) for _, r in self._records):
            raise DeskError(f"{path}: is not a stand-off export.")
        self._texts: dict[str, Document | None] = {record["sha256"]: None for _, record in self._records}
        self._ids = {str(record.get("id")) for _, record in self._records}
        self._offered: set[str] = set()

    def offer(self, document: Document) -> None:
        """Keep a text if its hash is wanted. Only the very text will do, since another would move the spans."""
        if (digest := _sha256(document.text)) in self._texts:
            self._texts[digest] = document
        elif document.id in self._ids:
            self._offered.add(document.id)

    def lacking(self) -> list[str]:
        """Return the ids of the documents whose texts have not been offered."""
        return [str(record.get("id")) for _, record in self._records if not self._texts[record["sha256"]]]

    def documents(self) -> Iterator[AnnotatedDocument]:
        for line, record in self._records:
            id_ = str(record.get("id"))
            if found := self._texts[record["sha256"]]:
                yield from jsonl.annotated({**record, "text": found.text}, self._source, line)
            else:
                cause = "differs from the one annotated" if id_ in self._offered else "was not found"
                self._source.remark(f"Documents left out because their text {cause}", line, id_)
