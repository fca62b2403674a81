"""A page of a term's concordance is painted here, and its lines are selected by keys and mouse."""

import string
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)

from wsd_desk.desk import Desk
from wsd_desk.desk.curating.concordance import MAX_LINES, ConcordanceLine, GroupKind, LineGroup
from wsd_desk.desk.curating.lines import LineSelection, open_among
from wsd_desk.desk.curating.senses import Sense
from wsd_desk.desk.curating.states import state_text, status_of, status_text
from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.painted_table import PaintedTable
from wsd_desk.phrases import shortened, single_spaced

LETTERS = string.ascii_lowercase
"""These keys select the lines, from the top."""

_SHIFT, _CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_TIGHT, _ROOMY = 1.5, 2.0  # a row's height in lines of text
_FULL_PAGE = MAX_LINES + 4  # rows, with the usual headings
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
    selected = Signal()
    opened = Signal()
    """A line was double-clicked."""

    def __init__(self, desk: Desk) -> None:
        super().__init__("Concordance", lines=_TIGHT)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.lines: list[ConcordanceLine] = []
        self.groups: Sequence[range] = ()
        self.selection = LineSelection()
        self.painted = False
        self._desk = desk
        self._rows: list[LineGroup | int] = []
        self._senses: dict[str, Sense] = {}
        self._headed, self._longest_id = True, ""
        self._layout: object = None
        self._looks: list[object] = []
        self._dragging = False
        self._wheel = 0

    @property
    def room(self) -> int:
        return max(2, self.viewport().height() // self.row_height)

    @property
    def place(self) -> int | None:
        """This is the current line's place on the page."""
        return self.selection.current

    @property
    def selected_lines(self) -> list[ConcordanceLine]:
        return [self.lines[place] for place in self.selection.places]

    def show_lines(
        self, lines: list[ConcordanceLine], groups: Sequence[range], senses: dict[str, Sense], *, headed: bool
    ) -> None:
        """Show lines in groups. Without headings, each line has its suggestion beside it."""
        self.painted &= {line.mention.key for line in lines} <= {line.mention.key for line in self.lines}
        self.lines, self.groups, self._senses, self._headed, self._rows = lines, groups, senses, headed, []
        self._longest_id = max((line.mention.document.id for line in lines), key=len, default="")
        self._layout = headed, groups, self._longest_id
        for group in groups:
            self._rows += [lines[group.start].group, *group] if headed else group
        if len(self._rows) != len(self._looks):
            self.reshape(len(self._rows))
        self.selection.clip(len(lines))
        self._show_selection()

    # Selecting

    def rest_on(self, place: int) -> None:
        """Make a line current unasked, or none if the page has no such place."""
        self.selection.rest_on(place if 0 <= place < len(self.lines) else None)
        self._show_selection()

    def select(self, places: Iterable[int], *, toggle: bool = False) -> None:
        if places := [place for place in places if place < len(self.lines)]:
            self.selection.toggle(places) if toggle else self.selection.pick(places)
        elif not toggle:
            self.selection.rest_on(None)
        self._show_selection()

    def select_all(self) -> None:
        self.select(open_among(self._desk, self.lines, range(len(self.lines))))

    def select_group(self) -> None:
        if self.place is not None:
            self.select(open_among(self._desk, self.lines, self._group_of(self.place)))

    def select_document(self) -> None:
        """Select the lines that have the current one's document."""
        if self.place is not None:
            document = self.lines[self.place].mention.document
            alike = (place for place, line in enumerate(self.lines) if line.mention.document == document)
            self.select(open_among(self._desk, self.lines, alike))

    def _group_of(self, place: int) -> range:
        return next(group for group in self.groups if place in group)

    def _go(self, place: int, *, extend: bool) -> None:
        self.selection.extend_to(place) if extend else self.selection.pick([place])
        self._show_selection()

    def _show_selection(self) -> None:
        self.go_to(-1 if self.place is None else self._rows.index(self.place))
        looks = list(map(self._look, self._rows))
        for row, (look, before) in enumerate(zip_longest(looks, self._looks)):
            if look != before:
                self.update_row(row)
        self._looks = looks
        self.selected.emit()

    def _look(self, entry: LineGroup | int) -> object:
        """Give all that a row's picture depends on, so that a key paints only the rows that it has changed."""
        if isinstance(entry, LineGroup):
            return entry, self._senses.get(entry.concept)
        line, chosen = self.lines[entry], self.selection.places
        of_current = (
            self.place is not None and self.lines[self.place].mention.document == line.mention.document
        )
        selected = entry in chosen and (entry == self.place, len(chosen))
        return entry, line.mention, line.state.flag, self._tag(line), selected, of_current, self._layout

    def _places_at(self, point: QPoint) -> list[int]:
        """Give the line at a point, or the lines of the heading there."""
        if (row := self.rowAt(point.y())) < 0:
            return []
        if isinstance(entry := self._rows[row], int):
            return [entry]
        group = next(group for group in self.groups if group.start == self._rows[row + 1])
        return open_among(self._desk, self.lines, group)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        letter, held, last = event.text().lower(), event.modifiers(), len(self.lines) - 1
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        end = {Qt.Key.Key_Home: 0, Qt.Key.Key_End: last}.get(Qt.Key(event.key()))
        if len(letter) == 1 and letter in LETTERS and not held & (_CTRL | Qt.KeyboardModifier.AltModifier):
            if not event.isAutoRepeat():
                self.select([LETTERS.index(letter)], toggle=bool(held & _SHIFT))
        elif self.lines and end is not None:
            self._go(end, extend=bool(held & _SHIFT))
        elif self.lines and step:
            place = (0 if step > 0 else last) if self.place is None else max(0, min(last, self.place + step))
            if held & _CTRL:
                place = self._group_of(place)[-1 if step > 0 else 0]
            self._go(place, extend=bool(held & _SHIFT))
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        places, held = self._places_at(event.position().toPoint()), event.modifiers()
        self._dragging = bool(places) and event.button() == Qt.MouseButton.LeftButton
        if self._dragging and held & _SHIFT:
            self._go(places[-1], extend=True)
        elif self._dragging:
            self.select(places, toggle=bool(held & _CTRL))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(int(event.position().y()))
        place = self._rows[row] if row >= 0 and self._dragging and not event.modifiers() & _CTRL else None
        if isinstance(place, int) and place != self.place:
            self._go(place, extend=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        unheld = event.button() == Qt.MouseButton.LeftButton and not event.modifiers() & (_SHIFT | _CTRL)
        row = self.rowAt(int(event.position().y()))
        if unheld and row >= 0 and self._rows[row] == self.place:
            self.opened.emit()
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Offer the menu of the selection, if the pointer is on it, and else of what is under the pointer."""
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            if not (places := self._places_at(event.pos())):
                return
            if len(places) > 1 or places[0] not in self.selection.places:
                self.select(places)
        self.menu_wanted.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        if abs(self._wheel) >= 120:  # one notch
            self.turned.emit(-1 if self._wheel > 0 else 1)
            self._wheel = 0

    # Showing

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()

    def _fit_rows(self) -> None:
        """Spread a full page over a tall window, and leave the rest of it to the document."""
        unit = self.fontMetrics().height()
        self.setMaximumHeight(round(unit * _ROOMY) * _FULL_PAGE)
        self.set_row_lines(max(_TIGHT, min(_ROOMY, self.viewport().height() // _FULL_PAGE / unit)))
        self.resized.emit()

    def describe(self, row: int, column: int) -> str:
        entry = self._rows[row]
        if isinstance(entry, LineGroup):
            return " · ".join(filter(None, self._heading(entry)))
        line, document = self.lines[entry], self.lines[entry].mention.document
        title = shortened(single_spaced(document.text[: document.title_end]), 120)
        suggestion = "" if self._headed else " · ".join(filter(None, self._heading(line.group)))
        about = document.id, title, state_text(self._desk, line.state), suggestion
        chosen = " (selected)" * (entry in self.selection.places)
        context = line.mention.in_context(painting.CONTEXT)
        return f"{LETTERS[entry]}{chosen}: {context}\n{' · '.join(filter(None, about))}"

    def paint_current(self, painter: QPainter, area: QRectF) -> None:
        """The selection is painted with the lines."""

    def paint_all(self, painter: QPainter) -> None:
        super().paint_all(painter)
        self.painted = True

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        entry = self._rows[row]
        if isinstance(entry, LineGroup):
            self._paint_heading(painter, area, entry)
        else:
            self._paint_line(painter, area, entry)

    def _heading(self, group: LineGroup) -> tuple[str, str]:
        sense = self._senses.get(group.concept)
        return sense.concept.name if sense else group.concept, _KINDS[group.kind]

    def _paint_heading(self, painter: QPainter, area: QRectF, group: LineGroup) -> None:
        colours, bold = theme.colours(), theme.scaled(self.font(), bold=True)
        doubtful = group.kind is GroupKind.DOUBTFUL
        inks = {GroupKind.SUGGESTED: colours.accent, GroupKind.DOUBTFUL: colours.open}
        ink = inks.get(group.kind, colours.muted)
        painter.fillRect(area, QColor(colours.open_fill if doubtful else colours.window))
        unit = self.fontMetrics().height()
        if (sense := self._senses.get(group.concept)) and sense.key:
            painting.keycap(painter, QPointF(unit * 1.5, area.center().y()), sense.key, bold, ink)
        name, kind = self._heading(group)
        inner = area.adjusted(unit * 2.85, 0, -8, 0)
        used = painting.text(painter, inner, name, colours.text, bold)
        painting.text(painter, inner.adjusted(used and used + 12, 0, 0, 0), kind, ink, self.font())

    def _paint_line(self, painter: QPainter, area: QRectF, place: int) -> None:
        colours, font, line = theme.colours(), self.font(), self.lines[place]
        small, bold, unit = (
            theme.scaled(font, 0.9),
            theme.scaled(font, bold=True),
            self.fontMetrics().height(),
        )
        chosen = self.selection.places
        if place == self.place:
            super().paint_current(painter, area)
        elif place in chosen:
            painter.fillRect(area, QColor(colours.accent_fill))
        if not self._headed and place and place == self._group_of(place).start:
            painter.fillRect(QRectF(area.left(), area.top(), area.width(), 1), QColor(colours.line))
        key = QRectF(unit * 0.75, area.top(), unit * 1.5, area.height())
        if place in chosen and len(chosen) > 1:
            painting.box(painter, key.adjusted(3, 2, -3, -2), colours.accent)
        ink = colours.on_accent if place in chosen and len(chosen) > 1 else colours.accent
        painting.text(painter, key, LETTERS[place], ink, bold, painting.CENTRE)
        if line.state.flag:
            painting.flag(painter, QPointF(key.right(), key.center().y()), unit * 0.33)

        inner = area.adjusted(unit * 2.85, 0, -8, 0)
        id_width = self.fontMetrics().horizontalAdvance(self._longest_id)
        source = inner.adjusted(inner.width() - min(id_width, inner.width() * 0.15), 0, 0, 0)
        current = self.place is not None and self.lines[self.place].mention.document == line.mention.document
        ink = colours.accent if current else colours.muted
        painting.text(painter, source, line.mention.document.id, ink, small, painting.RIGHT)
        inner.setRight(source.left() - 8)
        middle = inner.left() + inner.width() * (0.46 if self._headed else 0.38)
        if tag := self._tag(line):
            room = inner.adjusted(inner.width() * 0.74, 0, 0, 0)
            inner.setRight(inner.right() - painting.pill(painter, room, *tag, small))
        painting.in_context(painter, inner, middle, line.mention, font)

    def _tag(self, line: ConcordanceLine) -> tuple[str, str, str] | None:
        """Give the words, ink and fill of a line's decision or, where no heading has it, of its suggestion."""
        state, gold, colours = status_of(self._desk, line.state), line.state.gold, theme.colours()
        if state != "open":
            words = f"✓ {decision_text(gold)}" if gold else status_text(self._desk, line.state)
            return words, *painting.state_colours(state)
        if self._headed:
            return None
        if not line.suggested:
            blind = line.group.kind is GroupKind.BLIND
            return "blind" if blind else "no suggestion", colours.muted, colours.window
        sense = self._senses.get(line.suggested)
        words = f"{sense.key} {sense.concept.name}" if sense else line.suggested
        if line.group.kind is GroupKind.DOUBTFUL:
            return f"? {words}", colours.open, colours.open_fill
        return words, colours.accent, colours.window
