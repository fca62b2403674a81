"""The Help menu shows the overlay of keys, and About."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from wsd_desk import __version__
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain

_LAYOUTS = (
    (("Decide", "Help"), ("Go", "Edit"), ("View", "File", "Project", "Methods")),
    (("Decide", "Go", "File", "Help"), ("Edit", "View", "Project", "Methods")),
)
"""The sheet has three columns of menus, or two where large text leaves no room for three."""
_SCROLL_BAR = 12
KeySheet = Mapping[str, Sequence[tuple[str, str]]]


class KeysOverlay(QDialog):
    """This lists keys by menu. Any key that does not scroll it closes it."""

    def __init__(self, window: QWidget, view: str, keys: KeySheet) -> None:
        super().__init__(window)
        self.setWindowTitle(f"Keys of the {view} view")
        room = window.size().boundedTo(window.screen().availableSize() - QSize(8, 38))
        for columns in _LAYOUTS:
            sheet = _sheet(keys, columns)
            if sheet.sizeHint().width() + _SCROLL_BAR <= room.width():
                break
        area = layouts.scrolling(sheet)
        layouts.column(self, area, grows=area)
        area.setFocus()
        self.resize((sheet.sizeHint() + QSize(_SCROLL_BAR, 0)).boundedTo(room))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.reject()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.reject()


def _sheet(keys: KeySheet, columns: Sequence[Sequence[str]]) -> QWidget:
    sheet = QWidget()
    grid = QGridLayout(sheet)
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(3)
    grid.setContentsMargins(18, 8, 18, 14)
    for column, menus in enumerate(columns):
        row = 0
        for menu in filter(keys.get, menus):
            row += bool(row)
            grid.addWidget(plain.Text(menu, "heading"), row, 3 * column + 1)
            for key, title in keys[menu]:
                row += 1
                grid.addWidget(plain.Text(key, "key"), row, 3 * column, Qt.AlignmentFlag.AlignRight)
                grid.addWidget(plain.Text(title), row, 3 * column + 1)
            row += 1
        grid.setColumnMinimumWidth(3 * column + 2, 8)
    for row in range(grid.rowCount()):
        grid.setRowMinimumHeight(row, sheet.fontMetrics().height() + 3)
    grid.setRowStretch(grid.rowCount(), 1)
    return sheet


def show_about(session: Session) -> None:
    desk = session.desk
    lines = [
        f"WSD Desk {__version__}, under the MIT licence. It uses Qt through PySide6, under the LGPL.",
        f"Project: {desk.path.resolve()}",
        f"Vocabulary: {desk.release}. {desk.vocabulary.info.notice}",
    ]
    plain.inform(session.window, "\n\n".join(lines))
