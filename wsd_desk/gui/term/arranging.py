"""The bar above a page sorts and filters its lines by the word to the left or right."""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from wsd_desk.desk.curating.neighbours import SIDES, Arrangement, Side
from wsd_desk.gui import tasks
from wsd_desk.gui.widgets import layouts, plain

_PAUSE_SECONDS = 0.35
_LEAVING = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down, Qt.Key.Key_Escape


class _WordField(QLineEdit):
    """No key that is typed here decides anything. Enter goes back to the page, and Esc empties the field first."""

    left = Signal()

    def __init__(self, side: Side) -> None:
        super().__init__(placeholderText=f"{side} word", clearButtonEnabled=True)
        self.setAccessibleName(f"Word to the {side}")
        self.setToolTip(f"Show only the lines with this word to the {side}. End it with * for any ending.")

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            self.setMaximumWidth(8 * self.fontMetrics().height())
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _LEAVING:
            if event.key() == Qt.Key.Key_Escape:
                self.clear()
            self.left.emit()
            return True
        return super().event(event)


def _sorter(side: Side) -> QToolButton:
    button = QToolButton()
    button.setText(side.capitalize())
    button.setToolTip(f"Sort the lines by the word to the {side}. Another click groups them by sense again.")
    button.setProperty("role", "command")
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setCheckable(True)
    return button


class ArrangingBar(QWidget):
    """The bar holds the `arrangement`, and says when the curator has changed it."""

    changed = Signal()
    left = Signal()
    """The keyboard should go back to the page."""

    def __init__(self) -> None:
        super().__init__()
        self.arrangement = Arrangement()
        self.fields = {side: _WordField(side) for side in SIDES}
        self.sorters = {side: _sorter(side) for side in SIDES}
        self._pause = tasks.timer(self, _PAUSE_SECONDS, self._read_fields, once=True)
        sort_by, filter_by = plain.Text("Sort by", "muted"), plain.Text("Filter by", "muted")
        filter_by.setIndent(14)
        layouts.beside(
            sort_by, *self.sorters.values(), filter_by, *self.fields.values(), shares=(), parent=self
        )
        for side in SIDES:
            self.sorters[side].clicked.connect(lambda _=False, side=side: self.switch_sort(side))
            self.fields[side].textEdited.connect(lambda: self._pause.start())
            self.fields[side].left.connect(self._read_fields)
            self.fields[side].left.connect(self.left)
        self._show(self.arrangement)

    def switch_sort(self, side: Side) -> None:
        self._change(replace(self.arrangement, sort=None if side == self.arrangement.sort else side))

    def filter_by(self, side: Side, word: str) -> None:
        self.fields[side].setText(word)
        self._read_fields()

    def drop_filter(self) -> None:
        """Empty the fields without a signal, for a caller that shows the lines anew itself."""
        self._pause.stop()
        for field in self.fields.values():
            field.clear()
        self._show(Arrangement(self.arrangement.sort))

    def start_typing(self) -> None:
        field = self.fields["left" if self.fields["right"].hasFocus() else "right"]
        field.setFocus()
        field.selectAll()

    def _read_fields(self) -> None:
        self._pause.stop()
        self._change(
            Arrangement(self.arrangement.sort, *(self.fields[side].text().strip() for side in SIDES))
        )

    def _change(self, arrangement: Arrangement) -> None:
        if arrangement != self.arrangement:
            self._show(arrangement)
            self.changed.emit()

    def _show(self, arrangement: Arrangement) -> None:
        self.arrangement = arrangement
        for side, sorter in self.sorters.items():
            sorter.setChecked(side == arrangement.sort)
