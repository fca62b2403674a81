"""The commands `scope` and `term` say what a project is to have decided."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json, print_listing, print_rows, warn, with_progress
from wsd_desk.cli.options import AsJson, Curator, Encoding, ProjectPath, split_list
from wsd_desk.phrases import counted

terms = typer.Typer(help="Add, list and remove terms that are found in any scope.")
Term = Annotated[str, typer.Argument(metavar="TERM", help="Any word or phrase.")]
_CLEARS = "Empty clears it."


@terms.command()
def add(
    project: ProjectPath,
    term: Term,
    senses: Annotated[
        list[str] | None,
        typer.Option("--sense", metavar="ID", help="A concept to offer for it. May be repeated."),
    ] = None,
    curator: Curator = "",
) -> None:
    """Make a string a term that is found in every document.

    It may have senses or none.

    Example: wsd-desk term add study.wsd "lost weight"
    """
    with api.Desk.open(project, curator) as desk:
        added = api.highlights.add_term(desk, term, senses or ())
        with_progress(desk.refresh)
        print_rows([[f"“{added}” has {counted(desk.lists.tally(added).total(), 'mention')}."]])
        if desk.settings.part_for:
            warn("A part finds no new mentions. The term will be found once the part is merged.")
        for sense in api.mending.term_senses(desk, added) if senses else ():
            if sense.hiding:
                warn(f"{sense.name} is {sense.state}. `wsd-desk sense restore` offers it again.")
        if added in api.highlights.unmatched_terms(desk):
            warn(api.highlights.unmatched_text([added]))


@terms.command("list")
def list_(project: ProjectPath, as_json: AsJson = False) -> None:
    """List the added terms, with their mentions and added senses."""
    with opened(project) as desk:
        finder = desk.finder
        rows = (
            (
                term,
                desk.lists.tally(term).total(),
                list(finder.hidden.stand_ins(term, finder.senses.get(term, ()))),
            )
            for term in api.highlights.added_terms(desk)
        )
        print_listing(("term", "mentions", "senses"), rows, as_json)


@terms.command()
def remove(project: ProjectPath, term: Term, curator: Curator = "") -> None:
    """Stop finding an added term.

    Its decided mentions stay.
    """
    with api.Desk.open(project, curator) as desk:
        api.highlights.remove_term(desk, term)


def scope(
    project: ProjectPath,
    every_concept: Annotated[
        bool | None,
        typer.Option("--every-concept/--ambiguous", help="Mark every concept, or only the ambiguous terms."),
    ] = None,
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
    encoding: Encoding = "",
    curator: Curator = "",
    as_json: AsJson = False,
) -> None:
    """Show or change what a project is to have decided.

    The scope is its ambiguous terms, a list of terms, or every concept. No decision is dropped.

    Example: wsd-desk scope study.wsd --wanted cold,culture
    """
    given = {"groups": groups, "types": types, "sources": sources, "wanted": wanted, "ignored": ignored}
    lists = {part: _items(text, encoding) for part, text in given.items() if text is not None}
    with api.Desk.open(project, curator) as desk:
        chosen = api.highlights.set_highlights(
            desk, every_concept=every_concept, general=general, **lists
        ).to_json()
        if chosen["wanted"]:
            with_progress(desk.refresh)
            warn(api.highlights.unmatched_text(api.highlights.unmatched_terms(desk)))
    if as_json:
        print_json(chosen)
    else:
        print_rows(
            (part, *value) if isinstance(value, list) else (part, value) for part, value in chosen.items()
        )


def _items(text: str, encoding: str) -> list[str]:
    if not text.startswith("@"):
        return split_list(text)
    items, remarks = api.highlights.read_terms(Path(text[1:]), encoding)
    warn(*remarks)
    return items
