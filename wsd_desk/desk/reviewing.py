"""A review of a team's work measures how far the curators agree, and settles what is not yet gold."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wsd_desk.desk.curating.senses import Sense, senses_of
from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.desk.desk import Choice, Desk, DocumentState, MentionState
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.stats.agreement import TeamAgreement, team_agreement
from wsd_desk.evaluation.stats.anchoring import AnchoringBias, anchoring_bias
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project.gold import Spans
from wsd_desk.records import Answer, Decision, Mention, MentionKey
from wsd_desk.tables import Column, Table

Queue = Literal["disputed", "waiting", "unsure"]
QUEUES: tuple[Queue, ...] = "disputed", "waiting", "unsure"
Alias = Callable[[str], str]

_SEALED = "This mention waits for you. A key gives your own answer, and the others' are hidden until then."
_COLUMNS = (
    Column("Mentions", help="Answered by at least two curators"),
    Column("Observed", help="How often another curator's answer is the same"),
    Column("Cohen’s κ", help="With more than two curators, the mean over pairs, weighted by what they share"),
    Column("Fleiss’ κ"),
    Column("α", help="Krippendorff’s alpha"),
)


# Agreement


def curators_answers(document: DocumentState) -> Iterator[Answer]:
    """Go through the curators' current answers in a document, with removals and without adjudications."""
    moved = document.moved
    for spans, state in (*document.states.items(), *document.removed.items()):
        # A mention that everybody resized alike counts once, at its new span.
        if spans not in moved or state.adjudications or any(a.outcome != "removed" for a in state.answers):
            for answer in state.answers:
                resized = _resized_to(document, spans, answer.curator)
                yield Answer(state.mention, replace(answer, concepts=(str(resized),)) if resized else answer)


def _resized_to(document: DocumentState, spans: Spans, curator: str) -> Spans | None:
    """Follow a curator's own changes of a span. For agreement, each new span is a category of its own."""
    visited = [spans]
    while state := document.at(visited[-1]):
        own = (a.moved_to for a in state.stored if a.decision.curator == curator and not a.adjudicated)
        if not (target := next(own, None)) or target in visited:
            break
        visited.append(target)
    return visited[-1] if len(visited) > 1 else None


def agreement_and_bias(desk: Desk, progress: Progress = silent) -> tuple[TeamAgreement, AnchoringBias]:
    """Compute `agreement` and `blind_report` from one reading of the project."""
    answers: list[Answer] = []
    for done, document in enumerate(desk.lists.answered_documents()):
        progress("Reading answers", done, 0)
        answers += curators_answers(document)
    return team_agreement(answers), anchoring_bias(answers)


def agreement(desk: Desk) -> TeamAgreement:
    """Measure how far the curators agree: overall, on each term and in each pair."""
    return agreement_and_bias(desk)[0]


def blind_report(desk: Desk) -> AnchoringBias:
    """Compare how often curators agreed with the suggestion when it was shown and when it was hidden."""
    return agreement_and_bias(desk)[1]


def agreement_tables(team: TeamAgreement, alias: Alias = str) -> list[Table]:
    """Tabulate agreement overall, by pair and by term. Without shared mentions there are no tables."""
    if not team.overall.mentions:
        return []
    overall = [("All terms pooled", team.overall), ("Mean over terms", team.mean_over_terms)]
    pairs = [(f"{alias(a)}, {alias(b)}", each) for (a, b), each in team.pairs.items()]
    terms = sorted(team.terms.items(), key=lambda item: (item[1].observed, -item[1].mentions))
    note = f"Pooling terms inflates κ and α. {team.overall.note or team.mean_over_terms.note}".strip()
    return [
        Table(
            title, (heading, *_COLUMNS), [(name, each.mentions, *each.metrics) for name, each in rows], said
        )
        for title, heading, rows, said in (
            ("Agreement", "", overall, note),
            ("By pair", "Curators", pairs, ""),
            ("By term", "Term", terms, ""),
        )
    ]


def agreement_text(team: TeamAgreement) -> str:
    """Write out the tables of agreement, or why there are none."""
    return "\n\n".join(table.text() for table in agreement_tables(team)) or team.overall.note


# Settling


