"""The document's annotations are listed by kind, with a row for each thing that is said of a term."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QShowEvent

from wsd_desk.desk.curating.marks import Mark, annotations
from wsd_desk.gui import tasks, theme
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.marks import colours_of, kind_colours, label_of
from wsd_desk.gui.widgets.painted_table import PaintedTable
from wsd_desk.records import Mention

_NEEDS_A_LOOK = "Needs a look"
_ROOM_FOR_IDS, _MAX_WORDS_WIDTH = 32, 18  # in lines of text


class AnnotationList(PaintedTable):
    """Its headings are the key to the text's colours. Each click on a row goes to that row's next mention."""

    mention_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Annotations of the document", lines=1.45)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the digit keys with the grid
        self.placeholder = "Nothing is marked."
        self.rows: list[str | list[Mark]] = []
        self._marks: Sequence[Mark] = ()
        self._listed: Sequence[Mark] = ()
        self._current: Mention | None = None
        self._soon = tasks.Afterwards(self, self._list)
        self.picked.connect(self._pick)

    def show_marks(self, marks: Sequence[Mark], current: Mention | None) -> None:
        if marks is not self._marks or current != self._current:
            self._marks, self._current = marks, current
            if self.isVisible():
                self._soon.start()

    def _list(self) -> None:
        marks, current = self._marks, self._current
        if marks != self._listed:
            self.rows, self._listed, heading = [], marks, None
            for same in annotations(marks):
                title = _NEEDS_A_LOOK if same[0].needs_a_look else same[0].kind or "Other"
                self.rows += [same] if title == heading else [heading := title, same]
            self.reshape(len(self.rows))
        place = (
            bisect_left(marks, current.spans, key=lambda mark: mark.mention.spans) if current else len(marks)
        )
        says = marks[place].says if place < len(marks) else None
        listed = (n for n, same in enumerate(self.rows) if not isinstance(same, str) and same[0].says == says)
        self.go_to(next(listed, -1))

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def describe(self, row: int, column: int) -> str:
        if isinstance(same := self.rows[row], str):
            return same
        mark, state = same[0], "suggested" if same[0].suggested else same[0].state
        return (
            f"{mark.mention.text} ×{len(same)}, {state}: {label_of(mark)} {' '.join(mark.concepts)}".strip()
        )

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        colours, font, same, unit = theme.colours(), self.font(), self.rows[row], self.fontMetrics().height()
        inner, small = area.adjusted(12, 0, -8, 0), theme.scaled(font, 0.92)
        if isinstance(same, str):
            plain_ones = {
                _NEEDS_A_LOOK: painting.state_colours("open"),
                "Other": (colours.muted, colours.window),
            }
            ink, fill = plain_ones.get(same) or kind_colours(same)
            painter.fillRect(area, QColor(fill))
            painting.text(painter, inner, same, ink, theme.scaled(small, bold=True))
            return
        mark = same[0]
        painting.state_icon(painter, QPointF(inner.left() + 5, inner.center().y()), unit * 0.3, mark.state)
        inner.setLeft(inner.left() + unit + 2)
        if area.width() > _ROOM_FOR_IDS * unit:
            ids = QRectF(inner.right() - 9 * unit, inner.top(), 9 * unit, inner.height())
            painting.text(painter, ids, " ".join(mark.concepts), colours.muted, small, painting.RIGHT)
            inner.setRight(ids.left() - 8)
        width = min(inner.width() * 0.45, _MAX_WORDS_WIDTH * unit)
        words = QRectF(inner.left(), inner.top(), width, inner.height())
        if same[1:]:
            taken = painting.text(painter, words, f"×{len(same)}", colours.muted, small, painting.RIGHT)
            words.setWidth(words.width() - taken - 4)
        painting.text(painter, words, mark.mention.text, colours.text, font)
        inner.setLeft(inner.left() + width + 10)
        small.setItalic(mark.state == "open")
        painting.text(painter, inner, label_of(mark), colours_of(mark)[0], small)

    def _pick(self, row: int) -> None:
        if not isinstance(same := self.rows[row], str):
            spans, current = [mark.mention.spans for mark in same], self._current and self._current.spans
            self.mention_picked.emit(
                same[(spans.index(current) + 1) % len(same) if current in spans else 0].mention
            )
