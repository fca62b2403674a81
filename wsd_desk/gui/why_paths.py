"""Paths from the context's concepts to a candidate, drawn as a small graph."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from wsd_desk.gui import plain, theme

Node = tuple[int, str]
"""The steps from the candidate, and a name."""
_GAP = 22
_PAD = 7


class PathGraph(QWidget):
    """The candidate stands on the right, and each concept one column further left for each step from it."""

    def __init__(self) -> None:
        super().__init__()
        self._paths: Sequence[Sequence[str]] = ()
        self.setAccessibleName("Paths to the sense")

    def show_paths(self, paths: Sequence[Sequence[str]]) -> None:
        self._paths = paths
        self.setAccessibleDescription("; ".join(" to ".join(path) for path in paths))
        self.setVisible(bool(paths))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(520, 90)

    def boxes(self) -> dict[Node, QRectF]:
        """Where each concept is drawn. Paths that do not fit the height are left out, weakest first."""
        height = self.fontMetrics().height() + 4
        paths = self._shown()
        lanes: dict[Node, list[int]] = {}
        for lane, path in enumerate(paths):
            for node in path:
                lanes.setdefault(node, []).append(lane)
        columns = max(map(len, paths), default=1)
        width = min(240, (self.width() - 2 - _GAP * (columns - 1)) / columns)
        pitch = min(1.8 * height, (self.height() - 2) / max(len(paths), 1))
        boxes = {}
        for (steps, name), own in lanes.items():
            lane_at = (own[0] + own[-1]) / 2 if own[-1] - own[0] < len(own) else own[0]
            left = 1 + (columns - 1 - steps) * (width + _GAP)
            boxes[steps, name] = QRectF(left, 1 + (lane_at + 0.5) * pitch - height / 2, width, height)
        return boxes

    def _shown(self) -> list[list[Node]]:
        """Paths from the candidate outwards, those that share concepts next to each other."""
        room = max(1, self.height() // (self.fontMetrics().height() + 6))
        paths = [list(enumerate(reversed(path))) for path in self._paths[:room]]
        strength: dict[Node, int] = {}
        return sorted(paths, key=lambda path: [strength.setdefault(node, len(strength)) for node in path])

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, boxes, paths = theme.colours(), self.boxes(), self._shown()
        in_text = {path[-1] for path in paths}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.muted), 1.2))
            for near, far in {link for path in paths for link in pairwise(path)}:
                start = QPointF(boxes[far].right(), boxes[far].center().y())
                end = QPointF(boxes[near].left(), boxes[near].center().y())
                curve = QPainterPath(start)
                curve.cubicTo(start + QPointF(_GAP / 2, 0), end - QPointF(_GAP / 2, 0), end)
                painter.drawPath(curve)
            for node, box in boxes.items():
                line, fill, ink = colours.line, colours.base, colours.text
                if not node[0]:
                    line, fill, ink = colours.accent, colours.accent, colours.on_accent
                elif node in in_text:
                    line, fill = colours.accent, colours.accent_fill
                painter.setPen(QColor(line))
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(box, 5, 5)
                font = self.font()
                font.setUnderline(node in in_text)
                painter.setFont(font)
                painter.setPen(QColor(ink))
                room = int(box.width()) - 2 * _PAD
                name = self.fontMetrics().elidedText(
                    plain.one_line(node[1]), Qt.TextElideMode.ElideRight, room
                )
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            name = next((name for (_, name), box in self.boxes().items() if box.contains(event.pos())), "")
            QToolTip.showText(event.globalPos(), plain.tooltip(name), self)
            return True
        return super().event(event)
