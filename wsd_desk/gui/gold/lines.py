"""A concept's mentions are shown as lines of context. Only the texts of the lines on screen are read."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from wsd_desk.desk import Desk
from wsd_desk.desk.mending.catalogue import GoldPlace
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.painted_table import PaintedTable
from wsd_desk.records import Mention

_ID_CHARACTERS = 11


class MentionLines(PaintedTable):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Mentions of the concept", lines=1.5)
        self._desk = desk
        self.places: Sequence[GoldPlace] = ()
        self._loaded: dict[GoldPlace, Mention] = {}

    def show_places(self, places: Sequence[GoldPlace]) -> None:
        """Show other lines. The selected one stays selected if it is among them."""
        if places != self.places:
            current = self.places[self.row] if self.row >= 0 else None
            self.places, self._loaded = places, {}
            self.reshape(len(places))
            self.go_to(places.index(current) if current in places else 0)

    def mention(self, row: int) -> Mention | None:
        if self.places[row] not in self._loaded:
            self._loaded |= self._desk.by_concept.mentions(
                self.places[row : row + len(self.visible_rows()) + 1]
            )
        return self._loaded.get(self.places[row])

    def describe(self, row: int, column: int) -> str:
        mention = self.mention(row)
        return f"{mention.document.id}: {mention.in_context(painting.CONTEXT)}" if mention else ""

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        if mention := self.mention(row):
            inner, width = (
                area.adjusted(12, 0, -8, 0),
                self.fontMetrics().horizontalAdvance("0" * _ID_CHARACTERS),
            )
            name = QRectF(inner.left(), inner.top(), width - 8, inner.height())
            painting.text(painter, name, mention.document.id, theme.colours().muted, self.font())
            inner.setLeft(inner.left() + width)
            painting.in_context(painter, inner, inner.left() + inner.width() * 0.44, mention, self.font())
