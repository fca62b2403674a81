"""The Help menu shows the overlay of keys, and About."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from wsd_desk import __version__
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain

_COLUMNS = (("Decide", "Help"), ("Go", "Edit"), ("View", "File", "Project", "Methods"))
KeySheet = Mapping[str, Sequence[tuple[str, str]]]


class KeysOverlay(QDialog):
    """This lists keys by menu. Any key that does not scroll it closes it."""

    def __init__(self, window: QWidget, view: str, keys: KeySheet) -> None:
        super().__init__(window)
        self.setWindowTitle(f"Keys of the {view} view")
        sheet = QWidget()
        grid = QGridLayout(sheet)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(3)
        grid.setContentsMargins(18, 8, 18, 14)
        for column, menus in enumerate(_COLUMNS):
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
            grid.setRowMinimumHeight(row, self.fontMetrics().height() + 3)
        grid.setRowStretch(grid.rowCount(), 1)
        area = layouts.scrolling(sheet)
        layouts.column(self, area, grows=area)
        area.setFocus()
        self.resize(sheet.sizeHint().boundedTo(window.size()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.reject()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.reject()


def show_about(session: Session) -> None:
    desk = session.desk
    lines = [
        f"WSD Desk {__version__}, under the MIT licence. It uses Qt through PySide6, under the LGPL.",
        f"Project: {desk.path.resolve()}",
        f"Vocabulary: {desk.release}. {desk.vocabulary.info.notice}",
    ]
    plain.inform(session.window, "\n\n".join(lines))
