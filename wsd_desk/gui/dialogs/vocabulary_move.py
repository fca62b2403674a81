"""Moving the project to another vocabulary, after showing what would change."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from wsd_desk.desk.releases import TITLES, Move, move_project, preview_move
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.vocabulary_widgets import Rows
from wsd_desk.phrases import counted

MAX_ROWS = 1000


class MoveDialog(QDialog):
    def __init__(self, parent: QWidget, move: Move) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Move to “{move.vocabulary}”")
        self.resize(980, 480)
        counts, summary = move.counts(), move.summary()
        lines = [f"{TITLES[kind]} ({counted(counts[kind], 'mention')})" for kind in TITLES if counts[kind]]
        self.changes = Rows("Changes", ["Change", "Term", "Concept", "Mentions"], wide=[2])
        self.changes.fix_width(1, 24)
        self.changes.fill((TITLES[row[0]].partition(":")[0], *row[1:]) for row in summary[:MAX_ROWS])
        hint = "Mentions to review keep their decisions and go to the Flagged queue. Undo takes the whole move back."
        if len(summary) > MAX_ROWS:
            hint = f"Showing {MAX_ROWS:,} of {len(summary):,} changes. {hint}"
        layout = QVBoxLayout(self)
        heading = f"Unchanged: {counts['unchanged']:,} of {counted(move.decided, 'decided mention')}"
        layout.addWidget(plain.label(heading, "heading"))
        layout.addWidget(plain.label("\n".join(lines)))
        layout.addWidget(self.changes)
        layout.addWidget(plain.label(hint, "muted", wrap=True))
        layout.addWidget(plain.buttons(self, "Move"))


def move_to(
    session: Session, name: str, parent: QWidget | None = None, then: Callable[[], None] | None = None
) -> None:
    """Make a vocabulary the project's. If any decision would be affected, ask first. `then` follows a move."""
    over = parent or session.window

    def ask(move: Move) -> None:
        if not move.changes or plain.run_dialog(MoveDialog(over, move)):
            tasks.run(
                over, "Moving the project", lambda progress: move_project(session.desk, name, progress), moved
            )

    def moved(move: Move) -> None:
        session.settings_changed.emit()
        session.decisions_changed.emit()
        review = move.to_review
        queued = f" {counted(len(review), 'mention')} to review, in the Flagged queue." if review else ""
        session.say(f"The project now uses “{name}”.{queued}")
        if then:
            then()

    tasks.run(
        over, "Comparing vocabularies", lambda progress: preview_move(session.desk, name, progress), ask
    )
