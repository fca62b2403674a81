"""In every list of senses a click means the same."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QMouseEvent

from wsd_desk.gui.widgets.painted_table import PaintedTable


class ChoiceTable(PaintedTable):
    """A click selects a row. A click on its key, or a double click elsewhere on it, chooses it, and only once."""

    def __init__(self, name: str, lines: float = 1.7) -> None:
        super().__init__(name, lines)
        self.clicked.disconnect()  # `picked` is left to Enter
        self._key_pressed = -1

    def choose(self, row: int, column: int) -> None:
        raise NotImplementedError

    def key_width(self) -> float:
        """The keys take this much at the left of the rows."""
        return 2.4 * self.fontMetrics().height()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._key_pressed = self._clicked(event).row() if self._on_key(event) else -1
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        row, self._key_pressed = self._key_pressed, -1
        if self._on_key(event) and self._clicked(event).row() == row >= 0:
            self.choose(row, 0)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a key the first click has chosen already, and the second would decide the next mention unread."""
        if (index := self._clicked(event)).isValid() and not self._on_key(event):
            self.choose(index.row(), index.column())

    def _clicked(self, event: QMouseEvent) -> QModelIndex:
        left = event.button() == Qt.MouseButton.LeftButton
        return self.indexAt(event.position().toPoint()) if left else QModelIndex()

    def _on_key(self, event: QMouseEvent) -> bool:
        return event.position().x() + self.horizontalOffset() < self.key_width()
