"""A run is an evaluation that was kept, to be compared with another or repeated."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.evaluation.linking.metrics import MEASURES, TESTED, Totals, lead, totals
from wsd_desk.evaluation.linking.summary import LinkingSummary
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.intervals import STEPS, holm, sign_flip_p
from wsd_desk.phrases import counted
from wsd_desk.tables import Cell, Column, Estimate, Table

T = TypeVar("T")

FORMAT = 2
_ADDED: dict[str, Any] = {
    "references": "",
    "linking": {},
    "linking_state": "",
    "linked_mentions": 0,
    "test": "",
    "test_entry": "",
    "training_state": "",
    "language_model": "",
}
"""Runs of the first format lack these."""
MAX_BYTES = 1 << 27


@dataclass(frozen=True, slots=True)
class MethodResult:
    spec: str  # with every setting written out, so that it means the same if a default changes
    accuracy: float
    low: float
    high: float
    macro_accuracy: float
    coverage: float
    credit: str  # of each document, from `packed_credit`

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.accuracy, self.low, self.high)


@dataclass(frozen=True, slots=True)
class LinkedFigure:
    """This is one measure of one method's linking, with its `Totals` in each document, packed."""

    value: float
    low: float
    high: float
    credit: str
    rows: str

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)

    @property
    def totals(self) -> Totals:
        return Totals(_unpacked(self.credit), _unpacked(self.rows))


@dataclass(frozen=True, slots=True)
class LinkedResult:
    spec: str
    figures: Mapping[str, LinkedFigure]  # of those of `TESTED` that it has


@dataclass(frozen=True)
class Run:
    """A run holds results with all that they depend on. Each `*_state` is a fingerprint."""

    name: str
    when: str
    version: str
    folds: int
    seed: int
    mentions: int
    gold_state: str
    vocabulary: str
    vocabulary_state: str
    background: str
    background_state: str
    searches_state: str  # of the searches of PubMed that `aec` has kept
    last_entry: str  # the id of the project's latest change
    methods: Mapping[str, MethodResult]
    references: str  # the name and state of each
    linking: Mapping[str, LinkedResult]
    linking_state: str  # of all the gold
    linked_mentions: int
    test: str  # the path of the test set from the project's folder, if there is one
    test_entry: str
    training_state: str
    language_model: str

    def conditions(self) -> dict[str, str]:
        return {
            "Gold": f"{counted(self.mentions, 'mention')} ({self.gold_state})",
            "Gold for linking": f"{counted(self.linked_mentions, 'mention')} ({self.linking_state})"
            if self.linking
            else "none",
            "Test set": self.test or "none",
            "Training gold": self.training_state or "the other folds",
            "Vocabulary": f"{self.vocabulary} ({self.vocabulary_state[:16]})",
            "Background": f"{self.background} ({self.background_state[:16]})",
            "PubMed searches": self.searches_state or "none",
            "Reference gold": self.references or "none",
            "Language model": self.language_model or "none",
            "Folds": str(self.folds),
            "Seed": str(self.seed),
            "WSD Desk": self.version,
        }

    def results(self, title_of: Callable[[str], str] = str) -> Table:
        keys = [key for key in TESTED if any(key in kept.figures for kept in self.linking.values())]
        rows: list[Sequence[Cell]] = []
        for method in dict.fromkeys([*self.methods, *self.linking]):
            own, linked = self.methods.get(method), self.linked(method)
            choice = (own.estimate, own.macro_accuracy, own.coverage) if own else (None,) * 3
            rows.append(
                (title_of(method), *choice, *(linked[k].estimate if k in linked else None for k in keys))
            )
        note = "; ".join(f"{what}: {value}" for what, value in self.conditions().items())
        headings = "Method", "Accuracy", "Macro accuracy", "Coverage", *(MEASURES[key].title for key in keys)
        return Table(self.name, headings, rows, note)

    def linked(self, method: str) -> Mapping[str, LinkedFigure]:
        return self.linking[method].figures if method in self.linking else {}

    def settings(self) -> Table:
        specs = {m: kept.spec for results in (self.methods, self.linking) for m, kept in results.items()}
        methods = [(method, ", ".join(spec.split(":")[1:])) for method, spec in specs.items() if ":" in spec]
        rows = [("Evaluated", self.when), *self.conditions().items(), *methods]
        return Table("Settings", ["What", "Value"], rows)


