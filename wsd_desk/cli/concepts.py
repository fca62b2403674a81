"""The commands `concept` and `sense` show the gold by concept, and mend it."""

from typing import TYPE_CHECKING, Annotated

import typer

from wsd_desk.cli.common import opened, print_listing, print_rows, warn, with_progress
from wsd_desk.cli.options import AsJson, Curator, Limit, ProjectPath, TermFilter
from wsd_desk.desk import curating, mending
from wsd_desk.errors import DeskError

if TYPE_CHECKING:
    from wsd_desk.records import Concept

concepts = typer.Typer(help="See the gold by concept; replace and edit concepts.")
senses = typer.Typer(help="List, hide, merge and restore a term's senses.")
ConceptName = Annotated[str, typer.Argument(metavar="CONCEPT", help="An id, or a source's code.")]
SenseName = Annotated[str, typer.Argument(metavar="SENSE", help="A digit, an id, or a source's code.")]
TermOrAll = Annotated[str, typer.Argument(metavar="TERM", help="A term, or `*` for every term.")]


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
    """List the gold's concepts, commonest first."""
    with opened(project) as desk:
        found = mending.Catalogue(desk).concepts(search)
    rows = (
        (c.id, c.name, c.types, c.mentions, c.documents, c.terms if as_json else c.strings) for c in found
    )
    print_listing(("id", "name", "types", "mentions", "documents", "terms"), rows, as_json)


@concepts.command()
def mentions(
    project: ProjectPath,
    concept: ConceptName,
    term: TermFilter = None,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List a concept's gold mentions.

    `none` and `not-a-term` count as concepts here.
    """
    with opened(project) as desk:
        id_ = concept if concept in mending.NO_CONCEPT else mending.concept_id(desk, concept)
        places = mending.Catalogue(desk).places(id_, mending.known_term(desk, term))
        found = desk.by_concept.mentions(places[: limit or None]).values()
        rows = ((curating.address(desk, each), each.term, each.in_context()) for each in found)
        print_listing(("mention", "term", "context"), rows, as_json)
    if not places or 0 < limit < len(places):
        warn(f"Listed {limit:,} of {len(places):,}." if places else "No gold has that concept.")


@concepts.command()
def replace(
    project: ProjectPath,
    old: Annotated[str, typer.Argument(metavar="OLD", help="An id, or a source's code.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The concept that takes its place.")],
    curator: Curator,
    term: TermFilter = None,
) -> None:
    """Replace one concept by another throughout the gold.

    That is one step of undo.
    """
    with opened(project, curator) as desk:
        print_rows([line] for line in with_progress(mending.replace_concept, desk, old, new, term).lines())


@concepts.command()
def edit(
    project: ProjectPath,
    concept: Annotated[str, typer.Argument(metavar="CONCEPT", help="A local concept's id.")],
    name: Annotated[str | None, typer.Option(metavar="NAME", help="Its new name.")] = None,
    definition: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What it means. Empty removes it.")
    ] = None,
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
    """Show or change a local concept.

    Its synonyms are found in every document, and offer it.
    """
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


@concepts.command()
def alike(
    project: ProjectPath,
    ids: Annotated[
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
    if ids and not merge:
        raise DeskError("Add --merge to merge these concepts.")
    with opened(project, curator) as desk:
        if merge:
            warn(*with_progress(mending.merge_alike, desk, ids or None).lines())
        offers = mending.alike_concepts(desk)
    columns = "id", "name", "curator", "definition", "into", "into_name", "into_curator", "into_definition"
    rows = [
        (*_described(a.concept, a.curator), *_described(a.into, a.into_curator), a.likeness, a.sure, a.gold)
        for a in offers
    ]
    if rows or not merge:
        print_listing((*columns, "likeness", "sure", "gold"), rows, as_json)


def _described(concept: "Concept", curator: str) -> tuple[str, ...]:
    return concept.id, concept.name, curator, " ".join(each.text for each in concept.definitions)


@senses.command("list")
def list_senses(
    project: ProjectPath,
    term: Annotated[
        str | None, typer.Argument(metavar="TERM", help="Without it, all that is hidden.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List a term's senses, or all that are hidden."""
    with opened(project) as desk:
        if term := mending.known_term(desk, term):
            rows = (
                (s.number or None, s.concept, s.name, s.gold, s.state)
                for s in mending.term_senses(desk, term)
            )
            print_listing(("digit", "id", "name", "gold", "state"), rows, as_json)
        else:
            hidden = (
                (h.term or "*", h.concept, desk.concept_name(h.concept), mending.hiding_text(desk, h))
                for h in mending.hidden_senses(desk)
            )
            print_listing(("term", "id", "name", "state"), hidden, as_json)


@senses.command()
def hide(project: ProjectPath, term: TermOrAll, sense: SenseName, curator: Curator = "") -> None:
    """Stop offering a sense for a term.

    Its gold and the other digits stay.
    """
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
    project: ProjectPath,
    term: Annotated[str, typer.Argument(metavar="TERM", help="A term of the project.")],
    curator: Curator = "",
) -> None:
    """Close the gaps that hidden senses left among a term's digits."""
    with opened(project, curator) as desk:
        mending.renumber_senses(desk, term)
    list_senses(project, term)
