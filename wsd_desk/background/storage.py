"""A background keeps each of its arrays in a file of its own, and its text in one SQLite file."""

import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, DTypeLike

from wsd_desk.background.info import damaged, own_file
from wsd_desk.mapped import track
from wsd_desk.paths import sqlite_uri

_FILE = "facts.sqlite"

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE headings (number INTEGER PRIMARY KEY, id TEXT UNIQUE);
CREATE TABLE descriptors (number INTEGER PRIMARY KEY, name TEXT, citations INTEGER);
CREATE TABLE journals (id TEXT, descriptor TEXT, PRIMARY KEY (id, descriptor)) WITHOUT ROWID;
CREATE TABLE titles (citation INTEGER PRIMARY KEY, title TEXT);
CREATE TABLE definitions (short TEXT, long TEXT, citation INTEGER);
CREATE TABLE long_forms (short TEXT, long TEXT, citations INTEGER, PRIMARY KEY (short, long)) WITHOUT ROWID;
CREATE TABLE senses (
    concept TEXT, kind TEXT, citations INTEGER, start INTEGER, size INTEGER, PRIMARY KEY (concept, kind)
) WITHOUT ROWID;
"""


def load(folder: Path, name: str) -> np.ndarray:
    """Map an array into memory, read-only."""
    path = own_file(folder, f"{name}.npy")
    try:
        array = npy.open_memmap(path, mode="r")
    except (OSError, ValueError) as error:
        raise damaged(path, error) from error
    track(array.base, folder)
    return np.asarray(array)


class Pieces:
    """This copies pieces of a large flat array from its file. A map would keep megabytes around each in memory."""

    def __init__(self, folder: Path, name: str) -> None:
        self._path, self._lock = own_file(folder, f"{name}.npy"), threading.Lock()
        try:
            array = npy.open_memmap(self._path, mode="r")
            self._file = self._path.open("rb", buffering=0)
        except (OSError, ValueError) as error:
            raise damaged(self._path, error) from error
        self._dtype, self._offset = array.dtype, array.offset
        weakref.finalize(self, self._file.close)
        track(self, folder)

    def read(self, ranges: Iterable[tuple[int, int]]) -> np.ndarray:
        """Return some pieces end to end, given the start and length of each."""
        size, pieces = self._dtype.itemsize, []
        with self._lock:
            for start, length in ranges:
                if length > 0:
                    self._file.seek(self._offset + start * size)
                    pieces.append(self._file.read(length * size))
                    if len(pieces[-1]) < length * size:
                        raise damaged(self._path, "it is cut short")
        return np.frombuffer(b"".join(pieces), self._dtype)


def save(folder: Path, **arrays: np.ndarray) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


@contextmanager
def appending(folder: Path, name: str, dtype: DTypeLike) -> Iterator[Callable[[ArrayLike], None]]:
    """Write a flat array piece by piece, never holding it whole."""
    length = 0
    with (folder / f"{name}.npy").open("wb") as file:

        def write_header() -> None:  # numpy pads it, so that it keeps its size as the array grows
            described = {"descr": npy.dtype_to_descr(np.dtype(dtype)), "fortran_order": False}
            npy.write_array_header_1_0(file, {**described, "shape": (length,)})

        def append(values: ArrayLike) -> None:
            nonlocal length
            piece = np.ascontiguousarray(values, dtype)
            file.write(piece.data)
            length += len(piece)

        write_header()
        yield append
        file.seek(0)
        write_header()


@contextmanager
def writing(folder: Path, *, append: bool = False) -> Iterator["DatabaseWriter"]:
    """Write the file afresh, or add to it, in one transaction."""
    if not append:
        (folder / _FILE).unlink(missing_ok=True)
    with closing(sqlite3.connect(folder / _FILE)) as connection, connection:
        connection.executescript("" if append else _SCHEMA)
        yield DatabaseWriter(connection)


class DatabaseWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def insert(self, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
        marks = ", ".join("?" for _ in self._connection.execute(f"PRAGMA table_info({table})"))
        self._connection.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

    def count_long_forms(self) -> None:
        self._connection.execute("CREATE INDEX definitions_by_short ON definitions (short)")
        self._connection.execute(
            "INSERT INTO long_forms SELECT short, long, count(*) FROM definitions GROUP BY 1, 2"
        )

    def compact(self) -> None:
        self._connection.commit()
        self._connection.execute("VACUUM")


class Database:
    """A background's SQLite file is opened read-only, and may be queried from any thread."""

    def __init__(self, folder: Path) -> None:
        self._path = own_file(folder, _FILE)
        self._lock = threading.Lock()
        try:
            address = f"{sqlite_uri(self._path.absolute())}?mode=ro&immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise damaged(self._path, error) from error
        weakref.finalize(self, self._database.close)
        track(self, folder)
        self.query("PRAGMA trusted_schema = OFF")
        if self.query("SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index')"):
            raise damaged(self._path, "it holds more than tables")

    def query(self, sql: str, *values: Any) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise damaged(self._path, error) from error

    def headings(self) -> list[str]:
        """Return the ids of the MeSH descriptors, in the order of their numbers."""
        return [id_ for (id_,) in self.query("SELECT id FROM headings ORDER BY number")]

    def heading_numbers(self, mesh_id: str) -> list[int]:
        """Return a descriptor's number in a list, which is empty if the background has not seen it."""
        return [number for (number,) in self.query("SELECT number FROM headings WHERE id = ?", mesh_id)]

    def close(self) -> None:
        self._database.close()
