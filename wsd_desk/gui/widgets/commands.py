"""A row of buttons lets the mouse do what a view's commonest keys do."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget


class CommandRow(QWidget):
    """The window fills a row from the table of actions. A click leaves the keyboard where it is."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.buttons: dict[str, QToolButton] = {}
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(4)

    def add(self, text: str, action: QAction, tip: str) -> None:
        button = self.buttons[text] = QToolButton()
        button.setText(text)
        button.setToolTip(tip)
        button.setProperty("role", "command")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(action.trigger)
        self._row.addWidget(button)
