"""The `vocabulary` commands that change a project: `highlights`, `move` and `define`."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk.cli.common import (
    AsJson,
    Curator,
    ProjectPath,
    opened,
    print_json,
    print_rows,
    shown_progress,
    split_list,
    warn,
)

_CLEARS = "An empty value clears it."


def highlights(
    project: ProjectPath,
    groups: Annotated[
        str | None, typer.Option(metavar="DISO,CHEM", help=f"Terms with a sense in these groups. {_CLEARS}")
    ] = None,
    types: Annotated[
        str | None, typer.Option(metavar="T047,T121", help=f"Terms with a sense of these types. {_CLEARS}")
    ] = None,
    sources: Annotated[
        str | None, typer.Option(metavar="MSH,NCI", help=f"Only names from these sources. {_CLEARS}")
    ] = None,
    wanted: Annotated[
        str | None,
        typer.Option(metavar="A,B|@FILE", help=f"Only these terms; in a file, one a line. {_CLEARS}"),
    ] = None,
    ignored: Annotated[str | None, typer.Option(metavar="A,B|@FILE", help=f"Never these. {_CLEARS}")] = None,
    general: Annotated[
        bool | None, typer.Option("--general/--no-general", help="Also everyday words and abstract terms.")
    ] = None,
    curator: Curator = "",
    as_json: AsJson = False,
) -> None:
    """Show or change what a project highlights. No decision is dropped."""
    from wsd_desk.desk import Desk
    from wsd_desk.desk.highlights import set_highlights

    given = {"groups": groups, "types": types, "sources": sources, "wanted": wanted, "ignored": ignored}
    lists = {part: _items(text) for part, text in given.items() if text is not None}
    with Desk.open(project, curator) as desk:
        chosen = set_highlights(desk, general=general, **lists).to_json()
    if as_json:
        print_json(chosen)
    else:
        print_rows(
            (part, *value) if isinstance(value, list) else (part, value) for part, value in chosen.items()
        )


def _items(text: str) -> list[str]:
    from wsd_desk.files.streams import lines

    return (
        [line.strip() for line in lines(Path(text[1:])) if line.strip()]
        if text[:1] == "@"
        else split_list(text)
    )


def move(
    project: ProjectPath,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The vocabulary or release to move to.")],
    apply: Annotated[
        bool, typer.Option("--apply", help="Make the move. Without this, only show it.")
    ] = False,
    curator: Curator = "",
    as_json: AsJson = False,
) -> None:
    """Show what moving a project to another vocabulary would change, and make the move."""
    from wsd_desk.desk import Desk
    from wsd_desk.desk.releases import TITLES, move_project, preview_move

    with Desk.open(project, curator) as desk, shown_progress() as progress:
        made = (move_project if apply else preview_move)(desk, name, progress)
    if as_json:
        changes = [
            dict(zip(("kind", "term", "description", "mentions"), r, strict=True)) for r in made.summary()
        ]
        print_json({"applied": apply, "mentions": made.counts(), "changes": changes})
        return
    titles: dict[str, str] = {
        "unchanged": "Unchanged",
        **{str(kind): title for kind, title in TITLES.items()},
    }
    print_rows((count, titles[kind]) for kind, count in made.counts().items())
    print_rows([(), *((count, kind, term, what) for kind, term, what, count in made.summary())])
    if apply:
        warn(
            f"Moved. Mentions put in the flagged queue: {len(made.to_review):,}. `wsd-desk undo` takes it back."
        )
    else:
        warn("Nothing has changed. Add --apply to make the move.")


def define(
    project: ProjectPath,
    name: Annotated[str, typer.Argument(help="The concept's name.")],
    definition: Annotated[str, typer.Option(metavar="TEXT", help="What it means.")] = "",
    term: Annotated[str, typer.Option(metavar="TEXT", help="Offer it for every mention of this term.")] = "",
    curator: Curator = "",
) -> None:
    """Define a local concept in a project, and print its id."""
    with opened(project, curator) as desk:
        concept = desk.define_concept(name, definition)
        if term:
            desk.add_sense(desk.term(term), concept.id)
    print(concept.id)
