"""Every open mention of the document on screen gets a suggestion, a few at a time, on the methods' thread."""

import heapq
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from wsd_desk.desk.curating.marks import MarkSuggestion
from wsd_desk.desk.curating.states import is_open
from wsd_desk.desk.desk import DocumentState
from wsd_desk.gui.session import Session
from wsd_desk.progress import Progress
from wsd_desk.records import Mention, MentionKey, Ranking

_AT_ONCE = 5  # the mention at hand never waits for more


class Suggestions(dict[MentionKey, MarkSuggestion]):
    """A suggestion that has changed says so, since the curator may have read the earlier one."""

    def note(self, mention: Mention, ranking: Ranking) -> None:
        new = MarkSuggestion.of(mention, ranking)
        old = self.get(mention.key, new)
        self[mention.key] = new._replace(changed=old.changed or old.concept not in ("", new.concept))


class DocumentSuggester(QObject):
    """After a decision its term's mentions are ranked again at once, and the others when the curator pauses.

    A pause is also used to rank the next document, so that the methods know its concepts when it comes.
    """

    arrived = Signal()

    def __init__(self, session: Session, first_on_screen: Callable[[], int]) -> None:
        super().__init__(session)
        self._session, self._first_on_screen = session, first_on_screen
        self.suggestions = Suggestions()
        self._shown: DocumentState | None = None
        self._due: dict[MentionKey, Mention] = {}
        self._next: list[Mention] | None = None
        self._outdated = self._working = False

    def forget(self) -> None:
        self.cover(None)

    def cover(self, shown: DocumentState | None) -> None:
        before, self._shown = self._shown, shown
        if not (shown and before and shown.document == before.document):
            self.suggestions = Suggestions()  # a job that is under way writes to the old one
            self._due, self._next, self._outdated, before = {}, None, False, None
        states = shown.states if shown else {}
        decided = {s.mention.term for at, s in states.items() if before and s != before.states.get(at)}
        self._outdated |= bool(decided)
        self._queue(lambda mention: mention.term in decided or mention.key not in self.suggestions)

    def use_pause(self, next_document: Callable[[], Sequence[Mention]]) -> None:
        """Catch up, and look ahead to the mentions that `next_document` lists on the methods' thread."""
        if self._outdated:
            self._outdated = False
            self._queue(lambda _: True)
        if self._next is None:
            self._next = ahead = list[Mention]()

            def take(mentions: Sequence[Mention]) -> None:
                ahead.extend(mentions)
                self._rank_some()

            self._session.methods.submit(lambda _: next_document(), take, lambda _: None, key="next document")

    def _queue(self, wanted: Callable[[Mention], bool]) -> None:
        states = self._shown.states.values() if self._shown else ()
        due = (s.mention for s in states if wanted(s.mention) and is_open(self._session.desk, s))
        self._due |= {mention.key: mention for mention in due}
        self._rank_some()

    def _rank_some(self) -> None:
        if self._working or not (self._due or self._next):
            return
        session, on_screen = self._session, bool(self._due)
        suggestions = self.suggestions if on_screen else Suggestions()
        top = self._first_on_screen()
        soonest = heapq.nsmallest(_AT_ONCE, self._due.values(), key=lambda each: (each.end < top, each.start))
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
        session.methods.submit(rank, done, key="document").ended = ended
