"""The process pool's workers stop when the work is cancelled and never outlive the program."""

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from wsd_desk.errors import DeskError, start_logging

Item = TypeVar("Item")
Result = TypeVar("Result")

_BLAS_THREADS = "OPENBLAS_NUM_THREADS"
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2
_MOST_WORKERS = 61 if sys.platform == "win32" else sys.maxsize  # Python refuses more on Windows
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
    pool = _Pool(min(workers, _MOST_WORKERS), context, _start_worker, (theirs, setup))
    try:
        yield pool
    except futures.BrokenExecutor as error:
        raise WorkerDied("A worker process died, perhaps for lack of memory.") from error
    finally:
        ours.close()
        pool.shutdown(cancel_futures=True)
        theirs.close()


@contextmanager
def pool_or_cluster(workers: int, scheduler: str | None) -> Iterator[tuple[futures.Executor, int]]:
    """Start so many processes, or connect to the Dask cluster of a scheduler. Give it with its number of workers."""
    if not scheduler:
        with process_pool(workers) as pool:
            yield pool, workers
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise DeskError("A cluster needs Dask: pip install 'dask[distributed]'.") from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DeskError(f"{scheduler}: no Dask scheduler answers there ({error}).") from error
    try:
        with client:
            yield client.get_executor(pure=False), max(workers, len(client.nthreads()))
    except (KilledWorker, futures.CancelledError) as error:
        raise DeskError(f"{scheduler}: the cluster dropped the work ({error!r}).") from error


def in_order(
    pool: futures.Executor,
    work: Callable[[Item], Result],
    items: Iterable[Item],
    ahead: int,
    poll: Callable[[], None],
) -> Iterator[tuple[Item, Result]]:
    """Yield each item with its result, in order. Only so many are taken `ahead`. `poll` is as for `completed`."""
    submitted = ((item, pool.submit(work, item)) for item in items)
    jobs = deque(islice(submitted, ahead))
    while jobs:
        item, job = jobs.popleft()
        while not futures.wait([job], _POLL_SECONDS).done:
            poll()
        jobs.extend(islice(submitted, 1))
        yield item, job.result()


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
    gc.set_threshold(50_000)  # workers make many small records and few cycles
    if _BLAS_THREADS not in os.environ:  # they would spin on the other workers' cores
        from threadpoolctl import threadpool_limits

        os.environ[_BLAS_THREADS] = "1"
        threadpool_limits(1, "blas")  # for what the calling script has loaded already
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
