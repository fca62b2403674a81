"""These functions lay out an evaluation as tables."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wsd_desk.evaluation.attributes import SKEWED, SLICES
from wsd_desk.evaluation.results import Evaluation, Levels, MentionFilter
from wsd_desk.evaluation.stats.metrics import SIGNIFICANT, Metrics
from wsd_desk.records import ConceptId
from wsd_desk.tables import Cell, Column, Estimate, Table

NO_ANSWER = "no answer"
TO_COME = "to come"
CONTEXT = 45  # characters on each side of a listed mention
INTERVALS = "In brackets: 95% intervals, with documents as the independent units."
_WINS = "The credit that {} earned beyond {}. A right answer against a tie of two is half a win."


def methods_table(evaluation: Evaluation, metrics: Metrics, order: Sequence[str]) -> Table:
    columns: list[Column | str] = [
        Column("Method"),
        Column("Accuracy", help="Over all evaluated mentions. A tie or no answer earns its chance value."),
        Column("Macro accuracy", help="The mean over terms."),
        Column("Coverage", help="How often one candidate came first.", filter=MentionFilter(answered=False)),
        Column("MRR", help="The mean of 1/rank of the right concept."),
        Column("Cal. error", help="The gap between probability and accuracy, over ten equal bins."),
        Column("JDI set", help="Accuracy on the terms whose candidates all differ in semantic type."),
        Column("ms/mention", ".2f", help="CPU time, with training. Shared work counts for its first user."),
    ]
    rows = [
        (
            evaluation.title_of(method),
            Estimate(f.accuracy, *f.interval),
            Estimate(f.macro_accuracy, *f.macro_interval),
            Estimate(f.coverage, *f.coverage_interval),
            Estimate(f.mean_reciprocal_rank, *f.reciprocal_rank_interval),
            f.calibration_error,
            f.jdi_set_accuracy,
            f.ms_per_mention,
        )
        if (f := metrics.methods.get(method))
        else (evaluation.title_of(method), TO_COME, *[None] * (len(columns) - 2))
        for method in order
    ]
    note = f"{INTERVALS} Work that methods share is timed once."
    return Table("Methods", columns, rows, note, [MentionFilter(method=method) for method in order])


def terms_table(evaluation: Evaluation, methods: Sequence[str]) -> Table:
    terms = evaluation.terms
    distinct = set(zip(evaluation.attributes["term"], evaluation.attributes["sense"], strict=True))
    senses = Counter(term for term, _ in distinct)
    accuracies = [evaluation.term_accuracy(method).tolist() for method in methods]
    rows = list(
        zip(terms.names, terms.sizes.tolist(), map(senses.get, terms.names), *accuracies, strict=True)
    )
    columns = [Column("Senses", help="How many the gold has."), *_columns(evaluation, methods)]
    filters = [MentionFilter(term=term) for term in terms.names]
    return Table("Accuracy by term", ["Term", "Mentions", *columns], rows, filters=filters)


def verdict(ahead: str, corrected_p: float) -> str:
    return f"{ahead} is better" if corrected_p < SIGNIFICANT else "no difference shown"


def comparisons_table(evaluation: Evaluation, metrics: Metrics) -> Table:
    columns: list[Column | str] = [
        "A",
        "B",
        Column("A − B", "+.3f", "The difference in accuracy, with its 95% interval (not corrected)."),
        Column("A right, B wrong", ",.1f", _WINS.format("A", "B"), filter=MentionFilter(winner=0)),
        Column("B right, A wrong", ",.1f", _WINS.format("B", "A"), filter=MentionFilter(winner=1)),
        Column("p", "p"),
        Column("Corrected p", "p"),
        "Verdict",
    ]
    pairs = metrics.comparisons
    rows = [
        (
            evaluation.title_of(c.a),
            evaluation.title_of(c.b),
            Estimate(c.difference, *c.interval),
            c.a_right_b_wrong,
            c.b_right_a_wrong,
            c.p,
            c.corrected_p,
            verdict(evaluation.title_of(c.a), c.corrected_p),
        )
        for c in pairs
    ]
    note = (
        "A tie or no answer counts at its chance value. Paired permutation tests over documents, two-sided."
    )
    if len(pairs) > 1:
        note += f" Holm's correction is for all {len(pairs)} pairs."
    return Table("Paired tests", columns, rows, note, [MentionFilter(method=c.a, versus=c.b) for c in pairs])


def slices_of(evaluation: Evaluation) -> dict[str, Levels]:
    """Return the ways of slicing that divide this gold."""
    return {key: levels for key in SLICES if len(levels := Levels(evaluation.attributes[key])) > 1}


def slices_table(evaluation: Evaluation, methods: Sequence[str]) -> Table:
    rows: list[Sequence[Cell]] = []
    filters = []
    for key, levels in slices_of(evaluation).items():
        accuracies = [levels.means(evaluation.credit(method)).tolist() for method in methods]
        rows += [
            (SLICES[key], *row) for row in zip(levels.names, levels.sizes.tolist(), *accuracies, strict=True)
        ]
        filters += [MentionFilter(slice=(key, name)) for name in levels.names]
    note = (
        f"Listed are the slices that divide this gold. Skewed: the commonest sense has {SKEWED:.0%} or more."
        if rows
        else "No slice divides this gold."
    )
    return Table(
        "Accuracy by slice", ["By", "Slice", "Mentions", *_columns(evaluation, methods)], rows, note, filters
    )


def confusion(
    evaluation: Evaluation, method: str, rows: np.ndarray
) -> Counter[tuple[tuple[ConceptId, ...], ConceptId]]:
    """Count how often each gold sense met each answer in these rows. No answer is the empty id."""
    senses, answers = evaluation.attributes["sense"], evaluation.outcomes[method]["predicted"]
    return Counter(zip(senses[rows], answers[rows], strict=True))


def confusion_table(evaluation: Evaluation, method: str, term: str) -> Table:
    """Tabulate a term's gold senses against the method's answers."""
    counts = confusion(evaluation, method, evaluation.term_rows[term])
    senses = sorted({sense for sense, _ in counts})
    answers = sorted({c for sense, answer in counts for c in (*sense, answer)}, key=lambda c: (not c, c))
    columns = [Column(evaluation.name(c) or NO_ANSWER, filter=MentionFilter(predicted=c)) for c in answers]
    rows: list[list[Cell]] = [[evaluation.name(*s), *(counts[s, c] for c in answers)] for s in senses]
    filters = [MentionFilter(term=term, method=method, sense=sense) for sense in senses]
    return Table(f"“{term}” by {evaluation.title_of(method)}", ["Gold", *columns], rows, filters=filters)


def confusions_table(evaluation: Evaluation, methods: Sequence[str]) -> Table:
    """Tabulate every term's confusion matrix, one row a cell."""
    rows = [
        (term, method, " ".join(sense), evaluation.name(*sense), answer, evaluation.name(answer), count)
        for term, term_rows in evaluation.term_rows.items()
        for method in methods
        for (sense, answer), count in sorted(confusion(evaluation, method, term_rows).items())
    ]
    headings = ["Term", "Method", "Gold", "Gold name", "Answer", "Answer name", "Mentions"]
    return Table("Confusions", headings, rows)


