"""This is the command `import`."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk.cli.common import BackgroundName, ProjectPath, VocabularyName, shown_progress, warn

Encoding = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="Of text files, such as cp1252. Default: detected.")
]


def import_(
    project: ProjectPath,
    paths: Annotated[list[Path], typer.Argument(metavar="FILE|FOLDER...", help="In any known format.")],
    as_gold: Annotated[bool, typer.Option("--as-gold", help="Take annotations as adjudicated gold.")] = False,
    curator: Annotated[
        str, typer.Option(metavar="NAME", help="Take annotations as this person's decisions.")
    ] = "",
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
    encoding: Encoding = "",
) -> None:
    """Add documents to a project, creating it if need be."""
    from wsd_desk.desk.core.receiving import receiving
    from wsd_desk.desk.importing import import_files

    with receiving(project, vocabulary, background, warn) as desk, shown_progress() as progress:
        imported = import_files(
            desk, paths, as_gold=as_gold, curator=curator, encoding=encoding, progress=progress
        )
        print("\n".join(imported.lines()))
        if imported.report.to_fetch:
            warn("To fetch the missing abstracts, give the same file to `wsd-desk fetch`.")
        desk.refresh(progress)
