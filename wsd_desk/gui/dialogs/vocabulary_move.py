"""This dialog shows what moving the project to another vocabulary would change."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from wsd_desk.desk.releases import TITLES, Move, move_project, preview_move
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.phrases import counted

_HINT = "Mentions to review keep their decisions and go to the Flagged queue. Undo takes the whole move back."


class MoveDialog(Dialog):
    def __init__(self, parent: QWidget, move: Move) -> None:
        super().__init__(parent, f"Move to “{move.vocabulary}”", "Move", width=980, height=480)
        counts = move.counts()
        self.add_note(
            f"Unchanged: {counts['unchanged']:,} of {counted(move.decided, 'decided mention')}", "heading"
        )
        lines = (f"{TITLES[kind]} ({counted(counts[kind], 'mention')})" for kind in TITLES if counts[kind])
        self.add_note("\n".join(lines), "")
        self.changes = TableView("Changes", ["Change", "Term", "Concept", "Mentions"], [2])
        self.add(self.changes, grows=True)
        self.changes.fix_width(1, 24)
        self.changes.fill((row[0].capitalize(), *row[1:]) for row in move.summary())
        self.add_note(_HINT)


def move_to(
    session: Session, name: str, parent: QWidget | None = None, then: Callable[[], None] | None = None
) -> None:
    """Make a vocabulary the project's. If any decision would be affected, ask first. `then` follows a move."""
    over = parent or session.window

    def ask(move: Move) -> None:
        if not move.changes or MoveDialog(over, move).ask():
            tasks.run(over, "Moving the project", partial(move_project, session.desk, name), moved)

    def moved(move: Move) -> None:
        review = move.to_review
        queued = f" {counted(len(review), 'mention')} to review, in the Flagged queue." if review else ""
        session.say(f"The project now uses “{name}”.{queued}")
        if then:
            then()

    tasks.run(over, "Comparing vocabularies", partial(preview_move, session.desk, name), ask)