@dataclass(frozen=True)
class UnreadableRun:
    """This stands for a run that can only be listed and removed. `problem` completes "It is …"."""

    name: str
    problem: str


def read_run(stored: Any, fallback_name: str) -> Run | UnreadableRun:
    """Make a run from its stored form, whatever that has become."""
    values = _ADDED | stored if isinstance(stored, dict) else {}
    version, name = values.pop("format", None), values.get("name")
    with suppress(TypeError):
        run = _record(Run, values)
        methods = {spec: _record(MethodResult, kept) for spec, kept in run.methods.items()}
        linking = {spec: _record(LinkedResult, kept) for spec, kept in run.linking.items()}
        for spec, kept in linking.items():
            figures = {key: _record(LinkedFigure, figure) for key, figure in kept.figures.items()}
            linking[spec] = replace(kept, figures=figures)
        if version in (1, FORMAT) and bool(methods) == bool(run.mentions) and (methods or linking):
            return replace(run, methods=methods, linking=linking)
    problem = "from a newer WSD Desk" if isinstance(version, int) and version > FORMAT else "damaged"
    return UnreadableRun(name if isinstance(name, str) and name else fallback_name, problem)


def _record(kind: type[T], values: Any) -> T:
    """Make a record, or raise a `TypeError` unless the values are exactly its fields."""
    record: Any = kind(**values)
    types: dict[Any, Any] = {str: str, int: int, float: (int, float)}
    if not all(isinstance(values[each.name], types.get(each.type, dict)) for each in fields(record)):
        raise TypeError(kind)
    return record


def packed_credit(evaluation: Evaluation, method: str) -> str:
    return _packed(evaluation.documents.sums(evaluation.credit(method)))


def linked_figures(linking: LinkingSummary, method: str) -> dict[str, LinkedFigure]:
    """Return what is kept of one method's linking."""
    return {
        key: LinkedFigure(*estimate, *map(_packed, totals(linking.evaluation, method, key)))
        for key in TESTED
        if (estimate := linking.figures[method][key])
    }


def _packed(sums: np.ndarray) -> str:
    return b64encode(zlib.compress(np.rint(sums * STEPS).astype("<i4").tobytes())).decode()


def _unpacked(text: str) -> np.ndarray:
    return np.frombuffer(zlib.decompressobj().decompress(b64decode(text), MAX_BYTES), "<i4") / STEPS


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (ValueError, ZeroDivisionError, zlib.error) as error:
        raise DeskError(f"A kept run is damaged ({error}). Remove it.") from error


def _differences(a: MethodResult, b: MethodResult) -> np.ndarray:
    return _unpacked(b.credit) - _unpacked(a.credit)


def runs_table(runs: Iterable[Run | UnreadableRun], title_of: Callable[[str], str] = str) -> Table:
    """List runs, each with its most accurate method, and the one that links best."""
    rows: list[Sequence[Cell]] = []
    for run in runs:
        if isinstance(run, UnreadableRun):
            rows.append((run.name, run.problem, *[None] * 11))
            continue
        best = max(run.methods, key=lambda method: run.methods[method].accuracy, default=None)
        choice = (title_of(best), run.methods[best].accuracy) if best else (None, None)
        setup = run.mentions, run.vocabulary, run.background, run.folds, run.seed, run.test or None
        rows.append(
            (run.name, run.when[:16].replace("T", " "), *setup, *choice, *_best_linking(run, title_of))
        )
    conditions = "Mentions", "Vocabulary", "Background", "Folds", "Seed", "Test set"
    figures = "Best choice", "Accuracy", "Best linking", "Accuracy at 1", "F1"
    return Table("Kept runs", ("Run", "When (UTC)", *conditions, *figures), rows)


