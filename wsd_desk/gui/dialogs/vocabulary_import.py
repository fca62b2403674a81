"""This dialog asks what to import as a vocabulary."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from wsd_desk.desk.vocabularies import BuiltVocabulary, import_vocabulary, suggested_name
from wsd_desk.gui.dialogs.importing import EncodingBox
from wsd_desk.gui.widgets.dialog import Dialog, choose_file, choose_folder, text_of

_FORMATS = (
    "The UMLS: the Metathesaurus zip or the MRCONSO zip as downloaded, or a MetamorphoSys folder. Also MeSH XML, "
    "MedGen, NCI Thesaurus, any OBO file, or a table with the columns id, name, synonyms and definition."
)


class ImportVocabularyDialog(Dialog):
    def __init__(self, parent: QWidget, built: Callable[[BuiltVocabulary], object]) -> None:
        super().__init__(parent, "Import a vocabulary", "Import", _FORMATS, width=640)
        self._built = built
        file = partial(choose_file, self, "Vocabulary file")
        folder = partial(choose_folder, self, "Vocabulary folder")
        self.source = self.add_path("F&rom", {"&File…": file, "F&older…": folder})
        self.name = self.add_row("&Name", QLineEdit(maxLength=64))
        self.languages = self.add_row("UMLS &languages", QLineEdit("ENG", placeholderText="All languages"))
        some = "All sources. Or some, such as MSH, NCI, SNOMEDCT_US"
        self.sources = self.add_row("UMLS &sources", QLineEdit(placeholderText=some))
        self.encoding = self.add_row("&Encoding", EncodingBox())
        self.source.textChanged.connect(self._suggest_name)
        self.require(self.source, self.name)

    def submit(self) -> None:
        name, lists = text_of(self.name), (self.languages.text(), self.sources.text())
        languages, sources = (re.findall(r"[^\s,;]+", text) for text in lists)
        work = partial(import_vocabulary, self.source.path, name, languages=languages, sources=sources)
        work = partial(work, encoding=self.encoding.encoding())
        self.run(f"Importing “{name}”", lambda progress: work(progress=progress), self._built)

    def _suggest_name(self, path: str) -> None:
        if not self.name.isModified():
            self.name.setText(suggested_name(path))
