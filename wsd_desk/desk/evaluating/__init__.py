"""This evaluates methods on a project's gold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from wsd_desk.desk import columns
from wsd_desk.desk.desk import Desk, MentionState
from wsd_desk.desk.evaluating.held_out import HeldOut
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.attributes import SLICES
from wsd_desk.evaluation.evaluator import Curves, Evaluator, learning_curves
from wsd_desk.evaluation.report.summary import Summary, mentions_in_context
from wsd_desk.evaluation.report.tabulate import slices_of
from wsd_desk.evaluation.results import BASELINE, FOLDS, SEED, Evaluation, Levels, MentionFilter
from wsd_desk.evaluation.results import MAX_FOLDS as MAX_FOLDS
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.evaluation.term_outcomes import TermOutcomes
from wsd_desk.iterables import as_tuple
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec import kept
from wsd_desk.methods.protocol import PREPARED_MENTIONS
from wsd_desk.methods.registry import unasked as unasked
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Mention
from wsd_desk.tables import Table
from wsd_desk.workers import completed, process_pool, usable_cores

DEFAULT_METHODS = (*registry.LABEL_FREE, "learned", "naive-bayes")
"""These are evaluated by default, with the project's columns. The other learners take several times as long."""
ALL = "all"
MAX_LISTED = 2000
MAX_WORKERS = 4  # each takes a few hundred MB
MIN_PARALLEL_WORK = 20_000  # mentions times methods; fewer are scored about as soon as a worker has started
_FEW_TERMS = 10  # up to which reading term by term is quicker than reading all the gold


class MentionListing(NamedTuple):
    """A listing has a table of mentions in context, the mention of each row, and the name of their filter."""

    table: Table
    mentions: list[Mention]
    name: str


def installed_methods(desk: Desk) -> list[str]:
    """List the project's columns that this computer can run, then all other methods and imported systems."""
    return list(dict.fromkeys([*_columns(desk), *columns.offered(desk)]))


def _columns(desk: Desk) -> list[str]:
    return [spec for spec in desk.settings.columns if registry.name_of(spec) in registry.names()]


def chosen_methods(desk: Desk, methods: Sequence[str] = ()) -> list[str]:
    """Return checked specs, each method once, and always the baseline. `all` is all that are installed but `llm`."""
    chosen: dict[str, str] = {}
    for given in [*(as_tuple(methods) or [*filter(unasked, _columns(desk)), *DEFAULT_METHODS]), BASELINE]:
        for spec in filter(unasked, installed_methods(desk)) if given == ALL else [given]:
            # A column may outlive its predictions, and then says so in every cell.
            canonical = (
                registry.canonical(spec) if spec in desk.settings.columns else columns.checked(desk, spec)
            )
            chosen.setdefault(canonical, spec if ":" in spec and canonical != BASELINE else canonical)
    return list(chosen.values())


def evaluate(
    desk: Desk,
    methods: Sequence[str] = (),
    *,
    test: Desk | Path | str | None = None,
    folds: int = FOLDS,
    seed: int = SEED,
    progress: Progress = silent,
) -> Evaluation:
    """Evaluate once. A `Study` also follows the project, and gives tables and plots."""
    with Study(desk, methods, test=test, folds=folds, seed=seed) as study:
        return study.refresh(progress)


