"""The backgrounds on this computer, and which of them the project uses."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from wsd_desk.desk import backgrounds
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs.background_forms import BuildDialog, FetchDialog
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.paths import STARTER

_ABOUT = (
    "A background is what the methods have learned from unlabelled citations. "
    "One built from citations in your field gives better suggestions than the starter."
)
_UNFINISHED = "This build was stopped or is still running. Build it again under the same name to carry on."


def manage_backgrounds(session: Session) -> None:
    BackgroundsDialog(session).show()


class BackgroundsDialog(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window)
        self.setWindowTitle("Backgrounds")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._worker = tasks.Worker(self)
        self._details: list[str] = []
        self._usable: set[str] = set()
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Backgrounds")
        self.list.setHeaderLabels(["Name", "Citations", "Size", "Built", "State"])
        self.list.header().setStretchLastSection(False)
        self.list.header().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0" * 13))
        self.list.header().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.details = plain.label(wrap=True)
        self.details.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
        row = QHBoxLayout()
        self.use = self._button(row, "&Use in this project", self._use)
        self.build = self._button(row, "&Build from files…", lambda: self._make(BuildDialog))
        self.fetch = self._button(row, "&Fetch from PubMed…", lambda: self._make(FetchDialog))
        self.remove = self._button(row, "&Remove", self._remove)
        self.use.setDefault(True)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        row.addWidget(close, 1)
        layout = QVBoxLayout(self)
        for widget in plain.label(_ABOUT, "muted", wrap=True), self.list, self.details:
            layout.addWidget(widget)
        layout.addLayout(row)
        self.list.currentItemChanged.connect(self._selected)
        self.list.itemDoubleClicked.connect(self.use.click)
        session.settings_changed.connect(self._load)
        self.resize(720, 400)
        self._selected()
        self._load()

    def _button(self, row: QHBoxLayout, text: str, act: Callable[[], None]) -> QPushButton:
        button = QPushButton(text, autoDefault=False)
        button.clicked.connect(lambda: act())
        row.addWidget(button)
        return button

    @property
    def _name(self) -> str:
        item = self.list.currentItem()
        return item.text(0) if item else ""

    def _load(self) -> None:
        self._worker.submit(
            lambda _: (backgrounds.list_backgrounds(), backgrounds.unfinished_backgrounds()), self._show
        )

    def _show(self, found: tuple[list[backgrounds.Listed], dict[str, int]]) -> None:
        (listed, unfinished), used = found, self._session.desk.settings.background
        wanted = self._name or used
        self.list.clear()
        self._details, self._usable = [], {entry.name for entry in listed if entry.info}
        for entry in listed:
            if info := entry.info:
                state = "In use" if entry.name == used else "Built in" if entry.name == STARTER else ""
                cells = [entry.name, f"{info.citations:,}", _megabytes(entry.bytes), info.built[:10], state]
                self._add(cells, " ".join(backgrounds.describe(info)))
            else:
                self._add([entry.name, "", _megabytes(entry.bytes), "", "Unusable"], entry.problem)
        for name in unfinished.keys() - {entry.name for entry in listed}:
            self._add([name, "", _megabytes(unfinished[name]), "", "Unfinished"], _UNFINISHED)
        items = (
            item
            for name in (wanted, STARTER)
            for item in self.list.findItems(name, Qt.MatchFlag.MatchExactly)
        )
        self.list.setCurrentItem(next(items))

    def _add(self, cells: list[str], details: str) -> None:
        self._details.append(details)
        QTreeWidgetItem(self.list, cells)

    def _selected(self) -> None:
        name, used = self._name, self._session.desk.settings.background
        self.details.setText(self._details[self.list.currentIndex().row()] if name else "")
        self.use.setEnabled(name in self._usable and name != used)
        self.remove.setEnabled(name not in ("", STARTER))

    def _use(self) -> None:
        use_background(self._session, self._name)

    def _make(self, form: type[BuildDialog | FetchDialog]) -> None:
        """The build belongs to the main window, so the curator can close this dialog and work on."""
        session = self._session
        dialog = form(self, self._name if self._name not in self._usable else "")
        if not plain.run_dialog(dialog):
            return

        def offer(info: backgrounds.Info) -> None:
            said = "\n".join([*backgrounds.describe(info), "", "Use it in this project?"])
            if plain.confirm(session.window, said, "Use"):
                use_background(session, info.name)

        self.close()
        session.run("Building a background", dialog.work(), offer, modal=False)

    def _remove(self) -> None:
        name, session = self._name, self._session
        in_use = name == session.desk.settings.background
        question = f"Delete the background “{name}” from this computer?"
        if plain.confirm(self, question + " This project will use the starter." * in_use, "Remove"):

            def work(_: object) -> None:
                if in_use:
                    session.desk.configure(background=STARTER)
                backgrounds.remove_background(name)

            def changed(_: object) -> None:
                session.settings_changed.emit() if in_use else self._load()

            tasks.run(self, "Removing the background", work, changed, changed)


def use_background(session: Session, name: str) -> None:
    def done(_: None) -> None:
        session.settings_changed.emit()
        session.say(f"This project now uses the background “{name}”.")

    session.run("Changing the background", lambda _: session.desk.configure(background=name), done)


def _megabytes(size: int) -> str:
    return f"{max(1, round(size / 1e6)):,} MB"
