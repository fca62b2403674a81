"""Sharing a project's open mentions out among curators, one file each."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wsd_desk.desk import sampling
from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import CARRIED, Ranker
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.names import file_name
from wsd_desk.iterables import as_tuple, chunks, grouped
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.project import file
from wsd_desk.project.answers import curator_key, mention_value
from wsd_desk.project.batches import Batch, batch
from wsd_desk.project.entries import DocumentLog, Entry, Slot, spans_subject, standing
from wsd_desk.project.merge import SHARED
from wsd_desk.project.store import Project
from wsd_desk.records import ConceptId, Mention

__all__ = ["Part", "split"]

_RANKED_AT_ONCE = 300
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
    """A part is the file that one curator works in."""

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
    only its mentions go. A mention that waits for one of these curators goes to them. No part holds anybody's
    answers. `definitions` sends along those from the UMLS's unrestricted sources too.
    """
    known = desk.project.curator_names()
    names = [known.get(curator_key(name), single_spaced(name)) for name in as_tuple(curators)]
    if not all(names) or not names or len(set(map(curator_key, names))) < len(names):
        raise DeskError("Give each curator a name of their own.")
    blind = desk.settings.blind_share if blind_share is None else blind_share
    if not (0 <= overlap <= 1 and 0 <= blind <= 1):
        raise DeskError("The overlap and the blind share must be between 0 and 1.")
    if (target := Path(folder)).is_file() or any(target.glob("*")):
        raise DeskError(f"{folder} already exists, and may hold curators' work. Name a new folder.")
    desk.refresh(progress)
    planned = set(sampling.remaining(desk, 1 << 30)) if desk.settings.plan else None
    numbers = desk.lists.document_numbers(show="open")
    if planned is not None:
        numbers = sorted({desk.project.number(mention.document.hash) or 0 for mention in planned})
    random.Random(seed).shuffle(numbers)
    shared = round(overlap * len(numbers))
    teams = {number: [names[place % len(names)]] for place, number in enumerate(numbers[shared:])}
    teams |= dict.fromkeys(numbers[:shared], names)
    numbers = sorted({*teams, *desk.lists.document_numbers(show="unsettled")})
    label = f"split among {', '.join(names)}"
    with batch(desk.project, "merge", desk.curator) as record, ExitStack() as stack:
        record.add(None, [record.entry("curator", curator_key(name), name) for name in names])
        made = stack.enter_context(atomic_write(Path(folder)))
        made.mkdir()
        dealer = _Dealer(desk, record, planned, blind)
        for position, name in enumerate(names, 1):
            part = Part(name, Path(folder) / f"{desk.path.stem}-{position}-{file_name(name)}.wsd")
            file.create(made / part.path.name)
            project = stack.enter_context(closing(Project(made / part.path.name)))
            dealer.parts.append(_Draft(part, stack.enter_context(batch(project, "merge", ""))))
        for done, log in enumerate(desk.project.logs(numbers)):
            progress("Writing the parts", done, len(numbers))
            dealer.deal(log, teams.get(log.number, []))
        if not any(draft.part.mentions for draft in dealer.parts):
            raise DeskError(f"{desk.path} has no open mentions to share out.")
        dealer.withhold(progress)
        licence = Licence(desk, umls_definitions=definitions)
        for draft in dealer.parts:
            dealer.finish(draft, licence)
        stack.close()
        record.finish(label, {"name": label})
    return [draft.part for draft in dealer.parts]


@dataclass
class _Draft:
    part: Part
    writing: Batch
    concepts: set[ConceptId] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)


