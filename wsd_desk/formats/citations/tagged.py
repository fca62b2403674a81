"""MEDLINE, RIS and their like have records of tagged fields, which may run over several lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from wsd_desk.formats.citations.record import Citations
from wsd_desk.formats.citations.spellings import Scheme
from wsd_desk.formats.source import STRAY_LINE, Lines, SourceFile
from wsd_desk.records import AnnotatedDocument


@dataclass(frozen=True, slots=True)
class Tagging:
    """This describes one tagged format."""

    scheme: Scheme
    field: re.Pattern[str]
    """This matches a line that opens a field, and gives its tag and its text."""
    opens: Callable[[str, Lines], object]
    """This is given a line and the record so far, and says whether the line starts another."""
    frame: re.Pattern[str]
    """This matches the lines between records that say nothing, such as a record's number."""
    end: str = ""
    """This tag ends a record."""
    paragraphs: bool = True
    """If false, text after an empty line goes on with a field only if it is indented."""

    def read(self, source: SourceFile) -> Iterator[AnnotatedDocument]:
        records = (self._fields(lines, source) for lines in source.records(self.opens))
        return Citations(source, self.scheme).read((line, fields) for line, fields in records if fields)

    def _fields(self, lines: Lines, source: SourceFile) -> tuple[int, dict[str, str]]:
        """Return the line of a record's first field, and each tag's text with its repeats."""
        fields: dict[str, list[str]] = {}
        first, tag, gap, match = 0, "", False, self.field.match
        for number, line in lines:
            if field := match(line):
                if tag := "" if field[1] == self.end else field[1]:
                    fields.setdefault(tag, []).append(field[2].strip())
                    first = first or number
            elif text := line.strip():
                if tag and (self.paragraphs or not gap or line[0].isspace()):
                    fields[tag].append(text)
                elif not self.frame.fullmatch(text):
                    source.remark(STRAY_LINE, number, line)
            gap = not (field or text)
        return first, {tag: " ".join(texts).strip() for tag, texts in fields.items()}
