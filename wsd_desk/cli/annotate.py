"""This module holds the command `annotate`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import with_progress
from wsd_desk.cli.export import Cuis, EntityTypes, FormatName, Ids, Names, Simplify, simplifying
from wsd_desk.cli.options import (
    BackgroundName,
    Encoding,
    Files,
    FullText,
    Overwrite,
    Scheduler,
    UsedProject,
    VocabularyName,
    Workers,
)


def annotate(
    files: Files,
    out: Annotated[Path, typer.Option("--out", metavar="OUT", help="A file; a folder for some formats.")],
    project: UsedProject = None,
    keep_spans: Annotated[
        bool, typer.Option("--keep-spans", help="Link the files' own spans, without reading their labels.")
    ] = False,
    format: FormatName = "",
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="P", help="Mark what is right with at least this probability. Default: for the best F1."
        ),
    ] = None,
    method: Annotated[
        str,
        typer.Option(metavar="NAME", help="Choose concepts by this method, which must give probabilities."),
    ] = "",
    ids: Ids = "",
    entity_types: EntityTypes = "",
    cuis: Cuis = False,
    names: Names = False,
    simplify: Simplify = False,
    encoding: Encoding = "",
    full_text: FullText = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    overwrite: Overwrite = False,
) -> None:
    """Mark every concept in new texts, and write a silver corpus.

    No person has checked such a corpus, and its data card says so.

    Example: wsd-desk annotate abstracts.txt --out silver.jsonl
    """
    with ExitStack() as stack:
        desk = None
        if project:
            desk = stack.enter_context(api.Desk.open(project, vocabulary=vocabulary, background=background))
        stack.enter_context(simplifying())
        written = with_progress(
            api.annotating.annotate_files,
            files,
            out,
            format,
            desk=desk,
            vocabulary=vocabulary,
            background=background,
            keep_spans=keep_spans,
            threshold=threshold,
            method=method,
            ids=ids,
            entity_types=entity_types,
            cuis=cuis,
            names=names,
            simplify=simplify,
            overwrite=overwrite,
            encoding=encoding,
            full_text=full_text,
            workers=workers,
            scheduler=scheduler,
        )
    print("\n".join(written.lines()))
