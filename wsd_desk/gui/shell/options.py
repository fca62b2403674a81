"""Small choices: the curator's name, blind mode, the theme and the size of text."""

import getpass
from contextlib import suppress

from PySide6.QtWidgets import QDialog, QRadioButton, QSpinBox, QVBoxLayout, QWidget

from wsd_desk.gui import preferences, theme
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain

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
        session.settings_changed.emit()


class BlindDialog(QDialog):
    def __init__(self, parent: QWidget, share: float) -> None:
        super().__init__(parent)
        self.setWindowTitle("Blind mode")
        self.setMinimumWidth(480)
        self.never = QRadioButton("&Show suggestions")
        self.never.setChecked(share == 0)
        self.always = QRadioButton("&Hide them all")
        self.always.setChecked(share == 1)
        self.some = QRadioButton("Hide them for a &random share:")
        self.some.setChecked(0 < share < 1)
        self.percent = QSpinBox(minimum=1, maximum=99, suffix="% of mentions")
        self.percent.setEnabled(0 < share < 1)
        self.percent.setValue(round(100 * share) if 0 < share < 1 else 10)
        self.percent.setAccessibleName("Share of mentions served blind")
        self.some.toggled.connect(self.percent.setEnabled)
        about = (
            "A mention served blind shows no score, order or mark. With a random share, "
            "the Review view reports how much the suggestions sway the curators."
        )
        layout = QVBoxLayout(self)
        for widget in (
            plain.label(about, "muted", wrap=True),
            self.never,
            self.always,
            self.some,
            self.percent,
        ):
            layout.addWidget(widget)
        layout.addWidget(plain.buttons(self, "Apply"))

    @property
    def share(self) -> float:
        return self.percent.value() / 100 if self.some.isChecked() else float(self.always.isChecked())


def set_blind_share(session: Session) -> None:
    desk = session.desk
    dialog = BlindDialog(session.window, desk.settings.blind_share)
    changed = plain.run_dialog(dialog) and dialog.share != desk.settings.blind_share
    if changed and session.change(lambda: desk.configure(blind_share=dialog.share)):
        session.settings_changed.emit()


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
    """Make all text a point larger or smaller; with 0, the system's size."""
    points = preferences.get("zoom", 0) + by if by else 0
    if points in _ZOOM:
        preferences.put(zoom=points)
        restyle(session)
