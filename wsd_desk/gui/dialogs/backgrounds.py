"""This dialog builds and removes backgrounds, and chooses the project's."""

from html import escape

from PySide6.QtWidgets import QPushButton

from wsd_desk.desk import backgrounds
from wsd_desk.desk.backgrounds import Background, BackgroundInfo
from wsd_desk.desk.core.installed import Resource, ResourceState
from wsd_desk.gui.dialogs.background_build import BuildBackgroundDialog
from wsd_desk.gui.dialogs.resources import ResourceManager
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain

_ABOUT = (
    "A background is what the methods have learned from unlabelled citations. "
    "One built from citations in your field gives better suggestions than the starter."
)


class BackgroundsDialog(ResourceManager[BackgroundInfo]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Backgrounds", _ABOUT, ("Built", "Citations"), 440)

    def _more_buttons(self) -> list[QPushButton]:
        self.build = self.button("&Build from files…", lambda: self._build(fetch=False))
        self.fetch = self.button("&Fetch from PubMed…", lambda: self._build(fetch=True))
        return [self.build, self.fetch]

    def _list(self) -> list[Resource[BackgroundInfo]]:
        listed = backgrounds.list_backgrounds(self.session.desk)
        names = {each.name for each in listed}
        return listed + [each for each in backgrounds.unfinished_backgrounds() if each.name not in names]

    def _cells(self, info: BackgroundInfo) -> tuple[str, int]:
        return info.built[:10], info.citations

    def _html(self, info: BackgroundInfo) -> str:
        return "<br>".join(map(escape, backgrounds.describe(info)))

    def _use(self, name: str) -> None:
        _use_background(self.session, name)

    def _warning(self, chosen: Resource[BackgroundInfo]) -> str:
        in_use = chosen.state is ResourceState.IN_USE
        return "This project will use the starter." if in_use else super()._warning(chosen)

    def _remove(self, name: str) -> None:
        backgrounds.remove_background(name, self.session.desk)

    def _build(self, fetch: bool) -> None:
        """Ask what to build. The work belongs to the main window, so that the curator can work on."""
        session = self.session

        def offer(built: Background) -> None:
            said = "\n".join([*backgrounds.describe(built.info), "", "Use it in this project?"])
            if plain.confirm(session.window, said, "Use"):
                _use_background(session, built.info.name)

        unfinished = "".join(each.name for each in self.selected if not each.info)
        dialog = BuildBackgroundDialog(self, fetch, unfinished)
        if dialog.ask():
            work = dialog.work
            self.accept()
            session.run("Building a background", lambda progress: work(progress=progress), offer, modal=False)


def _use_background(session: Session, name: str) -> None:
    session.run(
        "Changing the background",
        lambda _: session.desk.configure(background=name),
        lambda _: session.say(f"This project now uses the background “{name}”."),
    )
