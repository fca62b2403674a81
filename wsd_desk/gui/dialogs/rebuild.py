"""This dialog puts the texts back into a stand-off export that somebody sent."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from wsd_desk.desk import exporting
from wsd_desk.errors import Cancelled
from wsd_desk.gui.dialogs.importing import EncodingBox
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_file, choose_folder, choose_target, may_replace

_STANDOFF, _JSONL = "Stand-off exports (*.jsonl *.gz);;All files (*)", "JSONL (*.jsonl)"


class RebuildDialog(Dialog):
    def __init__(self, session: Session) -> None:
        about = "A stand-off export has no texts. They come from your own files, from PubMed, or from both."
        super().__init__(session.window, "Rebuild a stand-off export", "Rebuild", about, width=640)
        self._window = session.window
        standoff = partial(choose_file, self, "Stand-off export", _STANDOFF)
        self.standoff = self.add_path("&Export", {"Browse…": standoff})
        file = partial(choose_file, self, "File with the texts")
        folder = partial(choose_folder, self, "Folder with the texts")
        self.texts = self.add_path("&Texts", {"File…": file, "Folder…": folder})
        self.encoding = self.add_row("E&ncoding", EncodingBox())
        self.fetch = self.add_row("", QCheckBox("&Fetch any other texts from PubMed"))
        target = partial(choose_target, self, "Save the corpus", "rebuilt.jsonl", _JSONL, confirm=False)
        self.target = self.add_path("Save &as", {"Browse…": target})
        self.standoff.textChanged.connect(self._suggest_target)
        self.require(self.standoff, self.target)

    def _suggest_target(self, standoff: str) -> None:
        self.target.setText(standoff.removesuffix(".gz").removesuffix(".jsonl") + "-rebuilt.jsonl")

    def submit(self) -> None:
        if not may_replace(self, self.target.path):
            raise Cancelled
        work = partial(
            exporting.rebuild,
            self.standoff.path,
            self.target.path,
            [self.texts.path] if self.texts.text().strip() else [],
            fetch=self.fetch.isChecked(),
            encoding=self.encoding.encoding(),
            overwrite=True,
        )
        self.run(
            "Rebuilding",
            lambda progress: work(progress=progress),
            lambda rebuilt: plain.report(self._window, rebuilt.lines()),
        )
