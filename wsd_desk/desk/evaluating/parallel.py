"""A large evaluation is shared among processes: the choice among candidates by term, and linking by fold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from wsd_desk.desk.evaluating.linking import FoldLinker
from wsd_desk.desk.evaluating.sources import StudySources
from wsd_desk.evaluation.evaluator import Evaluator
from wsd_desk.evaluation.folds import Fold
from wsd_desk.evaluation.linking.judging import SpanAnswer
from wsd_desk.evaluation.term_outcomes import TermOutcomes
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.taught import TaughtMethods
from wsd_desk.progress import Progress, silent
from wsd_desk.records import GoldDocument
from wsd_desk.workers import completed, process_pool, usable_cores

MAX_WORKERS = 4  # each takes a few hundred MB
MIN_WORK = 20_000  # mentions times methods; fewer are scored about as soon as a worker has started
MIN_LINKED = 3000  # gold mentions, likewise

_Job = tuple[bool, Sequence[GoldDocument], Sequence[GoldDocument]]
"""A job of linking says whether it is from the text alone, and has the documents to score and to learn from."""


def choose_in_parallel(
    sources: StudySources, evaluator: Evaluator, methods: Sequence[str], progress: Progress
) -> None:
    """Work out the outcomes of those methods that take each term by itself, if that is worth sharing."""
    methods = evaluator.within_terms(methods)
    terms = [term for term in evaluator.terms.values() if term.gold.labels]
    done, total = 0, sum(len(term.gold.labels) for term in terms)
    workers = min(usable_cores(), MAX_WORKERS, len(terms))
    if workers < 2 or total * len(methods) < MIN_WORK:
        return
    setup = partial(_set_up, sources.opener(), evaluator.pmids(), evaluator.texts())
    work = partial(_choose, methods, evaluator.folds, evaluator.seed)

    def report() -> None:
        progress("Evaluating", done, total)

    with process_pool(workers, setup) as pool:
        for term, scored in completed(pool, work, terms, report):
            term.take_over(scored, same_peers=True)
            done += len(term.gold.labels)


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


def _choose(methods: Sequence[str], folds: int, seed: int, term: TermOutcomes) -> TermOutcomes:
    sources, knowledge = _worker
    made = {spec: registry.get(spec, knowledge) for spec in methods}
    sum(term.run(made, sources.peers, term.own_divisions(folds, seed)))
    return term


def _link(methods: Sequence[str], job: _Job) -> dict[tuple[str, bool], dict[str, list[SpanAnswer]]]:
    (sources, knowledge), (from_text, tested, training) = _worker, job
    linker = FoldLinker(
        [Fold(tested, TaughtMethods(knowledge, training))], sources.scope(), save=bool(sources.test)
    )
    linker.run(methods, from_text, silent)
    return linker.answers
