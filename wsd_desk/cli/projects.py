"""These commands open, check and look after a project."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json, print_listing, print_rows, warn, with_progress
from wsd_desk.cli.options import (
    AsJson,
    BackgroundName,
    Curator,
    Overwrite,
    ProjectPath,
    Reader,
    VocabularyName,
)
from wsd_desk.desk import curating
from wsd_desk.errors import DeskError
from wsd_desk.phrases import counted

app = typer.Typer(help="Create, inspect, change, copy, purge and restore a project.")
_PROBLEMS_SHOWN = 50


def check(project: ProjectPath) -> None:
    """Verify a project: the file, its hashes and its offsets.

    Example: wsd-desk check study.wsd
    """
    problems = with_progress(api.projects.check, project)
    print_rows([problem] for problem in problems[:_PROBLEMS_SHOWN])
    if problems:
        raise DeskError(
            f"{project} is damaged (problems: {len(problems):,}). `wsd-desk project backups` lists its copies."
        )
    print(f"{project} is sound.")


@app.command()
def new(project: ProjectPath, vocabulary: VocabularyName = None, background: BackgroundName = None) -> None:
    """Create an empty project."""
    api.Desk.create(project, vocabulary=vocabulary, background=background).close()


@app.command()
def status(project: ProjectPath, as_json: AsJson = False) -> None:
    """Show a project's vocabulary, background and progress."""
    with opened(project) as desk:
        tally, settings = desk.lists.tally(), desk.settings
        values = {
            "vocabulary": settings.vocabulary,
            "background": settings.background,
            "scope": api.highlights.scope_text(desk),
            "references": ", ".join(settings.references),
            "blind_share": settings.blind_share,
            "documents": len(desk.lists.document_numbers()),
            "finished": sum(row.finished for row in desk.lists.documents()),
            "mentions": tally.total(),
            **{state: tally[state] for state in ("open", "gold", "unsure", "waiting", "disputed")},
        }
        part = api.teams.part_status(desk)
        warn(*(part.lines() if part else desk.warnings()))
    print_json(values) if as_json else print_rows(values.items())


@app.command("set")
def set_(
    project: ProjectPath,
    background: Annotated[str | None, typer.Option(metavar="NAME", help="Rank with this one.")] = None,
    blind_share: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Serve this share, 0 to 1, with no suggestion.")
    ] = None,
    references: Annotated[
        list[str] | None,
        typer.Option(
            "--reference",
            metavar="PROJECT",
            help="Start suggestions from this other project's gold. May be repeated. Empty clears the list.",
        ),
    ] = None,
    curator: Curator = "",
) -> None:
    """Change a project's settings.

    `vocabulary move` changes its vocabulary.
    """
    given = {"background": background, "blind_share": blind_share}
    changes = {name: value for name, value in given.items() if value is not None}
    if not changes and references is None:
        raise DeskError("Give a setting to change. `wsd-desk project status` shows them.")
    with api.Desk.open(project, curator) as desk, desk.action(""):
        if changes:
            desk.configure(**changes)
        if references is not None:
            desk.set_references([path for path in references if path])


@app.command()
def documents(
    project: ProjectPath,
    search: Annotated[
        str,
        typer.Option(
            metavar="WORDS",
            help="Only those with these words in their text, in a decided concept's id or name, or in a note. "
            "Begin with text:, concept: or note: to look in one of them.",
        ),
    ] = "",
    finished: Annotated[
        bool | None,
        typer.Option("--finished/--unfinished", help="Only the finished ones, or only the others."),
    ] = None,
    hits: Annotated[bool, typer.Option("--hits", help="List each hit of the search instead.")] = False,
    curator: Reader = "",
    as_json: AsJson = False,
) -> None:
    """List or search the documents."""
    with opened(project, curator) as desk:
        searched = api.mending.DocumentSearch(api.mending.Catalogue(desk), search)
        found = [
            d for d in desk.lists.documents(searched.documents()) if finished in (None, bool(d.finished))
        ]
        if hits:
            places = (each for d in found for each in searched.places(desk.document_state(d.hash)))
            lines = ((curating.address(desk, each), each.in_context()) for each in places)
            print_listing(("mention", "context"), lines, as_json)
        else:
            rows = ((d.id, d.hash[:12], d.open, d.mentions, d.title, bool(d.finished)) for d in found)
            print_listing(("id", "hash", "open", "mentions", "title", "finished"), rows, as_json)


@app.command()
def terms(project: ProjectPath, as_json: AsJson = False) -> None:
    """List the terms, and count their mentions."""
    with opened(project) as desk:
        print_listing(("term", "mentions", "open", "gold", "disputed"), desk.lists.terms(), as_json)


