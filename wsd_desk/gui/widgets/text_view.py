"""This module shows a document at reading size, with its mentions marked."""

import re
import time
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QMouseEvent,
    QPaintEvent,
    QPen,
    QRegion,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QTextEdit, QToolTip

from wsd_desk.desk.curating.marks import Mark
from wsd_desk.desk.curating.selecting import sentence_around, snapped
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.marks import PAD, MarkPainter, Placed, padding
from wsd_desk.phrases import undirected
from wsd_desk.records import ConceptId, Document, Mention, Span
from wsd_desk.sections import Outline

_MAX_GAP = 6  # half lines, between two paragraphs
_MAX_LINE = 150  # characters; longer lines are hard to read
_LONG_PARAGRAPH, _PIECE = 6000, 1500  # characters; Qt lays a paragraph out whole, whatever changes in it
_PADDED_BEYOND = 2500  # characters before and after the screen
_LABEL_SCALE = 0.76
_HEADING_SCALES = 1.3, 1.1, 1.0  # by level
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_SWALLOWED = re.compile("\r(?=\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff\ufdd0\ufdd1\ufffc]")


class Positions:
    """This is the one place where a document's offsets (code points) meet Qt's positions (UTF-16 units).

    `shown` has one character for each of the text's, with a blank for any that Qt would drop or act on.
    """

    def __init__(self, text: str, paragraphs: Iterable[int] = ()) -> None:
        """The space before each of the `paragraphs` is shown as a line break, as are some in a very long one."""
        cuts = [0, *(at for at in sorted(paragraphs) if text[at - 1 : at] == " "), len(text) + 1]
        broken = "\n".join([text[start : end - 1] for start, end in pairwise(cuts)])
        broken = "\n".join(map(_in_pieces, broken.split("\n")))
        self.shown = undirected(_SWALLOWED.sub("\u200b", broken), "\u200b")
        self._offsets = [match.start() for match in _ASTRAL.finditer(text)]
        self._positions = [offset + before for before, offset in enumerate(self._offsets)]

    def to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._offsets, offset)

    def from_qt(self, position: int) -> int:
        return position - bisect_left(self._positions, position)


def _in_pieces(paragraph: str) -> str:
    """Turn a space into a line break now and then, where possible after a sentence, if a paragraph is very long."""
    pieces, start = [], 0
    while len(paragraph) > _LONG_PARAGRAPH and len(paragraph) > start + 2 * _PIECE:
        stop = paragraph.find(". ", start + _PIECE, start + 2 * _PIECE)
        if (space := stop + 1 if stop >= 0 else paragraph.find(" ", start + _PIECE)) < 0:
            break
        pieces.append(paragraph[start:space])
        start = space + 1
    return "\n".join([*pieces, paragraph[start:]])


def _legible_part(label: QRectF) -> QRectF:
    """A label can be read although the pane's edge cuts off its descenders."""
    return label.adjusted(1, 0, -1, -label.height() * 0.3)


class TextPane(QTextEdit):
    """This pane holds text to read, without a frame."""

    def __init__(self, name: str, margin: int = 10) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(margin)
        option = self.document().defaultTextOption()
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)  # even if a Hebrew or Arabic word comes first
        self.document().setDefaultTextOption(option)


