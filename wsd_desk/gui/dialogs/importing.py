"""Documents come in by Import, paste or drop."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QRadioButton, QWidget

from wsd_desk.desk import importing
from wsd_desk.desk.core.receiving import has_annotations
from wsd_desk.desk.importing import Imported
from wsd_desk.errors import DeskError
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, text_of
from wsd_desk.progress import Progress

_SOON_SECONDS = 1.5  # after a longer import the curator may be at work, and is left where they are
MAX_SUMMARY_LINES = 12
_ENCODINGS = "utf-8 utf-16 cp1252 latin-1 mac-roman cp1250 cp1251 cp1253 shift-jis gb18030"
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

    def __init__(self, parent: QWidget, paths: Sequence[Path]) -> None:
        super().__init__(parent, "Import with an encoding", "Import", _WHICH)
        self._paths, self.box = paths, self.add_row("&Encoding", EncodingBox())

    def submit(self) -> None:
        encoding = self.box.encoding()
        self.run("Reading", lambda _: has_annotations(self._paths, encoding))


class AnnotationsDialog(Dialog):
    """This dialog asks what a file's annotations are."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Import annotations", "Import")
        self.add_note("These documents are annotated. How should the annotations come in?", "")
        self.gold = self.add(QRadioButton("As &gold: they are settled"))
        self.gold.setChecked(True)
        self.work = self.add(QRadioButton("As the work of this &curator:"))
        self.curator = self.add(QLineEdit(placeholderText="Curator's name"))
        self.curator.setEnabled(False)
        self.curator.setAccessibleName("Curator's name")
        self.add(QRadioButton("Not at all: import only the &text"))
        self.work.toggled.connect(self.curator.setEnabled)

    def submit(self) -> None:
        if self.work.isChecked() and not text_of(self.curator):
            self.curator.setFocus()
            raise DeskError("Give the curator's name.")


def import_files(session: Session, paths: Sequence[Path], encoding: str = "") -> None:
    work = partial(importing.import_files, session.desk, paths, encoding=encoding)
    session.run("Reading", lambda _: has_annotations(paths, encoding), partial(_import, session, work))


def import_text(session: Session, text: str) -> None:
    """Import pasted text. PMIDs or a link to PubMed open the dialog that fetches them."""
    from wsd_desk.desk.pubmed import names_citations
    from wsd_desk.gui.dialogs.pubmed import fetch_from_pubmed

    def work(as_gold: bool, curator: str, progress: Progress) -> Imported:
        return importing.import_text(session.desk, text, as_gold=as_gold, curator=curator)

    if names_citations(text):
        fetch_from_pubmed(session, text)
    else:
        session.run("Reading", lambda _: has_annotations(text), partial(_import, session, work))


def _import(session: Session, work: Callable[..., Imported], annotated: bool) -> None:
    as_gold, curator = False, ""
    if annotated:
        dialog = AnnotationsDialog(session.window)
        if not dialog.ask():
            return
        as_gold, curator = dialog.gold.isChecked(), dialog.curator.text() if dialog.work.isChecked() else ""
    began = time.monotonic()
    session.run(
        "Importing",
        lambda progress: work(as_gold=as_gold, curator=curator, progress=progress),
        lambda result: _show_summary(session, result, began),
        modal=False,
    )


def _show_summary(session: Session, result: Imported, began: float) -> None:
    """Say what came in. A dialog opens only if there is more to say."""
    lines = result.lines()
    idle = session.mention is None or time.monotonic() - began < _SOON_SECONDS
    lone = result.documents + result.known_documents == 1
    if idle and result.first and (lone or session.desk.mentions(result.first)):
        session.document_wanted.emit(result.first)
    session.say(lines[0])
    if lines[1:]:
        plain.inform(session.window, "\n".join(lines[:MAX_SUMMARY_LINES]), result.report.lines(1000))
    if result.report.to_fetch:
        from wsd_desk.gui.dialogs.pubmed import offer_to_fetch

        offer_to_fetch(session, result.report.to_fetch)
