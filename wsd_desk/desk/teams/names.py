"""Renaming a curator, and joining two names of one person."""

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.phrases import single_spaced
from wsd_desk.project.answers import curator_key
from wsd_desk.project.entries import Slot


def curators(desk: Desk) -> list[str]:
    """List everybody whom the project knows, under their present names."""
    return sorted({*desk.project.curator_names().values(), *desk.lists.curators()}, key=str.casefold)


def known_curator(desk: Desk, name: str) -> str:
    """Give the present name of a curator whom the project knows."""
    key, known = desk.present_key(name), curators(desk)
    if found := next((each for each in known if curator_key(each) == key), None):
        return found
    listed = f" It has {', '.join(known)}." if known else ""
    raise DeskError(f"{desk.path} has no curator “{name}”.{listed}")


def rename_curator(desk: Desk, old: str, new: str, *, join: bool = False) -> None:
    """Give a curator's work another name, as one step of undo. It holds for whatever comes back under the old one.

    With `join` the new name may be another curator's, and the two are then one person.
    """
    desk.require_whole("a curator's name")
    old, new = known_curator(desk, old), single_spaced(new)
    if not new:
        raise DeskError("A curator needs a name.")
    bearer = desk.present_key(new)
    other = bearer != curator_key(old) and bearer in map(curator_key, curators(desk))
    if other and not join:
        raise DeskError(f"“{new}” names another curator. If they are one person, join them.")
    if join and not other:
        raise DeskError(f"{desk.path} has no other curator “{new}” to join {old} with.")
    if other:
        new = known_curator(desk, new)
    with desk.action(f"join {old} with {new}" if other else f"rename {old} to {new}") as writer:
        if not desk.project.value(spelling := Slot("curator", curator_key(old))):
            writer.set(spelling, old)  # so that their pseudonym stays
        writer.set(Slot("renamed", curator_key(old)), new)
        if not other:  # it may be a former name of theirs
            writer.set(Slot("renamed", curator_key(new)), new)
