"""MEDLINE and RIS have records of tagged fields, which may run over several lines."""

from collections.abc import Iterator
from dataclasses import dataclass

from wsd_desk.formats.source import STRAY_LINE, SourceFile

_LINE_COST = 20  # so that very many short lines reach the limit too


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    fields: dict[str, list[str]]

    def first(self, *tags: str) -> str:
        """Return the text of the first of the tags that has any, with its repeats."""
        texts = (" ".join(self.fields.get(tag, ())).strip() for tag in tags)
        return next(filter(None, texts), "")


class Fields:
    """These are the fields of the record being read."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._record: Record | None = None
        self._open: list[str] = []
        self._size = 0

    def __contains__(self, tag: str) -> bool:
        return self._record is not None and tag in self._record.fields

    def add(self, tag: str, text: str, line: int) -> None:
        self._record = self._record or Record(line, {})
        self._open = self._record.fields.setdefault(tag, [])
        self.carry_on(text, line)

    def carry_on(self, text: str, line: int, belongs: bool = True) -> None:
        if self._record is None or not belongs:
            self._source.remark(STRAY_LINE, line, text)
            return
        self._open.append(text.strip())
        self._size = self._source.check_size(self._size + len(text) + _LINE_COST, self._record.line)

    def finish(self) -> Iterator[Record]:
        if self._record:
            yield self._record
        self._record, self._size = None, 0
