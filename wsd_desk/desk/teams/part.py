"""A curator sees here where their part stands, and what to do next."""

from dataclasses import dataclass
from pathlib import Path

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.highlights import scope_text
from wsd_desk.phrases import counted


@dataclass(frozen=True, slots=True)
class PartStatus:
    """This says whose part a file is, of which `project`, and how far it is. `unsure` answers count as `answered`."""

    path: Path
    curator: str
    project: str
    scope: str
    mentions: int
    answered: int
    unsure: int
    unread: int
    """Every concept is to be marked, and these documents, in which none was found, have yet to be confirmed."""
    lacking: str
    """This says what the curator goes without, if the lead's vocabulary or background is not here."""

    @property
    def done(self) -> bool:
        return self.answered == self.mentions and not self.unread

    @property
    def next_step(self) -> str:
        if self.answered == self.mentions and self.unread:
            left = counted(self.unread, "document")
            return f"Nothing was found in {left}. Mark any concept there, or confirm that there is none."
        if not self.done:
            left = counted(self.mentions - self.answered, "mention")
            return f"{left} to go. Then send {self.path.name} back to the lead."
        unsure = f" ({self.unsure:,} as unsure)" * bool(self.unsure)
        return f"Every mention is answered{unsure}. Send {self.path.name} back to the lead: it holds all your work."

    def lines(self) -> list[str]:
        return [
            f"This is {self.curator}'s part of {self.project}. The scope is {self.scope}.",
            *["Add any mention in that scope which is not marked."] * self.scope.startswith("every concept"),
            self.next_step,
            "Each answer is saved at once. You may send the file at any time, go on working, and send it again.",
            *filter(None, [self.lacking]),
        ]


def part_status(desk: Desk) -> PartStatus | None:
    """Tell where a part stands, as of the last refresh. Any other project gives None."""
    settings = desk.settings
    if not settings.part_for:
        return None
    tally = desk.lists.tally()
    lacking = (
        "The senses and scores came with the file, so there is nothing to install. With the lead's vocabulary "
        f"“{settings.vocabulary}” and background “{settings.background}”, search would cover every concept, "
        "and the methods would learn from you and give their reasons."
    ) * bool(desk.warnings())
    return PartStatus(
        desk.path,
        settings.part_for,
        lead_of(desk),
        scope_text(desk),
        tally.total(),
        tally.total() - tally["open"],
        tally["unsure"],
        len(unread_documents(desk)),
        lacking,
    )


def unread_documents(desk: Desk) -> list[int]:
    """Number the documents in which every concept is to be marked, but none was found and nobody has confirmed that."""
    if not desk.settings.highlights.every_concept:
        return []
    return [row.number for row in desk.lists.documents() if not (row.mentions or row.finished)]


def lead_of(desk: Desk) -> str:
    """Name the project that a part was split from, which its first batch recorded."""
    names = (entry.value["name"] for entry in desk.project.own("merge") if entry.json)
    return next(names, "the lead's project")
