"""Putting widgets beside and below each other."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget


def column(parent: QWidget, *widgets: QWidget, grows: QWidget) -> QWidget:
    """Fill `parent` from the top, edge to edge. `grows` takes the spare height."""
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget, widget is grows)
    return parent


def row(parent: QWidget, *widgets: QWidget, grows: QWidget, margins: tuple[int, int, int, int]) -> QWidget:
    """Fill `parent` from the left. `grows` takes the spare width."""
    layout = QHBoxLayout(parent)
    layout.setContentsMargins(*margins)
    layout.setSpacing(8)
    for widget in widgets:
        layout.addWidget(widget, widget is grows)
    return parent


def rule() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    return line


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area
