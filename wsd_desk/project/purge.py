"""Purging erases documents and imports from a project's bytes. It is the one exception to the append-only log.

An entry that an action wrote is blanked instead of deleted, since undo, indexes, kept runs and other connections
find their place in the log by its number and id. A last entry lists the hashes and ids of what was purged.
"""

import sqlite3
from collections.abc import Collection, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.iterables import chunks
from wsd_desk.linking.spans import SpanModel
from wsd_desk.paths import home, path_key
from wsd_desk.phrases import counted, printable
from wsd_desk.progress import Progress
from wsd_desk.project import index
from wsd_desk.project.backups import Backup, every_backup, is_own
from wsd_desk.project.entries import Slot, encode, new_id
from wsd_desk.project.file import Checkpoint, ProjectError, ProjectFile
from wsd_desk.project.recovery import recovery_files
from wsd_desk.project.store import AMONG, Project

_NUMBERS = "(SELECT number FROM documents WHERE hash IN (SELECT value FROM json_each(:documents)))"
_BATCHES = "(SELECT value FROM json_each(:batches))"
_RECORDS = "document = 0 AND kind IN ('import', 'merge')"
_NAME = "json_extract(json, '$.name')"
_PURGED = f"(document IN {_NUMBERS} OR source IN {_BATCHES} OR batch IN {_BATCHES})"
_IN_ACTION = "EXISTS (SELECT 1 FROM entries WHERE seq BETWEEN first_entry AND last_entry AND {})"
_NAMED = f"EXISTS (SELECT 1 FROM documents d WHERE number IN {_NUMBERS} AND instr(' ' || {{}}, ' ' || d.id || '.'))"
_STATEMENTS = [
    # An import that stands may be named after the file of a document that goes.
    f"UPDATE entries SET json = json_set(json, '$.name', '(name purged)') WHERE {_RECORDS} "
    f"AND {_NAMED.format(_NAME)}",
    f"UPDATE actions SET label = 'a partly purged change' WHERE label GLOB '*import *' AND {_NAMED.format('label')}",
    # The record of an import stays, emptied, so that no merge brings the import back.
    f"UPDATE entries SET json = NULL WHERE {_RECORDS} AND subject IN {_BATCHES}",
    f"DELETE FROM actions WHERE {_IN_ACTION.format(f'{_RECORDS} AND subject IN {_BATCHES}')} "
    f"OR NOT {_IN_ACTION.format(f'NOT {_PURGED}')}",
    f"UPDATE actions SET label = 'a partly purged change' WHERE {_IN_ACTION.format(_PURGED)}",
    f"DELETE FROM entries WHERE {_PURGED} AND batch != ''",
    "UPDATE entries SET document = 0, kind = 'purge', subject = id, owner = '', json = NULL, supersedes = '', "
    f"who = '', source = '' WHERE {_PURGED}",
    f"DELETE FROM documents WHERE number IN {_NUMBERS}",
    f"DELETE FROM unfinished WHERE batch IN {_BATCHES}",
]
_NAMES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Purge:
    """These documents and imports are erased by a purge, or left out of a copy. It is false if there are none."""

    documents: Mapping[str, str]  # their ids, by hash
    imports: Mapping[str, str]  # their names, by id; undone merges too
    decisions: frozenset[str]  # the ids of those that curators made in the documents
    checkpoint: Checkpoint

    def __bool__(self) -> bool:
        return bool(self.documents or self.imports)

    def __str__(self) -> str:
        parts = []
        for noun, named in (("document", self.documents), ("import", self.imports)):
            if names := [name or key[:12] for key, name in named.items()]:
                shown = ", ".join(names[:_NAMES_SHOWN] + ["…"] * (len(names) > _NAMES_SHOWN))
                parts.append(f"{counted(len(names), noun)} ({shown})")
        decisions = f", with {counted(len(self.decisions), 'decision')} by curators" if self.decisions else ""
        return printable(" and ".join(parts) + decisions) or "nothing"


def select(project: Project, hashes: Collection[str], removed: bool, progress: Progress) -> Purge:
    """Find what goes with these documents and, if `removed`, with all removed documents and imports."""
    file, documents, decisions = project.file, {}, set[str]()
    checkpoint = file.checkpoint()
    numbers = project.numbers() if removed else list(filter(None, map(project.number, hashes)))
    for done, chunk in enumerate(chunks(numbers, 100)):
        progress("Finding what goes", 100 * done, len(numbers))
        for log in project.logs(chunk):
            if log.document.hash in hashes or not log.present:
                documents[log.document.hash] = log.document.id
                decisions |= log.decided
    records = f"SELECT subject, {_NAME} FROM entries WHERE {_RECORDS} AND json NOT NULL"
    # An import that is left with no document goes too, since its name may be that of the document's file.
    emptied = file.rows(
        f"SELECT source FROM entries JOIN documents ON number = document GROUP BY source HAVING min(hash {AMONG})",
        [encode(list(documents))],
    )
    live, gone = project.live(), {source for (source,) in emptied}
    imports = {id_: name for id_, name in file.rows(records) if id_ in gone or (removed and id_ not in live)}
    return Purge(documents, imports, frozenset(decisions), checkpoint)


