"""These are the `predictions` commands."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk.cli.common import Curator, ProjectPath, opened, print_rows, shown_progress
from wsd_desk.cli.importing import Encoding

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
    from wsd_desk.desk.predictions import import_predictions

    with opened(project, curator) as desk, shown_progress() as progress:
        imported = import_predictions(desk, file, name, progress, encoding)
    print(*imported.lines(), sep="\n")


@app.command("list")
def list_(project: ProjectPath) -> None:
    """List the imported systems."""
    from wsd_desk.desk.predictions import spec_for, systems

    with opened(project) as desk:
        rows = [(system, count, spec_for(system)) for system, count in systems(desk).items()]
    print_rows([("system", "predictions", "method"), *rows])


@app.command()
def remove(
    project: ProjectPath,
    name: Annotated[str, typer.Argument(help="The system's name.")],
    curator: Curator = "",
) -> None:
    """Remove a system's predictions and its column."""
    from wsd_desk.desk.predictions import remove_predictions

    with opened(project, curator) as desk:
        remove_predictions(desk, name)
    print(f"Removed the predictions of {name}.")
