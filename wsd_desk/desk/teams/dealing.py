"""Handing work out writes a file for each curator, and records in the project who was given what."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from wsd_desk.desk.core.candidates import Candidates
from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.teams.contents import Part, PartWriter
from wsd_desk.desk.teams.discretion import Discretion
from wsd_desk.desk.teams.recording import assignment_entry, record_withheld
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.names import file_name
from wsd_desk.iterables import as_tuple, chunks, grouped
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.methods import registry
from wsd_desk.paths import named_after
from wsd_desk.progress import Progress, silent
from wsd_desk.project import file
from wsd_desk.project.answers import curator_key
from wsd_desk.project.assignments import ASSIGNING, Purpose, Round, Seat, Task
from wsd_desk.project.batches import Batch, batch
from wsd_desk.project.entries import DocumentLog, Entry
from wsd_desk.project.gold import Spans
from wsd_desk.project.index import random_key
from wsd_desk.project.merge import searched_senses
from wsd_desk.project.store import Project
from wsd_desk.records import Mention

_RANKED_AT_ONCE = 300
_BLIND_SAMPLE = 1000  # so many give a rate of agreement to about 3 points


@dataclass(frozen=True)
class Handout:
    """A handout is the parts that were written, with remarks on what could not go into any."""

    parts: Sequence[Part]
    remarks: Sequence[str] = ()

    def lines(self) -> list[str]:
        return [*(part.summary for part in self.parts), *self.remarks]


def team_of(desk: Desk, curators: Sequence[str]) -> list[str]:
    """Spell these curators' names as the project now does. Each has to be somebody else."""
    names = list(map(desk.curator_named, as_tuple(curators)))
    if not all(names) or not names or len(set(map(curator_key, names))) < len(names):
        raise DeskError("Give each curator a name of their own.")
    return names


def require_new(folder: Path | str) -> None:
    if (target := Path(folder)).is_file() or any(target.glob("*")):
        raise DeskError(f"{folder} already exists, and may hold curators' work. Name a new folder.")


