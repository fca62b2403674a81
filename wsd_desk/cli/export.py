"""These are the commands `export`, `formats` and `rebuild`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import print_rows, with_progress
from wsd_desk.cli.options import Encoding, Overwrite, ProjectPath, split_list
from wsd_desk.errors import DeskError

FormatName = Annotated[
    str,
    typer.Option(
        "--format",
        metavar="NAME",
        help="One that `wsd-desk formats` lists. Default: by OUT's suffix, else jsonl.",
    ),
]
Cuis = Annotated[bool, typer.Option("--cuis", help="The vocabulary's ids in place of the corpus's own.")]
Names = Annotated[bool, typer.Option("--names", help="Add names and definitions from unrestricted sources.")]
Simplify = Annotated[
    bool, typer.Option("--simplify", help="Let go of what the format cannot hold, instead of refusing.")
]


@contextmanager
def simplifying() -> Iterator[None]:
    """Name the option that would let a refused corpus be written."""
    try:
        yield
    except api.exporting.NeedsSimplifying as refusal:
        raise DeskError(f"{refusal} The option is --simplify.") from refusal


def export(
    project: ProjectPath,
    out: Annotated[Path, typer.Argument(help="A file; a folder for some formats, and for --split.")],
    format: FormatName = "",
    term: Annotated[list[str] | None, typer.Option(help="Only this term. May be repeated.")] = None,
    curator: Annotated[list[str] | None, typer.Option(help="Only this curator's. May be repeated.")] = None,
    how: Annotated[
        str,
        typer.Option(
            metavar="A,B",
            help="Only decisions made so: chosen, accepted, bulk, blind, imported, adjudicated.",
        ),
    ] = "",
    finished: Annotated[
        bool, typer.Option("--finished", help="Only documents whose every mention in scope is decided.")
    ] = False,
    all_answers: Annotated[
        bool, typer.Option("--all-answers", help="Each curator's answers, gold or not.")
    ] = False,
    split: Annotated[str, typer.Option(metavar="80,10,10", help="Shares of train, dev and test.")] = "",
    seed: Annotated[int, typer.Option(help="Of the split.")] = 0,
    cuis: Cuis = False,
    names: Names = False,
    curator_names: Annotated[
        bool, typer.Option("--curator-names", help="Curators' names and times, in place of pseudonyms.")
    ] = False,
    notes: Annotated[bool, typer.Option("--notes", help="Add the notes on mentions.")] = False,
    simplify: Simplify = False,
    overwrite: Overwrite = False,
) -> None:
    """Write the gold as a corpus, with a data card."""
    selection = api.exporting.Selection(term or (), curator or (), split_list(how), not all_answers, finished)
    splits = api.exporting.Splits(*_shares(split), seed) if split else None
    with api.Desk.open(project) as desk, simplifying():
        exported = with_progress(
            api.exporting.export,
            desk,
            out,
            format,
            selection=selection,
            splits=splits,
            cuis=cuis,
            names=names,
            curator_names=curator_names,
            notes=notes,
            simplify=simplify,
            overwrite=overwrite,
        )
    print("\n".join(exported.lines()))


def formats() -> None:
    """List the formats that `export` writes."""
    print_rows((name, writer.about) for name, writer in api.exporting.WRITERS.items())


def _shares(text: str) -> tuple[float, float, float]:
    try:
        train, dev, test = map(float, split_list(text.replace("/", ",")))
    except ValueError:
        raise DeskError(f"--split takes three shares, such as 80,10,10, not “{text}”.") from None
    return train, dev, test


def rebuild(
    standoff: Annotated[Path, typer.Argument(help="A stand-off export.")],
    out: Annotated[Path, typer.Argument(help="The JSONL file to write.")],
    texts: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A file or folder with the texts. May be repeated."),
    ] = None,
    fetch: Annotated[bool, typer.Option("--fetch", help="Fetch the other texts from PubMed.")] = False,
    encoding: Encoding = "",
    overwrite: Overwrite = False,
) -> None:
    """Put the texts back into a stand-off export."""
    rebuilt = with_progress(
        api.exporting.rebuild, standoff, out, texts or (), fetch=fetch, encoding=encoding, overwrite=overwrite
    )
    print("\n".join(rebuilt.lines()))
