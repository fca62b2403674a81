"""MEDLINE and RIS have records of tagged fields, which may run over several lines."""

from wsd_desk.formats.source import STRAY_LINE, SourceFile


class Fields(dict[str, list[str]]):
    """A record's fields hold their lines, by tag. The record starts at `line`."""

    def __init__(self, source: SourceFile) -> None:
        self.line, self._source, self._open = 0, source, ""

    def add(self, tag: str, text: str, line: int) -> None:
        self.line, self._open = self.line or line, tag
        self.setdefault(tag, []).append(text.strip())

    def add_continuation(self, text: str, line: int, belongs: bool = True) -> None:
        """Add a line without a tag to the last field, or remark that it belongs to none."""
        if self and belongs:
            self[self._open].append(text.strip())
        else:
            self._source.remark(STRAY_LINE, line, text)

    def first(self, *tags: str) -> str:
        """Return the text of the first of the tags that has any, with its repeats."""
        texts = (" ".join(self.get(tag, ())).strip() for tag in tags)
        return next(filter(None, texts), "")
