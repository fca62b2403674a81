"""In these labels, tooltips and messages, outside text stays text, where Qt would guess that it is HTML."""

import html
import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QDialog, QInputDialog, QLabel, QMessageBox, QPushButton, QToolButton, QWidget

from wsd_desk.phrases import shortened, single_spaced, undirected

_MAX_LINES, _MAX_LINE = 12, 300
_STARTS_FROM_RIGHT = re.compile("(?m)^(?=[^A-Za-z\n\u0590-\u08ff]*[\u0590-\u08ff].*[A-Za-z])")


class Text(QLabel):
    """This label shows plain text. The theme styles the roles `heading`, `muted`, `warning` and `error`."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setText(text)
        self.setProperty("role", role)

    def setText(self, text: str) -> None:
        super().setText(from_left(text))


class Notice(Text):
    """This label wraps, and is hidden while it has nothing to say."""

    def __init__(self, role: str = "banner") -> None:
        super().__init__(role=role, wrap=True)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(Text):
    """This line of plain text gives way when space is short, instead of widening the window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, text = self.contentsRect(), single_spaced(self.text())
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), shown)


def from_left(text: str) -> str:
    """Keep lines in their order. Qt would lay a sentence out from the right if a Hebrew or Arabic name began it."""
    return text if text.isascii() else _STARTS_FROM_RIGHT.sub("\u200e", undirected(text))


def tooltip(text: str) -> str:
    """Escape text for `setToolTip` or the tooltip role, which have no plain mode."""
    return f'<p style="white-space: pre-wrap">{html.escape(from_left(text))}</p>' if text else ""


def caption(text: str) -> str:
    """Escape text for a menu item, tab or button, where `&` would mark a shortcut."""
    return from_left(single_spaced(text)).replace("&", "&&")


def button(text: str, act: Callable[[], object]) -> QPushButton:
    """Make a button that Enter does not press in place of a dialog's default."""
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: act())
    return made


def chip(purpose: str, text: str = "") -> QToolButton:
    """Make a flat button that a click does not give the keyboard to."""
    made = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setText(text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setProperty("role", "chip")
    made.setAccessibleDescription(purpose)
    made.setToolTip(purpose)
    return made


def inform(parent: QWidget | None, text: str, details: Sequence[str] = ()) -> None:
    """Say something and wait for OK. `details` are lines behind a button."""
    run_dialog(_box(parent, QMessageBox.Icon.Information, text, details))


def report(parent: QWidget | None, lines: Sequence[str]) -> None:
    """Show the lines of a result. If they are many or long, all of them are behind a button."""
    shown = [shortened(line, _MAX_LINE) for line in lines[:_MAX_LINES]]
    more = [f"… and {len(lines) - len(shown):,} more."] if len(lines) > len(shown) else []
    inform(parent, "\n".join(shown + more), () if shown == list(lines) else lines)


def warn(parent: QWidget | None, text: str, details: Sequence[str] = ()) -> None:
    """Say what went wrong and wait for OK."""
    run_dialog(_box(parent, QMessageBox.Icon.Warning, text, details))


def stop(parent: QWidget | None, text: str) -> None:
    """Say something that must not be missed: keys typed ahead, such as Enter and Space, do not dismiss it."""
    box = _box(parent, QMessageBox.Icon.Critical, text, ())
    box.setStandardButtons(QMessageBox.StandardButton.NoButton)
    close = box.addButton("Close (Esc)", QMessageBox.ButtonRole.RejectRole)
    close.setAutoDefault(False)
    close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    box.setEscapeButton(close)
    run_dialog(box)


def confirm(parent: QWidget | None, text: str, accept: str) -> bool:
    """Ask whether to go ahead. `accept` names the act, such as "Remove"."""
    box = _box(parent, QMessageBox.Icon.Question, text, ())
    box.setStandardButtons(QMessageBox.StandardButton.Ok | QMessageBox.StandardButton.Cancel)
    box.button(QMessageBox.StandardButton.Ok).setText(accept)
    box.setDefaultButton(QMessageBox.StandardButton.Ok)
    return run_dialog(box) == QMessageBox.StandardButton.Ok


def ask(parent: QWidget | None, title: str, question: str, text: str = "") -> str | None:
    """Ask for a line of text, and return None if the user cancels."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(undirected(title))
    dialog.setLabelText(tooltip(question))
    dialog.setTextValue(text)
    QShortcut(QKeySequence("Ctrl+Return"), dialog).activated.connect(dialog.accept)
    dialog.resize(460, dialog.sizeHint().height())
    return dialog.textValue().strip() if run_dialog(dialog) else None


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str, details: Sequence[str]) -> QMessageBox:
    box = QMessageBox(icon, "WSD Desk", "", QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(from_left(text))
    box.setDetailedText(undirected("\n".join(details)))
    return box


def run_dialog(dialog: QDialog) -> int:
    """Run a dialog and dispose of it. Its fields can be read until control is back in the event loop."""
    result = dialog.exec()
    if parent := dialog.parentWidget():
        parent.activateWindow()  # not every window manager hands the keyboard back
    dialog.deleteLater()
    return result
