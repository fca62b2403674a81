"""These commands curate without the window: `mention`, `undo` and `redo`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_json, print_rows
from wsd_desk.cli.options import Address, AsJson, Curator, ProjectPath
from wsd_desk.desk import curating
from wsd_desk.errors import DeskError
from wsd_desk.phrases import counted

app = typer.Typer(help="List, decide, add and annotate mentions.")
Adjudicate = Annotated[bool, typer.Option("--adjudicate", help="Settle the curators' decisions.")]
Reader = Annotated[
    str,
    typer.Option(
        "--curator", metavar="NAME", help="Who is reading. Others' decisions show once theirs is made."
    ),
]
_QUEUES = "reading, term, disagreement, active, flagged, random, plan, disputed, waiting or unsure"


@app.command("list")
def list_(
    project: ProjectPath,
    queue: Annotated[str, typer.Option(help=f"The queue: {_QUEUES}. Default: reading.")] = "",
    term: Annotated[
        str, typer.Option(help="Only this term's mentions; with no --queue, decided ones too.")
    ] = "",
    limit: Annotated[int, typer.Option(min=1, help="At most this many.")] = 20,
    curator: Reader = "",
    as_json: AsJson = False,
) -> None:
    """List the next mentions of a queue: place, state, context, senses, answers, who is awaited, suggestion."""
    with opened(project, curator) as desk:
        ranker, only = api.Ranker(desk), desk.term(term) if term else None
        if only is not None and not queue:
            mentions = desk.lists.ordered(None, limit, term=only)
        else:
            mentions = api.queues.upcoming(desk, queue or "reading", None, limit, ranker, term=only)
        for mention, state in zip(mentions, desk.mention_states(mentions), strict=True):
            senses, answers = curating.senses_of(desk, mention), curating.shown_answers(desk, state)
            row = {
                "mention": curating.address(desk, mention),
                "state": state.status,
                "context": mention.in_context(),
                "senses": [f"{s.number} {s.concept.id} {s.concept.name}" for s in senses],
                "answers": [curating.answer_text(answer, mention) for answer in answers],
                "awaited": list(state.awaited),
                "suggested": ranker.suggestion(mention),
            }
            if as_json:
                print_json(row)
            else:
                print_rows([["; ".join(cell) if isinstance(cell, list) else cell for cell in row.values()]])


@app.command()
def decide(
    project: ProjectPath,
    place: Address,
    answer: Annotated[
        list[str],
        typer.Argument(
            help="Acceptable concepts, by id, code or digit; or none, not-a-term, unsure or clear."
        ),
    ],
    curator: Curator,
    composite: Annotated[
        bool, typer.Option("--composite", help="The concepts are the parts of one.")
    ] = False,
    whole_document: Annotated[
        bool, typer.Option("--whole-document", help="Also the term's other open mentions in this document.")
    ] = False,
    adjudicate: Adjudicate = False,
) -> None:
    """Record a decision. A concept that is not yet a sense of the term becomes one."""
    with opened(project, curator) as desk:
        mention = curating.mention_at(desk, place, removed=answer == ["clear"])
        if answer == ["clear"]:
            desk.retract(mention)
            return
        outcome: Any = answer[0] if answer in (["none"], ["not-a-term"], ["unsure"]) else None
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
    text: Annotated[str, typer.Argument(help="Empty removes it.")],
    curator: Curator,
) -> None:
    """Set a curator's note on a mention."""
    with opened(project, curator) as desk:
        desk.note(curating.mention_at(desk, place), text)


@app.command()
def flag(
    project: ProjectPath,
    place: Address,
    reason: Annotated[str, typer.Argument(help="Empty takes the flag off.")] = "flagged",
    curator: Curator = "",
) -> None:
    """Put a mention in the flagged queue."""
    with opened(project, curator) as desk:
        desk.flag(curating.mention_at(desk, place), reason)


@app.command()
def keep(
    project: ProjectPath,
    places: Annotated[
        list[str], typer.Argument(metavar="DOCUMENT:START-END...", help="As `audit` prints them.")
    ],
    curator: Curator,
) -> None:
    """Record that gold was checked and kept. The audit lists it again only if it changes."""
    with opened(project, curator) as desk:
        api.audit.keep(desk, [curating.mention_at(desk, place) for place in places])


@app.command()
def history(project: ProjectPath, place: Address, curator: Reader = "") -> None:
    """Show all that was said about a mention: time, who, what, and whether it stands."""
    with opened(project, curator) as desk:
        events = curating.shown_history(desk, curating.mention_at(desk, place, removed=True))
    print_rows((e.when, e.who, curating.event_text(e), "stands" if e.stands else "") for e in events)


def undo(project: ProjectPath, curator: Curator = "") -> None:
    """Undo a curator's last change or, with no --curator, the last one made with none, such as an import."""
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
