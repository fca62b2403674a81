"""Sharing a project's open mentions out among curators, one file each."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from wsd_desk.desk import sampling
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import CARRIED, Ranker
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.names import file_name
from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress, silent
from wsd_desk.project import file
from wsd_desk.project.batches import Batch, batch
from wsd_desk.project.entries import Slot, spans_subject, standing
from wsd_desk.project.merge import SHARED
from wsd_desk.project.state import mention_value
from wsd_desk.project.store import DocumentLog, Project
from wsd_desk.records import Concept, ConceptId, Mention
from wsd_desk.vocabulary.starter import OWN_SOURCE

_INHERITED = (
    "vocabulary",
    "background",
    "vocabulary_fingerprint",
    "background_fingerprint",
    "columns",
    "suggestion",
    "highlights",
)


@dataclass
class Part:
    curator: str
    path: Path
    documents: int = 0
    mentions: int = 0

    @property
    def summary(self) -> str:
        return f"{self.path}: {self.mentions:,} mentions in {self.documents:,} documents, for {self.curator}"


def split(
    desk: Desk,
    curators: Sequence[str],
    folder: Path | str,
    *,
    overlap: float = 0.2,
    blind_share: float | None = None,
    definitions: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Part]:
    """Write a project for each curator into a new folder, and record in this one who was given what.

    The share `overlap` of the documents goes to everyone, and the rest are dealt out evenly. With a sampling plan,
    only its mentions go. No part holds anybody's answers. `definitions` sends along those from the UMLS too.
    """
    names = [name.strip() for name in curators]
    if not all(names) or not names or len({name.casefold() for name in names}) < len(names):
        raise DeskError("Give each curator a name of their own.")
    blind = desk.settings.blind_share if blind_share is None else blind_share
    if not (0 <= overlap <= 1 and 0 <= blind <= 1):
        raise DeskError("The overlap and the blind share must be between 0 and 1.")
    desk.refresh(progress)
    planned = set(sampling.remaining(desk, 1 << 30)) if desk.settings.plan else None
    numbers = desk.lists.document_numbers(show="open")
    if planned is not None:
        numbers = sorted({desk.project.number(mention.document.hash) or 0 for mention in planned})
    if not numbers:
        raise DeskError(f"{desk.path} has no open mentions to share out.")
    random.Random(seed).shuffle(numbers)
    shared = round(overlap * len(numbers))
    parts: list[Part] = []
    given: dict[str, dict[str, list[str]]] = defaultdict(dict)  # by document and curator
    with atomic_write(Path(folder)) as made:
        made.mkdir()
        for position, name in enumerate(names):
            part = Part(name, Path(folder) / f"{desk.path.stem}-{position + 1}-{file_name(name)}.wsd")
            dealt = sorted(numbers[:shared] + numbers[shared + position :: len(names)])
            writer = _PartWriter(desk, part, planned, blind, definitions)
            writer.write(made / part.path.name, dealt, progress)
            for document, subjects in writer.given.items():
                given[document][name] = subjects
            parts.append(part)
    _assign(desk, given, f"split among {', '.join(names)}")
    return parts


def _assign(desk: Desk, given: dict[str, dict[str, list[str]]], label: str) -> None:
    """Record who was given which mentions, in place of whoever was given them before."""
    with batch(desk.project, "merge", desk.curator) as writing:
        for page in desk.project.pages(desk.project.number(document) or 0 for document in given):
            assigned = given[page.document.hash]
            earlier = [entry for entry in standing(page.entries) if entry.kind == "assignment"]
            again = {subject for subjects in assigned.values() for subject in subjects}
            entries = [
                writing.entry(
                    "assignment", e.subject, [s for s in e.value if s not in again], supersedes=e.id
                )
                for e in earlier
            ]
            entries += [writing.entry("assignment", name, subjects) for name, subjects in assigned.items()]
            writing.add(page.document, entries)
        writing.finish(label, {"name": label})


class _PartWriter:
    def __init__(
        self, desk: Desk, part: Part, planned: set[Mention] | None, blind: float, definitions: bool
    ) -> None:
        self.desk = desk
        self.part = part
        self.planned = planned
        self.blind = blind
        self.definitions = definitions
        self.ranker = Ranker(desk)
        self.given: dict[str, list[str]] = {}
        self.concepts: set[ConceptId] = set()

    def write(self, path: Path, numbers: list[int], progress: Progress) -> None:
        desk = self.desk
        file.create(path)
        with closing(Project(path)) as project, batch(project, "merge", "") as writing:
            for chunk in chunks(numbers, 20):
                progress(f"Writing the part for {self.part.curator}", self.part.documents, len(numbers))
                for page in desk.project.pages(chunk):
                    self._add(writing, page)
            imports = [entry for entry in desk.project.own("import") if "system" not in (entry.value or ())]
            shared = [entry for kind in SHARED for entry in desk.project.own(kind)]
            concepts = filter(None, map(desk.concept, sorted(self.concepts)))
            carried = [writing.entry("carried", concept.id, self._carried(concept)) for concept in concepts]
            writing.add(None, imports + shared + carried)
            writing.finish("receive a part", {"name": desk.path.name}, undoable=False)
            settings = {name: desk.settings.stored(name) for name in _INHERITED}
            with project.action("", "receive a part", undoable=False) as writer:
                for name, value in {
                    **settings,
                    "blind_share": self.blind,
                    "part_for": self.part.curator,
                }.items():
                    writer.set(Slot("setting", name), value)

    def _add(self, writing: Batch, page: DocumentLog) -> None:
        desk = self.desk
        mentions = [s.mention for s in desk.read(page).states.values() if s.status == "open"]
        mentions = [mention for mention in mentions if self.planned is None or mention in self.planned]
        served = {spans_subject(mention.spans): mention_value(mention) for mention in mentions}
        entries = [writing.entry("served", "", served)]
        shown = [mention for mention in mentions if not desk.is_blind(mention, self.blind)]
        for spec in dict.fromkeys((*desk.settings.columns, desk.settings.suggestion)) if shown else ():
            rows = [
                (spans_subject(mention.spans), concept, score)
                for mention, ranking in zip(shown, self.ranker.rank(shown, spec), strict=True)
                for concept, score in ranking.scores.items()
            ]
            entries.append(writing.entry("prediction", CARRIED + spec, rows))
        membership = [entry for entry in standing(page.entries) if entry.kind == "document"]
        writing.add(page.document, membership + entries)
        self.concepts.update(id_ for mention in mentions for id_ in mention.candidates)
        self.given[page.document.hash] = list(served)
        self.part.documents += 1
        self.part.mentions += len(mentions)

    def _carried(self, concept: Concept) -> dict[str, Any]:
        licensed = self.desk.vocabulary.info.umls and not self.definitions
        definitions = [d for d in concept.definitions if not licensed or d.source in (OWN_SOURCE, "LOCAL")]
        return {"name": concept.name, "definitions": definitions, "types": list(map(asdict, concept.types))}
