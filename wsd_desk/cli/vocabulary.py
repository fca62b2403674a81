"""The `vocabulary` commands manage the vocabularies on this computer, and a project's use of one."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import asked_key, opened, print_json, print_listing, print_rows, warn, with_progress
from wsd_desk.cli.options import (
    AsJson,
    Curator,
    Encoding,
    Limit,
    Overwrite,
    ProjectPath,
    UsedProject,
    VocabularyName,
    split_list,
)
from wsd_desk.cli.scope import scope

app = typer.Typer(help="Import, fetch, combine, search and inspect vocabularies.")
_MOST_FOUND = 10_000

Name = Annotated[str, typer.Argument(metavar="NAME", help="From `vocabulary list`.")]
NewName = Annotated[str, typer.Option("--name", metavar="NAME", help="What to call the vocabulary.")]
Mined = Annotated[
    str | None,
    typer.Option("--background", metavar="NAME", help="Add the short forms mined from this background."),
]


@app.command("import")
def import_(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A UMLS zip, a folder of RRF files, or an open format.")
    ],
    name: NewName,
    languages: Annotated[str, typer.Option(metavar="ENG,SPA", help="UMLS languages, or `all`.")] = "ENG",
    sources: Annotated[str, typer.Option(metavar="MSH,NCI", help="UMLS sources. Default: all.")] = "",
    background: Mined = None,
    encoding: Encoding = "",
    overwrite: Overwrite = False,
) -> None:
    """Build a vocabulary from files.

    They may be the UMLS, MeSH, MedGen, the NCI Thesaurus, an OBO file or a table.

    Example: wsd-desk vocabulary import rrf --name umls
    """
    chosen = [] if languages.lower() == "all" else split_list(languages)
    built = with_progress(
        api.vocabularies.import_vocabulary,
        path,
        name,
        languages=chosen,
        sources=split_list(sources),
        background=background,
        encoding=encoding,
        overwrite=overwrite,
    )
    _print_about(built.info, built.remarks)


@app.command()
def combine(
    names: Annotated[list[str], typer.Argument(metavar="NAME", help="The first gives the preferred names.")],
    name: NewName,
    background: Mined = None,
    overwrite: Overwrite = False,
) -> None:
    """Make one vocabulary of several, merging on CUI."""
    built = with_progress(
        api.vocabularies.combine_vocabularies, names, name, background=background, overwrite=overwrite
    )
    _print_about(built.info, built.remarks)


@app.command()
def fetch(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE", help="mesh, medgen, ncit, doid, hpo, mondo or umls. None lists them."
        ),
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Default: the sources' names.")] = "",
    background: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where short forms are mined. Default: the starter.")
    ] = None,
    release: Annotated[
        str, typer.Option(metavar="RELEASE", help="Of the UMLS, such as 2026AA. Default: the latest.")
    ] = "",
    forget_key: Annotated[
        bool, typer.Option("--forget-key", help="First delete the UMLS key from the system keyring.")
    ] = False,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Download vocabularies and import them as one.

    The UMLS asks for your API key, once.
    """
    chosen = [source.lower() for listed in sources or () for source in split_list(listed)]
    if forget_key:
        api.fetching.forget_key()
        warn("The system keyring holds no UMLS key now.")
    if not chosen:
        if not forget_key:
            rows = ((each.id, each.title, each.holds, each.terms) for each in api.fetching.OFFERS.values())
            print_listing(("source", "title", "holds", "licence"), rows, as_json)
        return
    key = asked_key("UMLS API key") if chosen == [api.fetching.UMLS] and not api.fetching.has_key() else ""
    built = with_progress(
        api.fetching.fetch_vocabulary,
        chosen,
        name,
        key=key,
        release=release,
        background=background,
        overwrite=overwrite,
    )
    _print_about(built.info, built.remarks)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the vocabularies on this computer.

    The JSON is one array.
    """
    listed = api.vocabularies.list_vocabularies()
    if as_json:
        print_json(listed)
        return
    rows = (
        (e.name, e.info and e.info.concepts, f"{e.size / 1e6:.1f}", e.info.release if e.info else e.problem)
        for e in listed
    )
    print_listing(("name", "concepts", "megabytes", "release"), rows, as_json)


@app.command()
def about(name: Name, as_json: AsJson = False) -> None:
    """Show a vocabulary's release, credit, licence and sources."""
    info = api.vocabularies.open_vocabulary(name).info
    print_json(info) if as_json else _print_about(info)


def _print_about(info: "api.vocabularies.VocabularyInfo", remarks: tuple[str, ...] = ()) -> None:
    warn(*remarks)
    print_rows([[f"{info.name}{info.release and f' ({info.release})'}: {api.vocabularies.contents(info)}."]])
    print_rows([line] for line in info.notice.splitlines())
    print("Sources:")
    print_rows(("", *row) for row in api.vocabularies.source_rows(info))


