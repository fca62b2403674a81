"""In this dialog the user picks and orders the columns, and changes their settings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QMenu,
    QPushButton,
    QScrollArea,
)

from wsd_desk.desk import columns
from wsd_desk.errors import DeskError
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.settings_form import SettingsForm


def choose_columns(session: Session) -> None:
    plain.run_dialog(ColumnsDialog(session))


class ColumnsDialog(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window)
        self._session = session
        self.setWindowTitle("Methods and their settings")
        self.form: SettingsForm | None = None
        self.list = QListWidget()
        self.list.setAccessibleName("Columns, from left to right")
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.addItems(session.desk.settings.columns)
        self.list.currentItemChanged.connect(self._show_form)
        self.add_menu = QMenu(self)
        for spec in columns.offered(session.desk):
            text = plain.caption(f"{spec} · {columns.describe(spec).title}")
            self.add_menu.addAction(text, partial(self.add, spec))
        row = QHBoxLayout()
        row.setSpacing(6)
        self._button(row, "&Add").setMenu(self.add_menu)
        self._remove_button = self._button(row, "&Remove", self._remove)
        self._button(row, "&Up", lambda: self._move(-1))
        self._button(row, "&Down", lambda: self._move(1))
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self.suggestion = QComboBox()
        self.suggestion.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        suggests = plain.label("&Suggest the winner of")
        suggests.setBuddy(self.suggestion)
        choice = QHBoxLayout()
        choice.setSpacing(6)
        choice.addWidget(suggests)
        choice.addWidget(self.suggestion, 1)
        self.problem = plain.label(role="error", wrap=True)
        self.buttons = plain.buttons(self, "OK")
        apply = self.buttons.addButton(QDialogButtonBox.StandardButton.Apply)
        apply.setText("A&pply")
        apply.setToolTip("See the ranks move, and keep this dialog open")
        apply.clicked.connect(self.apply)

        layout = QGridLayout(self)
        layout.setHorizontalSpacing(16)
        layout.addWidget(plain.label("Columns, from left to right", "heading"), 0, 0)
        layout.addWidget(self.list, 1, 0)
        layout.addLayout(row, 2, 0)
        layout.addLayout(choice, 3, 0)
        layout.addWidget(self._scroll, 0, 1, 4, 1)
        layout.addWidget(self.problem, 4, 0, 1, 2)
        layout.addWidget(self.buttons, 5, 0, 1, 2)
        layout.setColumnStretch(1, 1)
        self.resize(860, 420)
        self.list.setCurrentRow(self.specs().index(session.method) if session.method in self.specs() else 0)
        self.list.setFocus()

    def specs(self) -> list[str]:
        return [self.list.item(row).text() for row in range(self.list.count())]

    def add(self, spec: str) -> None:
        self.list.addItem(spec)
        self.list.setCurrentRow(self.list.count() - 1)

    def apply(self) -> bool:
        try:
            if self.form:
                self._method.spec(self.form.texts())
            before = self._session.desk.settings
            columns.set_columns(self._session.desk, self.specs(), self.suggestion.currentText())
        except DeskError as error:
            self.problem.setText(str(error))
            return False
        self.problem.clear()
        if self._session.desk.settings != before:
            self._session.settings_changed.emit()
        return True

    def accept(self) -> None:
        if self.apply():
            super().accept()

    def _button(self, row: QHBoxLayout, text: str, act: Callable[[], None] | None = None) -> QPushButton:
        button = QPushButton(text, autoDefault=False)
        if act:
            button.clicked.connect(act)
        row.addWidget(button)
        return button

    def _remove(self) -> None:
        self.list.takeItem(self.list.currentRow())
        self._follow_list()

    def _move(self, step: int) -> None:
        row = self.list.currentRow()
        if 0 <= row + step < self.list.count():
            self.list.insertItem(row, self.list.takeItem(row + step))

    def _show_form(self) -> None:
        self.problem.clear()
        try:
            self._method = method = columns.describe(self.list.currentItem().text())
        except DeskError as error:
            self.form = None
            self._scroll.setWidget(plain.label(str(error), "warning", wrap=True))
        else:
            self.form = SettingsForm(method.settings, method.texts)
            use = "Learns from the project's gold." if method.learns else "Uses no labels."
            use += "" if method.settings else " It has no settings."
            self.form.rows.insertRow(0, plain.label(method.title, "heading", wrap=True))
            self.form.rows.insertRow(1, plain.label(use, "muted", wrap=True))
            self.form.rows.setContentsMargins(0, 0, 8, 0)
            self.form.edited.connect(self._edited)
            self._scroll.setWidget(self.form)
        self.setTabOrder(self.suggestion, self._scroll)
        self._follow_list()

    def _edited(self) -> None:
        assert self.form
        try:
            spec = self._method.spec(self.form.texts())
        except DeskError as error:
            self.problem.setText(str(error))
            return
        self.problem.clear()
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
        self.suggestion.addItems(list(dict.fromkeys([*self.specs(), chosen])))
        self.suggestion.setCurrentText(chosen)
