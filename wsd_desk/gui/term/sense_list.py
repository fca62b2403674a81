"""A term's senses are listed with their digits beside its concordance."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from wsd_desk.desk.curating.senses import Sense
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.painted_table import PaintedTable


class SenseList(PaintedTable):
    def __init__(self) -> None:
        super().__init__("Senses of the term")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.senses: Sequence[Sense] = ()

    def show_senses(self, senses: Sequence[Sense]) -> None:
        if senses != self.senses:
            self.senses = senses
            self.reshape(len(senses))

    def describe(self, row: int, column: int) -> str:
        sense, concept = self.senses[row], self.senses[row].concept
        return f"{sense.key} {concept.name}, {concept.id}\n{sense.gloss}\n{sense.guideline}".strip()

    def paint_current(self, painter: QPainter, area: QRectF) -> None:
        """A click decides; nothing stays selected."""

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        sense, colours, bold = self.senses[row], theme.colours(), theme.scaled(self.font(), bold=True)
        if sense.key:
            painting.keycap(painter, QPointF(area.height() * 0.9, area.center().y()), sense.key, bold)
        inner = area.adjusted(area.height() * 1.7, 0, -8, 0)
        painting.flow(painter, inner, sense.concept.name, colours.text, bold, 10)
        ink = colours.open if sense.guideline else colours.muted
        painting.text(painter, inner, sense.guideline or sense.gloss, ink, theme.scaled(self.font(), 0.92))