def mentions_table(evaluation: Evaluation, methods: Sequence[str]) -> Table:
    """Tabulate each method's answer and credit for each mention, with its scores for that answer and the gold."""
    fields = {"predicted": "answer", "credit": "credit", "score": "score", "gold_score": "gold score"}
    mentions = [answer.mention for answer in evaluation.answers]
    outcomes = [cells(evaluation.outcomes[method][field]) for method in methods for field in fields]
    rows = [
        (m.document.id, m.start, m.end, m.text, m.term, " ".join(m.candidates), " ".join(sense), *marked)
        for m, sense, *marked in zip(mentions, evaluation.attributes["sense"], *outcomes, strict=True)
    ]
    headings = [f"{method} {field}" for method in methods for field in fields.values()]
    return Table(
        "Mentions", ["Document", "Start", "End", "Text", "Term", "Candidates", "Gold", *headings], rows
    )


def cells(values: np.ndarray) -> list[Cell]:
    """Return an array's values as cells, which are empty for NaN."""
    return (np.where(np.isnan(values), None, values) if values.dtype == float else values).tolist()  # type: ignore[call-overload]


def _columns(evaluation: Evaluation, methods: Sequence[str]) -> list[Column]:
    return [Column(evaluation.title_of(method), filter=MentionFilter(method=method)) for method in methods]
