"""The commands `concept` and `sense` show the gold by concept, and mend it."""

from dataclasses import asdict
from typing import Annotated

import typer

from wsd_desk.cli.common import opened, print_json, print_rows, warn, with_progress
from wsd_desk.cli.options import AsJson, Curator, ProjectPath
from wsd_desk.desk import curating, mending
from wsd_desk.errors import DeskError

concepts = typer.Typer(help="See the gold by concept, replace a concept, and edit local ones.")
senses = typer.Typer(help="List, hide, merge and restore a term's senses.")
ConceptName = Annotated[str, typer.Argument(metavar="CONCEPT", help="An id, or a source's code.")]
SenseName = Annotated[str, typer.Argument(metavar="SENSE", help="A digit, an id, or a source's code.")]
TermOrAll = Annotated[str, typer.Argument(metavar="TERM", help="A term, or `*` for every term.")]
OneTerm = Annotated[str | None, typer.Option("--term", metavar="TERM", help="Only this term's mentions.")]


def _term(typed: str) -> str | None:
    return None if typed == "*" else typed


@concepts.command("list")
def list_concepts(
    project: ProjectPath,
    search: Annotated[
        str, typer.Option(metavar="WORDS", help="Only those with this id, name or string.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """List the gold's concepts, commonest first: id, name, mentions, documents, strings."""
    with opened(project) as desk:
        found = mending.Catalogue(desk).concepts(search)
    for each in found:
        if as_json:
            print_json(asdict(each))
        else:
            print_rows([(each.id, each.name, each.mentions, each.documents, each.strings)])


@concepts.command()
def mentions(
    project: ProjectPath,
    concept: ConceptName,
    term: OneTerm = None,
    limit: Annotated[int, typer.Option(min=0, help="At most this many; 0 lists all.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List a concept's gold mentions: place, term, context. `none` and `not-a-term` count as concepts here."""
    with opened(project) as desk:
        id_ = concept if concept in mending.NO_CONCEPT else mending.concept_id(desk, concept)
        places = mending.Catalogue(desk).places(id_, mending.known_term(desk, term))
        for each in desk.by_concept.mentions(places[: limit or None]).values():
            row = {"mention": curating.address(desk, each), "term": each.term, "context": each.in_context()}
            print_json(row) if as_json else print_rows([row.values()])
    if not places or 0 < limit < len(places):
        warn(f"Listed {limit:,} of {len(places):,}." if places else "No gold has that concept.")


@concepts.command()
def replace(
    project: ProjectPath,
    old: Annotated[str, typer.Argument(metavar="OLD", help="An id, or a source's code.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The concept that takes its place.")],
    curator: Curator,
    term: OneTerm = None,
) -> None:
    """Replace one concept by another throughout the gold, as one step of undo."""
    with opened(project, curator) as desk:
        print_rows([line] for line in with_progress(mending.replace_concept, desk, old, new, term).lines())


@concepts.command()
def edit(
    project: ProjectPath,
    concept: Annotated[str, typer.Argument(metavar="CONCEPT", help="A local concept's id.")],
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="Its new name.")] = None,
    definition: Annotated[str | None, typer.Option(metavar="TEXT", help="Empty removes it.")] = None,
    type_: Annotated[
        str | None,
        typer.Option("--type", metavar="TYPE", help="A semantic type's id or name. Empty removes it."),
    ] = None,
    added: Annotated[
        list[str] | None, typer.Option("--synonym", metavar="TEXT", help="Add a synonym. May be repeated.")
    ] = None,
    dropped: Annotated[
        list[str] | None, typer.Option("--drop-synonym", metavar="TEXT", help="Remove one. May be repeated.")
    ] = None,
    curator: Curator = "",
) -> None:
    """Show or change a local concept. Its synonyms are found in every document, and offer it."""
    with opened(project, curator) as desk:
        before = mending.edit_concept(desk, concept)
        if unknown := [text for text in dropped or () if text not in mending.synonyms_of(before)]:
            raise DeskError(f"{before.name} has no synonym “{unknown[0]}”.")
        synonyms = [text for text in mending.synonyms_of(before) if text not in (dropped or ())] + (
            added or []
        )
        after = mending.edit_concept(
            desk, concept, name=name, definition=definition, synonyms=synonyms, semantic_type=type_
        )
    print_rows([("Concept", after.id, after.name)])
    print_rows(("Type", each.id, each.name) for each in after.types)
    print_rows(("Definition", each.text) for each in after.definitions)
    print_rows(("Synonym", text) for text in mending.synonyms_of(after))


@senses.command("list")
def list_senses(
    project: ProjectPath,
    term: Annotated[
        str | None, typer.Argument(metavar="TERM", help="Without it, all that is hidden.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List a term's senses: digit, id, name, gold mentions, and whether it is hidden."""
    with opened(project) as desk:
        rows: list[dict[str, object]]
        if term := mending.known_term(desk, term):
            rows = [
                {"digit": s.number or None, "id": s.concept, "name": s.name, "gold": s.gold, "state": s.state}
                for s in mending.term_senses(desk, term)
            ]
        else:
            name = desk.concept_name
            rows = [
                {
                    "term": h.term or "*",
                    "id": h.concept,
                    "name": name(h.concept),
                    "state": mending.hiding_text(desk, h),
                }
                for h in mending.hidden_senses(desk)
            ]
    for row in rows:
        print_json(row) if as_json else print_rows([["" if cell is None else cell for cell in row.values()]])


@senses.command()
def hide(project: ProjectPath, term: TermOrAll, sense: SenseName, curator: Curator = "") -> None:
    """Remove a sense from a term: it is no longer offered or suggested. Its gold and the other digits stay."""
    with opened(project, curator) as desk:
        print_rows([[mending.hide_sense(desk, _term(term), sense)]])


@senses.command()
def merge(
    project: ProjectPath,
    term: TermOrAll,
    sense: SenseName,
    into: Annotated[str, typer.Argument(metavar="INTO", help="The sense that stays.")],
    curator: Curator,
) -> None:
    """Hide a sense, and give its gold to its near-duplicate."""
    with opened(project, curator) as desk:
        merged = with_progress(mending.merge_senses, desk, _term(term), sense, into)
    print_rows([line] for line in (*merged.lines(), f"{merged.old} is no longer offered."))


@senses.command()
def restore(project: ProjectPath, term: TermOrAll, sense: SenseName, curator: Curator = "") -> None:
    """Offer a hidden or merged sense again."""
    with opened(project, curator) as desk:
        mending.restore_sense(desk, _term(term), sense)


@senses.command()
def renumber(
    project: ProjectPath, term: Annotated[str, typer.Argument(metavar="TERM")], curator: Curator = ""
) -> None:
    """Close the gaps that hidden senses left among a term's digits, and list the new ones."""
    with opened(project, curator) as desk:
        mending.renumber_senses(desk, term)
    list_senses(project, term)
