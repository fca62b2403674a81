"""Documents come in by Import, paste or drop."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QRadioButton, QWidget

from wsd_desk.desk import importing
from wsd_desk.desk.core.receiving import Glance, glance
from wsd_desk.desk.importing import Imported
from wsd_desk.desk.predictions import checked_name, suggested_name
from wsd_desk.errors import DeskError
from wsd_desk.gui import preferences, tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_files, text_of
from wsd_desk.progress import Progress

_SOON_SECONDS = 1.5  # after a longer import the curator may be at work, and is left where they are
MAX_SUMMARY_LINES = 12
_ENCODINGS = "utf-8 utf-16 cp1252 latin-1 mac-roman cp1250 cp1251 cp1253 shift-jis gb18030"
FULL_TEXT = "&Bring in the full text of articles, with their sections"
_SYSTEM = "The system's name, which heads its column"
_BODIES = "These articles have a body. Unless you tick the box, only their titles and abstracts come in."
_GUESSED = (
    "This text is not UTF-8, so its encoding is a guess. If letters look wrong, choose another encoding."
)
_WHICH = "Choose the encoding in which the text files were saved. XML and spreadsheets state their own."


class EncodingBox(QComboBox):
    """An encoding box offers the usual encodings, and takes the name of any other."""

    def __init__(self) -> None:
        super().__init__(editable=True)
        self.addItems(["Detect", *_ENCODINGS.split()])

    def encoding(self) -> str:
        """Return the encoding chosen, or nothing if it is to be detected."""
        return "" if self.currentText() == self.itemText(0) else self.currentText().strip()


class EncodingDialog(Dialog):
    """This dialog asks for the encoding of files, and stays open until they can be read in it."""

    def __init__(self, parent: QWidget, paths: Sequence[Path], about: str = _WHICH) -> None:
        super().__init__(parent, "Import with an encoding", "Import", about)
        self._paths, self.box = paths, self.add_row("&Encoding", EncodingBox())
        self.sample = self.add_note("", "")
        self._worker = tasks.Worker(self)
        self.box.currentTextChanged.connect(self._preview)
        self._preview()

    def _preview(self) -> None:
        """Show some words as the chosen encoding reads them. A name that is half typed shows none."""
        encoding = self.box.encoding()
        self._worker.submit(
            lambda _: glance(self._paths, encoding),
            lambda found: self.sample.setText(found.sample and f"It then reads: {found.sample}"),
            lambda _: self.sample.setText(""),
            key="sample",
        )

    def submit(self) -> None:
        encoding = self.box.encoding()
        self.run("Reading", lambda _: glance(self._paths, encoding))


class ArticlesDialog(Dialog):
    """This dialog asks whether articles come in whole. It remembers the answer."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Import articles", "Import", _BODIES)
        self.full_text = self.add(QCheckBox(FULL_TEXT))
        self.full_text.setChecked(preferences.get("full_text", False))

    def submit(self) -> None:
        preferences.put(full_text=self.full_text.isChecked())


class AnnotationsDialog(Dialog):
    """This dialog asks what a file's annotations are. Without a name for their `system` they cannot be proposals."""

    def __init__(self, parent: QWidget, system: str = "") -> None:
        super().__init__(parent, "Import annotations", "Import")
        self.add_note("These documents are annotated. How should the annotations come in?", "")
        self.gold = self.add(QRadioButton("As &gold: they are settled"))
        self.gold.setChecked(True)
        self.work, self.curator = self._add_named("As the work of this &curator:", "Curator's name")
        self.proposals, self.system = self._add_named(
            "As &proposals to confirm or fix, from this system:", _SYSTEM
        )
        self.system.setText(system)
        for field in (self.proposals, self.system):
            self.show_row(field, bool(system))
        self.add(QRadioButton("Not at all: import only the &text"))
        self.split = self.add_row("&Split", QComboBox())
        self.split.addItem("As the corpus or its name says", None)
        for split in (*importing.SPLITS, importing.NO_SPLIT):
            self.split.addItem(split.capitalize(), split)

    def _add_named(self, choice: str, name: str) -> tuple[QRadioButton, QLineEdit]:
        button, line = self.add(QRadioButton(choice)), self.add(QLineEdit(placeholderText=name))
        line.setEnabled(False)
        line.setAccessibleName(name)
        button.toggled.connect(line.setEnabled)
        return button, line

    def chosen(self) -> dict[str, Any]:
        """Return the options of the import."""
        split = {"split": self.split.currentData()} if self.split.currentIndex() else {}
        if self.proposals.isChecked():
            return split | {"as_proposals": True, "system": checked_name(text_of(self.system))}
        if self.work.isChecked() and not text_of(self.curator):
            self.curator.setFocus()
            raise DeskError("Give the curator's name.")
        return split | {
            "as_gold": self.gold.isChecked(),
            "curator": text_of(self.curator) * self.work.isChecked(),
        }

    def submit(self) -> None:
        self.chosen()


