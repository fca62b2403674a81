"""Rebuilding a stand-off export that somebody sent."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from wsd_desk.desk import exporting
from wsd_desk.desk.pubmed import PubMed
from wsd_desk.gui import preferences
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain


def rebuild_from_files(session: Session) -> None:
    if (standoff := _standoff(session)) and (
        texts := QFileDialog.getOpenFileNames(session.window, "Files with the texts", str(standoff.parent))[0]
    ):
        _rebuild(session, standoff, texts, None)


def rebuild_from_pubmed(session: Session) -> None:
    if standoff := _standoff(session):
        _rebuild(session, standoff, [], PubMed(email=preferences.get("ncbi_email", "")))


def _standoff(session: Session) -> Path | None:
    kinds = "Stand-off exports (*.jsonl *.gz);;All files (*)"
    chosen = QFileDialog.getOpenFileName(session.window, "Rebuild a stand-off export", "", kinds)[0]
    return Path(chosen) if chosen else None


def _rebuild(session: Session, standoff: Path, texts: list[str], pubmed: PubMed | None) -> None:
    suggested = str(standoff.with_name(f"{standoff.stem}-rebuilt.jsonl"))
    if target := QFileDialog.getSaveFileName(session.window, "Save the corpus", suggested, "JSONL (*.jsonl)")[
        0
    ]:
        session.run(
            "Rebuilding",  # the file dialog has asked before naming a file that exists
            lambda progress: exporting.rebuild(
                standoff, target, texts, pubmed, overwrite=True, progress=progress
            ),
            lambda lines: plain.inform(session.window, "\n".join(lines)),
        )
