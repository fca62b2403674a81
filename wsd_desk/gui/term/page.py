"""A page of a term's concordance is painted here, and the list of senses beside it."""

import string
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent, QWheelEvent

from wsd_desk.desk import Desk
from wsd_desk.desk.curating.concordance import ConcordanceLine, GroupKind, LineGroup
from wsd_desk.desk.curating.senses import Sense
from wsd_desk.desk.curating.states import state_text, status_of, status_text
from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.painted_table import PaintedTable
from wsd_desk.phrases import single_spaced

LETTERS = string.ascii_letters
"""These keys select the lines, from the top."""

_CONTEXT = 160  # characters on each side; more than a screen shows
_KINDS = {
    GroupKind.SUGGESTED: "suggested",
    GroupKind.DOUBTFUL: "doubtful: read these closely",
    GroupKind.UNRANKED: "No suggestion: choose each by its digit, or search with /",
    GroupKind.BLIND: "Served blind: choose each by its digit",
    GroupKind.ANSWERED: "answered",
}


class TermPage(PaintedTable):
    """A page never scrolls, so it is exactly what is on screen. Its rows are lines, and a heading above each group."""

    resized = Signal()
    turned = Signal(int)
    """The wheel was turned a notch, forwards (1) or back (-1)."""

    def __init__(self, desk: Desk) -> None:
        super().__init__("Concordance", lines=1.5)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.lines: list[ConcordanceLine] = []
        self.painted = False
        self._desk = desk
        self._rows: list[LineGroup | int] = []
        self._senses: dict[str, Sense] = {}
        self._wheel = 0

    @property
    def room(self) -> int:
        return max(2, min(len(LETTERS), self.viewport().height() // self.row_height))

    @property
    def place(self) -> int | None:
        """This is the selected line's place on the page."""
        row = self._rows[self.row] if 0 <= self.row < len(self._rows) else None
        return row if isinstance(row, int) else None

    def show_lines(self, lines: list[ConcordanceLine], senses: dict[str, Sense]) -> None:
        self.painted &= {line.mention.key for line in lines} <= {line.mention.key for line in self.lines}
        self.lines, self._senses, self._rows = lines, senses, []
        for place, line in enumerate(lines):
            self._rows += [place] if place and line.group == lines[place - 1].group else [line.group, place]
        self.reshape(len(self._rows))

    def select(self, place: int) -> None:
        """Select a line, or none if the page has no such place."""
        self.go_to(self._rows.index(place) if 0 <= place < len(self.lines) else -1)

    def describe(self, row: int, column: int) -> str:
        entry = self._rows[row]
        if isinstance(entry, LineGroup):
            return " · ".join(filter(None, self._heading(entry)))
        line = self.lines[entry]
        state = state_text(self._desk, line.state)
        return f"{LETTERS[entry]}: {line.mention.in_context(_CONTEXT)}\n{line.mention.document.id} · {state}"

    def paint_all(self, painter: QPainter) -> None:
        super().paint_all(painter)
        self.painted = True

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        entry = self._rows[row]
        if isinstance(entry, LineGroup):
            self._paint_heading(painter, area, entry)
        else:
            self._paint_line(painter, area, entry)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        if step is None:
            super().keyPressEvent(event)
        elif self.place is None:
            self.select(0 if step > 0 else len(self.lines) - 1)
        elif 0 <= self.place + step < len(self.lines):
            self.select(self.place + step)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        if abs(self._wheel) >= 120:  # one notch
            self.turned.emit(-1 if self._wheel > 0 else 1)
            self._wheel = 0

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def _heading(self, group: LineGroup) -> tuple[str, str]:
        sense = self._senses.get(group.concept)
        return sense.concept.name if sense else group.concept, _KINDS[group.kind]

    def _paint_heading(self, painter: QPainter, area: QRectF, group: LineGroup) -> None:
        colours, bold = theme.colours(), theme.scaled(self.font(), bold=True)
        doubtful = group.kind is GroupKind.DOUBTFUL
        inks = {GroupKind.SUGGESTED: colours.accent, GroupKind.DOUBTFUL: colours.open}
        ink = inks.get(group.kind, colours.muted)
        painter.fillRect(area, QColor(colours.open_fill if doubtful else colours.window))
        if (sense := self._senses.get(group.concept)) and sense.key:
            painting.keycap(painter, QPointF(area.height(), area.center().y()), sense.key, bold, ink)
        name, kind = self._heading(group)
        inner = area.adjusted(area.height() * 1.9, 0, -8, 0)
        used = painting.text(painter, inner, name, colours.text, bold)
        painting.text(painter, inner.adjusted(used and used + 12, 0, 0, 0), kind, ink, self.font())

    def _paint_line(self, painter: QPainter, area: QRectF, place: int) -> None:
        colours, font, line = theme.colours(), self.font(), self.lines[place]
        mention, text, small = line.mention, line.mention.document.text, theme.scaled(font, 0.9)
        state, bold = status_of(self._desk, line.state), theme.scaled(font, bold=True)
        key = QRectF(area.height() / 2, area.top(), area.height(), area.height())
        painting.text(painter, key, LETTERS[place], colours.accent, bold, painting.CENTRE)
        inner = area.adjusted(area.height() * 1.9, 0, -8, 0)
        middle = inner.left() + inner.width() * 0.46
        if line.state.flag:
            painting.flag(painter, QPointF(key.right(), key.center().y()), key.height() * 0.22)
        if state != "open":
            gold = line.state.gold
            words = f"✓ {decision_text(gold)}" if gold else status_text(self._desk, line.state)
            tag = inner.adjusted(inner.width() * 0.7, 0, 0, 0)
            taken = painting.pill(painter, tag, words, *painting.state_colours(state), small)
            inner.setRight(inner.right() - taken)

        painter.setFont(font)
        metrics, gap = painter.fontMetrics(), painter.fontMetrics().horizontalAdvance(" ")
        before, after = text[max(0, mention.start - _CONTEXT) : mention.start], text[mention.end :][:_CONTEXT]
        left = inner.adjusted(0, 0, middle - inner.right() - gap * before[-1:].isspace(), 0)
        painter.setPen(QColor(colours.text))
        shown = metrics.elidedText(single_spaced(before), Qt.TextElideMode.ElideLeft, int(left.width()))
        painter.drawText(left, painting.RIGHT, shown)
        inner.setLeft(middle)
        painting.flow(painter, inner, mention.text, colours.accent, bold, gap * after[:1].isspace())
        painting.text(painter, inner, after, colours.text, font)


class SenseList(PaintedTable):
    """This lists the selected line's senses with their digits. Those that only its document brings come last."""

    def __init__(self) -> None:
        super().__init__("Senses of the selected line", lines=1.4)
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
        origin, small = inner.adjusted(inner.width() * 0.7, 0, 0, 0), theme.scaled(self.font(), 0.92)
        inner.setWidth(
            inner.width()
            - painting.text(painter, origin, sense.origin, colours.muted, small, painting.RIGHT)
            - 8
        )
        painting.flow(painter, inner, sense.concept.name, colours.text, bold, 10)
        ink = colours.open if sense.guideline else colours.muted
        painting.text(painter, inner, sense.guideline or sense.gloss, ink, small)
