"""`wsd-desk vocabulary`: the vocabularies on this computer."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsd_desk.cli import vocabulary_fetch, vocabulary_project
from wsd_desk.cli.common import AsJson, Overwrite, print_json, print_rows, shown_progress, split_list, warn
from wsd_desk.errors import DeskError

if TYPE_CHECKING:
    from wsd_desk.desk.vocabularies import Built
    from wsd_desk.vocabulary import Info
    from wsd_desk.vocabulary.stats import Ambiguity

app = typer.Typer(help="Import, fetch, combine, search and inspect vocabularies.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="From `vocabulary list`.")]
NewName = Annotated[str, typer.Option("--name", metavar="NAME", help="What to call the vocabulary.")]
Mined = Annotated[
    str | None,
    typer.Option("--background", metavar="NAME", help="Add the short forms mined from this background."),
]
Chosen = Annotated[str | None, typer.Option("--vocabulary", metavar="NAME", help="Default: the starter.")]


@app.command("import")
def import_(
    path: Annotated[Path, typer.Argument(help="A UMLS zip, a folder of RRF files, or an open format.")],
    name: NewName,
    languages: Annotated[str, typer.Option(metavar="ENG,SPA", help="UMLS languages, or `all`.")] = "ENG",
    sources: Annotated[str, typer.Option(metavar="MSH,NCI", help="UMLS sources. Default: all.")] = "",
    background: Mined = None,
    overwrite: Overwrite = False,
) -> None:
    """Build a vocabulary from the UMLS, MeSH, MedGen, NCI Thesaurus, an OBO file or a table."""
    from wsd_desk.desk.vocabularies import import_vocabulary

    chosen = [] if languages.lower() == "all" else split_list(languages)
    with shown_progress() as progress:
        built = import_vocabulary(
            path,
            name,
            languages=chosen,
            sources=split_list(sources),
            background=background,
            overwrite=overwrite,
            progress=progress,
        )
    print_built(built)


@app.command()
def combine(
    names: Annotated[list[str], typer.Argument(metavar="NAME…", help="The first gives the preferred names.")],
    name: NewName,
    background: Mined = None,
    overwrite: Overwrite = False,
) -> None:
    """Make one vocabulary of several, merging on CUI."""
    from wsd_desk.desk.vocabularies import combine_vocabularies

    with shown_progress() as progress:
        built = combine_vocabularies(
            names, name, background=background, overwrite=overwrite, progress=progress
        )
    print_built(built)


def print_built(built: "Built") -> None:
    for remark in built.remarks:
        warn(remark)
    _print_about(built.info)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List vocabularies: name, concepts, size, release."""
    from wsd_desk.desk.vocabularies import list_vocabularies

    listed = list_vocabularies()
    if as_json:
        print_json([asdict(row) for row in listed])
        return
    for row in listed:
        concepts, release = (row.info.concepts, row.info.release) if row.info else ("", row.problem)
        print_rows([(row.name, concepts, f"{row.size / 1e6:,.1f} MB", release)])


@app.command()
def about(name: Name, as_json: AsJson = False) -> None:
    """Show a vocabulary's release, credit, licence and sources."""
    from wsd_desk.desk.vocabularies import open_vocabulary

    info = open_vocabulary(name).info
    print_json(asdict(info)) if as_json else _print_about(info)


def _print_about(info: "Info") -> None:
    from wsd_desk.desk.vocabularies_wording import contents, restriction, source_title

    print_rows([[f"{info.name}{info.release and f' ({info.release})'}: {contents(info)}."]])
    print_rows([line] for line in info.notice.splitlines())
    print("Sources:")
    print_rows(("", s.id, restriction(s) if info.umls else "", source_title(s)) for s in info.sources)


