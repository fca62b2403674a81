"""Under the text, the grid has a column for each curator, and a row for each of their answers."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from wsd_desk.desk.curating.senses import Sense
from wsd_desk.desk.curating.states import status_text
from wsd_desk.desk.curating.wording import Alias
from wsd_desk.desk.desk import MentionState
from wsd_desk.desk.reviewing.cases import Case, Option
from wsd_desk.gui.annotate.candidates import CandidatePane
from wsd_desk.gui.annotate.grid import Grid
from wsd_desk.gui.annotate.grid_cells import CellPainter, GridModel
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets.painting import OUTCOME_KEYS
from wsd_desk.gui.widgets.text_view import TextPane
from wsd_desk.phrases import undirected
from wsd_desk.records import Concept, ConceptId

LETTERS = "abcdefg"
_SEALED = "A key gives your own answer. The others' are hidden until then."


@dataclass(frozen=True, slots=True)
class OptionRow(Sense):
    """This row is an answer that has no digit. Its `concept` only names it, and `senses` are what it says."""

    letter: str = ""
    senses: tuple[Sense, ...] = ()

    @property
    def key(self) -> str:
        return self.letter

    @property
    def shown_id(self) -> str:
        return " ".join(sense.concept.id for sense in self.senses)

    @property
    def gloss(self) -> str:
        return self.senses[0].gloss if self.senses else ""


class AnswerGrid(Grid):
    """`backed` has the rows that each column's curator gave. One who is awaited has none."""

    def __init__(self) -> None:
        super().__init__("Answers by curators")
        self.backed: dict[str, set[ConceptId]] = {}

    @property
    def order(self) -> None:
        return None

    def title_of(self, method: str) -> str:
        return method

    def help_of(self, method: str) -> str:
        return f"The answer of {method}" if self.backed[method] else f"{method} has not answered here."

    def describe(self, row: int, column: int) -> str:
        if not (name := self.columns[column]):
            return super().describe(row, column)
        concept = self.shown.senses[row].concept
        return (
            f"{name}: {concept.name}"
            if concept.id in self.backed[name]
            else self.help_of(name) * (not self.backed[name])
        )

    def paint_cell(self, cells: CellPainter, cell: QRectF, method: str, sense: Sense) -> None:
        if sense.concept.id in self.backed[method]:
            cells.tick(cell)
        elif not self.backed[method] and sense is self.shown.senses[0]:
            cells.word(cell, "awaited")

    def shows(self, row: int) -> bool:
        """Tell whether a row's title is on screen."""
        return 0 <= self.rowViewportPosition(row) <= self.viewport().height() - self.row_height / 2


class AnswerPane(CandidatePane):
    """Set `case` before `show_state`. The answers that were given come first, and every sense keeps its digit."""

    grid: AnswerGrid

    def __init__(self, session: Session, alias: Alias) -> None:
        self.case: Case | None = None
        self.options: dict[ConceptId, Option] = {}
        """These are the curators' answers, by the ids of their rows."""
        self._alias, notes = alias, TextPane("The curators' notes", margin=8)
        super().__init__(session, AnswerGrid(), notes)
        self.notes = notes
        self.filter.setPlaceholderText("Filter the senses")
        self.filter.setFixedWidth(130)

    def show_case(self, case: Case | None) -> None:
        self.case, lines = case, case.notes(self._alias) if case else []
        self.notes.setPlainText(undirected("\n".join(lines)))
        self.notes.setVisible(bool(lines))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Letters choose answers here, so they do not start the filter."""
        super().keyPressEvent(event) if self.filter.hasFocus() else QWidget.keyPressEvent(self, event)

    def _model(self, senses: tuple[Sense, ...]) -> GridModel:
        case, self.options, self.grid.backed = self.case, {}, {}
        if not (case and self.shown):
            return GridModel(senses)
        unbacked, letters, rows = {sense.concept.id: sense for sense in senses}, iter(LETTERS), []
        for option in case.options:
            sense = self._only_sense(case, option)
            if sense and (digit := unbacked.pop(sense, None)) and digit.key:
                rows.append(digit)
            else:
                here = [
                    a.decision.outcome for a in option.answers if a.mention.spans == self.shown.mention.spans
                ]
                key = OUTCOME_KEYS.get(here[0]) if here and self._is_alone(case, option) else ""
                name = Concept(sense or f"answer {len(rows)}", case.text_of(option, self.shown.mention))
                rows.append(
                    OptionRow(0, name, letter=key or next(letters, ""), senses=self._senses_in(option))
                )
            self.options[rows[-1].concept.id] = option
        backed: dict[str, set[ConceptId]] = {self._alias(name): set() for name in case.awaited}
        for id_, option in self.options.items():
            for voter in option.backers:
                backed.setdefault(voter.title(self._alias), set()).add(id_)
        self.grid.backed = {} if case.sealed else dict(sorted(backed.items()))
        majority = case.majority if case.queue else None
        suggestion = next((id_ for id_, option in self.options.items() if option is majority), None)
        decided = self._decided if self.shown.gold and not case.queue else ()
        shown = *rows, *unbacked.values()
        return GridModel(shown, tuple(self.grid.backed), {}, suggestion, decided, self.marked, "majority")

    @staticmethod
    def _is_alone(case: Case, option: Option) -> bool:
        """Tell whether an answer is at one span, and not the same as another but for its type."""
        return len(option.answers) == 1 == sum(each.meaning == option.meaning for each in case.options)

    def _only_sense(self, case: Case, option: Option) -> ConceptId:
        """Give the concept of an answer that is just one sense of the mention at hand."""
        if not (self.shown and self._is_alone(case, option)):
            return ""
        mention, concepts = option.answers[0].mention, option.answers[0].decision.concepts
        return concepts[0] if len(concepts) == 1 and mention.spans == self.shown.mention.spans else ""

    def _senses_in(self, option: Option) -> tuple[Sense, ...]:
        desk, ids = self._session.desk, (id_ for answer in option.answers for id_ in answer.decision.concepts)
        return tuple(Sense(0, desk.concept(id_) or Concept(id_, id_)) for id_ in ids)

    def _remarks(self, state: MentionState) -> tuple[list[str], str]:
        case, status = self.case, status_text(self._session.desk, state, self._alias)
        if case and case.queue == "disputed" and (kind := case.kind()):
            status = f"disputed {kind}"
        return [state.mention.entity_type, status], _SEALED if case and case.sealed else ""

    def _selected(self) -> Sense | None:
        row = self.grid.sense
        return next(iter(row.senses), None) if isinstance(row, OptionRow) else row

    def _method(self) -> None:
        return None
