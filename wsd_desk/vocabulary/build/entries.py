"""This module builds a vocabulary from concepts that come one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Concept, Name, Relation
from wsd_desk.vocabulary.about import About

if TYPE_CHECKING:
    from wsd_desk.vocabulary.build.builder import Builder

_BATCH = 5_000


@dataclass(frozen=True, slots=True)
class ConceptEntry:
    """An entry is a concept with its relations. Inverses are added, and relations to unknown concepts dropped."""

    concept: Concept
    relations: tuple[Relation, ...] = ()
    minor_codes: tuple[str, ...] = ()  # those of its codes that stand mainly for another concept


def build_from_entries(
    entries: Iterable[ConceptEntry],
    target: Path,
    about: About | Callable[[], About],
    progress: Progress = silent,
) -> None:
    """Write a vocabulary to the file `target`, replacing it only once the new one is whole.

    Entries with one id merge, and the first `name` given is the preferred one. `about` may be a function,
    for a reader that learns the release as it goes.
    """
    from wsd_desk.vocabulary.build.builder import building

    with building(target, progress, overwrite=True) as builder:
        add_entries(builder, entries)
        builder.finish(about() if callable(about) else about)


def add_entries(builder: Builder, entries: Iterable[ConceptEntry]) -> None:
    for batch in chunks(entries, _BATCH):
        concepts = [entry.concept for entry in batch]
        builder.add_rows(
            names=[(c.id, n.text, n.source, int(n.text == c.name)) for c in concepts for n in _names(c)],
            codes=[
                (e.concept.id, code, code not in e.minor_codes) for e in batch for code in e.concept.codes
            ],
            definitions=[(c.id, d.text, d.source) for c in concepts for d in c.definitions],
            types=[(c.id, t.id, t.name, t.group) for c in concepts for t in c.types],
            relations=[(e.concept.id, r.kind, r.concept) for e in batch for r in e.relations],
        )


def _names(concept: Concept) -> tuple[Name, ...]:
    if any(name.text == concept.name for name in concept.names):
        return concept.names
    return (Name(concept.name), *concept.names)