@app.command()
def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="A name, synonym, CUI or source code.")],
    vocabulary: Chosen = None,
    project: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Search a project's vocabulary and its local concepts."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="The most concepts to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Find concepts, best first: id, name, semantic types."""
    from wsd_desk.desk.vocabularies import open_vocabulary

    if project:
        from wsd_desk.desk import Desk
        from wsd_desk.desk.concepts import search_concepts

        with Desk.open(project, vocabulary=vocabulary) as desk:
            found = search_concepts(desk, " ".join(query), limit)
    else:
        found = open_vocabulary(vocabulary).search(" ".join(query), limit)
    if as_json:
        print_json([asdict(concept) for concept in found])
    elif not found:
        warn("No concept matches.")
    else:
        print_rows((c.id, c.name, "; ".join(kind.name for kind in c.types)) for c in found)


@app.command()
def show(
    concept: Annotated[str, typer.Argument(help="A concept's id, or a source code such as MESH:D003080.")],
    vocabulary: Chosen = None,
) -> None:
    """Show a concept's definitions, synonyms, types, parents and children."""
    from wsd_desk.desk.vocabularies import open_vocabulary
    from wsd_desk.desk.vocabularies_wording import relatives, synonyms

    opened = open_vocabulary(vocabulary)
    found = opened.concepts(opened.resolve(concept) or opened.resolve(concept.upper()))
    if not found:
        raise DeskError(f"“{opened.info.name}” has no concept {concept}. Try `wsd-desk vocabulary search`.")
    for each in found.values():
        print_rows([("Concept", each.id, each.name)])
        print_rows(("Types", kind.id, kind.name) for kind in each.types)
        print_rows(("Definitions", d.source, d.text) for d in each.definitions)
        print_rows(("Names", ",".join(sources), text) for text, sources in synonyms(each).items())
        print_rows(("Codes", code) for code in each.codes)
        for group in relatives(opened, each.id):
            print_rows((group.heading, other.id, other.name) for other in group.concepts)
            if more := group.total - len(group.concepts):
                print_rows([(group.heading, "…", f"and {more:,} more")])


@app.command()
def stats(
    corpus: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE…|PROJECT]", help="Also weight by these documents.")
    ] = None,
    vocabulary: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the project's, else the starter.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="The rows of each table.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show the most ambiguous semantic types and terms."""
    from wsd_desk.desk import Desk, ambiguity
    from wsd_desk.desk.projects import is_project
    from wsd_desk.desk.vocabularies import open_vocabulary

    weighted = None
    with shown_progress() as progress:
        if corpus and len(corpus) == 1 and is_project(corpus[0]):
            with Desk.open(corpus[0]) as desk:
                opened = open_vocabulary(vocabulary or desk.settings.vocabulary)
                weighted = ambiguity.in_project(opened, desk, top, progress)
        else:
            opened = open_vocabulary(vocabulary)
            weighted = ambiguity.in_files(opened, corpus, top, progress) if corpus else None
    plain = ambiguity.in_vocabulary(opened, top)
    if as_json:
        print_json({"vocabulary": asdict(plain), "corpus": weighted and asdict(weighted)})
        return
    _print_ambiguity(f"In the vocabulary “{opened.info.name}”", "terms", plain)
    if weighted:
        print()
        _print_ambiguity("In the corpus", "mentions", weighted)


def _print_ambiguity(where: str, unit: str, figures: "Ambiguity") -> None:
    print(f"{where}, {figures.ambiguous:,} of {figures.total:,} {unit} are ambiguous.\n")
    print_rows([("Cases", "Type", "Name"), *((row.cases, row.id, row.name) for row in figures.types), ()])
    if unit == "terms":
        print_rows([("Senses", "Term"), *((row.senses, row.term) for row in figures.terms)])
    else:
        print_rows([("Mentions", "Senses", "Term"), *((r.mentions, r.senses, r.term) for r in figures.terms)])


@app.command()
def remove(name: Name) -> None:
    """Delete a vocabulary. Projects that use it keep their decisions."""
    from wsd_desk.desk.vocabularies import remove_vocabulary

    remove_vocabulary(name)


app.command()(vocabulary_fetch.fetch)
app.command()(vocabulary_project.highlights)
app.command()(vocabulary_project.move)
app.command()(vocabulary_project.define)
