"""This dialog computes the tables of the two papers for the project's gold."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QComboBox, QPlainTextEdit

from wsd_desk.desk import papers
from wsd_desk.desk.backgrounds import list_backgrounds
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_folder, may_replace
from wsd_desk.phrases import counted

_PAPERS = (
    "Jimeno-Yepes and Aronson (2010): methods by accuracy, and results per word",
    "Antunes and Matos (2017): classifiers by features, and embeddings by weighting",
)


class PapersDialog(Dialog):
    _tables: papers.PaperTables

    def __init__(self, session: Session) -> None:
        super().__init__(session.window, "The papers' tables", "&Compute", width=1000, height=620)
        self._desk = session.desk
        self.buttons.button(self.buttons.StandardButton.Cancel).setText("Close")
        self.paper = self.add_row("&Paper", QComboBox())
        self.paper.addItems(_PAPERS)
        self.backgrounds = {each.name: QCheckBox(plain.caption(each.name)) for each in list_backgrounds()}
        for name, box in self.backgrounds.items():
            box.setChecked(name == self._desk.settings.background)
        columns = self.add_row("Word vectors", layouts.beside(*self.backgrounds.values(), shares=()))
        self.show_row(columns, False)
        self.paper.currentIndexChanged.connect(lambda index: self.show_row(columns, index == 1))
        self.text = self.add(QPlainTextEdit(readOnly=True, tabChangesFocus=True), grows=True)
        self.text.setAccessibleName("Tables")
        selectable = Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.text.setTextInteractionFlags(self.text.textInteractionFlags() | selectable)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.text.setFont(font)
        self.text.setPlaceholderText("Compute runs the paper's methods on this project's gold.")
        self.save_button = self.add_button("&Save as CSV…", self._save)
        self.save_button.setEnabled(False)

    def submit(self) -> None:
        compute = partial(papers.jimeno_yepes_2010, self._desk)
        if self.paper.currentIndex() == 1:
            chosen = [name for name, box in self.backgrounds.items() if box.isChecked()]
            compute = partial(papers.antunes_2017, self._desk, chosen)
        self.run("Computing the tables", lambda progress: compute(progress=progress), self._show, close=False)

    def _show(self, tables: papers.PaperTables) -> None:
        self._tables = tables
        self.text.setPlainText(tables.text())
        self.save_button.setEnabled(True)

    def _save(self) -> None:
        folder = choose_folder(self, "A folder for the tables")
        if folder and may_replace(self, *self._tables.paths(folder)):
            self.run(
                "Saving the tables",
                lambda _: self._tables.write_csv(folder, overwrite=True),
                lambda paths: plain.inform(self, f"Wrote {counted(len(paths), 'table')} to {folder}."),
                close=False,
            )
