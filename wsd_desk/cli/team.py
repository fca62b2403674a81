"""The `team` commands show who is where, and change who does what."""

from dataclasses import astuple, fields
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_listing, print_rows, warn, with_progress
from wsd_desk.cli.options import AsJson, Curators, Definitions, Folder, Overlap, ProjectPath, Seed, TermFilter

app = typer.Typer(help="See who is where, reassign work, and ask for second answers.")
Leaver = Annotated[str, typer.Argument(metavar="OLD", help="The curator who will not finish.")]


@app.command()
def status(project: ProjectPath, as_json: AsJson = False) -> None:
    """Show each curator's progress, and their agreement with the gold.

    Example: wsd-desk team status study.wsd
    """
    with opened(project) as desk:
        rows = with_progress(api.teams.team_status, desk).curators
    print_listing([each.name for each in fields(api.teams.CuratorStatus)], map(astuple, rows), as_json)
    if not rows:
        warn("Nobody has been given or answered anything yet. `wsd-desk split` shares the work out.")


@app.command()
def reassign(
    project: ProjectPath, folder: Folder, old: Leaver, curators: Curators, definitions: Definitions = True
) -> None:
    """Give what a curator has not answered to others, in new parts.

    Merge the curator's latest file first. If it comes back later, its answers still count.

    Example: wsd-desk team reassign study.wsd round-2 curator-c curator-a curator-b
    """
    with opened(project) as desk:
        _print(with_progress(api.teams.reassign, desk, old, curators, folder, definitions=definitions))


@app.command()
def release(project: ProjectPath, old: Leaver) -> None:
    """Stop waiting for a curator.

    If their file comes back, it still counts.

    Example: wsd-desk team release study.wsd curator-c
    """
    with opened(project) as desk:
        _print(with_progress(api.teams.release_curator, desk, old))


@app.command()
def rename(
    project: ProjectPath,
    old: Annotated[str, typer.Argument(metavar="OLD", help="The name that the work is under.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The name that it is to go by.")],
    join: Annotated[bool, typer.Option("--join", help="NEW is a curator too, and the same person.")] = False,
) -> None:
    """Rename a curator, or join two names of one person.

    It holds for files that come back later under the old name.

    Example: wsd-desk team rename study.wsd laptop curator-a --join
    """
    with opened(project) as desk:
        api.teams.rename_curator(desk, old, new, join=join)
        print_rows([[f"The work of {old} is now under {desk.curator_named(new)}."]])


@app.command("second-opinion")
def second_opinion(
    project: ProjectPath,
    folder: Folder,
    curators: Curators,
    term: TermFilter = None,
    unsure: Annotated[bool, typer.Option("--unsure", help="Send the unsure mentions too.")] = False,
    definitions: Definitions = True,
) -> None:
    """Send each dispute, without its answers, to a curator who is new to it.

    Example: wsd-desk team second-opinion study.wsd opinions curator-c
    """
    with opened(project) as desk:
        ask, terms = api.teams.second_opinion, [term] if term else []
        _print(
            with_progress(ask, desk, curators, folder, terms=terms, unsure=unsure, definitions=definitions)
        )


@app.command()
def reannotate(
    project: ProjectPath,
    folder: Folder,
    curators: Curators,
    share: Annotated[
        float,
        typer.Option(metavar="SHARE", help="The share of the documents with gold, 0 to 1, to hand out."),
    ] = 1.0,
    overlap: Overlap = 0.0,
    term: TermFilter = None,
    definitions: Definitions = True,
    seed: Seed = 0,
) -> None:
    """Hand out gold, without its labels, for a second, blind annotation.

    Example: wsd-desk team reannotate corpus.wsd check curator-a --share 0.1
    """
    with opened(project) as desk:
        handout = with_progress(
            api.teams.reannotate,
            desk,
            curators,
            folder,
            share=share,
            overlap=overlap,
            terms=[term] if term else [],
            definitions=definitions,
            seed=seed,
        )
    _print(handout)


@app.command()
def compare(project: ProjectPath, as_json: AsJson = False) -> None:
    """Show how far each second annotation agrees with the original gold.

    Example: wsd-desk team compare corpus.wsd
    """
    with opened(project) as desk:
        rows = with_progress(api.teams.team_status, desk).second_annotations
    print_listing([each.name for each in fields(api.teams.SecondAnnotation)], map(astuple, rows), as_json)
    if not rows:
        warn("No second annotation has come back. `wsd-desk team reannotate` hands gold out.")


def _print(handout: "api.teams.Handout") -> None:
    print_rows([line] for line in handout.lines())
