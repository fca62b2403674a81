"""Who has to answer a document's mentions. Curators are named by the keys of their present names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from wsd_desk.project.answers import StoredAnswer, curator_key
from wsd_desk.project.entries import Entry, Kind, spans_subject, subject_spans
from wsd_desk.project.gold import Spans
from wsd_desk.records import Decision

Purpose = Literal["", "read", "opinion", "check"]
"""An assignment's owner says what it is for: ordinary work, reading a document in which nothing was found, a second
opinion, or a second annotation of gold."""
Seat = tuple[str, ...]
"""A seat is one curator's place in a team. It lists who has held it, and the answer of any of them fills it.

The last holds it now, or nobody if that is empty. The log joins the names with tabs.
"""
ASSIGNING: tuple[Kind, ...] = "assignment", "round"


class Task(NamedTuple):
    """A task is what one assignment gives to one seat."""

    entry: Entry
    seat: Seat
    purpose: Purpose
    mentions: list[Spans]


class Round(NamedTuple):
    """A round is one sharing of a document among several seats. It leaves out the mentions `answered` before it."""

    entry: Entry
    seats: list[Seat]
    answered: set[str]


@dataclass
class Assignments:
    """These are a document's tasks and rounds. `names` has each curator's present name, by any of their keys."""

    names: Mapping[str, str] = field(default_factory=dict)
    tasks: list[Task] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    annotators: set[str] = field(default_factory=set)
    """These curators' work on the document was imported. If there are several, they annotated it elsewhere."""
    originals: list[Entry] = field(default_factory=list)
    """These record the gold that was handed out for a second annotation."""
    readers: set[str] = field(default_factory=set)
    """These curators have answered something in the document, or said that it has nothing to mark."""
    _given: dict[Spans, list[Task]] = field(default_factory=lambda: defaultdict(list))

    def key(self, name: str) -> str:
        return curator_key(self.names.get(curator_key(name), name))

    def read(self, entry: Entry) -> None:
        if entry.kind == "original":
            self.originals.append(entry)
        elif entry.kind == "round":
            value = entry.value
            self.rounds.append(Round(entry, list(map(self._seat, value["curators"])), set(value["answered"])))
        else:
            mentions = list(map(subject_spans, entry.value))
            self.tasks.append(
                task := Task(entry, self._seat(entry.subject), cast(Purpose, entry.owner), mentions)
            )
            for spans in mentions:
                self._given[spans].append(task)

    def _seat(self, stored: str) -> Seat:
        return tuple(map(self.key, stored.split("\t")))

    def following(self, moves: Mapping[Spans, Collection[Spans]]) -> list[Round]:
        """Give the rounds, out of which a mention that had answers before stays, whatever spans it has had since."""
        rounds = []
        for each in self.rounds:
            reached, later = [at for at in moves if spans_subject(at) in each.answered], set()
            for spans in reached:
                reached += (new := [to for to in moves.get(spans, ()) if to not in later])
                later.update(new)
            rounds.append(
                each._replace(answered=each.answered.union(map(spans_subject, later))) if later else each
            )
        return rounds

    def given(self, spans: Spans, answered: Collection[str | None], *purposes: Purpose) -> set[str]:
        """Name those to whom a mention itself was given for these purposes, in view of who has `answered` it."""
        return _filled(self._seats(spans, *purposes), answered)

    def successors(self, spans: Spans, key: str | None) -> set[str]:
        """Name who now sits where a curator was given a mention: they themselves, another, or nobody."""
        return {seat[-1] for seat in self._seats(spans, "", "opinion") if key in seat} - {""}

    def needed(self, spans: Spans, counting: Sequence[StoredAnswer]) -> set[str]:
        """Name those to whom a mention was given or, if somebody added it, the team that they belong to.

        Gold does not wait for its second annotation.
        """
        if not (self.tasks or self.rounds or len(self.annotators) > 1):
            return set()
        answered = {answer.curator for answer in counting}
        seats = self._seats(spans, "")
        if not seats and not all(answer.removes for answer in counting):
            seats = self._team(spans, answered)
        return _filled([*seats, *self._seats(spans, "opinion")], answered)

    def _seats(self, spans: Spans, *purposes: Purpose) -> list[Seat]:
        return [task.seat for task in self._given.get(spans, ()) if task.purpose in purposes]

    def _team(self, spans: Spans, answered: set[str | None]) -> list[Seat]:
        if len(self.annotators) > 1 and not answered.isdisjoint(self.annotators):
            return [(annotator,) for annotator in self.annotators]
        teams = [each.seats for each in self.rounds if spans_subject(spans) not in each.answered]
        own = [team for team in teams if any(not answered.isdisjoint(seat) for seat in team)]
        return [seat for team in own or teams for seat in team]

    @property
    def unread(self) -> set[str]:
        """Name those who were given the document with no mention in it, and have yet to say if it has any."""
        seats = [task.seat for task in self.tasks if task.purpose == "read"]
        return _filled(seats, self.readers) - self.readers if seats else set()

    def original(self) -> dict[Spans, Decision]:
        """Give the gold as it was when each mention was first handed out for a second annotation."""
        latest_first = sorted(self.originals, key=lambda entry: (entry.at, entry.id), reverse=True)
        gold = (each for entry in latest_first for each in entry.value["gold"].items())
        return {subject_spans(at): Decision(outcome, tuple(ids)) for at, (outcome, ids) in gold}

    def checkers(self, spans: Spans | None = None) -> set[str]:
        """Name all who were ever given this mention, or any in the document, for a second annotation."""
        tasks = self.tasks if spans is None else self._given.get(spans, ())
        return {key for task in tasks if task.purpose == "check" for key in task.seat}

    def adds_to_original(self, spans: Spans, answers: Iterable[StoredAnswer]) -> bool:
        """Tell whether only second annotators have answered a mention that a finished document was without."""
        if not self.originals or self._seats(spans, ""):
            return False
        return self.checkers().issuperset(answer.curator for answer in answers) and any(
            (value := entry.value)["finished"] and spans_subject(spans) not in value["marked"]
            for entry in self.originals
        )


def _filled(seats: Iterable[Seat], answered: Collection[str | None]) -> set[str]:
    """Name for each seat the holder who has answered, or else the present one. One answer fills one seat."""
    taken: set[str] = set()
    for seat in sorted(set(seats), key=lambda seat: (len(seat), seat)):
        taken.add(next((key for key in seat if key and key in answered and key not in taken), seat[-1]))
    return taken - {""}
