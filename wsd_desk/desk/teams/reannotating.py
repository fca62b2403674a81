"""Handing out gold for a second, blind annotation, and comparing what comes back with the original."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wsd_desk.desk.desk import Desk, DocumentState
from wsd_desk.desk.teams.dealing import Handout, dealing, require_new, team_of
from wsd_desk.desk.teams.owing import answerers
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.stats.agreement import agreement
from wsd_desk.iterables import as_tuple
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.project.entries import spans_subject
from wsd_desk.records import Decision, Mention


def reannotate(
    desk: Desk,
    curators: Sequence[str],
    folder: Path | str,
    *,
    share: float = 1.0,
    overlap: float = 0.0,
    terms: Sequence[str] = (),
    definitions: bool = True,
    seed: int = 0,
    progress: Progress = silent,
) -> Handout:
    """Write parts that hold the gold's spans, with no labels and no suggestions, as one step of undo.

    `share` of the documents that have gold, of these `terms` if any, are drawn. `overlap` of those go to everyone.
    Nobody gets a mention that they have answered or been given. Gold stays gold until an answer differs from it.
    """
    desk.require_whole("who does what")
    names = team_of(desk, curators)
    if not (0 < share <= 1 and 0 <= overlap <= 1):
        raise DeskError("The share and the overlap must be between 0 and 1, and the share above 0.")
    require_new(folder)
    desk.refresh(progress)
    wanted = set(map(desk.term, as_tuple(terms)))
    numbers = sorted(
        {place[0] for term in wanted for place in desk.lists.term_places(term, "gold")}
        if wanted
        else (row.number for row in desk.lists.documents() if row.gold)
    )
    drawn = random.Random(seed).sample(numbers, min(len(numbers), max(1, round(share * len(numbers)))))
    shared, left = set(drawn[: round(overlap * len(drawn))]), 0
    label = f"hand out gold to {', '.join(names)}"
    with dealing(desk, names, folder, label, blind=1.0, definitions=definitions, progress=progress) as dealer:
        for done, (log, document) in enumerate(desk.lists.indexed_documents(sorted(drawn))):
            progress("Writing the parts", done, len(drawn))
            gold = {s.mention: s.gold for s in document.states.values() if s.gold}
            gold = {mention: each for mention, each in gold.items() if not wanted or mention.term in wanted}
            work = {name: [m for m in gold if _is_new_to(document, m, curator_key(name))] for name in names}
            if log.number not in shared:
                most = max(map(len, work.values()))
                chosen = dealer.least_busy(name for name in names if len(work[name]) == most)
                work = {chosen: work[chosen]}
            work = {name: mentions for name, mentions in work.items() if mentions}
            given = {mention for mentions in work.values() for mention in mentions}
            left += len(gold) - len(given)
            if work:
                was = {spans_subject(m.spans): (d.outcome, d.concepts) for m, d in gold.items() if m in given}
                entries = [dealer.assignment((n,), (m.spans for m in ms), "check") for n, ms in work.items()]
                marked = list(map(spans_subject, document.states))
                original = {"gold": was, "marked": marked, "finished": document.finished}
                dealer.give(
                    log, [*entries, dealer.record.entry("original", dealer.record.id, original)], {}, work
                )
        remarks = [
            f"Left out {counted(left, 'mention')} that the curator has answered or been given."
        ] * bool(left)
        if not any(part.mentions for part in dealer.parts):
            raise DeskError(" ".join([f"{desk.path} has no gold to hand out.", *remarks]))
    return Handout(dealer.parts, remarks)


def _is_new_to(document: DocumentState, mention: Mention, key: str) -> bool:
    answered = answerers(document.states[mention.spans])
    return key not in answered | document.assignments.given(mention.spans, answered, "check")


@dataclass(frozen=True, slots=True)
class SecondAnnotation:
    """This compares a curator's second annotation with the gold as it was when they were given it."""

    curator: str
    mentions: int
    """The curator gave these a sure answer."""
    same: int
    other_concept: int
    other_span: int
    """The curator changed the span of these, or removed them."""
    added: int
    """The original lacks these mentions. They are in no other figure."""
    observed: float | None
    cohen_kappa: float | None


class Comparer:
    """This gathers second annotations, a document at a time."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._ratings: dict[str, list[dict[str, Hashable]]] = defaultdict(list)
        self._kinds: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, document: DocumentState) -> None:
        for key, original, answer in _second_answers(document):
            if original is None:
                self._kinds[key]["added"] += 1
                continue
            first = Decision(original.outcome, tuple(map(self._desk.meant_id, original.concepts))).meaning
            self._ratings[key].append({"first": first, "second": answer.meaning})
            kind = "same" if first == answer.meaning else "span" if answer.outcome == "removed" else "concept"
            self._kinds[key][kind] += 1

    def comparisons(self) -> list[SecondAnnotation]:
        found = []
        for key, kinds in sorted(self._kinds.items()):
            measured = agreement(self._ratings[key])
            counts = kinds["same"], kinds["concept"], kinds["span"], kinds["added"]
            name = self._desk.curator_named(key)
            found.append(
                SecondAnnotation(name, measured.mentions, *counts, measured.observed, measured.cohen_kappa)
            )
        return found


def _second_answers(document: DocumentState) -> Iterator[tuple[str, Decision | None, Decision]]:
    """Yield each second annotator's key, the original's decision if it has one there, and their sure answer."""
    assignments = document.assignments
    if not assignments.originals:
        return
    original, states = assignments.original(), document.with_removed
    checkers = assignments.checkers()
    moved = document.resizings()
    for spans, state in states.items():
        asked = assignments.checkers(spans)
        for answer in state.answers:
            if (key := curator_key(answer.curator)) not in checkers or answer.outcome == "unsure":
                continue
            if key in asked and spans in original:
                yield key, original[spans], answer
            elif answer.concepts and (key, spans) not in moved and assignments.adds_to_original(spans, ()):
                yield key, None, answer
