"""The views share these small shapes. They are drawn, so they need no font and are sharp at any scale."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetrics,
    QFontMetricsF,
    QPainter,
    QPen,
    QStaticText,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from wsd_desk.gui import theme
from wsd_desk.phrases import single_spaced, undirected
from wsd_desk.records import Mention, Outcome

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
OUTCOME_KEYS: dict[Outcome, str] = {"none": "0", "not-a-term": "-", "unsure": "?"}

_MAX_FITTED = 2000
_ANY_WIDTH = 100_000
CONTEXT = 160  # characters on each side of a mention; more than a screen shows
_FITTED: dict[object, "_Line"] = {}
_colour = lru_cache(256)(QColor)
_STROKES: dict[str, list[tuple[tuple[float, float], ...]]] = {
    "decided": [((-0.5, 0.05), (-0.12, 0.42), (0.5, -0.35))],
    "disputed": [((0, -0.55), (0, 0.08)), ((0, 0.55), (0, 0.58))],
    "waiting": [((0, -0.55), (0, 0), (0.42, 0.25))],
    "unsure": [((-0.3, -0.35), (0, -0.58), (0.32, -0.33), (0, 0.1)), ((0, 0.55), (0, 0.58))],
    "removed": [((-0.45, 0), (0.45, 0))],
}


class _Line(NamedTuple):
    shaped: QStaticText
    width: float
    ascent: float
    rise: float
    """The baseline lies this far below the line's middle."""


@lru_cache(256)
def _pen(colour: str) -> QPen:
    return QPen(QColor(colour), 1) if colour else QPen(Qt.PenStyle.NoPen)


@lru_cache(256)
def _brush(colour: str) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


def smooth(widget: QWidget) -> QPainter:
    painter = QPainter(widget)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def text(
    painter: QPainter, area: QRectF, words: str, colour: str, font: QFont, align: Qt.AlignmentFlag = LEFT
) -> float:
    """Draw one line, cut short if need be, and give its width."""
    return _draw(painter, area, _fitted(words[:400], font, int(area.width())), colour, font, align)


def _draw(
    painter: QPainter, area: QRectF, line: _Line, colour: str, font: QFont, align: Qt.AlignmentFlag
) -> float:
    shaped, width, ascent, rise = line
    if width:
        spare = 0 if align is LEFT else (area.width() - width) / (1 if align is RIGHT else 2)
        painter.setFont(font)
        painter.setPen(_pen(colour))
        painter.drawStaticText(
            QPointF(round(area.left() + spare), round(area.center().y() + rise) - ascent), shaped
        )
    return width


