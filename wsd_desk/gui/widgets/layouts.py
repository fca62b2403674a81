"""These functions put widgets beside and below each other."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QScrollArea, QSplitter, QVBoxLayout, QWidget

from wsd_desk.gui import preferences


def column(parent: QWidget, *widgets: QWidget, grows: QWidget) -> QWidget:
    """Fill `parent` from the top, edge to edge. `grows` takes the spare height."""
    return _box(QVBoxLayout(), parent, widgets, [widget is grows for widget in widgets], spacing=0)


def row(parent: QWidget, *widgets: QWidget, grows: QWidget, margins: tuple[int, int, int, int]) -> QWidget:
    """Fill `parent` from the left. `grows` takes the spare width."""
    parent.setContentsMargins(*margins)
    return _box(QHBoxLayout(), parent, widgets, [widget is grows for widget in widgets], spacing=8)


def beside(*widgets: QWidget, shares: Sequence[int] = (1,), parent: QWidget | None = None) -> QWidget:
    """Put widgets side by side. `shares` divide the spare width, which by default goes to the first."""
    return _box(QHBoxLayout(), parent or QWidget(), widgets, shares)


def below(*widgets: QWidget, shares: Sequence[int] = (), parent: QWidget | None = None) -> QWidget:
    """Put widgets below each other. `shares` divide the spare height, which by default stays at the bottom."""
    return _box(QVBoxLayout(), parent or QWidget(), widgets, shares)


def _box(
    layout: QBoxLayout, holder: QWidget, widgets: Sequence[QWidget], shares: Sequence[int], spacing: int = -1
) -> QWidget:
    holder.setLayout(layout)
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    for place, widget in enumerate(widgets):
        layout.addWidget(widget, shares[place] if place < len(shares) else 0)
    if not any(shares):
        layout.addStretch()
    return holder


def split(*parts: tuple[QWidget, int], down: bool = False, name: str = "") -> QSplitter:
    """Put widgets in a splitter, each with its first size. `preferences.save_layout` remembers one with a name."""
    orientation = Qt.Orientation.Vertical if down else Qt.Orientation.Horizontal
    made = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for widget, _ in parts:
        made.addWidget(widget)
    made.setSizes([size for _, size in parts])
    if name:
        made.setObjectName(name)
        made.restoreState(preferences.get(f"layout_{name}", QByteArray()))
    return made


def turn(splitter: QSplitter, sizes: Sequence[int], *, down: bool, name: str) -> None:
    """Lay a splitter out another way. The sizes that the user gave each way are remembered under its name."""
    if splitter.objectName() and splitter.isVisible():
        preferences.put(**{f"layout_{splitter.objectName()}": splitter.saveState()})
    splitter.setObjectName(name)
    splitter.setOrientation(Qt.Orientation.Vertical if down else Qt.Orientation.Horizontal)
    if not splitter.restoreState(preferences.get(f"layout_{name}", QByteArray())):
        splitter.setSizes(list(sizes))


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
