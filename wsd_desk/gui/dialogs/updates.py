"""This dialog writes an update for the parts that are out."""

from datetime import date
from functools import partial

from PySide6.QtWidgets import QCheckBox

from wsd_desk.desk.teams.update_file import SUFFIX
from wsd_desk.desk.teams.updating import WrittenUpdate, write_update
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_target, may_replace
from wsd_desk.paths import named_after

_ABOUT = (
    "One small file brings every curator your guidelines, terms, senses and scope as they are now, with the new "
    "mentions in their documents. It holds nobody's answers. They open it in their part."
)


class UpdateDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window, "Write an update for the parts", "Write", _ABOUT, width=640)
        self._session, project = session, session.desk.path
        path = named_after(project.resolve(), f" update {date.today()}{SUFFIX}")
        choose = partial(choose_target, self, "Name the update", path, f"Updates (*{SUFFIX})", confirm=False)
        self.file = self.add_path("&File", {"Browse…": choose}, path)
        self.definitions = self.add_row("", QCheckBox("Send the &definitions of unrestricted sources along"))
        self.hold_back = self.add_row(
            "", QCheckBox("&Hold back senses that would give a colleague's answer away")
        )
        for box in (self.definitions, self.hold_back):
            box.setChecked(True)
        self.require(self.file)

    def submit(self) -> None:
        if may_replace(self, self.file.path):
            write = partial(
                write_update,
                self._session.desk,
                self.file.path,
                definitions=self.definitions.isChecked(),
                hold_back=self.hold_back.isChecked(),
                overwrite=True,
            )
            self.run("Writing the update", lambda progress: write(progress=progress), self._report)

    def _report(self, written: WrittenUpdate) -> None:
        plain.report(self._session.window, written.lines())
