"""Below the page stands the current line's document or, of a long one, the part around that line."""

from collections.abc import Sequence
from dataclasses import replace

from wsd_desk.desk.curating.marks import Mark
from wsd_desk.gui.widgets.text_view import TextView
from wsd_desk.records import Document, Mention

_WHOLE = 6000  # characters; to lay out an article for each line would take several frames
_REACH = 1000  # characters on each side
_BEFORE, _AFTER = "… ", " …"


class Preview(TextView):
    """Its signals carry the mentions as they are shown, which `original` turns back into the project's."""

    def __init__(self) -> None:
        super().__init__(scale=1)
        self._originals: dict[Mention, Mention] = {}

    def original(self, shown: Mention) -> Mention:
        return self._originals.get(shown, shown)

    def show_around(self, current: Mention | None, marks: Sequence[Mark]) -> None:
        """Show a mention among the marks of its document, which are in reading order."""
        self._originals = {}
        if current is None or len(text := current.document.text) <= _WHOLE:
            self.show_document(current.document if current else None, marks, current)
            return
        first, last = max(0, current.start - _REACH), current.end + _REACH
        start = text.find(" ", first, current.start) + 1 or first if first else 0
        end = max(text.rfind(" ", current.end, last), current.end) if last < len(text) else len(text)
        before = _BEFORE * bool(start)
        part = Document(before + text[start:end] + _AFTER * (end < len(text)), current.document.id)
        shift = len(before) - start

        def moved(mention: Mention) -> Mention:
            shown = replace(
                mention, document=part, spans=tuple((a + shift, b + shift) for a, b in mention.spans)
            )
            self._originals[shown] = mention
            return shown

        inside = (mark for mark in marks if start <= mark.mention.start and mark.mention.end <= end)
        self.show_document(
            part, [mark._replace(mention=moved(mark.mention)) for mark in inside], moved(current)
        )
