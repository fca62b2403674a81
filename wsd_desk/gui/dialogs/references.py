"""This dialog names the other projects whose gold the suggestions start from."""

from pathlib import Path

from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts
from wsd_desk.gui.widgets.dialog import Dialog, choose_files
from wsd_desk.gui.widgets.lists import NameList

_ABOUT = (
    "Suggestions start from the labels that ship with the desk, and from the gold of the projects listed here. "
    "Those projects are only read, and none of their gold becomes this project's."
)


class ReferencesDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window, "Reference gold", "Apply", _ABOUT, width=700, height=320)
        self._desk = session.desk
        self.projects = NameList()
        self.projects.setAccessibleName("Reference projects")
        self.projects.addItems([str(path) for path in self._desk.references.files])
        self.more = self.button("&Add…", self._choose)
        self.remove = self.button("&Remove", lambda: self.projects.takeItem(self.projects.currentRow()))
        self.remove.setEnabled(False)
        self.projects.currentRowChanged.connect(lambda row: self.remove.setEnabled(row >= 0))
        self.add(layouts.beside(self.projects, layouts.below(self.more, self.remove)), grows=True)

    def _listed(self) -> list[Path]:
        return [Path(self.projects.item(row).text()) for row in range(self.projects.count())]

    def _choose(self) -> None:
        chosen = choose_files(self, "Choose reference projects", "Projects (*.wsd)", self._desk.path.parent)
        self.projects.addItems([str(path) for path in chosen if path not in self._listed()])

    def submit(self) -> None:
        if (paths := self._listed()) != list(self._desk.references.files):
            self.run("Reading the projects", lambda _: self._desk.set_references(paths))