class _Dealer:
    """The dealer writes each document into its curators' parts, and records in the project who was given what."""

    def __init__(self, desk: Desk, record: Batch, planned: set[Mention] | None, blind: float) -> None:
        self.desk, self.record, self.planned, self.blind = desk, record, planned, blind
        self.ranker = Ranker(desk)
        self.parts: list[_Draft] = []
        self.blind_mentions: set[Mention] = set()

    def deal(self, log: DocumentLog, team: Sequence[str]) -> None:
        document = self.desk.read(log)
        states = document.states.values()
        dealt = [s.mention for s in states if team and s.status == "open"]
        dealt = [mention for mention in dealt if self.planned is None or mention in self.planned]
        assigning = self._assigning(log, team, dealt, [s.mention for s in states if s.status != "open"])
        # With these, parts that are merged without the lead's file still wait for each other.
        carried = [entry for entry in log.entries if entry.kind in ("assignment", "round")] + assigning
        membership = [entry for entry in standing(log.entries) if entry.kind == "document"]
        for draft in self.parts:
            mentions = [state.mention for state in states if draft.part.curator in state.awaited]
            mentions += dealt if draft.part.curator in team else []
            mentions = self.desk.candidates.complete(mentions)
            if not mentions:
                continue
            writing = draft.writing
            served = writing.entry("served", "", {spans_subject(m.spans): mention_value(m) for m in mentions})
            present = membership or [writing.entry("document", "", True)]
            writing.add(log.document, [*present, *carried, served, *self._rankings(writing, mentions)])
            self.blind_mentions.update(m for m in mentions if self.desk.is_blind(m, self.blind))
            draft.concepts.update(id_ for mention in mentions for id_ in mention.candidates)
            draft.imports.update(entry.source for entry in membership)
            draft.part.documents += 1
            draft.part.mentions += len(mentions)
        if dealt and document.marks is None and self.desk.settings.highlights.every_concept:
            # What the finder learns meanwhile must not move the marks that the curators are answering.
            marks = self.record.entry("fixed", self.desk.finder.narrowing, document.found)
            assigning = [*assigning, marks]
        self.record.add(log.document, assigning)

    def _assigning(
        self, log: DocumentLog, team: Sequence[str], dealt: list[Mention], answered: list[Mention]
    ) -> list[Entry]:
        """Make the entries that give mentions to a team, in place of whoever was given them before."""
        if not dealt:
            return []
        entry, subjects = self.record.entry, [spans_subject(mention.spans) for mention in dealt]
        entries = [
            entry("assignment", each.subject, sorted(set(each.value) - set(subjects)), supersedes=each.id)
            for each in standing(log.entries)
            if each.kind == "assignment"
        ]
        entries += [entry("assignment", name, subjects) for name in team]
        shared = {"curators": team, "answered": [spans_subject(mention.spans) for mention in answered]}
        return entries + [entry("round", self.record.id, shared)] * (len(team) > 1)

    def _rankings(self, writing: Batch, mentions: list[Mention]) -> Iterator[Entry]:
        settings = self.desk.settings
        shown = [mention for mention in mentions if not self.desk.is_blind(mention, self.blind)]
        for spec in dict.fromkeys((*settings.columns, settings.suggestion)) if shown else ():
            rows = [
                (spans_subject(mention.spans), concept, score)
                for mention, ranking in zip(shown, self.ranker.rank(shown, spec), strict=True)
                for concept, score in ranking.scores.items()
            ]
            yield writing.entry("prediction", CARRIED + spec, rows)

    def withhold(self, progress: Progress) -> None:
        """Keep the blind mentions' suggestions at the lead's end, since a part may have no way to make them."""
        by_term = grouped((mention.term, mention) for mention in self.blind_mentions)
        for done, mentions in enumerate(by_term.values()):
            for some in chunks(mentions, _RANKED_AT_ONCE):
                progress("Ranking the blind mentions", done, len(by_term))
                self.ranker.withhold(some)
        for document, mentions in grouped((m.document, m) for m in self.blind_mentions).items():
            suggestions = {spans_subject(m.spans): self.desk.withheld[m.key] for m in mentions}
            self.record.add(document, [self.record.entry("withheld", "", suggestions)])

    def finish(self, draft: _Draft, licence: Licence) -> None:
        desk, writing = self.desk, draft.writing
        imports = [entry for entry in standing(desk.project.own("import")) if entry.subject in draft.imports]
        shared = [entry for kind in SHARED for entry in desk.project.own(kind) if kind != "curator"]
        concepts = draft.concepts | {concept for _, concept in desk.project.values("sense").values()}
        concepts |= {hiding.heir for hiding in desk.finder.hidden.records.values()}
        carried = [
            writing.entry("carried", id_, _carried(licence, id_))
            for id_ in sorted(concepts)
            if desk.concept(id_)
        ]
        name = writing.entry("curator", curator_key(draft.part.curator), draft.part.curator)
        writing.add(None, [*imports, *shared, *carried, name])
        settings = {name: desk.settings.stored(name) for name in _INHERITED}
        settings |= {"blind_share": self.blind, "part_for": draft.part.curator}
        with writing.finishing("receive a part", {"name": desk.path.name}, undoable=False) as writer:
            for key, value in settings.items():
                writer.set(Slot("setting", key), value)


def _carried(licence: Licence, id_: ConceptId) -> dict[str, Any]:
    concept = licence.concept(id_)
    return {"name": licence.label(id_), "definitions": concept.definitions, "types": concept.types}
