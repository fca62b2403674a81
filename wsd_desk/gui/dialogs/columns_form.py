"""One method's settings as a form."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from wsd_desk.gui.widgets import plain
from wsd_desk.methods import registry
from wsd_desk.methods.settings import Setting, described, written, written_settings

_ACROSS = 5


class SettingsForm(QWidget):
    edited = Signal()

    def __init__(self, spec: str) -> None:
        super().__init__()
        self._name = registry.name_of(spec)
        self._readers: dict[str, Callable[[], str]] = {}
        kind, texts = registry.method_class(spec), written_settings(registry.settings_of(spec))
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 8, 0)
        form.setVerticalSpacing(4)
        form.addRow(plain.label(kind.title, "heading", wrap=True))
        use = "Learns from the project's gold." if kind.learns else "Uses no labels."
        form.addRow(plain.label(use if texts else f"{use} It has no settings.", "muted", wrap=True))
        for name, setting in described(kind.Settings).items():
            editor, self._readers[name] = self._editor(setting, texts[name])
            editor.setObjectName(name)
            editor.setAccessibleName(name)
            form.addRow(plain.label(name), editor)
            help_ = plain.label(
                f"{setting.help} Default: {written(setting.default) or 'none'}.", "muted", wrap=True
            )
            help_.setContentsMargins(0, 0, 0, 6)
            form.addRow("", help_)

    def spec(self) -> str:
        """Raises a `DeskError` that names a setting whose value will not do."""
        return registry.spec_of(self._name, {name: read() for name, read in self._readers.items()})

    def _editor(self, setting: Setting, text: str) -> tuple[QWidget, Callable[[], str]]:
        if setting.kind is bool:
            box = self._check_box("", setting.read(text))
            return box, lambda: written(box.isChecked())
        if setting.kind is tuple and setting.choices:
            holder = QWidget()
            grid = QGridLayout(holder)
            grid.setContentsMargins(0, 0, 0, 0)
            boxes = {
                choice: self._check_box(choice, choice in setting.read(text)) for choice in setting.choices
            }
            for place, each in enumerate(boxes.values()):
                grid.addWidget(each, *divmod(place, _ACROSS))
            return holder, lambda: written(
                tuple(choice for choice, each in boxes.items() if each.isChecked())
            )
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
