"""The project file's tables and their migrations."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING

from wsd_desk.project.entries import Entry

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = 0x57534444  # "WSDD"


def first_tables(db: Database) -> None:
    documents = {"number": int, "hash": str, "id": str, "title_end": int, "metadata": str, "text": str}
    entries = {"seq": int, "document": int, **dict.fromkeys(Entry._fields, str)}
    actions = {
        "seq": int,
        "id": str,
        "who": str,
        "label": str,
        "first_entry": int,
        "last_entry": int,
        "undone": int,
    }
    unfinished = {"batch": str, "abandoned": int}
    tables = {"documents": documents, "entries": entries, "actions": actions, "unfinished": unfinished}
    for name, columns in tables.items():
        key, *rest = columns
        db.create_table(name, columns, pk=key, not_null=set(rest) - {"json"})
    db.table("documents").create_index(["hash"], unique=True).create_index(["id"], "documents_by_id")
    db.table("entries").create_index(["document", "kind", "subject"], "entries_by_slot")
    db.table("entries").create_index(["batch"], "entries_by_batch")
    db.table("actions").create_index(["who", "undone"], "actions_by_stack")


def answers_name_what_they_saw(db: Database) -> None:
    from wsd_desk.project.migration import to_format_2

    to_format_2(db)


# One step a format version. sqlite-utils records a step by its name, so a name never changes.
STEPS = [first_tables, answers_name_what_they_saw]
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
