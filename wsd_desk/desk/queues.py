"""The orders in which mentions can be served."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import Any

from wsd_desk.desk import sampling
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.errors import DeskError
from wsd_desk.project.entries import spans_subject
from wsd_desk.project.index import lot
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
}
SLOW = frozenset({"disagreement", "active", "plan"})
"""These rank or sample many mentions, so ask for them off the GUI thread."""

_PLACE = ("document", "start", "spans")
_SIMPLE = {
    "reading": ("state = 'open'", _PLACE),
    "term": ("state = 'open'", ("term", *_PLACE)),
    "flagged": ("flagged = 1", _PLACE),
    "random": ("state = 'open'", ("lot", *_PLACE)),
    "disputed": ("state = 'disputed'", _PLACE),
}
_POOL = 200
_SCANNED = 5000
_TERMS = 5
_KEPT = 30


def upcoming(
    desk: Desk,
    queue: str = "reading",
    after: Mention | None = None,
    count: int = 1,
    ranker: Ranker | None = None,
    *,
    backwards: bool = False,
) -> list[Mention]:
    """The next mentions of a queue, wrapping round at its end; `after` itself comes last, if it still belongs.

    Pass the same `ranker` each time to the slow queues, which cannot go `backwards`.
    """
    if queue in _SIMPLE:
        return _in_order(desk, queue, after, count, backwards)
    if queue not in TITLES:
        raise DeskError(f"There is no queue “{queue}”. The queues are {', '.join(TITLES)}.")
    ranker = ranker or Ranker(desk)
    if queue == "disagreement":
        return _disagreeing(desk, ranker, after, count)
    served = sampling.remaining(desk, count + 1, after) if queue == "plan" else _informative(desk, ranker)
    return sorted(served[: count + 1], key=lambda mention: mention == after)[:count]


def _in_order(
    desk: Desk, queue: str, after: Mention | None, count: int, backwards: bool = False
) -> list[Mention]:
    condition, columns = _SIMPLE[queue]
    place: dict[str, Any] = {"document": 0}
    if after:
        number = desk.project.number(after.document.hash)
        place = {"document": number, "start": after.start, "spans": spans_subject(after.spans)}
        place |= {"term": after.term, "lot": lot(after)}
    if stale := desk.index.stale(4, place["document"] or 0):  # a refresh is under way: do not wait for it
        desk.index.update(stale, desk.read)
    condition += " AND document NOT IN stale"
    order = ", ".join(f"{column} {'DESC' if backwards else 'ASC'}" for column in columns)
    parts: list[tuple[str, list[Any]]] = [
        (f"{columns[0]} >= ?", ["" if queue == "term" else 0])
    ]  # so that its index is used
    if after:
        compared = f"({', '.join(columns)}) {{}} ({', '.join('?' * len(columns))})"
        values = [place[column] for column in columns]
        parts = [(compared.format(sign), values) for sign in (("<", ">=") if backwards else (">", "<="))]
    found: list[Mention] = []
    for where, values in parts:
        rows = desk.indexed(
            f"{condition} AND {where} ORDER BY {order} LIMIT ?", [*values, count - len(found)]
        )
        found += [mention for mention, _ in rows]
    return found


def _pools(desk: Desk, after: Mention | None) -> Iterator[list[Mention]]:
    """Open mentions in random order, some at a time, up to a limit."""
    for _ in range(0, min(_SCANNED, desk.lists.tally()["open"]), _POOL):
        if pool := _in_order(desk, "random", after, _POOL):
            after = pool[-1]
            yield pool


def _disagreeing(desk: Desk, ranker: Ranker, after: Mention | None, count: int) -> list[Mention]:
    found: dict[Mention, None] = {}
    for pool in _pools(desk, after):
        for start in range(0, len(pool), 10):
            mentions = pool[start : start + 10]
            columns = [ranker.rank(mentions, spec) for spec in desk.settings.columns]
            for mention, *rankings in zip(mentions, *columns, strict=True):
                if len({ranking.winner for ranking in rankings} - {None}) > 1:
                    found[mention] = None
            if len(found) >= count:
                return list(found)[:count]
    return list(found)


def _informative(desk: Desk, ranker: Ranker) -> list[Mention]:
    """The most doubtful of a fresh draw, and of those that were most doubtful last time.

    The draw is from a few terms, since a term's first ranking costs far more than its next ones.
    """
    from wsd_desk.methods.fused.learned import margin

    tally = desk.lists.tally()
    start = random.Random(tally.total() - tally["open"]).getrandbits(32)

    terms = {mention.term for mention in _drawn(desk, start, _TERMS)}
    fresh = [mention for term in sorted(terms) for mention in _drawn(desk, start, _POOL // len(terms), term)]
    place = "state = 'open' AND document = ? AND spans = ?"
    keys = [(desk.project.number(m.document.hash), spans_subject(m.spans)) for m in ranker.doubtful]
    kept = [mention for key in keys for mention, _ in desk.indexed(place, key)]
    pool = list(dict.fromkeys(kept + fresh))
    margins = dict(zip(pool, map(margin, ranker.rank(pool, "learned")), strict=True))
    pool.sort(key=margins.__getitem__)
    ranker.doubtful = pool[:_KEPT]
    return pool


def _drawn(desk: Desk, start: int, count: int, term: str | None = None) -> list[Mention]:
    """Open mentions, of the project or of a term, in random order from the lot `start`."""
    # For one term, its own rows are far fewer than all the open ones in the order of their lots.
    where, lot_, parameters = ("1", "lot", []) if term is None else ("term = ?", "+lot", [term])
    found: list[Mention] = []
    for side in (">=", "<"):
        sql = f"state = 'open' AND {where} AND {lot_} {side} ? ORDER BY {lot_} LIMIT ?"
        found += [mention for mention, _ in desk.indexed(sql, [*parameters, start, count - len(found)])]
    return found
