"""An evaluation as it is told: figures, statements and tables, as text or JSON."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from wsd_desk.evaluation.attributes import JDI_SET
from wsd_desk.evaluation.gold import LEFT_OUT
from wsd_desk.evaluation.report import statements, tabulate
from wsd_desk.evaluation.report.tables import Table
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.metrics import Figures, figures_of


@dataclass(frozen=True)
class Summary:
    headline: str
    cautions: list[str]
    notes: list[str]
    figures: Figures
    tables: dict[str, Table]
    """`methods`, `terms`, `comparisons` and `slices`."""


def summarise(evaluation: Evaluation) -> Summary:
    figures = figures_of(evaluation)
    methods = list(figures.methods)
    tables = {
        "methods": tabulate.methods_table(figures),
        "terms": tabulate.terms_table(evaluation, methods),
        "comparisons": tabulate.comparisons_table(figures),
        "slices": tabulate.slices_table(evaluation, methods),
    }
    cautions, notes = statements.cautions(evaluation, figures), statements.notes(evaluation, figures)
    return Summary(statements.headline(evaluation), cautions, notes, figures, tables)


def as_json(evaluation: Evaluation, summary: Summary) -> dict[str, Any]:
    """The object that `evaluate --json` prints."""
    methods = list(summary.figures.methods)
    return {
        "mentions": len(evaluation),
        "methods": {method: asdict(figures) for method, figures in summary.figures.methods.items()},
        "documents": len(evaluation.documents),
        "left_out": {reason: evaluation.left_out[reason] for reason in LEFT_OUT},
        "candidate_recall": evaluation.candidate_recall,
        "background_overlap": evaluation.overlap,
        "jdi_set_mentions": int((evaluation.facts["jdi"] == JDI_SET).sum()),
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
                "by": pick.slice[0],
                "slice": name,
                "mentions": size,
                "accuracy": dict(zip(methods, accuracies, strict=True)),
            }
            for pick, (_, name, size, *accuracies) in zip(
                summary.tables["slices"].picks, summary.tables["slices"].rows, strict=True
            )
            if pick.slice
        ],
    }
