"""A case is one place in a text, with what each curator made of it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple

from wsd_desk.desk.curating.states import given_types, has_disputed_type
from wsd_desk.desk.curating.wording import Alias, decision_text
from wsd_desk.desk.desk import Desk, DocumentState, MentionState
from wsd_desk.errors import DeskError
from wsd_desk.iterables import grouped
from wsd_desk.project.answers import curator_key
from wsd_desk.project.gold import Spans
from wsd_desk.project.statements import statements
from wsd_desk.records import Answer, ConceptId, Decision, Mention

Queue = Literal["disputed", "waiting", "unsure"]
QUEUES: tuple[Queue, ...] = "disputed", "waiting", "unsure"
Kind = Literal["concept", "span", "type"]
KINDS: tuple[Kind, ...] = "concept", "span", "type"

_NO_CONCEPT = Decision("unsure")


class Voter(NamedTuple):
    """A voter is a curator, an earlier adjudicator or, with no name, imported gold."""

    curator: str
    adjudicated: bool = False

    def title(self, alias: Alias = str) -> str:
        return alias(self.curator) + " (adjudicating)" * self.adjudicated if self.curator else "imported gold"


@dataclass(frozen=True, slots=True)
class Option:
    """An option is one way to settle a case: the mentions that stay, each with its decision. It may have none."""

    answers: tuple[Answer, ...]
    backers: tuple[Voter, ...] = ()

    @property
    def spans(self) -> frozenset[Spans]:
        """These are the places that it marks. What is not a term marks none."""
        return frozenset(a.mention.spans for a in self.answers if a.decision.outcome != "not-a-term")

    @property
    def meaning(self) -> tuple[object, ...]:
        return tuple((answer.mention.spans, answer.decision.meaning) for answer in self.answers)

    @property
    def is_sure(self) -> bool:
        return all(answer.decision.outcome != "unsure" for answer in self.answers)


@dataclass(frozen=True)
class Case:
    """A case is a mention together with the rival spans that curators marked in its place."""

    document: int
    states: tuple[MentionState, ...]
    """The span with the most answers comes first."""
    options: tuple[Option, ...]
    """These are the answers that were given, the commonest first."""
    asked: int
    """So many curators have answered or should have."""
    awaited: tuple[str, ...] = ()
    types_differ: bool = False
    sealed: bool = False
    """The desk's curator is awaited here, so others' answers are left out, and settling is just their answer."""

    @property
    def mention(self) -> Mention:
        return self.states[0].mention

    @property
    def place(self) -> tuple[int, Spans]:
        """Cases are in reading order by this."""
        return self.document, self.mention.spans

    @cached_property
    def queue(self) -> Queue | None:
        """Name the list that it is in, unless it is settled."""
        statuses = {state.status for state in self.states}
        if any(map(has_disputed_type, self.states)):
            return "disputed"
        return next((queue for queue in QUEUES if queue in statuses), None)

    @property
    def voters(self) -> list[Voter]:
        return list(dict.fromkeys(voter for option in self.options for voter in option.backers))

    @property
    def majority(self) -> Option | None:
        """Give the sure answer of more than half of those who were asked, and of at least two.

        No majority overrules an adjudication or imported gold, and whoever gave two answers backs neither.
        """
        backers = [voter for option in self.options for voter in option.backers]
        if any(voter.adjudicated for voter in backers):
            return None
        for option in self.options:
            votes = sum(backers.count(voter) == 1 for voter in option.backers)
            if option.is_sure and votes > max(1, self.asked / 2):
                return option
        return None

    def kind(self, curators: Collection[str] = ()) -> Kind | None:
        """Say on what the answers differ, if they do: all of them, one curator's from the others', or a pair's."""
        options, missing = self.options, set(map(curator_key, self.awaited))
        if self.mention.origin in ("found", "proposed") and len(self.states) == 1:
            missing = set()  # they were given it, and have not got there yet
        if keys := set(map(curator_key, curators)):
            backers = [
                {curator_key(v.curator) for v in each.backers if not v.adjudicated} for each in options
            ]
            if not keys <= missing.union(*backers):
                return None
            if len(keys) > 1:
                options = tuple(each for each, own in zip(options, backers, strict=True) if own & keys)
                missing &= keys
        places = {option.spans for option in options} | ({frozenset[Spans]()} if missing else set())
        if len(places) > 1:
            return "span"
        sure = [option for option in options if option.is_sure]
        if len({option.meaning for option in sure}) > 1:
            return "concept"
        return "type" if len(sure) > 1 else None

    def text_of(
        self, option: Option, at: Mention | None = None, name_of: Callable[[ConceptId], str] = str
    ) -> str:
        """Word an option, with the spans other than that of `at`, and with the types if those differ."""
        words, at = [], at or self.mention
        for answer in option.answers:
            mention = answer.mention
            span = f"“{mention.text}”: " if mention.spans != at.spans or option.answers[1:] else ""
            said = (
                "no concept yet"
                if answer.decision is _NO_CONCEPT
                else decision_text(answer.decision, name_of)
            )
            typed = f" ({mention.entity_type})" if self.types_differ and mention.entity_type else ""
            words.append(span + said + typed)
        return " + ".join(words) or "No mention"

    def lines(self, alias: Alias = str) -> list[str]:
        """Word each answer after those who gave it."""
        names = (", ".join(sorted(voter.title(alias) for voter in each.backers)) for each in self.options)
        return [f"{who}: {self.text_of(option)}" for who, option in zip(names, self.options, strict=True)]

    def option_of(self, curator: str) -> Option:
        """Give a curator's answer, or for `gold` the imported one. It is an error if there is none here, or two."""
        key = curator_key(curator)
        own = [
            o
            for o in self.options
            if any(curator_key(v.curator) == key and not v.adjudicated for v in o.backers)
        ]
        if not own and key in ("gold", Voter("").title()):
            own = [option for option in self.options if Voter("", adjudicated=True) in option.backers]
        if self.sealed:
            raise DeskError(f"“{self.mention.text}” waits for your own answer, so the others' are hidden.")
        if len(own) != 1:
            raise DeskError(
                f"“{curator}” gave {'several answers' if own else 'no answer'} for “{self.mention.text}”."
                + f" The answers are by: {', '.join(voter.title() for voter in self.voters)}."
                * bool(self.voters)
            )
        return own[0]

    def notes(self, alias: Alias = str) -> list[str]:
        """Word each note and flag."""
        lines = []
        for state in () if self.sealed else self.states:
            at = f" on “{state.mention.text}”" if self.states[1:] else ""
            lines += sorted(f"{Voter(who).title(alias)}{at}: {note}" for who, note in state.written)
            lines += [f"Flag{at}: {state.flag}"] * bool(state.flag)
        return lines


