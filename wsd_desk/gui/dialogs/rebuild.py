"""This dialog puts the texts back into a stand-off export that somebody sent."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from wsd_desk.desk import exporting
from wsd_desk.errors import Cancelled
from wsd_desk.gui.dialogs.importing import EncodingBox
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import (
    Dialog,
    PathEdit,
    choose_file,
    choose_folder,
    choose_target,
    may_replace,
    text_of,
)


def rebuild(session: Session) -> None:
    RebuildDialog(session).ask()


class RebuildDialog(Dialog):
    def __init__(self, session: Session) -> None:
        about = "A stand-off export has no texts. They come from your own files, from PubMed, or from both."
        super().__init__(session.window, "Rebuild a stand-off export", "Rebuild", about, width=640)
        self._window = session.window
        self.standoff, self.texts = PathEdit(), PathEdit()
        kinds = "Stand-off exports (*.jsonl *.gz);;All files (*)"
        self.add_row(
            "&Export", self.standoff, self.standoff.browse_button(choose_file, "Stand-off export", kinds)
        )
        self.add_row(
            "&Texts",
            self.texts,
            self.texts.browse_button(choose_file, "File with the texts", text="File…"),
            self.texts.browse_button(choose_folder, "Folder with the texts", text="Folder…"),
        )
        self.encoding = self.add_row("E&ncoding", EncodingBox())
        self.fetch = self.add_row("", QCheckBox("&Fetch any other texts from PubMed"))
        self.target = PathEdit()
        choose = partial(choose_target, kinds="JSONL (*.jsonl)", confirm=False)
        self.add_row(
            "Save &as", self.target, self.target.browse_button(choose, "Save the corpus", "rebuilt.jsonl")
        )
        self.standoff.textChanged.connect(
            lambda path: self.target.setText(
                path.removesuffix(".gz").removesuffix(".jsonl") + "-rebuilt.jsonl"
            )
        )
        self.require(self.standoff, self.target)

    def submit(self) -> None:
        if not may_replace(self, self.target.path):
            raise Cancelled
        work = partial(
            exporting.rebuild,
            self.standoff.path,
            self.target.path,
            [self.texts.path] if text_of(self.texts) else [],
            fetch=self.fetch.isChecked(),
            encoding=self.encoding.encoding(),
            overwrite=True,
        )
        self.run(
            "Rebuilding",
            lambda progress: work(progress=progress),
            lambda rebuilt: plain.report(self._window, rebuilt.lines()),
        )
