"""This dialog edits the guidelines of the project, of the term at hand and of its senses."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit

from wsd_desk.desk.curating.senses import senses_of
from wsd_desk.desk.teams.guidelines import guideline_title, read_guideline
from wsd_desk.gui import theme
from wsd_desk.gui.session import Session
from wsd_desk.gui.shell.guidelines import own_edit
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_file, text_of
from wsd_desk.phrases import undirected
from wsd_desk.records import Mention

_WHOLE = "", ""


class GuidelinesDialog(Dialog):
    """It starts at the whole project or, `of_term`, at the mention's term. All its changes are one step of undo."""

    def __init__(self, session: Session, mention: Mention | None, of_term: bool) -> None:
        desk = session.desk
        about = "Curators see these while they decide. They go into parts, updates and the data card."
        if desk.settings.part_for:
            about = "What you write goes back with your file, and stands beside the lead's text."
        super().__init__(session.window, "Guidelines", "Save", about, width=860, height=500)
        self._session, self._before = session, desk.lists.guidelines()
        self._texts = dict(self._before)
        keys = [_WHOLE]
        if mention:
            senses = [sense.concept.id for sense in senses_of(desk, mention)]
            keys += [(mention.term, concept) for concept in ("", *senses)]
        self._keys = list(dict.fromkeys([*keys, *self._before]))
        self.subjects, self.editor = QListWidget(), QPlainTextEdit(tabChangesFocus=True)
        self.subjects.setAccessibleName("What the guideline is for")
        self.subjects.setWordWrap(True)
        self.subjects.setSpacing(2)
        for row, key in enumerate(self._keys):
            self.subjects.addItem(QListWidgetItem(undirected(guideline_title(desk, *key))))
            self._mark(row)
        self.add(layouts.split((self.subjects, 270), (self.editor, 570)), grows=True)
        self._load = self.add_button("From a &file…", self.read_file)
        self.ok.setToolTip("Ctrl+Enter")
        self.subjects.currentRowChanged.connect(self._show)
        self.editor.textChanged.connect(self._keep)
        self.subjects.setCurrentRow(1 if mention and of_term else 0)
        self.editor.setFocus()

    def _show(self, row: int) -> None:
        key, title = self._keys[row], self.subjects.item(row).text()
        locked = key == _WHOLE and bool(self._session.desk.settings.part_for)
        with QSignalBlocker(self.editor):
            self.editor.setPlainText(self._texts.get(key, ""))
        self.editor.moveCursor(QTextCursor.MoveOperation.End)
        self.editor.setReadOnly(locked)
        self._load.setEnabled(not locked)
        self.editor.setAccessibleName(f"Guideline: {title}")
        hint = "Write as many lines as you need. Ctrl+Enter saves."
        self.editor.setPlaceholderText("Only the lead writes this one." if locked else hint)

    def _keep(self) -> None:
        row = self.subjects.currentRow()
        self._texts[self._keys[row]] = text_of(self.editor)
        self._mark(row)

    def _mark(self, row: int) -> None:
        """Set in bold what has a guideline."""
        self.subjects.item(row).setFont(
            theme.scaled(self.font(), bold=bool(self._texts.get(self._keys[row])))
        )

    def read_file(self) -> None:
        if path := choose_file(self, "Take a guideline from a file", "Text (*.txt *.md);;All files (*)"):
            text = read_guideline(path)
            self.editor.selectAll()
            self.editor.insertPlainText(text)

    def _changed(self) -> dict[tuple[str, str], str]:
        return {key: text for key, text in self._texts.items() if text != self._before.get(key, "")}

    def submit(self) -> None:
        desk, changed = self._session.desk, self._changed()
        with own_edit(desk), desk.action("change the guidelines" * (len(changed) > 1)):
            for (term, concept), text in changed.items():
                desk.set_guideline(term, text, concept)

    def reject(self) -> None:
        if not self._changed() or plain.confirm(
            self, "The guidelines that you wrote are not saved.", "Discard"
        ):
            super().reject()
