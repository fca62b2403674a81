"""This is the `wsd-desk` command."""

import gc
import os
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, ClassVar

import typer

from wsd_desk import __version__
from wsd_desk.cli.commands import COMMANDS, TOPICS
from wsd_desk.cli.common import UndirectedStream, warn
from wsd_desk.cli.help import PlainCommand, PlainGroup
from wsd_desk.errors import DeskError, report_bug, start_logging
from wsd_desk.gui import windowed

_HELP = ["-h", "--help"]
_COMPLETION = ["--install-completion", "--show-completion"]
_COMPLETING = "_WSD_DESK_COMPLETE"  # the shell sets this variable when Tab is pressed
_BUG = 70  # the exit code EX_SOFTWARE


def _version(wanted: bool) -> None:
    if wanted:
        print(f"wsd-desk {__version__}")
        raise typer.Exit


def _top(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Find the sense of biomedical terms, and build gold corpora.

    With no command, or just a FILE or PROJECT, it opens the window. `wsd-desk COMMAND --help` says more.

    Example: wsd-desk suggest abstracts.txt --methods learned

    Example: wsd-desk import study.wsd abstracts.xml
    """


class _TopGroup(PlainGroup):
    topics: ClassVar = {title: list(commands) for title, commands in TOPICS.items()}


def build(only: str = "") -> typer.Typer:
    """Build the application with all its commands or, since that starts sooner, with one."""
    app = typer.Typer(
        cls=_TopGroup,
        add_completion=only not in COMMANDS or _COMPLETING in os.environ,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP, "max_content_width": 110},
        callback=_top,
    )
    for name in [only] if only in COMMANDS else COMMANDS:
        module, _, attribute = COMMANDS[name].partition(":")
        command = getattr(import_module(f"wsd_desk.cli.{module}"), attribute)
        if only in (*_HELP, *_COMPLETION):  # which show no options, and they are slow to build
            summary = command.info.help if isinstance(command, typer.Typer) else command.__doc__
            app.command(name, help=summary)(lambda: None)
        elif isinstance(command, typer.Typer):
            for each in command.registered_commands:
                each.cls = PlainCommand
            app.add_typer(command, name=name, cls=PlainGroup, no_args_is_help=True)
        else:
            app.command(name, cls=PlainCommand)(command)
    return app


def _means_window(arguments: list[str]) -> bool:
    first = arguments[0] if arguments else "--"
    if first in (*COMMANDS, *_HELP, *_COMPLETION, "--version"):
        return False
    return first.startswith("-") or Path(first).exists() or not first.replace("-", "").isalpha()


def _being_completed() -> str:
    """Return the command on the line that the shell wants completed. Until there is one, summaries will do."""
    words = (os.environ.get("COMP_WORDS") or os.environ.get("_TYPER_COMPLETE_ARGS", "")).split()
    return words[1] if len(words) > 1 and words[1] in COMMANDS else _HELP[0]


def run(arguments: list[str]) -> int:
    """Run a command line and return its exit code: 1 for a user's mistake, 70 for a bug, which is logged."""
    start_logging()
    if _COMPLETING in os.environ:
        arguments = [_being_completed()]
    elif _means_window(arguments):
        arguments = ["open", *arguments]
    out: Any = UndirectedStream(sys.stdout)
    err: Any = UndirectedStream(sys.stderr)
    try:
        with warnings.catch_warnings(), redirect_stdout(out), redirect_stderr(err):
            warnings.showwarning = lambda message, *_: warn(f"Warning: {message}")
            build(arguments[0])(arguments, prog_name="wsd-desk")
    except SystemExit as exit_:
        return int(exit_.code or 0)
    except DeskError as error:
        warn(f"Error: {error}")
        return 1
    except OSError as error:
        warn(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
        return 1
    except Exception as error:
        warn(f"Error: {report_bug(error)}")
        return _BUG
    return 0


def main() -> None:
    # The matrices here are small: a pool of BLAS threads would cost more to start than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # commands make many small records and few cycles
    if sys.argv[1:2] == ["suggest"]:  # which keeps millions of records
        gc.set_threshold(3_000_000)
    if sys.argv[1:2] == ["annotate"]:  # which does too, and removes no store that they map
        from wsd_desk import mapped

        gc.set_threshold(3_000_000)
        mapped.collect = lambda: None
    windowed.keep_output()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if code := run(sys.argv[1:]):
        windowed.show_output()
    gc.freeze()  # so that Python does not spend a second on freeing the caches, one record at a time
    sys.exit(code)
