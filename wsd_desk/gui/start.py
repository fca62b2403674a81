"""Starting the window."""

from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.gui.system import why_no_window


def start(path: Path | None, curator: str | None, vocabulary: str | None, background: str | None) -> int:
    """Open a project or a file of documents, else the last project or the demo. Gives the exit code."""
    try:
        from wsd_desk.gui.application import run
    except ImportError as error:
        raise DeskError(why_no_window(str(error))) from error
    return run(path, curator, vocabulary, background)
