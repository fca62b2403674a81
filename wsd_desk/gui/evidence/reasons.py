"""The reasons for a score are sentences, and none is ever cut."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting, plain
from wsd_desk.phrases import undirected
from wsd_desk.records import Clue

_ALWAYS_SHOWN = 2
_MAX_DEMANDED = 9  # lines; a plug-in's essay must not push the window off the screen
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_GAP = 2


class ReasonList(QWidget):
    """It demands the height of two reasons, and shows the third where that fits too."""

    pointed = Signal(object)
    """This carries the reason that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.reasons: Sequence[Clue] = ()
        self._picked: Clue | None = None
        self.setAccessibleName("Reasons")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_reasons(self, reasons: Sequence[Clue]) -> None:
        self.reasons, self._picked = reasons, None
        text = "\n".join(reason.label for reason in reasons)
        self.setAccessibleDescription(text)
        self.setToolTip(plain.tooltip(text))
        if reasons:  # while the next are awaited, the panes stay as they are
            self._demand_room()
        self.update()

    def areas(self) -> list[QRect]:
        """Say where the reasons that are shown stand."""
        return [area for n, area in enumerate(self._places()) if not n or area.bottom() < self.height()]

    def sizeHint(self) -> QSize:
        return QSize(0, max((area.bottom() + 1 for area in self._places()), default=0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._demand_room()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with painting.smooth(self) as painter:
            for reason, area in zip(self.reasons, self.areas(), strict=False):
                if reason is self._picked:
                    painter.fillRect(area.adjusted(-area.left(), 0, 0, 0), QColor(colours.accent_fill))
                painter.setPen(QColor(colours.accent))
                painter.drawText(area.translated(-area.left(), 0), _WRAPPED, "•" if area.left() else "")
                painter.setPen(QColor(colours.text))
                painter.drawText(area, _WRAPPED, undirected(reason.label))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for reason, area in zip(self.reasons, self.areas(), strict=False):
            if area.top() <= event.position().y() <= area.bottom() and reason.spans:
                self._picked = reason
                self.pointed.emit(reason)
                self.update()

    def _places(self) -> list[QRect]:
        metrics, places, top = self.fontMetrics(), [], 0
        left = metrics.horizontalAdvance("• ") if len(self.reasons) > 1 else 0
        for reason in self.reasons:
            area = QRect(left, top, max(1, self.width() - left), 0)
            area.setHeight(metrics.boundingRect(area, _WRAPPED, reason.label).height())
            places.append(area)
            top += area.height() + _GAP
        return places

    def _demand_room(self) -> None:
        needed = max((area.bottom() + 1 for area in self._places()[:_ALWAYS_SHOWN]), default=0)
        self.setMinimumHeight(min(needed, _MAX_DEMANDED * self.fontMetrics().height()))
        self.updateGeometry()
