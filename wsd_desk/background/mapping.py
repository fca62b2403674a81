"""The map step runs over the input files in this process, on local cores, or on a Dask cluster."""

import hashlib
import json
import uuid
from collections.abc import Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path

from wsd_desk.background.chunks import write_chunks
from wsd_desk.background.info import FORMAT, InputFile
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.formats.citations.pubmed_xml import citations
from wsd_desk.progress import Progress
from wsd_desk.workers import WorkerDied, completed, process_pool, usable_cores

_DONE = "input.json"
_STAGE = "Reading citations"
_MIN_PARALLEL_BYTES = 1 << 20  # bytes of input; less is read before a worker has started


def map_files(
    files: Sequence[Path], work: Path, workers: int | None, scheduler: str | None, progress: Progress
) -> list[tuple[Path, InputFile]]:
    """Return each file's folder of chunks and its record. A file that is done and unchanged is not read again."""
    folders = {path: work / f"read-{_state(path)}" for path in files}
    waiting = {path: path.stat().st_size for path in folders if not (folders[path] / _DONE).exists()}
    total = sum(path.stat().st_size for path in folders)
    done = total - sum(waiting.values())
    workers = min(workers or usable_cores(), len(waiting))
    if scheduler is None and (workers < 2 or total - done < _MIN_PARALLEL_BYTES):
        for path, size in waiting.items():

            def report(_: str, read: int, of: int, before: int = done, size: int = size) -> None:
                progress(_STAGE, before + (size * read // of if of else 0), total)

            _map_file(path, folders[path], report)
            done += size
    elif waiting:
        pool = process_pool(workers) if scheduler is None else _cluster(scheduler)
        jobs = {(path.absolute(), folders[path]): size for path, size in waiting.items()}

        def poll() -> None:
            progress(_STAGE, done, total)

        try:
            with pool as executor, _running(work) as flag:
                for job, refusal in completed(executor, partial(_job, flag), jobs, poll):
                    if refusal:
                        raise DeskError(refusal)
                    done += jobs[job]
        except WorkerDied as error:
            raise WorkerDied(f"{error} Try fewer workers.") from error
    return [(folders[path], InputFile(**json.loads((folders[path] / _DONE).read_bytes()))) for path in files]


def describe(path: Path, role: str) -> InputFile:
    with path.open("rb") as file:
        return InputFile(
            role, path.name, path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()
        )


def _state(path: Path) -> str:
    status = path.stat()
    return hashlib.sha256(
        repr((FORMAT, path.resolve(), status.st_size, status.st_mtime_ns)).encode()
    ).hexdigest()[:24]


def _map_file(path: Path, folder: Path, progress: Progress) -> None:
    write_chunks(citations(path, progress), folder, str(path))
    (folder / "input.new").write_text(json.dumps(asdict(describe(path, "citations"))))
    (folder / "input.new").replace(folder / _DONE)


def _job(flag: Path, file_and_folder: tuple[Path, Path]) -> str:
    """Read a file in a worker while its build is running. A refusal comes back as text, which always pickles."""

    def go_on(stage: str = "", done: int = 0, total: int = 0) -> None:
        if not flag.exists():
            raise Cancelled(
                f"A worker cannot see {flag.parent}. Workers must share that folder and the inputs."
            )

    try:
        go_on()
        _map_file(*file_and_folder, go_on)
    except DeskError as error:
        return str(error)
    return ""


@contextmanager
def _running(work: Path) -> Iterator[Path]:
    """Keep a file that exists while this build wants work done. Any left by a killed build is taken away."""
    for stale in work.glob("running-*"):
        stale.unlink()
    flag = work / f"running-{uuid.uuid4().hex}"
    flag.touch()
    try:
        yield flag
    finally:
        flag.unlink(missing_ok=True)


@contextmanager
def _cluster(scheduler: str) -> Iterator[futures.Executor]:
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
