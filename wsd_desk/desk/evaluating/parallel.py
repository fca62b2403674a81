"""A large evaluation is shared among processes: the choice among candidates by term, and linking by fold."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from wsd_desk.desk.evaluating.linking import FoldLinker
from wsd_desk.desk.evaluating.sources import StudySources
from wsd_desk.evaluation.evaluator import Evaluator
from wsd_desk.evaluation.folds import Fold
from wsd_desk.evaluation.gold import TermGold
from wsd_desk.evaluation.linking.judging import SpanAnswer
from wsd_desk.evaluation.term_outcomes import TermOutcomes, pending_rows
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.taught import TaughtMethods
from wsd_desk.progress import Progress, silent
from wsd_desk.records import GoldDocument
from wsd_desk.workers import completed, process_pool, usable_cores

MAX_WORKERS = 4  # each takes a few hundred MB
MIN_WORK = 20_000  # mentions times methods; fewer are scored about as soon as a worker has started
MIN_LINKED = 3000  # gold mentions, likewise

_AHEAD = 5000  # mentions times methods, for each worker
_POLL_SECONDS = 0.1


class _TermJob(NamedTuple):
    """A job has a term's gold, and the arrays that each method's outcomes go into."""

    term: TermGold
    outcomes: dict[str, np.ndarray]
    work: int


_Job = tuple[bool, Sequence[GoldDocument], Sequence[GoldDocument]]
"""A job of linking says whether it is from the text alone, and has the documents to score and to learn from."""


class TermWorkers:
    """These processes score the methods that take each term by itself, a turn of methods after another.

    They are given a few seconds' work ahead, so that they go on while the last turn's figures are shown. They
    serve only as long as the gold stays as it is.
    """

    def __init__(self, sources: StudySources, evaluator: Evaluator, turns: Sequence[Sequence[str]]) -> None:
        self._evaluator, self._running = evaluator, ExitStack()
        self._sent: dict[futures.Future[list[np.ndarray]], _TermJob] = {}
        self._unsent = deque(self._jobs(turns))
        self._workers = min(usable_cores(), MAX_WORKERS, len({job.term for job in self._unsent}))
        if self._workers < 2 or sum(job.work for job in self._unsent) < MIN_WORK:
            self._unsent.clear()
            return
        setup = partial(_set_up, sources.opener(), evaluator.pmids(), evaluator.texts())
        self._pool = self._running.enter_context(process_pool(self._workers, setup))

    def close(self) -> None:
        self._running.close()

    def score(self, methods: Collection[str], progress: Progress) -> None:
        """Wait for these methods' outcomes, as far as they are worth sharing."""

        def left() -> int:
            jobs = chain(self._sent.values(), self._unsent)
            return sum(job.work for job in jobs if not job.outcomes.keys().isdisjoint(methods))

        total = sum(len(term.gold.labels) for term in self._evaluator.terms.values()) * len(methods)
        try:
            while work := left():
                self._send()
                progress("Evaluating", max(total - work, 0), total)
                for done in futures.wait(self._sent, _POLL_SECONDS).done:
                    for kept, made in zip(self._sent.pop(done).outcomes.values(), done.result(), strict=True):
                        kept[:] = made
            self._send()
        except futures.BrokenExecutor:
            with self._running:  # which says that a worker has died
                raise

    def _jobs(self, turns: Sequence[Sequence[str]]) -> Iterator[_TermJob]:
        evaluator = self._evaluator
        terms = sorted(evaluator.terms.values(), key=lambda term: -len(term.gold.labels))
        for turn in turns:
            methods = {spec: evaluator.method(spec) for spec in evaluator.within_terms(turn)}
            for term in terms:
                outcomes = {spec: term.outcomes(spec, method, None) for spec, method in methods.items()}
                if due := {spec: each for spec, each in outcomes.items() if len(pending_rows(each))}:
                    yield _TermJob(term.gold, due, len(due) * len(term.gold.labels))

    def _send(self) -> None:
        ahead, evaluator = sum(job.work for job in self._sent.values()), self._evaluator
        while self._unsent and (ahead < _AHEAD * self._workers or len(self._sent) < 2 * self._workers):
            job = self._unsent.popleft()
            sent = self._pool.submit(_choose, list(job.outcomes), evaluator.folds, evaluator.seed, job.term)
            self._sent[sent], ahead = job, ahead + job.work


def link_in_parallel(
    sources: StudySources, linker: FoldLinker, methods: Sequence[str], progress: Progress
) -> None:
    """Get the built-in methods' answers, if that is worth sharing. A plug-in may not bear being loaded twice."""
    methods = [spec for spec in methods if not (registry.is_plugin(spec) or registry.is_slow(spec))]
    jobs = [
        (from_text, due, fold.taught.gold)
        for from_text in (True, False)  # the longer first
        for number, fold in enumerate(linker.folds)
        if (due := linker.due(number, methods, from_text))
    ]
    done, workers = 0, min(usable_cores(), MAX_WORKERS, len(jobs))
    if workers < 2 or sum(len(each.labels) for fold in linker.folds for each in fold.tested) < MIN_LINKED:
        return
    known = linker.folds[0].taught.knowledge
    setup = partial(_set_up, sources.opener(), known.excluded, known.excluded_texts)

    def report() -> None:
        progress("Linking", done, len(jobs))

    with process_pool(workers, setup) as pool:
        for _, answers in completed(pool, partial(_link, methods), jobs, report):
            for key, own in answers.items():
                linker.answers[key].update(own)
            done += 1


_worker: tuple[StudySources, Knowledge]


def _set_up(opened: Callable[[], StudySources], pmids: frozenset[str], texts: frozenset[str]) -> None:
    global _worker
    sources = opened()
    _worker = sources, replace(sources.knowledge(), excluded=pmids, excluded_texts=texts)


def _choose(methods: Sequence[str], folds: int, seed: int, gold: TermGold) -> list[np.ndarray]:
    (sources, knowledge), term = _worker, TermOutcomes(gold, np.empty(0))
    made = {spec: registry.get(spec, knowledge) for spec in methods}
    sum(term.run(made, sources.peers, term.own_divisions(folds, seed)))
    return [term.outcomes(spec, method, None) for spec, method in made.items()]


def _link(methods: Sequence[str], job: _Job) -> dict[tuple[str, bool], dict[str, list[SpanAnswer]]]:
    (sources, knowledge), (from_text, tested, training) = _worker, job
    linker = FoldLinker(
        [Fold(tested, TaughtMethods(knowledge, training))], sources.scope(), save=bool(sources.test)
    )
    linker.run(methods, from_text, silent)
    return linker.answers
