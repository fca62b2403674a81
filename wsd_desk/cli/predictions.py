"""These are the `predictions` commands."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_rows, with_progress
from wsd_desk.cli.options import Curator, Encoding, ProjectPath

app = typer.Typer(help="Compare another system's predictions on the same gold.")


@app.command("import")
def import_(
    project: ProjectPath,
    file: Annotated[
        Path, typer.Argument(help="JSONL, PubTator, or a table of document, start, end, concept and score.")
    ],
    name: Annotated[str, typer.Option(help="The system's name. Default: the file's.")] = "",
    curator: Curator = "",
    encoding: Encoding = "",
) -> None:
    """Add a system's predictions as the method predictions:system=NAME. They never become gold."""
    with opened(project, curator) as desk:
        imported = with_progress(api.predictions.import_predictions, desk, file, name, encoding=encoding)
    print(*imported.lines(), sep="\n")


@app.command("list")
def list_(project: ProjectPath) -> None:
    """List the imported systems."""
    with opened(project) as desk:
        systems = api.predictions.systems(desk)
    rows = [(system, count, api.predictions.spec_for(system)) for system, count in systems.items()]
    print_rows([("system", "predictions", "method"), *rows])


@app.command()
def remove(
    project: ProjectPath,
    name: Annotated[str, typer.Argument(help="The system's name.")],
    curator: Curator = "",
) -> None:
    """Remove a system's predictions and its column."""
    with opened(project, curator) as desk:
        api.predictions.remove_predictions(desk, name)
    print(f"Removed the predictions of {name}.")
