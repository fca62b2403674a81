"""These commands curate without the window: `mention`, `undo` and `redo`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_listing, print_rows
from wsd_desk.cli.options import Address, AsJson, Curator, Limit, ProjectPath, Reader, TermFilter
from wsd_desk.desk import curating, mending
from wsd_desk.errors import DeskError
from wsd_desk.phrases import counted

app = typer.Typer(help="List, decide, add and annotate mentions.")
Adjudicate = Annotated[bool, typer.Option("--adjudicate", help="Settle the curators' decisions.")]
_JOINER = re.compile(r"[+|]")  # of a composite's parts, as in the PubTator corpora
_QUEUES = "One of reading, term, disagreement, active, flagged, random, plan, disputed, waiting or unsure"


@app.command("list")
def list_(
    project: ProjectPath,
    queue: Annotated[
        str,
        typer.Option(
            "--queue",
            metavar="QUEUE",
            help=f"{_QUEUES}. Default: reading.",
            autocompletion=lambda: list(api.queues.TITLES),
        ),
    ] = "",
    term: TermFilter = None,
    limit: Limit = 20,
    curator: Reader = "",
    as_json: AsJson = False,
) -> None:
    """List the next mentions of a queue, or a term's mentions.

    With --term and no --queue, decided mentions are listed too.

    Example: wsd-desk mention list study.wsd --term cold --limit 5
    """
    with opened(project, curator) as desk:
        ranker, only = api.Ranker(desk), mending.known_term(desk, term)
        limit = limit or desk.lists.tally().total()
        if only is not None and not queue:
            mentions = desk.lists.ordered(None, limit, term=only)
        else:
            mentions = api.queues.upcoming(desk, queue or "reading", None, limit, ranker, term=only)
        rows = (
            (
                curating.address(desk, mention),
                state.status,
                mention.in_context(),
                [f"{s.number} {s.concept.id} {s.concept.name}" for s in curating.senses_of(desk, mention)],
                [curating.answer_text(answer, mention) for answer in curating.shown_answers(desk, state)],
                list(state.awaited),
                ranker.suggestion(mention),
            )
            for mention, state in zip(mentions, desk.mention_states(mentions), strict=True)
        )
        columns = "mention", "state", "context", "senses", "answers", "awaited", "suggested"
        print_listing(columns, rows, as_json)


@app.command()
def decide(
    project: ProjectPath,
    place: Address,
    answer: Annotated[
        list[str],
        typer.Argument(
            metavar="ANSWER",
            help="Acceptable concepts, by id, code or digit. Or one of: none, not-a-term, unsure, clear.",
        ),
    ],
    curator: Curator = "",
    composite: Annotated[
        bool, typer.Option("--composite", help="The concepts are the parts of one, as in 1+2.")
    ] = False,
    whole_document: Annotated[
        bool, typer.Option("--whole-document", help="Also the term's other open mentions in this document.")
    ] = False,
    adjudicate: Adjudicate = False,
) -> None:
    """Record a decision.

    It needs --curator, except in a part. A concept that is not yet a sense of the term becomes one.

    Example: wsd-desk mention decide study.wsd 1:17-21 2 --curator curator-a

    Example: wsd-desk mention decide study.wsd 1:17-21 1+2 --curator curator-a
    """
    with opened(project, curator) as desk:
        mention = curating.mention_at(desk, place, removed=answer == ["clear"])
        if answer == ["clear"]:
            desk.retract(mention)
            return
        outcome: Any = answer[0] if answer in (["none"], ["not-a-term"], ["unsure"]) else None
        if joined := [each for each in answer if _JOINER.search(each) and not desk.resolve(each)]:
            if len(answer) > 1:
                raise DeskError(f"“{joined[0]}” is a composite, which must be the whole answer.")
            answer, composite = _JOINER.split(answer[0]), True
        concepts = () if outcome else curating.concepts_at(desk, mention, answer)
        outcome = outcome or ("all" if composite else "any")
        suggested = "" if adjudicate else api.Ranker(desk).suggestion(mention)
        curating.decide(
            desk,
            api.Choice(mention, concepts, outcome, suggested),
            "adjudicated" if adjudicate else "chosen",
            found=filter(None, map(desk.concept, concepts)),
            whole_document=whole_document,
        )


def _unbroken(spans: tuple[tuple[int, int], ...]) -> tuple[int, int]:
    if len(spans) > 1:
        raise DeskError("Give one span. Only an imported mention can be discontinuous.")
    return spans[0]


@app.command()
def add(project: ProjectPath, place: Address, curator: Curator = "") -> None:
    """Add a mention that was missed."""
    with opened(project, curator) as desk:
        document, spans = curating.place_at(desk, place)
        print(curating.address(desk, desk.add_mention(document, _unbroken(spans))))


@app.command()
def resize(
    project: ProjectPath,
    place: Address,
    span: Annotated[str, typer.Argument(metavar="START-END", help="The new span.")],
    curator: Curator = "",
    adjudicate: Adjudicate = False,
) -> None:
    """Widen or narrow a mention."""
    with opened(project, curator) as desk:
        mention, spans = curating.mention_at(desk, place), curating.spans_at(span)
        print(curating.address(desk, desk.resize(mention, _unbroken(spans), adjudicate=adjudicate)))


@app.command()
def remove(
    project: ProjectPath, place: Address, curator: Curator = "", adjudicate: Adjudicate = False
) -> None:
    """Remove a mention."""
    with opened(project, curator) as desk:
        desk.remove_mention(curating.mention_at(desk, place), adjudicate=adjudicate)


@app.command()
def confirm(
    project: ProjectPath,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="Its id, as `mention list` prints it.")],
    curator: Curator,
) -> None:
    """Accept the suggestion for each open mention of a document."""
    with opened(project, curator) as desk:
        seen, ranker = desk.document_state(curating.document_at(desk, document)), api.Ranker(desk)
        mentions = [state.mention for state in seen.states.values() if state.status != "gold"]
        confirmed = curating.confirm_document(desk, seen, {m: ranker.suggestion(m) for m in mentions})
        print(f"Accepted {counted(confirmed.accepted, 'suggestion')}.")
        print_rows(("Left open", curating.address(desk, mention), mention.text) for mention in confirmed.left)


@app.command("type")
def type_(
    project: ProjectPath,
    place: Address,
    entity_type: Annotated[str, typer.Argument(metavar="TYPE", help="Such as Disease. Empty removes it.")],
    curator: Curator = "",
) -> None:
    """Set a mention's entity type."""
    with opened(project, curator) as desk:
        desk.set_entity_type(curating.mention_at(desk, place), entity_type)


