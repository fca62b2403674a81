"""A queue is an order in which mentions can be served."""

import random
from collections.abc import Iterator
from typing import Any

from wsd_desk.desk import sampling
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks
from wsd_desk.project.index import random_key
from wsd_desk.project.lists import Order
from wsd_desk.records import Mention

TITLES = {
    "reading": "Reading order",
    "term": "By term",
    "disagreement": "Where methods disagree",
    "active": "Most informative first",
    "flagged": "Flagged",
    "random": "Random",
    "plan": "Sampling plan",
    "disputed": "Disputed",
    "waiting": "Waiting for a curator",
    "unsure": "Unsure",
}
SLOW = frozenset({"disagreement", "active", "plan"})
"""These rank or sample many mentions, so ask for them off the GUI thread."""

_SIMPLE: dict[str, tuple[Any, Order]] = {
    "reading": ("open", "reading"),
    "term": ("open", "term"),
    "random": ("open", "random"),
    **{name: (name, "reading") for name in ("flagged", "disputed", "waiting", "unsure")},
}
_POOL_SIZE = 200
_MAX_SCANNED = 5000
_TERMS_DRAWN = 5
_MAX_KEPT = 30


def upcoming(
    desk: Desk,
    queue: str = "reading",
    after: Mention | None = None,
    count: int = 1,
    ranker: Ranker | None = None,
    *,
    term: str | None = None,
    backwards: bool = False,
) -> list[Mention]:
    """List a queue's next mentions, wrapping round at its end; `after` itself comes last, if it still belongs.

    Pass the same `ranker` each time to the slow queues, which cannot go `backwards`.
    """
    if queue in _SIMPLE:
        status, order = _SIMPLE[queue]
        return desk.lists.ordered(
            status, count, after, order=order, term=term, wrap=True, backwards=backwards
        )
    if queue not in TITLES:
        raise DeskError(f"There is no queue “{queue}”. The queues are {', '.join(TITLES)}.")
    ranker = ranker or Ranker(desk)
    if term is not None:
        return [m for m in upcoming(desk, queue, after, _MAX_SCANNED, ranker) if m.term == term][:count]
    if queue == "disagreement":
        return _disagreeing(desk, ranker, after, count)
    served = sampling.remaining(desk, count + 1, after) if queue == "plan" else _informative(desk, ranker)
    return sorted(served[: count + 1], key=lambda mention: mention == after)[:count]


def _pools(desk: Desk, after: Mention | None) -> Iterator[list[Mention]]:
    """Yield open mentions in random order, some at a time, up to a limit."""
    for _ in range(0, min(_MAX_SCANNED, desk.lists.tally()["open"]), _POOL_SIZE):
        if pool := upcoming(desk, "random", after, _POOL_SIZE):
            after = pool[-1]
            yield pool


def _disagreeing(desk: Desk, ranker: Ranker, after: Mention | None, count: int) -> list[Mention]:
    found: dict[Mention, None] = {}
    for pool in _pools(desk, after):
        for mentions in map(desk.candidates.complete, chunks(pool, 10)):
            quick = (spec for spec in desk.settings.columns if not ranker.is_slow(spec))
            columns = [ranker.rank(mentions, spec) for spec in quick]
            for mention, *rankings in zip(mentions, *columns, strict=True):
                if len({ranking.winner for ranking in rankings} - {None}) > 1:
                    found[mention] = None
            if len(found) >= count:
                return list(found)[:count]
    return list(found)


def _informative(desk: Desk, ranker: Ranker) -> list[Mention]:
    """Sort a fresh draw, with those that were most uncertain last time, by the smallest margin.

    The draw is from a few terms, since a term's first ranking costs far more than its next ones.
    """
    tally = desk.lists.tally()
    start = random.Random(tally.total() - tally["open"]).getrandbits(32)

    terms = {mention.term for mention in desk.lists.draw(start, _TERMS_DRAWN)}
    fresh = [
        mention
        for term in sorted(terms)
        for mention in desk.lists.draw(start, _POOL_SIZE // len(terms), term)
    ]
    kept = [state.mention for state in desk.mention_states(ranker.uncertain) if state.status == "open"]
    pool = list(dict.fromkeys(kept + fresh))
    margins = {  # a blind mention's place must say nothing of its ranking
        mention: random_key(mention) / 2**32 if desk.is_blind(mention) else ranking.margin
        for mention, ranking in zip(pool, ranker.rank(desk.candidates.complete(pool), "learned"), strict=True)
    }
    pool.sort(key=margins.__getitem__)
    ranker.uncertain = pool[:_MAX_KEPT]
    return pool
