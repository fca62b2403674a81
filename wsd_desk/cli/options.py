"""Several commands take these arguments and options."""

from pathlib import Path
from typing import Annotated

import typer

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="A project file (.wsd).")]
VocabularyName = Annotated[
    str | None, typer.Option("--vocabulary", metavar="NAME", help="Default: the project's, else the starter.")
]
BackgroundName = Annotated[
    str | None, typer.Option("--background", metavar="NAME", help="Default: the project's, else the starter.")
]
MethodList = Annotated[
    str | None,
    typer.Option("--methods", metavar="A,B", help="Methods, each with any settings: mrd,knn:k=3."),
]
Curator = Annotated[str, typer.Option("--curator", metavar="NAME", help="Who is making the change.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace what is already there.")]
Encoding = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="Of text files, such as cp1252. Default: detected.")
]
FullText = Annotated[
    bool,
    typer.Option("--full-text", help="Read JATS and BioC articles whole, and not only title and abstract."),
]
Address = Annotated[str, typer.Argument(metavar="DOCUMENT:START-END", help="As `mention list` prints it.")]


def split_list(text: str | None) -> list[str]:
    """Return the items of a comma-separated option."""
    return [item.strip() for item in (text or "").split(",") if item.strip()]
