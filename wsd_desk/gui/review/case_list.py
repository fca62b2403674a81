"""Beside the text is the list of cases, with its filters."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QPainter
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from wsd_desk.desk.curating.wording import Alias
from wsd_desk.desk.reviewing.backlog import Backlog, CaseFilter
from wsd_desk.desk.reviewing.cases import KINDS, Case, Queue
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import layouts, painting, plain
from wsd_desk.gui.widgets.commands import CommandRow
from wsd_desk.gui.widgets.painted_table import PaintedTable
from wsd_desk.phrases import undirected

_LINES = 3.5
_CUT_OFF = 0.3  # the opacity of a row that is not whole, and so no part of the page


class CaseList(PaintedTable):
    """`page` has the cases that were last drawn whole: the only ones whose majority a key may accept."""

    def __init__(self, alias: Alias) -> None:
        super().__init__("Cases", _LINES)
        self.cases: Sequence[Case] = ()
        self.page: list[Case] = []
        self.page_since = 0.0
        self._alias = alias
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys stay with the grid
        self.setAutoScroll(False)

    def show_cases(self, cases: Sequence[Case], current: int) -> None:
        scrolled, self.cases = self.verticalScrollBar().value(), cases
        self.reshape(len(cases))
        self.go_to(current)
        self.verticalScrollBar().setValue(scrolled)

    def whole_rows(self) -> list[int]:
        lowest = self.viewport().height() - self.row_height
        return [row for row in self.visible_rows() if 0 <= self.rowViewportPosition(row) <= lowest]

    def describe(self, row: int, column: int) -> str:
        case = self.cases[row]
        return "\n".join([case.mention.in_context(), *case.lines(self._alias)])

    def paint_all(self, painter: QPainter) -> None:
        super().paint_all(painter)
        page = [self.cases[row] for row in self.whole_rows()]
        if not all(case in self.page for case in page):
            self.page_since = time.monotonic()
        self.page = page

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        case, colours, font = self.cases[row], theme.colours(), self.font()
        small, height = theme.scaled(font, 0.92), (area.height() - 6) / 3
        first, second, third = (
            QRectF(10, area.top() + 3 + height * line, area.width() - 16, height) for line in range(3)
        )
        painter.setOpacity(1 if area.bottom() <= self.viewport().height() else _CUT_OFF)
        painter.fillRect(QRectF(0, area.bottom() - 1, area.width(), 1), QColor(colours.line))
        painting.in_context(painter, first, area.width() * 0.26, case.mention, font)
        if not case.options:
            painting.text(painter, second, "Waits for you" * case.sealed, colours.muted, small)
            return
        majority = case.majority
        leading, *others = sorted(case.options, key=lambda option: option is not majority)
        ink = colours.decided if majority else colours.muted
        lead = f"{len(leading.backers)} of {case.asked}" if majority else f"{len(leading.backers)}×"
        painting.text(
            painter, second, f"{lead} {case.text_of(leading)}", ink, theme.scaled(small, bold=bool(majority))
        )
        rest = [f"{len(option.backers)}× {case.text_of(option)}" for option in others]
        rest += [f"{len(case.awaited)} awaited"] * bool(case.awaited)
        painting.text(painter, third, " · ".join(rest), colours.muted, small)


class _Chooser(QComboBox):
    """Its choices are listed only when it is about to be used. The first stands for no filter."""

    def __init__(self, anything: str, choices: Callable[[], Iterable[tuple[str, Any]]]) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(f"Filter: {anything}")
        self._anything, self._choices = anything, choices
        self._listed: list[tuple[str, Any]] = []
        self.show_choice("", None)

    @property
    def value(self) -> Any:
        return self._listed[self.currentIndex()][1]

    def show_choice(self, text: str, value: Any, choices: Iterable[tuple[str, Any]] = ()) -> None:
        self._listed = [(self._anything, None), *choices]
        if (value or None) not in (each for _, each in self._listed):
            self._listed.append((text, value))
        self.clear()
        self.addItems([undirected(text) for text, _ in self._listed])
        self.setCurrentIndex([each for _, each in self._listed].index(value or None))

    def _fill(self) -> None:
        self.show_choice(self.currentText(), self.value, self._choices())
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._fill()
        super().focusInEvent(event)

    def showPopup(self) -> None:
        self._fill()
        super().showPopup()


class CasePanel(QWidget):
    """The panel lists one queue of a backlog."""

    filtered = Signal()

    def __init__(self, backlog: Backlog, alias: Alias) -> None:
        super().__init__()
        self.backlog, self._alias = backlog, alias
        self.queue: Queue = "disputed"
        self.list = CaseList(alias)
        self.term = _Chooser("Any term", self._terms)
        self.curators = _Chooser("Any curators", self._curators)
        self.kind = _Chooser("Any kind", lambda: ((kind.capitalize(), kind) for kind in KINDS))
        self.clear = plain.chip("Drop the filters, and list every case", "Show all")
        self.clear.setProperty("role", "command")
        self.clear.setEnabled(False)
        self.clear.clicked.connect(lambda: self.filter(CaseFilter()))
        for chooser in (self.term, self.kind, self.curators):
            chooser.activated.connect(self._choose)
        filters = QWidget()
        grid = QGridLayout(filters)
        grid.setContentsMargins(6, 3, 6, 3)
        grid.setSpacing(3)
        grid.setColumnStretch(0, 1)
        for place, control in enumerate((self.term, self.kind, self.curators, self.clear)):
            grid.addWidget(control, *divmod(place, 2))
        self.place, self.commands = plain.ElidedLabel(role="muted"), CommandRow("page")
        foot = layouts.row(QWidget(), self.place, self.commands, grows=self.place, margins=(10, 2, 6, 2))
        layouts.column(self, filters, layouts.rule(), self.list, layouts.rule(), foot, grows=self.list)

    @property
    def cases(self) -> list[Case]:
        return self.backlog.listed[self.queue]

    def _terms(self) -> list[tuple[str, str]]:
        counts = sorted(
            self.backlog.terms(self.queue).items(), key=lambda item: (-item[1], item[0].casefold())
        )
        return [(f"{term} ({count:,})", term) for term, count in counts]

    def _curators(self) -> list[tuple[str, tuple[str, ...]]]:
        names = sorted(self.backlog.curators)
        groups = combinations(names, 2), combinations(names if names[2:] else (), 1)
        return [each for group in groups for each in sorted((self._named(some), some) for some in group)]

    def _named(self, curators: Sequence[str]) -> str:
        return ", ".join(sorted(map(self._alias, curators))) + " and the rest" * (len(curators) == 1)

    def _choose(self) -> None:
        wanted = replace(self.backlog.wanted, term=self.term.value or "", kind=self.kind.value)
        self.filter(replace(wanted, curators=self.curators.value or ()))

    def filter(self, wanted: CaseFilter) -> None:
        self.backlog.filter(wanted)
        self.show_filter()
        self.filtered.emit()

    def show_filter(self) -> None:
        wanted = self.backlog.wanted
        self.term.show_choice(wanted.term, wanted.term)
        self.curators.show_choice(self._named(wanted.curators), wanted.curators)
        self.kind.show_choice((wanted.kind or "").capitalize(), wanted.kind)
        self.clear.setEnabled(wanted != CaseFilter())

    def show_cases(self, current: Case | None, reveal: bool = False) -> None:
        """Show the list as it now is. With `reveal`, turn to the case at hand if it is out of sight."""
        cases, rows = self.cases, self.list
        row = self.backlog.row_from(self.queue, current) if current else len(cases)
        listed = current is not None and row < len(cases) and cases[row].place == current.place
        rows.show_cases(cases, row if listed else -1)
        if reveal and listed and row not in rows.whole_rows():
            rows.verticalScrollBar().setValue(row)
        self.place.setText(f"{row + 1:,} of {len(cases):,}" if listed else "")
