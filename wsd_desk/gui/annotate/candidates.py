"""The Annotate view shows the mention at hand as its candidates, with the selected one's card and evidence."""

import time
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QWidget

from wsd_desk.desk.curating.scores import warning_of
from wsd_desk.desk.curating.senses import MAX_DIGIT, Sense, proposers_of, senses_of, with_proposed
from wsd_desk.desk.curating.states import shown_decision, state_text
from wsd_desk.desk.desk import MentionState
from wsd_desk.desk.teams.guidelines import brief_guideline
from wsd_desk.gui import tasks, theme
from wsd_desk.gui.annotate.digit_row import digit_row_key
from wsd_desk.gui.annotate.grid import Grid
from wsd_desk.gui.annotate.grid_cells import GridModel
from wsd_desk.gui.keys import PASSES_KEYS
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.commands import CommandRow
from wsd_desk.gui.widgets.text_view import TextPane
from wsd_desk.phrases import shortened, single_spaced, undirected
from wsd_desk.records import Concept, ConceptId, Mention, Outcome, Ranking

_SEVERAL = {
    "any": "Mark each acceptable sense, then press Enter. + for a composite, Esc to leave.",
    "all": "Mark the parts of the composite, then press Enter. Esc to leave.",
}


class SenseCard(TextPane):
    """This card shows the selected sense in full: its guideline and its whole definition, without the mouse."""

    def __init__(self) -> None:
        super().__init__("Definition of the selected sense", margin=8)
        self._shown: object = None

    def show_sense(self, sense: Sense | None) -> None:
        colours = theme.colours()
        if (sense, colours) == self._shown:
            return
        self._shown = sense, colours
        self.clear()
        if sense is None:
            return
        concept, cursor = sense.concept, QTextCursor(self.document())

        def write(text: str, colour: str, weight: int = 400) -> None:
            style = QTextCharFormat()
            style.setForeground(QColor(colour))
            style.setFontWeight(weight)
            cursor.insertText(undirected(text), style)

        cursor.beginEditBlock()
        write(concept.name, colours.text, 600)
        write("   " + " · ".join([concept.id, *(each.name for each in concept.types)]), colours.muted)
        if sense.provenance:
            write(f"\nOffered as: {sense.origin_in_full}", colours.muted)
        if sense.guideline:
            write(f"\nGuideline: {sense.guideline}", colours.open)
        if concept.definitions:
            write(f"\n{concept.definitions[0].text}", colours.text)
            write(f"  {concept.definitions[0].source}", colours.muted)
        others = list(dict.fromkeys(name.text for name in concept.names if name.text != concept.name))
        if others or not concept.definitions:
            also = f"Also: {'; '.join(others[:8])}" if others else ""
            write(f"\n{'' if concept.definitions else 'No definition. '}{also}", colours.muted)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)


_NOTHING = "Nothing is on offer. Press / to search the vocabulary, or 0 if it has no such concept."
_NOTHING_IN_FILE = (
    "Nothing is on offer. Press / to search this file's concepts, or ? if the sense is missing."
)


