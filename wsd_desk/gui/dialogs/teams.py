"""These dialogs split a project among curators and merge their files."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QSpinBox

from wsd_desk.desk import splitting
from wsd_desk.gui.session import Session
from wsd_desk.gui.shell import projects
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_files, choose_target, lines_of


class SplitDialog(Dialog):
    def __init__(self, session: Session) -> None:
        about = "Each curator gets a file with their share of the open mentions, and nobody's answers."
        super().__init__(session.window, "Split among curators", "Split", about, width=600)
        self._session, desk = session, session.desk
        self.curators = QPlainTextEdit(tabChangesFocus=True, placeholderText="One name a line")
        self.add_row("&Curators", self.curators).setMaximumHeight(6 * self.fontMetrics().height())
        self.overlap = QSpinBox(maximum=100, value=20, suffix="% of documents go to everyone")
        self.add_row("&Overlap", self.overlap)
        self.blind = self.add_row("&Blind", QSpinBox(maximum=100, suffix="% of mentions show no suggestion"))
        self.blind.setValue(round(100 * desk.settings.blind_share))
        self.seed = self.add_row("&Seed", QSpinBox(maximum=999_999))
        folder = desk.path.resolve().with_name(f"{desk.path.stem} parts")
        choose = partial(choose_target, self, "Name the folder for the parts", folder, confirm=False)
        self.folder = self.add_path("New &folder", {"Browse…": choose}, folder)
        self.definitions = QCheckBox("Send the definitions of unrestricted sources along")
        self.definitions.setChecked(True)
        self.add_row("", self.definitions)
        self.require(self.curators, self.folder)

    def submit(self) -> None:
        split = partial(
            splitting.split,
            self._session.desk,
            lines_of(self.curators),
            self.folder.path,
            overlap=self.overlap.value() / 100,
            blind_share=self.blind.value() / 100,
            definitions=self.definitions.isChecked(),
            seed=self.seed.value(),
        )
        self.run("Splitting", lambda progress: split(progress=progress), self._report)

    def _report(self, parts: list[splitting.Part]) -> None:
        plain.report(self._session.window, [part.summary for part in parts])


def merge_projects(session: Session) -> None:
    if paths := choose_files(session.window, "Merge projects", "Projects (*.wsd)", session.desk.path.parent):
        projects.merge(session, paths)
