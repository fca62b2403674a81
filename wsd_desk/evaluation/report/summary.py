"""An evaluation as it is told: figures, statements and tables, as text or JSON."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from wsd_desk.evaluation.attributes import JDI_SET
from wsd_desk.evaluation.gold import LEFT_OUT
from wsd_desk.evaluation.report import statements, tabulate
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.metrics import Metrics, compute_metrics
from wsd_desk.tables import Table


@dataclass(frozen=True)
class Summary:
    headline: str
    cautions: list[str]
    notes: list[str]
    figures: Metrics
    tables: dict[str, Table]
    """`methods`, `terms`, `comparisons` and `slices`."""


def summarise(evaluation: Evaluation) -> Summary:
    metrics = compute_metrics(evaluation)
    methods = list(metrics.methods)
    tables = {
        "methods": tabulate.methods_table(metrics),
        "terms": tabulate.terms_table(evaluation, methods),
        "comparisons": tabulate.comparisons_table(metrics),
        "slices": tabulate.slices_table(evaluation, methods),
    }
    cautions, notes = statements.cautions(evaluation, metrics), statements.notes(evaluation, metrics)
    return Summary(statements.headline(evaluation), cautions, notes, metrics, tables)


def as_json(evaluation: Evaluation, summary: Summary) -> dict[str, Any]:
    """The object that `evaluate --json` prints."""
    methods = list(summary.figures.methods)
    return {
        "mentions": len(evaluation),
        "methods": {method: asdict(metrics) for method, metrics in summary.figures.methods.items()},
        "documents": len(evaluation.documents),
        "left_out": {reason: evaluation.left_out[reason] for reason in LEFT_OUT},
        "candidate_recall": evaluation.candidate_recall,
        "background_overlap": evaluation.overlap,
        "jdi_set_mentions": int((evaluation.attributes["jdi"] == JDI_SET).sum()),
        "folds": evaluation.folds,
        "seed": evaluation.seed,
        "gold_fingerprint": evaluation.fingerprint,
        "cautions": summary.cautions,
        "notes": summary.notes,
        "comparisons": list(map(asdict, summary.figures.comparisons)),
        "terms": {
            term: {
                "mentions": size,
                "senses": senses,
                "accuracy": dict(zip(methods, accuracies, strict=True)),
            }
            for term, size, senses, *accuracies in summary.tables["terms"].rows
        },
        "slices": [
            {
                "by": filter_.slice[0],
                "slice": name,
                "mentions": size,
                "accuracy": dict(zip(methods, accuracies, strict=True)),
            }
            for filter_, (_, name, size, *accuracies) in zip(
                summary.tables["slices"].filters, summary.tables["slices"].rows, strict=True
            )
            if filter_.slice
        ],
    }
