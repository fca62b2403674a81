"""A kept evaluation, and the comparison of two."""

from __future__ import annotations

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.paired import STEPS, holm, sign_flip_p
from wsd_desk.tables import Cell, Column, Estimate, Table

MAX_BYTES = 1 << 27


@dataclass(frozen=True, slots=True)
class Kept:
    """One method's result in a run."""

    spec: str
    """With every setting written out, so that it means the same if a default changes."""
    accuracy: float
    low: float
    high: float
    macro_accuracy: float
    coverage: float
    credit: str
    """Of each document, from `packed_credit`."""


@dataclass(frozen=True)
class Run:
    """Results with all that they depend on. Each `*_state` is a fingerprint."""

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
    searches_state: str
    """Of the searches of PubMed that `aec` has kept."""
    last_entry: str
    """The id of the project's latest change."""
    methods: Mapping[str, Kept]

    def conditions(self) -> dict[str, str]:
        return {
            "Gold": f"{self.mentions:,} mentions ({self.gold_state})",
            "Vocabulary": f"{self.vocabulary} ({self.vocabulary_state[:16]})",
            "Background": f"{self.background} ({self.background_state[:16]})",
            "PubMed searches": self.searches_state or "none",
            "Folds": str(self.folds),
            "Seed": str(self.seed),
            "WSD Desk": self.version,
        }

    def results(self) -> Table:
        rows = [
            (m, Estimate(k.accuracy, k.low, k.high), k.macro_accuracy, k.coverage)
            for m, k in self.methods.items()
        ]
        note = "; ".join(f"{what}: {value}" for what, value in self.conditions().items())
        return Table(self.name, ["Method", "Accuracy", "Macro accuracy", "Coverage"], rows, note)

    def table(self) -> Table:
        methods = [(method, kept.spec) for method, kept in self.methods.items() if ":" in kept.spec]
        rows = [("Evaluated", self.when), *self.conditions().items()]
        return Table(
            "Settings",
            ["What", "Value"],
            rows + [(m, spec.split(":", 1)[1].replace(":", ", ")) for m, spec in methods],
        )


def packed_credit(evaluation: Evaluation, method: str) -> str:
    steps = np.rint(evaluation.documents.sums(evaluation.credit(method)) * STEPS).astype("<i4")
    return b64encode(zlib.compress(steps.tobytes())).decode()


def _differences(a: Kept, b: Kept) -> np.ndarray:
    try:
        first, second = (
            np.frombuffer(zlib.decompressobj().decompress(b64decode(kept.credit), MAX_BYTES), "<i4")
            for kept in (a, b)
        )
        return (second - first) / STEPS
    except (ValueError, zlib.error) as error:
        raise DeskError(f"A kept run is damaged ({error}). Remove it.") from error


def runs_table(runs: Sequence[Run]) -> Table:
    rows: list[Sequence[Cell]] = []
    for run in runs:
        best = max(run.methods, key=lambda method: run.methods[method].accuracy)
        when = run.when[:16].replace("T", " ")
        rows.append(
            (
                run.name,
                when,
                run.mentions,
                run.vocabulary,
                run.background,
                run.folds,
                run.seed,
                best,
                run.methods[best].accuracy,
            )
        )
    headings = [
        "Run",
        "When (UTC)",
        "Mentions",
        "Vocabulary",
        "Background",
        "Folds",
        "Seed",
        "Best",
        "Accuracy",
    ]
    return Table("Kept runs", headings, rows)


def compare(a: Run, b: Run) -> Table:
    """Method by method. If the gold is the same, with paired tests."""
    pairs = _paired_methods(list(a.methods), list(b.methods))
    both = [(x, y) for x, y in pairs if x and y]
    tested = both if a.gold_state == b.gold_state else []
    p_values = dict(
        zip(
            tested,
            holm([sign_flip_p(_differences(a.methods[x], b.methods[y])) for x, y in tested]),
            strict=True,
        )
    )
    rows: list[Sequence[Cell]] = []
    for x, y in pairs:
        first, second = a.methods.get(x), b.methods.get(y)
        estimates = (
            Estimate(kept.accuracy, kept.low, kept.high) if kept else None for kept in (first, second)
        )
        change = second.accuracy - first.accuracy if first and second else None
        rows.append(
            (" → ".join(dict.fromkeys(filter(None, (x, y)))), *estimates, change, p_values.get((x, y)))
        )
    columns: list[Column | str] = [
        "Method",
        a.name,
        b.name,
        Column("Change", "+.3f"),
        Column("Corrected p", "p"),
    ]
    return Table(f"Accuracy in “{a.name}” and “{b.name}”", columns, rows, " ".join(_what_differs(a, b)))


def same_results(a: Run, b: Run) -> bool:
    """Whether every method earned the same credit in every document."""
    return (
        a.gold_state == b.gold_state
        and a.methods.keys() == b.methods.keys()
        and not any(_differences(kept, b.methods[method]).any() for method, kept in a.methods.items())
    )


def _paired_methods(first: list[str], second: list[str]) -> list[tuple[str, str]]:
    """Each method with itself, or else with the same method under other settings, or else with nothing."""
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
