"""A `DeskError` is one that a user can act on. Any other is a bug, which the log records."""

import logging
import sys
from contextlib import closing, suppress
from enum import Enum
from pathlib import Path
from traceback import walk_tb

from wsd_desk.version import __version__

_MAX_LOG_BYTES = 1 << 20


class DeskError(Exception):
    """The user can act on this mistake or mishap. The message names the file, the place and the cause."""


class Cancelled(DeskError):
    """A progress callback raises this when the user has stopped the work."""

    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)


def start_logging() -> None:
    """Send the package's warnings to `logs/errors.log` in the data folder. Each process calls this once."""
    logging.getLogger("wsd_desk").addHandler(_HANDLER)


def report_bug(error: BaseException) -> str:
    """Log an unexpected exception with its traceback, and return what to tell the user."""
    start_logging()
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    advice = (
        f"If you report it, attach {_log_path()}, which holds no document text and no keys."
        if _HANDLER.working
        else f"It could not be logged in {_log_path()}."
    )
    return f"This is a bug in WSD Desk ({type(error).__name__}), not a mistake of yours. {advice}"


class _LogHandler(logging.Handler):
    """This handler writes code locations, types and numbers, since any other value could quote a document."""

    working = True

    def emit(self, record: logging.LogRecord) -> None:
        from logging.handlers import RotatingFileHandler

        self.working = False
        # The file is opened for each record, so that several processes can share and rotate it.
        with (
            suppress(OSError),
            closing(RotatingFileHandler(_log_path(), "a", _MAX_LOG_BYTES, 1, "utf-8")) as file,
        ):
            if file.shouldRollover(entry := logging.makeLogRecord({"msg": self.format(record)})):
                file.doRollover()
            print(entry.msg, file=file.stream, flush=True)
            self.working = True

    def format(self, record: logging.LogRecord) -> str:
        message = record.msg if isinstance(record.msg, str) else str(_redacted(record.msg))
        message = message % tuple(map(_redacted, record.args)) if record.args else message
        when, versions = logging.Formatter().formatTime(record), f"{__version__} {sys.version.split()[0]}"
        lines = [f"{when} {versions} {sys.platform} {record.levelname} {record.name}: {message}"]
        chain, error = [], record.exc_info[1] if record.exc_info else None
        while error and error not in chain:
            chain.append(error)
            code = getattr(error, "sqlite_errorname", None) or getattr(error, "errno", None) or ""
            lines.append(f"  {type(error).__qualname__} {code}".rstrip())
            for frame, line in walk_tb(error.__traceback__):
                place = "/".join(Path(frame.f_code.co_filename).parts[-3:])
                lines.append(f"    {place}:{line} in {frame.f_code.co_name}")
            error = error.__cause__ or error.__context__
        return "\n".join(lines)


_HANDLER = _LogHandler()


def _log_path() -> Path:
    from wsd_desk.paths import home  # it would slow `--help`

    return home("logs") / "errors.log"


def _redacted(value: object) -> object:
    return value if isinstance(value, int | float | Enum | type | None) else f"<{type(value).__name__}>"
