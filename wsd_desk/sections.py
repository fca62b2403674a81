"""A full text's sections are kept in its document's metadata, as offsets into the text.

The value reads like `310-322:1 800`: a section's heading with its level, or the start of a paragraph that no
line break marks.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from wsd_desk.phrases import shortened, single_spaced
from wsd_desk.records import Document

SECTIONS = "sections"
"""This is the key in a document's metadata, and in JSONL."""
MAX_LEVEL = 9
_ITEM = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}):([1-9]))?")
_FIRST_WORDS = 40  # characters


class Section(NamedTuple):
    """A section starts with its heading, which ends at `end` and may be empty. The outermost level is 1."""

    start: int
    end: int
    level: int = 1

    def title(self, text: str) -> str:
        """Give the heading, or else the first words."""
        if self.start < self.end:
            return single_spaced(text[self.start : self.end])
        return shortened(single_spaced(text[self.start : self.start + 2 * _FIRST_WORDS]), _FIRST_WORDS)


@dataclass(frozen=True, slots=True)
class Outline:
    """An outline has a document's sections, and the starts of the paragraphs that follow no line break."""

    sections: tuple[Section, ...] = ()
    paragraphs: tuple[int, ...] = ()

    @classmethod
    def parsed(cls, value: str, length: int) -> Self:
        """Read the outline of a text of this length, or raise `ValueError`."""
        sections, paragraphs, reached, last = [], [], 0, -1
        for item in value.split():
            found = _ITEM.fullmatch(item)
            start, end = (int(found[1]), int(found[2] or found[1])) if found else (-1, -1)
            if not (found and last < start < length and reached <= start <= end <= length):
                raise ValueError(f"“{item}” is not the place of a further section of the text")
            if found[3]:
                sections.append(Section(start, end, int(found[3])))
            else:
                paragraphs.append(start)
            last, reached = start, end
        return cls(tuple(sections), tuple(paragraphs))

    @classmethod
    def of(cls, document: Document) -> Self:
        """Give a document's outline, which is empty unless it is a full text."""
        try:
            return cls.parsed(document.metadata.get(SECTIONS, ""), len(document.text))
        except ValueError:  # a script may have put something else under that key
            return cls()

    def __str__(self) -> str:
        items = {start: str(start) for start in self.paragraphs}
        items |= {start: f"{start}-{end}:{min(level, MAX_LEVEL)}" for start, end, level in self.sections}
        return " ".join(items[start] for start in sorted(items))

    def given_to(self, document: Document) -> Document:
        """Return the document with this outline, if it has any section."""
        if not self.sections:
            return document
        return replace(document, metadata={**document.metadata, SECTIONS: str(self)})

    def number_at(self, offset: int) -> int:
        """Say which section an offset lies in, counting from 1. What comes before the first is 0."""
        return bisect_right(self.sections, offset, key=lambda section: section.start)
