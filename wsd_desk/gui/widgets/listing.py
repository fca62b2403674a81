"""A dialog with a table of text, from which a row may be picked."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from wsd_desk.gui.widgets import plain
from wsd_desk.phrases import single_spaced


class Listing(QDialog):
    """`wide` is the column that takes the spare width. Without `act`, the only button is Close."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        about: str,
        heads: Sequence[str],
        rows: Sequence[Sequence[str]],
        *,
        wide: int = 0,
        act: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAccessibleName(title)
        self.table.setHeaderLabels(list(heads))
        for row in rows:
            item = QTreeWidgetItem(self.table, [single_spaced(cell) for cell in row])
            item.setToolTip(wide, plain.tooltip(row[wide]))
        self.table.setCurrentIndex(self.table.model().index(0, 0))
        header = self.table.header()
        header.setStretchLastSection(False)
        for column in range(len(heads)):
            header.resizeSection(
                column,
                min(220, max(header.sectionSizeHint(column), self.table.sizeHintForColumn(column) + 16)),
            )
        header.setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
        if act:
            buttons = plain.buttons(self, act)
            self.table.itemDoubleClicked.connect(self.accept)
        else:
            buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
            buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (plain.label(about, wrap=True), self.table, buttons):
            layout.addWidget(widget)
        self.resize(720, 380)

    def pick(self) -> int | None:
        """Run the dialog and give the chosen row."""
        return self.table.currentIndex().row() if plain.run_dialog(self) else None


def local_time(when: str) -> str:
    """An ISO time on this computer's clock. Anything else, from an imported file, stays as it is."""
    with suppress(ValueError, OverflowError):
        return f"{datetime.fromisoformat(when).astimezone():%Y-%m-%d %H:%M:%S}"
    return when
