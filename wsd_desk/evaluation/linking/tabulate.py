"""These functions lay out the results of linking as tables."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wsd_desk.evaluation.linking.metrics import MEASURES, TESTED, LinkComparison
from wsd_desk.evaluation.linking.results import (
    LINK_SLICES,
    OF_MARKS,
    LinkError,
    LinkFilter,
    LinkingEvaluation,
)
from wsd_desk.evaluation.report.tabulate import CONTEXT, INTERVALS, cells, verdict
from wsd_desk.records import ConceptId
from wsd_desk.tables import Cell, Column, Estimate, Table

Figures = Mapping[str, Estimate | None]

_TASKS = {False: "given the span", True: "from the text"}
_ERRORS = {
    LinkError.MISSED: "Gold that no mark overlaps.",
    LinkError.WRONG_SPAN: "Gold that a mark overlaps, but with other ends.",
    LinkError.NOT_ON_OFFER: "The span is right, but the right concept was no candidate.",
    LinkError.WRONG_CHOICE: "The span is right and so is a candidate, but the answer is another.",
    LinkError.SPURIOUS: "Marks where there is no gold to find.",
}


class SliceFigures(NamedTuple):
    """These are one method's figures on the gold whose attribute `by` has this `name`."""

    by: str
    name: str
    method: str
    mentions: int
    figures: Figures


def coverage(evaluation: LinkingEvaluation, method: str) -> float | None:
    """Return the share of the gold's spans at which the method itself put one answer first."""
    links = evaluation.given[method]
    return float(links["own"].mean()) if len(links) else None


def _measures(evaluation: LinkingEvaluation, keys: Sequence[str]) -> dict[str, Column]:
    """Make a column for each of these measures that says something of this gold."""
    made = {}
    for key in keys:
        title, from_text, over, _, help_ = MEASURES[key]
        has_nones = len(evaluation.gold) > len(evaluation)
        if evaluation.finished if from_text else has_nones or key != "accuracy_with_none":
            narrower = LinkFilter(from_text=from_text, only=over[0] if len(over) == 1 else None)
            made[key] = Column(title, help=help_, filter=narrower)
    return made


def linking_table(evaluation: LinkingEvaluation, figures: Mapping[str, Figures]) -> Table:
    columns = _measures(evaluation, list(MEASURES))
    rows = []
    for method, own in figures.items():
        shown = (own[key] if key in TESTED else (each := own[key]) and each.value for key in columns)
        rows.append((evaluation.title_of(method), *shown, coverage(evaluation, method)))
    last = Column("Coverage", help="Given the span, how often the method itself put one answer first.")
    filters = [LinkFilter(method) for method in figures]
    return Table("Linking", ["Method", *columns.values(), last], rows, INTERVALS, filters)


def errors_table(evaluation: LinkingEvaluation, methods: Sequence[str]) -> Table:
    columns = [
        Column(kind.capitalize(), help=help_, filter=LinkFilter(error=kind))
        for kind, help_ in _ERRORS.items()
    ]
    rows, filters = [], []
    for from_text in (False, True) if evaluation.found else (False,):
        for method in methods:
            counts = evaluation.errors(method, from_text)
            impossible = () if from_text else (LinkError.WRONG_SPAN, LinkError.SPURIOUS)
            shown = (None if kind in impossible else counts[kind] for kind in _ERRORS)
            rows.append((evaluation.title_of(method), _TASKS[from_text], counts.total(), *shown))
            filters.append(LinkFilter(method, from_text))
    note = "Each error counts once, under the first step that went wrong."
    return Table(
        "Errors in linking",
        ["Method", "Task", Column("Errors", filter=LinkFilter(only="error")), *columns],
        rows,
        note,
        filters,
    )