def import_files(session: Session, paths: Sequence[Path], encoding: str | None = None) -> None:
    """Import files. Unless an `encoding` is given, which is empty for detection, a guess is put to the user."""

    def ask(found: Glance) -> None:
        if encoding is not None or not found.guessed:
            work = partial(importing.import_files, session.desk, paths, encoding=encoding or "")
            _ask(session, work, suggested_name(paths[0]), found)
        elif (asking := EncodingDialog(session.window, paths, _GUESSED)).ask():
            import_files(session, paths, asking.box.encoding())

    session.run("Reading", lambda _: glance(paths, encoding or ""), ask)


def import_proposals(session: Session) -> None:
    """Import a tagger's output, which may also be about documents that the project already has."""
    paths = choose_files(session.window, "Import a tagger's output as proposals")
    if paths and (system := plain.ask(session.window, "Proposals", f"{_SYSTEM}:", suggested_name(paths[0]))):
        _import(
            session, partial(importing.import_files, session.desk, paths, as_proposals=True, system=system)
        )


def import_text(session: Session, text: str) -> None:
    """Import pasted text. PMIDs or a link to PubMed open the dialog that fetches them."""
    from wsd_desk.desk.pubmed import names_citations
    from wsd_desk.gui.dialogs.pubmed import fetch_from_pubmed

    def work(progress: Progress, **options: Any) -> Imported:
        return importing.import_text(session.desk, text, **options)

    if names_citations(text):
        fetch_from_pubmed(session, text)
    else:
        session.run("Reading", lambda _: glance(text), partial(_ask, session, work, ""))


def _ask(session: Session, work: Callable[..., Imported], system: str, found: Glance) -> None:
    if found.bodies:
        if not (articles := ArticlesDialog(session.window)).ask():
            return
        work = partial(work, full_text=articles.full_text.isChecked())
    if not found.annotations:
        _import(session, work)
    elif (dialog := AnnotationsDialog(session.window, system)).ask():
        _import(session, partial(work, **dialog.chosen()))


def _import(session: Session, work: Callable[..., Imported]) -> None:
    began = time.monotonic()
    session.run(
        "Importing",
        lambda progress: work(progress=progress),
        lambda result: _show_summary(session, result, began),
        modal=False,
    )


def _show_summary(session: Session, result: Imported, began: float) -> None:
    """Say what came in. A dialog opens only if there is more to say, and has every kind of remark."""
    lines = next(
        (each for each in map(result.lines, (3, 2, 1)) if len(each) <= MAX_SUMMARY_LINES), result.lines(0)
    )
    idle = session.mention is None or time.monotonic() - began < _SOON_SECONDS
    lone = result.documents + result.known_documents == 1
    if idle and result.first and (lone or session.desk.mentions(result.first)):
        session.document_wanted.emit(result.first)
    session.say(lines[0])
    if lines[1:]:
        plain.inform(session.window, "\n".join(lines), result.report.lines(1000))
    if result.report.to_fetch:
        from wsd_desk.gui.dialogs.pubmed import offer_to_fetch

        offer_to_fetch(session, result.report.to_fetch)
