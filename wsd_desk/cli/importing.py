"""`import`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wsd_desk.cli.common import BackgroundName, ProjectPath, VocabularyName, shown_progress, warn

if TYPE_CHECKING:
    from wsd_desk.desk import Desk


def import_(
    project: ProjectPath,
    paths: Annotated[list[Path], typer.Argument(metavar="FILE|FOLDER...", help="In any known format.")],
    as_gold: Annotated[bool, typer.Option("--as-gold", help="Take annotations as adjudicated gold.")] = False,
    curator: Annotated[
        str, typer.Option(metavar="NAME", help="Take annotations as this person's decisions.")
    ] = "",
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Add documents to a project, creating it if need be."""
    from wsd_desk.desk.importing import import_files

    with receiving(project, vocabulary, background) as desk, shown_progress() as progress:
        imported = import_files(desk, paths, as_gold=as_gold, curator=curator, progress=progress)
        print("\n".join(imported.lines()))
        if imported.report.to_fetch:
            warn("To fetch the missing abstracts, give the same file to `wsd-desk fetch`.")
        desk.refresh(progress)


@contextmanager
def receiving(
    project: Path, vocabulary: str | None = None, background: str | None = None
) -> Iterator["Desk"]:
    """A project to import into. If that fails, a new project is not left behind and an old one is as it was."""
    from wsd_desk.desk import Desk

    new = not project.exists()
    with (Desk.create if new else Desk.open)(project, vocabulary=vocabulary, background=background) as desk:
        try:
            yield desk
        except BaseException:
            if new and not desk.project.live() - {""}:
                desk.close()
                project.unlink(missing_ok=True)
            raise
    if not new and (vocabulary or background):
        _adopt(project, vocabulary, background)


def _adopt(project: Path, vocabulary: str | None, background: str | None) -> None:
    from wsd_desk.desk import Desk
    from wsd_desk.desk.releases import move_project

    with Desk.open(project) as desk:
        if background not in (None, desk.settings.background):
            desk.configure(background=background)
            warn(f"The project's background is now “{background}”.")
        if vocabulary and vocabulary != desk.settings.vocabulary:
            flagged = len(move_project(desk, vocabulary).to_review)
            warn(
                f"The project's vocabulary is now “{vocabulary}”. Decisions flagged for review: {flagged:,}."
            )
