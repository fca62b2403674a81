"""Merging projects takes the union of their logs, so neither order nor clocks matter."""

from collections.abc import Sequence
from dataclasses import dataclass

from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress
from wsd_desk.project import backups
from wsd_desk.project.batches import batch
from wsd_desk.project.entries import ANSWERS, OF_MENTIONS, Entry, Kind, Slot, encode, standing
from wsd_desk.project.store import AMONG, Project

SHARED: tuple[Kind, ...] = ("guideline", "concept", "sense", "hidden", "term", "curator", "renamed")
"""These entries about the project itself go into parts and come back from them."""
LENT = "update"
"""A sense with this owner came from the lead's gold into a part, and does not go back."""
_PART = Slot("setting", "part_for")


@dataclass(frozen=True, slots=True)
class Added:
    """This counts what a merge added to the log."""

    entries: int
    answers: int
    """These are among the entries."""
    documents: int
    """These have come into the project."""
    purged: int
    """These documents were left out, since they were purged from the project."""


def merge(project: Project, others: Sequence[Project], who: str, progress: Progress) -> Added:
    """Add what the others hold and the project lacks, as one step. Their settings and removals stay theirs."""
    backups.back_up(project.file, "merge")
    kinds = {*OF_MENTIONS, "assignment", "round", "extra", "proposal", "fixed"}
    kinds |= set() if project.value(_PART) else {"withheld", "original"}
    purges = project.values("purge").values()
    purged = {document for about in purges for document in about["documents"]}
    # A document that a copy left out was only removed: a decision that is new brings it back.
    for_good = {document for about in purges if "seen" not in about for document in about["documents"]}
    seen = {id_ for about in purges for id_ in about.get("seen", ())}
    changes = answers = 0
    returned = []
    left_out, absent = set[str](), set[str]()
    with batch(project, "merge", who) as writing:
        added: set[str] = set()  # the ids and answer keys that earlier files of this merge brought

        def new(theirs: list[Entry], number: int | None) -> list[Entry]:
            nonlocal changes, answers
            ids, keys = _known(project, number)
            found = [entry for entry in theirs if entry.id not in ids and entry.id not in added]
            given = {entry.answer_key for entry in standing(found) if entry.kind in ANSWERS}
            changes, answers = changes + len(found), answers + len(given - keys - added)
            if len(others) > 1:
                added.update(given, (entry.id for entry in found))
            return found

        for other in others:
            before = changes
            imports = [e for e in _without_removals(other.own("import")) if "system" not in e.value]
            writing.add(None, new(imports + _shared(other), 0))
            numbers = other.numbers()
            for chunk in chunks(numbers, 100):
                progress(f"Merging {other.path.name}", chunk[0] - 1, len(numbers))
                for log in (log for log in other.logs(chunk) if log.present):
                    theirs = _without_removals([entry for entry in log.entries if entry.kind == "document"])
                    theirs += [entry for entry in log.entries if entry.kind in kinds]
                    number = project.number(hash_ := log.document.hash)
                    if not number and hash_ in purged and (hash_ in for_good or log.decided <= seen):
                        left_out.add(hash_)
                    elif found := new(theirs, number):
                        if not _is_present(project, hash_):
                            absent.add(hash_)
                        writing.add(log.document, found)
            if changes > before and (curator := other.value(_PART)):
                returned.append(curator)
        if changes:
            names = ", ".join(other.path.name for other in others)
            writing.finish(f"merge {names}", {"name": names, "returned": returned})
    return Added(
        changes, answers, sum(_is_present(project, each) for each in absent), len(left_out & for_good)
    )


def searched_senses(project: Project) -> set[str]:
    """Give the ids of the `sense` entries that came with an answer, whose curator found them by searching."""
    if not (senses := project.own("sense")):
        return set()
    sql = f"SELECT DISTINCT action FROM entries WHERE kind IN {ANSWERS} AND action {AMONG}"
    actions = {action for (action,) in project.file.rows(sql, [encode([entry.action for entry in senses])])}
    return {entry.id for entry in senses if entry.action in actions and entry.json}


def _is_present(project: Project, document: str) -> bool:
    return bool((log := project.log(document)) and log.present)


def _shared(other: Project) -> list[Entry]:
    """List a file's guidelines, concepts, senses and terms. A part's guideline never replaces one that it was sent.

    A sense that a part's curator searched for would tell their answer to those who are awaited. Gold offers it later.
    """
    searched = searched_senses(other) if other.value(_PART) else ()
    entries = [
        entry
        for kind in SHARED
        for entry in other.own(kind)
        if entry.id not in searched and entry.owner != LENT
    ]
    sent = {e.id for e in entries if e.kind == "guideline" and e.batch} if other.value(_PART) else set()
    return [
        entry
        if entry.batch
        else entry._replace(supersedes=" ".join(sorted(set(entry.supersedes.split()) - sent)))
        for entry in entries
    ]


def _without_removals(entries: list[Entry]) -> list[Entry]:
    return [entry._replace(supersedes="") for entry in standing(entries)]


def _known(project: Project, number: int | None) -> tuple[set[str], set[str]]:
    """Give the ids of the entries that the file has, even of a removed import, and the keys of its annotations.

    Those of an undone merge do not count.
    """
    live, sql = project.live(), "SELECT id, source, batch, kind, owner FROM entries WHERE document = ?"
    rows = project.file.rows(sql, [number])
    ids = {id_ for id_, source, written_by, _, _ in rows if written_by in live or written_by == source}
    counting = (row for row in rows if row[3] == "annotation" and row[0] in ids and row[1] in live)
    return ids, {owner.split()[-1] for *_, owner in counting}
