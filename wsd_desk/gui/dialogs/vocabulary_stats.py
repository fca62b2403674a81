"""This dialog shows the most ambiguous semantic types and terms, in a vocabulary and in the project."""

from functools import partial

from PySide6.QtWidgets import QWidget

from wsd_desk.desk.ambiguity import Ambiguity, AmbiguityReport, measure_ambiguity
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.phrases import counted

_MAX_ROWS = 100
_HINT = (
    "A case is one sense of an ambiguous term; in the project it counts once for each mention. "
    "The highlight filter does not apply here."
)


def show_ambiguity(session: Session, name: str = "", parent: QWidget | None = None) -> None:
    """Show the ambiguity of a vocabulary, by default the project's."""
    over, work = parent or session.window, partial(measure_ambiguity, session.desk, name, _MAX_ROWS)
    tasks.run(over, "Counting ambiguous terms", work, lambda found: AmbiguityDialog(over, found).ask())


class AmbiguityDialog(Dialog):
    def __init__(self, parent: QWidget, found: AmbiguityReport) -> None:
        super().__init__(parent, f"Ambiguity of “{found.name}”", width=900, height=620)
        terms = TableView("Terms with the most senses", ["Term", "Senses"])
        terms.fill((row.term, row.senses) for row in found.vocabulary.terms)
        columns = [_column("In the vocabulary", "term", found.vocabulary, terms)]
        if found.corpus:
            self.mentioned = TableView("Ambiguous terms mentioned most", ["Term", "Senses", "Mentions"])
            self.mentioned.fill((row.term, row.senses, row.mentions) for row in found.corpus.terms)
            columns.append(_column("In this project", "mention", found.corpus, self.mentioned))
        self.add(layouts.beside(*columns, shares=(1, 1)), grows=True)
        self.add_note(_HINT)


def _column(title: str, unit: str, found: Ambiguity, terms: TableView) -> QWidget:
    types = TableView(f"Semantic types {title.lower()}", ["Semantic type", "Cases"])
    types.fill((row.name, row.cases) for row in found.types)
    share = f" ({found.ambiguous / found.total:.1%})" if found.total else ""
    summary = plain.Label(f"Ambiguous: {found.ambiguous:,} of {counted(found.total, unit)}{share}")
    return layouts.below(plain.Label(title, "heading"), summary, types, terms, shares=(0, 0, 1, 1))
