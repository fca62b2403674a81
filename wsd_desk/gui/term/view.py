"""In the Term view a curator reads a page of a term's mentions, corrects some, and confirms the rest."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from wsd_desk.desk.curating.concordance import Concordance, ConcordanceLine, FetchedLines, GroupKind
from wsd_desk.desk.curating.lines import QUEUE, decide_lines, flag_lines, retract_lines
from wsd_desk.desk.curating.marks import Mark
from wsd_desk.desk.curating.neighbours import NeighbourIndex, Side, neighbours_of
from wsd_desk.desk.curating.senses import senses_of, shared_senses
from wsd_desk.desk.curating.states import UNSETTLED, is_open, status_of
from wsd_desk.desk.curating.wording import decision_text, new_term_text
from wsd_desk.desk.desk import Change, MentionState, Step, Topic
from wsd_desk.desk.teams.guidelines import brief_guideline
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.session import Session
from wsd_desk.gui.term.arranging import ArrangingBar
from wsd_desk.gui.term.page import LETTERS, TermPage
from wsd_desk.gui.term.preview import Preview
from wsd_desk.gui.term.senses import SenseList
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.commands import CommandRow
from wsd_desk.phrases import counted
from wsd_desk.records import Concept, Decision, Mention

_NO_MATCH = "No line has that word beside it. Esc shows them all again."


class TermView(deciding.DecidingView):
    """A page keeps its lines and their letters until it is turned, whatever is learned meanwhile."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.term = ""
        self.concordance: Concordance | None = None
        self.waiting = False
        """This is true while the next page is being ranked."""
        self._total = 0
        self._neighbours = NeighbourIndex(self.desk, "")

        self.title, self.about = plain.Text(role="heading"), plain.ElidedLabel(role="muted")
        self.guideline = plain.Notice()
        self.with_decided = QCheckBox("Show decided")
        self.arranging = ArrangingBar()
        self.page, self.legend, self.text = TermPage(self.desk), SenseList(), Preview()
        self._lay_out()
        self.setFocusProxy(self.page)

        self.page.selected.connect(self._follow_cursor)
        self.page.resized.connect(self._refit)
        self.page.turned.connect(self.turn)
        self.page.opened.connect(self.inspect)
        self.page.menu_wanted.connect(self._offer_menu)
        self.legend.chosen.connect(self.choose)
        self.legend.moved.connect(self._tell_selection)
        self.legend.menu_wanted.connect(lambda place: self.menu_wanted.emit("sense", place))
        self.text.mention_clicked.connect(self._select_mention)
        self.text.menu_wanted.connect(self._offer_mentions_menu)
        self.arranging.changed.connect(self._rearrange)
        self.arranging.left.connect(self.page.setFocus)
        self.with_decided.clicked.connect(self.restart)
        session.settings_changed.connect(self.restart)
        session.lists_changed.connect(self._follow_lists)
        session.theme_changed.connect(self.text.lay_out)

    def _lay_out(self) -> None:
        about = self.title, self.about, CommandRow("mention"), CommandRow("page")
        heading = layouts.row(QWidget(), *about, grows=self.about, margins=(14, 2, 8, 0))
        tools = self.arranging, self.with_decided, CommandRow("moving")
        bar = layouts.row(QWidget(), *tools, grows=self.arranging, margins=(14, 1, 8, 1))
        below = layouts.split((self.legend, 480), (self.text, 620), name="context")
        halves = layouts.split((self.page, 520), (below, 130), down=True, name="term")
        layouts.column(self, heading, bar, self.guideline, halves, grows=halves)
        self.with_decided.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def state(self) -> MentionState | None:
        return None if self.page.place is None else self.page.lines[self.page.place].state

    @property
    def at_stake(self) -> list[MentionState]:
        return [line.state for line in self.page.lines]

    # Deciding

    def answer(self, decision: Decision, found: Sequence[Concept] = ()) -> None:
        """Decide the selected lines, as one step."""
        lines, places = self.page.selected_lines, self.page.selection.places
        if self._may_change() and self.save(partial(decide_lines, self.desk, lines, decision, found)):
            if self.concordance:
                self.concordance.note_decision(lines, decision.concepts)
            if len(lines) > 1:
                names = {concept.id: concept.name for concept in found}
                words = decision_text(decision, lambda id_: names.get(id_) or self.desk.concept_name(id_))
                self.session.say(f"{counted(len(lines), 'mention')}: {words}.")
            self.tell_new_digit(decision)
            self.page.selection.rest_on(places[-1] + 1 if places[-1] + 1 < len(self.page.lines) else None)
            self.reload()
            self.paint_now()

    def move_group(self, key: str) -> None:
        """Give the open lines of the current line's group the sense that has this digit."""
        self.page.select_group()
        self.choose_key(key)

    def choose_selected(self) -> None:
        if sense := self.legend.sense:
            self.choose(sense.concept.id)
        else:
            self.session.say("Select a sense first, with ← and → or a click.")

    def retract(self) -> None:
        lines = [line for line in self.page.selected_lines if line.state.answer_of(self.desk.curator)]
        if not lines:
            self.session.say("You have made no decision on the selected lines.")
        elif self._may_change() and self.save(partial(retract_lines, self.desk, lines)):
            self.reload()

    def flag(self) -> None:
        if self._may_change() and self.save(partial(flag_lines, self.desk, self.page.selected_lines)):
            self.reload()

    def _may_change(self) -> bool:
        if self.page.place is None:
            self.session.say("Select a line by its letter first.")
        return self.page.place is not None and not self.typed_ahead()

    def confirm_page(self) -> None:
        """Decide the page's open lines as they are grouped, as one bulk step, and turn it."""
        if not self.concordance or self.waiting or self.typed_ahead():
            return
        choices = self.concordance.unconfirmed()
        if choices and not self.save(partial(self.desk.decide, choices, "bulk", QUEUE)):
            return
        page = self.concordance.page
        left = [n for n, line in enumerate(page) if is_open(self.desk, line.state) and not line.suggested]
        confirmed = f"Confirmed {counted(len(choices), 'mention')}. " if choices else ""
        if left:
            self.reload()
            self.page.rest_on(left[0])
            self.session.say(f"{confirmed}Choose the rest by digit, or skip them with Space.")
        else:
            self.session.say(confirmed)
            self.concordance.finish_page()
            self.turn(1)

    def typed_ahead(self) -> bool:
        return super().typed_ahead() or not self.page.painted

    def follow(self, step: Step) -> None:
        on_page = {line.mention.key for line in self.page.lines}
        if on_page.issuperset(step.mentions) and not step.wide:
            self.reload()
            return
        keys = step.mentions[: len(LETTERS)]
        states = (self.desk.document_state(hash_).states.get(spans) for hash_, spans in keys)
        changed = [state.mention for state in states if state]
        term = changed[0].term if changed else self.term
        first = [mention for mention in changed if mention.term == term]
        if not all(self.arranging.arrangement.keeps(neighbours_of(mention)) for mention in first):
            self.arranging.drop_filter()
        self.show_term(term, first)

    # Arranging

    def filter_like_line(self, side: Side) -> None:
        """Keep the lines that have the current one's word on a side, or stop filtering by that side."""
        if self.arranging.arrangement.wanted(side):
            self.arranging.filter_by(side, "")
        elif self.state and (word := neighbours_of(self.state.mention).word(side)):
            self.arranging.filter_by(side, word)
        else:
            self.session.say(f"Select a line that has a word to the {side}.")

    def let_go(self) -> None:
        """Go back to one selected line, or else to all the term's lines."""
        if self.page.place is not None and len(self.page.selection.places) > 1:
            self.page.rest_on(self.page.place)
        elif self.arranging.arrangement.filters:
            self.arranging.drop_filter()
            self._rearrange()

    def _rearrange(self) -> None:
        if self.concordance:
            self.show_term(self.term)

    # Moving

    def show_term(self, term: str, first: Sequence[Mention] = ()) -> None:
        """Start on a term, with any mentions that should come `first`."""
        tally = self.desk.lists.tally(term)
        self.term, self._total = term, tally.total()
        only_open = not self.with_decided.isChecked() and tally["open"] > 0
        if term != self._neighbours.term:
            self._neighbours = NeighbourIndex(self.desk, term)
            self.arranging.drop_filter()
        self.concordance = Concordance(
            self.desk,
            self.session.ranker,
            term,
            only_open=only_open,
            first=first,
            arrangement=self.arranging.arrangement,
            neighbours=self._neighbours,
        )
        self.turn(1)

    def restart(self) -> None:
        self.concordance = None
        if self.isVisible():
            self.show_term(self.term) if self.desk.lists.tally(self.term) else self.step_term(1)

    def step_term(self, by: int) -> None:
        """Go to the next or the previous term that has open mentions, if any has."""
        rows = self.desk.lists.terms()[::by]
        place = next((place + 1 for place, row in enumerate(rows) if row.term == self.term), 0)
        rows = rows[place:] + rows[:place]
        if following := next((row for row in rows if row.open), None):
            if self.term not in ("", following.term) and self.concordance:
                self.session.say(new_term_text(following.term))
            self.show_term(following.term)
            return
        self.concordance, self.waiting = None, False
        self.page.placeholder = "No mention is left open. Pick a term at the left to read its decisions."
        self.reload()

    def turn(self, by: int) -> None:
        concordance = self.concordance
        if concordance is None:
            return
        if by < 0:
            concordance.turn_back(self.page.room)
        self.waiting = by > 0 and not concordance.can_turn(self.page.room)
        if by > 0 and not self.waiting:
            concordance.turn(self.page.room)
            if not concordance.page and concordance.only_open and concordance.matches != 0:
                if concordance.matches:
                    self.session.say("Those were the filter's last lines. Here is the rest of the term.")
                    self.arranging.drop_filter()
                rest = concordance.matches and self.desk.lists.tally(self.term)["open"]
                self.show_term(self.term) if rest else self.step_term(1)
                return
            if not concordance.page:
                concordance.turn_back(self.page.room)
        empty = _NO_MATCH if concordance.arrangement.filters else "This term has no mentions."
        self.page.placeholder = "Ranking…" if self.waiting else empty
        self.page.selection.rest_on(0)
        self.reload()
        self.paint_now()
        self.surprise()

        def take(fetched: FetchedLines) -> None:
            if concordance is self.concordance:
                concordance.take(fetched)
                if self.waiting:
                    self.turn(1)

        worker = self.session.worker_for(self.desk.settings.suggestion)
        worker.submit(concordance.fetcher(), take, key=QUEUE, urgent=True)
        self.session.read_ahead([line.mention for line in concordance.page])

    def inspect(self) -> None:
        """Open the selected line in the Annotate view, with all the methods."""
        if self.page.place is not None:
            lines = self.page.lines[self.page.place :]
            self.session.show_mentions([line.mention for line in lines], f"Page of “{self.term}”")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Take the page's keys also while the document has the keyboard."""
        if step := {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}.get(Qt.Key(event.key())):
            self.legend.step(step)
        else:
            self.page.keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.restart()

    def _follow_change(self, change: Change) -> None:
        if Topic.DOCUMENTS not in change.topics:  # a mention that a decision removed keeps its line
            self._total = self.desk.lists.tally(self.term).total()
        super()._follow_change(change)

    def _follow_lists(self) -> None:
        """New mentions wait their turn, so that the page does not change under the curator's keys."""
        if self.concordance is None or self.desk.lists.tally(self.term).total() < self._total:
            self.restart()

    def _refit(self) -> None:
        if self.concordance and not self.waiting:
            self.concordance.refit(self.page.room)
            self.reload()

    # Showing

    def sentence_area(self) -> QRect:
        return self.text.sentence_area()

    def _offer_menu(self, place: QPoint) -> None:
        if self.state:
            self.menu_wanted.emit("mention", place)

    def _select_mention(self, mention: Mention) -> None:
        key = self.text.original(mention).key
        self.page.select(n for n, line in enumerate(self.page.lines) if line.mention.key == key)
        self.page.setFocus()

    def _offer_mentions_menu(self, mention: Mention | None, place: QPoint) -> None:
        if mention:
            self._select_mention(mention)
        self._offer_menu(place)

    def reload(self) -> None:
        lines, groups = [], []
        if self.concordance and not self.waiting:
            self.concordance.reread()
            lines, groups = self.concordance.page, self.concordance.groups()
        senses = shared_senses(self.desk, (line.mention for line in lines))
        self.page.show_lines(lines, groups, senses, headed=not self.arranging.arrangement.sort)
        tally, shown = self.desk.lists.tally(self.term), self.concordance is not None
        skipped = len(self.concordance.before) if self.concordance else 0
        about = f"{tally['open']:,} open of {counted(tally.total(), 'mention')}"
        about += "".join(f" · {tally[each]:,} {each}" for each in UNSETTLED if tally[each])
        if self.concordance and self.concordance.matches is not None:
            about += f" · the filter kept {self.concordance.matches:,}"
        self.title.setText(f"“{self.term}”" if shown else "")
        self.about.setText((about + (f" · {skipped:,} on earlier pages" if skipped else "")) if shown else "")
        self.guideline.say(brief_guideline(self.desk, self.term))
        self.moved.emit()

    def _follow_cursor(self) -> None:
        mention = self.mention
        self.senses = senses_of(self.desk, self.state.mention) if self.state else ()
        self.legend.placeholder = "Nothing is on offer for this line. Press / to search." if mention else ""
        self.legend.show_senses(self.senses)
        document = mention and mention.document
        marks = [self._mark(line) for line in self.page.lines if line.mention.document == document]
        self.text.show_around(mention, sorted(marks, key=lambda mark: mark.mention.spans))
        self._tell_selection()

    def _mark(self, line: ConcordanceLine) -> Mark:
        concepts = (line.suggested,) if line.suggested and is_open(self.desk, line.state) else ()
        doubtful = bool(concepts) and line.group.kind is GroupKind.DOUBTFUL
        return Mark(line.mention, status_of(self.desk, line.state), concepts=concepts, doubtful=doubtful)

    def _tell_selection(self) -> None:
        if self.isVisible():
            sense = self.legend.sense
            self.session.select(self.mention, None, sense.concept.id if sense else None)
