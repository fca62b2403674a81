"""This is the `wsd-desk` command."""

import gc
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import __version__
from wsd_desk.cli.common import warn
from wsd_desk.errors import DeskError, report_bug, start_logging

COMMANDS = {
    "open": "projects:open_window",
    "suggest": "suggest:suggest",
    "annotate": "annotate:annotate",
    "import": "importing:import_",
    "fetch": "importing:fetch",
    "export": "export:export",
    "formats": "export:formats",
    "rebuild": "export:rebuild",
    "evaluate": "evaluate:evaluate",
    "runs": "evaluate:runs",
    "audit": "methods:audit",
    "check": "projects:check",
    "project": "projects:app",
    "vocabulary": "vocabulary:app",
    "scope": "scope:scope",
    "term": "scope:terms",
    "sense": "concepts:senses",
    "concept": "concepts:concepts",
    "mention": "mentions:app",
    "undo": "mentions:undo",
    "redo": "mentions:redo",
    "guideline": "guidance:guideline",
    "plan": "teams:plans",
    "methods": "methods:methods",
    "columns": "methods:columns",
    "explain": "methods:explain",
    "predictions": "predictions:app",
    "paper": "evaluate:papers",
    "background": "background:app",
    "split": "teams:split",
    "merge": "teams:merge",
    "agreement": "reviewing:agreement",
    "blind-report": "teams:blind_report",
}
"""Each command names its module in this package, and the function or group in it."""
_HELP = ["-h", "--help"]
_BUG = 70  # the exit code EX_SOFTWARE


def _version(wanted: bool) -> None:
    if wanted:
        print(f"wsd-desk {__version__}")
        raise typer.Exit


def _top(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Biomedical word sense disambiguation. With no command, or just a FILE or PROJECT, opens the window."""


def build(only: str = "") -> typer.Typer:
    """Build the application with all its commands or, since that starts sooner, with one."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP, "max_content_width": 110},
        callback=_top,
    )
    for name in [only] if only in COMMANDS else COMMANDS:
        module, _, attribute = COMMANDS[name].partition(":")
        command = getattr(import_module(f"wsd_desk.cli.{module}"), attribute)
        if only in _HELP:  # which shows no options, and they are slow to build
            summary = command.info.help if isinstance(command, typer.Typer) else command.__doc__
            app.command(name, help=summary)(lambda: None)
        elif isinstance(command, typer.Typer):
            app.add_typer(command, name=name, no_args_is_help=True)
        else:
            app.command(name)(command)
    return app


def _means_window(arguments: list[str]) -> bool:
    first = arguments[0] if arguments else "--"
    if first in (*COMMANDS, *_HELP, "--version"):
        return False
    return first.startswith("-") or Path(first).exists() or not first.replace("-", "").isalpha()


def run(arguments: list[str]) -> int:
    """Run a command line and return its exit code: 1 for a user's mistake, 70 for a bug, which is logged."""
    start_logging()
    if _means_window(arguments):
        arguments = ["open", *arguments]
    try:
        with warnings.catch_warnings():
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
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
