"""The current line's senses are listed below the page."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from wsd_desk.desk.curating.senses import Sense
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.choice_table import ChoiceTable


class SenseList(ChoiceTable):
    """This lists the selected line's senses with their digits. Those that only its document brings come last."""

    chosen = Signal(str)
    """A sense was double-clicked, or its key was clicked."""

    def __init__(self) -> None:
        super().__init__("Senses of the selected line", lines=1.4)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.senses: Sequence[Sense] = ()

    @property
    def sense(self) -> Sense | None:
        return self.senses[self.row] if 0 <= self.row < len(self.senses) else None

    def show_senses(self, senses: Sequence[Sense]) -> None:
        if senses != self.senses:
            self.senses = senses
            self.reshape(len(senses))
            self.go_to(-1)

    def step(self, by: int) -> None:
        """Select the next or the previous sense, round the ends."""
        if self.senses:
            self.go_to((max(self.row, 0) - 1 if by < 0 else self.row + 1) % len(self.senses))

    def choose(self, row: int, column: int) -> None:
        self.chosen.emit(self.senses[row].concept.id)

    def describe(self, row: int, column: int) -> str:
        sense, concept = self.senses[row], self.senses[row].concept
        return f"{sense.key} {concept.name}, {concept.id}\n{sense.gloss}\n{sense.guideline}".strip()

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        sense, colours, bold = self.senses[row], theme.colours(), theme.scaled(self.font(), bold=True)
        if sense.key:
            painting.keycap(painter, QPointF(area.height() * 0.9, area.center().y()), sense.key, bold)
        inner = area.adjusted(area.height() * 1.7, 0, -8, 0)
        origin, small = inner.adjusted(inner.width() * 0.7, 0, 0, 0), theme.scaled(self.font(), 0.92)
        inner.setWidth(
            inner.width()
            - painting.text(painter, origin, sense.origin, colours.muted, small, painting.RIGHT)
            - 8
        )
        painting.flow(painter, inner, sense.concept.name, colours.text, bold, 10)
        ink = colours.open if sense.guideline else colours.muted
        painting.text(painter, inner, sense.guideline or sense.gloss, ink, small)