@dataclass(frozen=True, slots=True)
class Option:
    """An option is one way to settle a case: a decision at one of its spans, with the answers that back it."""

    mention: Mention
    decision: Decision
    sense: Sense | None = None
    backing: tuple[Decision, ...] = ()

    def backers(self, alias: Alias = str) -> str:
        return ", ".join(_author(answer, alias) for answer in self.backing)


@dataclass(frozen=True, slots=True)
class Case:
    """A case is a mention together with the rival spans that curators marked in its place."""

    states: tuple[MentionState, ...]
    """The mention at hand comes first."""
    options: tuple[Option, ...]
    """The answers that were given come first, and then the other senses."""
    guidelines: tuple[str, ...]
    sealed: bool = False
    """The desk's curator is awaited here, so others' answers are hidden, and settling is just their answer."""

    @property
    def shown(self) -> tuple[MentionState, ...]:
        return self.states[:1] if self.sealed else self.states

    @property
    def mention(self) -> Mention:
        return self.states[0].mention

    @property
    def queues(self) -> list[Queue]:
        return [queue for queue in QUEUES if any(state.status == queue for state in self.states)]

    def lines(self, alias: Alias = str) -> list[str]:
        """Word every answer and note, who is awaited, and the guidelines."""
        lines = [_SEALED] if self.sealed else []
        for state in () if self.sealed else self.states:
            at, moves = f" on “{state.mention.text}”" if len(self.states) > 1 else "", _moves(state)
            answers = (*state.answers, *state.adjudications)
            for answer in answers:
                moved = moves.get(answer.id)
                said = f"changed it to “{moved.text}”" if moved else decision_text(answer)
                note = f" – “{answer.note}”" if answer.note else ""
                lines.append(f"{_author(answer, alias)}{at}: {said}{note}")
            answered = {answer.curator for answer in answers}
            lines += [
                f"{alias(who)}{at} notes: “{note}”"
                for who, note in state.notes.items()
                if who not in answered
            ]
            if state.awaited:
                lines.append(f"Awaited{at}: {', '.join(map(alias, state.awaited))}")
            if state.flag:
                lines.append(f"Flag{at}: {state.flag}")
        return lines + [f"Guideline: {text}" for text in self.guidelines]


class Backlog:
    """This counts each queue's cases and mentions, and the mentions that wait for each curator."""

    def __init__(self) -> None:
        self.cases, self.mentions, self.awaited = Counter[str](), Counter[str](), Counter[str]()
        self._counted: dict[str, tuple[Counter[str], ...]] = {}

    def count(self, document: DocumentState) -> None:
        """Count a document, in place of any earlier count of it. Rival spans are one case."""
        states = [state for state in document.states.values() if state.status in QUEUES]
        cases = {(s.status, min(each.mention.spans for each in _with_rivals(document, s))) for s in states}
        new = (
            Counter[str](status for status, _ in cases),
            Counter[str](state.status for state in states),
            Counter(curator for state in states for curator in state.awaited),
        )
        old = self._counted.get(document.document.hash, (Counter(),) * len(new))
        self._counted[document.document.hash] = new
        for total, before, now in zip((self.cases, self.mentions, self.awaited), old, new, strict=True):
            total -= before
            total += now

    def remark(self, queue: Queue, alias: Alias = str) -> str:
        """Say who a queue waits for, and why it has fewer cases than mentions, where that applies."""
        said = []
        if queue == "waiting" and self.awaited:
            each = (
                f"{alias(who)} ({counted(count, 'mention')})" for who, count in self.awaited.most_common()
            )
            said.append(f"Still to come from {', '.join(each)}.")
        if self.cases[queue] < self.mentions[queue]:
            said.append(
                f"Rival spans count as one here, so these are {self.mentions[queue]:,} mentions in all."
            )
        return " ".join(said)


