"""The paths from the context's concepts to a candidate are drawn as a small graph."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting, plain

Node = tuple[int, str]
"""A node is its number of steps from the candidate, and a name."""
_GAP = 24
_PAD = 4
_MIN_WIDTH = 8  # of a concept's box, in lines of text


class PathGraph(QWidget):
    """The candidate stands on the right, and each concept one column further left for each step from it."""

    def __init__(self) -> None:
        super().__init__()
        self._paths: Sequence[Sequence[str]] = ()
        self.setAccessibleName("Paths to the sense")

    def show_paths(self, paths: Sequence[Sequence[str]]) -> None:
        self._paths = paths = [path for path in paths if len(path) > 1]
        self.setAccessibleDescription("; ".join(" to ".join(path) for path in paths))
        self.setVisible(bool(paths))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(520, 90)

    def boxes(self) -> dict[Node, QRectF]:
        """Return where each concept is drawn. Paths that do not fit the height are left out, weakest first."""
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

    def _shown(self) -> dict[tuple[Node, ...], bool]:
        """Return paths from the candidate outwards, those that share concepts together; true if steps had to go."""
        line = self.fontMetrics().height()
        columns = max(2, (self.width() + _GAP) // (_MIN_WIDTH * line + _GAP))
        paths = {
            tuple(enumerate([*path[:0:-1][: columns - 1], path[0]])): len(path) > columns
            for path in self._paths[: max(1, self.height() // (line + 6))]
        }
        strength: dict[Node, int] = {}
        ordered = sorted(paths, key=lambda path: [strength.setdefault(node, len(strength)) for node in path])
        return {path: paths[path] for path in ordered}

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, boxes, paths = theme.colours(), self.boxes(), self._shown()
        in_text = {path[-1] for path in paths}
        skipping = {path[-2:] for path, shortened in paths.items() if shortened}
        with painting.smooth(self) as painter:
            for near, far in {link for path in paths for link in pairwise(path)}:
                style = Qt.PenStyle.DotLine if (near, far) in skipping else Qt.PenStyle.SolidLine
                painter.setPen(QPen(QColor(colours.muted), 1.4, style))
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
                painting.box(painter, box, fill, line, radius=5)
                font = self.font()
                font.setUnderline(node in in_text)
                painting.text(painter, box.adjusted(_PAD, 0, -_PAD, 0), node[1], ink, font, painting.CENTRE)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            name = next((name for (_, name), box in self.boxes().items() if box.contains(event.pos())), "")
            QToolTip.showText(event.globalPos(), plain.tooltip(name), self)
            return True
        return super().event(event)
