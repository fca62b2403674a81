"""Choosing what a project highlights."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLabel,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from wsd_desk.desk.highlights import set_highlights
from wsd_desk.desk.vocabularies_wording import source_title
from wsd_desk.errors import DeskError
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.vocabulary import Highlights

_VALUE = Qt.ItemDataRole.UserRole
_NO_GROUP = "In no group"


class HighlightsDialog(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window)
        self.setWindowTitle("What to highlight")
        self.resize(960, 580)
        self._desk = session.desk
        self.types, self.sources = QTreeWidget(), QTreeWidget()
        self.types.setHeaderHidden(True)
        self.sources.setHeaderHidden(True)
        self.sources.setRootIsDecorated(False)
        self.wanted = QPlainTextEdit(placeholderText="One a line. Empty: any term.", tabChangesFocus=True)
        self.ignored = QPlainTextEdit(placeholderText="One a line.", tabChangesFocus=True)
        self.general = QCheckBox("Also &everyday words (“study”) and terms whose senses are mostly abstract")
        buttons = plain.buttons(self, "Apply")
        defaults = buttons.addButton(QDialogButtonBox.StandardButton.RestoreDefaults)
        defaults.clicked.connect(lambda: self._show(Highlights()))

        grid = QGridLayout(self)
        for title, widget, row, column, height in (
            ("Terms with a sense of these &types", self.types, 0, 0, 3),
            ("Names from these &sources", self.sources, 0, 1, 3),
            ("&Only these terms", self.wanted, 0, 2, 1),
            ("&Never these terms", self.ignored, 2, 2, 1),
        ):
            grid.addWidget(_title(title, widget), row, column)
            grid.addWidget(widget, row + 1, column, height, 1)
        hint = "A list with nothing ticked restricts nothing. Decided mentions stay, whatever is chosen here."
        for row, part in enumerate((self.general, plain.label(hint, "muted", wrap=True), buttons), 4):
            grid.addWidget(part, row, 0, 1, 3)
        for column, share in enumerate((4, 3, 2)):
            grid.setColumnStretch(column, share)
        self._show(session.desk.settings.highlights)

    def _show(self, chosen: Highlights) -> None:
        vocabulary = self._desk.vocabulary
        self.types.clear()
        groups: dict[str, QTreeWidgetItem] = {}
        for kind in sorted(vocabulary.types, key=lambda kind: (not kind.group, kind.group, kind.name)):
            if kind.group not in groups:
                groups[kind.group] = group = _box(self.types, kind.group or _NO_GROUP, kind.group, False)
                group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            ticked = kind.id in chosen.types or kind.group in chosen.groups
            _box(groups[kind.group], f"{kind.name} ({kind.id})", kind.id, ticked)
        self.sources.clear()
        titles = {source.id: source_title(source) for source in vocabulary.info.sources}
        for source in sorted(filter(None, vocabulary.name_sources)):
            _box(
                self.sources,
                " · ".join(filter(None, [source, titles.get(source)])),
                source,
                source in chosen.sources,
            )
        self.wanted.setPlainText("\n".join(sorted(chosen.wanted)))
        self.ignored.setPlainText("\n".join(sorted(chosen.ignored)))
        self.general.setChecked(chosen.general)

    def accept(self) -> None:
        groups = _children(self.types.invisibleRootItem())
        whole = [group for group in _ticked(groups) if group]
        types = [
            kind
            for group in groups
            if group.data(0, _VALUE) not in whole
            for kind in _ticked(_children(group))
        ]
        try:
            set_highlights(
                self._desk,
                groups=whole,
                types=types,
                sources=_ticked(_children(self.sources.invisibleRootItem())),
                wanted=self.wanted.toPlainText().splitlines(),
                ignored=self.ignored.toPlainText().splitlines(),
                general=self.general.isChecked(),
            )
        except DeskError as error:
            plain.warn(self, str(error))
        else:
            super().accept()


def _title(text: str, widget: QWidget) -> QLabel:
    title = plain.label(text, "heading")
    title.setBuddy(widget)
    widget.setAccessibleName(text.replace("&", ""))
    return title


def _box(parent: QTreeWidget | QTreeWidgetItem, text: str, value: str, ticked: bool) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [text])
    item.setData(0, _VALUE, value)
    item.setToolTip(0, plain.tooltip(text))
    item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
    return item


def _children(parent: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return [child for row in range(parent.childCount()) if (child := parent.child(row))]


def _ticked(items: Iterable[QTreeWidgetItem]) -> list[str]:
    return [item.data(0, _VALUE) for item in items if item.checkState(0) == Qt.CheckState.Checked]


def choose_highlights(session: Session) -> None:
    if plain.run_dialog(HighlightsDialog(session)):
        session.settings_changed.emit()
