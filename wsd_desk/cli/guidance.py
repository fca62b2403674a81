"""These commands guide a team's curators: `guideline`."""

from typing import Annotated

import typer

from wsd_desk.cli.common import opened, print_rows
from wsd_desk.cli.options import Curator, ProjectPath


def guideline(
    project: ProjectPath,
    term: Annotated[str | None, typer.Argument(help="Without it, all guidelines are listed.")] = None,
    text: Annotated[str | None, typer.Argument(help="The new note; empty removes it.")] = None,
    sense: Annotated[str, typer.Option(metavar="ID", help="The note is for this sense of the term.")] = "",
    curator: Curator = "",
) -> None:
    """Show or set the guideline for a term or one of its senses."""
    with opened(project, curator) as desk:
        term = desk.term(term) if term else None
        if term and text is not None:
            desk.set_guideline(term, text, sense)
        else:
            print_rows((*key, note) for key, note in desk.lists.guidelines(term).items())
