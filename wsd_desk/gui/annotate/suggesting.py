"""The open mentions on screen and near it get a suggestion, a few at a time, on its method's thread."""

import heapq
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QObject, Signal

from wsd_desk.desk.curating.marks import Suggestions
from wsd_desk.desk.curating.states import is_open
from wsd_desk.desk.desk import DocumentState, MentionState
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.progress import Progress
from wsd_desk.records import Mention, MentionKey, Span

_AT_ONCE = 5  # the mention at hand never waits for more
_REACH = 3000  # characters before and after the screen: all of an abstract, and the next page of a full text


class DocumentSuggester(QObject):
    """After a decision its term's mentions are ranked again at once, and the others when the curator pauses.

    A pause is also used to rank the next document, so that the methods know its concepts when it comes.
    """

    arrived = Signal()

    def __init__(self, session: Session, on_screen: Callable[[], Span]) -> None:
        super().__init__(session)
        self._session, self._on_screen = session, on_screen
        self.suggestions = Suggestions()
        self._shown: DocumentState | None = None
        self._due: dict[MentionKey, Mention] = {}
        self._next: list[Mention] | None = None
        self._outdated = self._working = False
        self._soon = tasks.Afterwards(self, self._rank_some)

    def forget(self) -> None:
        self.cover(None)

    def cover(self, shown: DocumentState | None) -> None:
        """Take a document's latest state. Call `follow_screen` once it is shown."""
        before, self._shown = self._shown, shown
        if not (shown and before and shown.document == before.document):
            self.suggestions = Suggestions()  # a job that is under way writes to the old one
            self._due, self._next, self._outdated, before = {}, None, False, None
        if not shown:
            return
        desk, states = self._session.desk, shown.states
        changed = shown.changed_since(before) if before else set(states)
        if len(changed) >= len(states) and desk.is_followed(shown):  # it was read afresh
            self._session.methods.submit(lambda _: desk.make_ready(shown), key="ready", urgent=True)
        if not before:
            return
        if decided := {
            now.mention.term for at in changed if (now := states.get(at)) and now != before.at(at)
        }:
            self._outdated = True
            again = (at for term in decided for at in list(self.suggestions.of_term.get(term, ())))
            self._queue(states[at] for at in again if at in states)

    def follow_screen(self) -> None:
        """Rank what has come near the screen. What has left it unranked is no longer wanted."""
        self._due = {key: mention for key, mention in self._due.items() if key in self.suggestions}
        self._queue(state for state in self._near() if state.mention.key not in self.suggestions)

    def _near(self) -> list[MentionState]:
        if not self._shown:
            return []
        top, bottom = self._on_screen()
        return [
            self._shown.states[at] for at in self._shown.places.around(((top - _REACH, bottom + _REACH),))
        ]

    def use_pause(self, next_document: Callable[[], Sequence[Mention]]) -> None:
        """Catch up, and look ahead to the mentions that `next_document` lists on the methods' thread."""
        if self._outdated:
            self._outdated = False
            self._queue(self._near())
        if self._next is None:
            self._next = ahead = list[Mention]()

            def take(mentions: Sequence[Mention]) -> None:
                ahead.extend(each for each in mentions if each.start < _REACH)
                self._rank_some()

            self._session.methods.submit(lambda _: next_document(), take, lambda _: None, key="next document")

    def _queue(self, states: Iterable[MentionState]) -> None:
        due = (state.mention for state in states if is_open(self._session.desk, state))
        self._due |= {mention.key: mention for mention in due}
        self._soon.start()

    def _rank_some(self) -> None:
        if self._working or not (self._due or self._next):
            return
        session, on_screen = self._session, bool(self._due)
        suggestions = self.suggestions if on_screen else Suggestions()
        top = self._on_screen()[0]
        worker = session.worker_for(session.desk.settings.suggestion)
        at_once = _AT_ONCE if worker is session.methods else 1
        soonest = heapq.nsmallest(at_once, self._due.values(), key=lambda each: (each.end < top, each.start))
        some = [self._due.pop(mention.key) for mention in soonest]
        if self._next and not some:
            some = [self._next.pop(0)]

        def rank(_: Progress) -> None:
            mentions = session.desk.candidates.complete(some)
            rankings = session.ranker.rank(mentions, session.desk.settings.suggestion, skip_prepare=True)
            for mention, ranking in zip(mentions, rankings, strict=True):
                suggestions.note(mention, ranking)

        def ended() -> None:
            self._working = False

        def done(_: None) -> None:
            self._rank_some()
            if on_screen:
                self.arrived.emit()

        self._working = True
        worker.submit(rank, done, key="document").ended = ended
