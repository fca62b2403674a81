"""These dialogs ask which vocabulary to download or import."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from wsd_desk.desk import fetching
from wsd_desk.desk.backgrounds import list_backgrounds
from wsd_desk.desk.fetching import OFFERS, UMLS
from wsd_desk.desk.vocabularies import BuiltVocabulary, import_vocabulary, suggested_name
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs.importing import EncodingBox
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_file, choose_folder, text_of

_ABOUT = "What you tick is downloaded from its publisher and becomes one vocabulary, merged on CUI."
_KEY_HINT = f"Your key is at {fetching.PROFILE_URL}. It is kept in the system keyring alone."
_FORMATS = (
    "The UMLS: the Metathesaurus zip or the MRCONSO zip as downloaded, or a MetamorphoSys folder. Also MeSH XML, "
    "MedGen, NCI Thesaurus, any OBO file, or a table with the columns id, name, synonyms and definition."
)


class FetchVocabularyDialog(Dialog):
    """MeSH is ticked at first, so Enter is enough."""

    def __init__(self, parent: QWidget | None, built: Callable[[BuiltVocabulary], object]) -> None:
        super().__init__(parent, "Download a vocabulary", "Download", _ABOUT, width=680)
        self._built = built
        self._keyring = tasks.Worker(self)  # a locked keyring waits for its password
        self.boxes = {source: QCheckBox(offer.title) for source, offer in OFFERS.items()}
        grid = QGridLayout(self.add(QWidget()))
        grid.setHorizontalSpacing(24)
        grid.setContentsMargins(0, 6, 0, 10)
        for row, (source, box) in enumerate(self.boxes.items()):
            grid.addWidget(box, row, 0)
            grid.addWidget(plain.Text(OFFERS[source].holds), row, 1)
            grid.addWidget(plain.Text(OFFERS[source].terms, "muted"), row, 2)
            box.toggled.connect(partial(self._toggled, source))
        self.name = self.add_row("&Name", QLineEdit(maxLength=64))
        self.background = self.add_row("&Short forms from", QComboBox())
        self.background.addItems([each.name for each in list_backgrounds() if each.info])
        self.release = self.add_row("&Release", QLineEdit(fetching.latest_umls(), maxLength=6))
        self.forget = self.button("&Forget", self._forget)
        self.key = self.add_row("API &key", QLineEdit(echoMode=QLineEdit.EchoMode.Password), self.forget)
        self._key_hint = self.add_note(_KEY_HINT)
        self._show_key(False)
        self.name.textChanged.connect(self._enable)
        self.release.textChanged.connect(self._update)
        self.boxes["mesh"].setChecked(True)

    def submit(self) -> None:
        sources, name = self._chosen(), text_of(self.name)
        work = partial(fetching.fetch_vocabulary, sources, name)
        if sources == [UMLS]:
            work = partial(work, key=self.key.text(), release=self.release.text())
        else:
            work = partial(work, background=self.background.currentText())
        self.run(f"Fetching “{name}”", lambda progress: work(progress=progress), self._built)

    def _chosen(self) -> list[str]:
        return [source for source, box in self.boxes.items() if box.isChecked()]

    def _toggled(self, source: str, ticked: bool) -> None:
        for other in self._chosen() if ticked else ():
            self.boxes[other].setChecked((other == UMLS) == (source == UMLS))
        if ticked and source == UMLS:
            self._keyring.submit(lambda _: fetching.has_key(), self._show_key)
        self._update()

    def _show_key(self, stored: bool) -> None:
        self.key.setPlaceholderText("The key in the keyring" if stored else "")
        self.forget.setEnabled(stored)

    def _forget(self) -> None:
        self._keyring.submit(
            lambda _: fetching.forget_key(), lambda _: self._show_key(False), self.show_problem
        )

    def _update(self) -> None:
        for field in (self.background, self.release, self.key, self._key_hint):
            self.show_row(field, self.boxes[UMLS].isChecked() != (field is self.background))
        if not self.name.isModified():
            self.name.setText(fetching.default_name(self._chosen(), self.release.text().upper()))
        self._enable()

    def _enable(self) -> None:
        self.ok.setEnabled(bool(self._chosen() and text_of(self.name)))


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
