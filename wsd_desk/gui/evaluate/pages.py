"""These are the Evaluate view's pages of tables, plots and kept runs."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTableView, QTabWidget, QWidget

from wsd_desk.desk import runs
from wsd_desk.desk.curating.scores import column_title
from wsd_desk.desk.evaluating import MentionFilter
from wsd_desk.desk.evaluating.process import Overview
from wsd_desk.desk.evaluating_output import PLOTS
from wsd_desk.gui import tasks
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.evaluate.linking import LinkingPage
from wsd_desk.gui.evaluate.plot import PlotView
from wsd_desk.gui.evaluate.tables import NotedTable
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.gui.widgets.text_view import TextPane
from wsd_desk.phrases import undirected
from wsd_desk.tables import Table

_TABLES = {"methods": "Methods", "terms": "Terms", "comparisons": "Paired tests", "slices": "Slices"}


class EvaluatePages(QTabWidget):
    picked = Signal(object)

    def __init__(self, link: StudyLink) -> None:
        super().__init__()
        self._noted = {name: NotedTable(title) for name, title in _TABLES.items()}
        self.tables = {name: noted.view for name, noted in self._noted.items()}
        self.plots = {name: PlotView(name, link) for name in PLOTS}
        self.linking = LinkingPage()
        self.linking.picked.connect(self.picked)
        self.notes = TextPane("Notes")
        self.runs = RunsPage(link)
        for table in self.tables.values():
            table.picked.connect(self.picked)
        for plot in self.plots.values():
            plot.image.picked.connect(self.picked)
        self.tables["terms"].moved.connect(self._follow_term)

        plots = self.plots
        below = layouts.split((plots["accuracy"], 1000), (self.notes, 1000))
        self._overview = layouts.split((self._noted["methods"], 1000), (below, 1000), down=True)
        self.addTab(self._overview, "Methods")
        self.addTab(self.linking, "Linking")
        self.addTab(layouts.split((self._noted["terms"], 3000), (plots["confusion"], 2000)), "Terms")
        self.addTab(plots["heat-map"], "Heat map")
        self.addTab(self._noted["comparisons"], "Paired tests")
        self.addTab(self._noted["slices"], "Slices")
        self.addTab(plots["learning"], "Learning curves")
        self.addTab(layouts.split((plots["calibration"], 1000), (plots["coverage"], 1000)), "Confidence")
        self.addTab(self.runs, "Runs")

    def show_results(self, results: Overview, cautions: list[str]) -> None:
        """Show new results. `cautions` are those for which the view has no room."""
        rows = len(self.tables["methods"].order)
        for page in range(self.count()):  # the others are all about the choice among candidates
            self.setTabEnabled(page, bool(results.mentions) or self.widget(page) in (self.linking, self.runs))
        for name, noted in self._noted.items():
            noted.show_table(results.tables[name])
        self.notes.setPlainText(
            undirected("\n\n".join([*cautions, *results.notes, _spec_key(results.methods)]))
        )
        if rows != len(self.tables["methods"].order):
            self._noted["methods"].fit_above(self._overview)
        self._follow_term()
        for plot in self.plots.values():
            plot.set_results(results if results.mentions else None)
        self.runs.reload()

    def mark_stale(self) -> None:
        self.linking.mark_stale()
        for table in self.tables.values():
            table.set_stale(True)
        for plot in self.plots.values():
            plot.set_results(None)

    def _follow_term(self) -> None:
        plot, cell = self.plots["confusion"], self.tables["terms"].pick or MentionFilter()
        plot.subject = {"term": cell.term, "method": cell.method}
        plot.draw()


def _spec_key(specs: list[str]) -> str:
    """Say what the command line and the saved files call each method."""
    named = [f"{title} is {spec}" for spec in specs if (title := column_title(spec)).lower() != spec.lower()]
    return f"In commands and saved files, {', '.join(named)}." if named else ""


class RunsPage(QWidget):
    def __init__(self, link: StudyLink) -> None:
        super().__init__()
        self._link, self._desk, self._worker = link, link.desk, tasks.Worker(self)
        self.kept, self.shown = TableView("Kept runs"), TableView("The selected runs")
        self.kept.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.kept.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.kept.moved.connect(self._follow_selection)
        self._title, self.note = plain.ElidedLabel(role="heading"), plain.Text(wrap=True)
        self.keep = plain.button("Keep this run…", self._keep)
        self.repeat, self.remove = plain.button("Repeat", self._repeat), plain.button("Remove…", self._remove)
        self.repeat.setToolTip("Run it again on the project as it then was, and compare")
        hint = plain.ElidedLabel("Select one run to see it, or two to compare them.", "muted")
        top = layouts.beside(self.keep, self.repeat, self.remove, hint, shares=(0, 0, 0, 1))
        layouts.below(top, self.kept, self._title, self.note, self.shown, shares=(0, 2, 0, 0, 3), parent=self)
        self.setContentsMargins(9, 9, 9, 9)
        self._follow_selection()

    def reload(self) -> None:
        self._worker.submit(
            lambda _: runs.listing(self._desk, column_title), self._list, self._say, key="list"
        )

    def _list(self, table: Table) -> None:
        if table != self.kept.table:
            self.kept.show_table(table)
            self._follow_selection()

    def _selected(self) -> list[str]:
        """Return the names of the selected runs, oldest first."""
        return [str(self.kept.table.rows[row][0]) for row in sorted(self.kept.selected_rows)]

    def _follow_selection(self) -> None:
        names = self._selected()
        for button in (self.repeat, self.remove):
            button.setEnabled(len(names) == 1)

        def table(_: object) -> Table:
            kept = [runs.kept_run(self._desk, name) for name in names]
            return (
                runs.compare(kept[0], kept[1], column_title)
                if len(kept) == 2
                else kept[0].results(column_title)
            )

        if len(names) in (1, 2):
            self._worker.submit(table, self._show, self._say)
        else:
            self._worker.drop()
            self._say("")

    def _show(self, table: Table) -> None:
        self._title.setText(table.title)
        self.note.setText(table.note)
        self.shown.show_table(table)

    def _say(self, message: object) -> None:
        self._show(Table("", [], [], str(message)))

    def _keep(self) -> None:
        name = plain.ask(self, "Keep this run", "A name for these results on all the gold:")
        if name is not None:
            tasks.run(
                self, "Keeping the run", self._link.on_study(runs.keep, name=name), lambda _: self.reload()
            )

    def _repeat(self) -> None:
        tasks.run(
            self, "Repeating the run", partial(self._link.process.repeat, self._selected()[0]), self._show
        )

    def _remove(self) -> None:
        [name] = self._selected()
        if plain.confirm(self, f"Remove the run “{name}”? This cannot be undone.", "Remove"):
            tasks.run(
                self, "Removing the run", lambda _: runs.remove(self._desk, name), lambda _: self.reload()
            )
