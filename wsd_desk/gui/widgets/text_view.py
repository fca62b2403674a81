"""This module shows a document at reading size, with its mentions marked."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QTextEdit, QToolTip

from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting, plain
from wsd_desk.records import ConceptId, Document, Mention, Span

_MAX_LINE = 125  # characters; longer lines are hard to read
_OUTLINES = {"open": Qt.PenStyle.DashLine, "decided": Qt.PenStyle.NoPen, "removed": Qt.PenStyle.DotLine}
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SWALLOWED = re.compile("\r(?=\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff\ufdd0\ufdd1\ufffc]")


class Positions:
    """This is the one place where a document's offsets (code points) meet Qt's positions (UTF-16 units).

    `shown` has one character for each of the text's, with a blank for any that Qt would drop or act on.
    """

    def __init__(self, text: str) -> None:
        self.shown = _SWALLOWED.sub("\u200b", text)
        self._offsets = [match.start() for match in _ASTRAL.finditer(text)]
        self._positions = [offset + before for before, offset in enumerate(self._offsets)]

    def to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._offsets, offset)

    def from_qt(self, position: int) -> int:
        return position - bisect_left(self._positions, position)


@dataclass(frozen=True, slots=True)
class Mark:
    """A mark is a mention with one of the states that `painting.state_colours` knows."""

    mention: Mention
    state: str
    flagged: bool = False


class TextPane(QTextEdit):
    """This pane holds text to read, without a frame."""

    def __init__(self, name: str, margin: int = 10) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(margin)


class TextView(TextPane):
    """This shows a document. Open mentions are dashed, others have their state's icon, and the current one is boxed."""

    mention_clicked = Signal(object)

    def __init__(self, scale: float = 1.2) -> None:
        super().__init__("Document text", margin=14)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.shown: Document | None = None
        self.marks: Sequence[Mark] = ()
        self.current: Mention | None = None
        self.underlined: Sequence[Span] = ()
        self.context: Mapping[Span, ConceptId] = {}
        """These unambiguous concepts are shaded. A tooltip names each, through `name_of`."""
        self.name_of: Callable[[ConceptId], str] = str
        self._scale, self._strong = scale, False
        self._positions = Positions("")

    def show_document(self, document: Document | None) -> None:
        if document != self.shown:
            self.shown, self.marks, self.current, self.underlined = document, (), None, ()
            self.lay_out()

    def lay_out(self) -> None:
        """Set the text afresh, in the present font."""
        self._positions = Positions(self.shown.text if self.shown else "")
        self.document().setDefaultFont(theme.scaled(self.font(), self._scale))
        self.setCurrentCharFormat(QTextCharFormat())
        self.setPlainText(self._positions.shown)
        spacing = QTextBlockFormat()
        spacing.setLineHeight(135, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        self._cursor((0, len(self._positions.shown))).mergeBlockFormat(spacing)
        if self.shown and self.shown.title_end:
            title = QTextCharFormat()
            title.setFontWeight(600)
            self._cursor((0, self.shown.title_end)).mergeCharFormat(title)

    def show_marks(self, marks: Sequence[Mark], current: Mention | None) -> None:
        moved = current != self.current
        self.marks, self.current = marks, current
        if current and moved:
            self.underlined = ()
            self.setTextCursor(self._cursor((current.start, current.start)))
            self._scroll_to_cursor()
        self.viewport().update()

    def underline(self, spans: Sequence[Span], strong: bool) -> None:
        self.underlined, self._strong = spans, strong
        self.viewport().update()

    def selected_span(self) -> Span | None:
        """Return the selection without the white space at its ends."""
        cursor, text = self.textCursor(), self.shown.text if self.shown else ""
        start, end = map(self._positions.from_qt, (cursor.selectionStart(), cursor.selectionEnd()))
        selected = text[start:end]
        start += len(selected) - len(selected.lstrip())
        return (start, start + len(selected.strip())) if selected.strip() else None

    def select_by_keyboard(self) -> None:
        flag = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flag.TextSelectableByMouse | flag.TextSelectableByKeyboard)
        self.setFocus()

    def boxes(self, span: Span) -> Iterator[QRectF]:
        """Find a span in the viewport, as a box for each line that it touches."""
        start, end = map(self._positions.to_qt, span)
        block = self.document().findBlock(start)
        while block.isValid() and block.position() < end:
            corner = self.document().documentLayout().blockBoundingRect(block).topLeft()
            corner -= QPointF(0, self.verticalScrollBar().value())
            first, last = max(start - block.position(), 0), min(end - block.position(), block.length() - 1)
            layout = block.layout()
            while first < last and (line := layout.lineForTextPosition(first)).isValid():
                stop = min(last, line.textStart() + line.textLength())
                left, right = sorted(line.cursorToX(at)[0] for at in (first, stop))  # type: ignore[index]
                yield QRectF(left, line.y(), right - left, line.height()).translated(corner)
                first = max(stop, first + 1)
            block = block.next()

    def paintEvent(self, event: QPaintEvent) -> None:
        top, bottom = self._offset_at(QPoint(0, 0)), self._offset_at(self.viewport().rect().bottomRight())
        with painting.smooth(self.viewport()) as painter:
            for span in self.context:
                for box in self.boxes(span) if span[1] >= top and span[0] <= bottom else ():
                    painting.box(painter, box, theme.colours().window, theme.colours().line, radius=3)
            for mark in self.marks:
                if mark.mention.end >= top - _MAX_LINE and mark.mention.start <= bottom + _MAX_LINE:
                    self._paint_mark(painter, mark)
            ink = QColor(theme.colours().accent)
            ink.setAlphaF(1 if self._strong else 0.45)
            painter.setPen(QPen(ink, 2 if self._strong else 1))
            for span in self.underlined:
                for box in self.boxes(span):
                    painter.drawLine(box.bottomLeft(), box.bottomRight())
        super().paintEvent(event)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        offset = self._offset_at(event.pos())
        names = [self.name_of(id_) for (start, end), id_ in self.context.items() if start <= offset <= end]
        QToolTip.showText(event.globalPos(), plain.tooltip("\n".join(names)), self)
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        widest = _MAX_LINE * self.fontMetrics().averageCharWidth() * self._scale
        self.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)
        self.setLineWrapColumnOrWidth(min(self.viewport().width(), int(widest)))
        super().resizeEvent(event)
        if self.current:
            self._scroll_to_cursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() != Qt.MouseButton.LeftButton or self.textCursor().hasSelection():
            return
        offset = self._offset_at(event.position().toPoint())
        hit = [m.mention for m in self.marks if any(start <= offset <= end for start, end in m.mention.spans)]
        if hit:  # further clicks go round mentions that overlap
            following = hit.index(self.current) + 1 if self.current in hit else 0
            self.mention_clicked.emit(hit[following % len(hit)])

    def _paint_mark(self, painter: QPainter, mark: Mark) -> None:
        colours = theme.colours()
        ink, fill = painting.state_colours(mark.state)
        if self.current and mark.mention.key == self.current.key:
            pen, fill = QPen(QColor(colours.accent), 2), colours.accent_fill
        else:
            pen = QPen(QColor(ink), 1, _OUTLINES.get(mark.state, Qt.PenStyle.SolidLine))
        boxes = [box.adjusted(-1.5, -1, 1.5, 1) for span in mark.mention.spans for box in self.boxes(span)]
        painter.setPen(pen)
        painter.setBrush(QColor(fill))
        for box in boxes:
            painter.drawRoundedRect(box, 3, 3)
        if boxes and mark.state != "open":
            painting.state_icon(painter, boxes[-1].topRight(), boxes[-1].height() * 0.24, mark.state)
        if boxes and mark.flagged:
            painting.flag(painter, boxes[0].topLeft(), boxes[0].height() * 0.28)

    def _scroll_to_cursor(self) -> None:
        """Keep a line of context above and below the current mention."""
        self.ensureCursorVisible()
        line, bar = self.cursorRect(), self.verticalScrollBar()
        if line.top() < 1.5 * line.height() or line.bottom() > self.viewport().height() - 1.5 * line.height():
            bar.setValue(bar.value() + line.center().y() - self.viewport().height() // 2)

    def _offset_at(self, point: QPoint) -> int:
        return self._positions.from_qt(self.cursorForPosition(point).position())

    def _cursor(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._positions.to_qt(span[0]))
        cursor.setPosition(self._positions.to_qt(span[1]), QTextCursor.MoveMode.KeepAnchor)
        return cursor
