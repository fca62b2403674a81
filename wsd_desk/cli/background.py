"""The `background` commands build, list and remove what is learned from unlabelled citations."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json, print_listing, warn, with_progress
from wsd_desk.cli.options import AsJson, Encoding, Overwrite, ProjectPath, Scheduler, Workers
from wsd_desk.paths import STARTER
from wsd_desk.phrases import counted

app = typer.Typer(help="Build and manage what is learned from citations.")

Name = Annotated[str, typer.Option("--name", metavar="NAME", help="What to call the background.")]
Size = Annotated[int, typer.Option(metavar="N", help="Dimensions of a word vector.")]
Window = Annotated[int, typer.Option(metavar="N", help="Words on each side that a vector learns from.")]
Epochs = Annotated[int, typer.Option(metavar="N", help="Passes over the sample.")]
Sample = Annotated[int, typer.Option(metavar="N", help="The most citations to train vectors on.")]
Seed = Annotated[int, typer.Option(metavar="N", help="For the sample and the vectors.")]


@app.command()
def build(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE", help="PubMed XML, or folders of it. Later records win.")
    ],
    name: Name,
    vocabulary: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Prepare its commonest terms. Default: those of all installed."),
    ] = None,
    journals: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Columns nlm_id and descriptor. Default: NLM's, built in."),
    ] = None,
    mrcoc: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="NLM's summary_CoOccurs, in place of counting co-occurrence."),
    ] = None,
    encoding: Encoding = "",
    size: Size = 100,
    window: Window = 20,
    epochs: Epochs = 10,
    sample: Sample = 250_000,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
) -> None:
    """Learn a background from citations.

    If it is stopped, the same command carries on.

    Example: wsd-desk background build abstracts.xml --name my-field
    """
    built = with_progress(
        api.backgrounds.build_background,
        files,
        name,
        api.backgrounds.BuildSettings(size, window, epochs, sample, seed),
        journals=journals,
        mrcoc=mrcoc,
        encoding=encoding,
        vocabulary=vocabulary,
        workers=workers,
        scheduler=scheduler,
        overwrite=overwrite,
    )
    print(*api.backgrounds.describe(built.info), sep="\n")
    if vocabulary and built.headings:
        known = api.backgrounds.known_headings(built, vocabulary)
        print(f"The vocabulary “{vocabulary}” knows {known:,} of its {len(built.headings):,} MeSH headings.")


@app.command()
def fetch(
    name: Name,
    files: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many, of about 30,000 citations each.")
    ] = 4,
    url: Annotated[
        str, typer.Option(metavar="ADDRESS", help="A mirror of NCBI's pubmed/baseline/ folder.")
    ] = "",
    size: Size = 100,
    window: Window = 20,
    epochs: Epochs = 10,
    sample: Sample = 250_000,
    seed: Seed = 0,
    workers: Workers = None,
    overwrite: Overwrite = False,
) -> None:
    """Download files of the PubMed baseline, and build from them.

    The files are spread over the years.
    """
    settings = api.backgrounds.BuildSettings(size, window, epochs, sample, seed)
    built = with_progress(
        api.backgrounds.fetch_background, files, name, settings, url=url, workers=workers, overwrite=overwrite
    )
    print(*api.backgrounds.describe(built.info), sep="\n")


@app.command()
def prepare(
    name: Annotated[str, typer.Argument(metavar="NAME", help="From `background list`.")],
    vocabulary: Annotated[
        str, typer.Option(metavar="NAME", help="The vocabulary. Default: the starter.", show_default=False)
    ] = STARTER,
) -> None:
    """Prepare a vocabulary's commonest terms, so that new text ranks sooner.

    A build does this for the vocabularies that are there at the time. Scores stay the same.

    Example: wsd-desk background prepare my-field --vocabulary umls
    """
    count = with_progress(api.backgrounds.prepare_background, name, vocabulary)
    print(f"Prepared {counted(count, 'term')} of “{vocabulary}” for the background “{name}”.")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the backgrounds on this computer.

    The JSON is one array, with each one's inputs and settings.
    """
    listed = api.backgrounds.list_backgrounds()
    if as_json:
        print_json([asdict(entry) | {"bytes": entry.size} for entry in listed])
    else:
        rows = [
            (e.name, e.info.citations, round(e.size / 1e6), e.info.built[:10], " ".join(e.info.parts))
            for e in listed
            if e.info
        ]
        print_listing(("name", "citations", "megabytes", "built", "parts"), rows, as_json)
    for entry in [*listed, *api.backgrounds.unfinished_backgrounds()]:
        if entry.problem:
            warn(f"{entry.problem} It takes {entry.size / 1e6:,.0f} MB.")


@app.command()
def remove(name: Annotated[str, typer.Argument(metavar="NAME", help="From `background list`.")]) -> None:
    """Delete a background or an unfinished build.

    Projects that use it keep their decisions.
    """
    api.backgrounds.remove_background(name)
    print(f"Removed “{name}”.")


@app.command()
def pubmed(
    project: ProjectPath,
    terms: Annotated[
        list[str] | None, typer.Argument(metavar="TERM", help="Default: all that were not searched yet.")
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Delete what was fetched instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fetch citations of each sense from PubMed, for the method aec."""
    with opened(project) as desk:
        if forget:
            print(f"Terms forgotten: {api.aec.forget_pubmed(desk, terms or ())}.")
        else:
            searched = with_progress(api.aec.search_pubmed, desk, terms or ())
            print_listing(api.aec.SenseSearch._fields, searched, as_json)
