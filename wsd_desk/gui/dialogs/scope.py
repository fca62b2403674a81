"""This dialog chooses a project's scope: what is marked, and is to be decided."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QPlainTextEdit,
    QRadioButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from wsd_desk.desk.highlights import (
    Highlights,
    added_terms,
    remove_term,
    set_highlights,
    unmatched_terms,
    unmatched_text,
)
from wsd_desk.desk.vocabularies import source_rows
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog, lines_of
from wsd_desk.gui.widgets.lists import NameList
from wsd_desk.phrases import undirected

_VALUE = Qt.ItemDataRole.UserRole
_NO_GROUP = "In no group"
_HINT = "A list with nothing ticked restricts nothing. Decided mentions stay, whatever is chosen here."


class ScopeChoice(QWidget):
    """This offers the three kinds of scope. Typing a term chooses the list."""

    def __init__(self) -> None:
        super().__init__()
        self.ambiguous = QRadioButton("&Ambiguous terms: those with several senses")
        self.every = QRadioButton("Every &concept that the text names")
        self.listed = QRadioButton("This &list of terms:")
        self.wanted = QPlainTextEdit(placeholderText="One a line", tabChangesFocus=True)
        self.wanted.setAccessibleName("List of terms")
        self.wanted.textChanged.connect(self._follow_typing)
        layouts.below(self.ambiguous, self.every, self.listed, self.wanted, shares=(0, 0, 0, 1), parent=self)
        self.show_scope(Highlights())

    def _follow_typing(self) -> None:
        if lines_of(self.wanted):
            self.listed.setChecked(True)

    def show_scope(self, scope: Highlights) -> None:
        (self.every if scope.every_concept else self.ambiguous).setChecked(True)
        self.wanted.setPlainText("\n".join(sorted(scope.wanted)))

    def chosen(self) -> tuple[bool, list[str]]:
        """Tell whether the scope is every concept, and give its list of terms if it has one."""
        wanted = lines_of(self.wanted) if self.listed.isChecked() else []
        if self.listed.isChecked() and not wanted:
            raise DeskError("The list of terms is empty. Type some, or choose another scope.")
        return self.every.isChecked(), wanted


class ScopeDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window, "Scope", "Apply", width=1100, height=580)
        self._desk = session.desk
        self.scope, self.types, self.sources = ScopeChoice(), QTreeWidget(), QTreeWidget()
        self.types.setHeaderHidden(True)
        self.sources.setHeaderHidden(True)
        self.sources.setRootIsDecorated(False)
        self.general = QCheckBox("&Everyday words too, such as “study”")
        self.added = NameList()
        self.added.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.added.addItems(before := added_terms(self._desk))
        self._added_before = before
        self.remove = self.button("Re&move", self._remove_added)
        self.remove.setEnabled(False)
        self.added.itemSelectionChanged.connect(
            lambda: self.remove.setEnabled(bool(self.added.selectedItems()))
        )
        self.ignored = QPlainTextEdit(placeholderText="One a line", tabChangesFocus=True)
        self._lay_out()
        self.add_button("&Restore defaults", lambda: self._show(Highlights()))
        self._show(self._desk.settings.highlights)
        tasks.Worker(self).submit(lambda _: unmatched_text(unmatched_terms(self._desk)), self.unmatched.say)

    def _lay_out(self) -> None:
        what = layouts.below(_titled("What to mark", self.scope), self.general, shares=(1,))
        narrowed = (
            _titled("Only these &types", self.types),
            _titled("Only names from these &sources", self.sources),
        )
        added = _titled("A&dded terms, in any scope", self.added), self.remove
        terms = layouts.below(*added, _titled("&Never these terms", self.ignored), shares=(1, 0, 1))
        self.add(
            layouts.beside(what, layouts.below(*narrowed, shares=(3, 2)), terms, shares=(4, 5, 3)), grows=True
        )
        self.unmatched = self.add(plain.Notice("warning"))
        self.add_note(_HINT)

    def _remove_added(self) -> None:
        for item in self.added.selectedItems():
            self.added.takeItem(self.added.row(item))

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
        self.scope.show_scope(chosen)
        self.ignored.setPlainText("\n".join(sorted(chosen.ignored)))
        self.general.setChecked(chosen.general)

    def submit(self) -> None:
        groups = _children(self.types.invisibleRootItem())
        whole = [group for group in _ticked(groups) if group]
        partly = [group for group in groups if group.data(0, _VALUE) not in whole]
        (every_concept, wanted), desk = self.scope.chosen(), self._desk
        kept = {self.added.item(row).text() for row in range(self.added.count())}
        with desk.action("change the scope"):
            set_highlights(
                desk,
                every_concept=every_concept,
                groups=whole,
                types=[kind for group in partly for kind in _ticked(_children(group))],
                sources=_ticked(_children(self.sources.invisibleRootItem())),
                wanted=wanted,
                ignored=lines_of(self.ignored),
                general=self.general.isChecked(),
            )
            for term in desk.finder.terms.intersection(self._added_before) - kept:
                remove_term(desk, term)


def _titled(text: str, widget: QWidget) -> QWidget:
    title = plain.Text(text, "heading")
    title.setBuddy(widget)
    widget.setAccessibleName(text.replace("&", ""))
    return layouts.below(title, widget, shares=(0, 1))


def _box(parent: QTreeWidget | QTreeWidgetItem, text: str, value: str, ticked: bool) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [undirected(text)])
    item.setData(0, _VALUE, value)
    item.setToolTip(0, plain.tooltip(text))
    item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
    return item


def _children(parent: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return [child for row in range(parent.childCount()) if (child := parent.child(row))]


def _ticked(items: Iterable[QTreeWidgetItem]) -> list[str]:
    return [item.data(0, _VALUE) for item in items if item.checkState(0) == Qt.CheckState.Checked]
