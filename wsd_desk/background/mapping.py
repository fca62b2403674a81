"""The map step turns each input file into chunks of tokenised citations, numbered without regard to other files.

It runs in this process, on local cores, or on a Dask cluster.
"""

import hashlib
import json
import shutil
import uuid
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from wsd_desk.background.info import FORMAT, InputFile
from wsd_desk.background.storage import load, save
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.formats.citations.pubmed_xml import Deletion, citations
from wsd_desk.progress import Progress
from wsd_desk.records import Citation
from wsd_desk.text.abbreviations import definitions
from wsd_desk.text.tokens import fold, words
from wsd_desk.workers import WorkerDied, completed, pool_or_cluster, usable_cores

CHUNK_RECORDS = 10_000
_PMID_DIGITS = 9
_DONE = "input.json"
_STAGE = "Reading citations"
_MIN_PARALLEL_BYTES = 1 << 20  # bytes of input; less is read before a worker has started


@dataclass(frozen=True)
class Chunk:
    """A chunk holds records in the order of their file. A deletion is a record without words."""

    folder: Path

    def array(self, name: str) -> np.ndarray:
        """Load `pmids` or `lengths`, which are by record, or `tokens`, which are indexes into `spellings`."""
        return load(self.folder, name)

    def spellings(self) -> list[str]:
        return json.loads((self.folder / "spellings.json").read_bytes())

    def details(self) -> list[Any]:
        """Return each record's title, journal, headings, and definitions as (short, long)."""
        return json.loads((self.folder / "details.json").read_bytes())


def chunks_in(folder: Path) -> list[Chunk]:
    return [Chunk(path) for path in sorted(folder.iterdir()) if path.is_dir()]


def _write_chunk(records: Iterator[Citation | Deletion], folder: Path, source: str) -> bool:
    spellings: dict[str, int] = defaultdict(count().__next__)
    columns = {name: array("i") for name in ("pmids", "lengths", "tokens")}
    details = []
    for record in records:
        pmid = record.document.id if isinstance(record, Citation) else record.pmid
        if not pmid.isdecimal() or len(pmid) > _PMID_DIGITS:
            raise DeskError(
                f"{source}: {pmid[:40]!r} is not a PMID, which has at most {_PMID_DIGITS} digits."
            )
        text, title, journal, headings = "", "", "", {}
        if isinstance(record, Citation):
            text, journal, headings = record.document.text, record.journal, dict(record.headings)
            title = text[: record.document.title_end]
        found = words(text)
        columns["pmids"].append(int(pmid))
        columns["lengths"].append(len(found))
        columns["tokens"].extend(map(spellings.__getitem__, found))
        defined = {(pair.short, " ".join(fold(pair.long).split())) for pair in definitions(text)}
        details.append((title, journal, list(filter(None, headings)), sorted(defined)))
    if details:
        folder.mkdir()
        save(folder, **{name: np.array(column, np.int32) for name, column in columns.items()})
        (folder / "spellings.json").write_text(json.dumps(list(spellings)))
        (folder / "details.json").write_text(json.dumps(details))
    return bool(details)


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
        pool = pool_or_cluster(workers, scheduler)
        jobs = {(path.absolute(), folders[path]): size for path, size in waiting.items()}

        def poll() -> None:
            progress(_STAGE, done, total)

        try:
            with pool as (executor, _), _running(work) as flag:
                for job, refusal in completed(executor, partial(_job, flag), jobs, poll):
                    if refusal:
                        raise DeskError(refusal)
                    done += jobs[job]
        except WorkerDied as error:
            raise WorkerDied(f"{error} Try fewer workers.") from error
    return [(folders[path], InputFile(**json.loads((folders[path] / _DONE).read_bytes()))) for path in files]


def describe(path: Path, role: str) -> InputFile:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return InputFile(role, path.name, path.stat().st_size, digest)


def _state(path: Path) -> str:
    status = path.stat()
    state = FORMAT, path.resolve(), status.st_size, status.st_mtime_ns
    return hashlib.sha256(repr(state).encode()).hexdigest()[:24]


def _map_file(path: Path, folder: Path, progress: Progress) -> None:
    """Fill a folder with a file's chunks, replacing what an unfinished attempt left there."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    records = iter(citations(path, progress))
    for number in count():
        if not _write_chunk(islice(records, CHUNK_RECORDS), folder / f"{number:06}", str(path)):
            break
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
