"""The `guideline` command shows and sets what curators are to go by."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_listing
from wsd_desk.cli.options import AsJson, Curator, Encoding, ProjectPath
from wsd_desk.errors import DeskError
from wsd_desk.phrases import printable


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