def case_of(desk: Desk, mention: Mention) -> Case | None:
    """Gather a mention's case, settled or not. Return None if the mention is gone."""
    document = desk.document_state(mention.document)
    return Cases(document, desk.curator).at(mention.spans) if mention.spans in document.states else None


def visible_to(document: DocumentState, reader: str) -> DocumentState:
    """Leave out the spans that colleagues marked in place of a mention that waits for this curator."""
    states = document.states
    rivalled = [at for at, state in states.items() if state.rival_spans and reader in state.awaited]
    if not rivalled:
        return document
    cases = Cases(document, reader)
    hidden = {at for at in rivalled if cases.at(at).mention.spans != at}
    return replace(document, states={at: state for at, state in states.items() if at not in hidden})


class Cases:
    """These are the cases of one document, as one curator may see them."""

    def __init__(self, document: DocumentState, reader: str) -> None:
        self._document, self._reader = document, reader
        moves = ((answer.moved_to, state) for state in document.removed.values() for answer in state.stored)
        self._moved_from = grouped(move for move in moves if move[0])

    def unsettled(self, places: Iterable[Spans] | None = None) -> list[Case]:
        """List the cases that are in one of the lists, in reading order: all, or those at some places."""
        cases, taken, states = [], set[Spans](), self._document.states
        for spans in states if places is None else sorted(filter(states.__contains__, places)):
            state = states[spans]
            if spans not in taken and (state.status in QUEUES or has_disputed_type(state)):
                cases.append(self.at(spans))
                taken.update(each.mention.spans for each in self._document.with_rivals(state))
        return sorted((case for case in cases if case.queue), key=lambda case: case.place)

    def unsettled_since(self, earlier: DocumentState, cases: Sequence[Case]) -> list[Case]:
        """Do as `unsettled`, given the cases of an earlier state, of which those that nothing has touched stay."""
        now = self._document
        if now.assignments != earlier.assignments or now.extras != earlier.extras:
            return self.unsettled()
        changed = now.changed_since(earlier)
        changed |= {moved for at in changed for each in (now, earlier) if (moved := each.follow(at))}
        changed |= {
            state.mention.spans
            for each in (now, earlier)
            for at in changed
            if at in each.states
            for state in each.with_rivals(each.states[at])
        }
        kept = [case for case in cases if changed.isdisjoint([each.mention.spans for each in case.states])]
        return sorted([*kept, *self.unsettled(changed)], key=lambda case: case.place)

    def at(self, spans: Spans) -> Case:
        document = self._document
        states = document.with_rivals(document.states[spans])
        states.sort(key=lambda state: (-_marks(state), state.mention.spans))
        awaited = tuple(sorted({name for state in states for name in state.awaited}))
        if self._reader in awaited:  # a colleague's span is an answer too
            states.sort(
                key=lambda state: (self._reader not in state.awaited, state.mention.origin == "added")
            )
            return Case(document.number, (states[0],), (), 0, awaited, sealed=True)
        former = self._former(states)
        types_differ = any(len(set(given_types(state).values())) > 1 for state in (*states, *former))
        votes = list(_votes(states, former))
        votes += [(voter, []) for voter in self._saw_no_mention(states, [voter for voter, _ in votes])]
        options = _options(votes, types_differ)
        return Case(
            document.number, tuple(states), options, self._asked(states, former), awaited, types_differ
        )

    def _saw_no_mention(self, states: Sequence[MentionState], voters: Sequence[Voter]) -> Iterator[Voter]:
        """Yield those whose gap is an answer: finished gold that lacks the case, and files that mark whole texts."""
        if all(self._document.assignments.adds_to_original(s.mention.spans, s.stored) for s in states):
            yield Voter("", adjudicated=True)
        if any(answer.imported and answer.curator for state in states for answer in state.stored):
            voted = {curator_key(voter.curator) for voter in voters if not voter.adjudicated}
            yield from (Voter(name) for key, name in self._whole_files.items() if key not in voted)

    def _asked(self, states: Sequence[MentionState], former: Sequence[MentionState]) -> int:
        """Count the curators who have answered a case, or should have."""
        asked = {curator_key(answer.curator) for state in (*states, *former) for answer in state.answers}
        stored = [answer for state in (*states, *former) for answer in state.stored]
        for state in states:  # an answer at any of the spans fills a seat
            asked |= self._document.assignments.needed(state.mention.spans, stored)
        return len(asked)

    @cached_property
    def _whole_files(self) -> dict[str, str]:
        """Name by their keys the curators whose imported files mark the whole text, so that a gap is an answer."""
        document = self._document
        if any(each.partial for each in statements(document.extras)):
            return {}
        names, annotators = {}, document.assignments.annotators
        for answer in document.stored_answers():
            if (
                answer.imported
                and answer.decision.sources
                and answer.curator
                and answer.curator in annotators
            ):
                names[answer.curator] = answer.decision.curator
                if len(names) == len(annotators):
                    break
        return names

    def _former(self, states: Sequence[MentionState]) -> list[MentionState]:
        """List the removed mentions whose place these have taken, since the curators' answers are there."""
        found = {state.mention.spans: state for state in states}
        places = list(found)
        for place in places:
            for state in self._moved_from.get(place, ()):
                if state.mention.spans not in found:
                    found[state.mention.spans] = state
                    places.append(state.mention.spans)
        return list(found.values())[len(states) :]