class CandidatePane(QWidget):
    """In a narrow view the card and the `reasons` stand beside the grid, and in a wide one below it."""

    def __init__(self, session: Session, grid: Grid, reasons: QWidget) -> None:
        super().__init__()
        self._session = session
        self.shown: MentionState | None = None
        self.senses: tuple[Sense, ...] = ()
        self.blind = False
        self.several: Outcome | None = None
        """This is `any` or `all` while the digits mark senses instead of choosing one."""
        self.marked: tuple[ConceptId, ...] = ()
        self.found: list[Concept] = []
        """These were searched for while marking. They are in the grid, but not yet in the project."""
        self.suggestion_changed_at = 0.0
        """Learning last replaced a suggestion on screen at this time."""
        self._mention: Mention | None = None
        self._rankings: dict[str, Ranking] = {}
        self._proposers: dict[ConceptId, list[str]] = {}  # in the order they came, so that no digit moves
        self._decided: tuple[ConceptId, ...] = ()
        self._moved = False

        self.title, self.state = plain.Text(role="heading"), plain.ElidedLabel(role="muted")
        self.caveat = plain.ElidedLabel(role="warning")
        self.guideline = plain.Notice()
        self.filter = QLineEdit(placeholderText="Type to filter the senses")
        self.filter.setProperty(PASSES_KEYS, True)
        self.filter.setFixedWidth(190)
        self.filter.setAccessibleName("Filter the senses")
        self.grid, self.card = grid, SenseCard()
        self._card_soon = tasks.Afterwards(self, lambda: self.card.show_sense(self._selected()))
        self.commands = CommandRow("mention")
        self._lay_out(reasons)
        self.setFocusProxy(self.grid)
        self.grid.moved.connect(self._follow_cursor)
        self.filter.textEdited.connect(lambda: self._show())
        self.show_state(None, None, {})

    def _lay_out(self, reasons: QWidget) -> None:
        about = self.title, self.state, self.caveat, self.filter, self.commands
        heading = layouts.row(QWidget(), *about, grows=self.caveat, margins=(12, 2, 8, 2))
        self._details = layouts.split((reasons, 1), (self.card, 1))
        self._split = layouts.split((self.grid, 1), (self._details, 1))
        layouts.column(self, heading, self.guideline, self._split, grows=self._split)

    def arrange(self, wide: bool) -> None:
        layouts.turn(
            self._split, (4000, 6000) if wide else (7300, 2700), down=wide, name=f"candidates-{wide:d}"
        )
        layouts.turn(
            self._details, (4500, 5500) if wide else (6000, 4000), down=not wide, name=f"reasons-{wide:d}"
        )

    def height_for_nine(self) -> int:
        return self.fontMetrics().height() + 12 + self.grid.height_for(MAX_DIGIT)

    @property
    def mention(self) -> Mention | None:
        """This is the mention on screen, with all that is on offer as its candidates."""
        return self._mention

    def show_state(
        self, state: MentionState | None, mention: Mention | None, rankings: dict[str, Ranking]
    ) -> None:
        """Show a mention's candidates. If it is on screen already, its marks, filter and selection stay."""
        desk = self._session.desk
        if not (mention and self._mention and mention.key == self._mention.key):
            self.several, self._moved, self.suggestion_changed_at = None, False, 0.0
            self._proposers = {}
            self.filter.clear()
        else:
            self._note_change(rankings)
        self.shown, self._mention = state, mention
        self.senses, self.blind, self._decided, guideline = (), False, (), ""
        if state and mention:
            decision = shown_decision(desk, state)
            self.senses, self.blind = senses_of(desk, state.mention, decision), desk.is_blind(mention)
            self._decided = decision.concepts if decision else ()
            self.grid.placeholder = _NOTHING_IN_FILE if desk.lacks_vocabulary else _NOTHING
            guideline = brief_guideline(desk, mention.term)
        self._rankings = {} if self.blind else rankings
        self.title.setText(f"“{shortened(single_spaced(mention.text), 40)}”" if mention else "")
        self.guideline.say(guideline)
        self._add_proposed()
        self._show()

    def show_rankings(self, rankings: dict[str, Ranking]) -> None:
        before, method = self._rankings, self._session.method or ""
        if self.shown and not self.blind and rankings != before:
            self._note_change(rankings)
            self._rankings = rankings
            self._add_proposed()
            self._show(rescored=method in before and before[method] != rankings.get(method))

    def _add_proposed(self) -> None:
        if (mention := self._mention) and not self.blind:
            desk = self._session.desk
            known = self._proposers | proposers_of(mention, self._rankings)
            self._proposers = {
                c: by for c, by in known.items() if not desk.finder.hidden.hides(mention.term, c)
            }
            self.senses = with_proposed(desk, mention, self.senses, self._proposers)
        self.filter.setVisible(any(sense.number > MAX_DIGIT for sense in self.senses))

    def _note_change(self, rankings: dict[str, Ranking]) -> None:
        painted, ranking = self.grid.suggestion_painted, rankings.get(self._session.desk.settings.suggestion)
        if painted and ranking and ranking.winner != painted:
            self.suggestion_changed_at = time.monotonic()

    def show_nothing(self, why: str) -> None:
        self.show_state(None, None, {})
        self.grid.placeholder = why

    def switch_several(self) -> None:
        """Switch from one sense to several acceptable ones, then to a composite, and back."""
        if self.shown:
            self.several = "any" if self.several is None else "all" if self.several == "any" else None
            self._show()

    def mark(self, concept: ConceptId) -> None:
        """Mark a sense, or take its mark off."""
        others = tuple(each for each in self.marked if each != concept)
        self.marked = others if concept in self.marked else (*others, concept)
        self._stop_filtering()

    def mark_found(self, concept: Concept) -> None:
        """Mark a concept that came from a search."""
        if concept.id not in (*(sense.concept.id for sense in self.senses), *(c.id for c in self.found)):
            self.found.append(concept)
        if concept.id not in self.marked:
            self.mark(concept.id)

    def leave_modes(self) -> None:
        self.several = None
        self._stop_filtering()

    def _stop_filtering(self) -> None:
        self.filter.clear()
        self.grid.setFocus()
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        starts_filter = event.text().isalpha() and not digit_row_key(event)
        if self.filter.hasFocus() and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.grid.keyPressEvent(event)
            event.accept()
        elif self.filter.isVisible() and starts_filter and not self.filter.hasFocus():
            self.filter.setFocus()
            QCoreApplication.sendEvent(self.filter, event)
        else:
            super().keyPressEvent(event)

    def _show(self, rescored: bool = False) -> None:
        typed = self.filter.text()
        if not self.several:
            self.marked, self.found = (), []
        model = self._model((*self.senses, *(Sense(0, concept) for concept in self.found)))
        if typed:
            model = replace(model, senses=tuple(sense for sense in model.senses if sense.matches(typed)))
        kept = self.grid.sense.concept.id if self._moved and self.grid.sense else None
        self.grid.show_model(model, kept or (None if typed else next(iter(model.decided), model.suggestion)))
        about, warning = self._remarks(self.shown) if self.shown else ([], "")
        self.state.setText(_SEVERAL[self.several] if self.several else " · ".join(filter(None, about)))
        self.caveat.setText(warning)
        self._announce(rescored)

    def _model(self, senses: tuple[Sense, ...]) -> GridModel:
        settings = self._session.desk.settings
        ranking = self._rankings.get(settings.suggestion)
        columns = settings.columns if self.shown and not self.blind else ()
        suggestion = ranking.winner if ranking else None
        return GridModel(senses, columns, self._rankings, suggestion, self._decided, self.marked)

    def _remarks(self, state: MentionState) -> tuple[list[str], str]:
        """Give the facts that follow the mention in the heading, and any warning."""
        desk, warning = self._session.desk, ""
        about = [state.mention.entity_type, state_text(desk, state), "served blind" * self.blind]
        ranking = self._rankings.get(desk.settings.suggestion)
        if ranking and self.senses and not (warning := warning_of(ranking)):
            about.append(ranking.reason)
        return about, warning

    def _follow_cursor(self) -> None:
        self._moved = True
        self._announce()

    def _selected(self) -> Sense | None:
        return self.grid.sense

    def _method(self) -> str | None:
        return None if self.blind else self.grid.method or self._session.desk.settings.suggestion

    def _announce(self, rescored: bool = False) -> None:
        """Tell the card and the session which cell is selected."""
        session, sense = self._session, self._selected()
        self._card_soon.start()
        selection = self._mention, self._method() if sense else None, sense.concept.id if sense else None
        if self.isVisible() and (rescored or selection != (session.mention, session.method, session.concept)):
            session.select(*selection)