@app.command()
def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="A name, synonym, CUI or source code.")],
    vocabulary: VocabularyName = None,
    project: UsedProject = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """Find concepts, best first.

    With --project, its local concepts are found too. The JSON is one array.

    Example: wsd-desk vocabulary search common cold
    """
    limit = min(limit or _MOST_FOUND, _MOST_FOUND)
    if project:
        with api.Desk.open(project, vocabulary=vocabulary) as desk:
            found = api.concepts.search_concepts(desk, " ".join(query), limit)
    else:
        found = api.vocabularies.open_vocabulary(vocabulary).search(" ".join(query), limit)
    if as_json:
        print_json(found)
    elif not found:
        warn("No concept matches.")
    else:
        rows = ((c.id, c.name, [kind.name for kind in c.types]) for c in found)
        print_listing(("id", "name", "types"), rows, as_json)


@app.command()
def show(
    concept: Annotated[
        str, typer.Argument(metavar="CONCEPT", help="An id, or a source's code such as MESH:D003080.")
    ],
    vocabulary: VocabularyName = None,
    as_json: AsJson = False,
) -> None:
    """Show a concept's definitions, synonyms, types, parents and children."""
    chosen = api.vocabularies.open_vocabulary(vocabulary)
    for each in api.vocabularies.look_up(chosen, concept):
        if as_json:
            relatives = api.vocabularies.relatives(chosen, each.id)
            print_json(
                asdict(each) | {"relatives": {g.heading: [c.id for c in g.concepts] for g in relatives}}
            )
            continue
        print_rows([("Concept", each.id, each.name)])
        print_rows(("Types", kind.id, kind.name) for kind in each.types)
        print_rows(("Definitions", d.source, d.text) for d in each.definitions)
        synonyms = api.vocabularies.synonyms(each)
        print_rows(("Names", ",".join(sources), text) for text, sources in synonyms.items())
        print_rows(("Codes", code) for code in each.codes)
        for group in api.vocabularies.relatives(chosen, each.id):
            print_rows((group.heading, other.id, other.name) for other in group.concepts)
            if more := group.total - len(group.concepts):
                print_rows([(group.heading, "…", f"and {more:,} more")])


@app.command()
def stats(
    corpus: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE|PROJECT", help="Also weight by these documents.")
    ] = None,
    vocabulary: VocabularyName = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="The rows of each table.")] = 10,
    encoding: Encoding = "",
    as_json: AsJson = False,
) -> None:
    """Show the most ambiguous semantic types and terms."""
    found = with_progress(api.ambiguity.measure_ambiguity, corpus or (), vocabulary, top, encoding=encoding)
    warn(*found.remarks)
    if as_json:
        print_json({"vocabulary": found.vocabulary, "corpus": found.corpus})
        return
    _print_ambiguity(f"In the vocabulary “{found.name}”", "terms", found.vocabulary)
    if found.corpus:
        print()
        _print_ambiguity("In the corpus", "mentions", found.corpus)


def _print_ambiguity(where: str, unit: str, found: "api.ambiguity.Ambiguity") -> None:
    print(f"{where}, {found.ambiguous:,} of {found.total:,} {unit} are ambiguous.\n")
    print_rows([("Cases", "Type", "Name"), *((row.cases, row.id, row.name) for row in found.types), ()])
    if unit == "terms":
        print_rows([("Senses", "Term"), *((row.senses, row.term) for row in found.terms)])
    else:
        print_rows([("Mentions", "Senses", "Term"), *((r.mentions, r.senses, r.term) for r in found.terms)])


@app.command()
def remove(name: Name) -> None:
    """Delete a vocabulary.

    Projects that use it keep their decisions.
    """
    api.vocabularies.remove_vocabulary(name)
    print(f"Removed “{name}”.")


app.command("highlights")(scope)


@app.command()
def move(
    project: ProjectPath,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The vocabulary or release to move to.")],
    apply: Annotated[
        bool, typer.Option("--apply", help="Make the move. Without this, only show it.")
    ] = False,
    curator: Curator = "",
    as_json: AsJson = False,
) -> None:
    """Move a project to another vocabulary, or preview the move."""
    with api.Desk.open(project, curator) as desk:
        made = with_progress(api.releases.move_project if apply else api.releases.preview_move, desk, name)
        if apply and (advice := api.curating.background_advice(desk)):
            warn(advice)
    if as_json:
        changes = [
            dict(zip(("kind", "term", "description", "mentions"), r, strict=True)) for r in made.summary()
        ]
        print_json({"applied": apply, "mentions": made.counts(), "changes": changes})
        return
    titles = dict(api.releases.TITLES.items(), unchanged="Unchanged")
    print_rows((count, titles[kind]) for kind, count in made.counts().items())
    print_rows([(), *((count, kind, term, what) for kind, term, what, count in made.summary())])
    if apply:
        warn(
            f"Moved. Mentions put in the flagged queue: {len(made.to_review):,}. `wsd-desk undo` takes it back."
        )
    else:
        warn("Nothing has changed. Add --apply to make the move.")


@app.command()
def define(
    project: ProjectPath,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The concept's name.")],
    definition: Annotated[str, typer.Option(metavar="TEXT", help="What it means.")] = "",
    term: Annotated[str, typer.Option(metavar="TERM", help="Offer it for every mention of this term.")] = "",
    curator: Curator = "",
) -> None:
    """Define a local concept in a project, and print its id."""
    with opened(project, curator) as desk, desk.action(f"define “{name}”"):
        concept = desk.define_concept(name, definition)
        if term:
            desk.add_sense(desk.term(term, any_case=False), concept.id)
    print(concept.id)