def _marks(state: MentionState) -> int:
    return sum(answer.outcome != "removed" for answer in (*state.answers, *state.adjudications))


def _votes(
    states: Sequence[MentionState], former: Sequence[MentionState]
) -> Iterator[tuple[Voter, list[Answer]]]:
    """Give each voter with all that they marked. One whose marks exclude each other comes once for each."""
    by_spans = {state.mention.spans: state for state in (*states, *former)}
    said: dict[tuple[Voter, frozenset[str]], list[Answer]] = {}
    for state in by_spans.values():
        stored, types = {answer.decision.id: answer for answer in state.stored}, given_types(state)
        for decision in (*state.answers, *(state.adjudications if state.status != "removed" else ())):
            answer = stored[decision.id]
            gold = answer.curator is None  # each import of gold speaks for itself
            voter = Voter("" if gold else decision.curator, answer.adjudicated)
            marks = said.setdefault((voter, frozenset(answer.authors if gold else ())), [])
            if not answer.removes:
                typed = replace(state.mention, entity_type=types.get(decision.id, state.mention.entity_type))
                marks.append(Answer(typed, decision))
            elif (moved := by_spans.get(answer.moved_to or ())) and all(
                each.curator != answer.curator for each in moved.stored
            ):
                marks.append(Answer(moved.mention, _NO_CONCEPT))
    for (voter, _), marks in said.items():
        places = [mark.mention.spans for mark in marks]
        torn = any(a == b or b in by_spans[a].rival_spans for a, b in combinations(places, 2))
        yield from ((voter, [mark]) for mark in marks) if torn else [(voter, marks)]


def _options(votes: Iterable[tuple[Voter, list[Answer]]], by_type: bool) -> tuple[Option, ...]:
    options: dict[object, Option] = {}
    for voter, marks in votes:
        option = Option(tuple(sorted(marks, key=lambda mark: mark.mention.spans)))
        key = option.meaning, tuple(mark.mention.entity_type for mark in option.answers if by_type)
        option = options.get(key, option)
        options[key] = replace(option, backers=(*option.backers, voter))
    # Ties go by the answers and not by the names, which may be hidden.
    return tuple(sorted(options.values(), key=lambda each: (-len(each.backers), _order(each))))


def _order(option: Option) -> list[tuple[Spans, str, Sequence[str], str]]:
    return [
        (a.mention.spans, a.decision.outcome, a.decision.concepts, a.mention.entity_type)
        for a in option.answers
    ]