def case_of(desk: Desk, mention: Mention, *, at_hand: bool = True) -> Case | None:
    """Gather a mention's case, if it is there. Unless `at_hand`, the span with the most answers comes first."""
    states = desk.mention_states([mention])
    if states[0].rival_spans:
        states = _with_rivals(desk.document_state(mention.document), states[0])
    if not any(state.status in QUEUES for state in states):
        return None
    if not at_hand:
        states.sort(key=lambda state: (-len(state.answers), state.mention.spans))
    if sealed := any(
        desk.curator in state.awaited for state in states
    ):  # a colleague's span is an answer too
        states.sort(key=lambda state: (desk.curator not in state.awaited, state.mention.origin == "added"))
    options: dict[object, Option] = {}
    for state in states[:1] if sealed else states:
        for sense in senses_of(desk, state.mention):
            decision = Decision("any", (sense.concept.id,), (sense.concept.name,))
            options[state.mention.spans, decision.meaning] = Option(state.mention, decision, sense)
        moves = _moves(state)
        for answer in () if sealed else (*state.answers, *state.adjudications):
            if answer.id not in moves:  # moving a mention is no vote for having none
                key = None if answer.outcome == "removed" else (state.mention.spans, answer.meaning)
                option = options.get(key) or Option(state.mention, answer)
                options[key] = replace(option, backing=(*option.backing, answer))
    terms = dict.fromkeys(state.mention.term for state in states)
    guidelines = tuple(text for term in terms for text in desk.lists.guidelines(term).values())
    backed_first = sorted(options.values(), key=lambda each: not each.backing)
    return Case(tuple(states), tuple(backed_first), guidelines, sealed)


def case_among(desk: Desk, keys: Sequence[MentionKey]) -> Case | None:
    """Find a case among the mentions that an undo has changed, in the first one's document."""
    try:
        states = desk.document_state(keys[0][0]).states if keys else {}
    except DeskError:  # the document has gone too
        return None
    cases = (
        case_of(desk, states[spans].mention, at_hand=False)
        for hash_, spans in keys
        if hash_ == keys[0][0] and spans in states
    )
    return next(filter(None, cases), None)


def next_case(desk: Desk, queue: Queue, after: Case | None = None, *, backwards: bool = False) -> Case | None:
    """Find a queue's next case in reading order, wrapping round at its end."""
    mentions = sorted((state.mention for state in after.states), key=lambda m: m.spans) if after else [None]
    found = desk.lists.ordered(queue, 1, mentions[0 if backwards else -1], wrap=True, backwards=backwards)
    return case_of(desk, found[0], at_hand=False) if found else None


def settle(desk: Desk, case: Case, option: Option, queue: Queue = "disputed") -> None:
    """Adjudicate a case. The option's span displaces its rivals, and a removal removes every span.

    In a sealed case it records the curator's own answer instead. It raises `Outdated` if somebody has answered
    since the case was gathered.
    """
    decision = option.decision
    states = [
        s for s in case.shown if decision.outcome == "removed" or s.mention.spans == option.mention.spans
    ]
    with desk.action(f"{'decide' if case.sealed else 'settle'} “{option.mention.text}”"):
        choices = [Choice(state.mention, decision.concepts, decision.outcome, seen=state) for state in states]
        desk.decide(choices, "chosen" if case.sealed else "adjudicated", queue)


def backlog(desk: Desk, progress: Progress = silent) -> Backlog:
    """Count what is left to settle."""
    desk.refresh(progress)
    tally, result = desk.lists.tally(), Backlog()
    documents = {mention.document for queue in QUEUES for mention in desk.lists.ordered(queue, tally[queue])}
    for done, document in enumerate(documents):
        progress("Counting", done, len(documents))
        result.count(desk.document_state(document))
    return result


def _with_rivals(document: DocumentState, first: MentionState) -> list[MentionState]:
    """List a mention's state, then those of its rivals, their rivals and so on."""
    states = [first]
    for state in states:
        known = {each.mention.spans for each in states}
        states += [document.states[spans] for spans in state.rival_spans if spans not in known]
    return states


def _moves(state: MentionState) -> dict[str, Mention]:
    """Map the ids of the removals that were changes of span to the mention as it became."""
    return {
        each.decision.id: replace(state.mention, spans=each.moved_to)
        for each in state.stored
        if each.moved_to
    }


def _author(answer: Decision, alias: Alias) -> str:
    if not answer.curator:
        return "imported gold"
    return alias(answer.curator) + " (adjudicating)" * (answer.how == "adjudicated")
