"""In this dialog the user picks and orders the columns, and changes their settings."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QMenu, QPushButton, QWidget

from wsd_desk.desk import columns
from wsd_desk.desk.curating.scores import column_title
from wsd_desk.errors import DeskError
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.gui.widgets.lists import NameList
from wsd_desk.gui.widgets.settings_form import SettingsForm


class ColumnsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window, "Methods and their settings", "OK", width=860, height=420)
        self._session = session
        self.form: SettingsForm | None = None
        self.list = NameList()
        self.list.setAccessibleName("Columns, from left to right")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.addItems(session.desk.settings.columns)
        self.list.currentItemChanged.connect(self._show_form)
        self.add_menu = QMenu(self)
        for spec in columns.offered(session.desk):
            text = plain.caption(f"{spec} · {columns.describe(spec).title}")
            self.add_menu.addAction(text, partial(self._add_column, spec))
        add = QPushButton("&Add", autoDefault=False)
        add.setMenu(self.add_menu)
        self._remove_button = self.button("&Remove", self._remove)
        up, down = self.button("&Up", partial(self._move, -1)), self.button("&Down", partial(self._move, 1))
        self.suggestion = QComboBox()
        self.suggestion.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        suggests = plain.Text("&Suggest the winner of")
        suggests.setBuddy(self.suggestion)
        left = layouts.below(
            plain.Text("Columns, from left to right", "heading"),
            self.list,
            layouts.beside(add, self._remove_button, up, down, shares=(1, 1, 1, 1)),
            layouts.beside(suggests, self.suggestion, shares=(0, 1)),
            shares=(0, 1),
        )
        self._scroll = layouts.scrolling(QWidget())
        self.add(layouts.beside(left, self._scroll, shares=(0, 1)), grows=True)
        self.apply_button = self.add_button("A&pply", self.submit)
        self.apply_button.setToolTip("See the ranks move, and keep this dialog open")
        self.list.setCurrentRow(self.specs().index(session.method) if session.method in self.specs() else 0)
        self.list.setFocus()

    def specs(self) -> list[str]:
        return [self.list.item(row).text() for row in range(self.list.count())]

    def _add_column(self, spec: str) -> None:
        self.list.addItem(spec)
        self.list.setCurrentRow(self.list.count() - 1)

    def submit(self) -> None:
        if self.form:
            self._method.spec(self.form.texts())  # the list has only the last values that would do
        columns.set_columns(self._session.desk, self.specs(), self.suggestion.currentText())

    def _remove(self) -> None:
        self.list.takeItem(self.list.currentRow())
        self._follow_list()

    def _move(self, step: int) -> None:
        row = self.list.currentRow()
        if 0 <= row + step < self.list.count():
            self.list.insertItem(row, self.list.takeItem(row + step))

    def _show_form(self) -> None:
        self.show_problem("")
        try:
            self._method = method = columns.describe(self.list.currentItem().text())
        except DeskError as error:
            self.form = None
            self._scroll.setWidget(plain.Text(str(error), "warning", wrap=True))
        else:
            use = f"Its column is “{column_title(self.list.currentItem().text())}”. "
            use += "Learns from the project's gold." if method.learns else "Uses no labels."
            use += "" if columns.unasked(method.name) else " Set it up in Methods ▸ Language Model."
            use += "" if method.settings else " It has no settings."
            headings = plain.Text(method.title, "heading", wrap=True), plain.Text(use, "muted", wrap=True)
            self.form = SettingsForm(method.settings, method.texts, headings)
            self.form.rows.setContentsMargins(10, 0, 8, 0)
            self.form.edited.connect(lambda: self.attempt(self._edited))
            self._scroll.setWidget(self.form)
        self._tab_through_form()
        self._follow_list()

    def _tab_through_form(self) -> None:
        widgets = (each for each in self._scroll.findChildren(QWidget) if each.window() is self)
        editors = [each for each in widgets if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for before, after in pairwise([self.suggestion, *editors]):
            self.setTabOrder(before, after)

    def _edited(self) -> None:
        assert self.form
        spec = self._method.spec(self.form.texts())
        item = self.list.currentItem()
        if self.specs().count(item.text()) == 1 and self.suggestion.currentText() == item.text():
            self.suggestion.setItemText(self.suggestion.currentIndex(), spec)
        item.setText(spec)
        item.setToolTip(plain.tooltip(spec))
        self._follow_list()

    def _follow_list(self) -> None:
        self._remove_button.setEnabled(self.list.count() > 1)
        chosen = self.suggestion.currentText() or self._session.desk.settings.suggestion
        self.suggestion.clear()
        self.suggestion.addItems(list(dict.fromkeys([*filter(columns.unasked, self.specs()), chosen])))
        self.suggestion.setCurrentText(chosen)
