"""The process pool's workers stop when the work is cancelled and never outlive the program."""

import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from wsd_desk.errors import DeskError, start_logging

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2
_between_jobs = threading.Lock()  # in a worker: ending halfway through sending a result would hang the pool


class WorkerDied(DeskError):
    """A worker process ended without a result, as it does when the system kills it for lack of memory."""


def usable_cores() -> int:
    """Count the cores that this process may use, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # not a container, or one without a quota
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


@contextmanager
def process_pool(workers: int, setup: Callable[[], object] | None = None) -> Iterator[futures.Executor]:
    """Start worker processes that each call `setup` first. Leaving the block ends them, even in mid-job."""
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)  # the system closes our end if this process is killed
    pool = _Pool(workers, context, _start_worker, (theirs, setup))
    try:
        yield pool
    except futures.BrokenExecutor as error:
        raise WorkerDied("A worker process died, perhaps for lack of memory.") from error
    finally:
        ours.close()
        pool.shutdown(cancel_futures=True)
        theirs.close()


def completed(
    pool: futures.Executor, work: Callable[[Item], Result], items: Iterable[Item], poll: Callable[[], None]
) -> Iterator[tuple[Item, Result]]:
    """Yield each item with its result as it is done. `poll` is called ten times a second, and may raise."""
    jobs = {pool.submit(work, item): item for item in items}
    while jobs:
        poll()
        for job in futures.wait(jobs, _POLL_SECONDS, futures.FIRST_COMPLETED).done:
            yield jobs.pop(job), job.result()


class _Pool(futures.ProcessPoolExecutor):
    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> futures.Future[Any]:
        return super().submit(_interruptibly, work, *args, **kwargs)


def _start_worker(lifeline: Connection, setup: Callable[[], object] | None) -> None:
    def watch() -> None:
        wait([lifeline])
        _between_jobs.acquire(timeout=_GRACE_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    _between_jobs.acquire()
    threading.Thread(target=watch, daemon=True).start()
    start_logging()
    if setup:
        _interruptibly(setup)


def _interruptibly(work: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Result:
    _between_jobs.release()
    try:
        return work(*args, **kwargs)
    finally:
        _between_jobs.acquire()
