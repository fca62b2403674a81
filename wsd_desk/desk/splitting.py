"""Sharing a project's open mentions out among curators, one file each."""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from wsd_desk.desk import sampling
from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.teams.contents import Part, PartWriter
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.names import file_name
from wsd_desk.iterables import as_tuple, chunks, grouped
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.project import file
from wsd_desk.project.answers import curator_key
from wsd_desk.project.batches import Batch, batch
from wsd_desk.project.entries import DocumentLog, Entry, spans_subject, standing
from wsd_desk.project.store import Project
from wsd_desk.records import Mention

__all__ = ["Part", "split"]

_RANKED_AT_ONCE = 300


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
            writing = stack.enter_context(batch(project, "merge", ""))
            dealer.parts.append(PartWriter(desk, part, writing, dealer.ranker, blind))
        for done, log in enumerate(desk.project.logs(numbers)):
            progress("Writing the parts", done, len(numbers))
            dealer.deal(log, teams.get(log.number, []))
        if not any(draft.part.mentions for draft in dealer.parts):
            raise DeskError(f"{desk.path} has no open mentions to share out.")
        dealer.withhold(progress)
        licence = Licence(desk, umls_definitions=definitions)
        for draft in dealer.parts:
            draft.finish(licence)
        stack.close()
        record.finish(label, {"name": label})
    return [draft.part for draft in dealer.parts]


class _Dealer:
    """The dealer writes each document into its curators' parts, and records in the project who was given what."""

    def __init__(self, desk: Desk, record: Batch, planned: set[Mention] | None, blind: float) -> None:
        self.desk, self.record, self.planned, self.blind = desk, record, planned, blind
        self.ranker = Ranker(desk)
        self.parts: list[PartWriter] = []
        self.blind_mentions: set[Mention] = set()

    def deal(self, log: DocumentLog, team: Sequence[str]) -> None:
        document = self.desk.read(log)
        states = document.states.values()
        dealt = [s.mention for s in states if team and s.status == "open"]
        dealt = [mention for mention in dealt if self.planned is None or mention in self.planned]
        assigning = self._assigning(log, team, dealt, [s.mention for s in states if s.status != "open"])
        # With these, parts that are merged without the lead's file still wait for each other.
        carried = [entry for entry in log.entries if entry.kind in ("assignment", "round")] + assigning
        for draft in self.parts:
            mentions = [state.mention for state in states if draft.part.curator in state.awaited]
            mentions += dealt if draft.part.curator in team else []
            mentions = self.desk.candidates.complete(mentions)
            if not mentions:
                continue
            draft.add(log, mentions, carried)
            self.blind_mentions.update(m for m in mentions if self.desk.is_blind(m, self.blind))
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
