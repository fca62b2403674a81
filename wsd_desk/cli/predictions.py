"""These are the `predictions` commands."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_listing, with_progress
from wsd_desk.cli.options import AsJson, Curator, Encoding, MethodList, ProjectPath, split_list

app = typer.Typer(help="Compare another system's predictions on the same gold.")


@app.command("import")
def import_(
    project: ProjectPath,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="JSONL, PubTator, a table, or the output of annotate or suggest --json."
        ),
    ],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The system's name. Default: the file's.")
    ] = "",
    methods: MethodList = None,
    curator: Curator = "",
    encoding: Encoding = "",
) -> None:
    """Add a system's predictions as the method predictions:system=NAME.

    They never become gold. Each method in a file from suggest, or each of --methods, becomes the system NAME.METHOD.

    Example: wsd-desk predictions import gold.wsd medcat.jsonl --name medcat
    """
    with opened(project, curator) as desk:
        imported = with_progress(
            api.predictions.import_predictions,
            desk,
            file,
            name,
            encoding=encoding,
            methods=split_list(methods),
        )
    print(*imported.lines(), sep="\n")


@app.command("list")
def list_(project: ProjectPath, as_json: AsJson = False) -> None:
    """List the imported systems."""
    with opened(project) as desk:
        systems = api.predictions.systems(desk)
    rows = [(system, count, api.predictions.spec_for(system)) for system, count in systems.items()]
    print_listing(("system", "predictions", "method"), rows, as_json)


@app.command()
def remove(
    project: ProjectPath,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The system's name.")],
    curator: Curator = "",
) -> None:
    """Remove a system's predictions and its column."""
    with opened(project, curator) as desk:
        api.predictions.remove_predictions(desk, name)
    print(f"Removed the predictions of {name}.")
