"""Sending disputes to another curator, who sees none of the answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from wsd_desk.desk.desk import Desk, DocumentState, MentionState
from wsd_desk.desk.teams.dealing import Handout, dealing, require_new, team_of
from wsd_desk.desk.teams.owing import answerers, owed
from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.project.gold import Spans
from wsd_desk.records import Mention


def second_opinion(
    desk: Desk,
    curators: Sequence[str],
    folder: Path | str,
    *,
    terms: Sequence[str] = (),
    unsure: bool = False,
    definitions: bool = True,
    progress: Progress = silent,
) -> Handout:
    """Send each dispute to one of these curators who has not answered it, in new parts, as one step of undo.

    `terms` keeps to their disputes, and `unsure` sends the unsure mentions too. Of rival spans only one goes.
    A dispute in which somebody's answer is still to come stays behind.
    """
    desk.require_whole("who does what")
    names = team_of(desk, curators)
    require_new(folder)
    desk.refresh(progress)
    wanted, statuses = set(map(desk.term, as_tuple(terms))), {"disputed", *["unsure"] * unsure}
    numbers = desk.lists.document_numbers(show="unsettled")
    label, blind = f"ask {', '.join(names)} for a second opinion", desk.settings.blind_share
    answered = pending = 0
    with dealing(
        desk,
        names,
        folder,
        label,
        blind=blind,
        definitions=definitions,
        asked_again=statuses,
        progress=progress,
    ) as dealer:
        for done, (log, document) in enumerate(desk.lists.indexed_documents(numbers)):
            progress("Writing the parts", done, len(numbers))
            out = {state.mention.spans for debts in owed(document).values() for state, _ in debts}
            work: dict[str, list[Mention]] = defaultdict(list)
            for case in _cases(document):
                if not any(s.status in statuses and (not wanted or s.mention.term in wanted) for s in case):
                    continue
                involved = set().union(*map(answerers, case))
                free = [name for name in names if curator_key(name) not in involved]
                if any(state.mention.spans in out for state in case):
                    pending += 1
                elif name := dealer.least_busy([name for name in free if name in work] or free):
                    work[name].append(min(case, key=_first_offered).mention)
                else:
                    answered += 1
            asking = [dealer.assignment((n,), (m.spans for m in ms), "opinion") for n, ms in work.items()]
            dealer.give(log, asking, work)
        remarks = [
            *[f"Left out {counted(answered, 'case')} that all those named have answered."] * bool(answered),
            *[f"Left out {counted(pending, 'case')} in which an answer is still to come."] * bool(pending),
        ]
        if not any(part.mentions for part in dealer.parts):
            raise DeskError(" ".join([f"{desk.path} has no disputes to send.", *remarks]))
    return Handout(dealer.parts, remarks)


def _cases(document: DocumentState) -> Iterator[list[MentionState]]:
    """Group the mentions that have answers but no gold, each with its rivals."""
    seen: set[Spans] = set()
    for spans, state in document.states.items():
        if state.status not in ("open", "gold") and spans not in seen:
            yield (case := document.with_rivals(state))
            seen.update(each.mention.spans for each in case)


def _first_offered(state: MentionState) -> tuple[object, ...]:
    """Put first the span that the curators were given, since one that they made is an answer."""
    return state.mention.origin == "added", not any(a.removes for a in state.stored), state.mention.spans
