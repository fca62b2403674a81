"""Passing a curator's unfinished work to others."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from wsd_desk.desk.desk import Desk, DocumentState
from wsd_desk.desk.teams.dealing import Handout, WorkDealer, dealing, require_new, team_of
from wsd_desk.desk.teams.names import known_curator
from wsd_desk.desk.teams.owing import Owed, answerers, owed
from wsd_desk.errors import DeskError
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.project.entries import Entry


def reassign(
    desk: Desk,
    curator: str,
    to: Sequence[str],
    folder: Path | str,
    *,
    definitions: bool = True,
    progress: Progress = silent,
) -> Handout:
    """Deal what a curator has not answered out among others, in new parts, as one step of undo.

    Nobody gets a document in which they answer those mentions already. If the curator's own part comes back later,
    its answers count, and fill the place as well as the successor's would.
    """
    names = team_of(desk, to)
    if desk.present_key(curator) in map(curator_key, names):
        raise DeskError(f"Name other curators than {curator} to take over the work.")
    require_new(folder)
    return _pass_on(desk, known_curator(desk, curator), names, folder, definitions, progress)


def release_curator(desk: Desk, curator: str, progress: Progress = silent) -> Handout:
    """Stop waiting for a curator, as one step of undo. If their part comes back later, its answers still count."""
    return _pass_on(desk, known_curator(desk, curator), [], None, False, progress)


def _pass_on(
    desk: Desk,
    curator: str,
    names: list[str],
    folder: Path | str | None,
    definitions: bool,
    progress: Progress,
) -> Handout:
    desk.require_whole("who does what")
    key, (numbers, blind) = curator_key(curator), _unfinished(desk, curator, progress)
    label = f"reassign the work of {curator}" if names else f"stop waiting for {curator}"
    released = documents = 0
    with dealing(
        desk, names, folder, label, blind=blind, definitions=definitions, progress=progress
    ) as dealer:
        for done, (log, document) in enumerate(desk.lists.indexed_documents(numbers)):
            progress("Reassigning", done, len(numbers))
            debts = owed(document).get(key, [])
            taken = _involved(document, debts)
            heir = dealer.least_busy(name for name in names if curator_key(name) not in taken)
            work, gold = ([s.mention for s, check in debts if check == kind] for kind in (False, True))
            entries = list(_passing(dealer, document, debts, key, heir))
            dealer.give(log, entries, {heir: work} if heir else {}, {heir: gold} if heir else {})
            if not heir:
                released, documents = released + len(debts), documents + 1
        if names and not any(part.documents for part in dealer.parts):
            raise DeskError(
                f"All that {curator} has left is with {', '.join(names)} too. "
                f"Name somebody else, or stop waiting for {curator}."
            )
    said = f"{counted(released, 'mention')} in {counted(documents, 'document')} will do without {curator}"
    why = ", since all those named have them already." if names else "."
    return Handout(dealer.parts, [said + why] * bool(documents))


def _unfinished(desk: Desk, curator: str, progress: Progress) -> tuple[list[int], float]:
    """Number the documents in which a curator owes anything, and give the highest blind share that they had."""
    desk.refresh(progress)
    key, numbers, shares = curator_key(curator), [], []
    splits, every = desk.project.values("merge"), desk.lists.document_numbers()
    for done, (log, document) in enumerate(desk.lists.indexed_documents(every)):
        progress("Finding unfinished work", done, len(every))
        if (debts := owed(document).get(key, [])) or key in document.assignments.unread:
            numbers.append(log.number)
            own = (
                task
                for task in document.assignments.tasks
                if task.seat[-1] == key and task.purpose != "check"
            )
            shares += [splits.get(task.entry.action, {}).get("blind_share") for task in own]
            shares += [1.0] * any(check for _, check in debts)
    if not numbers:
        raise DeskError(f"{curator} has no unfinished work.")
    return numbers, max((share for share in shares if share is not None), default=desk.settings.blind_share)


def _involved(document: DocumentState, debts: list[Owed]) -> set[str | None]:
    """Give the keys of those who have answered some of these mentions, or have been asked to."""
    assignments = document.assignments
    keys: set[str | None] = {task.seat[-1] for task in assignments.tasks if task.purpose == "read"}
    for state, _ in debts:
        keys |= answerers(state) | set(map(assignments.key, state.awaited))
        keys |= assignments.given(state.mention.spans, answerers(state), "", "opinion", "check")
    return keys


def _passing(
    dealer: WorkDealer, document: DocumentState, debts: list[Owed], key: str, heir: str
) -> Iterator[Entry]:
    """Make the entries that pass a curator's seats in a document on."""
    assignments, places = document.assignments, {state.mention.spans for state, _ in debts}
    for task in assignments.tasks:
        if task.seat[-1] == key:
            yield dealer.amended(task, (*task.seat, heir), task.mentions)
            places -= set(task.mentions)
    yield from dealer.reseated(assignments.rounds, {key: heir})
    if key in assignments.annotators:  # no round says that they annotated it together
        places = {at for at in places if not assignments.given(at, (), "")}
        for annotator in sorted(assignments.annotators) if places else ():
            yield dealer.assignment((key, heir) if annotator == key else (annotator,), places)
