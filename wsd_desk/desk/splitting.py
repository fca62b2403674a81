"""Sharing a project's open mentions out among curators, one file each."""

from __future__ import annotations

import random
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from wsd_desk.desk import sampling
from wsd_desk.desk.desk import Desk, DocumentState
from wsd_desk.desk.teams.contents import Part
from wsd_desk.desk.teams.dealing import WorkDealer, dealing, require_new, team_of
from wsd_desk.desk.teams.owing import owed
from wsd_desk.desk.teams.part import unread_documents
from wsd_desk.desk.teams.recording import fixing_entries
from wsd_desk.errors import DeskError
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.project.assignments import Seat, Task
from wsd_desk.project.entries import DocumentLog, Entry, spans_subject
from wsd_desk.project.gold import Spans
from wsd_desk.records import Mention, MentionKey

__all__ = ["Part", "split"]


def split(
    desk: Desk,
    curators: Sequence[str],
    folder: Path | str,
    *,
    overlap: float = 0.2,
    blind_share: float | None = None,
    definitions: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Part]:
    """Write a project for each curator into a new folder, and record in this one who was given what.

    The share `overlap` of the documents goes to everyone, and the rest are dealt out evenly. With a sampling plan,
    only its mentions go. A mention that waits for one of these curators goes to them. No part holds anybody's
    answers. Without `definitions`, not even those from the UMLS's unrestricted sources go along.
    """
    desk.require_whole("who does what")
    names = team_of(desk, curators)
    blind = desk.settings.blind_share if blind_share is None else blind_share
    if not (0 <= overlap <= 1 and 0 <= blind <= 1):
        raise DeskError("The overlap and the blind share must be between 0 and 1.")
    require_new(folder)
    desk.refresh(progress)
    planned = sampling.planned(desk)
    numbers = _to_share(desk, planned)
    random.Random(seed).shuffle(numbers)
    shared = round(overlap * len(numbers))
    teams = {number: [names[place % len(names)]] for place, number in enumerate(numbers[shared:])}
    teams |= dict.fromkeys(numbers[:shared], names)
    numbers = sorted({*teams, *desk.lists.document_numbers(show="unsettled")})
    label = f"split among {', '.join(names)}"
    with dealing(
        desk, names, folder, label, blind=blind, definitions=definitions, progress=progress
    ) as dealer:
        for done, (log, document) in enumerate(desk.lists.indexed_documents(numbers)):
            progress("Writing the parts", done, len(numbers))
            _deal(dealer, log, document, teams.get(log.number, []), planned)
        if not any(part.documents for part in dealer.parts):
            raise DeskError(f"{desk.path} has no open mentions to share out.")
    return dealer.parts


def _to_share(desk: Desk, planned: set[MentionKey] | None) -> list[int]:
    """Number the documents that need a team. To mark every concept, somebody must read even one with none found."""
    if planned is not None:
        return sorted({desk.project.number(hash_) or 0 for hash_, _ in planned})
    return sorted({*desk.lists.document_numbers(show="open"), *unread_documents(desk)})


def _deal(
    dealer: WorkDealer,
    log: DocumentLog,
    document: DocumentState,
    team: list[str],
    planned: set[MentionKey] | None,
) -> None:
    """Give a document's open mentions to a team, and the others to any curator who still owes an answer."""
    desk, debts = dealer.desk, owed(document)
    dealt = [state.mention for state in document.states.values() if team and state.status == "open"]
    dealt = [mention for mention in dealt if planned is None or mention.key in planned]
    team = team if dealt or not document.states else []
    work = {}
    for name in dealer.writers:
        own = [s.mention for s, check in debts.get(curator_key(name), ()) if s.status != "open" and not check]
        if own or name in team:
            work[name] = own + (dealt if name in team else [])
    before = sum(bool(document.assignments.given(mention.spans, (), "")) for mention in dealt)
    for name in team:
        dealer.writers[name].part.dealt_before += before
    awaited = {key for key, each in debts.items() if any(state.status != "open" for state, _ in each)}
    entries = []
    if team:
        entries += _assigning(dealer, document, team, dealt, awaited)
        entries += fixing_entries(desk, dealer.record, document, document.found)
    dealer.give(log, entries, work)


def _assigning(
    dealer: WorkDealer,
    document: DocumentState,
    team: list[str],
    dealt: list[Mention],
    awaited: Collection[str],
) -> list[Entry]:
    """Make the entries that give mentions to a team, in the seats of whoever was given them before.

    Those who are `awaited` for other mentions stay in the document's rounds.
    """
    assignments, places = document.assignments, {mention.spans for mention in dealt}
    earlier = [task for task in assignments.tasks if _is_dealt_anew(task, places)]
    seats = {task.seat[-1]: task.seat for task in earlier}
    heirs = _heirs(seats, team)
    taking_back = [_without(dealer, task, places) for task in earlier]
    giving = [
        dealer.assignment(_seat_of(name, seats, heirs), places, "" if dealt else "read") for name in team
    ]
    reseating = dealer.reseated(
        assignments.rounds, {k: heir for k, heir in heirs.items() if k not in awaited}
    )
    entries = [*taking_back, *giving, *reseating]
    if len(team) > 1:
        entries.append(_round(dealer, document, giving))
    return entries


def _is_dealt_anew(task: Task, places: set[Spans]) -> bool:
    return task.purpose == "read" or (not task.purpose and not places.isdisjoint(task.mentions))


def _heirs(seats: Mapping[str, Seat], team: list[str]) -> dict[str, str]:
    """Give for the key of each holder who is not in the team the newcomer who takes their seat, or else nobody."""
    leavers = sorted(seats.keys() - set(map(curator_key, team)) - {""})
    newcomers = (name for name in team if curator_key(name) not in seats)
    return {key: next(newcomers, "") for key in leavers}


def _seat_of(name: str, seats: Mapping[str, Seat], heirs: Mapping[str, str]) -> Seat:
    """Give a curator the seat that they had, or the one that they inherit, or else a new one."""
    if own := seats.get(curator_key(name)):
        return *own[:-1], name
    inherited = next((seats[key] for key, heir in heirs.items() if heir == name), ())
    return *inherited, name


def _without(dealer: WorkDealer, task: Task, places: set[Spans]) -> Entry:
    """Make the entry that takes these mentions out of a task, and ends it if it has no others."""
    rest = set(task.mentions) - places
    return dealer.amended(task, task.seat, rest) if rest else dealer.ended(task)


def _round(dealer: WorkDealer, document: DocumentState, assignments: list[Entry]) -> Entry:
    """Make the entry which says that the seats of these assignments share a document."""
    answered = [spans_subject(at) for at, state in document.states.items() if state.status != "open"]
    seats = [entry.subject for entry in assignments]
    return dealer.record.entry("round", dealer.record.id, {"curators": seats, "answered": answered})
