"""Evaluating methods on a project's gold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from wsd_desk.desk.evaluating_workers import mark_in_parallel
from wsd_desk.desk.ranker import CARRIED
from wsd_desk.desk.suggesting import PREPARED_MENTIONS
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.attributes import SLICES
from wsd_desk.evaluation.curves import Curves, learning_curves
from wsd_desk.evaluation.evaluator import Evaluator
from wsd_desk.evaluation.filters import MentionFilter
from wsd_desk.evaluation.report.summary import Summary, summarise
from wsd_desk.evaluation.results import BASELINE, FOLDS, SEED, Evaluation, Levels
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge_based.aec import kept
from wsd_desk.progress import Progress, silent
from wsd_desk.project import predictions
from wsd_desk.records import Answer

if TYPE_CHECKING:
    from wsd_desk.desk.desk import Desk
    from wsd_desk.project.state import MentionState

DEFAULT_METHODS = (*registry.LABEL_FREE, "learned", "naive-bayes")
"""What is evaluated by default, with the project's columns. The other learners take several times as long."""
ALL = "all"
_FEW_TERMS = 10  # up to which reading term by term is quicker than reading all the gold


def installed_methods(desk: Desk) -> list[str]:
    """The project's columns that this computer can run, then all other methods and imported systems."""
    names = [name for name in registry.names() if name != registry.IMPORTED]
    systems = [name for name in predictions.systems(desk.project) if not name.startswith(CARRIED)]
    imported = [registry.spec_of(registry.IMPORTED, {"system": name}) for name in systems]
    return list(dict.fromkeys([*_columns(desk), *names, *imported]))


def _columns(desk: Desk) -> list[str]:
    return [spec for spec in desk.settings.columns if registry.name_of(spec) in registry.names()]


def chosen_methods(desk: Desk, methods: Sequence[str] = ()) -> list[str]:
    """Checked specs, each method once, and always the baseline. `all` stands for `installed_methods`."""
    chosen: dict[str, str] = {}
    for given in [*(methods or [*_columns(desk), *DEFAULT_METHODS]), BASELINE]:
        for spec in installed_methods(desk) if given == ALL else [given]:
            canonical = registry.canonical(spec)
            chosen.setdefault(canonical, spec if ":" in spec and canonical != BASELINE else canonical)
    return list(chosen.values())


def evaluate(
    desk: Desk,
    methods: Sequence[str] = (),
    *,
    folds: int = FOLDS,
    seed: int = SEED,
    progress: Progress = silent,
) -> Evaluation:
    """Evaluate once. A `Study` also follows the project, and gives tables and plots."""
    return Study(desk, methods, folds=folds, seed=seed).refresh(progress)


class Study:
    """An evaluation that keeps up with a project. Call `refresh` first, and after any change."""

    whole: Evaluation
    """Of all the gold."""
    evaluation: Evaluation
    """Of the part `within`."""
    last_entry: str
    """The id of the latest change to the project that it has seen."""

    def __init__(
        self, desk: Desk, methods: Sequence[str] = (), *, folds: int = FOLDS, seed: int = SEED
    ) -> None:
        self.desk, self.methods, self.folds, self.seed = desk, methods, folds, seed
        self.within = MentionFilter()
        self._basis: object = None
        self._imports: frozenset[str] = frozenset()
        self._versions: dict[str, int] = {}
        self._sizes: dict[str, int] = {}
        self._summary: Summary | None = None
        self._curves: Curves | None = None

    def refresh(
        self, progress: Progress = silent, *, exact: bool = False, parallel: bool = False
    ) -> Evaluation:
        """Recompute the terms that changed. With `exact`, the result is that of a fresh study.

        `parallel` shares a large first evaluation among processes, which import the calling script.
        """
        desk = self.desk
        self.last_entry = desk.project.last_entry()[1]
        desk.refresh(progress)
        methods = chosen_methods(desk, self.methods)
        self._check_systems()
        basis = desk.vocabulary, desk.background, kept.state(), self.folds, self.seed
        if first := basis != self._basis:
            peers = partial(desk.lists.term_mentions, sample=PREPARED_MENTIONS)
            self._evaluator = Evaluator(desk.knowledge(), folds=self.folds, seed=self.seed, peers=peers)
            self._basis, self._versions = basis, {}
        self._read_gold(progress)
        if first and parallel:
            mark_in_parallel(desk, self._evaluator, methods, progress)
        if exact:
            self._evaluator.settle()
        self.whole = self._evaluator.evaluate(methods, progress)
        self._narrow(self.within if len(self.within.rows(self.whole)) else MentionFilter())
        return self.evaluation

    def narrow(self, by: str | None = None, value: str = "") -> Evaluation:
        """Look at one slice, such as `narrow("how", "blind")`, or again at all the gold."""
        if by is not None and by not in SLICES:
            raise DeskError(f"There is no slicing by “{by}”. Choose from {', '.join(SLICES)}.")
        if by is not None and value not in (values := Levels(self.whole.attributes[by]).names):
            raise DeskError(f"No gold has {by} “{value}”. It has: {', '.join(values) or 'nothing'}.")
        self._narrow(MentionFilter(slice=(by, value) if by else None))
        return self.evaluation

    def _narrow(self, within: MentionFilter) -> None:
        self.within, self.evaluation, self._summary, self._curves = within, self.whole, None, None
        if within.slice:
            self.evaluation = replace(
                self.whole.where(within.rows(self.whole)), scope=within.title(self.whole)
            )

    @property
    def summary(self) -> Summary:
        self._summary = self._summary or summarise(self.evaluation)
        return self._summary

    def curves(self, progress: Progress = silent) -> Curves:
        self._curves = self._curves or learning_curves(self._evaluator, self.whole, self.within, progress)
        return self._curves

    def _check_systems(self) -> None:
        known = predictions.systems(self.desk.project)
        for spec in set(self.methods) - set(self.desk.settings.columns):
            if registry.name_of(spec) == registry.IMPORTED and registry.settings_of(spec).system not in known:
                raise DeskError(
                    f"{spec}: the project has no such predictions. It has: {', '.join(known) or 'none'}."
                )

    def _read_gold(self, progress: Progress) -> None:
        desk = self.desk
        versions, imports = desk.lists.term_versions(), desk.project.live()
        sizes = {row.term: row.mentions for row in desk.lists.terms() if row.open < row.mentions}
        changed = {t for t in sizes.keys() | self._sizes.keys() if versions.get(t) != self._versions.get(t)}
        by_term = defaultdict(list)
        for state in self._answered(changed, progress):
            by_term[state.mention.term].append(state)
        for term in changed:
            gold = [Answer(s.mention, s.gold) for s in by_term[term] if s.gold]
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
            for count, state in enumerate(self.desk.lists.answered(term)):
                if not count % 500:
                    progress("Reading the gold", count, 0)
                yield state
