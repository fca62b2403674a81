"""The part of a background that is text: one SQLite file."""

import sqlite3
import threading
from pathlib import Path
from typing import Any

from wsd_desk.background.info import damaged, own_file

FILE = "facts.sqlite"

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


def create(folder: Path) -> sqlite3.Connection:
    """Start the file afresh."""
    (folder / FILE).unlink(missing_ok=True)
    database = sqlite3.connect(folder / FILE)
    database.executescript(_SCHEMA)
    return database


class Facts:
    """The file, read-only, for any thread."""

    def __init__(self, folder: Path) -> None:
        self._path = own_file(folder, FILE)
        self._lock = threading.Lock()
        try:
            address = f"{self._path.absolute().as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise damaged(self._path, error) from error
        self.query("PRAGMA trusted_schema = OFF")
        if self.query("SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index')"):
            raise damaged(self._path, "it holds more than tables")

    def query(self, sql: str, *values: Any) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise damaged(self._path, error) from error

    def close(self) -> None:
        self._database.close()