@app.command()
def imports(project: ProjectPath, as_json: AsJson = False) -> None:
    """List the imports."""
    with opened(project) as desk:
        rows = ((row.id, row.when, row.documents, row.decisions, row.name) for row in desk.lists.imports())
        print_listing(("id", "time", "documents", "decisions", "name"), rows, as_json)


@app.command()
def remove(
    project: ProjectPath,
    document: Annotated[
        str, typer.Option(metavar="ID", help="A document's id, or the start of its hash.")
    ] = "",
    import_: Annotated[str, typer.Option("--import", metavar="ID", help="From `project imports`.")] = "",
    curator: Curator = "",
) -> None:
    """Remove a document or a whole import.

    `undo` brings it back.
    """
    if bool(document) == bool(import_):
        raise DeskError("Give either --document or --import.")
    with opened(project, curator) as desk:
        if import_:
            print(desk.remove_import(import_).summary)
        else:
            print(desk.remove_document(curating.document_at(desk, document)).summary)


@app.command()
def purge(
    project: ProjectPath,
    document: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="An id, or the start of a hash; may be repeated.")
    ] = None,
    removed: Annotated[bool, typer.Option("--removed", help="Every removed document and import.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    delete_backups: Annotated[
        bool, typer.Option("--delete-backups", help="Delete the backups that hold something purged.")
    ] = False,
    curator: Curator = "",
) -> None:
    """Erase documents and their decisions for good.

    It lists the backups that still hold them.
    """
    if not (document or removed or delete_backups):
        raise DeskError("Give --document, --removed or --delete-backups.")
    asks = not yes and sys.stdin.isatty()
    with api.Desk.open(project, curator) as desk:
        plan = with_progress(api.projects.plan_purge, desk, document or (), removed=removed)
        if plan and not yes and not (asks and typer.confirm(f"Purge {plan}? It cannot be undone.", err=True)):
            raise DeskError(f"Nothing was purged. With --yes, this erases {plan} for good.")
        holders = api.projects.purge(desk, plan)
        print(f"Purged {plan}.")
        if holders:
            print(f"What was purged is still in {counted(len(holders), 'backup')}:")
            print_rows([backup.path] for backup in holders)
            if delete_backups or (asks and typer.confirm("Delete them, and make a new one?", err=True)):
                api.projects.delete_backups(desk, holders)
                print("They are deleted, and a new backup is made.")
            else:
                print("`wsd-desk project purge PROJECT --delete-backups` deletes them.")
        if others := api.projects.others_with_purged(desk):
            print(
                "These files hold what was purged, but may be another project's, so only you can delete them:"
            )
            print_rows([path] for path in others)


@app.command()
def copy(
    project: ProjectPath,
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The new file.")],
    overwrite: Overwrite = False,
) -> None:
    """Save a project under another name, without what was removed."""
    with api.Desk.open(project) as desk:
        if left_out := with_progress(api.projects.save_as, desk, target, overwrite=overwrite):
            print(f"The copy leaves out what was removed: {left_out}.")


@app.command()
def backup(project: ProjectPath) -> None:
    """Add to a project's rotating backups."""
    with api.Desk.open(project) as desk:
        api.projects.back_up(desk)


@app.command()
def backups(project: ProjectPath, as_json: AsJson = False) -> None:
    """List a project's backups, newest first."""
    found = enumerate(api.projects.backups(project), 1)
    rows = ((number, f"{each.when.astimezone():%Y-%m-%d %H:%M:%S}", each.reason) for number, each in found)
    print_listing(("number", "time", "reason"), rows, as_json)


@app.command()
def restore(
    project: ProjectPath,
    number: Annotated[int, typer.Argument(metavar="NUMBER", min=1, help="From `project backups`.")] = 1,
) -> None:
    """Write a backup as a new file beside the project, and print its path."""
    found = api.projects.backups(project)
    if number > len(found):
        raise DeskError(f"{project} has no backup number {number}.")
    print(api.projects.restore(found[number - 1], project))


def open_window(
    path: Annotated[
        Path | None, typer.Argument(metavar="FILE|PROJECT", help="Default: the last project.")
    ] = None,
    curator: Annotated[str | None, typer.Option(metavar="NAME", help="Who is deciding.")] = None,
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Open the window, on the first open mention.

    Example: wsd-desk study.wsd --curator curator-a
    """
    from wsd_desk.gui.start import start

    raise typer.Exit(start(path, curator, vocabulary, background))
