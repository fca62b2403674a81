"""This dialog chooses what a project highlights."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from wsd_desk.desk.highlights import Highlights, set_highlights
from wsd_desk.desk.vocabularies import source_rows
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog, lines_of

_VALUE = Qt.ItemDataRole.UserRole
_NO_GROUP = "In no group"
_HINT = "A list with nothing ticked restricts nothing. Decided mentions stay, whatever is chosen here."


class HighlightsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window, "What to highlight", "Apply", width=960, height=580)
        self._desk = session.desk
        self.types, self.sources = QTreeWidget(), QTreeWidget()
        self.types.setHeaderHidden(True)
        self.sources.setHeaderHidden(True)
        self.sources.setRootIsDecorated(False)
        self.wanted = QPlainTextEdit(placeholderText="One a line. Empty: any term.", tabChangesFocus=True)
        self.ignored = QPlainTextEdit(placeholderText="One a line.", tabChangesFocus=True)
        self.general = QCheckBox("Also &everyday words (“study”) and terms whose senses are mostly abstract")
        types = _titled("Terms with a sense of these &types", self.types)
        sources = _titled("Names from these &sources", self.sources)
        terms = _titled("&Only these terms", self.wanted), _titled("&Never these terms", self.ignored)
        columns = types, sources, layouts.below(*terms, shares=(1, 1))
        self.add(layouts.beside(*columns, shares=(4, 3, 2)), grows=True)
        self.add(self.general)
        self.add_note(_HINT)
        self.add_button("&Restore defaults", lambda: self._show(Highlights()))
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
        titles = {source: title for source, _, title in source_rows(vocabulary.info)}
        for source in sorted(filter(None, vocabulary.name_sources)):
            text = " · ".join(filter(None, [source, titles.get(source)]))
            _box(self.sources, text, source, source in chosen.sources)
        self.wanted.setPlainText("\n".join(sorted(chosen.wanted)))
        self.ignored.setPlainText("\n".join(sorted(chosen.ignored)))
        self.general.setChecked(chosen.general)

    def submit(self) -> None:
        groups = _children(self.types.invisibleRootItem())
        whole = [group for group in _ticked(groups) if group]
        partly = [group for group in groups if group.data(0, _VALUE) not in whole]
        set_highlights(
            self._desk,
            groups=whole,
            types=[kind for group in partly for kind in _ticked(_children(group))],
            sources=_ticked(_children(self.sources.invisibleRootItem())),
            wanted=lines_of(self.wanted),
            ignored=lines_of(self.ignored),
            general=self.general.isChecked(),
        )


def _titled(text: str, widget: QWidget) -> QWidget:
    title = plain.Text(text, "heading")
    title.setBuddy(widget)
    widget.setAccessibleName(text.replace("&", ""))
    return layouts.below(title, widget, shares=(0, 1))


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
