"""A study evaluates methods on a project's gold, and keeps up with its changes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from wsd_desk.arguments import checked
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating.choosing import chosen_methods, default_linkers, is_imported
from wsd_desk.desk.evaluating.linking import FoldLinker, imported_answers
from wsd_desk.desk.evaluating.parallel import TermWorkers, link_in_parallel
from wsd_desk.desk.evaluating.sources import StudySources
from wsd_desk.desk.evaluating.turns import turns
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.evaluation.attributes import SLICES
from wsd_desk.evaluation.evaluator import Curves, Evaluator, learning_curves, unreferenced
from wsd_desk.evaluation.linking.judging import Judge
from wsd_desk.evaluation.linking.results import LinkFilter, LinkingEvaluation
from wsd_desk.evaluation.linking.summary import LinkingSummary
from wsd_desk.evaluation.linking.tabulate import links_in_context
from wsd_desk.evaluation.report.summary import Summary, mentions_in_context
from wsd_desk.evaluation.report.tabulate import slices_of
from wsd_desk.evaluation.results import BASELINE, FOLDS, SEED, Evaluation, Levels, MentionFilter
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.iterables import as_tuple, grouped
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge_based.aec import kept
from wsd_desk.methods.llm import server
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Answer, Mention
from wsd_desk.tables import Table

MAX_LISTED = 2000
_JUDGING = "Scoring all the gold"
_FEW_TERMS = 10  # up to which reading term by term is quicker than reading all the gold


class MentionListing(NamedTuple):
    """A listing has a table of mentions in context, the mention of each row, and the name of their filter."""

    table: Table
    mentions: list[Mention]
    name: str


class Study:
    """A study is an evaluation that keeps up with a project. Call `refresh` first, and after any change.

    With another project as its `test` set, methods learn from this project's gold and are scored on that one's.
    `linking` names the methods that are scored on all the gold, or is False for none. By default they are
    `methods`, if any are named, and otherwise that of `annotate`, imported systems and plug-ins that link. A slow
    method is among them only if `linking` names it, since that has many times as many mentions.
    """

    last_entries: tuple[
        str, str
    ]  # the ids of the latest changes that it has seen, to the project and the test set

    @checked
    def __init__(
        self,
        desk: Desk,
        methods: Sequence[str] = (),
        *,
        test: Desk | Path | str | None = None,
        linking: bool | Sequence[str] = True,
        folds: int = FOLDS,
        seed: int = SEED,
    ) -> None:
        self.desk, self.folds, self.seed = desk, folds, seed
        self.sources = StudySources(desk, test)
        self.methods: Sequence[str] = as_tuple(methods)
        self.linked: bool | Sequence[str] = linking if isinstance(linking, bool) else as_tuple(linking)
        self.title_of: Callable[[str], str] = str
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
        self._linker: FoldLinker | None = None
        self._linking: LinkingSummary | None = None
        self._workers: tuple[object, TermWorkers] | None = None  # with what they were started for

    def close(self) -> None:
        """Close the test set, if there is one, and end any worker processes."""
        self.end_workers()
        self.sources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def test(self) -> Desk | None:
        """This is the test set, if there is one."""
        return self.sources.scored if self.sources.test else None

    def term(self, typed: str) -> str:
        """Give the term of the scored gold that a user means."""
        return self.sources.scored.term(typed)

    def warnings(self) -> list[str]:
        """Say what this computer lacks of the project's resources, and how a test set differs in them."""
        return [*self.desk.warnings(), *(self.sources.test.warnings() if self.sources.test else ())]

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

    def refresh(
        self, progress: Progress = silent, *, parallel: bool = False, wait: bool = True
    ) -> Evaluation:
        """Recompute the terms that changed.

        `parallel` shares a large evaluation among processes, which import the calling script. Without `wait`,
        a slow method is left out unless all its answers are there already.
        """
        methods = self._follow(progress)
        try:
            self.end_workers()
            if parallel:
                self._share([methods], methods, progress)
        finally:
            self.end_workers()
        return self._evaluate(methods, progress, wait)

    def take_turn(self, progress: Progress, *, advance: bool) -> list[str]:
        """Refresh with only the methods that have little to do and, with `advance`, those whose turn is next.

        Return those that are left for later turns, in order. Worker processes go on with them meanwhile.
        """
        methods = self._follow(progress)
        later = turns(self._evaluator.pending([spec for spec in methods if not registry.is_slow(spec)]))
        if later and advance:
            self._share(later, later[0], progress)
        waiting = [spec for turn in later[advance:] for spec in turn]
        if not waiting:
            self.end_workers()
        self._evaluate([spec for spec in methods if spec not in waiting], progress, False)
        return waiting

    def _share(self, work: Sequence[Sequence[str]], wanted: Sequence[str], progress: Progress) -> None:
        basis = self._evaluator, self.last_entries, tuple(self.methods), self.folds, self.seed
        if not self._workers or self._workers[0] != basis:
            self.end_workers()
            self._workers = basis, TermWorkers(self.sources, self._evaluator, work)
        try:
            self._workers[1].score(wanted, progress)
        except BaseException as error:
            if not isinstance(error, Cancelled):  # a quick request may have come between
                self.end_workers()
            raise

    def end_workers(self) -> None:
        """End the processes that `take_turn` has left at work. What they have handed in is kept."""
        if self._workers:
            self._workers[1].close()
            self._workers = None

    def _follow(self, progress: Progress) -> list[str]:
        """Give the evaluator the gold as it now is, and return the methods."""
        desk, sources = self.desk, self.sources
        self.last_entries = desk.project.last_entry()[1], sources.scored.project.last_entry()[1]
        desk.refresh(progress)
        sources.scored.refresh(progress)
        methods = chosen_methods(desk, self.methods, self.test)
        basis = desk.vocabulary, desk.background, desk.references, kept.state(), server.state()
        if basis != self._basis:
            self._evaluator = Evaluator(
                sources.knowledge(),
                folds=self.folds,
                seed=self.seed,
                peers=sources.peers,
                documents=sources.documents,
                title_of=self.title_of,
            )
            self._basis, self._versions = basis, {}
        self._evaluator.divide(self.folds, self.seed)
        if sources.test:
            self._evaluator.set_training(sources.test.training(progress))
        self._read_gold(progress)
        self._linking = None
        return methods

    def _evaluate(self, methods: Sequence[str], progress: Progress, wait: bool) -> Evaluation:
        whole = self._evaluator.evaluate(methods, progress, wait=wait)
        linked = () if isinstance(self.linked, bool) else self.linked
        is_asked = not all(map(registry.unasked, [*whole.methods, *linked]))
        self._whole = replace(whole, language_model=server.model_name()) if is_asked else whole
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

    def linking_methods(self) -> list[str]:
        """List the methods that are scored on all the gold. The baseline is added unless `linking` named them."""
        if self.linked is True:
            given = self.methods or default_linkers(self.desk, self.whole.methods)
            return [
                spec for spec in chosen_methods(self.desk, given, self.test) if not registry.is_slow(spec)
            ]
        named = self.linked or ()
        specs = chosen_methods(self.desk, named, self.test) if named else []
        return [spec for spec in specs if spec != BASELINE or BASELINE in map(registry.name_of, named)]

    def linking(
        self, progress: Progress = silent, *, from_text: bool = True, parallel: bool = False
    ) -> LinkingSummary | None:
        """Score linking on all the gold, whatever the slice, unless no method is to be scored so.

        The work is done again only when the gold has changed. Without `from_text`, that on the finished documents
        is left for a later call. `parallel` is as for `refresh`.
        """
        _ = self.whole  # which raises before the first refresh
        known = self._linking.evaluation if self._linking else None
        if self.linked and (known is None or (from_text and known.finished and not known.found)):
            self._linking = LinkingSummary(self._link(progress, from_text, parallel))
        return self._linking

    def mentions(self, wanted: MentionFilter | LinkFilter, progress: Progress = silent) -> MentionListing:
        """List the mentions behind a cell or a point, up to `MAX_LISTED` of them."""
        if isinstance(wanted, LinkFilter):
            return self._links(wanted, progress)
        evaluation = self.evaluation
        if wanted.max_labels is not None:
            evaluation = self.curves(progress).points[wanted.max_labels or None]
        rows, name = wanted.rows(evaluation), wanted.title(evaluation)
        title, rows = _title(name, len(rows), bool(wanted.method and not wanted.versus)), rows[:MAX_LISTED]
        table = mentions_in_context(evaluation, rows, wanted.methods or self.summary.methods, title)
        return MentionListing(table, [answer.mention for answer in evaluation.answers[rows]], name)

    def _links(self, wanted: LinkFilter, progress: Progress) -> MentionListing:
        linking = self.linking(progress, from_text=bool(wanted.from_text))
        if not (linking and wanted.method):
            raise DeskError("A `LinkFilter` needs a method, and a study that scores linking.")
        linking.require(*wanted.methods)
        evaluation = linking.evaluation
        rows, name = wanted.rows(evaluation), wanted.title(evaluation)
        title, rows = (
            _title(name, len(rows), not (wanted.versus or wanted.error or wanted.only == "error")),
            rows[:MAX_LISTED],
        )
        mentions = evaluation.rows(wanted.method, bool(wanted.from_text))["mention"][rows].tolist()
        return MentionListing(links_in_context(evaluation, wanted, rows, title), mentions, name)

    def _link(self, progress: Progress, from_text: bool, parallel: bool) -> LinkingEvaluation:
        evaluator, scope, specs = self._evaluator, self.sources.scope(), self.linking_methods()
        fingerprint, folds = evaluator.document_folds()
        progress(_JUDGING, 0, 0)
        knowledge = folds[0].taught.knowledge if folds else self.sources.knowledge()
        judge = Judge(
            folds, evaluator.answers(), knowledge, evaluator.counted_pmids, self.sources.scored.is_blind
        )
        progress(_JUDGING, 0, 0)
        if not (linker := self._linker) or linker.folds is not folds or linker.scope != scope:
            linker = self._linker = FoldLinker(
                folds, scope, evaluator.counted_pmids, save=bool(self.sources.test)
            )
        rows: dict[bool, dict[str, np.ndarray]] = {False: {}, True: {}}
        if judge.own_lists:
            choice = evaluator.evaluate(specs, progress)
            rows[False] = {spec: judge.chosen(choice, spec) for spec in specs}
        else:
            own = [spec for spec in specs if not is_imported(spec)]
            from_text = from_text or not any(linker.due(fold, own, True) for fold in range(len(folds)))
            stages = (False, True) if from_text and judge.finished else (False,)
            if parallel:
                link_in_parallel(self.sources, linker, own, progress)
            for stage in stages:
                linker.run(own, stage, progress)
            for spec in (spec for spec in specs if spec not in linker.failures):
                progress(_JUDGING, 0, 0)
                said = imported_answers(spec, folds, self.sources) if is_imported(spec) else None
                for stage in stages:
                    answers = said[stage] if said else linker.answers[spec, stage]
                    rows[stage][spec] = judge.found(answers) if stage else judge.given(answers)
        return LinkingEvaluation(
            rows[False],
            rows[True],
            documents=judge.documents,
            finished=judge.finished,
            fingerprint=fingerprint,
            folds=self.folds,
            seed=self.seed,
            training=self.whole.training,
            own_lists=judge.own_lists,
            in_background=judge.left_out,
            reference_overlap=len(unreferenced(knowledge)),
            failures={spec: why for spec, why in linker.failures.items() if spec in specs},
            imported=frozenset(filter(is_imported, specs)),
            name_of=cache(evaluator.name),
            title_of=self.title_of,
        )

    def _read_gold(self, progress: Progress) -> None:
        desk, test = self.sources.scored, self.sources.test
        versions, imports = desk.lists.term_versions(), desk.project.live()
        sizes = {row.term: row.mentions for row in desk.lists.terms() if row.open < row.mentions}
        changed = {t for t in sizes.keys() | self._sizes.keys() if versions.get(t) != self._versions.get(t)}
        by_term = grouped((answer.mention.term, answer) for answer in self._gold(changed, progress))
        unsettled = desk.lists.unsettled()
        for term in changed:
            gold = by_term.get(term, [])
            self._evaluator.set_term(term, map(test.answer, gold) if test else gold, unsettled.get(term, ()))
        self._evaluator.forget(
            lambda term, method: (
                sizes.get(term) != self._sizes.get(term)  # methods prepare on its mentions
                or (imports != self._imports and is_imported(method))
            )
        )
        self._versions, self._sizes, self._imports = versions, sizes, imports

    def _gold(self, terms: Iterable[str], progress: Progress) -> Iterator[Answer]:
        terms = list(terms)
        for term in terms if len(terms) <= _FEW_TERMS else [None]:
            for count, answer in enumerate(self.sources.scored.gold(term)):
                if not count % 500:
                    progress("Reading the gold", count, 0)
                yield answer


def _title(name: str, size: int, errors_first: bool) -> str:
    shown = f"the first {MAX_LISTED:,} of " if size > MAX_LISTED else ""
    return f"{name}: {shown}{counted(size, 'mention')}{', errors first' if errors_first else ''}"


def require_study(given: object) -> None:
    """Refuse what is not a `Study`, such as the result of `evaluate`, which no longer knows its project."""
    if not isinstance(given, Study):
        raise DeskError(f"This takes a `Study(desk, methods)`, not {type(given).__name__}.")


def require_gold(study: Study) -> None:
    """Raise a `DeskError` that says why, if neither the choice among candidates nor linking has any gold."""
    if not ((linking := study.linking()) and linking.is_distinct):
        study.summary.require_gold()