def purge(project: Project, who: str, chosen: Purge) -> None:
    """Erase what was chosen from the project, its indexes and its recovery files. It cannot be undone."""
    with project.action(who, "purge", undoable=False) as writer:
        if project.last_entry() != chosen.checkpoint or project.file.one("SELECT 1 FROM unfinished"):
            raise DeskError(
                f"{project.path} has just changed or has an import under way, so nothing was purged."
            )
        _erase(writer.connection, chosen.documents, chosen.imports)
        writer.set(Slot("purge", new_id()), {"documents": [*chosen.documents], "imports": [*chosen.imports]})
    try:
        with ExitStack() as steps:  # each is tried, last first, even if another fails
            steps.callback(_announce, project, who)
            steps.callback(index.forget_vanished)  # the project may have had another name
            steps.callback(index.erase, project.path)
            steps.callback(SpanModel.erase_saved)
            for path in recovery_files(project.path):
                steps.callback(_erase_from_recovery, path, chosen)
            project.file.vacuum()
    except (ProjectError, OSError) as error:
        raise DeskError(f"It was purged, but traces of it may remain: {error}") from error


def _announce(project: Project, who: str) -> None:
    """Append a blank entry, so that open desks fill their emptied indexes again."""
    with project.action(who, "purge", undoable=False) as writer:
        writer.append(Slot("purge", new_id()), None, ())


def _erase_from_recovery(path: Path, chosen: Purge) -> None:
    if path.stat().st_size:  # it is empty if its first change was not saved
        with closing(ProjectFile(path)) as file, file.transaction() as connection:
            _erase(connection, chosen.documents, chosen.imports)


def copy_standing(project: Project, target: Path, overwrite: bool, progress: Progress) -> Purge:
    """Copy a project with its history, but without removed documents and imports. Return what was left out."""
    left_out: list[Purge] = []

    def clean(made: Path) -> None:
        with closing(Project(made)) as copy:
            left_out.append(chosen := select(copy, (), True, progress))
            unfinished = [id_ for (id_,) in copy.file.rows("SELECT batch FROM unfinished")]
            progress("Compacting", 0, 0)
            with copy.action("", "purge", undoable=False) as writer:
                _erase(writer.connection, chosen.documents, [*chosen.imports, *unfinished])
                if chosen:
                    about = {"documents": [*chosen.documents], "imports": [], "seen": [*chosen.decisions]}
                    writer.set(Slot("purge", new_id()), about)
            copy.file.vacuum()

    project.file.copy_to(target, overwrite=overwrite, finish=clean)
    return left_out[0]


def _erase(connection: sqlite3.Connection, documents: Collection[str], batches: Collection[str]) -> None:
    for statement in _STATEMENTS:
        connection.execute(statement, {"documents": encode([*documents]), "batches": encode([*batches])})


def holders(project: Project) -> tuple[list[Backup], list[Path]]:
    """Return the files in the data folder that still hold something that was purged.

    First come the project's own backups, then the backups and recovery files that may be another project's.
    A backup at the project's path counts if it is too damaged to tell.
    """
    purges = project.values("purge").values()
    hashes = [hash_ for each in purges for hash_ in each["documents"] if not project.number(hash_)]
    imports = [id_ for each in purges for id_ in each["imports"]]
    sql = (
        f"SELECT 1 FROM documents WHERE hash {AMONG} UNION ALL "
        f"SELECT 1 FROM entries WHERE {_RECORDS} AND json NOT NULL AND subject {AMONG} LIMIT 1"
    )

    def holds(path: Path) -> bool:
        with suppress(ProjectError), closing(ProjectFile(path)) as file:
            return bool(file.one(sql, [encode(hashes), encode(imports)]))
        return path.parent.name == path_key(project.path)

    if not (hashes or imports):
        return [], []
    found = [backup for backup in every_backup() if holds(backup.path)]
    own = [backup for backup in found if is_own(backup, project.file)]
    others = [backup.path for backup in found if backup not in own]
    return own, [*others, *filter(holds, sorted(home("recovery").glob("*.wsd")))]
