"""The tables of the two papers, for the project's gold."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from wsd_desk.desk import papers
from wsd_desk.desk.backgrounds import list_backgrounds
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.phrases import counted

_PAPERS = (
    "Jimeno-Yepes and Aronson (2010): methods by accuracy, and results per word",
    "Antunes and Matos (2017): classifiers by features, and embeddings by weighting",
)


def show_paper_tables(session: Session) -> None:
    plain.run_dialog(PapersDialog(session))


class PapersDialog(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window)
        self._desk = session.desk
        self._tables: papers.PaperTables | None = None
        self.setWindowTitle("The papers' tables")
        self.paper = QComboBox()
        self.paper.setAccessibleName("Paper")
        self.paper.addItems(_PAPERS)
        self.run_button = QPushButton("&Compute")
        self.run_button.clicked.connect(self._compute)
        top = QHBoxLayout()
        top.addWidget(self.paper, 1)
        top.addWidget(self.run_button)

        choices = QWidget()
        row = QHBoxLayout(choices)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(plain.label("A column for the word vectors of"))
        self.backgrounds = {
            listed.name: QCheckBox(plain.caption(listed.name)) for listed in list_backgrounds()
        }
        for name, box in self.backgrounds.items():
            box.setChecked(name == self._desk.settings.background)
            row.addWidget(box)
        row.addStretch()
        choices.hide()
        self.paper.currentIndexChanged.connect(lambda index: choices.setVisible(index == 1))

        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("Tables")
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setPlaceholderText("Compute runs the paper's methods on this project's gold.")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.save_button = buttons.addButton("&Save as CSV…", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button.setEnabled(False)
        self.save_button.clicked.connect(self._save)

        layout = QVBoxLayout(self)
        layout.addLayout(top)
        for widget in (choices, self.text, buttons):
            layout.addWidget(widget)
        self.run_button.setDefault(True)
        self.resize(1000, 620)

    def _compute(self) -> None:
        compute = partial(papers.jimeno_yepes_2010, self._desk)
        if self.paper.currentIndex() == 1:
            chosen = [name for name, box in self.backgrounds.items() if box.isChecked()]
            compute = partial(papers.antunes_2017, self._desk, chosen)
        tasks.run(self, "Computing the tables", lambda progress: compute(progress=progress), self._show)

    def _show(self, tables: papers.PaperTables) -> None:
        self._tables = tables
        self.text.setPlainText(tables.text())
        self.save_button.setEnabled(True)

    def _save(self) -> None:
        tables, chosen = self._tables, QFileDialog.getExistingDirectory(self, "A folder for the tables")
        if not (tables and chosen):
            return
        folder = Path(chosen)
        if any(folder.glob("table-?.csv")) and not plain.confirm(
            self, f"{folder} has tables already.", "Replace"
        ):
            return
        tasks.run(
            self,
            "Saving the tables",
            lambda _: tables.write_csv(folder, overwrite=True),
            lambda paths: plain.inform(self, f"Wrote {counted(len(paths), 'table')} to {folder}."),
        )
