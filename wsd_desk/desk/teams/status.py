"""Who is where: each curator's share of the work, and how far they have got."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass

from wsd_desk.desk.desk import Desk, DocumentState, MentionState
from wsd_desk.desk.teams.owing import owed
from wsd_desk.desk.teams.reannotating import Comparer, SecondAnnotation
from wsd_desk.phrases import local_time
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.project.entries import standing
from wsd_desk.project.gold import counting
from wsd_desk.records import Decision
from wsd_desk.tables import Column, Table

_COUNTS = "assigned", "answered", "waiting", "unsure", "disputed", "unread", "compared"
_COLUMNS = (
    "Curator",
    Column("Assigned", help="Mentions answered or waiting, in the documents that they were given"),
    Column("Answered", help="Mentions that they have answered, removed or resized"),
    Column("Waiting", help="Mentions that they have yet to answer"),
    Column("Unsure", help="Mentions that they answered as unsure"),
    Column("Disputed", help="Mentions that they answered and that are now disputed"),
    Column("Unread", help="Documents with no mention found, which they have yet to read"),
    Column(
        "Compared", help="Their sure answers that are disputed, or whose gold does not rest on them alone"
    ),
    Column("Agree with gold", ".1%", "The share of the compared answers that are the gold's"),
    Column("Last back", help="When a file of theirs last brought anything"),
)
_COMPARED = (
    "Curator",
    Column("Mentions", help="Gold mentions that they annotated again, with a sure answer"),
    "Same",
    "Other concept",
    Column("Other span", help="They changed the span, or removed the mention"),
    Column("Added", help="Mentions that the original lacks, which are in no other figure"),
    Column("Observed", help="The share of the mentions that have the same answer"),
    "Cohen’s κ",
)


@dataclass(frozen=True, slots=True)
class CuratorStatus:
    """This counts one curator's mentions, as far as their files have been merged."""

    curator: str
    assigned: int
    """These are answered or waiting, in the documents that the curator was given."""
    answered: int
    waiting: int
    """The curator has yet to answer these."""
    unsure: int
    disputed: int
    unread: int
    """These documents have no mention found, and the curator has yet to say that they need none."""
    compared: int
    """These sure answers are disputed, or for mentions whose gold does not rest on the curator alone."""
    gold_agreement: float | None
    """This share of the compared answers are the gold's. A dispute counts against them until it is settled."""
    last_back: str | None
    """A file of theirs last brought something at this time, in ISO 8601."""


@dataclass(frozen=True, slots=True)
class TeamStatus:
    """A team's status has a row for each curator, and one for each who has annotated gold a second time."""

    curators: Sequence[CuratorStatus]
    second_annotations: Sequence[SecondAnnotation]

    @property
    def tables(self) -> dict[str, Table]:
        return {"curators": self.table(), "second-annotations": self.comparison_table()}

    def table(self, alias: Callable[[str], str] = str) -> Table:
        """Tabulate the curators, each under an alias. The rows' filters are their names."""
        rows = [
            (alias(c.curator), *astuple(c)[1:-1], c.last_back and local_time(c.last_back))
            for c in self.curators
        ]
        return Table("Curators", _COLUMNS, rows, filters=[each.curator for each in self.curators])

    def comparison_table(self, alias: Callable[[str], str] = str) -> Table:
        rows = [(alias(each.curator), *astuple(each)[1:]) for each in self.second_annotations]
        return Table("Second annotations against the original", _COMPARED, rows)


def team_status(desk: Desk, progress: Progress = silent) -> TeamStatus:
    """Count each curator's work, and compare any second annotation with the original."""
    desk.refresh(progress)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    batches: dict[str, set[str]] = defaultdict(set)
    comparer, numbers = Comparer(desk), desk.lists.document_numbers()
    for done, (_, document) in enumerate(desk.lists.indexed_documents(numbers)):
        progress("Counting", done, len(numbers))
        seated = _count_waiting(document, counts)
        _count_answers(document, seated, counts)
        comparer.add(document)
        for answer in document.stored_answers():
            batches[answer.curator or ""].update(entry.batch for entry in answer.entries)
    back = _last_back(desk, batches)
    names = {curator_key(name): name for name in desk.lists.curators()}
    rows = []
    for key in sorted({*counts, *back} - {""}):
        each = counts[key]
        figures = {name: each[name] for name in _COUNTS}
        agreement = each["agreed"] / each["compared"] if each["compared"] else None
        name = names.get(key) or desk.curator_named(key)
        rows.append(CuratorStatus(name, **figures, gold_agreement=agreement, last_back=back.get(key)))
    return TeamStatus(rows, comparer.comparisons())


