"""Bringing in documents by Import, paste or drop, and taking them out again."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QDialog, QLineEdit, QRadioButton, QVBoxLayout, QWidget

from wsd_desk import formats
from wsd_desk.desk import importing
from wsd_desk.desk.importing import Imported
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import listing, plain
from wsd_desk.progress import Progress
from wsd_desk.records import AnnotatedDocument

_PUBMED = re.compile(r"[0-9\s,;]+|\S*(pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)\S*")
_SOON_SECONDS = 1.5  # after a longer import the curator may be at work, and is left where they are
_SUMMARY_LINES = 12
_GLANCED = 50  # documents of each file, and files


class AnnotationsDialog(QDialog):
    """Asks what a file's annotations are."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import annotations")
        self.setMinimumWidth(460)
        self.gold = QRadioButton("As &gold: they are settled")
        self.gold.setChecked(True)
        self.work = QRadioButton("As the work of this &curator:")
        self.curator = QLineEdit(placeholderText="Curator's name")
        self.curator.setEnabled(False)
        self.curator.setAccessibleName("Curator's name")
        self.text_only = QRadioButton("Not at all: import only the &text")
        self.work.toggled.connect(self.curator.setEnabled)
        layout = QVBoxLayout(self)
        question = plain.label(
            "These documents are annotated. How should the annotations come in?", wrap=True
        )
        for widget in (
            question,
            self.gold,
            self.work,
            self.curator,
            self.text_only,
            plain.buttons(self, "Import"),
        ):
            layout.addWidget(widget)

    def accept(self) -> None:
        if self.work.isChecked() and not self.curator.text().strip():
            self.curator.setFocus()
        else:
            super().accept()


def annotated(paths: Sequence[Path]) -> bool:
    """Whether the first documents of some files have annotations. Raises if a file is of no known kind."""
    return any(_any_answers(formats.read(path, formats.Report())) for path in paths[:_GLANCED])


def _any_answers(documents: Iterator[AnnotatedDocument]) -> bool:
    return any(each.answers for each in islice(documents, _GLANCED))


def import_files(session: Session, paths: Sequence[Path]) -> None:
    def work(as_gold: bool, curator: str, progress: Progress) -> Imported:
        return importing.import_files(
            session.desk, paths, as_gold=as_gold, curator=curator, progress=progress
        )

    _import(session, lambda: annotated(paths), work)


def import_text(session: Session, text: str) -> None:
    """Import pasted text. PMIDs or a link to PubMed open the dialog that fetches them."""
    if _PUBMED.fullmatch(text.strip()):
        from wsd_desk.gui.dialogs.pubmed import fetch_from_pubmed

        fetch_from_pubmed(session, text)
        return

    def work(as_gold: bool, curator: str, _: Progress) -> Imported:
        return importing.import_text(session.desk, text, as_gold=as_gold, curator=curator)

    _import(session, lambda: _any_answers(formats.read_text(text, formats.Report())), work)


def _import(
    session: Session, look: Callable[[], bool], work: Callable[[bool, str, Progress], Imported]
) -> None:
    def go_on(has_annotations: bool) -> None:
        as_gold, curator = False, ""
        if has_annotations:
            dialog = AnnotationsDialog(session.window)
            if not plain.run_dialog(dialog):
                return
            as_gold, curator = (
                dialog.gold.isChecked(),
                dialog.curator.text() if dialog.work.isChecked() else "",
            )
        began = time.monotonic()
        session.run(
            "Importing",
            lambda progress: work(as_gold, curator, progress),
            lambda result: _show_summary(session, result, began),
            modal=False,
        )

    session.run("Reading", lambda _: look(), go_on)


def _show_summary(session: Session, result: Imported, began: float) -> None:
    """Say what came in. A dialog opens only if there is more to say."""
    lines = result.lines()
    idle = session.mention is None or time.monotonic() - began < _SOON_SECONDS
    if (
        idle
        and result.first
        and (result.documents + result.known_documents == 1 or session.desk.mentions(result.first))
    ):
        session.document_wanted.emit(result.first)
    session.documents_changed.emit()
    if result.decisions:
        session.decisions_changed.emit()
    session.say(lines[0])
    if lines[1:]:
        plain.inform(session.window, "\n".join(lines[:_SUMMARY_LINES]), result.report.lines(1000))
    if result.report.to_fetch:
        from wsd_desk.gui.dialogs.pubmed import offer_to_fetch

        offer_to_fetch(session, result.report.to_fetch)


def remove_import(session: Session) -> None:
    imports = session.desk.lists.imports()[::-1]
    if not imports:
        session.say("Nothing has been imported.")
        return
    rows = [
        (each.name, listing.local_time(each.when), f"{each.documents:,}", f"{each.decisions:,}")
        for each in imports
    ]
    about = "Removing an import takes out its documents, with the decisions on them. Undo brings them back."
    heads = ("From", "When", "Documents", "Decisions")
    row = listing.Listing(session.window, "Remove an import", about, heads, rows, act="Remove").pick()
    if row is not None:
        session.run(
            "Removing",
            lambda _: session.desk.remove_import(imports[row].id),
            lambda _: _removed(session, rows[row][0]),
        )


def remove_document(session: Session, hash_: str) -> None:
    document = session.desk.document_state(hash_).document
    if session.change(lambda: session.desk.remove_document(document)):
        _removed(session, f"document {document.id}")


def _removed(session: Session, what: str) -> None:
    session.documents_changed.emit()
    session.decisions_changed.emit()
    session.say(f"Removed {what}. Undo brings it back.")
