"""The `plan` commands set and follow a sampling plan."""

from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_rows, warn, with_progress
from wsd_desk.cli.options import Curator, ProjectPath
from wsd_desk.errors import DeskError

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
