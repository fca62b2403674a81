"""The most ambiguous semantic types and terms, in a vocabulary and in the project's documents."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from wsd_desk.desk.ambiguity import Ambiguity, in_project, in_vocabulary
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.vocabulary_widgets import Rows
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress

_TOP = 100


class AmbiguityDialog(QDialog):
    def __init__(self, parent: QWidget, name: str, own: Ambiguity, weighted: Ambiguity) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Ambiguity of “{name}”")
        self.resize(900, 620)
        self.terms = Rows("Terms with the most senses", ["Term", "Senses"])
        self.terms.fill((row.term, row.senses) for row in own.terms)
        self.mentioned = Rows("Ambiguous terms mentioned most", ["Term", "Senses", "Mentions"])
        self.mentioned.fill((row.term, row.senses, row.mentions or 0) for row in weighted.terms)
        grid = QGridLayout(self)
        for column, (title, unit, figures, terms) in enumerate(
            [
                ("In the vocabulary", "term", own, self.terms),
                ("In this project", "mention", weighted, self.mentioned),
            ]
        ):
            types = Rows(f"Semantic types {title.lower()}", ["Semantic type", "Cases"])
            types.fill((row.name, row.cases) for row in figures.types)
            share = f" ({figures.ambiguous / figures.total:.1%})" if figures.total else ""
            summary = f"Ambiguous: {figures.ambiguous:,} of {counted(figures.total, unit)}{share}"
            for row, widget in enumerate((plain.label(title, "heading"), plain.label(summary), types, terms)):
                grid.addWidget(widget, row, column)
            grid.setColumnStretch(column, 1)
        hint = (
            "A case is one sense of an ambiguous term; in the project it counts once for each mention. "
            "The highlight filter does not apply here."
        )
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        grid.addWidget(plain.label(hint, "muted", wrap=True), 4, 0, 1, 2)
        grid.addWidget(close, 5, 0, 1, 2)


def show_ambiguity(session: Session, name: str = "", parent: QWidget | None = None) -> None:
    """Of a vocabulary, by default the project's."""
    name, over = name or session.desk.settings.vocabulary, parent or session.window

    def count(progress: Progress) -> tuple[Ambiguity, Ambiguity]:
        vocabulary = open_vocabulary(name)
        return in_vocabulary(vocabulary, _TOP), in_project(vocabulary, session.desk, _TOP, progress)

    def show(figures: tuple[Ambiguity, Ambiguity]) -> None:
        plain.run_dialog(AmbiguityDialog(over, name, *figures))

    tasks.run(over, "Counting ambiguous terms", count, show)
