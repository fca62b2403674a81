"""These controls choose the Evaluate view's slice, methods, test set, folds and seed, and save its results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QSpinBox, QWidget

from wsd_desk.desk import evaluating_output as output
from wsd_desk.desk.curating.scores import column_title
from wsd_desk.desk.evaluating import BASELINE, FOLDS, MAX_FOLDS, SEED
from wsd_desk.desk.evaluating.process import Overview, StudyOptions
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.evaluate.plot import PlotView
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import dialog, layouts, plain
from wsd_desk.paths import named_after
from wsd_desk.phrases import single_spaced, undirected

_OWN_GOLD, _ANOTHER = "Cross-validate", "Test on another project…"


class EvaluateControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._ticked: dict[str, bool] = {}  # where the user departed from the project's columns
        self._linkers: dict[str, bool] = {}  # and from the methods that are scored on all the gold by default
        self._results: Overview | None = None
        self._slices: list[tuple[str, str] | None] = [None]
        self._test: Path | None = None
        self.slice, self.test = _combo("Slice", "All the gold", 14), _combo("Test set", _OWN_GOLD, 13)
        self.slice.activated.connect(self.changed)
        self.test.addItem(_ANOTHER)
        _widen(self.test)
        self.test.setToolTip("Score on this project's gold, or learn from it and score on another project's")
        self.test.activated.connect(self._choose_test)
        self.methods = QMenu(self)
        self.methods.aboutToShow.connect(self._list_methods)
        self.linkers = QMenu("&Linking", self)
        methods = QPushButton("Methods")
        methods.setMenu(self.methods)
        self.folds = QSpinBox(minimum=2, maximum=MAX_FOLDS, value=FOLDS, suffix=" folds")
        self.seed = QSpinBox(maximum=99_999, value=SEED, prefix="seed ")
        for box, name in ((self.folds, "Folds"), (self.seed, "Seed")):
            box.setAccessibleName(name)
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self.changed)
        layouts.beside(self.slice, methods, self.test, self.folds, self.seed, parent=self)

    def options(self) -> StudyOptions:
        chosen, ticked = self._slices[self.slice.currentIndex()], (dict(self._ticked), dict(self._linkers))
        order = self._results.order if self._results else ()
        return StudyOptions(*ticked, self.folds.value(), self.seed.value(), chosen, self._test, order)

    def show_results(self, results: Overview) -> None:
        before, self._results, self._slices = self._results, results, [None, *results.slices]
        if (
            before
            and list(before.slices.items()) == list(results.slices.items())
            and self.options().slice == results.slice
        ):
            return  # the list may be open
        self.slice.clear()
        self.slice.addItems(
            ["All the gold", *(single_spaced(undirected(s)) for s in results.slices.values())]
        )
        self.slice.setCurrentIndex(self._slices.index(results.slice))
        _widen(self.slice)

    def _choose_test(self, index: int) -> None:
        test = self._test if index else None
        if index == self.test.count() - 1:
            test = dialog.choose_file(self, "The test set", "Projects (*.wsd);;All files (*)") or test
        self.test.clear()
        self.test.addItems(
            [_OWN_GOLD, *([f"Test on {single_spaced(undirected(test.name))}"] if test else []), _ANOTHER]
        )
        self.test.setCurrentIndex(int(test is not None))
        _widen(self.test)
        for box in (self.folds, self.seed):
            box.setVisible(test is None)
        if test != self._test:
            self._test = test
            self.changed.emit()

    def _list_methods(self) -> None:
        self.methods.clear()
        self.linkers.clear()
        if results := self._results:
            self._fill(self.methods, results.installed, results.methods, self._ticked)
            self._fill(self.linkers, results.installed, results.linkers, self._linkers)
            self.methods.addSeparator()
            self.methods.addMenu(self.linkers)

    def _fill(self, menu: QMenu, methods: list[str], chosen: list[str], ticked: dict[str, bool]) -> None:
        def tick(method: str, is_ticked: bool) -> None:
            ticked[method] = is_ticked
            self.changed.emit()

        for method in methods:
            action = menu.addAction(plain.caption(column_title(method)))
            action.setCheckable(True)
            action.setChecked(ticked.get(method, method in chosen))
            action.setEnabled(method != BASELINE)
            action.toggled.connect(partial(tick, method))


def _combo(name: str, first: str, characters: int) -> QComboBox:
    combo = QComboBox(minimumContentsLength=characters)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    combo.setAccessibleName(name)
    combo.addItem(first)
    return combo


def _widen(combo: QComboBox) -> None:
    """Let the open list show its items whole."""
    combo.view().setMinimumWidth(combo.view().sizeHintForColumn(0) + 30)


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
        return dialog.choose_target(self, title, named_after(project, f"-{name}"), kinds)

    def _save(self, target: Path, write: Callable[..., None], **arguments: Any) -> None:
        work = self._link.on_study(write, overwrite=True, **arguments)
        self._session.run("Saving", work, lambda _: self._session.say(f"Saved {target}"))
