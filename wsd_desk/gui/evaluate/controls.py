"""These controls choose the Evaluate view's slice, methods, folds and seed."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QSpinBox, QWidget

from wsd_desk.desk.evaluating import BASELINE, FOLDS, MAX_FOLDS, SEED
from wsd_desk.desk.evaluating.process import Overview, StudyOptions
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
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
        ticked = dict.fromkeys(self._desk.settings.columns, True) | self._ticked | {BASELINE: True}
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
