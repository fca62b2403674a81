"""These panes list the ways to settle a case, each with its key and backers, and show how far curators agree."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.desk.reviewing import Alias, AnchoringBias, Case, Option, TeamAgreement, agreement_tables
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import layouts, painting, plain
from wsd_desk.gui.widgets.choice_table import ChoiceTable
from wsd_desk.gui.widgets.table import TableView

LETTERS = "abcdefg"
_MAX_PAIRS_SHOWN = 6


class OptionList(ChoiceTable):
    """A sense or outcome of the mention at hand has its usual key, and other options take letters."""

    def __init__(self, alias: Alias) -> None:
        super().__init__("Ways to settle the mention", lines=2.9)
        self.options: tuple[Option, ...] = ()
        self.keys: list[str] = []
        self._alias, self._several_spans = alias, False

    def show_case(self, case: Case | None) -> None:
        self.options, self.keys, letters = case.options if case else (), [], iter(LETTERS)
        self._several_spans = bool(case and len(case.shown) > 1)
        for option in self.options:
            key = option.sense.key if option.sense else painting.OUTCOME_KEYS.get(option.decision.outcome)
            self.keys.append(key if key and case and option.mention == case.mention else next(letters, ""))
        self.reshape(len(self.options))
        self.go_to(-1)
        self.scrollToTop()

    def key_width(self) -> float:
        return self.row_height

    def choose(self, row: int, column: int) -> None:
        self.picked.emit(row)

    def shows(self, row: int) -> bool:
        """Tell whether a row's title is on screen."""
        return 0 <= self.rowViewportPosition(row) <= self.viewport().height() - self.row_height / 2

    def _texts(self, row: int) -> tuple[str, str, str]:
        """Give a row's title, its gloss and its backers."""
        option = self.options[row]
        title, gloss = decision_text(option.decision), " ".join(option.decision.concepts)
        if option.decision.outcome == "removed":
            gloss = "No mention here"
        elif self._several_spans:
            title = f"“{option.mention.text}”: {title}"
        if option.sense:
            gloss += f" · {option.sense.gloss}"
        return title, gloss, option.backers(self._alias)

    def describe(self, row: int, column: int) -> str:
        return "\n".join(filter(None, self._texts(row)))

    def paint_row(self, painter: QPainter, area: QRectF, row: int) -> None:
        (title, gloss, backers), colours, font = self._texts(row), theme.colours(), self.font()
        margin, line = area.height(), area.height() * 0.42
        if self.keys[row]:
            painting.keycap(painter, QPointF(margin / 2, area.center().y()), self.keys[row], font)
        upper = QRectF(margin, area.center().y() - line, area.width() - margin - 10, line)
        painting.text(painter, upper.translated(0, line), gloss, colours.muted, font)
        if backers:
            room = upper.adjusted(upper.width() / 2, 0, 0, 0)
            taken = painting.pill(painter, room, backers, colours.accent, colours.accent_fill, font)
            upper.adjust(0, 0, -taken - 8, 0)
        painting.text(painter, upper, title, colours.text, theme.scaled(font, bold=True))


class AgreementPanel(QWidget):
    """This panel shows how far the curators agree with each other, and with the suggestions."""

    def __init__(self, alias: Alias) -> None:
        super().__init__()
        self._alias = alias
        self._metrics: tuple[TeamAgreement, AnchoringBias] | None = None
        self.note, self.bias = plain.Text("Counting…", "muted", wrap=True), plain.Text(wrap=True)
        self.tables = [TableView(f"Agreement {how}") for how in ("overall", "by pair", "by term")]
        overall, pairs, terms = self.tables
        headings = [plain.Text(text, "heading") for text in ("Agreement", "Anchoring on the suggestions")]
        parts = headings[0], overall, self.note, pairs, terms, headings[1], self.bias, QWidget()
        layouts.below(*parts, shares=(0, 0, 0, 0, 1000, 0, 0, 1), parent=self)
        self.setContentsMargins(10, 8, 10, 4)
        for view in self.tables:
            view.hide()

    def show_metrics(self, metrics: tuple[TeamAgreement, AnchoringBias] | None = None) -> None:
        """Show new metrics, or the last ones again under the present names."""
        self._metrics = metrics or self._metrics
        if self._metrics is None:
            return
        team, bias = self._metrics
        tables = agreement_tables(team, self._alias)
        self.note.setText(tables[0].note if tables else team.overall.note)
        self.bias.setText(bias.statement)
        for view in self.tables:
            view.setVisible(bool(tables))
        for view, table in zip(self.tables, tables, strict=False):
            view.show_table(table)
        for view in self.tables[:2]:
            view.setFixedHeight(view.height_for(_MAX_PAIRS_SHOWN))
