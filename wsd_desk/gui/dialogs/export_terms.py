"""Ticking some of a project's terms."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from wsd_desk.gui.widgets import plain
from wsd_desk.phrases import single_spaced

_SHOWN = 300  # the rest are found by typing


class TermChooser(QWidget):
    """A list of terms with their gold mentions. With none ticked, all are meant."""

    def __init__(self, terms: dict[str, int]) -> None:
        super().__init__()
        self._terms, self._ticked = terms, set[str]()
        self.search = QLineEdit(placeholderText="Find a term")
        self.list = QListWidget()
        self.list.setAccessibleName("Terms")
        self.list.setMinimumHeight(70)
        self._summary = plain.ElidedLabel(role="muted")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.search, self.list, self._summary):
            layout.addWidget(widget)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._fill)
        self.list.itemChanged.connect(self._tick)
        self._fill()

    def chosen(self) -> list[str]:
        return sorted(self._ticked)

    def _fill(self) -> None:
        wanted = self.search.text().strip().casefold()
        matching = [term for term in self._terms if wanted in term.casefold()]
        self.list.clear()
        for term in sorted(matching, key=lambda term: term.casefold() != wanted)[:_SHOWN]:
            item = QListWidgetItem(f"{single_spaced(term)}  ({self._terms[term]:,} gold)")
            item.setData(Qt.ItemDataRole.UserRole, term)
            item.setCheckState(Qt.CheckState.Checked if term in self._ticked else Qt.CheckState.Unchecked)
            self.list.addItem(item)
        self._summarise()

    def _tick(self, item: QListWidgetItem) -> None:
        change = self._ticked.add if item.checkState() == Qt.CheckState.Checked else self._ticked.discard
        change(item.data(Qt.ItemDataRole.UserRole))
        self._summarise()

    def _summarise(self) -> None:
        everything = f"All terms ({len(self._terms):,}). Tick some to export only those."
        self._summary.setText(f"Only {', '.join(self.chosen())}" if self._ticked else everything)