def _count_waiting(document: DocumentState, counts: dict[str, Counter[str]]) -> set[str]:
    """Count what each curator has yet to do in a document, and give the keys of all who were asked for anything."""
    assignments, debts = document.assignments, owed(document)
    seated = {key for task in assignments.tasks for key in task.seat} | debts.keys()
    for key in seated:
        waiting = len(debts.get(key, ()))
        counts[key].update(waiting=waiting, assigned=waiting)
    for key in assignments.unread:
        counts[key]["unread"] += 1
    return seated


def _count_answers(document: DocumentState, seated: set[str], counts: dict[str, Counter[str]]) -> None:
    """Count each curator's answers in a document. A resized mention counts once, where it was."""
    resizings = document.resizings()
    for spans, state in document.with_removed.items():
        resizers = _only_resized(document, state)
        for key, answer in {curator_key(answer.curator): answer for answer in state.answers}.items():
            each, moved_here = counts[key], (key, spans) in resizings
            if key in resizers:
                continue
            if not moved_here:
                now = document.states.get(document.follow(spans) or spans, state)
                each["answered"] += 1
                each["assigned"] += key in seated
                each["disputed"] += _is_disputed(document, now)
            if answer.outcome == "unsure":
                each["unsure"] += 1
            elif not (_has_moved_on(state, key) or (moved_here and _kept(document, spans))):
                each.update(_comparison(document, state, key, answer))


def _only_resized(document: DocumentState, state: MentionState) -> set[str | None]:
    """Give the keys of those who resized a mention to spans at which nobody has answered."""
    targets = ((a.curator, document.follow(a.moved_to)) for a in state.stored if a.moved_to)
    return {key for key, at in targets if at and not document.states[at].stored}


def _has_moved_on(state: MentionState, key: str) -> bool:
    """Tell whether a mention that a curator resized has left these spans. It is then compared at its new ones."""
    resized = any(a.curator == key and a.moved_to and not a.adjudicated for a in state.stored)
    return resized and state.status == "removed"


def _comparison(document: DocumentState, state: MentionState, key: str, answer: Decision) -> dict[str, int]:
    """Count a sure answer as compared, and perhaps as agreed, if there is another's word to set it against."""
    if gold := _others_word(state, key):
        return {"compared": 1, "agreed": gold.meaning == answer.meaning}
    was_disputed = key in document.assignments.given(
        state.mention.spans, (), "opinion"
    )  # before they were asked
    return {"compared": 1} if _is_disputed(document, state) and not was_disputed else {}


def _is_disputed(document: DocumentState, state: MentionState) -> bool:
    """Tell whether a mention is in dispute, even if that is out for a second opinion."""
    if state.status == "waiting" and document.assignments.given(state.mention.spans, (), "opinion"):
        return len({answer.meaning for answer in state.answers if answer.outcome != "unsure"}) > 1
    return state.status == "disputed"


def _kept(document: DocumentState, target: object) -> bool:
    """Tell whether a mention that somebody moved to these spans is still where it was."""
    return any(answer.moved_to == target for state in document.states.values() for answer in state.stored)


def _others_word(state: MentionState, key: str) -> Decision | None:
    """Give what is settled for a mention, or was before it was disputed, unless that rests on this curator alone."""
    sure = [a for a in counting(state.stored) if a.curator != key and a.decision.outcome != "unsure"]
    final = [answer for answer in sure if answer.adjudicated]
    given = final or (sure if state.status in ("gold", "removed") else [])
    return given[0].decision if len({answer.decision.meaning for answer in given}) == 1 else None


def _last_back(desk: Desk, batches: dict[str, set[str]]) -> dict[str, str]:
    """Give by each curator's key the time of the last merge or import that brought their part or their answers."""
    entries = [*desk.project.own("merge"), *desk.project.own("import")]
    times = {entry.subject: entry.at for entry in reversed(entries)}
    for entry in standing(entries):
        for name in entry.value.get("returned", ()):
            batches[desk.present_key(name)].add(entry.subject)
    latest = {key: max((times.get(id_, "") for id_ in ids), default="") for key, ids in batches.items()}
    return {key: time for key, time in latest.items() if time}
