"""The Annotate view shows one mention at a time, in its document."""

import time
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal

from wsd_desk.desk.curating.editing import decide, repetitions
from wsd_desk.desk.curating.serving import (
    TERM_BY_TERM,
    ListQueue,
    MarkQueue,
    MentionQueue,
    SlowQueue,
    open_queue,
    place_after,
)
from wsd_desk.desk.curating.states import UNSETTLED, is_open
from wsd_desk.desk.curating.wording import decision_text, new_term_text
from wsd_desk.desk.desk import Choice, DocumentState, MentionState, Step
from wsd_desk.gui import tasks
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.annotate.candidates import CandidatePane
from wsd_desk.gui.annotate.document_view import NO_TERMS, STILL_MARKING, DocumentView
from wsd_desk.gui.annotate.grid import Grid
from wsd_desk.gui.annotate.prefetch import RankingPrefetcher
from wsd_desk.gui.annotate.suggesting import DocumentSuggester
from wsd_desk.gui.evidence.panel import WhyPanel
from wsd_desk.gui.session import Session
from wsd_desk.phrases import counted
from wsd_desk.records import Concept, Decision, How, Mention, MentionKey, Span

_EMPTY = "This project has no documents yet. Drop files here, paste text, or use File ▸ Import."


class AnnotateView(DocumentView):
    """This view serves a queue, with the methods' scores as the columns of its grid."""

    queue_counted = Signal()
    """The queue has looked ahead, so its title may have another count."""

    def __init__(self, session: Session) -> None:
        why = WhyPanel(session)
        super().__init__(session, CandidatePane(session, Grid(), why))
        self.why = why
        self.queue = open_queue(self.desk, "reading", session.ranker)
        self.last_decided: Mention | None = None
        self._starved, self._served_term = False, ""
        self._suggester = DocumentSuggester(session, lambda: self.text.on_screen())
        self._rankings = RankingPrefetcher(session, self._suggester)
        self._scrolled = tasks.Afterwards(self, self._suggester.follow_screen)
        self.text.verticalScrollBar().valueChanged.connect(self._follow_scrolling)
        self.text.verticalScrollBar().rangeChanged.connect(lambda: self._scrolled.start())
        self._rankings.arrived.connect(self._show_rankings)
        self._rankings.looked_ahead.connect(self.queue_counted)
        self._rankings.paused.connect(self._use_pause)
        self._suggester.arrived.connect(self._show_suggestions)
        session.underlined.connect(self._underline)
        session.lists_changed.connect(self._follow_lists)

    # Deciding

    def _accept_suggestion(self) -> None:
        pane, suggestion = self.candidates, self.grid.suggestion_painted
        if pane.blind:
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
        if self.save(partial(decide, self.desk, choice, how, self.queue.recorded_for(mention), found=found)):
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

    def open_document(self, hash_: str) -> None:
        states = self.desk.document_state(hash_).states
        undecided = (spans for spans, each in states.items() if is_open(self.desk, each))
        self.go_to((hash_, next(undecided, next(iter(states), ()))))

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

    def _on_open_mention(self) -> bool:
        return self.mention is not None and is_open(self.desk, self.desk.mention_state(self.mention))

    def _serve(self, after: Mention | None, waited: bool = False) -> None:
        while upcoming := self.queue.next(after):
            if (is_shown := self.go_to(upcoming.key)) and self.mention:
                if self.queue.name in TERM_BY_TERM and self._served_term not in ("", upcoming.term):
                    self.surprise(new_term_text(upcoming.term))
                self._served_term = upcoming.term
                return
            if is_shown and isinstance(self.queue, MarkQueue):
                self._show_no_mention(
                    "The method marked the selected text, but it is no mention.", reread=False
                )
                self.text.select(upcoming.spans[0])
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
        if self.desk.settings.part_for:
            return "No mention is left open. Click a mention to change its answer."
        tally = self.desk.lists.tally()
        if left := ", ".join(f"{tally[each]:,} {each}" for each in UNSETTLED if tally[each]):
            return f"No mention is left open, but some are not gold: {left}. Review (Ctrl+4) settles them."
        if tally:
            return "No mention is left open. See how the methods did in Evaluate, or use File ▸ Export."
        return NO_TERMS if self.document_state else _EMPTY

    def _follow_lists(self) -> None:
        """Serve a queue that is no longer empty, and show the marks that a newly trained finder gives."""
        shown = self.document_state if self.isVisible() else None  # it is read again when it is shown
        if self._starved:
            self._serve_late()
        elif (
            shown and (now := self._read(shown.document.hash)) and now.places.ordered != shown.places.ordered
        ):
            self.reload()
            self.surprise(
                "The desk has learned from the gold what to mark, so this document's marks changed."
            )

    # Showing

    def _show_mention(self, state: MentionState, mention: Mention) -> None:
        queue = self.queue
        self._show_document(mention)
        self.candidates.show_state(state, mention, self._rankings.of(mention))
        self._rankings.ask(mention, lambda: queue.ahead(mention))

    def _show_document(self, current: Mention | None) -> None:
        self._starved = False
        self._suggester.cover(self.document_state)
        self.pane.show_document(self.document_state, current, self._suggester.suggestions)
        self._scrolled.start()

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
            if self.senses != self.candidates.senses:  # a method has proposed another
                self.senses = self.candidates.senses
                self.moved.emit()
            self.paint_now()

    def _start_afresh(self) -> None:
        self._rankings.forget()
        self._suggester.forget()
        super()._start_afresh()
