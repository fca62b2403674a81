"""Keys work alike on every system, whatever its keyboard lacks and however its menus take keys."""

import sys
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QTextEdit, QWidget

IS_MAC = sys.platform == "darwin"
PASSES_KEYS = "passes_keys"
"""A text field with this property is part of deciding, so the view's keys work in it."""

_TWINS = {
    "Del": "Ctrl+Backspace",
    "Shift+Del": "Ctrl+Shift+Backspace",
    "Ctrl+Del": "Ctrl+Shift+X",
    "PgDown": "Alt+Down",
    "PgUp": "Alt+Up",
    "Ctrl+PgDown": "Ctrl+Alt+Down",
    "Ctrl+PgUp": "Ctrl+Alt+Up",
    "F1": "Ctrl+/",
    "Shift+F1": "Ctrl+Shift+B",
    "F2": "Ctrl+Shift+R",
    "F3": "Ctrl+Shift+F",
    "F9": "Ctrl+\\",
}
_COMMANDING = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)
_ERASING = Qt.Key.Key_Backspace, Qt.Key.Key_Delete


def with_twins(keys: Sequence[QKeySequence]) -> list[QKeySequence]:
    """Add a twin for each key that a laptop has only with fn. On a Mac, menus and help show the twin."""
    paired: list[QKeySequence] = []
    for key in keys:
        pair = [key, QKeySequence(twin)] if (twin := _TWINS.get(key.toString())) else [key]
        paired += reversed(pair) if IS_MAC else pair
    return list({key.toString(): key for key in paired}.values())


class KeyGuard(QObject):
    """This keeps a view's keys from acting while the keyboard is in a text field, or outside the view.

    The menu bar of macOS takes a key wherever the keyboard is, unless the widget there accepts `ShortcutOverride`.
    """

    def __init__(self, window: QWidget, actions: Sequence[QAction]) -> None:
        """`actions` are those that belong to a view."""
        super().__init__(window)
        self._window, self._actions = window, set(actions)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        assert isinstance(watched, QWidget) and isinstance(event, QKeyEvent)
        if is_kept := self._keeps(watched, event):
            event.accept()
        return is_kept

    def _keeps(self, widget: QWidget, event: QKeyEvent) -> bool:
        is_function = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
        is_plain = not (is_function or event.modifiers() & _COMMANDING)
        if _takes_text(widget):
            if event.key() in _ERASING and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                return event.key() == Qt.Key.Key_Backspace or not widget.property(PASSES_KEYS)
            if is_plain and not widget.property(PASSES_KEYS):
                return True
        if self._is_in_view(widget):
            return False
        if is_plain or widget.window() is not self._window:  # a dialog has shortcuts of its own
            return is_plain
        pressed = QKeySequence(event.keyCombination())
        return any(action.isVisible() and pressed in action.shortcuts() for action in self._actions)

    def _is_in_view(self, widget: QWidget) -> bool:
        while self._actions.isdisjoint(widget.actions()):
            if widget.isWindow() or not (parent := widget.parentWidget()):
                return False
            widget = parent
        return True


def _takes_text(widget: QWidget) -> bool:
    return (
        isinstance(widget, QLineEdit | QPlainTextEdit | QTextEdit | QAbstractSpinBox)
        and not widget.isReadOnly()
    )
