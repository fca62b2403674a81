"""These dialogs manage the vocabularies, choose the project's, and show how ambiguous one is."""

import re
from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtWidgets import QPushButton, QWidget

from wsd_desk.desk import vocabularies
from wsd_desk.desk.ambiguity import Ambiguity, AmbiguityReport, measure_ambiguity
from wsd_desk.desk.backgrounds import BackgroundInfo
from wsd_desk.desk.core.installed import Resource
from wsd_desk.desk.curating.starting import background_to_offer, offer_text
from wsd_desk.desk.releases import TITLES, Move, move_project, preview_move
from wsd_desk.desk.vocabularies import BuiltVocabulary, VocabularyInfo
from wsd_desk.gui import tasks
from wsd_desk.gui.dialogs.backgrounds import use_background
from wsd_desk.gui.dialogs.resources import ResourceManager
from wsd_desk.gui.dialogs.vocabulary_add import FetchVocabularyDialog, ImportVocabularyDialog
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.phrases import counted

_LINK = re.compile(r"https://[\w./%?=#~-]*[\w/]")
_ABOUT = (
    "To load the UMLS, import the Metathesaurus zip as it is, or download it here with your UTS key. "
    "Select several vocabularies to combine them."
)
_MAX_ROWS = 100
_HINT = (
    "A case is one sense of an ambiguous term; in the project it counts once for each mention. "
    "The scope does not apply here."
)
_UNDOABLE = (
    "Mentions to review keep their decisions and go to the Flagged queue. Undo takes the whole move back."
)


class VocabulariesDialog(ResourceManager[VocabularyInfo]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Vocabularies", _ABOUT, ("Release", "Concepts"), 620)
        self.table.setSelectionMode(self.table.SelectionMode.ExtendedSelection)

    def _more_buttons(self) -> list[QPushButton]:
        download = self.button("&Download…", lambda: FetchVocabularyDialog(self, self._added).ask())
        import_ = self.button("&Import…", lambda: ImportVocabularyDialog(self, self._added).ask())
        self.combine = self.button("Com&bine…", self._combine)
        self.ambiguity = self.button(
            "&Ambiguity", lambda: show_ambiguity(self.session, self.selected[0].name, self)
        )
        return [download, import_, self.combine, self.ambiguity]

    def _list(self) -> list[Resource[VocabularyInfo]]:
        return vocabularies.list_vocabularies(self.session.desk)

    def _cells(self, info: VocabularyInfo) -> tuple[str, int]:
        return info.release, info.concepts

    def _html(self, info: VocabularyInfo) -> str:
        notice = (_LINK.sub(r'<a href="\g<0>">\g<0></a>', escape(line)) for line in info.notice.splitlines())
        rows = "".join(
            "<tr>" + "".join(f'<td style="padding-right: 16px">{escape(cell)}</td>' for cell in row) + "</tr>"
            for row in vocabularies.source_rows(info)
        )
        parts = [
            f"<b>{escape(info.name)}</b>: {vocabularies.contents(info)}.",
            *notice,
            rows and "<b>Sources</b>",
        ]
        return "".join(f"<p>{part}</p>" for part in parts if part) + f"<table>{rows}</table>"

    def _show_selection(self) -> None:
        super()._show_selection()
        self.ambiguity.setEnabled(len(self.selected) == 1 and bool(self.selected[0].info))
        self.combine.setEnabled(len(self.selected) > 1)

    def _use(self, name: str) -> None:
        move_to(self.session, name, self, self.accept)

    def _confirm_removal(self) -> None:
        if reason := vocabularies.why_kept(self.selected[0].name, self.session.desk):
            self.show_problem(reason)
        else:
            super()._confirm_removal()

    def _remove(self, name: str) -> None:
        vocabularies.remove_vocabulary(name, self.session.desk)

    def _combine(self) -> None:
        names = [each.name for each in self.selected]
        question = (
            f"Concepts merge on their CUI, and “{names[0]}” gives the preferred names. Name of the result:"
        )
        if name := plain.ask(self, "Combine vocabularies", question, "+".join(names)):
            work = partial(vocabularies.combine_vocabularies, names, name)
            self.run("Combining", lambda progress: work(progress=progress), self._added, close=False)

    def _added(self, built: BuiltVocabulary) -> None:
        self.reload(built.info.name)
        if built.remarks:
            plain.inform(self, "The vocabulary is ready, with some remarks.", built.remarks)


def download_vocabulary(session: Session) -> None:
    """Fetch a vocabulary, then offer to make it the project's."""

    def use(built: BuiltVocabulary) -> None:
        if built.remarks:
            plain.inform(session.window, "The vocabulary is ready, with some remarks.", built.remarks)
        move_to(session, built.info.name)

    FetchVocabularyDialog(session.window, use).ask()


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
    summary = plain.Text(f"Ambiguous: {found.ambiguous:,} of {counted(found.total, unit)}{share}")
    return layouts.below(plain.Text(title, "heading"), summary, types, terms, shares=(0, 0, 1, 1))


class MoveDialog(Dialog):
    """This dialog shows what moving the project to another vocabulary would change."""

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
        self.add_note(_UNDOABLE)


def move_to(
    session: Session, name: str, parent: QWidget | None = None, then: Callable[[], None] | None = None
) -> None:
    """Make a vocabulary the project's, call `then`, and offer its background. If decisions are affected, ask first."""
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
        tasks.Worker(session.window).submit(lambda _: background_to_offer(session.desk), offer)

    def offer(found: BackgroundInfo | None) -> None:
        if found and plain.confirm(session.window, offer_text(found, session.desk), "Change the background"):
            use_background(session, found.name)

    tasks.run(over, "Comparing vocabularies", partial(preview_move, session.desk, name), ask)
