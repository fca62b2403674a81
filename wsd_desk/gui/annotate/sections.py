"""Above a full text, a button names the section at hand and lists them all."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QToolButton

from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.text_view import TextView
from wsd_desk.phrases import shortened

_START = "Title and abstract"
_ON_BUTTON, _IN_MENU = 30, 70  # characters
_INDENT = "\u2003" * 2


class SectionChooser(QToolButton):
    """Sections are numbered from 1, and what comes before them is 0."""

    chosen = Signal(int)

    def __init__(self, text: TextView) -> None:
        super().__init__()
        self._text, self.number = text, 0
        self.setProperty("role", "chip")
        self.setAccessibleName("Section")
        self.setToolTip("Go to a section")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.list = QMenu(self)
        self.list.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.list.aboutToShow.connect(self._fill)
        self.list.triggered.connect(lambda action: self.chosen.emit(action.data()))
        self.setMenu(self.list)
        text.verticalScrollBar().valueChanged.connect(lambda: self.follow())
        self.hide()

    def follow(self, number: int | None = None) -> None:
        """Name this section, or else that of the current mention if it is in sight, or else the first on screen."""
        text = self._text
        self.setVisible(bool(text.outline.sections))
        if number is None and text.outline.sections:
            in_sight = text.current and text.shows(text.current.spans[0])
            place = text.current.start if text.current and in_sight else text.on_screen()[0]
            number = text.outline.number_at(place)
        self.number = number or 0
        self.setText(plain.caption(f"§ {shortened(self._title(self.number), _ON_BUTTON)} ▾"))

    def _title(self, number: int) -> str:
        document = self._text.shown
        return self._text.outline.sections[number - 1].title(document.text) if number and document else _START

    def _fill(self) -> None:
        self.list.clear()
        for number, level in enumerate([1, *(section.level for section in self._text.outline.sections)]):
            title = plain.caption(shortened(self._title(number), _IN_MENU))
            action = self.list.addAction(_INDENT * (level - 1) + title)
            action.setData(number)
            if number == self.number:
                action.setCheckable(True)
                action.setChecked(True)
                self.list.setActiveAction(action)
