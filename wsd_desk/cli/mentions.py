"""Curating without the window: the `mention` commands, `guideline`, `undo` and `redo`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wsd_desk.cli.common import AsJson, Curator, ProjectPath, opened, print_json, print_rows
from wsd_desk.errors import DeskError

if TYPE_CHECKING:
    from wsd_desk.desk import Desk
    from wsd_desk.records import Mention

app = typer.Typer(help="List, decide, add and annotate mentions.")
Address = Annotated[str, typer.Argument(metavar="DOCUMENT:START-END", help="As `mention list` prints it.")]
_QUEUES = "reading, term, disagreement, active, flagged, random, plan or disputed"


@contextmanager
def _mention(project: Path, place: str, curator: str = "") -> Iterator[tuple["Desk", "Mention"]]:
    from wsd_desk.desk.curating.addresses import mention_at

    with opened(project, curator) as desk:
        yield desk, mention_at(desk, place)


@app.command("list")
def list_(
    project: ProjectPath,
    queue: Annotated[str, typer.Option(help=f"The order: {_QUEUES}.")] = "reading",
    term: Annotated[
        str, typer.Option(help="Instead of a queue, this term's mentions, decided ones too.")
    ] = "",
    limit: Annotated[int, typer.Option(min=1, help="At most this many.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the next mentions of a queue: place, state, context, senses, answers."""
    from wsd_desk.desk import queues
    from wsd_desk.desk.curating.addresses import address
    from wsd_desk.desk.curating.wording import decision_text

    with opened(project) as desk:
        mentions = (
            desk.lists.term_mentions(term)[:limit] if term else queues.upcoming(desk, queue, None, limit)
        )
        for state in desk.mention_states(mentions):
            mention = state.mention
            answers = filter(None, (state.verdict, *state.answers))
            row = {
                "mention": address(desk, mention),
                "state": state.status,
                "context": mention.in_context(),
                "senses": [
                    f"{digit} {id_} {c.name if (c := desk.concept(id_)) else ''}".strip()
                    for id_, digit in desk.lists.digits(mention).items()
                ],
                "answers": [f"{answer.curator or 'gold'}: {decision_text(answer)}" for answer in answers],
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
        typer.Argument(help="Acceptable concepts, by id or digit; or none, not-a-term, unsure or clear."),
    ],
    curator: Curator,
    whole_document: Annotated[
        bool, typer.Option("--whole-document", help="Also the term's other open mentions in this document.")
    ] = False,
    adjudicate: Annotated[bool, typer.Option("--adjudicate", help="Settle the curators' answers.")] = False,
) -> None:
    """Record a decision."""
    from wsd_desk.desk.curating.addresses import concepts_at
    from wsd_desk.desk.desk import Choice

    with _mention(project, place, curator) as (desk, mention):
        if answer == ["clear"]:
            desk.retract(mention)
            return
        outcome: Any = answer[0] if answer in (["none"], ["not-a-term"], ["unsure"]) else "any"
        concepts = concepts_at(desk, mention, answer) if outcome == "any" else ()
        others = desk.open_siblings(mention) if whole_document else []
        with desk.action(f"decide “{mention.text}”"):
            desk.decide([Choice(mention, concepts, outcome)], "adjudicated" if adjudicate else "chosen")
            desk.decide([Choice(other, concepts, outcome) for other in others], "bulk")


@app.command()
def add(project: ProjectPath, place: Address, curator: Curator = "") -> None:
    """Add a mention that was missed."""
    from wsd_desk.desk.curating.addresses import address, place_at

    with opened(project, curator) as desk:
        document, spans = place_at(desk, place)
        print(address(desk, desk.add_mention(document, (spans[0][0], spans[-1][1]))))


@app.command()
def resize(
    project: ProjectPath,
    place: Address,
    span: Annotated[str, typer.Argument(metavar="START-END", help="The new span.")],
    curator: Curator = "",
) -> None:
    """Widen or narrow a mention."""
    from wsd_desk.desk.curating.addresses import address, spans_at

    with _mention(project, place, curator) as (desk, mention):
        print(address(desk, desk.resize(mention, spans_at(span)[0])))


@app.command()
def remove(project: ProjectPath, place: Address, curator: Curator = "") -> None:
    """Remove a mention."""
    with _mention(project, place, curator) as (desk, mention):
        desk.remove_mention(mention)


@app.command()
def note(
    project: ProjectPath,
    place: Address,
    text: Annotated[str, typer.Argument(help="Empty removes it.")],
    curator: Curator,
) -> None:
    """Set a curator's note on a mention."""
    with _mention(project, place, curator) as (desk, mention):
        desk.note(mention, text)


@app.command()
def flag(
    project: ProjectPath,
    place: Address,
    reason: Annotated[str, typer.Argument(help="Empty takes the flag off.")] = "flagged",
    curator: Curator = "",
) -> None:
    """Put a mention in the flagged queue."""
    with _mention(project, place, curator) as (desk, mention):
        desk.flag(mention, reason)


@app.command()
def history(project: ProjectPath, place: Address) -> None:
    """Show all that was said about a mention: time, who, what, and whether it stands."""
    from wsd_desk.desk.curating.wording import event_text

    with _mention(project, place) as (desk, mention):
        print_rows(
            (e.when, e.who, event_text(e), "stands" if e.stands else "") for e in desk.lists.history(mention)
        )


def guideline(
    project: ProjectPath,
    term: Annotated[str | None, typer.Argument(help="Without it, all guidelines are listed.")] = None,
    text: Annotated[str | None, typer.Argument(help="The new note; empty removes it.")] = None,
    sense: Annotated[str, typer.Option(metavar="ID", help="The note is for this sense of the term.")] = "",
    curator: Curator = "",
) -> None:
    """Show or set the guideline for a term or one of its senses."""
    with opened(project, curator) as desk:
        term = desk.term(term) if term else None
        if term and text is not None:
            desk.set_guideline(term, text, sense)
        else:
            print_rows((*key, note) for key, note in desk.lists.guidelines(term).items())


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