class Study:
    """A study is an evaluation that keeps up with a project. Call `refresh` first, and after any change."""

    last_entry: str  # the id of the latest change to the project that it has seen

    def __init__(
        self,
        desk: Desk,
        methods: Sequence[str] = (),
        *,
        test: Desk | Path | str | None = None,
        folds: int = FOLDS,
        seed: int = SEED,
    ) -> None:
        self.desk, self.folds, self.seed = desk, folds, seed
        self.test = None if test is None else HeldOut(desk, test)
        self.methods: Sequence[str] = as_tuple(methods)
        self.within = MentionFilter()
        self.refreshed = False
        self._basis: object = None
        self._imports: frozenset[str] = frozenset()
        self._versions: dict[str, int] = {}
        self._sizes: dict[str, int] = {}
        self._whole: Evaluation | None = None
        self._part: Evaluation | None = None
        self._summary: Summary | None = None
        self._curves: Curves | None = None

    def close(self) -> None:
        """Close the test set, if there is one."""
        if self.test:
            self.test.desk.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def scored(self) -> Desk:
        """This is the project whose gold is scored."""
        return self.test.desk if self.test else self.desk

    @property
    def whole(self) -> Evaluation:
        """This is the evaluation of all the gold."""
        if self._whole is None:
            raise DeskError("The study has no results yet. Call its `refresh` first.")
        return self._whole

    @property
    def evaluation(self) -> Evaluation:
        """This is the evaluation of the slice that `narrow` chose, or else of all the gold."""
        return self.whole if self._part is None else self._part

    def refresh(self, progress: Progress = silent, *, parallel: bool = False) -> Evaluation:
        """Recompute the terms that changed.

        `parallel` shares a large first evaluation among processes, which import the calling script.
        """
        desk = self.desk
        self.last_entry = desk.project.last_entry()[1]
        desk.refresh(progress)
        methods = chosen_methods(self.scored, self.methods)
        basis = desk.vocabulary, desk.background, desk.references, kept.state(), self.folds, self.seed
        if first := basis != self._basis:
            self._evaluator = Evaluator(
                self.test.knowledge() if self.test else desk.knowledge(),
                folds=self.folds,
                seed=self.seed,
                peers=partial(_peers, self.scored),
                documents=self.test.documents if self.test else desk.gold_documents,
            )
            self._basis, self._versions = basis, {}
        if self.test:
            self._evaluator.set_training(self.test.training(progress))
        self._read_gold(progress)
        if first and parallel and not self.test:
            self._run_in_parallel(self._evaluator.within_terms(methods), progress)
        self._whole = self._evaluator.evaluate(methods, progress)
        self._narrow(self.within if len(self.within.rows(self.whole)) else MentionFilter())
        self.refreshed = True
        return self.evaluation

    def settle(self, progress: Progress = silent) -> None:
        """Make the results exactly those of a fresh study, as they must be to be kept or written out."""
        if self._whole is None:
            self.refresh(progress)
        elif self._evaluator.drifted or not self.refreshed:
            self.refreshed = False
            self._evaluator.settle()
            self.refresh(progress)

    def slices(self) -> dict[tuple[str, str], str]:
        """Return a title for each slice that divides the gold, by the arguments that `narrow` takes for it."""
        return {
            (key, name): f"{SLICES[key]}: {name} ({size:,})"
            for key, levels in slices_of(self.whole).items()
            for name, size in zip(levels.names, levels.sizes, strict=True)
        }

    def narrow(self, by: str | None = None, value: str = "") -> Evaluation:
        """Look at one slice, such as `narrow("how", "blind")`, or again at all the gold."""
        if by is not None and by not in SLICES:
            raise DeskError(f"There is no slicing by “{by}”. Choose from {', '.join(SLICES)}.")
        if by is not None and value not in (values := Levels(self.whole.attributes[by]).names):
            raise DeskError(f"No gold has {by} “{value}”. It has: {', '.join(values) or 'nothing'}.")
        self._narrow(MentionFilter(slice=(by, value) if by else None))
        return self.evaluation

    def _narrow(self, within: MentionFilter) -> None:
        self.within, self._part, self._summary, self._curves = within, None, None, None
        if within.slice:
            self._part = replace(self.whole.where(within.rows(self.whole)), scope=within.title(self.whole))

    @property
    def summary(self) -> Summary:
        """The summary has the metrics, statements and tables of the part that is being looked at."""
        self._summary = self._summary or Summary(self.evaluation, compute_metrics(self.evaluation))
        return self._summary

    def curves(self, progress: Progress = silent) -> Curves:
        """Compute learning curves, once for each refresh."""
        whole = self.whole  # which raises before the first refresh
        self._curves = self._curves or learning_curves(self._evaluator, whole, self.within, progress)
        return self._curves

    def mentions(self, wanted: MentionFilter, progress: Progress = silent) -> MentionListing:
        """List the mentions behind a cell or a point, up to `MAX_LISTED` of them."""
        evaluation = self.evaluation
        if wanted.max_labels is not None:
            evaluation = self.curves(progress).points[wanted.max_labels or None]
        rows, name = wanted.rows(evaluation), wanted.title(evaluation)
        shown = f"the first {MAX_LISTED:,} of " if len(rows) > MAX_LISTED else ""
        order = ", errors first" if wanted.method and not wanted.versus else ""
        title, rows = f"{name}: {shown}{counted(len(rows), 'mention')}{order}", rows[:MAX_LISTED]
        table = mentions_in_context(evaluation, rows, wanted.methods or self.summary.methods, title)
        return MentionListing(table, [answer.mention for answer in evaluation.answers[rows]], name)

    def _run_in_parallel(self, methods: Sequence[str], progress: Progress) -> None:
        terms = [term for term in self._evaluator.terms.values() if term.gold.labels]
        done, total = 0, sum(len(term.gold.labels) for term in terms)
        workers = min(usable_cores(), MAX_WORKERS, len(terms))
        if workers < 2 or total * len(methods) < MIN_PARALLEL_WORK:
            return
        excluded = self._evaluator.pmids(), self._evaluator.texts()
        setup = partial(_open_in_worker, self.desk.path, self.desk.overrides, *excluded)
        work = partial(_run_in_worker, methods, self.folds, self.seed)

        def report() -> None:
            progress("Evaluating", done, total)

        with process_pool(workers, setup) as pool:
            for term, scored in completed(pool, work, terms, report):
                term.take_over(scored, same_peers=True)
                done += len(term.gold.labels)

    def _read_gold(self, progress: Progress) -> None:
        desk = self.scored
        versions, imports = desk.lists.term_versions(), desk.project.live()
        sizes = {row.term: row.mentions for row in desk.lists.terms() if row.open < row.mentions}
        changed = {t for t in sizes.keys() | self._sizes.keys() if versions.get(t) != self._versions.get(t)}
        by_term = defaultdict(list)
        for state in self._answered(changed, progress):
            by_term[state.mention.term].append(state)
        for term in changed:
            gold = [s.as_answer(s.gold) for s in by_term[term] if s.gold]
            gold = list(map(self.test.answer, gold)) if self.test else gold
            self._evaluator.set_term(term, gold, [s.status for s in by_term[term] if not s.gold])
        self._evaluator.forget(
            lambda term, method: (
                sizes.get(term) != self._sizes.get(term)  # methods prepare on its mentions
                or (imports != self._imports and registry.name_of(method) == registry.IMPORTED)
            )
        )
        self._versions, self._sizes, self._imports = versions, sizes, imports

    def _answered(self, terms: Iterable[str], progress: Progress) -> Iterator[MentionState]:
        terms = list(terms)
        for term in terms if len(terms) <= _FEW_TERMS else [None]:
            for count, state in enumerate(self.scored.lists.answered(term)):
                if not count % 500:
                    progress("Reading the gold", count, 0)
                yield state


def require_study(given: object) -> None:
    """Refuse what is not a `Study`, such as the result of `evaluate`, which no longer knows its project."""
    if not isinstance(given, Study):
        raise DeskError(f"This takes a `Study(desk, methods)`, not {type(given).__name__}.")


def _peers(desk: Desk, term: str) -> list[Mention]:
    """Return the mentions that methods prepare on, without the senses that curators added, which are gold."""
    sample = desk.lists.term_mentions(term, sample=PREPARED_MENTIONS)
    return [replace(mention, candidates=desk.candidates.offered(mention)) for mention in sample]


_worker: tuple[Desk, Knowledge]


def _open_in_worker(
    project: Path, overrides: dict[str, str], pmids: frozenset[str], texts: frozenset[str]
) -> None:
    global _worker
    desk = Desk.open(project, **overrides)
    _worker = desk, replace(desk.knowledge(pmids), excluded_texts=texts)


def _run_in_worker(methods: Sequence[str], folds: int, seed: int, term: TermOutcomes) -> TermOutcomes:
    desk, knowledge = _worker
    sum(
        term.run(
            {spec: registry.get(spec, knowledge) for spec in methods},
            partial(_peers, desk),
            term.own_divisions(folds, seed),
        )
    )
    return term