def _best_linking(run: Run, title_of: Callable[[str], str]) -> tuple[Cell, Cell, Cell]:
    """Give the method with the best F1, or else accuracy at 1, and both its figures."""

    def value(method: str, key: str) -> float | None:
        return figure.value if (figure := run.linked(method).get(key)) else None

    if not run.linking:
        return None, None, None
    best = max(run.linking, key=lambda m: (value(m, "f1") or 0, value(m, "accuracy_at_1") or 0))
    return title_of(best), value(best, "accuracy_at_1"), value(best, "f1")


def compare(a: Run, b: Run, title_of: Callable[[str], str] = str) -> Table:
    """Compare two runs method by method, with paired tests if their gold is the same."""

    def choice(x: str, y: str) -> float:
        return sign_flip_p(_differences(a.methods[x], b.methods[y]))

    def linked(key: str, x: str, y: str) -> float:
        return lead(b.linked(y)[key].totals, a.linked(x)[key].totals)[1]

    with _unpacking():
        before, after = ({m: kept.estimate for m, kept in run.methods.items()} for run in (a, b))
        rows = _changes(before, after, choice if a.gold_state == b.gold_state else None, title_of, "")
        for key in TESTED:
            before, after = (
                {m: run.linked(m)[key].estimate for m in run.linking if key in run.linked(m)}
                for run in (a, b)
            )
            test = partial(linked, key) if a.linking_state == b.linking_state else None
            rows += _changes(before, after, test, title_of, f" · {MEASURES[key].title}")
    columns = "Method", a.name, b.name, Column("Change", "+.3f"), Column("Corrected p", "p")
    what = "Accuracy and linking" if a.linking or b.linking else "Accuracy"
    return Table(f"{what} in “{a.name}” and “{b.name}”", columns, rows, " ".join(_what_differs(a, b)))


def _changes(
    before: Mapping[str, Estimate],
    after: Mapping[str, Estimate],
    test: Callable[[str, str], float] | None,
    title_of: Callable[[str], str],
    measure: str,
) -> list[Sequence[Cell]]:
    """Make a row for each method's change in one measure, with Holm's correction for them all."""
    pairs = _paired_methods(list(before), list(after))
    tested = {(x, y): test(x, y) for x, y in pairs if x and y and test}
    p_values = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [
        (
            " → ".join(dict.fromkeys(map(title_of, filter(None, (x, y))))) + measure,
            before.get(x),
            after.get(y),
            after[y].value - before[x].value if x and y else None,
            p_values.get((x, y)),
        )
        for x, y in pairs
    ]


def same_results(a: Run, b: Run) -> bool:
    """Tell whether every method earned the same credit in every document."""

    def credits(run: Run) -> dict[object, list[float]]:
        packed: dict[object, str] = {method: kept.credit for method, kept in run.methods.items()}
        for method in run.linking:
            for key, figure in run.linked(method).items():
                packed |= {(method, key): figure.credit, (method, key, "rows"): figure.rows}
        return {key: _unpacked(text).tolist() for key, text in packed.items()}

    with _unpacking():
        return (a.gold_state, a.linking_state, credits(a)) == (b.gold_state, b.linking_state, credits(b))


def _paired_methods(first: list[str], second: list[str]) -> list[tuple[str, str]]:
    """Pair each method with itself, or else with the same method under other settings, or else with nothing."""
    unpaired, pairs = [method for method in second if method not in first], []
    for method in first:
        alike = [other for other in unpaired if other.partition(":")[0] == method.partition(":")[0]]
        if method in second or not alike:
            pairs.append((method, method if method in second else ""))
        else:
            pairs.append((method, unpaired.pop(unpaired.index(alike[0]))))
    return pairs + [("", method) for method in unpaired]


def _what_differs(a: Run, b: Run) -> list[str]:
    before, after = a.conditions(), b.conditions()
    said = [f"{what}: {before[what]} → {after[what]}." for what in before if before[what] != after[what]]
    if a.gold_state != b.gold_state:
        return [*said, "The gold differs, so there is no paired test."]
    if a.linking and b.linking and a.linking_state != b.linking_state:
        return [*said, "The gold for linking differs, so that has no paired test."]
    said = said or ["Gold, vocabulary, background, folds and seed are the same."]
    return [*said, "The results are identical."] if same_results(a, b) else said
