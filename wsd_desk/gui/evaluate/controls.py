"""These controls choose the Evaluate view's slice, methods, folds and seed, and save its results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QSpinBox, QWidget

from wsd_desk.desk import evaluating_output as output
from wsd_desk.desk.evaluating import BASELINE, FOLDS, MAX_FOLDS, SEED, unasked
from wsd_desk.desk.evaluating.process import Overview, StudyOptions
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.evaluate.plot import PlotView
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import dialog, layouts, plain
from wsd_desk.phrases import single_spaced


class EvaluateControls(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._desk = session.desk
        self._ticked: dict[str, bool] = {}  # where the user departed from the project's columns
        self._available: list[str] = []
        self._slices: list[tuple[str, str] | None] = [None]
        self.slice = QComboBox(minimumContentsLength=18)
        self.slice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.slice.setAccessibleName("Slice")
        self.slice.addItem("All the gold")
        self.slice.activated.connect(self.changed)
        self.methods = QMenu(self)
        self.methods.aboutToShow.connect(self._list_methods)
        methods = QPushButton("Methods")
        methods.setMenu(self.methods)
        self.folds = QSpinBox(minimum=2, maximum=MAX_FOLDS, value=FOLDS, suffix=" folds")
        self.seed = QSpinBox(maximum=99_999, value=SEED, prefix="seed ")
        for box, name in ((self.folds, "Folds"), (self.seed, "Seed")):
            box.setAccessibleName(name)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self.changed)
        layouts.beside(self.slice, methods, self.folds, self.seed, parent=self)

    def options(self) -> StudyOptions:
        ticked = (
            {spec: unasked(spec) for spec in self._desk.settings.columns} | self._ticked | {BASELINE: True}
        )
        methods = tuple(method for method in ticked if ticked[method])
        chosen = self._slices[self.slice.currentIndex()]
        return StudyOptions(methods, self.folds.value(), self.seed.value(), chosen)

    def show_results(self, results: Overview) -> None:
        self._available, self._slices = results.installed, [None, *results.slices]
        self.slice.clear()
        self.slice.addItems(["All the gold", *map(single_spaced, results.slices.values())])
        self.slice.setCurrentIndex(self._slices.index(results.slice))
        self.slice.view().setMinimumWidth(self.slice.view().sizeHintForColumn(0) + 30)

    def _list_methods(self) -> None:
        self.methods.clear()
        chosen = self.options().methods
        for method in dict.fromkeys([*self._available, *chosen]):
            action = self.methods.addAction(plain.caption(method))
            action.setCheckable(True)
            action.setChecked(method in chosen)
            action.setEnabled(method != BASELINE)
            action.toggled.connect(lambda ticked, method=method: self._tick(method, ticked))

    def _tick(self, method: str, ticked: bool) -> None:
        self._ticked[method] = ticked
        self.changed.emit()


class SaveButton(QPushButton):
    """This button saves the report, the tables and the plots."""

    def __init__(self, session: Session, link: StudyLink, plots: dict[str, PlotView]) -> None:
        super().__init__("Save")
        self._session, self._link = session, link
        menu = QMenu(self)
        menu.addAction("&Report as HTML…", self._report)
        menu.addAction("&Tables as CSV…", self._tables)
        plot_menu = menu.addMenu("&Plot as SVG or PNG")
        for name, title in output.PLOTS.items():
            plot_menu.addAction(f"{title}…", partial(self._plot, plots[name]))
        self.setMenu(menu)

    def _report(self) -> None:
        if path := self._target("Save the report", "report", ("html",)):
            self._save(path, output.write_report, path=path)

    def _plot(self, plot: PlotView) -> None:
        if path := self._target("Save the plot", plot.name, output.FORMATS):
            self._save(path, output.write_plot, path=path, name=plot.name, **plot.subject)

    def _tables(self) -> None:
        folder = dialog.choose_folder(self, "A folder for the tables", self._session.desk.path.parent)
        if folder and dialog.may_replace(self, *output.table_paths(folder)):
            self._save(folder, output.write_tables, folder=folder)

    def _target(self, title: str, name: str, suffixes: tuple[str, ...]) -> Path | None:
        project, kinds = self._session.desk.path, ";;".join(f"{s.upper()} (*.{s})" for s in suffixes)
        return dialog.choose_target(self, title, project.with_name(f"{project.stem}-{name}"), kinds)

    def _save(self, target: Path, write: Callable[..., None], **arguments: Any) -> None:
        work = self._link.on_study(write, overwrite=True, **arguments)
        self._session.run("Saving", work, lambda _: self._session.say(f"Saved {target}"))
