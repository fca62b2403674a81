"""The next mention to decide comes from one of the desk's queues, or from a given list."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain

from wsd_desk.desk import queues
from wsd_desk.desk.curating.states import is_open
from wsd_desk.desk.desk import Desk, DocumentState, MentionState
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.sampling import PlanProgress
from wsd_desk.phrases import shortened
from wsd_desk.records import Mention, MentionKey

_AHEAD = 3
_TITLE_LENGTH = 24  # a longer one would leave no room for the count
_OF_OPEN_MENTIONS = frozenset({"reading", "term", "random", *queues.SLOW})
TERM_BY_TERM = frozenset({"term", "plan"})
"""These queues serve one term's mentions in a run."""


class MentionQueue:
    """This queue gives its next mention at once. Its `name` is recorded with each decision."""

    def __init__(self, desk: Desk, name: str) -> None:
        self.name, self._desk = name, desk

    @property
    def title(self) -> str:
        return queues.TITLES[self.name]

    def recorded_for(self, mention: Mention) -> str:
        """Name the queue that a decision on this mention records."""
        return self.name

    def next(self, after: Mention | None) -> Mention | None:
        return next(iter(queues.upcoming(self._desk, self.name, after)), None)

    def ahead(self, after: Mention | None) -> Sequence[Mention]:
        """List the next few mentions. Another thread may call it."""
        return queues.upcoming(self._desk, self.name, after, _AHEAD)

    def next_document(self, last: Mention) -> Sequence[Mention]:
        """List the open mentions of the document after the one that ends with `last`, if documents come whole."""
        if self.name != "reading" or not (first := self.next(last)) or first.document == last.document:
            return ()
        states = self._desk.document_state(first.document).states.values()
        return [state.mention for state in states if state.status == "open"]


class SlowQueue(MentionQueue):
    """This queue has to rank or sample, so `next` gives only what `ahead` has made ready."""

    def __init__(self, desk: Desk, name: str, ranker: Ranker) -> None:
        super().__init__(desk, name)
        self._ranker = ranker
        self._lock = threading.Lock()  # guards the three below, and is never held while ranking
        self._ready: Sequence[Mention] = ()
        self._skipped: frozenset[MentionKey] = frozenset()
        self._generation = 0

    def next(self, after: Mention | None) -> Mention | None:
        skipped = {after.key} if after and self._desk.mention_state(after).status == "open" else set()
        with self._lock:
            self._skipped |= skipped
            if after and self.name == "plan":  # the last decision may have filled a quota
                self._ready, self._generation = (), self._generation + 1
            ready = self._ready
        return next(iter(self._still_open(ready, after)), None)

    def ahead(self, after: Mention | None) -> Sequence[Mention]:
        with self._lock:
            ready, generation, count = self._ready, self._generation, 2 * _AHEAD + len(self._skipped)
        ready = self._still_open(ready, after)
        if len(ready) < _AHEAD - 1:
            drawn = queues.upcoming(self._desk, self.name, after, count, self._ranker)
            ready = self._still_open(drawn, after)
        with self._lock:
            if generation == self._generation:
                self._ready = ready
        return ready[:_AHEAD]

    def _still_open(self, mentions: Sequence[Mention], current: Mention | None) -> list[Mention]:
        with self._lock:
            wanted = [each for each in mentions if each.key not in self._skipped and each != current]
        return [each.mention for each in self._desk.mention_states(wanted) if each.status == "open"]


class PlanQueue(SlowQueue):
    """Its title says how far the plan had got when the last mention was drawn."""

    def __init__(self, desk: Desk, ranker: Ranker) -> None:
        super().__init__(desk, "plan", ranker)
        self._progress, self._done = PlanProgress(desk), ""

    @property
    def title(self) -> str:
        return super().title + self._done

    def ahead(self, after: Mention | None) -> Sequence[Mention]:
        ready, quotas = super().ahead(after), self._progress.quotas()
        self._done = f" · {sum(each.done for each in quotas):,} of {sum(each.target for each in quotas):,}"
        return ready


class ListQueue(MentionQueue):
    """This queue serves given mentions in their order, decided or not."""

    def __init__(self, desk: Desk, mentions: Sequence[Mention], title: str) -> None:
        super().__init__(desk, "list")
        self._mentions, self._title = mentions, title
        self._places = {mention.key: place for place, mention in enumerate(mentions)}
        self._place = -1

    @property
    def title(self) -> str:
        place, total = self._place + 1, len(self._mentions)
        return f"{shortened(self._title, _TITLE_LENGTH)} · {min(place, total):,} of {total:,}"

    def next(self, after: Mention | None) -> Mention | None:
        self._place = (self._places.get(after.key, self._place) if after else self._place) + 1
        return self._mentions[self._place] if self._place < len(self._mentions) else None

    def ahead(self, after: Mention | None) -> Sequence[Mention]:
        first = self._places.get(after.key, len(self._mentions)) + 1 if after else 0
        return self._mentions[first : first + _AHEAD]


class MarkQueue(ListQueue):
    """This queue also stops at spans that a method has marked, where the project has no mention."""


def place_after(desk: Desk, queue: str, seen: DocumentState, before: MentionState) -> MentionKey | None:
    """Say where to go after a change to a mention that was in this state, or None to leave that to the queue.

    A correction stays in its document, unless the queue is there to serve such mentions. In reading order, a
    document that is proofread whole is not left while it has open mentions: one in the every-concept scope, or
    with proposals.
    """
    corrected, (hash_, spans) = not is_open(desk, before), before.mention.key
    if queue != "reading":
        return (hash_, spans) if corrected and queue in _OF_OPEN_MENTIONS else None
    if not (corrected or desk.settings.highlights.every_concept or seen.tally["proposed"]):
        return None
    places = seen.places.ordered if seen.tally["open"] or seen.tally["waiting"] else ()
    rows = chain(range(bisect_right(places, spans), len(places)), range(bisect_left(places, spans)))
    following = next((places[row] for row in rows if is_open(desk, seen.states[places[row]])), None)
    return (hash_, following or spans) if following or corrected else None


def open_queue(desk: Desk, name: str, ranker: Ranker) -> MentionQueue:
    """Start serving one of `queues.TITLES`."""
    if name == "plan":
        return PlanQueue(desk, ranker)
    return SlowQueue(desk, name, ranker) if name in queues.SLOW else MentionQueue(desk, name)
