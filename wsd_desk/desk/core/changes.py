"""The records of a desk's change feed."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from wsd_desk.project.entries import OF_MENTIONS, Kind, Slot, subject_spans
from wsd_desk.records import MentionKey


class Topic(Enum):
    """A topic is a part of a project that a change can touch."""

    DECISIONS = auto()
    """Answers, notes or flags changed. An answer may remove its mention."""
    DOCUMENTS = auto()
    """Documents, mentions, imports or merges came or went."""
    SETTINGS = auto()
    SENSES = auto()
    """A term's added senses, a local concept or a guideline changed."""
    RUNS = auto()


INCIDENTAL: tuple[Kind, ...] = "curator", "fixed", "split"
"""These entries come with a decision or an export, and change nothing that is shown."""
_TOPICS: dict[Kind, Topic] = {
    **dict.fromkeys(("decision", "verdict", "annotation", "note", "flag", "audit"), Topic.DECISIONS),
    **dict.fromkeys(("sense", "concept", "guideline"), Topic.SENSES),
    **dict.fromkeys(("setting", "term", "hidden", "renamed"), Topic.SETTINGS),
    "run": Topic.RUNS,
}


@dataclass(frozen=True, slots=True)
class Change:
    """A change says what was written. `mentions` does not list those of imports, merges and whole documents."""

    topics: frozenset[Topic]
    mentions: tuple[MentionKey, ...] = ()
    external: bool = False
    """This is true if another window or program wrote some of it."""

    @classmethod
    def of(cls, slots: Iterable[Slot], external: bool = False) -> "Change":
        slots = list(slots)
        finishes = {Topic.DECISIONS for slot in slots if slot.kind == "fixed"}
        slots = [slot for slot in slots if slot.kind not in INCIDENTAL]
        keys = ((slot.document, subject_spans(slot.subject)) for slot in slots if slot.kind in OF_MENTIONS)
        topics = frozenset(_TOPICS.get(slot.kind, Topic.DOCUMENTS) for slot in slots) | finishes
        if any(slot.kind == "purge" for slot in slots):
            topics = frozenset(Topic)
        return cls(topics, tuple(dict.fromkeys(keys)), external)


@dataclass(frozen=True, slots=True)
class Step:
    """A step is what an undo or redo changed. `wide` means that more than a few mentions did."""

    label: str
    mentions: tuple[MentionKey, ...]
    wide: bool
    hidden: int = 0
    """This counts the decisions that went with an import, a merge or a document."""
