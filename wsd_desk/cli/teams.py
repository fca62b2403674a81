"""These commands organise a team's work: `split`, `merge`, `blind-report` and `plan`."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json, print_rows, warn, with_progress
from wsd_desk.cli.options import AsJson, Curator, ProjectPath
from wsd_desk.errors import DeskError

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder for the parts.")]
Curators = Annotated[list[str], typer.Argument(metavar="CURATOR", help="One file is made for each.")]
Overlap = Annotated[
    float, typer.Option(metavar="SHARE", help="The share of documents, 0 to 1, that everyone gets.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="Fixes who gets what.")]
Definitions = Annotated[
    bool,
    typer.Option(
        "--definitions/--no-definitions", help="Send the definitions of unrestricted sources along."
    ),
]


def split(
    project: ProjectPath,
    folder: Folder,
    curators: Curators,
    overlap: Overlap = 0.2,
    blind_share: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="The share served with no suggestion. Default: the project's."),
    ] = None,
    definitions: Definitions = True,
    seed: Seed = 0,
) -> None:
    """Share the open mentions out among curators, without anybody's answers.

    This deals out anew what is still open in earlier parts. For train, dev and test, see `export --split`.

    Example: wsd-desk split study.wsd parts curator-a curator-b --overlap 0.3
    """
    with opened(project) as desk:
        parts = with_progress(
            api.splitting.split,
            desk,
            curators,
            folder,
            overlap=overlap,
            blind_share=blind_share,
            definitions=definitions,
            seed=seed,
        )
    print_rows([part.summary] for part in parts)


def merge(
    project: ProjectPath,
    others: Annotated[list[Path], typer.Argument(metavar="OTHER", help="Left unchanged.")],
) -> None:
    """Add other projects' documents and answers.

    The order does not matter, and merging twice changes nothing.

    Example: wsd-desk merge study.wsd parts/study-1-curator-a.wsd
    """
    names = {} if project.exists() else api.merging.knowledge_of(others[0])
    with api.receiving(project, names.get("vocabulary"), names.get("background")) as desk:
        print_rows([line] for line in with_progress(api.merging.merge, desk, others).lines())


def blind_report(project: ProjectPath, as_json: AsJson = False) -> None:
    """Compare agreement with the suggestion when it was shown and when hidden."""
    with opened(project) as desk:
        report = api.reviewing.blind_report(desk)
    print_json(report) if as_json else print(report.statement)


plans = typer.Typer(help="Build a corpus to a sampling plan.")


@plans.command("set")
def set_(
    project: ProjectPath,
    terms: Annotated[list[str], typer.Argument(metavar="TERM", help="The terms to sample.")],
    quota: Annotated[
        int, typer.Option(metavar="N", min=1, help="Gold mentions wanted, one an abstract.")
    ] = 100,
    per_sense: Annotated[
        bool, typer.Option("--per-sense", help="The quota is for each sense, not each term.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the draw.")] = 0,
    pubmed: Annotated[
        bool, typer.Option("--pubmed", help="First fetch abstracts for each term from PubMed.")
    ] = False,
    curator: Curator = "",
) -> None:
    """Set the plan, whose mentions the `plan` queue serves up to the quotas."""
    plan = api.sampling.Plan(
        terms, quota, "sense" if per_sense else "term", seed, "pubmed" if pubmed else "project"
    )
    with opened(project, curator) as desk:
        warn(*with_progress(api.sampling.set_plan, desk, plan))
    show(project)


@plans.command()
def show(project: ProjectPath) -> None:
    """Show each term's progress."""
    with opened(project) as desk:
        if not desk.settings.plan:
            raise DeskError(f"{project} has no sampling plan.")
        quotas = api.sampling.quotas(desk)
    print_rows([quota.summary] for quota in quotas)
    warn(api.sampling.progress_summary(quotas))


@plans.command()
def clear(project: ProjectPath, curator: Curator = "") -> None:
    """Remove the plan.

    Its decisions stay.
    """
    with opened(project, curator) as desk:
        desk.configure(plan=None)
