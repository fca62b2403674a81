"""The Annotate view shows one mention at a time, in its document."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect, Signal
from PySide6.QtGui import QShowEvent

from wsd_desk.desk.curating.editing import decide, repetitions
from wsd_desk.desk.curating.serving import (
    TERM_BY_TERM,
    ListQueue,
    MentionQueue,
    SlowQueue,
    open_queue,
    place_after,
)
from wsd_desk.desk.curating.states import UNSETTLED, is_open
from wsd_desk.desk.curating.wording import decision_text, new_term_text
from wsd_desk.desk.desk import Change, Choice, DocumentState, MentionState, Step, Topic
from wsd_desk.desk.projects import ProjectError
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.annotate.candidates import CandidatePane
from wsd_desk.gui.annotate.document import DocumentPane
from wsd_desk.gui.annotate.panes import Panes
from wsd_desk.gui.annotate.prefetch import RankingPrefetcher
from wsd_desk.gui.annotate.suggesting import DocumentSuggester
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts
from wsd_desk.phrases import counted
from wsd_desk.records import Concept, ConceptId, Decision, How, Mention, MentionKey, Span

_EMPTY = "This project has no documents yet. Drop files here, paste text, or use File ▸ Import."
_NO_TERMS = "Nothing in scope was found here. Select some text and press Ctrl+T to add a mention."
_NO_SECTIONS = "This document has no sections. An article has them if it is imported as a full text."
STILL_MARKING = "Finish marking with Enter first, or leave with Esc."


class AnnotateView(deciding.DecidingView):
    """A key is answered in full (saved, moved on, painted) before the next is read, so it cannot land elsewhere."""

    queue_counted = Signal()
    """The queue has looked ahead, so its title may have another count."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.queue = open_queue(self.desk, "reading", session.ranker)
        self.document_state: DocumentState | None = None
        self.last_decided: Mention | None = None
        self._trail: list[MentionKey] = []
        self._starved, self._served_term = False, ""
        self._suggester = DocumentSuggester(session, lambda: self.text.on_screen())
        self._rankings = RankingPrefetcher(session, self._suggester)

        self.pane = DocumentPane(self.desk)
        self.candidates = CandidatePane(session)
        self.text, self.grid = self.pane.text, self.candidates.grid
        self._panes = Panes(self.pane, self.candidates)
        layouts.column(self, self._panes, grows=self._panes)
        self.setFocusProxy(self.grid)

        self.text.mention_clicked.connect(lambda mention: self.go_to(mention.key))
        self.pane.annotations.mention_picked.connect(lambda mention: self.go_to(mention.key))
        self._scrolled = tasks.timer(self, 0, self._suggester.follow_screen, once=True)
        self.text.verticalScrollBar().valueChanged.connect(self._follow_scrolling)
        self.text.verticalScrollBar().rangeChanged.connect(lambda: self._scrolled.start())
        self.pane.sections.chosen.connect(self.go_to_section)
        self.text.menu_wanted.connect(self._offer_menu)
        self.grid.menu_wanted.connect(lambda place: self.menu_wanted.emit("sense", place))
        self.grid.chosen.connect(self.choose)
        self._rankings.arrived.connect(self._show_rankings)
        self._rankings.looked_ahead.connect(self.queue_counted)
        self._rankings.paused.connect(self._use_pause)
        self._suggester.arrived.connect(self._show_suggestions)
        session.underlined.connect(self._underline)
        session.settings_changed.connect(self._start_afresh)
        session.lists_changed.connect(self._follow_lists)
        session.theme_changed.connect(self._restyle)

    @property
    def state(self) -> MentionState | None:
        return self.candidates.shown

    @property
    def mention(self) -> Mention | None:
        return self.candidates.mention

    # Deciding

    def choose(self, concept: ConceptId) -> None:
        if self.candidates.several:
            self.candidates.mark(concept)
        else:
            super().choose(concept)

    def choose_found(self, concept: Concept) -> None:
        if self.candidates.several:
            self.candidates.mark_found(concept)
        else:
            super().choose_found(concept)

    def choose_selected(self) -> None:
        if self.grid.sense:
            self.choose(self.grid.sense.concept.id)

    def accept(self) -> None:
        """Finish marking or filtering, or else accept the suggestion that is on screen."""
        pane, suggestion = self.candidates, self.grid.suggestion_painted
        if self.mention is None:
            return
        if pane.filter.text():
            self.choose_selected()
        elif pane.several:
            if pane.marked:
                self.answer(Decision(pane.several if pane.marked[1:] else "any", pane.marked), pane.found)
        elif pane.blind:
            self.session.say("This mention is served blind. Choose a sense by its digit.")
        elif time.monotonic() - pane.suggestion_changed_at < deciding.GLANCE_SECONDS:
            self.surprise("The suggestion has just changed. Look again, then press Enter.")
        elif suggestion:
            self.answer(Decision("any", (suggestion,)), how="accepted")
        elif self.grid.shown.suggestion or self.desk.settings.suggestion not in self.grid.shown.rankings:
            self.surprise("The suggestion was not on screen, so nothing was accepted.")
        else:
            self.session.say("There is no suggestion to accept. Choose a sense by its digit.")

    def answer(self, decision: Decision, found: Sequence[Concept] = (), how: How = "chosen") -> None:
        mention, suggested = self.mention, self.grid.suggestion_painted or ""
        if mention is None or self.typed_ahead():
            return
        choice = Choice(mention, decision.concepts, decision.outcome, suggested, seen=self.state)
        with self.session.methods.held():
            if self.save(
                partial(decide, self.desk, choice, how, self.queue.recorded_for(mention), found=found)
            ):
                self.last_decided = mention
                self.tell_new_digit(decision)
                self.move_on()

    def apply_to_others(self) -> None:
        """Repeat a decision for the term's other open mentions in the document on screen."""
        seen = self.document_state
        if self.candidates.several:
            self.session.say(STILL_MARKING)
        elif seen and not self.typed_ahead():
            mine = {state.mention.key: state.answer_of(self.desk.curator) for state in seen.states.values()}
            for source in filter(None, (self.mention, self.last_decided)):
                if (decision := mine.get(source.key)) and decision.outcome != "removed":
                    self._repeat(seen, source, decision)
                    return
            self.session.say("Decide a mention of this document first, or go back to one with Backspace.")

    def _repeat(self, seen: DocumentState, source: Mention, decision: Decision) -> None:
        others = repetitions(self.desk, seen, Choice(source, decision.concepts, decision.outcome))
        if others and not self.save(partial(self.desk.decide, others, "bulk", self.queue.name)):
            return
        what = decision_text(decision)
        self.session.say(f"{what}: applied to {counted(len(others), 'other mention')} of “{source.term}”.")
        if self.mention and not self._on_open_mention():
            self.document_state = self._read(seen.document.hash)
            self.move_on()
        else:
            self.reload()

    def typed_ahead(self) -> bool:
        if soon := super().typed_ahead():
            self.surprise()  # the rest of a burst of keys is as much out of step
        return soon

    # Moving

    def use_queue(self, name: str) -> None:
        """Serve one of the desk's queues."""
        self.queue = open_queue(self.desk, name, self.session.ranker)
        self._served_term = ""
        if name in ("reading", "term") and self._on_open_mention():
            self._served_term = self.mention.term if self.mention else ""
            self.reload()
        else:
            self._serve(None)

    def use_list(self, mentions: ListQueue) -> None:
        """Step through these mentions, decided or not."""
        self.queue = mentions
        self._serve(None)

    def advance(self) -> None:
        self._serve(self.mention or self._last_above_screen())

    def _last_above_screen(self) -> Mention | None:
        """In a full text with no mention at hand, reading goes on from the screen."""
        if self.queue.name != "reading" or not self.text.outline.sections:
            return None
        top = self.text.on_screen()[0]
        return next((mark.mention for mark in reversed(self.text.marks) if mark.mention.start < top), None)

    def move_on(self) -> None:
        """Go on from the mention that has just been decided or removed."""
        seen, state = self.document_state, self.state
        if seen and state and (place := place_after(self.desk, self.queue.name, seen, state)):
            self.go_to(place)
        else:
            self.advance()

    def back(self) -> None:
        while self._trail:
            if self._show(self._trail.pop()):
                return

    def step(self, by: int) -> None:
        """Go to the next or the previous mention of this document, decided or not."""
        if self.document_state and (spans := list(self.document_state.states)):
            on_screen = bisect_left(spans, ((self.text.on_screen()[0], 0),))
            place = spans.index(self.mention.spans) + by if self.mention else on_screen
            self.go_to((self.document_state.document.hash, spans[place % len(spans)]))

    def step_to_doubt(self) -> None:
        """Go to this document's next mention that needs a look, or that is too far away to have been ranked."""
        top, bottom = self.text.on_screen()
        doubts = [
            mark.mention
            for mark in self.text.marks
            if mark.needs_a_look
            or (mark.state == "open" and not mark.suggested and not top <= mark.mention.start <= bottom)
        ]
        if doubts:
            here = self.mention.spans if self.mention else ((top, 0),)
            self.go_to(next((each for each in doubts if each.spans > here), doubts[0]).key)
        elif any(mark.state == "open" and not mark.suggested for mark in self.text.marks):
            self.surprise("Some suggestions are still being worked out. Press ; again in a moment.")
        else:
            self.session.say("No suggestion in this document is in doubt.")

    def step_section(self, by: int) -> None:
        """Go to the next or the previous section of a full text."""
        number = self.pane.sections.number + by
        if not self.text.outline.sections:
            self.session.say(_NO_SECTIONS)
        elif 0 <= number <= len(self.text.outline.sections):
            self.go_to_section(number)
        else:
            self.session.say(f"This is the {'last' if by > 0 else 'first'} section.")

    def choose_section(self) -> None:
        self.pane.sections.showMenu() if self.text.outline.sections else self.session.say(_NO_SECTIONS)

    def go_to_section(self, number: int) -> None:
        """Show a section from its heading. A key must not decide a mention that is out of sight."""
        if not (seen := self.document_state):
            return
        start = self.text.outline.sections[number - 1].start if number else 0
        self.text.scroll_to_top(start)
        end = self.text.on_screen()[1]
        near = [s for at, s in seen.states.items() if start <= at[0][0] <= end and self.text.shows(at[0])]
        first = next((state for state in near if is_open(self.desk, state)), next(iter(near), None))
        with self.text.held_still():
            self.go_to((seen.document.hash, first.mention.spans if first else ()))
        self.pane.sections.follow(number)

    def open_document(self, hash_: str) -> None:
        states = self.desk.document_state(hash_).states
        undecided = (spans for spans, each in states.items() if is_open(self.desk, each))
        self.go_to((hash_, next(undecided, next(iter(states), ()))))

    def go_to(self, key: MentionKey) -> bool:
        """Show a mention, or its document if the mention is gone. Return false if that is gone too."""
        if self.mention and self.mention.key != key:
            self._trail.append(self.mention.key)
        elif self.text.hasFocus():
            self.grid.setFocus()
        return self._show(key)

    def resume(self, key: MentionKey | None) -> None:
        """Start at a mention if it is still open, else at the next one that is."""
        if not (key and self._show(key) and self._on_open_mention()):
            self.advance()

    def follow(self, step: Step) -> None:
        if not (step.mentions and any(self._show(key) and self.mention for key in step.mentions[:3])):
            self.reload()

    def reload(self) -> None:
        before, starved, shown = self.mention, self._starved, self.document_state
        if shown and not self._show((shown.document.hash, before.spans if before else ())):
            self.document_state = None
        if self.document_state is None or starved or (before and not self.mention):
            self._serve(before if self.document_state else None)

    def showEvent(self, event: QShowEvent) -> None:
        if self.document_state and not event.spontaneous():
            self.reload()

    def _on_open_mention(self) -> bool:
        return self.mention is not None and is_open(self.desk, self.desk.mention_state(self.mention))

    def _serve(self, after: Mention | None, waited: bool = False) -> None:
        while upcoming := self.queue.next(after):
            if self.go_to(upcoming.key) and self.mention:
                if self.queue.name in TERM_BY_TERM and self._served_term not in ("", upcoming.term):
                    self.surprise(new_term_text(upcoming.term))
                self._served_term = upcoming.term
                return
            if not isinstance(self.queue, ListQueue):
                break
            after = upcoming
        if self.mention:
            self._trail.append(self.mention.key)
        queue, lists = self.queue, self.desk.lists

        def ready(_: object) -> None:
            if queue is self.queue and self.mention is None:
                self._serve_late()

        if isinstance(queue, SlowQueue) and not waited:
            self._show_no_mention("Choosing the next mention…")
            self.session.methods.submit(lambda _: queue.ahead(after), ready, key="ahead", urgent=True)
        else:
            if self.document_state is None and (first := lists.documents(lists.document_numbers()[:1])):
                self.document_state = self._read(first[0].hash)
            self._show_no_mention(self._why_finished())
            self._starved = type(queue) is MentionQueue

    def _serve_late(self) -> None:
        """Serve a mention that no key has just asked for. Keys already on their way were not meant for it."""
        self._serve(None, waited=True)
        if self.mention:
            self.surprise()

    def _why_finished(self) -> str:
        if self.queue.name not in ("reading", "term", "random"):
            listed = isinstance(self.queue, ListQueue)
            finished = "That was the last of the list." if listed else "No mention is left in this queue."
            return f"{finished} Choose another queue at the top right."
        if self.desk.index.stale_count():
            return "Finding terms…"
        tally = self.desk.lists.tally()
        if left := ", ".join(f"{tally[each]:,} {each}" for each in UNSETTLED if tally[each]):
            return f"No mention is left open, but some are not gold: {left}. Ctrl+U chooses their queues."
        if tally:
            return "No mention is left open. See how the methods did in Evaluate, or use File ▸ Export."
        return _NO_TERMS if self.document_state else _EMPTY

    def _follow_change(self, change: Change) -> None:
        if change.external or Topic.SENSES in change.topics:  # a concept may have another name or type
            self.pane.forget()
        super()._follow_change(change)

    def _follow_lists(self) -> None:
        """Serve a queue that is no longer empty, and show the marks that a newly trained finder gives."""
        shown = self.document_state
        if self._starved:
            self._serve_late()
        elif shown and (now := self._read(shown.document.hash)) and now.states.keys() != shown.states.keys():
            self.reload()
            self.surprise(
                "The desk has learned from the gold what to mark, so this document's marks changed."
            )

    # Showing

    def sentence_area(self) -> QRect:
        return self.text.sentence_area()

    def _offer_menu(self, mention: Mention | None, place: QPoint) -> None:
        if mention:
            self.go_to(mention.key)
        self.menu_wanted.emit("mention" if mention else "text", place)

    def switch_context(self) -> None:
        self.pane.shows_context = not self.pane.shows_context
        self.reload()

    def _read(self, hash_: str) -> DocumentState | None:
        """Read a document's state, or return None if the document has been removed."""
        try:
            return self.desk.document_state(hash_)
        except ProjectError:
            raise
        except DeskError:
            return None

    def _show(self, key: MentionKey) -> bool:
        if not (document_state := self._read(key[0])):
            return False
        self.document_state, self._starved = document_state, False
        state = document_state.states.get(key[1])
        if state is None:
            self._show_no_mention("Click a mention." if document_state.states else _NO_TERMS, reread=False)
            return True
        mention, queue = self.desk.candidates.completed(state.mention), self.queue
        elsewhere = self.mention is None or self.mention.key != key
        self._show_document(mention)
        self.candidates.show_state(state, mention, self._rankings.of(mention))
        self.senses = self.candidates.senses
        self._rankings.ask(mention, lambda: queue.ahead(mention))
        if elsewhere and (self.text.hasFocus() or self.candidates.filter.hasFocus()):
            self.grid.setFocus()
        self.moved.emit()
        self.paint_now()
        return True

    def _show_no_mention(self, why: str, reread: bool = True) -> None:
        if self.document_state and reread:
            self.document_state = self._read(self.document_state.document.hash)
        self._show_document(None)
        self.candidates.show_nothing(why)
        self.senses = ()
        self.moved.emit()

    def _show_document(self, current: Mention | None) -> None:
        self._suggester.cover(self.document_state)
        self.pane.show_document(self.document_state, current, self._suggester.suggestions)
        self._suggester.follow_screen()

    def _follow_scrolling(self) -> None:
        self.text.forget_glimpses(deciding.GLANCE_SECONDS)  # what was only scrolled past is not confirmed
        self._scrolled.start()

    def _underline(self, spans: Sequence[Span]) -> None:
        """Underline evidence: strongly if the curator has selected a score, and else faintly if the text has room."""
        asked = self.grid.method is not None
        hidden = self.candidates.blind or (self.desk.settings.highlights.every_concept and not asked)
        self.text.underline(() if hidden else spans, strong=asked)

    def _use_pause(self) -> None:
        if self.text.marks:
            self._suggester.use_pause(partial(self.queue.next_document, self.text.marks[-1].mention))

    def _show_suggestions(self) -> None:
        self.pane.show_marks(self.mention, self._suggester.suggestions)

    def _show_rankings(self) -> None:
        self._show_suggestions()
        if self.mention:
            self.candidates.show_rankings(self._rankings.of(self.mention))
            self.paint_now()

    def _start_afresh(self) -> None:
        self._rankings.forget()
        self._suggester.forget()
        self.pane.forget()
        self.reload()

    def _restyle(self) -> None:
        self._panes.arrange()
        self.text.lay_out()
        self.reload()
