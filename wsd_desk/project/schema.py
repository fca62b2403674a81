"""The project file's tables and their migrations."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = 0x57534444  # "WSDD"


def first_tables(db: Database) -> None:
    db.executescript(
        """
        CREATE TABLE documents (
            number INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, id TEXT NOT NULL,
            title_end INTEGER NOT NULL, metadata TEXT NOT NULL, text TEXT NOT NULL
        );
        CREATE INDEX documents_by_id ON documents (id);
        CREATE TABLE entries (
            seq INTEGER PRIMARY KEY, document INTEGER NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL,
            owner TEXT NOT NULL, json TEXT, id TEXT NOT NULL, supersedes TEXT NOT NULL, action TEXT NOT NULL,
            who TEXT NOT NULL, at TEXT NOT NULL, source TEXT NOT NULL, batch TEXT NOT NULL
        );
        CREATE INDEX entries_by_slot ON entries (document, kind, subject);
        CREATE INDEX entries_by_batch ON entries (batch);
        CREATE TABLE actions (
            seq INTEGER PRIMARY KEY, id TEXT NOT NULL, who TEXT NOT NULL, label TEXT NOT NULL,
            first_entry INTEGER NOT NULL, last_entry INTEGER NOT NULL, undone INTEGER NOT NULL
        );
        CREATE INDEX actions_by_stack ON actions (who, undone);
        CREATE TABLE unfinished (batch TEXT PRIMARY KEY, abandoned INTEGER NOT NULL);
        """
    )


# One step a format version. sqlite-utils records a step by its name, so a name never changes.
STEPS = [first_tables]
TABLES = frozenset({"documents", "entries", "actions", "unfinished", "_sqlite_migrations"})


def version() -> int:
    return len(STEPS)


def migrate(connection: sqlite3.Connection) -> None:
    """Bring an empty or older file to the current format, in one transaction."""
    from sqlite_utils import Database, Migrations

    migrations = Migrations("project")
    for step in STEPS:
        migrations()(step)
    db = Database(connection, execute_plugins=False)
    with db.atomic():
        migrations.apply(db)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {version()}")
