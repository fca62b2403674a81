"""Asking which vocabularies to download."""

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from wsd_desk.desk import fetching_key
from wsd_desk.desk.backgrounds import list_backgrounds
from wsd_desk.desk.fetching import OFFERS, UMLS, default_name, fetch_vocabulary, latest_umls
from wsd_desk.desk.vocabularies import Built
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs.vocabulary_move import move_to
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.progress import Progress

_HINT = "What you tick is downloaded from its publisher and becomes one vocabulary, merged on CUI."
_KEY_HINT = f"Your key is at {fetching_key.PROFILE_URL}. It is kept in the system keyring alone."


class FetchDialog(QDialog):
    """MeSH is ticked, so Enter is enough. Stays open while it works; `built` is the result."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Download a vocabulary")
        self.built: Built | None = None
        self.boxes = {source: QCheckBox(offer.title) for source, offer in OFFERS.items()}
        self.name, self.release = QLineEdit(maxLength=64), QLineEdit(latest_umls(), maxLength=6)
        self.background = QComboBox()
        self.background.addItems([each.name for each in list_backgrounds() if each.info])
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key.setAccessibleName("UMLS API key")
        self.forget = QPushButton("&Forget", autoDefault=False)
        self.forget.setEnabled(False)
        self._keyring = tasks.Worker(self)  # a locked keyring waits for its password
        self._key_row, self._key_hint = QHBoxLayout(), plain.label(_KEY_HINT, "muted")
        self._key_row.addWidget(self.key)
        self._key_row.addWidget(self.forget)
        buttons = plain.buttons(self, "Download")
        self._start = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._form = form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        form.addRow(plain.label(_HINT, "muted"))
        form.addRow(self._offers())
        form.addRow("&Name", self.name)
        form.addRow("&Short forms from", self.background)
        form.addRow("&Release", self.release)
        form.addRow("API key", self._key_row)
        form.addRow(self._key_hint)
        form.addRow(buttons)
        self.forget.clicked.connect(self._forget)
        self.name.textChanged.connect(self._enable)
        self.release.textChanged.connect(self._update)
        self.boxes["mesh"].setChecked(True)

    def _offers(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setContentsMargins(0, 6, 0, 10)
        for row, (source, box) in enumerate(self.boxes.items()):
            grid.addWidget(box, row, 0)
            grid.addWidget(plain.label(OFFERS[source].holds), row, 1)
            grid.addWidget(plain.label(OFFERS[source].terms, "muted"), row, 2)
            box.toggled.connect(lambda ticked, source=source: self._toggled(source, ticked))
        return grid

    def _chosen(self) -> list[str]:
        return [source for source, box in self.boxes.items() if box.isChecked()]

    def _toggled(self, source: str, ticked: bool) -> None:
        if ticked:
            for other in self._chosen():
                if (other == UMLS) != (source == UMLS):
                    self.boxes[other].setChecked(False)
        if ticked and source == UMLS:
            self._keyring.submit(lambda _: bool(fetching_key.stored_key()), self._show_key)
        self._update()

    def _show_key(self, stored: bool) -> None:
        self.key.setPlaceholderText("The key in the keyring" if stored else "")
        self.forget.setEnabled(stored)

    def _forget(self) -> None:
        self._keyring.submit(lambda _: fetching_key.forget_key(), lambda _: self._show_key(False))

    def _update(self) -> None:
        umls = self.boxes[UMLS].isChecked()
        self._form.setRowVisible(self.background, not umls)
        self._form.setRowVisible(self._key_row, umls)
        for field in (self.release, self._key_hint):
            self._form.setRowVisible(field, umls)
        if not self.name.isModified():
            self.name.setText(default_name(self._chosen(), self.release.text().upper()))
        self._enable()

    def _enable(self) -> None:
        self._start.setEnabled(bool(self._chosen() and self.name.text().strip()))

    def accept(self) -> None:
        sources, name, background = self._chosen(), self.name.text().strip(), self.background.currentText()
        key, release = (self.key.text(), self.release.text()) if sources == [UMLS] else ("", "")

        def work(progress: Progress) -> Built:
            mined = None if sources == [UMLS] else background
            return fetch_vocabulary(
                sources, name, key=key, release=release, background=mined, progress=progress
            )

        self._start.setEnabled(False)
        tasks.run(self, f"Fetching “{name}”", work, self._fetched, lambda _: self._enable())

    def _fetched(self, built: Built) -> None:
        self.built = built
        super().accept()


def download_vocabulary(session: Session) -> None:
    """Fetch a vocabulary, then offer to make it the project's."""
    dialog = FetchDialog(session.window)
    if plain.run_dialog(dialog) and dialog.built:
        if dialog.built.remarks:
            plain.inform(session.window, "The vocabulary is ready, with some remarks.", dialog.built.remarks)
        move_to(session, dialog.built.info.name)
