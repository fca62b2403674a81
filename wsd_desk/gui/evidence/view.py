"""Any method's evidence is shown as lists of clues, and a small graph of the paths that lead to the candidate."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyleOptionViewItem,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from wsd_desk.desk.ranker import heading, number
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import layouts, painting, plain
from wsd_desk.gui.widgets.lists import NameDelegate
from wsd_desk.gui.widgets.painted_table import Index
from wsd_desk.records import Clue, Clues, Evidence

_SPACE = 8
Node = tuple[int, str]
"""A node is its number of steps from the candidate, and a name."""
_GAP = 24
_PAD = 4
_MIN_BOX = 8  # of a concept's box, in lines of text


class ClueList(QWidget):
    """This lists one kind of evidence, each clue with a bar for its value."""

    pointed = Signal(object)
    """This carries the clue that the user has picked."""

    def __init__(self) -> None:
        super().__init__()
        self.clues: tuple[Clue, ...] = ()
        self.largest = 0.0
        self.title = plain.ElidedLabel(role="muted")
        self.rows = QListWidget()
        self.rows.setWordWrap(True)
        self.rows.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.rows.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.rows.setFrameShape(QFrame.Shape.NoFrame)
        self.rows.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the digit keys with the grid
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.setItemDelegate(_ClueDelegate(self))
        self.rows.currentRowChanged.connect(self._point)
        layouts.column(self, self.title, self.rows, grows=self.rows)

    def show_clues(self, section: Clues) -> None:
        self.clues = ()
        self.rows.clear()
        self.clues = section.clues
        self.largest = max((abs(clue.value or 0.0) for clue in section.clues), default=0.0)
        self.title.setText(heading(section))
        self.title.setToolTip(plain.tooltip(heading(section)))
        self.rows.setAccessibleName(section.title)
        for clue in section.clues:
            text = " · ".join(filter(None, (clue.label, number(clue.value), clue.detail)))
            QListWidgetItem(text, self.rows).setToolTip(plain.tooltip(text))

    def sizeHint(self) -> QSize:
        return QSize(100, 5 * self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(60, 2 * self.fontMetrics().height())

    def _point(self, row: int) -> None:
        if 0 <= row < len(self.clues):
            self.pointed.emit(self.clues[row])


class _ClueDelegate(NameDelegate):
    def __init__(self, owner: ClueList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = QSize(0, option.fontMetrics.height() + 1)
        return super().sizeHint(option, index) if self._is_prose() else line

    def _is_prose(self) -> bool:
        """A lone clue without a value, such as a query, wraps."""
        return [clue.value for clue in self._owner.clues] == [None]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if self._is_prose():
            super().paint(painter, option, index)
            return
        clue, colours, metrics = self._owner.clues[index.row()], theme.colours(), option.fontMetrics
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.accent_fill))
        area, font = QRectF(option.rect).adjusted(4, 0, -4, 0), option.font
        painter.save()
        if clue.value is not None:
            cell = QRectF(area.left(), area.top(), metrics.horizontalAdvance("−0.0000") + 4, area.height())
            bar = cell.adjusted(0, 1, -cell.width() * (1 - abs(clue.value) / (self._owner.largest or 1)), -1)
            fill = QColor(colours.accent if clue.value > 0 else colours.disputed)
            fill.setAlphaF(0.3)
            painter.fillRect(bar, fill)
            value, room = number(clue.value), cell.adjusted(-cell.width(), 0, -2, 0)
            painting.text(painter, room, value, colours.text, font, painting.RIGHT)
            area.setLeft(cell.right() + _SPACE)
        painting.flow(painter, area, clue.label, colours.text, font, _SPACE)
        painting.text(painter, area, clue.detail, colours.muted, font)
        painter.restore()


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
        columns = max(2, (self.width() + _GAP) // (_MIN_BOX * line + _GAP))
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


class EvidenceView(QWidget):
    """This shows every section of some evidence, over the paths."""

    pointed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.lists: list[ClueList] = []
        self.graph = PathGraph()
        self._row = QHBoxLayout()
        self._row.setSpacing(12)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        layout.addLayout(self._row, 3)
        layout.addWidget(self.graph, 2)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def show_evidence(self, evidence: Evidence) -> None:
        sections = [section for section in evidence.sections if section.clues]
        while len(self.lists) < len(sections):
            self.lists.append(ClueList())
            self.lists[-1].pointed.connect(self.pointed)
            self._row.addWidget(self.lists[-1], 1)
        for clues, section in zip(self.lists, sections, strict=False):
            clues.show_clues(section)
        for place, clues in enumerate(self.lists):
            clues.setVisible(place < len(sections))
        self.graph.show_paths(evidence.paths)
