"""Other projects' gold is read here, as reference gold for `learned`. They are never written to."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.linking.reference import Reference, shipped_reference
from wsd_desk.project.entries import ANSWERS
from wsd_desk.project.renaming import Renaming
from wsd_desk.project.state.reading import read_state
from wsd_desk.project.store import Project
from wsd_desk.records import ConceptId, GoldDocument, Label
from wsd_desk.vocabulary.terms import term_of


class References:
    """A project names others by their paths from its own folder. Each is read once, when it is first wanted."""

    def __init__(
        self, project: Path, paths: tuple[str, ...], own_id: Callable[[ConceptId], ConceptId]
    ) -> None:
        self.paths, self._own_id = paths, own_id
        self.files = [Path(os.path.normpath(project.resolve().parent / path)) for path in paths]
        self._read: tuple[Reference, ...] | None = None

    def read(self) -> tuple[Reference, ...]:
        """Give the shipped reference, and those of the named projects that are there."""
        if self._read is None:
            present = (path for path in self.files if path.is_file())
            self._read = shipped_reference(), *(Reference.of(self._gold(path), path.stem) for path in present)
        return self._read

    def warnings(self) -> list[str]:
        absent = (path for path in self.files if not path.is_file())
        return [f"The reference project {path} is missing, so suggestions do without it." for path in absent]

    def _gold(self, path: Path) -> Iterator[GoldDocument]:
        renaming = Renaming(self._own_id)
        with closing(Project(path, read_only=True)) as project:
            for log in project.logs(project.numbers()):
                if log.present and any(entry.kind in ANSWERS for entry in log.entries):
                    with project.reading(log.entries):
                        states = read_state(log, [], renaming=renaming).states.values()
                    gold = [(state.mention, state.gold.concepts) for state in states if state.gold]
                    labels = (Label(replace(m, term=term_of(m.text)), concepts) for m, concepts in gold)
                    yield GoldDocument(log.document, tuple(labels))


def stored_path(project: Path, other: Path) -> str:
    """Check that a file is another project, and name it so that the two can be moved together."""
    Project(other, read_only=True).close()
    if other.samefile(project):
        raise DeskError(f"{other} is this project, whose own gold is always used.")
    home, there = project.resolve().parent, other.resolve()
    return Path(os.path.relpath(there, home) if there.drive == home.drive else there).as_posix()
