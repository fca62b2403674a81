"""These commands review a team's answers: `agreement`, `blind-report` and `dispute`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json, print_listing, warn, with_progress
from wsd_desk.cli.options import Address, AsJson, Curator, Limit, ProjectPath, TermFilter, split_list
from wsd_desk.errors import DeskError

disputes = typer.Typer(help="List and settle what curators differ on.")
_Queue = Annotated[
    str, typer.Option("--queue", metavar="QUEUE", help="The list: disputed, waiting or unsure.")
]
_Between = Annotated[
    str | None,
    typer.Option(
        "--between", metavar="A,B", help="Only where these two curators differ, or one from the rest."
    ),
]
_Kind = Annotated[
    str | None, typer.Option("--kind", metavar="KIND", help="Only differences of concept, span or type.")
]
_PAGE = 20


def agreement(project: ProjectPath, as_json: AsJson = False) -> None:
    """Show how far curators agree on concepts and on spans.

    The figures are given overall, for each pair and for each term, with 95% intervals over documents.

    Example: wsd-desk agreement study.wsd --json
    """
    with opened(project) as desk:
        team = with_progress(api.reviewing.agreement, desk)
    if not as_json:
        print(api.reviewing.agreement_text(team))
        return
    span_pairs = [{"curators": pair, **asdict(metrics)} for pair, metrics in team.span_pairs.items()]
    print_json(
        {
            **asdict(team.overall),
            "mean_over_terms": asdict(team.mean_over_terms),
            "terms": {term: asdict(metrics) for term, metrics in team.terms.items()},
            "pairs": [{"curators": pair, **asdict(metrics)} for pair, metrics in team.pairs.items()],
            "spans": {**asdict(team.spans), "pairs": span_pairs},
            "curators": team.curators,
            "unsure": team.unsure,
        }
    )


def blind_report(project: ProjectPath, as_json: AsJson = False) -> None:
    """Compare agreement with the suggestion when it was shown and when hidden."""
    with opened(project) as desk:
        report = api.reviewing.blind_report(desk)
    print_json(report) if as_json else print(report.statement)


def _page(
    desk: "api.Desk", queue: Any, term: str | None, between: str | None, kind: Any, limit: int
) -> list["api.reviewing.Case"]:
    more = limit and limit + 1
    cases = with_progress(
        api.reviewing.disputes,
        desk,
        queue,
        term=term or "",
        curators=split_list(between),
        kind=kind,
        limit=more,
    )
    if 0 < limit < len(cases):
        warn(f"These are the first {limit:,}. --limit 0 takes all.")
    return cases[: limit or None]


def _row(desk: "api.Desk", case: "api.reviewing.Case") -> tuple[Any, ...]:
    """Give a case's value for each of `_COLUMNS`."""
    place, majority = api.curating.address(desk, case.mention), case.majority and case.text_of(case.majority)
    return place, case.kind(), case.mention.in_context(), case.lines(), case.awaited, majority, case.notes()


_COLUMNS = "mention", "kind", "context", "answers", "awaited", "majority", "notes"


@disputes.command("list")
def list_(
    project: ProjectPath,
    queue: _Queue = "disputed",
    term: TermFilter = None,
    between: _Between = None,
    kind: _Kind = None,
    limit: Limit = _PAGE,
    curator: Curator = "",
    as_json: AsJson = False,
) -> None:
    """List the disputes, each with the curators' answers and any majority.

    Example: wsd-desk dispute list study.wsd --kind span --between curator-a,curator-b
    """
    with opened(project, curator) as desk:
        cases = _page(desk, queue, term, between, kind, limit)
        print_listing(_COLUMNS, (_row(desk, case) for case in cases), as_json)


@disputes.command("accept-majority")
def accept_majority(
    project: ProjectPath,
    curator: Curator,
    queue: _Queue = "disputed",
    term: TermFilter = None,
    between: _Between = None,
    kind: _Kind = None,
    limit: Limit = _PAGE,
    as_json: AsJson = False,
) -> None:
    """Settle by majority what `dispute list` shows with the same options.

    It is one step of undo. Each case is printed, with the reason if it was left.

    Example: wsd-desk dispute accept-majority study.wsd --curator lead --term cold
    """
    with opened(project, curator) as desk:
        cases = _page(desk, queue, term, between, kind, limit)
        result = with_progress(api.reviewing.accept_majority, desk, cases)
        each = [*((case, None) for case in result.settled), *result.left]
        print_listing((*_COLUMNS, "left"), ([*_row(desk, case), why] for case, why in each), as_json)
    warn(str(result))


@disputes.command()
def uphold(
    project: ProjectPath,
    place: Address,
    name: Annotated[
        str,
        typer.Argument(metavar="NAME", help="The curator who is right, or `gold` for the imported answer."),
    ],
    curator: Curator,
) -> None:
    """Settle a dispute on one curator's answer, with its spans and type.

    Example: wsd-desk dispute uphold study.wsd 9349733:12-16 curator-a --curator lead
    """
    with opened(project, curator) as desk:
        if not (case := api.reviewing.case_of(desk, api.curating.mention_at(desk, place))):
            raise DeskError(f"There is no mention at {place}.")
        api.reviewing.settle(desk, case, case.option_of(name))
