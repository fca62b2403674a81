"""Which mention comes next: from one of the desk's queues, or from a list that another view sent."""

from collections.abc import Sequence

from wsd_desk.desk import queues
from wsd_desk.gui.session import Session
from wsd_desk.records import Mention, MentionKey

_AHEAD = 3


class Queue:
    """A queue that answers at once. `name` is recorded with each decision."""

    slow = False
    finished = "No mention is left in this queue."

    def __init__(self, session: Session, name: str) -> None:
        self.name = name
        self._desk, self._ranker = session.desk, session.ranker

    @property
    def title(self) -> str:
        return queues.TITLES[self.name]

    def next(self, after: Mention | None) -> Mention | None:
        return next(iter(queues.upcoming(self._desk, self.name, after)), None)

    def ahead(self, after: Mention | None) -> Sequence[Mention]:
        """The next few. Called on the methods' thread."""
        return queues.upcoming(self._desk, self.name, after, _AHEAD)


class SlowQueue(Queue):
    """A queue that has to rank or sample. `next` gives only what `ahead` has made ready."""

    slow = True

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self._ready: Sequence[Mention] = ()
        self._skipped: set[MentionKey] = set()

    def next(self, after: Mention | None) -> Mention | None:
        if after and self._desk.mention_state(after).status == "open":
            self._skipped.add(after.key)
        if after and self.name == "plan":
            self._ready = ()  # the last decision may have filled a quota
        return next(iter(self._still_open(self._ready, after)), None)

    def ahead(self, after: Mention | None) -> Sequence[Mention]:
        ready = self._still_open(self._ready, after)
        if len(ready) < _AHEAD - 1:
            count = 2 * _AHEAD + len(self._skipped)
            ready = self._still_open(
                queues.upcoming(self._desk, self.name, after, count, self._ranker), after
            )
        self._ready = ready
        return ready[:_AHEAD]

    def _still_open(self, mentions: Sequence[Mention], current: Mention | None) -> list[Mention]:
        wanted = [each for each in mentions if each.key not in self._skipped and each != current]
        return [each.mention for each in self._desk.mention_states(wanted) if each.status == "open"]


class Listed(Queue):
    """Given mentions, in their order, decided or not."""

    finished = "That was the last of the list."

    def __init__(self, session: Session, mentions: Sequence[Mention], title: str) -> None:
        super().__init__(session, "list")
        self._mentions, self._title = mentions, title
        self._places = {mention.key: place for place, mention in enumerate(mentions)}
        self._place = -1

    @property
    def title(self) -> str:
        return f"{self._title} · {min(self._place + 1, len(self._mentions)):,} of {len(self._mentions):,}"

    def next(self, after: Mention | None) -> Mention | None:
        self._place = (self._places.get(after.key, self._place) if after else self._place) + 1
        return self._mentions[self._place] if self._place < len(self._mentions) else None

    def ahead(self, after: Mention | None) -> Sequence[Mention]:
        return self._mentions[self._place + 1 : self._place + 1 + _AHEAD]


def queue(session: Session, name: str) -> Queue:
    return (SlowQueue if name in queues.SLOW else Queue)(session, name)
