"""Candidates are shown as a grid of senses by methods, or as one ranked list for each method."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from wsd_desk.desk.curating.scores import column_help, column_title, rank_of
from wsd_desk.desk.curating.senses import MAX_DIGIT, Sense
from wsd_desk.gui import theme
from wsd_desk.gui.annotate.grid_cells import CellPainter, GridModel
from wsd_desk.gui.widgets import painting, plain
from wsd_desk.gui.widgets.choice_table import ChoiceTable
from wsd_desk.records import ConceptId

_TIGHT, _EASY, _ROOMY = 1.4, 1.8, 2.7  # a row's height in lines; a roomy row has two lines of text


class Grid(ChoiceTable):
    """`suggestion_painted` is the suggestion as last drawn: the only one that Enter may accept."""

    chosen = Signal(str)
    """A sense was double-clicked, or its key was clicked."""

    def __init__(self, name: str = "Candidates by methods") -> None:
        super().__init__(name)
        self.shown = GridModel()
        self.as_lists = False
        self.sorted_by: str | None = None
        self.suggestion_painted: ConceptId | None = None
        self.columns: list[str | None] = []
        """Each column has a method's spec, or None if it is the column of senses."""
        self._cells: list[list[Sense]] = []
        self._fitted_to = 0, 0
        self._headed: object = None
        self._header = _Header(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setHorizontalScrollMode(Grid.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.horizontalScrollBar().valueChanged.connect(lambda: self._header.update())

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
        self.reshape(len(order), len(self.columns))
        self._fit()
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
            about = ", ".join(filter(None, (concept.name, sense.shown_id, sense.origin_in_full)))
            return f"{sense.key} {about}. {self.shown.tag(sense)}\n{sense.gloss}".strip()
        if ranking is None or not ranking.scores:
            return f"{method}: {ranking.remarks if ranking else 'working'}"
        if concept.id not in ranking.scores:
            return f"{method}: not asked about {concept.name}"
        rank, tied = rank_of(ranking, concept.id)
        place = f"{'tied at ' if tied else ''}rank {rank}, score {ranking.scores[concept.id]:.4g}"
        return f"{method}: {concept.name}, {place}. {ranking.remarks}".strip()

    def title_of(self, method: str) -> str:
        return column_title(method)

    def help_of(self, method: str) -> str:
        return column_help(method)

    def height_for(self, rows: int) -> int:
        unit = self.fontMetrics().height()
        return round(unit * _TIGHT) * (rows + 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.height_for(2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (self.viewport().width(), self.height()) != self._fitted_to:  # else Qt has only reset the margin
            self._fit()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if hasattr(self, "_header"):  # the table's own header is hidden, and Qt has just reset its margin
            height = self.height_for(0)
            self.setViewportMargins(0, height, 0, 0)
            self._header.setGeometry(0, 0, self.viewport().width(), height)

    def key_width(self) -> float:
        return super().key_width() if self.columns[:1] == [None] else 0

    def choose(self, row: int, column: int) -> None:
        self.chosen.emit(self._cells[column][row].concept.id)

    def paint_all(self, painter: QPainter) -> None:
        self._cell_painter = CellPainter(painter, self.font(), self.shown)
        self._edges = [
            (self.columnViewportPosition(n), self.columnWidth(n)) for n in range(len(self.columns))
        ]
        super().paint_all(painter)
        bottom = self.rowViewportPosition(len(self.shown.senses) - 1) + self.row_height
        rows = QRectF(0, 0, 0, min(bottom, self.viewport().height()))
        for column, method in enumerate(self.columns if self.shown.senses else ()):
            ranking = self.shown.rankings.get(method or "")
            if ranking and not ranking.scores:
                self._cell_painter.reason(self.in_column(rows, column), ranking.reason)
        visible = {cells[row].concept.id for cells in self._cells for row in self.visible_rows()}
        self.suggestion_painted = self.shown.suggestion if self.shown.suggestion in visible else None

    def paint_current(self, painter: QPainter, area: QRectF) -> None:
        cell = self.in_column(area, self.currentIndex().column())
        super().paint_current(painter, area if self.columns[0] is None else cell)
        if self.method:
            painting.box(painter, cell.adjusted(1.5, 1.5, -1.5, -1.5), "", theme.colours().accent)

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        line, cells = QColor(theme.colours().line), self._cell_painter
        top, height = area.top(), area.height()
        for column, (method, (left, width)) in enumerate(zip(self.columns, self._edges, strict=True)):
            cell, sense = QRectF(left, top, width, height), self._cells[column][row]
            ranking = self.shown.rankings.get(method or "")
            if column:
                painter.fillRect(QRectF(left, top, 1, height), line)
            merged = ranking and not ranking.scores  # the column is one cell, which says why
            if not merged or row == len(self.shown.senses) - 1:
                painter.fillRect(QRectF(left, top + height - 1, width, 1), line)
            if method is None:
                cells.sense(cell, sense)
            elif not merged:
                self.paint_cell(cells, cell, method, sense)

    def paint_cell(self, cells: CellPainter, cell: QRectF, method: str, sense: Sense) -> None:
        ranking = self.shown.rankings.get(method)
        if ranking is None or sense.concept.id not in ranking.scores:
            cells.word(cell, "–" if ranking else "…")
        elif self.columns[0] is None:
            cells.score(cell, ranking, sense.concept.id)
        else:
            cells.listed(cell, ranking, sense)

    def in_column(self, area: QRectF, column: int) -> QRectF:
        left = self.columnViewportPosition(column)
        return QRectF(left, area.top(), self.columnWidth(column), area.height())

    def _fit(self) -> None:
        """Give each sense two lines if all then fit, and the senses' column all that the scores do not need."""
        metrics, width = self.fontMetrics(), self.viewport().width()
        self._fitted_to = width, self.height()
        unit, methods = metrics.height(), [method for method in self.columns if method]
        lines = (self.height() - self.height_for(0)) // max(1, len(self.shown.senses)) / unit
        self.set_row_lines(min(lines, _ROOMY) if lines >= _ROOMY - 0.3 else max(_TIGHT, min(lines, _EASY)))
        if self.columns[:1] == [None]:
            least = max(round(4.4 * unit), min(6 * unit, width // 13))
            needed = (round(0.92 * metrics.horizontalAdvance(self.title_of(name))) + 14 for name in methods)
            widths = [max(least, min(each, 13 * unit)) for each in needed]
            widths.insert(0, max(width - sum(widths), 18 * unit))
        else:
            widths = [max(width // len(methods), 10 * unit) for _ in methods]
        for column, each in enumerate(widths):
            self.setColumnWidth(column, each)
        if (headed := (widths, self.columns, self.order, bool(self.shown.senses))) != self._headed:
            self._headed = headed
            self._header.update()

    def _show_again(self) -> None:
        self.show_model(self.shown, self.sense.concept.id if self.sense else None)
        self.moved.emit()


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
                area = grid.in_column(QRectF(self.rect()), column).adjusted(7, 0, -2, 0)
                sorts = method is not None and method == grid.order and not grid.as_lists
                name = f"{'▾' * sorts}{grid.title_of(method)}" if method else "Sense"
                ink = colours.accent if sorts else colours.muted
                painting.text(painter, area, name, ink, theme.scaled(self.font(), 0.92))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        column = self._grid.columnAt(event.pos().x())
        method = self._grid.columns[column] if column >= 0 else None
        QToolTip.showText(
            event.globalPos(), plain.tooltip(self._grid.help_of(method) if method else ""), self
        )
        return True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        column = self._grid.columnAt(int(event.position().x()))
        if column >= 0:
            self._grid.sort_by(self._grid.columns[column])
