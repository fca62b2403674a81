"""Commands share these options and ways to print."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wsd_desk.phrases import printable
from wsd_desk.progress import Progress

if TYPE_CHECKING:
    from wsd_desk.desk import Desk

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="A project file (.wsd).")]
VocabularyName = Annotated[
    str | None, typer.Option("--vocabulary", metavar="NAME", help="Default: the project's, else the starter.")
]
BackgroundName = Annotated[
    str | None, typer.Option("--background", metavar="NAME", help="Default: the project's, else the starter.")
]
MethodList = Annotated[
    str | None,
    typer.Option("--methods", metavar="A,B", help="Methods, each with any settings: mrd,knn:k=3."),
]
Curator = Annotated[str, typer.Option("--curator", metavar="NAME", help="Who is making the change.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace what is already there.")]

_QUIET_SECONDS = 1.0  # quick work shows no progress
_LOG_SECONDS = 5.0


def split_list(text: str | None) -> list[str]:
    """Return the items of a comma-separated option."""
    return [item.strip() for item in (text or "").split(",") if item.strip()]


def print_json(value: Any) -> None:
    import orjson

    sys.stdout.write(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode() + "\n")


def warn(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """Show progress on stderr: a bar in a terminal, else a line every few seconds."""
    due = time.monotonic() + _QUIET_SECONDS
    bar = None

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        if not sys.stderr.isatty():
            warn(f"{stage}: {done / total:.0%}" if total else f"{stage}: {done:,}" if done else stage)
            due = time.monotonic() + _LOG_SECONDS
            return
        if bar is None:
            from rich import console, progress

            columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
            bar = progress.Progress(
                *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
            )
            stack.enter_context(bar).add_task(stage, total=None)
        bar.update(bar.task_ids[0], description=stage, completed=done, total=total or None)

    with ExitStack() as stack:
        yield report


@contextmanager
def opened(project: Path, curator: str = "") -> Iterator["Desk"]:
    """Open a project, and bring its lists up to date."""
    from wsd_desk.desk import Desk

    with Desk.open(project, curator) as desk:
        with shown_progress() as progress:
            desk.refresh(progress)
        yield desk


def print_rows(rows: Iterable[Iterable[Any]]) -> None:
    """Print tab-separated rows, with no control characters for a terminal to act on."""
    for row in rows:
        print("\t".join(printable(str(cell)) for cell in row))
