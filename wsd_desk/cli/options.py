"""Several commands take these arguments and options."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api


def _vocabularies() -> list[str]:
    return api.vocabularies.VOCABULARIES.names()


def _backgrounds() -> list[str]:
    return api.backgrounds.BACKGROUNDS.names()


def _methods(incomplete: str) -> list[str]:
    before = "".join(incomplete.rpartition(",")[:2])
    return [before + name for name in (method.name for method in api.columns.describe_all())]


ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="A project file (.wsd).")]
UsedProject = Annotated[
    Path | None,
    typer.Option(
        "--project", metavar="PROJECT", help="Use this project's vocabulary, terms, senses and gold."
    ),
]
Files = Annotated[list[Path], typer.Argument(metavar="FILE", help="Files or folders, in any known format.")]
_OWN = "Default: the project's, else the starter."
VocabularyName = Annotated[
    str | None,
    typer.Option(
        "--vocabulary", metavar="NAME", help=f"The vocabulary. {_OWN}", autocompletion=_vocabularies
    ),
]
BackgroundName = Annotated[
    str | None,
    typer.Option("--background", metavar="NAME", help=f"The background. {_OWN}", autocompletion=_backgrounds),
]
MethodList = Annotated[
    str | None,
    typer.Option(
        "--methods",
        metavar="A,B",
        help="Methods, each with any settings: mrd,knn:k=3.",
        autocompletion=_methods,
    ),
]
Curator = Annotated[str, typer.Option("--curator", metavar="NAME", help="Who is making the change.")]
Reader = Annotated[
    str,
    typer.Option(
        "--curator", metavar="NAME", help="Who is reading. Others' answers show once theirs is given."
    ),
]
TermFilter = Annotated[str | None, typer.Option("--term", metavar="TERM", help="Only this term's mentions.")]
Limit = Annotated[int, typer.Option("--limit", metavar="N", min=0, help="List at most so many; 0 lists all.")]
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


def split_list(text: str | None) -> list[str]:
    """Return the items of a comma-separated option."""
    return [item.strip() for item in (text or "").split(",") if item.strip()]


Workers = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Processes to work in. Default: one a core, for a large input."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Spread the work over this Dask cluster.")
]
