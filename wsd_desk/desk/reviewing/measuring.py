"""How far the curators agree, with each other and with the suggestions, is measured and tabulated here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wsd_desk.desk.curating.states import given_types
from wsd_desk.desk.curating.wording import Alias
from wsd_desk.desk.desk import Desk, DocumentState
from wsd_desk.desk.reviewing.backlog import CaseFilter
from wsd_desk.evaluation.stats.agreement import METRICS, Agreement, TeamAgreement, team_agreement
from wsd_desk.evaluation.stats.anchoring import AnchoringBias, anchoring_bias
from wsd_desk.evaluation.stats.span_agreement import SPAN_METRICS, Marks, SpanAgreement, span_agreement
from wsd_desk.iterables import grouped
from wsd_desk.phrases import shortened
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.project.entries import spans_subject
from wsd_desk.project.gold import Spans
from wsd_desk.records import Answer, Decision, overlap
from wsd_desk.tables import Cell, Column, Estimate, Table

_NO_MEAN = "A mean over terms would mislead: most mentions are of terms that have no κ of their own."
_TERM_LENGTH = 36
_COLUMNS = (
    Column("Mentions", help="Answered by at least two curators"),
    Column("Observed", help="How often another curator's answer is the same"),
    Column("Cohen’s κ", help="With more than two curators, the mean over pairs, weighted by what they share"),
    Column("Fleiss’ κ"),
    Column("α", help="Krippendorff’s alpha"),
)
_SPAN_COLUMNS = (
    Column("Documents", help="Finished by at least two curators"),
    Column(
        "F1 on spans", help="How often another marked the same characters", filter=CaseFilter(kind="span")
    ),
    Column("With the concept", help="How often another marked the same characters with the same answer"),
    Column(
        "With the type",
        help="How often another marked the same characters with the same entity type",
        filter=CaseFilter(kind="type"),
    ),
)


def curators_answers(document: DocumentState) -> Iterator[Answer]:
    """Go through the curators' current answers in a document, with removals and without adjudications.

    Second opinions are left out too: they are asked only on the hard mentions, so they would pull agreement down.
    """
    moved, tasks = document.moved, document.assignments.tasks
    opinions = grouped(
        (key, at) for t in tasks if t.purpose == "opinion" for key in t.seat for at in t.mentions
    )
    for spans, state in document.with_removed.items():
        # A mention that everybody resized alike counts once, at its new span.
        if spans not in moved or state.adjudications or any(a.outcome != "removed" for a in state.answers):
            for answer in state.answers:
                if any(overlap(at, spans) for at in opinions.get(curator_key(answer.curator), ())):
                    continue
                resized = _resized_to(document, spans, answer.curator)
                yield Answer(state.mention, replace(answer, concepts=(str(resized),)) if resized else answer)


def _resized_to(document: DocumentState, spans: Spans, curator: str) -> Spans | None:
    """Follow a curator's own changes of a span. For agreement, each new span is a category of its own."""
    visited = [spans]
    while state := document.at(visited[-1]):
        own = (a.moved_to for a in state.stored if a.decision.curator == curator and not a.adjudicated)
        if not (target := next(own, None)) or target in visited:
            break
        visited.append(target)
    return visited[-1] if len(visited) > 1 else None


def finished_marks(document: DocumentState, has_open: bool) -> dict[str, Marks]:
    """Give the marks of each curator who has finished a document, whatever was adjudicated since.

    They have if their file of it was imported, or if they have answered at every mention that was served in it.
    `has_open` tells whether any mention is open, which matters only where none were given out.
    """
    assignments, states = document.assignments, document.with_removed
    earlier = [] if assignments.annotators else [each[-1] for each in assignments.rounds]
    before = set.intersection(*earlier) if earlier else set()  # what had answers before the team got it
    marks: dict[str, dict[Spans, Answer]] = {}
    given = {at for task in assignments.tasks if task.purpose != "opinion" for at in task.mentions}
    served, answered = set(given), defaultdict[str, list[Spans]](list)
    for spans, state in states.items():
        if not state.answers or spans_subject(spans) in before:
            continue
        if state.mention.origin != "added":
            served.add(spans)
        types = given_types(state)
        for answer in state.answers:
            answered[answer.curator].append(spans)
            own, mention = marks.setdefault(answer.curator, {}), state.mention
            if answer.outcome not in ("removed", "not-a-term"):
                said = Decision("unsure") if spans in own else answer  # they contradict themselves
                own[spans] = Answer(replace(mention, entity_type=types.get(answer.id, "")), said)
            elif (
                moved := document.at(_resized_to(document, spans, answer.curator) or ())
            ) and not moved.answer_of(answer.curator):
                own[moved.mention.spans] = Answer(moved.mention, Decision("unsure"))

    def has_finished(curator: str) -> bool:
        if curator_key(curator) in assignments.annotators:
            return True
        left = served.difference(own := answered[curator])  # a span that they added hides those beneath it
        return bool(given or (served and not has_open)) and all(
            any(overlap(at, each) for each in own) for at in left
        )

    return {curator: own for curator, own in marks.items() if has_finished(curator)}


