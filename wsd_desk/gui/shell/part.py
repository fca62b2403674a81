"""In a curator's part, the window says whose it is, and when it is ready to go back."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.teams.part import part_status
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog

_SHOW = "Show the folder"


class DoneBar(QFrame):
    """This line appears above the views once every mention of a part is answered."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setObjectName("tips")
        self._desk, self.text = desk, plain.Text(wrap=True)
        folder = plain.chip("Open the folder that holds this file", _SHOW)
        folder.setProperty("role", "command")
        folder.clicked.connect(lambda: _show_folder(desk))
        layouts.row(self, self.text, folder, grows=self.text, margins=(12, 4, 8, 4))
        self.hide()

    def follow_tally(self) -> None:
        status = part_status(self._desk)
        self.text.setText(status.next_step if status else "")
        self.setVisible(bool(status and status.done))


def show_about(session: Session) -> None:
    if status := part_status(session.desk):
        dialog = Dialog(session.window, "Your part", width=560)
        for line in status.lines():
            dialog.add_note(line, "")
        dialog.add_note(
            f"The file is {status.path.resolve()}. If the lead sends an update, drop it on the window."
        )
        dialog.add_button(_SHOW, lambda: _show_folder(session.desk))
        dialog.ask()


def _show_folder(desk: Desk) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(desk.path.resolve().parent))
