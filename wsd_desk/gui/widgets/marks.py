"""A mark is drawn as a box round its words, with its label between that line and the next."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from wsd_desk.desk.curating.marks import Mark
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting
from wsd_desk.phrases import single_spaced, undirected
from wsd_desk.records import Mention

PAD = 2.5
"""The text leaves so many pixels free at each end of a mark."""

_LABEL_GAP = 7
_SHORT = 16  # characters from one mark's start to the next, beyond which any label has room
_LEAST_READABLE = 4  # characters of a label that had to be cut
_HUES = {
    "chem": 0, "drug": 0, "diso": 1, "dise": 1, "spec": 2, "livi": 2, "anat": 3, "cell": 3, "gene": 4,
    "proc": 5, "devi": 5, "phys": 6, "phen": 6, "conc": 7, "acti": 7, "obje": 7, "occu": 7, "orga": 7, "geog": 7,
}  # fmt: skip
_OUTLINES = {"open": Qt.PenStyle.DashLine, "removed": Qt.PenStyle.DotLine, "decided": Qt.PenStyle.NoPen}


class Placed(NamedTuple):
    """This is a mark with a box for each line that it touches, and as much of its label as there is room for."""

    mark: Mark
    boxes: list[QRectF]
    label: str = ""
    label_box: QRectF = QRectF()


def padding(mentions: Sequence[Mention], font: QFont, label_room: float) -> dict[int, float]:
    """Say how many pixels to leave after which characters: at each end of a mark, and after one that is too short."""
    spans, advance = (
        {span for mention in mentions for span in mention.spans},
        QFontMetricsF(font).horizontalAdvance,
    )
    wanted = {end - 1: PAD for _, end in spans}
    for start in {start for start, _ in spans} - {0}:
        wanted[start - 1] = wanted.get(start - 1, 0) + PAD
    for one, other in pairwise(mentions):
        text = one.document.text
        if one.end < other.start < one.start + _SHORT:
            space, room = text.rfind(" ", one.end, other.start), label_room
            if space < 0:  # a gap after a hyphen or a stroke reads badly
                space, room = other.start - 1, label_room * 0.6
            lacking = round((room - advance(text[one.start : other.start])) / 4) * 4  # few distinct formats
            wanted[space] = max(wanted.get(space, 0), lacking)
    return wanted


def kind_colours(kind: str) -> tuple[str, str]:
    """Return the ink and the fill of a semantic group or an entity type."""
    hues, name = theme.colours().kinds, kind.casefold()
    if not name:
        return painting.state_colours("decided")
    place = 1 if "disease" in name else _HUES.get(name[:4])
    return hues[zlib.crc32(name.encode()) % len(hues) if place is None else place]


def colours_of(mark: Mark) -> tuple[str, str]:
    """Return a mark's ink and fill. An open mark is filled only if it needs a look, or has no label."""
    colours = theme.colours()
    if mark.outcome in ("none", "not-a-term") and mark.state == "decided":
        return colours.muted, colours.line if mark.outcome == "none" else ""
    if mark.state == "decided":
        return kind_colours(mark.kind)
    if mark.suggested and not mark.doubtful:
        return kind_colours(mark.kind)[0], ""
    return painting.state_colours(mark.state)


def label_of(mark: Mark) -> str:
    """Word a mark. A diamond stands before a proposal, and a question mark before a doubtful suggestion."""
    return single_spaced(f"{'◆' * mark.proposed} {'?' * mark.doubtful} {mark.label[:200] or mark.obstacle}")


class MarkPainter:
    """This places and draws marks in one font. Suggestions are in italics, so hue is never the only sign."""

    def __init__(self, font: QFont) -> None:
        italic = QFont(font)
        italic.setItalic(True)
        self._fonts = font, italic
        self._metrics = [QFontMetricsF(each) for each in self._fonts]
        self.label_height, self._ascent = self._metrics[0].height(), self._metrics[0].ascent()
        self.label_room = 11.5 * self._metrics[0].averageCharWidth()
        """The text keeps the starts of marks this far apart."""
        self._width = lru_cache(1024)(lambda text, italic: self._metrics[italic].horizontalAdvance(text) + 1)
        self._cut = lru_cache(1024)(self._elided)

    def with_labels(self, marks: Sequence[Placed], width: float) -> list[Placed]:
        """Put each label under its mark. It may spread under unmarked words, to the right and then to the left."""
        placed, lines = list(marks), dict[int, list[tuple[float, int, QRectF]]]()
        for place, each in enumerate(placed):
            box = max(each.boxes, key=QRectF.width)
            lines.setdefault(round(box.bottom()), []).append((box.left(), place, box))
        for bottom, line in lines.items():
            line.sort(key=lambda entry: entry[:2])
            free = PAD
            for (left, place, box), following in zip(line, [*line[1:], None], strict=True):
                mark, boxes, *_ = placed[place]
                text, italic = label_of(mark), mark.state == "open"
                limit = max(following[0] - _LABEL_GAP, box.center().x()) if following else width - PAD
                left = max(free, min(left, limit - self._width(text, italic)))
                if shown := self._cut(text, italic, int(limit - left + 1)):
                    area = QRectF(left, bottom, self._width(shown, italic), self.label_height)
                    placed[place], free = Placed(mark, boxes, shown, area), area.right() + _LABEL_GAP
        return placed

    def _elided(self, text: str, italic: bool, room: int) -> str:
        text = undirected(text)
        shown = self._metrics[italic].elidedText(text, Qt.TextElideMode.ElideRight, max(room, 0))
        return shown if shown == text or len(shown) > _LEAST_READABLE else ""

    def paint(self, painter: QPainter, placed: Placed, is_current: bool) -> None:
        mark, boxes, label, label_box = placed
        colours, (ink, fill) = theme.colours(), colours_of(mark)
        if is_current:
            painter.setPen(QPen(QColor(colours.accent), 2))
        else:
            outline = Qt.PenStyle.SolidLine if mark.proposed else _OUTLINES.get(mark.state)
            painter.setPen(QPen(QColor(ink), 1, Qt.PenStyle.SolidLine if outline is None else outline))
        fill = colours.accent_fill if is_current and mark.state == "open" else fill
        painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        for box in boxes:
            painter.drawRoundedRect(box, 3, 3)
        painter.setPen(QColor(ink))
        if mark.outcome == "not-a-term":
            for box in boxes:
                painter.drawLine(
                    QPointF(box.left(), box.center().y()), QPointF(box.right(), box.center().y())
                )
        if label:
            painter.setFont(self._fonts[mark.state == "open"])
            painter.drawText(QPointF(label_box.left(), label_box.top() + self._ascent), label)
        if mark.state != "open" and not (label and mark.state == "decided"):
            painting.state_icon(painter, boxes[-1].topRight(), boxes[-1].height() * 0.24, mark.state)
        if mark.flagged:
            painting.flag(painter, boxes[0].topLeft(), boxes[0].height() * 0.28)
