"""The export dialog. It stays open until an export succeeds, so a refusal costs none of the choices."""

from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from wsd_desk.desk import exporting
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs.export_terms import TermChooser
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.records import How


def export_corpus(session: Session) -> None:
    session.run(
        "Preparing the export",
        lambda progress: exporting.choices(session.desk, progress),
        lambda choices: ExportDialog(session, *choices).open(),
    )


class ExportDialog(QDialog):
    def __init__(self, session: Session, terms: dict[str, int], curators: list[str]) -> None:
        super().__init__(session.window)
        self.setWindowTitle("Export corpus")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._busy, self._suffix = session, False, ""
        project = session.desk.path.resolve()
        self.format = QComboBox()
        for name in exporting.WRITERS:
            self.format.addItem(exporting.FORMATS[name].title, name)
        self._about = plain.label(role="muted", wrap=True)
        self.path = QLineEdit(str(project.with_name(f"{project.stem}-gold")))
        self.terms = TermChooser(terms)
        self.curator = QComboBox()
        self.curator.addItem("Everyone", "")
        for name in curators:
            self.curator.addItem(name, name)
        self.how = {how: QCheckBox(how.capitalize()) for how in get_args(How)}
        for box in self.how.values():
            box.setChecked(True)
        self.all_answers = QCheckBox("Each curator's answers, also those that are disputed or unsure")
        self.split = QCheckBox("By document, stratified by sense")
        self.shares = [
            _number(f"{part} ", "%", n, 100) for part, n in (("train", 80), ("dev", 10), ("test", 10))
        ]
        self.seed = _number("seed ", "", 0, 999_999)
        self.cuis = QCheckBox("The vocabulary's ids in place of imported ones")
        self.names = QCheckBox("Names and definitions, from unrestricted sources only")
        self.simplify = QCheckBox("Simplify what the format cannot hold, instead of refusing")
        self._lay_out()
        self.format.currentIndexChanged.connect(self._follow_choices)
        self.split.toggled.connect(self._follow_choices)
        self._follow_choices()

    def _lay_out(self) -> None:
        browse = QPushButton("Browse…", autoDefault=False)
        browse.clicked.connect(self._browse)
        ways = QGridLayout()
        for number, box in enumerate(self.how.values()):
            ways.addWidget(box, number // 3, number % 3)
        place = _row(self.path, browse)
        place.setStretch(0, 1)
        form = QFormLayout()
        form.addRow("&Format", self.format)
        form.addRow("", self._about)
        form.addRow("Save as", place)
        form.addRow("&Terms", self.terms)
        form.addRow("&Curator", self.curator)
        form.addRow("Decided as", ways)
        form.addRow("&Split", self.split)
        form.addRow("", _row(*self.shares, self.seed))
        for caption, box in (
            ("Write", self.all_answers),
            ("", self.cuis),
            ("", self.names),
            ("", self.simplify),
        ):
            form.addRow(caption, box)
        self.path.setAccessibleName("Save as")
        layout = QVBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(
            plain.label("A data card goes with the corpus. It counts whatever is left out.", "muted")
        )
        layout.addWidget(plain.buttons(self, "Export"))
        chain = [
            self.format,
            self.path,
            browse,
            self.terms.search,
            self.terms.list,
            self.curator,
            *self.how.values(),
        ]
        chain += [self.split, *self.shares, self.seed, self.all_answers, self.cuis, self.names, self.simplify]
        for earlier, later in pairwise(chain):
            self.setTabOrder(earlier, later)
        self.resize(720, 600)

    def _follow_choices(self) -> None:
        name = self.format.currentData()
        writer = exporting.WRITERS[name]
        suffix = "" if self.split.isChecked() else exporting.FORMATS[name].suffix
        self.path.setText(self.path.text().removesuffix(self._suffix) + suffix)
        self._suffix = suffix
        self._about.setText(writer.about)
        self.cuis.setEnabled(writer.holds is exporting.Holds.LABELS)
        self.simplify.setEnabled(bool(writer.forbidden) or not writer.discontinuous)
        for number in (*self.shares, self.seed):
            number.setEnabled(self.split.isChecked())

    def _browse(self) -> None:
        title = "Export to a file" if self._suffix else "Name the folder to export to"
        later = QFileDialog.Option.DontConfirmOverwrite
        if chosen := QFileDialog.getSaveFileName(self, title, self.path.text(), options=later)[0]:
            self.path.setText(chosen if Path(chosen).suffix else chosen + self._suffix)

    def _options(self) -> dict[str, Any]:
        how = [how for how, box in self.how.items() if box.isChecked()]
        if not how or not self.path.text().strip():
            raise DeskError("Say where to save the corpus." if how else "Tick at least one way of deciding.")
        curator = self.curator.currentData()
        train, dev, test = (share.value() for share in self.shares)
        return {
            "target": self._session.desk.path.parent / Path(self.path.text().strip()).expanduser(),
            "format": self.format.currentData(),
            "selection": exporting.Selection(
                self.terms.chosen(),
                [curator] if curator else [],
                how if len(how) < len(self.how) else [],
                not self.all_answers.isChecked(),
            ),
            "splits": exporting.Splits(train, dev, test, self.seed.value())
            if self.split.isChecked()
            else None,
            "cuis": self.cuis.isChecked(),
            "names": self.names.isChecked(),
            "simplify": self.simplify.isChecked(),
        }

    def accept(self) -> None:
        if self._busy:
            return
        try:
            options = self._options()
        except DeskError as error:
            plain.warn(self, str(error))
            return
        desk, exists = self._session.desk, options["target"].exists()
        if exists and not plain.confirm(self, f"{options['target']} already exists.", "Replace"):
            return
        self._busy = True
        tasks.run(
            self,
            "Exporting",
            lambda progress: exporting.export(desk, **options, overwrite=exists, progress=progress),
            self._exported,
            lambda _: setattr(self, "_busy", False),
        )

    def _exported(self, exported: exporting.Exported) -> None:
        window = self._session.window
        super().accept()
        plain.inform(window, "\n\n".join(exported.lines(places=0)), exported.report.lines(1000))


def _number(prefix: str, suffix: str, value: int, maximum: int) -> QSpinBox:
    box = QSpinBox(prefix=prefix, suffix=suffix, maximum=maximum)
    box.setValue(value)
    box.setAccessibleName(prefix.strip())
    return box


def _row(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget)
    return row
