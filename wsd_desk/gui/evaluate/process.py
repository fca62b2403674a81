"""Calling the Evaluate view's server, which has a process of its own so as never to hold the window's GIL."""

from __future__ import annotations

import multiprocessing
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.progress import Progress
from wsd_desk.tables import Table

_TICK = 0.05  # seconds between progress reports, and between looks for a cancellation


@dataclass(frozen=True, slots=True)
class Request:
    """What the view wants evaluated."""

    methods: tuple[str, ...]
    folds: int
    seed: int
    slice: tuple[str, str] | None


@dataclass(frozen=True, slots=True)
class Results:
    """What the view shows, apart from plots."""

    mentions: int
    headline: str
    cautions: list[str]
    notes: list[str]
    tables: dict[str, Table]
    slices: dict[tuple[str, str], str]
    """Titles of the slices that can be chosen."""
    slice: tuple[str, str] | None
    available: list[str]
    """Methods that could be evaluated."""


class ServerProcess:
    """Started by the first call. Calls take turns, and block: make them off the GUI thread."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._turn = threading.Lock()
        self._process: Any = None
        self._calls = 0
        self._closed = False

    def call(self, progress: Progress, name: str, *arguments: Any) -> Any:
        """The result of the `Server` method of this name. If `progress` raises, the server stops too."""
        while not self._turn.acquire(timeout=_TICK):
            progress("", 0, 0)
        try:
            if self._process is None:
                self._start()
            self._calls += 1
            self._pipe.send((self._calls, name, arguments))
            return self._result(progress)
        except Cancelled:
            with suppress(OSError):
                self._pipe.send(None)
            raise
        except (EOFError, OSError) as error:
            self._process = None
            if self._closed:
                raise Cancelled from error
            raise DeskError(
                "The evaluation stopped, perhaps for lack of memory. No decision is affected."
            ) from error
        finally:
            self._turn.release()

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.terminate()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs, self._project), daemon=True)
            process.start()
        self._process = process

    def _result(self, progress: Progress) -> Any:
        state = "", 0, 0
        while True:
            if self._pipe.poll(_TICK):
                number, kind, value = self._pipe.recv()
                if number != self._calls:  # of a call that was cancelled
                    continue
                if kind == "result":
                    return value
                if kind == "error":
                    raise value
                state = value
            progress(*state)


def _serve(pipe: Connection, project: Path) -> None:
    from wsd_desk.gui.evaluate.server import Server

    number, due = 0, 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            if pipe.poll():
                raise Cancelled
            pipe.send((number, "progress", (stage, done, total)))
            due = time.monotonic() + _TICK

    server = Server(project, progress)
    with suppress(EOFError, OSError, KeyboardInterrupt):  # the window is gone
        while True:
            if call := pipe.recv():
                number, name, arguments = call
                try:
                    reply = "result", getattr(server, name)(*arguments)
                except DeskError as error:
                    reply = "error", DeskError(str(error))
                except OSError as error:
                    reply = "error", DeskError(f"{error.filename or project}: {error.strerror or error}.")
                except Exception as error:
                    frames = "".join(traceback.format_tb(error.__traceback__))
                    reply = "error", RuntimeError(f"{type(error).__name__} in the evaluation:\n{frames}")
                pipe.send((number, *reply))
