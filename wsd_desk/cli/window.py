"""This command opens the window."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk.cli.options import BackgroundName, VocabularyName


def open_window(
    path: Annotated[
        Path | None, typer.Argument(metavar="[FILE | PROJECT]", help="Default: the last project.")
    ] = None,
    curator: Annotated[str | None, typer.Option(metavar="NAME", help="Who is deciding.")] = None,
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Open the window, on the first open mention."""
    from wsd_desk.gui.start import start

    raise typer.Exit(start(path, curator, vocabulary, background))
