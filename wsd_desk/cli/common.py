"""Commands share these ways to print, to show progress and to open a project."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, ParamSpec, TextIO, TypeVar

import typer

from wsd_desk import desk as api
from wsd_desk import progress as reporting
from wsd_desk.phrases import DIRECTING, printable, undirected
from wsd_desk.progress import Progress

P = ParamSpec("P")
T = TypeVar("T")

_QUIET_SECONDS = 1.0  # quick work shows no progress
_LOG_SECONDS = 5.0


def print_json(value: Any) -> None:
    sys.stdout.write(json_line(value) + "\n")


def json_line(value: Any) -> str:
    import orjson

    line = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    if not line.isascii():  # as escapes, the controls are kept for a script and do nothing in a terminal
        line = DIRECTING.sub(lambda control: f"\\u{ord(control[0]):04x}", line)
    return line


class UndirectedStream:
    """This passes on all that a command prints, without the controls that would reverse a line."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(undirected(text) if isinstance(text, str) else text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def warn(*messages: str) -> None:
    for message in messages:
        print(undirected(message), file=sys.stderr)


def asked_key(prompt: str) -> str:
    """Read a key that is typed unseen, or piped in. An option would show in `ps` and the shell's history."""
    if sys.stdin.isatty():
        return typer.prompt(prompt, hide_input=True, err=True)
    return sys.stdin.readline()


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """Show progress on stderr: a bar in a terminal, else a line every few seconds."""
    due = time.monotonic() + _QUIET_SECONDS
    bar = None

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due, bar
        if not stage or time.monotonic() < due:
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


reporting.watcher = shown_progress


def with_progress(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a function that takes a `progress`, and show that meanwhile."""
    with shown_progress() as progress:
        kwargs["progress"] = progress
        return work(*args, **kwargs)


@contextmanager
def opened(project: Path, curator: str = "") -> Iterator["api.Desk"]:
    """Open a project, and bring its lists up to date."""
    with api.Desk.open(project, curator) as desk:
        with_progress(desk.refresh)
        yield desk


def print_rows(rows: Iterable[Iterable[Any]]) -> None:
    """Print tab-separated rows, with no control characters for a terminal to act on."""
    for row in rows:
        print("\t".join(printable(str(cell)) for cell in row))


def print_listing(columns: Sequence[str], rows: Iterable[Iterable[Any]], as_json: bool) -> None:
    """Print tab-separated rows under a header, or for each a line of JSON. With no rows, print nothing."""
    for number, row in enumerate(rows):
        if not (number or as_json):
            print_rows([columns])
        print_json(dict(zip(columns, row, strict=True))) if as_json else print_rows([map(_cell, row)])


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list | tuple):
        return "; ".join(map(_cell, value))
    return "" if value is None else str(value)