class TextView(TextPane):
    """This shows a document with its marks and, if it is `labelled`, each mark's label beneath it."""

    mention_clicked = Signal(object)
    menu_wanted = Signal(object, QPoint)
    """This carries the mention under a right click, or None, and the place on the screen."""

    def __init__(self, scale: float = 1.2) -> None:
        super().__init__("Document text", margin=12)
        self.shown: Document | None = None
        self.outline = Outline()
        self.marks: Sequence[Mark] = ()
        self.current: Mention | None = None
        self.underlined: Sequence[Span] = ()
        self.hits: Sequence[Span] = ()
        self._hit_at_hand: Span | None = None
        self.context: Mapping[Span, ConceptId] = {}
        """These unambiguous concepts are shaded, from the next repaint on."""
        self.card_of: Callable[[Mark | ConceptId], str] = lambda _: ""
        """This gives the tooltip of a mark, or of a shaded concept."""
        self.scale, self.labelled = scale, False
        """Call `lay_out` after changing either."""
        self.suggestions_painted: dict[tuple[Span, ...], tuple[ConceptId, float]] = {}
        """For each mention of this document, this has the suggestion that was last on screen, and since when."""
        self._strong, self._still, self._longest = False, False, 0
        self._positions = Positions("")
        self._painter = MarkPainter(self.font())
        self._padding: dict[int, float] = {}
        self._padded: set[tuple[Span, ...]] = set()
        self._padded_range: Span = 0, 0
        self._outlines: dict[tuple[Span, ...], list[QRectF]] = {}
        self.verticalScrollBar().valueChanged.connect(lambda: self._pad(self.on_screen()))

    def show_document(
        self, document: Document | None, marks: Sequence[Mark] = (), current: Mention | None = None
    ) -> None:
        """Show a document with its marks, which are in reading order."""
        if document == self.shown:
            self.show_marks(marks, current)
            return
        self.shown, self.marks, self.current, self.underlined = document, marks, current, ()
        self.suggestions_painted, self.hits, self._hit_at_hand = {}, (), None
        self._longest = max((mark.mention.end - mark.mention.start for mark in marks), default=0)
        self.lay_out()

    def lay_out(self) -> None:
        """Set the text afresh, in the present font."""
        self.document().setLayoutEnabled(False)  # or each step would lay it out
        self.outline = outline = Outline.of(self.shown) if self.shown else Outline()
        breaks = {*outline.paragraphs, *(section.start for section in outline.sections)}
        if self.shown and outline.sections and self.shown.title_end:
            breaks.add(self.shown.title_end + 1)
        self._positions = Positions(self.shown.text if self.shown else "", breaks)
        self._padding, self._padded, self._outlines = {}, set(), {}
        font = theme.scaled(self.font(), self.scale)
        self._painter = MarkPainter(theme.scaled(font, _LABEL_SCALE))
        self.document().setDefaultFont(font)
        self.setCurrentCharFormat(QTextCharFormat())
        self.setPlainText(self._positions.shown)
        spacing, line = QTextBlockFormat(), QFontMetricsF(font).height()
        gap = self._painter.label_height + line * 0.25 if self.labelled else line * 0.35
        spacing.setLineHeight(round(gap), QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        if outline.sections and "\n\n" not in self._positions.shown:  # else empty lines part the paragraphs
            spacing.setBottomMargin(line * 0.5)
        whole = self._cursor((0, len(self._positions.shown)))
        whole.beginEditBlock()
        whole.mergeBlockFormat(spacing)
        if self.shown and self.shown.title_end:
            title = QTextCharFormat()
            title.setFontWeight(600)
            self._cursor((0, self.shown.title_end)).mergeCharFormat(title)
        for start, end, level in outline.sections:
            heading, above = QTextCharFormat(), QTextBlockFormat()
            heading.setFont(theme.scaled(font, _HEADING_SCALES[min(level, 3) - 1], bold=True))
            heading.setFontItalic(level > 2)
            above.setTopMargin(line * (1.4 if level == 1 else 0.9))
            self._cursor((start, start)).mergeBlockFormat(above)
            self._cursor((start, end)).mergeCharFormat(heading)
        whole.endEditBlock()
        self._fit_lines()
        self._make_room((self.current.start, self.current.end) if self.current else (0, 0))
        self.document().setLayoutEnabled(True)
        self.verticalScrollBar().setValue(0)
        self._go_to_current()
        self._pad(self.on_screen())
        self.viewport().update()

    def show_marks(self, marks: Sequence[Mark], current: Mention | None) -> None:
        """Paint again the lines on which a mark has changed. Only the marks near the screen are looked at."""
        moved = (current and current.key) != (self.current and self.current.key)
        touched = [each.spans for each in (self.current, current) if each and moved]
        before, self.marks, self.current = self.marks, marks, current
        if marks is not before:
            near = self._around_screen()
            old, new = self._among(before, near), self._among(marks, near)
            if len(old) != len(new):
                self.viewport().update()
            changed = (pair for pair in zip(old, new, strict=False) if pair[0] is not pair[1])
            touched += (mark.mention.spans for pair in changed if pair[0] != pair[1] for mark in pair)
            self._pad(near)
        if current and moved:
            self.underline((), self._strong)
            self._go_to_current()
        self._update_lines(span for spans in set(touched) for span in spans)

    def _among(self, marks: Sequence[Mark], span: Span) -> Sequence[Mark]:
        """Give the marks that may touch a span."""
        first, last = (
            bisect_left(marks, offset, key=lambda mark: mark.mention.start)
            for offset in (span[0] - self._longest, span[1] + 1)
        )
        return marks[first:last]

    def _update_lines(self, spans: Iterable[Span]) -> None:
        if spans := list(spans):
            top, bottom = self._around_screen()
            for box in (
                b for span in spans if span[1] >= top and span[0] <= bottom for b in self.boxes(span)
            ):
                self.viewport().update(self._line_of(box).toAlignedRect())

    def _line_of(self, box: QRectF) -> QRectF:
        """Give all that may be drawn for the marks on a box's line."""
        height = box.height() * 1.3 + self._painter.label_height
        return QRectF(0, box.top() - box.height() * 0.3 - 1, self.viewport().width(), height + 2)

    def _pad(self, span: Span) -> None:
        """See that the marks of a span have room. The screen's first line stays, and no line moves when a mark goes."""
        if not (self.shown and self.document().isLayoutEnabled()):
            return
        start, end = self._padded_range
        inside = start <= max(span[0], 0) and min(span[1], len(self.shown.text)) <= end
        if inside and self._padded.issuperset([mark.mention.spans for mark in self._among(self.marks, span)]):
            return
        bar, first = self.verticalScrollBar(), self.cursorForPosition(QPoint(0, 0))
        top, at_end = self.cursorRect(first).top(), bar.value() == bar.maximum()
        if self._make_room(span) and bar.value():
            self.document().documentLayout().documentSize()  # which finishes the layout, and so the bar's range
            bar.setValue(bar.maximum() if at_end else bar.value() + self.cursorRect(first).top() - top)

    def _make_room(self, span: Span) -> bool:
        """Leave room at the ends of marks and for labels, in the paragraphs around a span. Tell if any was lacking."""
        text = self._positions.shown
        start = text.rfind("\n", 0, max(0, span[0] - _PADDED_BEYOND)) + 1
        end = text.find("\n", span[1] + _PADDED_BEYOND) + 1 or len(text)
        mentions = [mark.mention for mark in self._among(self.marks, (start - _MAX_LINE, end + _MAX_LINE))]
        self._padded_range, self._padded = (start, end), {mention.spans for mention in mentions}
        self._longest = max([self._longest, *(mention.end - mention.start for mention in mentions)])
        wanted = padding(mentions, self.document().defaultFont(), self._painter.label_room * self.labelled)
        near = (offset for offset in wanted.keys() | self._padding.keys() if start <= offset < end)
        changes = {
            at: wanted.get(at, 0) for at in sorted(near) if wanted.get(at, 0) != self._padding.get(at, 0)
        }
        cursor, style = QTextCursor(self.document()), QTextCharFormat()
        style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        cursor.beginEditBlock()
        for offset, pixels in changes.items():
            style.setFontLetterSpacing(pixels)
            cursor.setPosition(self._positions.to_qt(offset))
            cursor.setPosition(self._positions.to_qt(offset + 1), QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(style)
        self._padding |= changes
        if changes:
            self._outlines = {}
        cursor.endEditBlock()
        return bool(changes)

    def underline(self, spans: Sequence[Span], strong: bool) -> None:
        self._update_lines(
            {*spans} ^ {*self.underlined} if strong == self._strong else {*spans, *self.underlined}
        )
        self.underlined, self._strong = spans, strong

    def show_hits(self, spans: Sequence[Span]) -> None:
        """Paint a search's hits behind the text."""
        if list(spans) != list(self.hits):
            self.hits = spans
            self.viewport().update()

    def reveal(self, hit: Span) -> None:
        """Scroll to one of the hits, and frame it."""
        self._hit_at_hand = hit
        self.setTextCursor(self._cursor((hit[0], hit[0])))
        self._scroll_to_cursor()
        self.viewport().update()

    def select(self, span: Span) -> None:
        self.setTextCursor(self._cursor(span))
        self._scroll_to_cursor()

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
                if left == right and (runs := line.glyphRuns(first, stop - first)):
                    left = (
                        runs[0].boundingRect().left()
                    )  # a word that reads from the right, at a line's start
                yield QRectF(left, line.y(), right - left, line.height()).translated(corner)
                first = max(stop, first + 1)
            block = block.next()

    def sentence_area(self) -> QRect:
        """Say where on the screen the current mention's sentence is, with its labels."""
        area = QRectF()
        for box in self.boxes(sentence_around(self.current)) if self.current else ():
            area |= box.adjusted(0, 0, 0, self._painter.label_height * self.labelled)
        shown = area.toAlignedRect() & self.viewport().rect()
        return shown.translated(self.viewport().mapToGlobal(QPoint()))

    def on_screen(self) -> Span:
        """Give the offsets at which the viewport starts and ends."""
        return self._offset_at(QPoint(0, 0)), self._offset_at(self.viewport().rect().bottomRight())

    def _around_screen(self) -> Span:
        top, bottom = self.on_screen()
        return top - 2 * _MAX_LINE, bottom + 2 * _MAX_LINE

    def shows(self, span: Span) -> bool:
        """Tell whether a span's first line is on screen, with room for its label."""
        box = next(self.boxes(span), None)
        room = self.viewport().height() - self._painter.label_height * self.labelled
        return box is not None and box.top() >= 0 and box.bottom() <= room

    def scroll_to_top(self, offset: int) -> None:
        """Make the line with this offset the first on screen, as far as the end of the text allows."""
        self._pad((offset, offset))
        self.setTextCursor(self._cursor((offset, offset)))
        self.ensureCursorVisible()  # which lays the text out that far
        line, bar = self.cursorRect(), self.verticalScrollBar()
        bar.setValue(bar.value() + line.top() - line.height() // 2)

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """Let a mention that is on screen become the current one without scrolling."""
        self._still = True
        try:
            yield
        finally:
            self._still = False

    def forget_glimpses(self, seconds: float) -> None:
        """Take the suggestions that have been on screen for less than so long as not yet seen."""
        recent, painted = time.monotonic() - seconds, self.suggestions_painted
        if glimpsed := [spans for spans, (_, since) in painted.items() if since > recent]:
            for spans in glimpsed:
                del painted[spans]
            self.viewport().update()

    def placed(self) -> list[Placed]:
        """Place the marks that are on screen, in the coordinates of the whole text."""
        return self._placed(self._around_screen())

    def _placed(self, lines: Span) -> list[Placed]:
        near = (mark for mark in self._among(self.marks, lines) if mark.mention.end >= lines[0])
        marks = [Placed(mark, boxes) for mark in near if (boxes := self._outline(mark.mention.spans))]
        return self._painter.with_labels(marks, self.viewport().width()) if self.labelled else marks

    def _outline(self, spans: tuple[Span, ...]) -> list[QRectF]:
        if spans not in self._outlines:
            scrolled = self.verticalScrollBar().value()
            boxes = (box.adjusted(-PAD, scrolled, 0, scrolled) for span in spans for box in self.boxes(span))
            self._outlines[spans] = [box.toRect().toRectF().adjusted(0.5, -0.5, -0.5, 0.5) for box in boxes]
        return self._outlines[spans]

    def paintEvent(self, event: QPaintEvent) -> None:
        dirty, beyond = (
            QRegion(event.region()),
            round(self._painter.label_height) + self.fontMetrics().height(),
        )
        area = event.rect().adjusted(0, -beyond, 0, beyond)
        top, bottom = (
            self._offset_at(QPoint(0, area.top())),
            self._offset_at(QPoint(self.width(), area.bottom())),
        )
        top, bottom = top - _MAX_LINE, bottom + _MAX_LINE
        scrolled, now = self.verticalScrollBar().value(), time.monotonic()
        on_screen = QRectF(self.viewport().rect()).translated(0, scrolled)
        with painting.smooth(self.viewport()) as painter:
            for span in self.context:
                for box in self.boxes(span) if span[1] >= top and span[0] <= bottom else ():
                    painting.box(painter, box, theme.colours().window, theme.colours().line, radius=3)
            painter.translate(0, -scrolled)
            dirty.translate(0, scrolled)
            at_hand = self.current and self.current.spans  # it goes on top of any that it overlaps
            for placed in sorted(
                self._placed((top, bottom)), key=lambda each: each.mark.mention.spans == at_hand
            ):
                if not any(dirty.intersects(self._line_of(box).toAlignedRect()) for box in placed.boxes):
                    continue
                spans, suggested = placed.mark.mention.spans, placed.mark.suggested
                self._painter.paint(painter, placed, spans == at_hand)
                is_new = suggested and self.suggestions_painted.get(spans, ("",))[0] != suggested
                if is_new and placed.label and on_screen.contains(_legible_part(placed.label_box)):
                    self.suggestions_painted[spans] = suggested, now
            painter.resetTransform()
            for span in (each for each in self.hits if each[1] >= top and each[0] <= bottom):
                frame = theme.colours().text if span == self._hit_at_hand else ""
                for box in self.boxes(span):
                    painting.box(painter, box.adjusted(-1, 1, -1, -1), theme.colours().hit_fill, frame, 2)
            ink = QColor(theme.colours().accent)
            ink.setAlphaF(1 if self._strong else 0.45)
            painter.setPen(QPen(ink, 2 if self._strong else 1))
            for span in (each for each in self.underlined if each[1] >= top and each[0] <= bottom):
                for box in self.boxes(span):
                    painter.drawLine(box.bottomLeft(), box.bottomRight())
        super().paintEvent(event)

    def marks_at(self, point: QPoint) -> list[Mark]:
        """List the marks whose words or label lie at a point of the viewport."""
        at = QPointF(point.x(), point.y() + self.verticalScrollBar().value())
        return [
            each.mark for each in self.placed() if any(b.contains(at) for b in (*each.boxes, each.label_box))
        ]

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        offset = self._offset_at(event.pos())
        shaded = (id_ for (start, end), id_ in self.context.items() if start <= offset <= end)
        under: Sequence[Mark | ConceptId] = self.marks_at(event.pos()) or list(shaded)
        QToolTip.showText(event.globalPos(), "<hr>".join(filter(None, map(self.card_of, under[:3]))), self)
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_lines()
        super().resizeEvent(event)
        if self.current:
            self._scroll_to_cursor()
        self._pad(self.on_screen())

    def _fit_lines(self) -> None:
        widest = _MAX_LINE * self.fontMetrics().averageCharWidth() * self.scale
        width = min(self.viewport().width(), int(widest))
        if width != self.lineWrapColumnOrWidth():
            self.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)
            self.setLineWrapColumnOrWidth(width)
            self._outlines = {}

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self.textCursor().hasSelection():
            exact = event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            if self.shown and not exact and (span := self.selected_span()):
                self.setTextCursor(self._cursor(snapped(self.shown, span)))
        elif hit := [mark.mention for mark in self.marks_at(event.position().toPoint())]:
            keys = [mention.key for mention in hit]  # further clicks go round mentions that overlap
            following = keys.index(self.current.key) + 1 if self.current and self.current.key in keys else 0
            self.mention_clicked.emit(hit[following % len(hit)])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        under = [mark.mention for mark in self.marks_at(event.pos())] if by_mouse else [self.current]
        self.menu_wanted.emit(None if self.selected_span() else next(iter(under), None), event.globalPos())

    def _go_to_current(self) -> None:
        if self.current:
            self._pad((self.current.start, self.current.end))
            self.setTextCursor(self._cursor((self.current.start, self.current.start)))
            self._scroll_to_cursor()

    def _scroll_to_cursor(self) -> None:
        """Keep a line of context above and below the current mention."""
        if self._still:
            return
        self.ensureCursorVisible()
        line, bar = self.cursorRect(), self.verticalScrollBar()
        margin = 1.5 * line.height() + self._painter.label_height * self.labelled
        if line.top() < margin or line.bottom() > self.viewport().height() - margin:
            bar.setValue(bar.value() + line.center().y() - self.viewport().height() // 2)

    def _offset_at(self, point: QPoint) -> int:
        """Until a long text is all laid out, Qt puts a point between two paragraphs at the text's end."""
        layout, end = self.document().documentLayout(), self.document().characterCount() - 1
        x, y = point.x() + self.horizontalScrollBar().value(), point.y() + self.verticalScrollBar().value()
        below = (QPointF(x, y + n * self.fontMetrics().height() / 2) for n in range(_MAX_GAP))
        found = (layout.hitTest(each, Qt.HitTestAccuracy.FuzzyHit) for each in below)
        return self._positions.from_qt(next((max(at, 0) for at in found if at < end), end))

    def _cursor(self, span: Span) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._positions.to_qt(span[0]))
        cursor.setPosition(self._positions.to_qt(span[1]), QTextCursor.MoveMode.KeepAnchor)
        return cursor
