"""The study's process draws a plot. A click, or the arrow keys and Enter, open a cell or point of it."""

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QFrame, QScrollArea, QToolTip, QWidget

from wsd_desk.desk.evaluating.process import Overview
from wsd_desk.desk.evaluating_output import PLOTS, Hotspot, Picture, PlotStyle, plot
from wsd_desk.gui import tasks, theme
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.widgets import plain

_MIN_SIZE = 340, 200
_STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class PlotView(QScrollArea):
    """This asks for a picture whenever it is showing and the one that it has is of other results or style."""

    def __init__(self, name: str, link: StudyLink) -> None:
        super().__init__()
        self.name, self._link = name, link
        self.subject: dict[str, str | None] = {}  # the term and method of a confusion matrix
        self._results: Overview | None = None
        self._drawn: object = None
        self.image = _PlotImage(PLOTS[name])
        self.setWidget(self.image)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFocusProxy(self.image)
        self.image.moved_to.connect(lambda point: self.ensureVisible(int(point.x()), int(point.y())))
        self._resized = tasks.timer(self, 0.15, self.draw, once=True)

    def set_results(self, results: Overview | None) -> None:
        """Follow the study's current results, which are None while they are out of date."""
        self._results, self._drawn, self.image.stale = results, None, True
        self.image.update()
        self.draw()

    def draw(self) -> None:
        results, style = self._results, self._style()
        wanted = style, self.subject
        if results is None or not self.isVisible() or wanted == self._drawn:
            return

        def show(picture: Picture) -> None:
            self._drawn = wanted if self._results is results else None
            self.image.show_picture(picture, style.scale, stale=not self._drawn)

        work = self._link.on_study(plot, name=self.name, format_="png", style=style, **self.subject)
        self._link.ask(self.name, work, show, slow=self.name == "learning")

    def _style(self) -> PlotStyle:
        colours, bar = theme.colours(), self.verticalScrollBar().sizeHint().width()
        size = max(self.width() - bar, _MIN_SIZE[0]), max(self.height() - 2, _MIN_SIZE[1])
        scale, points = self.devicePixelRatioF(), self.fontInfo().pixelSize() * 0.7
        return PlotStyle(*size, scale, points, colours.base, colours.text, colours.line, colours.dark)

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        self.draw()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and hasattr(self, "_resized"):
            self._resized.start()


class _PlotImage(QWidget):
    picked = Signal(object)
    moved_to = Signal(QPointF)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.resize(*_MIN_SIZE)
        self.spots: list[Hotspot] = []
        self.stale = False
        self._pixmap = QPixmap()
        self._current: Hotspot | None = None

    def show_picture(self, picture: Picture, scale: float, *, stale: bool) -> None:
        self._pixmap.loadFromData(picture.data)
        self._pixmap.setDevicePixelRatio(scale)
        self.spots, self.stale = picture.spots, stale
        chosen = self._current and self._current.filter
        self._current = next((spot for spot in self.spots if spot.filter == chosen), None)
        self.resize(self._pixmap.deviceIndependentSize().toSize())
        self.update()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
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

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        spot = self._at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if spot else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(event.globalPosition().toPoint(), plain.tooltip(spot.tip if spot else ""), self)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (spot := self._at(event.position())):
            self._go_to(spot)
            self.picked.emit(spot.filter)

    def focusOutEvent(self, event: QtGui.QFocusEvent) -> None:
        QToolTip.hideText()

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._current:
            self.picked.emit(self._current.filter)
        elif key in _STEPS and self.spots:
            spot = self._beside(self._current, *_STEPS[key]) if self._current else self.spots[0]
            self._go_to(spot)
            self.moved_to.emit(area(spot).center())
            corner = self.mapToGlobal(area(spot).bottomLeft().toPoint())
            QToolTip.showText(corner, plain.tooltip(spot.tip), self)
        else:
            event.ignore()

    def _go_to(self, spot: Hotspot) -> None:
        self._current = spot
        self.setAccessibleDescription(spot.tip)
        self.update()

    def _at(self, point: QPointF) -> Hotspot | None:
        under = [spot for spot in self.spots if area(spot).contains(point)]
        return min(under, key=lambda spot: (area(spot).center() - point).manhattanLength(), default=None)

    def _beside(self, spot: Hotspot, across: int, down: int) -> Hotspot:
        """Return the nearest spot in a direction, favouring those in line."""
        start, best = area(spot).center(), (float("inf"), spot)
        for other in self.spots:
            step = area(other).center() - start
            ahead, aside = step.x() * across + step.y() * down, abs(step.x() * down + step.y() * across)
            if ahead > 0.01 and ahead + 5 * aside < best[0]:
                best = ahead + 5 * aside, other
        return best[1]


def area(spot: Hotspot) -> QRectF:
    return QRectF(QPointF(*spot.box[:2]), QPointF(*spot.box[2:]))