def comparisons_table(evaluation: LinkingEvaluation, pairs: Sequence[LinkComparison]) -> Table:
    difference = Column("A − B", "+.3f", "The difference, with its 95% interval (not corrected).")
    columns: list[Column | str] = [
        "Measure",
        "A",
        "B",
        difference,
        Column("p", "p"),
        Column("Corrected p", "p"),
        "Verdict",
    ]
    rows = [
        (
            MEASURES[c.measure].title,
            evaluation.title_of(c.a),
            evaluation.title_of(c.b),
            c.difference,
            c.p,
            c.corrected_p,
            verdict(evaluation.title_of(c.a), c.corrected_p),
        )
        for c in pairs
    ]
    note = "Paired permutation tests over documents, two-sided."
    if len(evaluation.given) > 2:
        note += " Holm's correction is for all the pairs in one measure."
    filters = [LinkFilter(c.a, MEASURES[c.measure].from_text, versus=c.b) for c in pairs]
    return Table("Paired tests of linking", columns, rows, note, filters)


def slices_table(evaluation: LinkingEvaluation, slices: Sequence[SliceFigures]) -> Table:
    columns = _measures(evaluation, [key for key in MEASURES if key != "span_f1"])
    rows = [
        (
            LINK_SLICES[s.by],
            s.name,
            evaluation.title_of(s.method),
            s.mentions,
            *(s.figures[key] for key in columns),
        )
        for s in slices
    ]
    note = "A string is seen if the training gold has its term, and a concept known if that or the vocabulary has it."
    filters = [LinkFilter(s.method, slice=(s.by, s.name)) for s in slices]
    return Table(
        "Linking by slice", ["By", "Slice", "Method", "Mentions", *columns.values()], rows, note, filters
    )


def links_table(evaluation: LinkingEvaluation, methods: Sequence[str], from_text: bool) -> Table:
    """Tabulate every gold mention and mark, with one row for each method."""

    def ids(concepts: tuple[ConceptId, ...] | None) -> str | None:
        return None if concepts is None else " ".join(concepts) or "none"

    rows: list[Sequence[Cell]] = []
    for method in methods:
        links = evaluation.rows(method, from_text)
        rest = zip(*(cells(links[field]) for field in ("score", "credit", *OF_MARKS)), strict=True)
        for (m, gold, answer, error), more in zip(
            links[["mention", "gold", "answer", "error"]].tolist(), rest, strict=True
        ):
            rows.append(
                (method, m.document.id, m.start, m.end, m.text, ids(gold), ids(answer), str(error), *more)
            )
    headings = "Method", "Document", "Start", "End", "Text", "Gold", "Answer", "Error", "Score", "Credit"
    return Table(f"Linking {_TASKS[from_text]}", [*headings, *map(LINK_SLICES.__getitem__, OF_MARKS)], rows)


def links_in_context(
    evaluation: LinkingEvaluation, wanted: LinkFilter, rows: np.ndarray, title: str
) -> Table:
    """List some of a filter's rows as a concordance, with the gold and its methods' answers."""

    def answer(link: np.void) -> str:
        if link["answer"] is None and link["is_mark"]:
            return "✗ served blind"
        if link["answer"] is None:
            return (
                f"✗ marked “{link['instead']}”"
                if link["instead"]
                else "✗ nothing"
                if link["error"]
                else "✓ nothing"
            )
        sign = "✓" if link["credit"] == 1 else "?" if link["credit"] else "✗"
        return f"{sign} {evaluation.name(link['answer'])}"

    links = [evaluation.rows(method, bool(wanted.from_text))[rows] for method in wanted.methods]
    lines = []
    for first, *others in zip(*links, strict=True):
        mention = first["mention"]
        error = first["error"] or ("" if first["is_gold"] else LinkError.WRONG_SPAN)
        place = mention.document.id, mention.in_context(CONTEXT, "«»"), evaluation.name(first["gold"])
        lines.append((*place, *map(answer, (first, *others)), *([] if others else [str(error)])))
    headings = [*map(evaluation.title_of, wanted.methods), *([] if wanted.versus else ["Error"])]
    return Table(title, ["Document", "Mention", "Gold", *headings], lines)
