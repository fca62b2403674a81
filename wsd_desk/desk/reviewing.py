"""How far curators agree with each other, and with the suggestions."""

from __future__ import annotations

from collections.abc import Iterator

from wsd_desk.desk.desk import Desk
from wsd_desk.evaluation.stats.agreement import Agreement, TeamAgreement, team_agreement
from wsd_desk.evaluation.stats.anchoring import AnchoringBias, anchoring_bias
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Answer
from wsd_desk.tables import Cell, Column, Table

_COLUMNS = (
    Column("Mentions", help="Answered by at least two curators"),
    Column("Observed", help="The share of pairs of answers that agree"),
    Column("Cohen’s κ", help="With more than two curators, the mean over pairs"),
    Column("Fleiss’ κ"),
    Column("α", help="Krippendorff’s alpha"),
)


def answers(desk: Desk, progress: Progress = silent) -> Iterator[Answer]:
    """Every curator's current answers, without adjudications."""
    for done, state in enumerate(desk.lists.answered()):
        progress("Reading answers", done, 0)
        yield from (Answer(state.mention, answer) for answer in state.answers)


def agreement(desk: Desk) -> TeamAgreement:
    return team_agreement(answers(desk))


def blind_report(desk: Desk) -> AnchoringBias:
    """How often curators agreed with the suggestion when it was shown, and when it was hidden."""
    return anchoring_bias(answers(desk))


def agreement_tables(team: TeamAgreement, aliases: dict[str, str] | None = None) -> list[Table]:
    """Overall, by pair and by term, the least agreed terms first. There are none without shared mentions."""
    if not team.overall.mentions:
        return []
    names = aliases or {curator: curator for curator in team.curators}
    overall = [_row("All terms pooled", team.overall), _row("Mean over terms", team.mean_over_terms)]
    pairs = [_row(f"{names[a]}, {names[b]}", figures) for (a, b), figures in team.pairs.items()]
    terms = [_row(*item) for item in sorted(team.terms.items(), key=lambda item: item[1].observed or 0)]
    note = " ".join(
        filter(None, ("Pooling terms inflates κ and α.", team.overall.note or team.mean_over_terms.note))
    )
    return [
        Table("Agreement", ("", *_COLUMNS), overall, note),
        Table("By pair", ("Curators", *_COLUMNS), pairs),
        Table("By term", ("Term", *_COLUMNS), terms),
    ]


def agreement_text(team: TeamAgreement) -> str:
    return "\n\n".join(table.text() for table in agreement_tables(team)) or team.overall.note


def _row(title: str, figures: Agreement) -> list[Cell]:
    return [
        title,
        figures.mentions,
        figures.observed,
        figures.cohen_kappa,
        figures.fleiss_kappa,
        figures.krippendorff_alpha,
    ]