def agreement_and_bias(desk: Desk, progress: Progress = silent) -> tuple[TeamAgreement, AnchoringBias]:
    """Compute `agreement` and `blind_report` from one reading of the project."""
    desk.refresh(progress)
    answers: list[Answer] = []
    finished, rows = [], {row.number: row for row in desk.lists.documents()}
    for done, document in enumerate(desk.lists.answered_documents(list(rows))):
        progress("Reading answers", done, len(rows))
        answers += (given := list(curators_answers(document)))
        if len({answer.decision.curator for answer in given}) > 1:
            finished.append((document.document, finished_marks(document, rows[document.number].open > 0)))
    spans, pairs = span_agreement(finished)
    return replace(team_agreement(answers), spans=spans, span_pairs=pairs), anchoring_bias(answers)


def agreement(desk: Desk, progress: Progress = silent) -> TeamAgreement:
    """Measure how far the curators agree, on concepts and on spans: overall, on each term and in each pair."""
    return agreement_and_bias(desk, progress)[0]


def blind_report(desk: Desk) -> AnchoringBias:
    """Compare how often curators agreed with the suggestion when it was shown and when it was hidden."""
    return anchoring_bias(a for each in desk.lists.answered_documents() for a in curators_answers(each))


def agreement_tables(team: TeamAgreement, alias: Alias = str) -> list[Table]:
    """Tabulate agreement on answers, on spans and by term, where there is any. A row's filter gives its disputes."""

    def of_pairs(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, tuple[str, str]]]:
        return sorted((", ".join(sorted(map(alias, pair))), pair) for pair in pairs)

    everyone, tables = CaseFilter(), []
    if team.overall.mentions:
        rows = [("All terms pooled", team.overall, everyone)]
        if has_mean := 2 * team.mean_over_terms.mentions >= team.overall.mentions:
            rows.append(("Mean over terms", team.mean_over_terms, everyone))
        rows += [
            (name, team.pairs[pair], CaseFilter(curators=pair)) for name, pair in of_pairs([*team.pairs])
        ]
        on_mean = team.mean_over_terms.note if has_mean else _NO_MEAN
        note = f"Pooling terms inflates κ and α. {team.overall.note or on_mean}".strip()
        tables.append(_table("Agreement on answers", "Curators", rows, note))
    if team.spans.documents:
        marked = [("All pairs", team.spans, everyone)]
        marked += [(n, team.span_pairs[p], CaseFilter(curators=p)) for n, p in of_pairs([*team.span_pairs])]
        metrics = SPAN_METRICS[: 2 if team.spans.type_f1 is None else 3]
        cells = [(name, each.documents, *_estimates(each, metrics)) for name, each, _ in marked]
        columns = Column("Curators"), *_SPAN_COLUMNS[: len(metrics) + 1]
        tables.append(Table("Agreement on spans", columns, cells, filters=[row[2] for row in marked]))
    if team.overall.mentions:
        terms = sorted(team.terms.items(), key=lambda item: ((item[1].observed or 0) - 1) * item[1].mentions)
        tables.append(
            _table(
                "By term", "Term", [(shortened(t, _TERM_LENGTH), each, CaseFilter(t)) for t, each in terms]
            )
        )
    return tables


def _table(
    title: str, heading: str, rows: Sequence[tuple[str, Agreement, CaseFilter]], note: str = ""
) -> Table:
    cells = [(name, each.mentions, *_estimates(each, METRICS)) for name, each, _ in rows]
    return Table(title, (heading, *_COLUMNS), cells, note, [wanted for *_, wanted in rows])


def _estimates(result: Agreement | SpanAgreement, metrics: Sequence[str]) -> Iterator[Cell]:
    for name in metrics:
        value = getattr(result, name)
        yield Estimate(value, *result.intervals[name]) if name in result.intervals else value


def agreement_text(team: TeamAgreement) -> str:
    """Write out the tables of agreement, or why there are none."""
    return "\n\n".join(table.text() for table in agreement_tables(team)) or team.overall.note
