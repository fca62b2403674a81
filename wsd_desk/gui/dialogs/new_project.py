"""A new project gets its file, vocabulary, background and scope on one page."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from wsd_desk.desk.curating.starting import Backgrounds, background_for, start_project, usable_resources
from wsd_desk.gui import preferences
from wsd_desk.gui.dialogs.scope import ScopeChoice
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets.dialog import Dialog, choose_target
from wsd_desk.phrases import counted

_LATER = "The Project menu changes any of these later, and loads other vocabularies and backgrounds."


class NewProjectDialog(Dialog):
    """It starts from the open project's vocabulary and background, if this computer has them."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.window, "New project", "Create", width=680)
        self._session, like = session, session.desk.settings
        vocabularies, backgrounds = usable_resources()
        path = Path(preferences.get("folder", str(Path.home())), "Untitled.wsd")
        self.path = self.add_path("&File", {"Browse…": self._choose_file}, path)
        self.vocabulary = self.add_row("&Vocabulary", QComboBox())
        self.background = self.add_row("&Background", QComboBox())
        for name, info in vocabularies.items():
            self.vocabulary.addItem(f"{name} · {counted(info.concepts, 'concept')}", name)
        for name, built in backgrounds.items():
            self.background.addItem(f"{name} · learned from {counted(built.citations, 'citation')}", name)
        for box, name in ((self.vocabulary, like.vocabulary), (self.background, like.background)):
            box.setCurrentIndex(max(0, box.findData(name)))
        self.scope = self.add_row("Scope", ScopeChoice())
        self.scope.wanted.setMaximumHeight(6 * self.fontMetrics().height())
        self.add_note(_LATER)
        self.require(self.path)
        self.path.setSelection(len(str(path)) - len(path.name), len(path.stem))
        self.vocabulary.currentIndexChanged.connect(partial(self._offer_background, backgrounds))

    def _choose_file(self) -> Path | None:
        return choose_target(self, "New project", self.path.path, "WSD Desk projects (*.wsd)", confirm=False)

    def _offer_background(self, backgrounds: Backgrounds, _: int) -> None:
        name = background_for(self.vocabulary.currentData(), backgrounds)
        self.background.setCurrentIndex(self.background.findData(name))

    def submit(self) -> None:
        path = Path(preferences.get("folder", str(Path.home())), self.path.path)
        names = self.vocabulary.currentData(), self.background.currentData()
        work = partial(start_project, path, *names, *self.scope.chosen())
        self.run("Creating", lambda _: work(), self._created)

    def _created(self, path: Path) -> None:
        preferences.put(folder=str(path.parent))
        self._session.project_wanted.emit(path)
