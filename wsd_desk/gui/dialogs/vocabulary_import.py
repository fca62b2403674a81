"""Asking what to import as a vocabulary."""

import re
from pathlib import Path

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from wsd_desk.desk.vocabularies import Built, import_vocabulary
from wsd_desk.gui import tasks
from wsd_desk.gui.widgets import plain
from wsd_desk.progress import Progress

_FORMATS = (
    "The UMLS: the Metathesaurus zip or the MRCONSO zip as downloaded, or a MetamorphoSys folder. Also MeSH XML, "
    "MedGen, NCI Thesaurus, any OBO file, or a table with the columns id, name, synonyms and definition."
)


class ImportDialog(QDialog):
    """Stays open while it imports, so that a mistake can be corrected. `built` is the result."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a vocabulary")
        self.setMinimumWidth(640)
        self.built: Built | None = None
        self.path, self.name = QLineEdit(), QLineEdit(maxLength=64)
        self.languages = QLineEdit("ENG", placeholderText="All languages")
        self.sources = QLineEdit(placeholderText="All sources. Or some, such as MSH, NCI, SNOMEDCT_US")
        self.path.setAccessibleName("File or folder")
        place = QHBoxLayout()
        place.addWidget(self.path)
        for title, browse in (("&File…", self._choose_file), ("F&older…", self._choose_folder)):
            button = QPushButton(title, autoDefault=False)
            button.clicked.connect(browse)
            place.addWidget(button)
        buttons = plain.buttons(self, "Import")
        self._start = buttons.button(QDialogButtonBox.StandardButton.Ok)
        form = QFormLayout(self)
        form.addRow(plain.label(_FORMATS, "muted", wrap=True))
        form.addRow("From", place)
        form.addRow("&Name", self.name)
        form.addRow("UMLS &languages", self.languages)
        form.addRow("UMLS &sources", self.sources)
        form.addRow(buttons)
        self.path.textChanged.connect(self._suggest_name)
        self.name.textChanged.connect(self._update)
        self._update()

    def accept(self) -> None:
        path, name = Path(self.path.text().strip()), self.name.text().strip()
        languages, sources = (
            re.findall(r"[^\s,;]+", field.text()) for field in (self.languages, self.sources)
        )

        def work(progress: Progress) -> Built:
            return import_vocabulary(path, name, languages=languages, sources=sources, progress=progress)

        self._start.setEnabled(False)
        tasks.run(self, f"Importing “{name}”", work, self._imported, lambda _: self._update())

    def _imported(self, built: Built) -> None:
        self.built = built
        super().accept()

    def _choose_file(self) -> None:
        self.path.setText(QFileDialog.getOpenFileName(self, "Vocabulary file")[0] or self.path.text())

    def _choose_folder(self) -> None:
        self.path.setText(QFileDialog.getExistingDirectory(self, "Vocabulary folder") or self.path.text())

    def _suggest_name(self, path: str) -> None:
        if not self.name.isModified():
            release = re.search(r"\d{4}A[AB]", path, re.IGNORECASE)
            stem = re.sub(r"\W+", "-", Path(path).name.partition(".")[0]).strip("-")
            self.name.setText(f"umls-{release[0].upper()}" if release else stem)
        self._update()

    def _update(self) -> None:
        self._start.setEnabled(bool(self.path.text().strip() and self.name.text().strip()))
