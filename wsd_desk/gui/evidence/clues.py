"""This widget shows one kind of evidence as a list: each clue with a bar for its value."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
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
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.phrases import single_spaced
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
        self.rows.setItemDelegate(_Row(self))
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


class _Row(QStyledItemDelegate):
    def __init__(self, owner: ClueList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return (
            super().sizeHint(option, index) if self._is_prose() else QSize(0, option.fontMetrics.height() + 1)
        )

    def _is_prose(self) -> bool:
        """A lone clue without a value, such as a query, wraps."""
        return [clue.value for clue in self._owner.clues] == [None]

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if self._is_prose():
            super().paint(painter, option, index)
            return
        clue, colours, metrics = self._owner.clues[index.row()], theme.colours(), option.fontMetrics
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.accent_fill))
        area = QRectF(option.rect).adjusted(4, 0, -4, 0)
        middle = Qt.AlignmentFlag.AlignVCenter
        painter.save()
        if clue.value is not None:
            cell = QRectF(area.left(), area.top(), metrics.horizontalAdvance("−0.0000") + 4, area.height())
            bar = cell.adjusted(0, 1, -cell.width() * (1 - abs(clue.value) / (self._owner.largest or 1)), -1)
            fill = QColor(colours.accent if clue.value > 0 else colours.disputed)
            fill.setAlphaF(0.3)
            painter.fillRect(bar, fill)
            painter.setPen(QColor(colours.text))
            painter.drawText(
                cell.adjusted(0, 0, -2, 0), middle | Qt.AlignmentFlag.AlignRight, number(clue.value)
            )
            area.setLeft(cell.right() + _SPACE)
        for text, colour in ((clue.label, colours.text), (clue.detail, colours.muted)):
            shown = metrics.elidedText(single_spaced(text), Qt.TextElideMode.ElideRight, int(area.width()))
            painter.setPen(QColor(colour))
            painter.drawText(area, middle, shown)
            area.setLeft(area.left() + metrics.horizontalAdvance(shown) + _SPACE)
        painter.restore()
