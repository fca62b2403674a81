"""Sharing the terms of a large evaluation among processes."""

from __future__ import annotations

import multiprocessing
from collections import deque
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.suggesting import PREPARED_MENTIONS
from wsd_desk.evaluation.evaluator import Evaluator
from wsd_desk.evaluation.term import Term
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.progress import Progress
from wsd_desk.workers import follow_parent

WORTH_WORKERS = 20_000
"""Mentions times methods. Fewer are marked about as soon as a worker has started."""
MAX_WORKERS = 4  # each takes a few hundred MB

_opened: tuple[Desk, Knowledge]  # in a worker


def mark_in_parallel(desk: Desk, evaluator: Evaluator, methods: Sequence[str], progress: Progress) -> None:
    """Make a new evaluator's marks. What a failed worker leaves undone, `Evaluator.evaluate` does."""
    from joblib import cpu_count

    terms = [term for term in evaluator.terms.values() if term.gold.labels]
    done, total = 0, sum(len(term.gold.labels) for term in terms)
    workers = min(cpu_count(), MAX_WORKERS, len(terms))
    if workers < 2 or total * len(methods) < WORTH_WORKERS:
        return
    opening = desk.path, desk.overrides, evaluator.pmids()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _open, opening)
    try:
        with suppress(BrokenExecutor):
            work = partial(_marked, methods, evaluator.folds, evaluator.seed)
            for term, marked in zip(terms, pool.map(work, terms), strict=True):
                term.take_over(marked, same_peers=True)
                progress("Evaluating", done := done + len(term.gold.labels), total)
    finally:
        pool.shutdown(cancel_futures=True)


def _open(project: Path, overrides: dict[str, str], excluded: frozenset[str]) -> None:
    global _opened
    follow_parent()
    desk = Desk.open(project, **overrides)
    _opened = desk, desk.knowledge(excluded)


def _marked(methods: Sequence[str], folds: int, seed: int, term: Term) -> Term:
    desk, knowledge = _opened
    made = {spec: registry.get(spec, knowledge) for spec in methods}
    due = [(method, term.outcomes(spec, method, None)) for spec, method in made.items()]
    deque(
        term.mark(
            due,
            partial(desk.lists.term_mentions, term.gold.term, sample=PREPARED_MENTIONS),
            folds,
            seed,
            None,
        ),
        0,
    )
    return term