def _fitted(words: str, font: QFont, room: int, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> _Line:
    """Cut a line to a width and shape it. That takes longer than drawing it, so the latest are kept."""
    key = words, font.key(), room, cut
    if (line := _FITTED.get(key)) is None:
        if len(_FITTED) > _MAX_FITTED:
            _FITTED.clear()
        metrics = QFontMetricsF(font)
        shaped = QStaticText(metrics.elidedText(single_spaced(undirected(words)), cut, max(0, room) + 0.5))
        shaped.setTextFormat(Qt.TextFormat.PlainText)
        shaped.prepare(QTransform(), font)
        ascent = metrics.ascent()
        line = _FITTED[key] = _Line(shaped, shaped.size().width(), ascent, (ascent - metrics.descent()) / 2)
    return line


def width_of(words: str, font: QFont) -> float:
    return _fitted(words[:400], font, _ANY_WIDTH).width


def flow(painter: QPainter, area: QRectF, words: str, colour: str, font: QFont, gap: float) -> None:
    """Draw words at the left of `area`, which then starts a `gap` after them."""
    area.setLeft(area.left() + text(painter, area, words, colour, font) + gap)


def in_context(painter: QPainter, area: QRectF, middle: float, mention: Mention, font: QFont) -> None:
    """Draw a line of a concordance, with the mention starting at `middle`."""
    colours, whole, rest = theme.colours(), mention.document.text, QRectF(area)
    painter.setFont(font)
    gap = painter.fontMetrics().horizontalAdvance(" ")
    before, after = whole[max(0, mention.start - CONTEXT) : mention.start], whole[mention.end :][:CONTEXT]
    left = area.adjusted(0, 0, middle - area.right() - gap * before[-1:].isspace(), 0)
    shown = _fitted(before, font, int(left.width()), Qt.TextElideMode.ElideLeft)
    _draw(painter, left, shown, colours.text, font, RIGHT)
    rest.setLeft(middle)
    flow(
        painter, rest, mention.text, colours.accent, theme.scaled(font, bold=True), gap * after[:1].isspace()
    )
    text(painter, rest, after, colours.text, font)


def box(painter: QPainter, area: QRectF, fill: str, outline: str = "", radius: float = 4) -> None:
    painter.setPen(_pen(outline))
    painter.setBrush(_brush(fill))
    painter.drawRoundedRect(area, radius, radius)


def keycap(painter: QPainter, centre: QPointF, key: str, font: QFont, fill: str = "") -> None:
    """Draw a key to press, filled with the colour `fill` if there is one."""
    colours = theme.colours()
    side = QFontMetrics(font).height() + 3
    width = max(side, round(width_of(key, font)) + 8)
    area = QRectF(round(centre.x() - width / 2) + 0.5, round(centre.y() - side / 2) + 0.5, width, side)
    box(painter, area, fill or colours.window, fill or colours.line)
    text(painter, area, key, colours.on_accent if fill else colours.text, font, CENTRE)


def pill(painter: QPainter, area: QRectF, words: str, ink: str, fill: str, font: QFont) -> float:
    """Draw a tag at the right of `area`, and return the width that it took."""
    painter.setFont(font)
    width, height = painter.fontMetrics().horizontalAdvance(words) + 14, painter.fontMetrics().height() + 2
    width = min(width, int(area.width()))
    shape = QRectF(area.right() - width, area.center().y() - height / 2, width, height)
    box(painter, shape, fill, radius=height / 2)
    text(painter, shape.adjusted(4, 0, -4, 0), words, ink, font, CENTRE)
    return width + 6


def bar(painter: QPainter, area: QRectF, share: float, colour: str) -> None:
    if area.height() <= 3:  # too thin for round ends, which are slow to draw
        painter.fillRect(area, _colour(theme.colours().line))
        painter.fillRect(area.adjusted(0, 0, round((share - 1) * area.width()), 0), _colour(colour))
        return
    box(painter, area, theme.colours().line, radius=area.height() / 2)
    if share > 0:
        filled = QRectF(area.left(), area.top(), max(area.height(), share * area.width()), area.height())
        box(painter, filled, colour, radius=area.height() / 2)


def state_colours(state: str) -> tuple[str, str]:
    """Return the ink and the fill of `open`, `decided`, `waiting`, `unsure`, `disputed` or `removed`."""
    colours = theme.colours()
    if state == "removed":
        return colours.muted, colours.window
    name = "open" if state in ("waiting", "unsure") else state
    return getattr(colours, name), getattr(colours, f"{name}_fill")


def state_icon(painter: QPainter, centre: QPointF, radius: float, state: str, share: float = 0) -> None:
    """Draw a state as a tick, a `!`, a clock, a `?` or a dash, and `open` as a ring filled to `share`."""
    colours = theme.colours()
    ink = QColor(colours.muted if state == "open" else state_colours(state)[0])
    painter.setPen(QPen(ink, 1.2))
    painter.setBrush(Qt.BrushStyle.NoBrush if state == "open" else ink)
    painter.drawEllipse(centre, radius, radius)
    if state == "open":
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        corner = QPointF(radius, radius)
        painter.drawPie(QRectF(centre - corner, centre + corner), 90 * 16, -int(share * 360 * 16))
        return
    painter.setPen(QPen(QColor(colours.base), radius / 3, c=Qt.PenCapStyle.RoundCap))
    for stroke in _STROKES[state]:
        painter.drawPolyline([centre + QPointF(*point) * radius for point in stroke])


def flag(painter: QPainter, centre: QPointF, radius: float) -> None:
    ink = QColor(theme.colours().disputed)
    painter.setPen(QPen(ink, 1.2))
    painter.setBrush(ink)
    painter.drawPolygon([centre + QPointF(*p) * radius for p in ((0, 1), (0, -1), (1.3, -0.5), (0, 0))])
