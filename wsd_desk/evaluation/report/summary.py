"""A summary tells an evaluation as statements, tables and JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.evaluation.attributes import JDI_SET
from wsd_desk.evaluation.gold import LEFT_OUT
from wsd_desk.evaluation.report import statements, tabulate
from wsd_desk.evaluation.results import Evaluation, MentionFilter
from wsd_desk.evaluation.stats.metrics import Metrics
from wsd_desk.records import Ranking
from wsd_desk.tables import Table


@dataclass(frozen=True)
class Summary:
    """A summary has an evaluation's metrics as `figures`, and the statements and tables made from them."""

    evaluation: Evaluation
    figures: Metrics

    @property
    def methods(self) -> list[str]:
        """The methods are listed with the most accurate first."""
        return list(self.figures.methods)

    @property
    def headline(self) -> str:
        return statements.headline(self.evaluation)

    @cached_property
    def cautions(self) -> list[str]:
        return statements.cautions(self.evaluation, self.figures.methods)

    @cached_property
    def notes(self) -> list[str]:
        return statements.notes(self.evaluation, self.figures.methods)

    @cached_property
    def tables(self) -> dict[str, Table]:
        """The tables are `methods`, `terms`, `comparisons` and `slices`."""
        return self.tables_in(self.methods)

    def tables_in(self, order: Sequence[str]) -> dict[str, Table]:
        """Make the tables with the methods in this order. One that has no figures yet gets a row that says so."""
        methods, figures = [method for method in order if method in self.figures.methods], self.figures
        if methods != self.methods or len(order) > len(methods):  # then a later method's pairs come last
            pairs = sorted(
                figures.comparisons, key=lambda c: sorted(map(order.index, (c.a, c.b)), reverse=True)
            )
            figures = replace(figures, comparisons=pairs)
        return {
            "methods": tabulate.methods_table(self.evaluation, figures, order),
            "terms": tabulate.terms_table(self.evaluation, methods),
            "comparisons": tabulate.comparisons_table(self.evaluation, figures),
            "slices": tabulate.slices_table(self.evaluation, methods),
        }

    def require_gold(self) -> None:
        """Raise a `DeskError` that says why, if no mention was evaluated."""
        if not len(self.evaluation):
            raise DeskError(self.headline)

    def confusion(self, method: str | None = None, term: str | None = None) -> Table:
        """Return a confusion matrix, by default of the best method on the term where it makes most errors."""
        self.require_gold()
        evaluation, method = self.evaluation, method or self.methods[0]
        if method not in evaluation.outcomes:
            raise DeskError(f"{method} was not evaluated.")
        if term is None:
            term = evaluation.terms.names[evaluation.terms.sums(1 - evaluation.credit(method)).argmax()]
        if term not in evaluation.term_rows:
            raise DeskError(f"No gold of the term “{term}” was evaluated.")
        return tabulate.confusion_table(evaluation, method, term)

    def errors(self, methods: Sequence[str], term: str | None = None) -> Table:
        """List the mentions that the last method missed; of two methods, those that the first got right."""
        evaluation = self.evaluation
        if len(methods) > 2 or not evaluation.outcomes.keys() >= set(methods):
            raise DeskError(f"Name one or two of the evaluated methods: {', '.join(evaluation.methods)}.")
        wanted, missed = MentionFilter(term, method=methods[-1]), evaluation.credit(methods[-1]) < 1
        title, rows = wanted.title(evaluation), wanted.rows(evaluation)
        if len(methods) == 2:
            missed &= evaluation.credit(methods[0]) == 1
            title = title.removesuffix(methods[1]) + "{} right, {} wrong".format(*methods)
        return mentions_in_context(evaluation, rows[missed[rows]], methods, title)

    def as_json(self) -> dict[str, Any]:
        """Return everything as one object of plain values."""
        evaluation, terms, slices = self.evaluation, self.tables["terms"], self.tables["slices"]

        def accuracy(row: Sequence[Any]) -> dict[str, Any]:
            return dict(zip(self.methods, row[-len(self.methods) :], strict=True))

        return {
            "mentions": len(evaluation),
            "methods": {method: asdict(metrics) for method, metrics in self.figures.methods.items()},
            "documents": len(evaluation.documents),
            "left_out": {reason: evaluation.left_out[reason] for reason in LEFT_OUT},
            "candidate_recall": evaluation.candidate_recall,
            "background_overlap": evaluation.overlap,
            "reference_overlap": evaluation.reference_overlap,
            "jdi_set_mentions": int((evaluation.attributes["jdi"] == JDI_SET).sum()),
            "folds": evaluation.folds,
            "seed": evaluation.seed,
            "training_documents": evaluation.training,
            "gold_fingerprint": evaluation.fingerprint,
            "cautions": self.cautions,
            "notes": self.notes,
            "comparisons": list(map(asdict, self.figures.comparisons)),
            "terms": {r[0]: {"mentions": r[1], "senses": r[2], "accuracy": accuracy(r)} for r in terms.rows},
            "slices": [
                {"by": filter_.slice[0], "slice": row[1], "mentions": row[2], "accuracy": accuracy(row)}
                for filter_, row in zip(slices.filters, slices.rows, strict=True)
            ],
        }


def mentions_in_context(
    evaluation: Evaluation, rows: np.ndarray, methods: Sequence[str], title: str
) -> Table:
    """List some of the mentions as a concordance, with the gold and these methods' answers."""

    def answer(outcome: np.void) -> str:
        if not outcome["answered"]:
            return f"? {Ranking.cannot_tell(*outcome['caveats']).reason}"
        return f"{'✓' if outcome['credit'] else '✗'} {evaluation.name(outcome['predicted'])}"

    lines = []
    for row in rows:
        mention, gold = evaluation.answers[row].mention, evaluation.name(*evaluation.attributes["sense"][row])
        answers = [answer(evaluation.outcomes[method][row]) for method in methods]
        lines.append((mention.document.id, mention.in_context(tabulate.CONTEXT, "«»"), gold, *answers))
    return Table(title, ["Document", "Mention", "Gold", *map(evaluation.title_of, methods)], lines)
