"""The `runs` commands work with the evaluations that `evaluate --keep` stored."""

from typing import Annotated

import typer

from wsd_desk.cli.common import ProjectPath, shown_progress

app = typer.Typer(help="List, compare and repeat the evaluations kept by `evaluate --keep`.")
RunName = Annotated[str, typer.Argument(help="A kept run's name.")]


@app.command("list")
def list_(project: ProjectPath) -> None:
    """List the kept runs."""
    from wsd_desk.desk import Desk, runs

    with Desk.open(project) as desk:
        kept = runs.listing(desk)
    print(kept.text() if kept.rows else "No run is kept. Use evaluate --keep NAME.")


@app.command()
def show(project: ProjectPath, run: RunName) -> None:
    """Print a run's figures and settings."""
    from wsd_desk.desk import Desk, runs

    with Desk.open(project) as desk:
        kept = runs.kept_run(desk, run)
    print(kept.results().text(), kept.settings().text(), sep="\n\n")


@app.command()
def compare(project: ProjectPath, first: RunName, second: RunName) -> None:
    """Compare two runs method by method, with paired tests if their gold is the same."""
    from wsd_desk.desk import Desk, runs

    with Desk.open(project) as desk:
        print(runs.compare(runs.kept_run(desk, first), runs.kept_run(desk, second)).text())


@app.command()
def repeat(project: ProjectPath, run: RunName) -> None:
    """Repeat a run on the project as it then was. Exits with 1 if the results differ."""
    from wsd_desk.desk import Desk, runs

    with Desk.open(project) as desk, shown_progress() as progress:
        both = runs.kept_run(desk, run), runs.repeat(desk, run, progress)
    print(runs.compare(*both).text())
    raise typer.Exit(0 if runs.same_results(*both) else 1)


@app.command()
def remove(project: ProjectPath, run: RunName) -> None:
    """Remove a kept run."""
    from wsd_desk.desk import Desk, runs

    with Desk.open(project) as desk:
        runs.remove(desk, run)
