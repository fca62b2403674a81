"""This panel shows how far the curators agree with each other, and with the suggestions."""

from PySide6.QtWidgets import QHeaderView, QWidget

from wsd_desk.desk.reviewing import Alias, AnchoringBias, TeamAgreement, agreement_tables
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView

_MAX_PAIRS_SHOWN = 6


class AgreementPanel(QWidget):
    """This panel shows how far the curators agree with each other, and with the suggestions."""

    def __init__(self, alias: Alias) -> None:
        super().__init__()
        self._alias = alias
        self._metrics: tuple[TeamAgreement, AnchoringBias] | None = None
        self.note, self.bias = plain.Label("Counting…", "muted", wrap=True), plain.Label(wrap=True)
        self.tables = [TableView(f"Agreement {how}") for how in ("overall", "by pair", "by term")]
        overall, pairs, terms = self.tables
        headings = [plain.Label(text, "heading") for text in ("Agreement", "Anchoring on the suggestions")]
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
            view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for view in self.tables[:2]:
            view.setFixedHeight(view.height_for(_MAX_PAIRS_SHOWN))
