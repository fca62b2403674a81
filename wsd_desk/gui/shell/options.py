"""The user makes these small choices: the curator's name, blind mode, the theme and the size of text."""

import getpass
from contextlib import suppress

from PySide6.QtWidgets import QRadioButton, QSpinBox

from wsd_desk.gui import preferences, theme
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog

_ZOOM = range(-2, 11)  # points beyond the system's size


def login_name() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "curator"


def ask_curator(session: Session) -> None:
    question = "Your name, which is recorded with each of your decisions:"
    if name := plain.ask(session.window, "Curator", question, session.desk.curator):
        preferences.put(curator=name)
        session.desk.curator = name
        session.show_afresh()


class BlindDialog(Dialog):
    def __init__(self, session: Session) -> None:
        about = (
            "A mention served blind shows no score, order or mark. With a random share, "
            "the Review view reports how much the suggestions sway the curators."
        )
        super().__init__(session.window, "Blind mode", "Apply", about)
        self._session, share = session, session.desk.settings.blind_share
        self.never = self.add(QRadioButton("&Show suggestions"))
        self.always = self.add(QRadioButton("&Hide them all"))
        self.some = self.add(QRadioButton("Hide them for a &random share:"))
        self.percent = self.add(QSpinBox(minimum=1, maximum=99, suffix="% of mentions"))
        self.percent.setValue(round(100 * share) if 0 < share < 1 else 10)
        self.percent.setAccessibleName("Share of mentions served blind")
        self.percent.setEnabled(False)
        self.some.toggled.connect(self.percent.setEnabled)
        (self.never if share == 0 else self.always if share == 1 else self.some).setChecked(True)

    def submit(self) -> None:
        share = self.percent.value() / 100 if self.some.isChecked() else float(self.always.isChecked())
        if share != self._session.desk.settings.blind_share:
            self._session.desk.configure(blind_share=share)


def theme_name() -> str:
    return preferences.get("theme", "system")


def apply_looks() -> None:
    theme.apply(theme_name(), preferences.get("zoom", 0))


def restyle(session: Session) -> None:
    apply_looks()
    session.theme_changed.emit()


def set_theme(session: Session, name: str) -> None:
    preferences.put(theme=name)
    restyle(session)


def zoom(session: Session, by: int) -> None:
    """Make all text a point larger or smaller or, with 0, give it the system's size."""
    points = preferences.get("zoom", 0) + by if by else 0
    if points in _ZOOM:
        preferences.put(zoom=points)
        restyle(session)
