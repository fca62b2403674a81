"""These commands guide a team's curators: `guideline` and `concept alike`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_listing, warn, with_progress
from wsd_desk.cli.options import AsJson, Curator, Encoding, ProjectPath
from wsd_desk.errors import DeskError
from wsd_desk.phrases import printable

if TYPE_CHECKING:
    from wsd_desk.records import Concept


def guideline(
    project: ProjectPath,
    term: Annotated[
        str, typer.Argument(metavar="[TERM]", help="With none, or an empty one, the whole project is meant.")
    ] = "",
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="The new guideline. Empty text removes it.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", help="Take the text from this file.")
    ] = None,
    sense: Annotated[
        str, typer.Option(metavar="ID", help="It is for this sense of the term, by id, code or digit.")
    ] = "",
    full: Annotated[
        bool, typer.Option("--full", help="Show them as text to read, with their lines.")
    ] = False,
    encoding: Encoding = "",
    curator: Curator = "",
    as_json: AsJson = False,
) -> None:
    """Show or set the guidelines of the project, a term or a sense.

    Example: wsd-desk guideline study.wsd --file guidelines.txt
    """
    if file and text is not None:
        raise DeskError("Give the guideline either as text or with --file.")
    if sense and not term:
        raise DeskError("--sense needs the term whose sense it is.")
    text = api.teams.read_guideline(file, encoding) if file else text
    with opened(project, curator) as desk:
        term = term and desk.term(term)
        if sense and (term, sense) not in desk.lists.guidelines(term):
            sense = api.mending.sense_id(desk, term, sense)
        if text is not None:
            desk.set_guideline(term, text, sense)
            return
        found = [
            each for each in api.teams.list_guidelines(desk, term or None) if sense in ("", each.concept)
        ]
    if full and not as_json:
        for each in found:
            print(*map(printable, [f"== {each.title} ==", *each.text.split("\n")]), "", sep="\n")
    else:
        print_listing(("term", "sense", "guideline"), ((g.term, g.concept, g.text) for g in found), as_json)


def alike(
    project: ProjectPath,
    concepts: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Merge these, from the first column. Default: the sure ones."),
    ] = None,
    merge: Annotated[bool, typer.Option("--merge", help="Merge them, as one step of undo.")] = False,
    curator: Curator = "",
    as_json: AsJson = False,
) -> None:
    """List or merge the local concepts that curators defined alike.

    Example: wsd-desk concept alike study.wsd --merge --curator lead
    """
    if concepts and not merge:
        raise DeskError("Add --merge to merge these concepts.")
    with opened(project, curator) as desk:
        if merge:
            warn(*with_progress(api.mending.merge_alike, desk, concepts or None).lines())
        offers = api.mending.alike_concepts(desk)
    columns = "id", "name", "curator", "definition", "into", "into_name", "into_curator", "into_definition"
    rows = [
        (*_described(a.concept, a.curator), *_described(a.into, a.into_curator), a.likeness, a.sure, a.gold)
        for a in offers
    ]
    if rows or not merge:
        print_listing((*columns, "likeness", "sure", "gold"), rows, as_json)


def _described(concept: "Concept", curator: str) -> tuple[str, ...]:
    return concept.id, concept.name, curator, " ".join(each.text for each in concept.definitions)
