"""A summary tells the results of linking as statements, tables and JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.evaluation.linking import tabulate
from wsd_desk.evaluation.linking.metrics import LinkComparison, compare_all, estimates
from wsd_desk.evaluation.linking.results import (
    LINK_SLICES,
    OF_MARKS,
    LinkError,
    LinkFilter,
    LinkingEvaluation,
)
from wsd_desk.evaluation.linking.tabulate import Figures, SliceFigures
from wsd_desk.evaluation.results import Levels
from wsd_desk.phrases import counted, printable
from wsd_desk.tables import Estimate, Table


@dataclass(frozen=True)
class LinkingSummary:
    """This has the figures of linking on all the gold."""

    evaluation: LinkingEvaluation

    @cached_property
    def figures(self) -> dict[str, Figures]:
        """Each method has an estimate of each measure, such as `f1`, or None. The most accurate comes first."""
        rows = self.evaluation.rows
        made = {
            method: estimates(rows(method, False), rows(method, True)) for method in self.evaluation.given
        }
        return dict(sorted(made.items(), key=lambda pair: -_value(pair[1]["accuracy_at_1"], 0.0)))

    def figure(self, method: str, measure: str = "accuracy_at_1") -> float | None:
        """Return one figure without its interval. The measures are the keys of `linking` in `evaluate --json`."""
        self.require(method)
        if measure not in self.figures[method]:
            raise DeskError(
                f"There is no measure “{measure}”. Choose from {', '.join(self.figures[method])}."
            )
        return _value(self.figures[method][measure], None)

    def errors(
        self, method: str, kind: str | None = None, *, from_text: bool = False, term: str | None = None
    ) -> Table:
        """List a method's errors in context, or those of one kind, such as `missed span`."""
        self.require(method)
        if kind not in (None, *LinkError):
            raise DeskError(f"There is no kind of error “{kind}”. Choose from {', '.join(LinkError)}.")
        wanted = LinkFilter(
            method, from_text, term=term, error=LinkError(kind) if kind else None, only="error"
        )
        rows = wanted.rows(self.evaluation)
        title = f"{wanted.title(self.evaluation)}: {counted(len(rows), 'error')}"
        return tabulate.links_in_context(self.evaluation, wanted, rows, title)

    def require(self, *methods: str) -> None:
        """Raise a `DeskError` unless these methods have figures."""
        for method in methods:
            if method not in self.figures:
                raise DeskError(
                    f"“{method}” has no figures of linking. These have: {', '.join(self.figures)}."
                )

    @cached_property
    def comparisons(self) -> list[LinkComparison]:
        return compare_all(self.evaluation, self.figures)

    @cached_property
    def slices(self) -> list[SliceFigures]:
        evaluation, made = self.evaluation, []
        for key in LINK_SLICES:
            levels = Levels(evaluation.gold[key])
            for name, size in zip(levels.names, levels.sizes.tolist(), strict=True):
                for method in self.figures if len(levels) > 1 or key == "string" else ():
                    given, found = (evaluation.rows(method, from_text) for from_text in (False, True))
                    found = found[found[key] == name] if key in OF_MARKS else found[:0]
                    made.append(
                        SliceFigures(key, name, method, size, estimates(given[given[key] == name], found))
                    )
        return made

    @cached_property
    def tables(self) -> dict[str, Table]:
        """The tables are `linking`, `linking-errors`, `linking-comparisons` and `linking-slices`."""
        evaluation = self.evaluation
        return {
            "linking": tabulate.linking_table(evaluation, self.figures),
            "linking-errors": tabulate.errors_table(evaluation, list(self.figures)),
            "linking-comparisons": tabulate.comparisons_table(evaluation, self.comparisons),
            "linking-slices": tabulate.slices_table(evaluation, self.slices),
        }

    @property
    def is_distinct(self) -> bool:
        """This says whether there are figures that the choice among candidates does not give."""
        evaluation = self.evaluation
        return not evaluation.own_lists and bool(len(evaluation.gold))

    @property
    def headline(self) -> str:
        evaluation = self.evaluation
        size = f"{counted(len(evaluation), 'gold mention')} with a concept"
        if nones := len(evaluation.gold) - len(evaluation):
            size += f" and {nones:,} with none"
        documents = counted(evaluation.documents, "document")
        return f"{size} in {documents}, {evaluation.finished:,} of them finished for every concept"

    @property
    def cautions(self) -> list[str]:
        """These are the reasons why the figures may mislead."""
        evaluation = self.evaluation
        said = [
            f"{evaluation.title_of(m)} has no figures of linking: {why}"
            for m, why in evaluation.failures.items()
        ]
        for method, links in evaluation.given.items():
            if len(links) and not (
                links["own"].any() or evaluation.own_lists or method in evaluation.imported
            ):
                said.append(
                    f"{evaluation.title_of(method)} gave no answer in linking, so its figures are the linker's."
                )
        return list(map(printable, said))

    @property
    def notes(self) -> list[str]:
        """These say how the figures were made."""
        evaluation = self.evaluation
        if not len(evaluation.gold):
            return []
        if evaluation.own_lists:
            return ["This gold lists its own candidates, so linking is the choice among them."]
        if evaluation.training is None:
            source = f"inside each of {evaluation.folds} folds by document, with seed {evaluation.seed}"
        else:
            source = f"from {counted(evaluation.training, 'other document')}"
        said = [
            f"Linking runs as annotate does. Spans, candidates and senses are learned {source}. Every method ranks "
            "those candidates, which include near matches, and where it cannot tell, the linker's order stands."
        ]
        if evaluation.imported:
            said.append("An imported system is scored on its own spans and answers.")
        if not evaluation.finished:
            said.append("No document is finished for every concept, so there is no precision, recall or F1.")
        if evaluation.reference_overlap:
            held = counted(evaluation.reference_overlap, "evaluated document")
            said.append(f"The reference gold has {held}, which linking does without.")
        if evaluation.in_background:
            own = counted(evaluation.in_background, "gold mention")
            said.append(f"Linking leaves out {own} from abstracts in the background's sense counts.")
        return said

    def as_json(self) -> dict[str, Any]:
        """Return everything but the single mentions as one object of plain values."""
        evaluation = self.evaluation
        found = next(iter(evaluation.found.values()), evaluation.gold[:0])
        return {
            "mentions": len(evaluation),
            "methods": {method: self._method_json(method) for method in self.figures},
            "none_mentions": len(evaluation.gold) - len(evaluation),
            "documents": evaluation.documents,
            "finished_documents": evaluation.finished,
            "finished_mentions": int(found["is_gold"].sum()),
            "own_candidates": evaluation.own_lists,
            "gold_fingerprint": evaluation.fingerprint,
            "cautions": self.cautions,
            "notes": self.notes,
            "comparisons": [
                each._asdict() | {"difference": each.difference.value, "interval": each.difference[1:]}
                for each in self.comparisons
            ],
            "slices": [
                {"by": s.by, "slice": s.name, "method": s.method, "mentions": s.mentions, **_plain(s.figures)}
                for s in self.slices
            ],
        }

    def _method_json(self, method: str) -> dict[str, Any]:
        evaluation, errors = self.evaluation, {}
        for name, from_text in (("given_span", False), ("from_text", True)):
            counts = evaluation.errors(method, from_text)
            scored = not from_text or method in evaluation.found
            errors[name] = {kind.key: counts[kind] for kind in LinkError} if scored else None
        return _plain(self.figures[method]) | {
            "coverage": tabulate.coverage(evaluation, method),
            "errors": errors,
        }


def _value(estimate: Estimate | None, default: Any) -> Any:
    return estimate.value if estimate else default


def _plain(figures: Mapping[str, Estimate | None]) -> dict[str, Any]:
    intervals = {key: each[1:] if each else None for key, each in figures.items()}
    return {key: _value(each, None) for key, each in figures.items()} | {"intervals": intervals}
