"""These lists show outside names in their order, and give them back unchanged."""

from typing import Any

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QComboBox, QListWidget, QStyledItemDelegate, QStyleOptionComboBox

from wsd_desk.gui.widgets.plain import from_left


class NameDelegate(QStyledItemDelegate):
    def displayText(self, value: Any, locale: QLocale | QLocale.Language) -> str:
        return from_left(super().displayText(value, locale))


class NameList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setItemDelegate(NameDelegate(self))


class NameBox(QComboBox):
    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self.setItemDelegate(NameDelegate(self))

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        option.currentText = from_left(option.currentText)