@app.command()
def note(
    project: ProjectPath,
    place: Address,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The note. Empty removes it.")],
    curator: Curator,
) -> None:
    """Set a curator's note on a mention."""
    with opened(project, curator) as desk:
        desk.note(curating.mention_at(desk, place), text)


@app.command()
def flag(
    project: ProjectPath,
    place: Address,
    reason: Annotated[
        str, typer.Argument(metavar="REASON", help="Why. Empty takes the flag off.")
    ] = "flagged",
    curator: Curator = "",
) -> None:
    """Put a mention in the flagged queue."""
    with opened(project, curator) as desk:
        desk.flag(curating.mention_at(desk, place), reason)


@app.command()
def keep(
    project: ProjectPath,
    places: Annotated[
        list[str], typer.Argument(metavar="DOCUMENT:START-END", help="As `audit` prints them.")
    ],
    curator: Curator,
) -> None:
    """Record that gold was checked and kept.

    The audit lists it again only if it changes.
    """
    with opened(project, curator) as desk:
        api.audit.keep(desk, [curating.mention_at(desk, place) for place in places])


@app.command()
def history(project: ProjectPath, place: Address, curator: Reader = "", as_json: AsJson = False) -> None:
    """List all that was said about a mention."""
    with opened(project, curator) as desk:
        events = curating.shown_history(desk, curating.mention_at(desk, place, removed=True))
    rows = ((e.when, e.who, curating.event_text(e), e.stands) for e in events)
    print_listing(("time", "curator", "what", "stands"), rows, as_json)


def undo(project: ProjectPath, curator: Curator = "") -> None:
    """Undo a curator's last change.

    With no --curator, it is the last change made with none, such as an import.

    Example: wsd-desk undo study.wsd --curator curator-a
    """
    _step(project, curator, "undo")


def redo(project: ProjectPath, curator: Curator = "") -> None:
    """Redo what was last undone."""
    _step(project, curator, "redo")


def _step(project: Path, curator: str, direction: str) -> None:
    with opened(project, curator) as desk:
        step = desk.undo() if direction == "undo" else desk.redo()
    if step is None:
        raise DeskError(f"There is nothing to {direction}{f' for {curator}' if curator else ''}.")
    print_rows([[f"{direction.title()}ne: {step.label}"]])
    if step.hidden:
        back = "redo" if direction == "undo" else "undo"
        print(f"That hides {counted(step.hidden, 'decision')}. `wsd-desk {back}` brings everything back.")
