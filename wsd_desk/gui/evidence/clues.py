"""This widget shows one kind of evidence as a list: each clue with a bar for its value."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from wsd_desk.desk.ranker import heading, number
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import layouts, painting, plain
from wsd_desk.gui.widgets.painted_table import Index
from wsd_desk.records import Clue, Clues

_SPACE = 8


class ClueList(QWidget):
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


class _ClueDelegate(QStyledItemDelegate):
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
