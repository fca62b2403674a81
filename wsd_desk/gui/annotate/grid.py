"""Candidates are shown as a grid of senses by methods, or as one ranked list for each method."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from wsd_desk.desk.curating.scores import rank_of
from wsd_desk.desk.curating.senses import MAX_DIGIT, Sense
from wsd_desk.gui import theme
from wsd_desk.gui.annotate.grid_cells import CellPainter, GridModel
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.painted_table import PaintedTable
from wsd_desk.records import ConceptId

_ROOMY_SENSES = 5  # with more, each sense gets one line instead of two


class Grid(PaintedTable):
    """`suggestion_painted` is the suggestion as last drawn: the only one that Enter may accept."""

    chosen = Signal(str)
    """A sense was double-clicked, or its key was clicked."""

    def __init__(self) -> None:
        super().__init__("Candidates by methods")
        self.shown = GridModel()
        self.as_lists = False
        self.sorted_by: str | None = None
        self.suggestion_painted: ConceptId | None = None
        self.columns: list[str | None] = []
        """Each column has a method's spec, or None if it is the column of senses."""
        self._cells: list[list[Sense]] = []
        self._header = _Header(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.setHorizontalScrollMode(Grid.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.horizontalScrollBar().valueChanged.connect(lambda: self._header.update())
        self.doubleClicked.connect(lambda index: self._choose(index.row(), index.column()))

    @property
    def sense(self) -> Sense | None:
        return self._cells[self.currentIndex().column()][self.row] if self.row >= 0 else None

    @property
    def method(self) -> str | None:
        return self.columns[self.currentIndex().column()] if self.row >= 0 else None

    @property
    def order(self) -> str | None:
        """This method sorts the rows. Senses too many for digits are sorted by the first column unasked."""
        if self.sorted_by in self.shown.methods:
            return self.sorted_by
        return next(iter(self.shown.methods), None) if len(self.shown.senses) > MAX_DIGIT else None

    def show_model(self, model: GridModel, selected: ConceptId | None = None) -> None:
        """Show a mention's grid, with `selected` current in the column that was."""
        method = self.method
        self.shown, self.suggestion_painted = model, None
        lists = self.as_lists and model.methods
        self.columns = [*model.methods] if lists else [None, *model.methods]
        self._cells = [model.ranked(each if lists else self.order) for each in self.columns]
        column = self.columns.index(method) if method in self.columns else 0
        order = [sense.concept.id for sense in self._cells[column]]
        self.blockSignals(True)
        self.set_row_lines(2.8 if lists or len(order) <= _ROOMY_SENSES else 1.7)
        self.reshape(len(order), len(self.columns))
        self._fit_columns()
        self.go_to(order.index(selected) if selected in order else 0, column)
        self.blockSignals(False)

    def switch_layout(self) -> None:
        self.as_lists = not self.as_lists
        self._show_again()

    def sort_by(self, method: str | None) -> None:
        """Sort by a method, or go back to the senses' own order if it is sorted by it already."""
        self.sorted_by = None if method == self.sorted_by else method
        self._show_again()

    def describe(self, row: int, column: int) -> str:
        sense, method = self._cells[column][row], self.columns[column]
        concept, ranking = sense.concept, self.shown.rankings.get(method or "")
        if method is None:
            return f"{sense.key} {concept.name}, {concept.id}. {self.shown.tag(sense)}\n{sense.gloss}".strip()
        if ranking is None or concept.id not in ranking.scores:
            return f"{method}: {ranking.reason if ranking else 'working'}"
        rank, tied = rank_of(ranking, concept.id)
        place = f"{'tied at ' if tied else ''}rank {rank}, score {ranking.scores[concept.id]:.4g}"
        return f"{method}: {concept.name}, {place}. {ranking.reason}".strip()

    def sizeHint(self) -> QSize:
        scrolls = self.horizontalHeader().length() > self.viewport().width()
        bar = self.horizontalScrollBar().sizeHint().height() if scrolls else 0
        return QSize(0, self._header.height() + max(2, len(self.shown.senses)) * self.row_height + bar)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if hasattr(self, "_header"):  # the table's own header is hidden, and Qt has just reset its margin
            height = round(self.fontMetrics().height() * 1.6)
            self.setViewportMargins(0, height, 0, 0)
            self._header.setGeometry(0, 0, self.viewport().width(), height)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        on_key = event.position().x() < 2.4 * self.fontMetrics().height() and self.columns[:1] == [None]
        if index.isValid() and on_key and event.button() == Qt.MouseButton.LeftButton:
            self._choose(index.row(), 0)

    def paint_all(self, painter: QPainter) -> None:
        super().paint_all(painter)
        for column, method in enumerate(self.columns if self.shown.senses else ()):
            ranking = self.shown.rankings.get(method or "")
            if ranking and not ranking.scores:
                area = self.in_column(QRectF(self.viewport().rect()), column).adjusted(8, 6, -4, 0)
                painter.setFont(theme.scaled(self.font(), 0.9))
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(area, Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap, ranking.reason)
        visible = {cells[row].concept.id for cells in self._cells for row in self.visible_rows()}
        self.suggestion_painted = self.shown.suggestion if self.shown.suggestion in visible else None

    def paint_current(self, painter: QPainter, area: QRectF) -> None:
        cell = self.in_column(area, self.currentIndex().column())
        super().paint_current(painter, area if self.columns[0] is None else cell)
        if self.method:
            painting.box(painter, cell.adjusted(1.5, 1.5, -1.5, -1.5), "", theme.colours().accent)

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        line, cells = QColor(theme.colours().line), CellPainter(painter, self.font(), self.shown)
        for column, method in enumerate(self.columns):
            cell, sense = self.in_column(area, column), self._cells[column][row]
            ranking = self.shown.rankings.get(method or "")
            if column:
                painter.fillRect(QRectF(cell.left(), cell.top(), 1, cell.height()), line)
            if ranking and not ranking.scores:
                continue
            painter.fillRect(QRectF(cell.left(), cell.bottom() - 1, cell.width(), 1), line)
            if method is None:
                cells.sense(cell, sense)
            elif ranking is None or sense.concept.id not in ranking.scores:
                waiting = "–" if ranking else "…"
                painting.text(painter, cell, waiting, theme.colours().muted, self.font(), painting.CENTRE)
            elif self.columns[0] is None:
                cells.score(cell, ranking, sense.concept.id)
            else:
                cells.listed(cell, ranking, sense)

    def in_column(self, area: QRectF, column: int) -> QRectF:
        left = self.columnViewportPosition(column)
        return QRectF(left, area.top(), self.columnWidth(column), area.height())

    def _fit_columns(self) -> None:
        metrics, width = self.fontMetrics(), self.viewport().width()
        unit, methods = metrics.height(), [method for method in self.columns if method]
        if self.columns[:1] == [None]:
            least = max(5 * unit, min(7 * unit, width // 12))
            needed = (metrics.horizontalAdvance(name) + 2 * unit for name in methods)
            widths = [max(least, min(each, 13 * unit)) for each in needed]
            widths.insert(0, max(width - sum(widths), 18 * unit))
        else:
            widths = [max(width // len(methods), 11 * unit) for _ in methods]
        for column, each in enumerate(widths):
            self.setColumnWidth(column, each)
        self._header.update()
        self.updateGeometry()

    def _show_again(self) -> None:
        self.show_model(self.shown, self.sense.concept.id if self.sense else None)
        self.moved.emit()

    def _choose(self, row: int, column: int) -> None:
        self.chosen.emit(self._cells[column][row].concept.id)


class _Header(QWidget):
    """This strip names the columns. A click sorts by one."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, colours = self._grid, theme.colours()
        with painting.smooth(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.window))
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(colours.line))
            for column, method in enumerate(grid.columns if grid.shown.senses else ()):
                area = grid.in_column(QRectF(self.rect()), column).adjusted(8, 0, -4, 0)
                sorts = method is not None and method == grid.order and not grid.as_lists
                name = f"▾ {method}" if sorts else method or "Sense"
                painting.text(painter, area, name, colours.accent if sorts else colours.muted, self.font())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        column = self._grid.columnAt(int(event.position().x()))
        if column >= 0:
            self._grid.sort_by(self._grid.columns[column])
