"""This form edits any declared settings, such as a method's or a background's."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from wsd_desk.desk.columns import Setting
from wsd_desk.gui.widgets import plain

_ACROSS = 5


class SettingsForm(QWidget):
    """Each setting gets an editor with its name as object name. It starts at its text, or else its default."""

    edited = Signal()

    def __init__(
        self,
        settings: Iterable[Setting],
        texts: Mapping[str, str] | None = None,
        headings: Iterable[QWidget] = (),
    ) -> None:
        super().__init__()
        self._readers: dict[Setting, Callable[[], str]] = {}
        self.rows = QGridLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setVerticalSpacing(4)
        self.rows.setColumnStretch(1, 1)
        for heading in headings:
            self.rows.addWidget(heading, self.rows.rowCount(), 0, 1, 2)
        for setting in settings:
            text = (texts or {}).get(setting.name, setting.default_text)
            editor, self._readers[setting] = self._editor(setting, text)
            editor.setObjectName(setting.name)
            editor.setAccessibleName(setting.name)
            label = plain.Text(setting.label or setting.name)
            label.setBuddy(editor)
            row = self.rows.rowCount()
            self.rows.addWidget(label, row, 0)
            self.rows.addWidget(editor, row, 1)
            help_ = plain.Text(
                f"{setting.help} Default: {setting.default_text or 'none'}.", "muted", wrap=True
            )
            help_.setContentsMargins(0, 0, 0, 6)
            self.rows.addWidget(help_, row + 1, 1)
        self.rows.setRowStretch(self.rows.rowCount(), 1)

    def texts(self) -> dict[str, str]:
        """Return what stands in each editor, unchecked."""
        return {setting.name: read() for setting, read in self._readers.items()}

    def values(self) -> dict[str, Any]:
        """Return the settings' keyword arguments, or raise a `DeskError` that names one which will not do."""
        return {each.name.replace("-", "_"): each.read(read()) for each, read in self._readers.items()}

    def _editor(self, setting: Setting, text: str) -> tuple[QWidget, Callable[[], str]]:
        if setting.kind is bool:
            box = self._check_box("", setting.read(text))
            return box, lambda: str(box.isChecked())
        if setting.kind is tuple and setting.choices:
            holder = QWidget()
            grid = QGridLayout(holder)
            grid.setContentsMargins(0, 0, 0, 0)
            boxes = {
                choice: self._check_box(choice, choice in setting.read(text)) for choice in setting.choices
            }
            for place, each in enumerate(boxes.values()):
                grid.addWidget(each, *divmod(place, _ACROSS))
            return holder, lambda: "+".join(choice for choice, each in boxes.items() if each.isChecked())
        if setting.choices:
            combo = QComboBox()
            combo.addItems([str(choice) for choice in setting.choices])
            combo.setCurrentText(text)
            combo.currentTextChanged.connect(self.edited)
            return combo, combo.currentText
        line = QLineEdit(text)
        line.textEdited.connect(self.edited)
        return line, line.text

    def _check_box(self, text: str, checked: bool) -> QCheckBox:
        box = QCheckBox(plain.caption(text))
        box.setChecked(checked)
        box.toggled.connect(self.edited)
        return box
