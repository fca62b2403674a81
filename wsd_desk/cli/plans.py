"""The `plan` commands."""

from typing import Annotated

import typer

from wsd_desk.cli.common import Curator, ProjectPath, opened, print_rows, shown_progress, warn
from wsd_desk.errors import DeskError

app = typer.Typer(help="Build a corpus to a sampling plan.")


@app.command("set")
def set_(
    project: ProjectPath,
    terms: Annotated[list[str], typer.Argument(metavar="TERM...", help="The terms to sample.")],
    quota: Annotated[int, typer.Option(min=1, help="Gold mentions wanted, one an abstract.")] = 100,
    per_sense: Annotated[
        bool, typer.Option("--per-sense", help="The quota is for each sense, not each term.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Fixes the draw.")] = 0,
    pubmed: Annotated[
        bool, typer.Option("--pubmed", help="First fetch abstracts for each term from PubMed.")
    ] = False,
    curator: Curator = "",
) -> None:
    """Set the project's plan. The `plan` queue then serves its mentions until the quotas are met."""
    from wsd_desk.desk import sampling

    plan = sampling.Plan(
        terms, quota, "sense" if per_sense else "term", seed, "pubmed" if pubmed else "project"
    )
    with opened(project, curator) as desk, shown_progress() as progress:
        for line in sampling.set_plan(desk, plan, progress):
            warn(line)
    show(project)


@app.command()
def show(project: ProjectPath) -> None:
    """Show each term's progress."""
    from wsd_desk.desk import sampling

    with opened(project) as desk:
        if not desk.settings.plan:
            raise DeskError(f"{project} has no sampling plan.")
        print_rows([quota.summary] for quota in sampling.quotas(desk))


@app.command()
def clear(project: ProjectPath, curator: Curator = "") -> None:
    """Remove the plan. Its decisions stay."""
    with opened(project, curator) as desk:
        desk.configure(plan=None)
