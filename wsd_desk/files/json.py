"""Outside JSON is read as a stream of records."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import IO, Any

import orjson

from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.files.report import Report
from wsd_desk.progress import Progress, silent

_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder()
_Outer = Callable[[dict[str, Any]], object]


def values(path: Path, progress: Progress, report: Report) -> Iterator[tuple[int, Any]]:
    """Yield each line's number and value, with a `ValueError` in place of a broken one.

    A file that is one array, or objects laid out over several lines, gives its `items` instead.
    """
    with streams.open_text(path, silent, report.muted()) as text:
        start = text.read(1 << 16).lstrip()
    if re.match(r'\[|\{\s*\n|.*\n[ \t]+"', start):
        yield from items(path, (), progress, report)
        return
    for number, line in enumerate(streams.lines(path, progress, report), 1):
        if line and not line.isspace():
            try:
                yield number, orjson.loads(line)
            except orjson.JSONDecodeError as error:
                yield number, ValueError(f"broken JSON at column {error.colno}: {error.msg}")


def items(
    path: Path,
    keys: Collection[str],
    progress: Progress,
    report: Report,
    outer: _Outer = bool,
    wrapper: str = "",
) -> Iterator[tuple[int, Any]]:
    """Yield the objects at the top of a file or in its outer array, each with the line on which it starts.

    An object with an array under one of `keys` gives way to that array's items, which are read one at a time.
    `outer` is then called with its other fields. The array may also be one level down, in the object under `wrapper`.
    """
    with streams.open_text(path, progress, report) as text:
        reader = _Reader(text, path, keys, report, outer, wrapper)
        while opening := reader.peek():
            yield from reader.array(reader.record) if opening == "[" else reader.record()


class _Reader:
    """A reader walks the outer brackets, and leaves each value inside them to the standard decoder."""

    def __init__(
        self, text: IO[str], path: Path, keys: Collection[str], report: Report, outer: _Outer, wrapper: str
    ) -> None:
        self._outer, self._wrapper = outer, wrapper
        self._text, self._path, self._keys, self._report = text, path, keys, report
        self._buffer, self._at, self._line = "", 0, 1

    def peek(self) -> str:
        """Return the next character that is not white space, or nothing at the end."""
        while True:
            self._advance(_SPACE.match(self._buffer, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._more():
                return self._buffer[self._at : self._at + 1]

    def array(self, item: Any) -> Iterator[tuple[int, Any]]:
        for _ in self._between("[", "]"):
            yield from item()

    def record(self) -> Iterator[tuple[int, Any]]:
        if self.peek() != "{" or not self._keys:
            yield from self._whole()
            return
        line, fields, opened, size = self._line, {}, False, 0
        for _ in self._between("{", "}"):
            key = str(self._value())
            self._expect(":")
            if key in self._keys and self.peek() == "[":
                opened = True
                yield from self.array(self._whole)
            elif key and key == self._wrapper and self.peek() == "{":
                opened = True
                yield from self.record()
            else:
                fields[key] = self._value()
                if (size := size + self._last_size + 100) > streams.RECORD_LIMIT:
                    raise streams.too_long(f"{self._path}, line {line}", "a JSON record")
        if opened:
            self._outer(fields)
        else:
            yield line, fields

    def _whole(self) -> Iterator[tuple[int, Any]]:
        self.peek()
        yield self._line, self._value()

    def _between(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        if self.peek() == closing:
            self._expect(closing)
            return
        yield
        while self._expect("," + closing) == ",":
            yield

    def _expect(self, characters: str) -> str:
        found = self.peek()
        if not found or found not in characters:
            raise self._broken(0, f"expected {' or '.join(characters)}")
        self._advance(self._at + 1)
        return found

    def _value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut = error.pos > len(self._buffer) - 10 or error.msg.startswith("Unterminated")
                if not (cut and self._more()):
                    raise self._broken(self._buffer.count("\n", self._at, error.pos), error.msg) from error
            except (RecursionError, ValueError) as error:
                raise self._broken(0, "nested too deeply, or a number is too long") from error
            else:
                if end < len(self._buffer) - 10 or not self._more():  # a number may go on
                    break
        if _SURROGATE.search(self._buffer, self._at, end):
            try:
                orjson.dumps(value)
            except orjson.JSONEncodeError as error:
                raise self._broken(0, "it holds escapes that are not Unicode") from error
        self._last_size = end - self._at
        self._advance(end)
        return value

    def _advance(self, to: int) -> None:
        self._line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _more(self) -> bool:
        held = len(self._buffer) - self._at
        if held > streams.RECORD_LIMIT:
            raise streams.too_long(f"{self._path}, line {self._line}", "a JSON record")
        more = self._text.read(min(max(held, 1 << 18), streams.RECORD_LIMIT + 1 - held))
        if more:
            line = self._line + self._buffer.count("\n", self._at)
            streams.remark_on_damage(more, line, self._path, self._report)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _broken(self, lines_on: int, cause: str) -> DeskError:
        return DeskError(
            f"{self._path}, line {self._line + lines_on}: the JSON is broken or cut short: {cause}."
        )
