"""These are the commands `export`, `formats` and `rebuild`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import print_listing, with_progress
from wsd_desk.cli.options import AsJson, Encoding, Overwrite, ProjectPath, split_list
from wsd_desk.errors import DeskError

FormatName = Annotated[
    str,
    typer.Option(
        "--format",
        metavar="NAME",
        help="One that `wsd-desk formats` lists. Default: by OUT's suffix, else jsonl.",
        autocompletion=lambda: list(api.exporting.WRITERS),
    ),
]
Ids = Annotated[
    str,
    typer.Option(
        "--ids", metavar="SCHEME", help="cui, mesh or another source's codes. Default: the corpus's own."
    ),
]
EntityTypes = Annotated[
    str,
    typer.Option(
        "--entity-types",
        metavar="FROM",
        help="The concept's semantic group, type or tui. Default: corpus, as imported or set by curators.",
    ),
]
Cuis = Annotated[bool, typer.Option("--cuis", help="Short for --ids cui.")]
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
    out: Annotated[
        Path, typer.Argument(metavar="OUT", help="A file; a folder for some formats, and for --split.")
    ],
    format: FormatName = "",
    term: Annotated[
        list[str] | None,
        typer.Option("--term", metavar="TERM", help="Only this term's mentions. May be repeated."),
    ] = None,
    curator: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this curator's decisions. May be repeated.")
    ] = None,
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
    keep_split: Annotated[
        bool,
        typer.Option(
            "--keep-split",
            help="Keep a corpus's own train, dev and test. Other documents go by --split, else to train.",
        ),
    ] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the split.")] = 0,
    ids: Ids = "",
    entity_types: EntityTypes = "",
    cuis: Cuis = False,
    names: Names = False,
    curator_names: Annotated[
        bool, typer.Option("--curator-names", help="Curators' names and times, in place of pseudonyms.")
    ] = False,
    notes: Annotated[bool, typer.Option("--notes", help="Add the notes on mentions.")] = False,
    simplify: Simplify = False,
    overwrite: Overwrite = False,
) -> None:
    """Write the gold as a corpus, with a data card.

    Example: wsd-desk export gold.wsd corpus --finished --split 80,10,10
    """
    selection = api.exporting.Selection(term or (), curator or (), split_list(how), not all_answers, finished)
    splits = api.exporting.Splits.kept() if keep_split else None
    if split:
        splits = api.exporting.Splits(*_shares(split), seed, keep_split)
    with api.Desk.open(project) as desk, simplifying():
        exported = with_progress(
            api.exporting.export,
            desk,
            out,
            format,
            selection=selection,
            splits=splits,
            ids=ids,
            entity_types=entity_types,
            cuis=cuis,
            names=names,
            curator_names=curator_names,
            notes=notes,
            simplify=simplify,
            overwrite=overwrite,
        )
    print("\n".join(exported.lines()))


def formats(as_json: AsJson = False) -> None:
    """List the formats that `export` writes."""
    print_listing(
        ("format", "about"), ((name, each.about) for name, each in api.exporting.WRITERS.items()), as_json
    )


def _shares(text: str) -> tuple[float, float, float]:
    try:
        train, dev, test = map(float, split_list(text.replace("/", ",")))
    except ValueError:
        raise DeskError(f"--split takes three shares, such as 80,10,10, not “{text}”.") from None
    return train, dev, test


def rebuild(
    standoff: Annotated[Path, typer.Argument(metavar="STANDOFF", help="A stand-off export.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The JSONL file to write.")],
    texts: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A file or folder with the texts. May be repeated."),
    ] = None,
    fetch: Annotated[bool, typer.Option("--fetch", help="Fetch the other texts from PubMed.")] = False,
    encoding: Encoding = "",
    overwrite: Overwrite = False,
) -> None:
    """Put the texts back into a stand-off export.

    Example: wsd-desk rebuild standoff.jsonl corpus.jsonl --texts abstracts.xml
    """
    rebuilt = with_progress(
        api.exporting.rebuild, standoff, out, texts or (), fetch=fetch, encoding=encoding, overwrite=overwrite
    )
    print("\n".join(rebuilt.lines()))
