"""The vocabularies on this computer: importing, combining and removing them, and choosing the project's."""

import re
from collections.abc import Callable
from html import escape

from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QPushButton,
    QTextBrowser,
    QVBoxLayout,
)

from wsd_desk.desk.vocabularies import (
    Built,
    Listed,
    combine_vocabularies,
    list_vocabularies,
    remove_vocabulary,
)
from wsd_desk.desk.vocabularies_wording import contents, restriction, source_title
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs.fetch_vocabulary import FetchDialog
from wsd_desk.gui.dialogs.vocabulary_import import ImportDialog
from wsd_desk.gui.dialogs.vocabulary_move import move_to
from wsd_desk.gui.dialogs.vocabulary_stats import show_ambiguity
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.vocabulary_widgets import Rows
from wsd_desk.paths import STARTER
from wsd_desk.vocabulary import Info

_LINK = re.compile(r"https://[\w./%?=#~-]*[\w/]")
_HINT = (
    "To load the UMLS, import the Metathesaurus zip as it is, or download it here with your UTS key. "
    "Select several vocabularies to combine them."
)


class VocabulariesDialog(QDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window)
        self.setWindowTitle("Vocabularies")
        self.resize(900, 620)
        self._session = session
        self._listed: list[Listed] = []
        self.table = Rows("Vocabularies", ["Name", "Release", "Concepts", "MB", ""], wide=[0, 1])
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.about = QTextBrowser(openExternalLinks=True)
        self.about.setAccessibleName("Credit, licence and sources")
        self.about.document().setDocumentMargin(10)
        self._column = QVBoxLayout()
        self.use = self._button("&Use in this project", self._use)
        self._button("&Download…", lambda: self._add(FetchDialog(self)))
        self._button("&Import…", lambda: self._add(ImportDialog(self)))
        self.combine = self._button("Com&bine…", self._combine)
        self.statistics = self._button("&Ambiguity", self._statistics)
        self.remove = self._button("&Remove", self._remove)
        self._column.addStretch()
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        grid = QGridLayout(self)
        grid.addWidget(self.table, 0, 0)
        grid.addLayout(self._column, 0, 1)
        for row, widget in enumerate((self.about, plain.label(_HINT, "muted", wrap=True), close), 1):
            grid.addWidget(widget, row, 0, 1, 2)
        grid.setRowStretch(0, 2)
        grid.setRowStretch(1, 3)
        self.table.itemSelectionChanged.connect(self._show_selection)
        self.reload(session.desk.settings.vocabulary)

    def _button(self, title: str, act: Callable[[], None]) -> QPushButton:
        button = QPushButton(title, autoDefault=False)
        button.clicked.connect(act)
        self._column.addWidget(button)
        return button

    def reload(self, select: str = "") -> None:
        self.table.clear()
        self._listed = list_vocabularies()
        self.table.fill(map(self._row, self._listed))
        self.table.go_to(next((row for row, each in enumerate(self._listed) if each.name == select), 0))

    def _row(self, each: Listed) -> tuple[str | int, ...]:
        release, concepts = (each.info.release, each.info.concepts) if each.info else ("cannot be opened", 0)
        used = "this project’s" if each.name == self._session.desk.settings.vocabulary else ""
        return each.name, release, concepts, max(1, round(each.size / 1e6)), used

    def _selected(self) -> list[Listed]:
        return [self._listed[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _show_selection(self) -> None:
        selected, settings = self._selected(), self._session.desk.settings
        one = selected[0] if len(selected) == 1 else None
        info = one.info if one else None
        in_use = (
            info
            and info.name == settings.vocabulary
            and settings.vocabulary_fingerprint in ("", info.fingerprint)
        )
        self.use.setEnabled(bool(info) and not in_use)
        self.statistics.setEnabled(bool(info))
        self.combine.setEnabled(len(selected) > 1)
        self.remove.setEnabled(one is not None and one.name != STARTER)
        self.about.setHtml(_described(info) if info else escape(one.problem) if one else "")

    def _use(self) -> None:
        move_to(self._session, self._selected()[0].name, self, self.accept)

    def _add(self, dialog: FetchDialog | ImportDialog) -> None:
        if plain.run_dialog(dialog) and dialog.built:
            self._added(dialog.built)

    def _combine(self) -> None:
        names = [each.name for each in self._selected()]
        question = (
            f"Concepts merge on their CUI, and “{names[0]}” gives the preferred names. Name of the result:"
        )
        if name := plain.ask(self, "Combine vocabularies", question, "+".join(names)):
            tasks.run(
                self,
                "Combining",
                lambda progress: combine_vocabularies(names, name, progress=progress),
                self._added,
            )

    def _added(self, built: Built) -> None:
        self.reload(built.info.name)
        self.use.setFocus()
        if built.remarks:
            plain.warn(
                self, "The vocabulary was imported, but some of its content was skipped.", built.remarks
            )

    def _statistics(self) -> None:
        show_ambiguity(self._session, self._selected()[0].name, self)

    def _remove(self) -> None:
        name = self._selected()[0].name
        if name == self._session.desk.settings.vocabulary:
            plain.warn(self, f"This project uses “{name}”. Move it to another vocabulary first.")
        elif plain.confirm(
            self, f"Delete “{name}” from this computer? Projects keep their decisions.", "Delete"
        ):
            try:
                remove_vocabulary(name)
            except DeskError as error:
                plain.warn(self, str(error))
            self.reload()


def _described(info: Info) -> str:
    notice = [
        _LINK.sub(r'<a href="\g<0>">\g<0></a>', escape(line)) for line in info.notice.splitlines() if line
    ]
    cells = [(s.id, restriction(s) if info.umls else "", source_title(s)) for s in info.sources]
    rows = ["".join(f'<td style="padding-right: 16px">{escape(cell)}</td>' for cell in row) for row in cells]
    sources = (
        f"<p><b>Sources</b></p><table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>" if rows else ""
    )
    return f"<p><b>{escape(info.name)}</b>: {contents(info)}.</p>{''.join(f'<p>{p}</p>' for p in notice)}{sources}"


def manage_vocabularies(session: Session) -> None:
    plain.run_dialog(VocabulariesDialog(session))
