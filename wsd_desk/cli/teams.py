"""`split`, `merge`, `agreement` and `blind-report`."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk.cli.common import AsJson, ProjectPath, opened, print_json, print_rows, shown_progress


def split(
    project: ProjectPath,
    folder: Annotated[Path, typer.Argument(help="A new folder for the parts.")],
    curators: Annotated[list[str], typer.Argument(metavar="CURATOR...", help="One file is made for each.")],
    overlap: Annotated[float, typer.Option(help="The share of documents, 0 to 1, that everyone gets.")] = 0.2,
    blind_share: Annotated[
        float | None, typer.Option(help="The share served with no suggestion. Default: the project's.")
    ] = None,
    definitions: Annotated[bool, typer.Option("--definitions", help="Send UMLS definitions along.")] = False,
    seed: Annotated[int, typer.Option(help="Fixes who gets what.")] = 0,
) -> None:
    """Share a project's open mentions out among curators, without anybody's answers."""
    from wsd_desk.desk import splitting

    with opened(project) as desk, shown_progress() as progress:
        parts = splitting.split(
            desk,
            curators,
            folder,
            overlap=overlap,
            blind_share=blind_share,
            definitions=definitions,
            seed=seed,
            progress=progress,
        )
    print_rows([part.summary] for part in parts)


def merge(
    project: ProjectPath,
    others: Annotated[list[Path], typer.Argument(metavar="OTHER...", help="Left unchanged.")],
) -> None:
    """Add other projects' documents and answers. The order does not matter, and merging twice changes nothing."""
    from wsd_desk.desk import merging
    from wsd_desk.desk.core.receiving import receiving

    names = {} if project.exists() else merging.knowledge_of(others[0])
    with (
        receiving(project, names.get("vocabulary"), names.get("background")) as desk,
        shown_progress() as progress,
    ):
        print_rows([line] for line in merging.merge(desk, others, progress).lines())


def agreement(project: ProjectPath, as_json: AsJson = False) -> None:
    """Show how far curators agree: overall, for each term and for each pair."""
    from dataclasses import asdict

    from wsd_desk.desk import reviewing

    with opened(project) as desk:
        team = reviewing.agreement(desk)
    if not as_json:
        print(reviewing.agreement_text(team))
        return
    print_json(
        {
            **asdict(team.overall),
            "mean_over_terms": asdict(team.mean_over_terms),
            "terms": {term: asdict(figures) for term, figures in team.terms.items()},
            "pairs": [{"curators": pair, **asdict(figures)} for pair, figures in team.pairs.items()],
            "curators": team.curators,
            "unsure": team.unsure,
        }
    )


def blind_report(project: ProjectPath, as_json: AsJson = False) -> None:
    """Compare how often curators agreed with the suggestion when it was shown and when it was hidden."""
    from wsd_desk.desk import reviewing

    with opened(project) as desk:
        report = reviewing.blind_report(desk)
    print_json(report) if as_json else print(report.statement)
