"""Running the map step over the input files: in this process, on local cores, or on a Dask cluster."""

import hashlib
import json
import multiprocessing
import uuid
from collections.abc import Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from wsd_desk.background.chunks import write_chunks
from wsd_desk.background.info import FORMAT, Input
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.formats.citations.pubmed_xml import citations
from wsd_desk.progress import Progress
from wsd_desk.workers import follow_parent

_DONE = "input.json"
_STAGE = "Reading citations"
_WORTH_WORKERS = 1 << 20  # bytes of input; less is read before a worker has started


def map_files(
    files: Sequence[Path], work: Path, workers: int | None, scheduler: str | None, progress: Progress
) -> list[tuple[Path, Input]]:
    """For each file, the folder of its chunks and its record. A file that is done and unchanged is not read again."""
    folders = {path: work / f"read-{_state(path)}" for path in files}
    waiting = {path: path.stat().st_size for path in folders if not (folders[path] / _DONE).exists()}
    total = sum(path.stat().st_size for path in folders)
    done = total - sum(waiting.values())
    workers = min(workers or _cores(), len(waiting))
    if scheduler is None and (workers < 2 or total - done < _WORTH_WORKERS):
        for path, size in waiting.items():

            def report(_: str, read: int, of: int, before: int = done, size: int = size) -> None:
                progress(_STAGE, before + (size * read // of if of else 0), total)

            _map_file(path, folders[path], report)
            done += size
    elif waiting:
        with _executor(workers, scheduler) as executor, _running(work) as flag:
            jobs = {executor.submit(_job, path.absolute(), folders[path], flag): path for path in waiting}
            try:
                while jobs:
                    progress(_STAGE, done, total)
                    for job in futures.wait(jobs, 0.1, futures.FIRST_COMPLETED).done:
                        if refusal := job.result():
                            raise DeskError(refusal)
                        done += waiting[jobs.pop(job)]
            finally:
                for job in jobs:
                    job.cancel()
    return [(folders[path], Input(**json.loads((folders[path] / _DONE).read_bytes()))) for path in files]


def describe(path: Path, role: str) -> Input:
    with path.open("rb") as file:
        return Input(role, path.name, path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest())


def _state(path: Path) -> str:
    status = path.stat()
    return hashlib.sha256(
        repr((FORMAT, path.resolve(), status.st_size, status.st_mtime_ns)).encode()
    ).hexdigest()[:24]


def _cores() -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it knows a container's share

    return cpu_count()


def _map_file(path: Path, folder: Path, progress: Progress) -> None:
    write_chunks(citations(path, progress), folder, str(path))
    (folder / "input.new").write_text(json.dumps(asdict(describe(path, "citations"))))
    (folder / "input.new").replace(folder / _DONE)


def _job(path: Path, folder: Path, flag: Path) -> str:
    """Read a file in a worker while its build is running. A refusal comes back as text, which always pickles."""

    def go_on(stage: str = "", done: int = 0, total: int = 0) -> None:
        if not flag.exists():
            raise Cancelled(
                f"A worker cannot see {flag.parent}. Workers must share that folder and the inputs."
            )

    try:
        go_on()
        _map_file(path, folder, go_on)
    except DeskError as error:
        return str(error)
    return ""


@contextmanager
def _running(work: Path) -> Iterator[Path]:
    """A file that exists while this build wants work done. Any left by a killed build is taken away."""
    for stale in work.glob("running-*"):
        stale.unlink()
    flag = work / f"running-{uuid.uuid4().hex}"
    flag.touch()
    try:
        yield flag
    finally:
        flag.unlink(missing_ok=True)


@contextmanager
def _executor(workers: int, scheduler: str | None) -> Iterator[futures.Executor]:
    if scheduler is None:
        try:
            with futures.ProcessPoolExecutor(
                workers, multiprocessing.get_context("spawn"), follow_parent
            ) as pool:
                yield pool
        except futures.BrokenExecutor as error:
            raise DeskError(
                "A worker process died, perhaps for lack of memory. Try fewer workers."
            ) from error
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
            yield client.get_executor(pure=False)
    except (KilledWorker, futures.CancelledError) as error:
        raise DeskError(f"{scheduler}: the cluster dropped the work ({error!r}).") from error
