"""These are the `paper` commands."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import shown_progress, warn
from wsd_desk.cli.options import BackgroundName, Overwrite, VocabularyName

app = typer.Typer(help="Print a paper's tables for any gold set.")
Gold = Annotated[
    Path, typer.Argument(metavar="GOLD", help="A project, or a corpus such as the MSH WSD or NLM WSD folder.")
]
Seed = Annotated[int, typer.Option(min=0, help="Fixes the folds.")]
CsvFolder = Annotated[
    Path | None, typer.Option("--csv", metavar="FOLDER", help="Also write table-N.csv for each table here.")
]


@app.command("jimeno-yepes-2010")
def jimeno_yepes(
    gold: Gold,
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
    seed: Seed = 0,
    csv: CsvFolder = None,
    overwrite: Overwrite = False,
) -> None:
    """Print the tables of Jimeno-Yepes and Aronson (2010): methods, results per word, sense profiles."""
    with (
        shown_progress() as progress,
        api.papers.gold_set(gold, vocabulary, background, progress) as (desk, remarks),
    ):
        tables = api.papers.jimeno_yepes_2010(desk, seed=seed, progress=progress)
    _show(tables, remarks, csv, overwrite)


@app.command("antunes-2017")
def antunes(
    gold: Gold,
    vocabulary: VocabularyName = None,
    background: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Repeat it for a column each. Default: the project's, else the starter."
        ),
    ] = None,
    seed: Seed = 0,
    csv: CsvFolder = None,
    overwrite: Overwrite = False,
) -> None:
    """Print the tables of Antunes and Matos (2017): classifiers by features, embeddings by weighting."""
    first = background[0] if background else None
    with (
        shown_progress() as progress,
        api.papers.gold_set(gold, vocabulary, first, progress) as (desk, remarks),
    ):
        tables = api.papers.antunes_2017(desk, background or (), seed=seed, progress=progress)
    _show(tables, remarks, csv, overwrite)


def _show(tables: "api.papers.PaperTables", remarks: list[str], csv: Path | None, overwrite: bool) -> None:
    warn(*remarks)
    print(tables.text())
    if csv:
        warn(f"Wrote {len(tables.write_csv(csv, overwrite=overwrite))} tables to {csv}.")
