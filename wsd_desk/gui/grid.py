"""Candidates by methods: a grid with a row for each sense, or one ranked list for each method."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from wsd_desk.gui import painting, theme
from wsd_desk.gui.board import Board, Sense, rank_of, score_text, share_of
from wsd_desk.gui.rows import Index, Rows
from wsd_desk.records import ConceptId, Ranking

_FEWEST_ROWS = 3  # so that most mentions leave the panels below where they are


class Grid(Rows):
    """`suggestion_painted` is the suggestion as last drawn: the only one that Enter may accept."""

    moved = Signal()
    chosen = Signal(str)
    """A sense was double-clicked, or its key was clicked."""

    def __init__(self) -> None:
        super().__init__("Candidates by methods", lines=2.9)
        self.board = Board()
        self.as_lists = False
        self.sorted_by: str | None = None
        self.suggestion_painted: ConceptId | None = None
        self.columns: list[str | None] = []
        """A method's spec for each column; None for the column of senses."""
        self._cells: list[list[Sense]] = []
        self._heads = _Heads(self)
        self.setHorizontalScrollMode(Grid.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.horizontalScrollBar().valueChanged.connect(lambda: self._heads.update())
        self.doubleClicked.connect(lambda index: self._choose(index.row(), index.column()))

    @property
    def sense(self) -> Sense | None:
        return self._cells[self.currentIndex().column()][self.row] if self.row >= 0 else None

    @property
    def method(self) -> str | None:
        return self.columns[self.currentIndex().column()] if self.row >= 0 else None

    def show_board(self, board: Board, selected: ConceptId | None = None) -> None:
        """Show a board, with `selected` current in the column that was."""
        method = self.method
        self.board, self.suggestion_painted = board, None
        lists = self.as_lists and board.methods
        self.columns = [*board.methods] if lists else [None, *board.methods]
        self._cells = [board.ranked(each if lists else self.sorted_by) for each in self.columns]
        column = self.columns.index(method) if method in self.columns else 0
        order = [sense.concept.id for sense in self._cells[column]]
        self.blockSignals(True)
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
        concept, ranking = sense.concept, self.board.rankings.get(method or "")
        if method is None:
            return f"{sense.key} {concept.name}, {concept.id}. {self._tag(sense)}\n{sense.gloss}".strip()
        if ranking is None or concept.id not in ranking.scores:
            return f"{method}: {ranking.reason if ranking else 'working'}"
        rank, tied = rank_of(ranking, concept.id)
        place = f"{'tied at ' if tied else ''}rank {rank}, score {ranking.scores[concept.id]:.4g}"
        return f"{method}: {concept.name}, {place}. {ranking.reason}".strip()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if hasattr(self, "_heads"):  # the table's own header is hidden, and Qt has just reset its margin
            height = round(self.fontMetrics().height() * 1.6)
            self.setViewportMargins(0, height, 0, 0)
            self._heads.setGeometry(0, 0, self.viewport().width(), height)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        on_key = event.position().x() < self.row_height * 0.9 and self.columns[:1] == [None]
        if index.isValid() and on_key and event.button() == Qt.MouseButton.LeftButton:
            self._choose(index.row(), 0)

    def paint_all(self, painter: QPainter) -> None:
        super().paint_all(painter)
        for column, method in enumerate(self.columns if self.board.senses else ()):
            ranking = self.board.rankings.get(method or "")
            if ranking and not ranking.scores:
                area = self._column(QRectF(self.viewport().rect()), column).adjusted(8, 6, -4, 0)
                painter.setFont(theme.scaled(self.font(), 0.9))
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(area, Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap, ranking.reason)
        self.suggestion_painted = self.board.suggestion

    def paint_current(self, painter: QPainter, area: QRectF) -> None:
        cell = self._column(area, self.currentIndex().column())
        super().paint_current(painter, area if self.columns[0] is None else cell)
        if self.method:
            painting.box(painter, cell.adjusted(1.5, 1.5, -1.5, -1.5), "", theme.colours().accent)

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        line = QColor(theme.colours().line)
        for column, method in enumerate(self.columns):
            cell, sense = self._column(area, column), self._cells[column][row]
            ranking = self.board.rankings.get(method or "")
            if column:
                painter.fillRect(QRectF(cell.left(), cell.top(), 1, cell.height()), line)
            if ranking and not ranking.scores:
                continue
            painter.fillRect(QRectF(cell.left(), cell.bottom() - 1, cell.width(), 1), line)
            if method is None:
                self._paint_sense(painter, cell, sense)
            elif ranking is None or sense.concept.id not in ranking.scores:
                waiting = "–" if ranking else "…"
                painting.text(painter, cell, waiting, theme.colours().muted, self.font(), painting.CENTRE)
            elif self.columns[0] is None:
                self._paint_score(painter, cell, ranking, sense.concept.id)
            else:
                self._paint_listed(painter, cell, ranking, sense)

    def _paint_sense(self, painter: QPainter, cell: QRectF, sense: Sense) -> None:
        colours, small = theme.colours(), theme.scaled(self.font(), 0.92)
        top, bottom = self._paint_key(painter, cell, sense)
        if tag := self._tag(sense):
            ink = self._light(sense)
            top.setWidth(top.width() - painting.pill(painter, top, tag, colours.on_accent, ink, small))
        painter.setFont(small)
        name = top.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(sense.concept.id) - 12, 0)
        used = painting.text(
            painter, name, sense.concept.name, colours.text, theme.scaled(self.font(), bold=True)
        )
        painting.text(painter, top.adjusted(used + 10, 0, 0, 0), sense.concept.id, colours.muted, small)
        if sense.guideline:
            guide = bottom.adjusted(0, 0, -bottom.width() / 3, 0)
            bottom.setLeft(
                bottom.left() + 8 + painting.text(painter, guide, sense.guideline, colours.open, small)
            )
        painting.text(painter, bottom, sense.gloss, colours.muted, small)

    def _paint_score(self, painter: QPainter, cell: QRectF, ranking: Ranking, concept: ConceptId) -> None:
        colours, (rank, tied) = theme.colours(), rank_of(ranking, concept)
        wins = rank == 1 and not tied
        line = QRectF(cell.left() + 8, cell.top() + 4, cell.width() - 16, cell.height() * 0.56)
        font, ink = theme.scaled(self.font(), bold=wins), colours.text if wins else colours.muted
        place = "tie" if tied and rank == 1 else f"#{rank}"
        painting.text(painter, line, place, colours.accent if wins else ink, theme.scaled(font, 0.9))
        painting.text(painter, line, score_text(ranking, concept), ink, font, painting.RIGHT)
        gauge = QRectF(line.left(), line.bottom() + 2, line.width(), 5)
        painting.bar(painter, gauge, share_of(ranking, concept), colours.accent if wins else colours.muted)

    def _paint_listed(self, painter: QPainter, cell: QRectF, ranking: Ranking, sense: Sense) -> None:
        colours, small, concept = theme.colours(), theme.scaled(self.font(), 0.88), sense.concept
        top, bottom = self._paint_key(painter, cell, sense)
        rank, tied = rank_of(ranking, concept.id)
        score = f"{'tie ' if tied and rank == 1 else ''}{score_text(ranking, concept.id)}"
        used = painting.text(painter, top, score, colours.muted, small, painting.RIGHT)
        font = theme.scaled(self.font(), bold=rank == 1 and not tied)
        painting.text(painter, top.adjusted(0, 0, -used - 4, 0), concept.name, colours.text, font)
        definition = concept.definitions[0].text if concept.definitions else "no definition"
        painting.text(painter, bottom, f"{concept.id} · {definition}", colours.muted, small)

    def _paint_key(self, painter: QPainter, cell: QRectF, sense: Sense) -> tuple[QRectF, QRectF]:
        """Draw a sense's key, and give the two lines of space beside it."""
        indent = cell.height() * (0.9 if self.columns[0] is None else 0.7)
        if sense.key:
            centre = QPointF(cell.left() + indent / 2, cell.center().y())
            painting.keycap(
                painter, centre, sense.key, theme.scaled(self.font(), bold=True), self._light(sense)
            )
        top = QRectF(cell.left() + indent, cell.top() + 4, cell.width() - indent - 8, cell.height() / 2 - 4)
        return top, top.translated(0, top.height())

    def _tag(self, sense: Sense) -> str:
        board, concept = self.board, sense.concept.id
        if concept in board.marked:
            return "marked"
        return "decided" if concept in board.decided else "suggested" if concept == board.suggestion else ""

    def _light(self, sense: Sense) -> str:
        colours = theme.colours()
        inks = {"marked": colours.open, "decided": colours.decided, "suggested": colours.accent}
        return inks.get(self._tag(sense), "")

    def _column(self, area: QRectF, column: int) -> QRectF:
        return QRectF(
            self.columnViewportPosition(column), area.top(), self.columnWidth(column), area.height()
        )

    def _fit_columns(self) -> None:
        metrics, width = self.fontMetrics(), self.viewport().width()
        unit, methods = metrics.height(), [method for method in self.columns if method]
        if self.columns[:1] == [None]:
            usual = max(5 * unit, min(7 * unit, width // 12))
            widths = [
                max(usual, min(metrics.horizontalAdvance(name) + 2 * unit, 13 * unit)) for name in methods
            ]
            widths.insert(0, max(width - sum(widths), 18 * unit))
        else:
            widths = [max(width // len(methods), 11 * unit) for _ in methods]
        for column, each in enumerate(widths):
            self.setColumnWidth(column, each)
        self._heads.update()
        scrolls = self.horizontalHeader().length() > width
        rows = max(_FEWEST_ROWS, len(self.board.senses)) * self.row_height
        self.setMaximumHeight(
            self._heads.height() + rows + scrolls * self.horizontalScrollBar().sizeHint().height()
        )

    def _show_again(self) -> None:
        self.show_board(self.board, self.sense.concept.id if self.sense else None)
        self.moved.emit()

    def _choose(self, row: int, column: int) -> None:
        self.chosen.emit(self._cells[column][row].concept.id)


class _Heads(QWidget):
    """The names of the columns. A click sorts by one."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paintEvent(self, event: QPaintEvent) -> None:
        grid, colours = self._grid, theme.colours()
        with painting.smooth(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.window))
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(colours.line))
            for column, method in enumerate(grid.columns if grid.board.senses else ()):
                area = QRectF(
                    grid.columnViewportPosition(column) + 8, 0, grid.columnWidth(column) - 12, self.height()
                )
                sorts = method is not None and method == grid.sorted_by and not grid.as_lists
                name = f"▾ {method}" if sorts else method or "Sense"
                painting.text(painter, area, name, colours.accent if sorts else colours.muted, self.font())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        column = self._grid.columnAt(int(event.position().x()))
        if column >= 0:
            self._grid.sort_by(self._grid.columns[column])
