"""A run is an evaluation that was kept, to be compared with another or repeated."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.intervals import STEPS, holm, sign_flip_p
from wsd_desk.tables import Cell, Column, Estimate, Table

FORMAT = 1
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
    references: str = ""  # the name and state of each

    def conditions(self) -> dict[str, str]:
        return {
            "Gold": f"{self.mentions:,} mentions ({self.gold_state})",
            "Vocabulary": f"{self.vocabulary} ({self.vocabulary_state[:16]})",
            "Background": f"{self.background} ({self.background_state[:16]})",
            "PubMed searches": self.searches_state or "none",
            "Reference gold": self.references or "none",
            "Folds": str(self.folds),
            "Seed": str(self.seed),
            "WSD Desk": self.version,
        }

    def results(self) -> Table:
        rows = [(m, k.estimate, k.macro_accuracy, k.coverage) for m, k in self.methods.items()]
        note = "; ".join(f"{what}: {value}" for what, value in self.conditions().items())
        return Table(self.name, ["Method", "Accuracy", "Macro accuracy", "Coverage"], rows, note)

    def settings(self) -> Table:
        specs = {method: kept.spec.split(":")[1:] for method, kept in self.methods.items()}
        methods = [(method, ", ".join(settings)) for method, settings in specs.items() if settings]
        rows = [("Evaluated", self.when), *self.conditions().items(), *methods]
        return Table("Settings", ["What", "Value"], rows)


@dataclass(frozen=True)
class UnreadableRun:
    """This stands for a run that can only be listed and removed. `problem` completes "It is …"."""

    name: str
    problem: str


def read_run(stored: Any, fallback_name: str) -> Run | UnreadableRun:
    """Make a run from its stored form, whatever that has become."""
    values = {"references": "", **stored} if isinstance(stored, dict) else {}  # older runs had none
    version, name = values.pop("format", None), values.get("name")
    if version == FORMAT and _has_fields(values, Run):
        methods = values["methods"]
        if methods and all(_has_fields(result, MethodResult) for result in methods.values()):
            values["methods"] = {spec: MethodResult(**result) for spec, result in methods.items()}
            return Run(**values)
    problem = "from a newer WSD Desk" if isinstance(version, int) and version > FORMAT else "damaged"
    return UnreadableRun(name if isinstance(name, str) and name else fallback_name, problem)


def _has_fields(values: Any, record: type) -> bool:
    types: dict[Any, Any] = {str: str, int: int, float: (int, float)}
    wanted = {field.name: types.get(field.type, dict) for field in fields(record)}
    if not isinstance(values, dict) or values.keys() != wanted.keys():
        return False
    return all(isinstance(values[name], type_) for name, type_ in wanted.items())


def packed_credit(evaluation: Evaluation, method: str) -> str:
    steps = np.rint(evaluation.documents.sums(evaluation.credit(method)) * STEPS).astype("<i4")
    return b64encode(zlib.compress(steps.tobytes())).decode()


def _differences(a: MethodResult, b: MethodResult) -> np.ndarray:
    try:
        first, second = (
            np.frombuffer(zlib.decompressobj().decompress(b64decode(kept.credit), MAX_BYTES), "<i4")
            for kept in (a, b)
        )
        return (second - first) / STEPS
    except (ValueError, zlib.error) as error:
        raise DeskError(f"A kept run is damaged ({error}). Remove it.") from error


def runs_table(runs: Iterable[Run | UnreadableRun]) -> Table:
    """List runs, each with its most accurate method."""
    rows: list[Sequence[Cell]] = []
    for run in runs:
        if isinstance(run, UnreadableRun):
            rows.append((run.name, run.problem, *[None] * 7))
            continue
        best = max(run.methods, key=lambda method: run.methods[method].accuracy)
        setup = run.mentions, run.vocabulary, run.background, run.folds, run.seed
        rows.append((run.name, run.when[:16].replace("T", " "), *setup, best, run.methods[best].accuracy))
    conditions = "Mentions", "Vocabulary", "Background", "Folds", "Seed"
    return Table("Kept runs", ("Run", "When (UTC)", *conditions, "Best", "Accuracy"), rows)


def compare(a: Run, b: Run) -> Table:
    """Compare two runs method by method, with paired tests if their gold is the same."""
    pairs = _paired_methods(list(a.methods), list(b.methods))
    tested = [(x, y) for x, y in pairs if x and y and a.gold_state == b.gold_state]
    corrected = holm([sign_flip_p(_differences(a.methods[x], b.methods[y])) for x, y in tested])
    p_values = dict(zip(tested, corrected, strict=True))
    rows: list[Sequence[Cell]] = []
    for x, y in pairs:
        first, second = a.methods.get(x), b.methods.get(y)
        estimates = (kept.estimate if kept else None for kept in (first, second))
        change = second.accuracy - first.accuracy if first and second else None
        label = " → ".join(dict.fromkeys(filter(None, (x, y))))
        rows.append((label, *estimates, change, p_values.get((x, y))))
    columns = "Method", a.name, b.name, Column("Change", "+.3f"), Column("Corrected p", "p")
    return Table(f"Accuracy in “{a.name}” and “{b.name}”", columns, rows, " ".join(_what_differs(a, b)))


def same_results(a: Run, b: Run) -> bool:
    """Tell whether every method earned the same credit in every document."""
    return (
        a.gold_state == b.gold_state
        and a.methods.keys() == b.methods.keys()
        and not any(_differences(kept, b.methods[method]).any() for method, kept in a.methods.items())
    )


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
    said = said or ["Gold, vocabulary, background, folds and seed are the same."]
    return [*said, "The results are identical."] if same_results(a, b) else said
