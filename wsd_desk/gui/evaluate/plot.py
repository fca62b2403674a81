"""A plot on screen. The server draws it; a click, or the arrow keys and Enter, open a cell or point."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QPixmap,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QFrame, QScrollArea, QToolTip, QWidget

from wsd_desk.evaluation.filters import MentionFilter
from wsd_desk.evaluation.report.plots import PLOTS, Look, Picture, Spot
from wsd_desk.gui import theme
from wsd_desk.gui.evaluate.link import Link
from wsd_desk.gui.widgets import plain

_SMALLEST = 340, 200
_STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class PlotView(QScrollArea):
    """Asks for a picture whenever it is showing and the one that it has is of other figures or looks."""

    picked = Signal(object)

    def __init__(self, name: str, link: Link) -> None:
        super().__init__()
        self.name, self._link = name, link
        self.about = MentionFilter()
        """The term and method of a confusion matrix."""
        self._results: object = None
        self._drawn: object = None
        self.sheet = _Sheet(PLOTS[name])
        self.sheet.picked.connect(self.picked)
        self.setWidget(self.sheet)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFocusProxy(self.sheet)
        self.sheet.moved_to.connect(lambda point: self.ensureVisible(int(point.x()), int(point.y())))
        self._resized = QTimer(self, singleShot=True, interval=150)
        self._resized.timeout.connect(self.draw)

    def set_results(self, metrics: object) -> None:
        """`figures` stands for the server's current results, and is None while they are out of date."""
        self._results = metrics
        self.sheet.stale = metrics is None or self.sheet.stale
        self.sheet.update()
        self.draw()

    def draw(self) -> None:
        wanted = self._results, self._look(), self.about
        if self._results is None or not self.isVisible():
            return
        if wanted == self._drawn:
            self.sheet.stale = False
            self.sheet.update()
            return

        def show(picture: Picture) -> None:
            self._drawn = wanted
            self.sheet.show_picture(picture, wanted[1].scale, stale=self._results is not wanted[0])

        self._link.ask(self.name, ("picture", self.name, *wanted[1:]), show, slow=self.name == "learning")

    def _look(self) -> Look:
        colours, bar = theme.colours(), self.verticalScrollBar().sizeHint().width()
        width, height = max(self.width() - bar, _SMALLEST[0]), max(self.height() - 2, _SMALLEST[1])
        points = self.fontInfo().pixelSize() * 0.7
        return Look(
            width,
            height,
            self.devicePixelRatioF(),
            points,
            colours.base,
            colours.text,
            colours.line,
            colours.dark,
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(self, "_resized"):
            self._resized.start()


class _Sheet(QWidget):
    picked = Signal(object)
    moved_to = Signal(QPointF)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.resize(*_SMALLEST)
        self.spots: list[Spot] = []
        self.stale = False
        self._pixmap = QPixmap()
        self._current: Spot | None = None

    def show_picture(self, picture: Picture, scale: float, *, stale: bool) -> None:
        self._pixmap.loadFromData(picture.data)
        self._pixmap.setDevicePixelRatio(scale)
        self.spots, self.stale = picture.spots, stale
        chosen = self._current and self._current.filter
        self._current = next((spot for spot in self.spots if spot.filter == chosen), None)
        self.resize(self._pixmap.deviceIndependentSize().toSize())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().base))
            if self._pixmap.isNull():
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(20, 30, "Drawing…")
            painter.setOpacity(0.45 if self.stale else 1)
            painter.drawPixmap(0, 0, self._pixmap)
            if self._current:
                painter.setPen(QPen(QColor(theme.colours().disputed), 2))
                painter.drawRect(area(self._current))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot = self._at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if spot else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(event.globalPosition().toPoint(), plain.tooltip(spot.tip if spot else ""), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (spot := self._at(event.position())):
            self._go_to(spot)
            self.picked.emit(spot.filter)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        QToolTip.hideText()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._current:
            self.picked.emit(self._current.filter)
        elif key in _STEPS and self.spots:
            spot = self._beside(self._current, *_STEPS[key]) if self._current else self.spots[0]
            self._go_to(spot)
            self.moved_to.emit(area(spot).center())
            QToolTip.showText(
                self.mapToGlobal(area(spot).bottomLeft().toPoint()), plain.tooltip(spot.tip), self
            )
        else:
            event.ignore()

    def _go_to(self, spot: Spot) -> None:
        self._current = spot
        self.setAccessibleDescription(spot.tip)
        self.update()

    def _at(self, point: QPointF) -> Spot | None:
        x, y = point.x(), point.y()
        under = [
            spot for spot in self.spots if spot.box[0] <= x <= spot.box[2] and spot.box[1] <= y <= spot.box[3]
        ]
        return min(under, key=lambda spot: (area(spot).center() - point).manhattanLength(), default=None)

    def _beside(self, spot: Spot, across: int, down: int) -> Spot:
        """The nearest spot in a direction, favouring those in line."""
        start, best = area(spot).center(), (float("inf"), spot)
        for other in self.spots:
            step = area(other).center() - start
            ahead, aside = step.x() * across + step.y() * down, abs(step.x() * down + step.y() * across)
            if ahead > 0.01 and ahead + 5 * aside < best[0]:
                best = ahead + 5 * aside, other
        return best[1]


def area(spot: Spot) -> QRectF:
    return QRectF(QPointF(*spot.box[:2]), QPointF(*spot.box[2:]))