class WorkDealer:
    """The dealer writes documents into curators' parts, and the entries that assign them into the project."""

    def __init__(self, desk: Desk, record: Batch, blind: float) -> None:
        self.desk, self.record, self.blind = desk, record, blind
        self.ranker = Ranker(desk)
        self.writers: dict[str, PartWriter] = {}
        self._blind_mentions: list[Mention] = []
        self._shown = 0

    @property
    def parts(self) -> list[Part]:
        return [writer.part for writer in self.writers.values()]

    def least_busy(self, names: Iterable[str]) -> str:
        """Choose the curator who has been dealt the fewest mentions, or nobody if there is no choice."""
        parts = (self.writers[name].part for name in names)
        return min(((p.mentions, p.documents, p.curator) for p in parts), default=(0, 0, ""))[2]

    def assignment(self, seat: Seat, mentions: Iterable[Spans], purpose: Purpose = "") -> Entry:
        return assignment_entry(self.record, seat, mentions, purpose)

    def amended(self, task: Task, seat: Seat, mentions: Iterable[Spans]) -> Entry:
        """Make the entry that takes the place of a task's."""
        return self.assignment(seat, mentions, task.purpose)._replace(supersedes=task.entry.id)

    def ended(self, task: Task) -> Entry:
        return self.amended(task, task.seat, ())._replace(json=None)

    def reseated(self, rounds: Iterable[Round], heirs: Mapping[str, str]) -> Iterator[Entry]:
        """Make the entries that pass seats in these rounds from curators, by their keys, to their heirs."""
        for entry, seats, _ in rounds:
            if any(seat[-1] in heirs for seat in seats):
                passed = ["\t".join((*s, heirs[s[-1]]) if s[-1] in heirs else s) for s in seats]
                value = entry.value | {"curators": passed}
                yield self.record.entry("round", entry.subject, value, supersedes=entry.id)

    def give(
        self,
        log: DocumentLog,
        entries: Sequence[Entry],
        work: Mapping[str, Sequence[Mention]],
        gold: Mapping[str, Sequence[Mention]] = {},
    ) -> None:
        """Record entries about a document, and send each curator their `work` in it and their `gold` to annotate."""
        # With these, parts that are merged without the lead's file still wait for each other.
        carried = [entry for entry in (*log.entries, *entries) if entry.kind in ASSIGNING]
        wanted = [list(dict.fromkeys(m for each in kind.values() for m in each)) for kind in (work, gold)]
        completed = dict(zip(wanted[0], self.desk.candidates.complete(wanted[0]), strict=True))
        blind = [mention for mention in completed.values() if self.desk.is_blind(mention, self.blind)]
        self._blind_mentions += blind
        self._shown += len(completed) - len(blind)
        completed |= zip(wanted[1], self._unlabelled(wanted[1]), strict=True)
        for name in dict.fromkeys([*work, *gold]):
            mentions = [completed[mention] for mention in (*work.get(name, ()), *gold.get(name, ()))]
            self.writers[name].add(log, mentions, carried)
            if gold.get(name):
                self.writers[name].kept_back = self._searched
        if entries:
            self.record.add(log.document, entries)

    @cached_property
    def _searched(self) -> set[str]:
        return searched_senses(self.desk.project)

    @cached_property
    def _untaught(self) -> Candidates:
        """These are the candidates that there would be if nobody had decided anything."""
        desk = self.desk
        added = (e.value for e in desk.project.own("sense") if e.json and e.id not in self._searched)
        deliberate = {(term, desk.current_id(id_)) for term, id_ in added}
        senses = {t: tuple(i for i in ids if (t, i) in deliberate) for t, ids in desk.finder.senses.items()}
        finder = replace(desk.finder, senses=senses)
        linker = None if desk.lacks_vocabulary else desk.candidates.linker().with_lexicon(GoldLexicon())
        return Candidates(lambda: finder, lambda: linker or desk.candidates.linker(), is_blind=lambda _: True)

    def _unlabelled(self, mentions: list[Mention]) -> list[Mention]:
        """Give gold mentions without their entity types, and without the candidates that only gold brought."""
        bare = []
        for mention in mentions:
            finder, origin, candidates = self._untaught.finder(), mention.origin, mention.candidates
            if origin == "found":
                searched = {*self.desk.finder.senses.get(mention.term, ())} - {*finder.own_senses(mention)}
                candidates = tuple(id_ for id_ in candidates if id_ not in searched)
            elif origin == "imported" and {*finder.own_senses(mention)}.issuperset(candidates):
                origin = "added"  # it has no benchmark's list of senses, so it needs near matches too
            bare.append(replace(mention, origin=origin, candidates=candidates, entity_type=""))
        return self._untaught.complete(bare) if bare else []

    def withhold(self, progress: Progress) -> None:
        """Keep the blind mentions' suggestions at the lead's end, since a part may have no way to make them.

        They serve only to compare blind decisions with the others, so a random sample as large as those will do.
        """
        size = max(_BLIND_SAMPLE, self._shown) if registry.unasked(self.desk.settings.suggestion) else 0
        sample = heapq.nsmallest(size, self._blind_mentions, key=random_key)
        by_term = grouped((mention.term, mention) for mention in sample)
        for done, mentions in enumerate(by_term.values()):
            for some in chunks(mentions, _RANKED_AT_ONCE):
                progress("Ranking the blind mentions", done, len(by_term))
                self.ranker.withhold(some)
        record_withheld(self.desk, self.record, sample)


def _secrets(desk: Desk, asked_again: Collection[str]) -> Discretion:
    secrets = Discretion(desk)
    if any(desk.project.own(kind) for kind in ("concept", "sense", "hidden")):
        for _, document in desk.lists.indexed_documents(desk.lists.document_numbers(show="unsettled")):
            secrets.note(document, asked_again)
    return secrets


@contextmanager
def dealing(
    desk: Desk,
    names: Sequence[str],
    folder: Path | str | None,
    label: str,
    *,
    blind: float,
    definitions: bool,
    asked_again: Collection[str] = (),
    progress: Progress = silent,
) -> Iterator[WorkDealer]:
    """Write a part for each name into a new folder, as one step of undo. If the block raises, nothing is left.

    The answers for mentions whose status is `asked_again` are kept from the parts, as are those that are awaited.
    """
    with batch(desk.project, "merge", desk.curator) as record, ExitStack() as stack:
        record.add(None, [record.entry("curator", curator_key(name), name) for name in names])
        dealer = WorkDealer(desk, record, blind)
        if folder is not None:
            made = stack.enter_context(atomic_write(Path(folder)))
            made.mkdir()
            secrets = _secrets(desk, asked_again)
            for position, name in enumerate(names, 1):
                part = Part(
                    name, named_after(Path(folder, desk.path.name), f"-{position}-{file_name(name)}.wsd")
                )
                file.create(made / part.path.name)
                project = stack.enter_context(closing(Project(made / part.path.name)))
                writing = stack.enter_context(batch(project, "merge", ""))
                dealer.writers[name] = PartWriter(desk, part, writing, dealer.ranker, blind, secrets)
        yield dealer
        dealer.withhold(progress)
        licence = Licence(desk, umls_definitions=definitions)
        for writer in dealer.writers.values():
            writer.finish(licence)
        stack.close()
        record.finish(label, {"name": label, "blind_share": blind})
