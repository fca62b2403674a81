"""These are the log's rows, and the rules for which of them stand.

Everything that a user changes is a value in a slot. A change appends an entry that supersedes the slot's
heads, so undo, history and merging work the same way for decisions, flags, settings and the rest.
"""

import re
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, cast

import orjson

from wsd_desk.records import Decision, Document, MentionKey, Span

Kind = Literal[
    # About a mention; the subject is its spans.
    "decision",  # one slot a curator
    "verdict",  # an adjudication
    "annotation",  # an imported answer; the owner is its import and its identity
    "mention",  # added, or given another span
    "note",  # one slot a curator
    "flag",
    "audit",  # the gold that a curator checked and kept; one slot a curator
    # About a document.
    "document",  # it is in the project, once for each import that brought it
    "removal",  # the decisions that it had when it was removed
    "extra",  # what a corpus says of it that is not edited; the subject is the format
    "assignment",  # the subject is a curator's seat, the owner the purpose, and the value the spans given
    "round",  # it was given to several curators
    "original",  # the gold that was handed out for a second annotation, which no part gets
    "served",  # the mentions that a curator's part was given
    "updated",  # the mentions that an update gave to parts, or took from them
    "withheld",  # the suggestions that parts were not sent for their blind mentions
    "prediction",  # the subject is a column's name
    "proposal",  # the mentions that a tagger proposes; the subject is its name
    "fixed",  # every concept in it has been marked; the subject is the scope, and the value the found mentions
    # About the project.
    "import",
    "merge",
    "setting",
    "guideline",
    "concept",  # defined by a curator
    "sense",  # a further candidate of a term
    "hidden",  # a concept that is not offered for a term, or for any
    "term",  # a string that is found in any scope
    "carried",  # a concept that a curator's part was given
    "curator",  # the spelling of a name
    "renamed",  # the subject is a curator's key, and the value the name that their work now goes by
    "run",
    "split",  # the documents that an export dealt to train, dev and test; the subject is its shares and seed
    "migration",  # the mentions that ceased to be gold
    "purge",
]
ANSWERS: tuple[Kind, ...] = ("decision", "verdict", "annotation")
OF_MENTIONS: tuple[Kind, ...] = (*ANSWERS, "mention", "note", "flag", "audit")
"""The subject of these kinds is a mention's spans."""
HIDDEN = {"hidden": True}
"""Format 1 gave this value to the `mention` slot of a span that was moved or removed."""
MALFORMED = (ValueError, KeyError, TypeError, AttributeError)
"""Reading an entry that is not as we write it may raise these. So may a bug: ask `is_well_formed` which it was."""
_MENTION = {"term": str, "candidates": list, "origin": str}
_SHAPES: dict[str, dict[str, type] | type] = {
    **{kind: {**_MENTION, "decision": dict, "settles": list} for kind in ANSWERS},
    **dict.fromkeys(("note", "flag", "guideline", "extra", "curator", "renamed", "term"), str),
    **dict.fromkeys(("assignment", "prediction", "sense", "removal", "fixed", "updated"), list),
    **dict.fromkeys(("served", "withheld", "proposal", "split"), dict),
    "audit": {"outcome": str, "concepts": list},
    "concept": {"name": str},
    "hidden": {"term": str, "concept": str, "heir": str, "keeps_digit": bool},
    "original": {"gold": dict, "marked": list, "finished": bool},
    "round": {"curators": list, "answered": list},
}


class Slot(NamedTuple):
    kind: Kind
    subject: str = ""
    document: str = ""  # its hash; empty for the project's own slots
    owner: str = ""


class Entry(NamedTuple):
    kind: Kind
    subject: str
    owner: str
    json: str | None  # None empties the slot
    id: str
    supersedes: str  # ids, separated by spaces
    action: str
    who: str
    at: str
    source: str = ""  # the import that brought it
    batch: str = ""  # the import or merge that wrote it into this file

    @property
    def value(self) -> Any:
        return None if self.json is None else orjson.loads(self.json)

    @property
    def answer_key(self) -> str:
        """Tell answers apart without decoding them: all the entries of one imported annotation have one key."""
        return self.owner.split()[-1] if self.kind == "annotation" else self.id


@dataclass(frozen=True)
class DocumentLog:
    """A document's log is its visible entries, oldest first. `number` is its place in this file."""

    number: int
    document: Document
    entries: list[Entry]

    def extended(self, entries: list[Entry]) -> "DocumentLog":
        """Give the log with further entries."""
        longer = DocumentLog(self.number, self.document, self.entries + entries)
        if all(entry.kind != "document" for entry in entries):
            vars(longer)["imported"] = self.imported
        return longer

    def since(self, earlier: "DocumentLog") -> list[Entry] | None:
        """List the entries that follow those of an earlier log, or give None if it does not begin with those."""
        known = len(earlier.entries)
        continues = self.document == earlier.document and self.entries[:known] == earlier.entries
        return self.entries[known:] if continues else None

    @property
    def present(self) -> bool:
        """Tell whether it is in the project, by an import or by decisions that no remover of it has seen."""
        if self.imported:
            return True
        removals = standing([entry for entry in self.entries if entry.kind == "removal"])
        return bool(self.decided.difference(*(entry.value for entry in removals)))

    @cached_property
    def imported(self) -> bool:
        return bool(standing([entry for entry in self.entries if entry.kind == "document"]))

    @property
    def decided(self) -> set[str]:
        """Give the ids of the decisions that curators made on its mentions."""
        made = (e.value["decision"] for e in standing(self.entries) if e.kind in ANSWERS and not e.source)
        return {decision["id"] for decision in made if decision["outcome"] != "removed"}


def is_well_formed(entry: Entry) -> bool:
    """Tell whether an entry has the subject and the shape of value that its kind calls for."""
    try:
        value = entry.value
    except orjson.JSONDecodeError:
        return False
    if entry.kind in OF_MENTIONS and not re.fullmatch(r"\d+-\d+(;\d+-\d+)*", entry.subject):
        return False
    shape = _MENTION if entry.kind == "mention" and value != HIDDEN else _SHAPES.get(entry.kind, object)
    if value is None or isinstance(shape, type):
        return value is None or isinstance(value, cast(type, shape))
    if not isinstance(value, dict) or not all(
        isinstance(value.get(key), type_) for key, type_ in shape.items()
    ):
        return False
    return "decision" not in shape or {"outcome"} <= value["decision"].keys() <= set(Decision.__slots__)


def new_id() -> str:
    return secrets.token_hex(10)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def encode(value: Any) -> str | None:
    return None if value is None else orjson.dumps(value).decode()


def spans_subject(spans: Iterable[Span]) -> str:
    return ";".join(f"{start}-{end}" for start, end in spans)


@lru_cache(maxsize=1 << 16)
def subject_spans(subject: str) -> tuple[Span, ...]:
    pairs = (piece.split("-") for piece in subject.split(";"))
    return tuple((int(start), int(end)) for start, end in pairs)


def mention_slot(kind: Kind, key: MentionKey, owner: str = "") -> Slot:
    return Slot(kind, spans_subject(key[1]), key[0], owner)


def live_imports(entries: Collection[Entry]) -> frozenset[str]:
    """Give the ids of the imports and merges that count, and the empty id of what came with neither."""
    merges = {"", *(entry.subject for entry in standing([e for e in entries if e.kind == "merge"]))}
    imports = standing(visible((entry for entry in entries if entry.kind == "import"), merges))
    return frozenset(merges | {entry.subject for entry in imports})


def visible(entries: Iterable[Entry], live: Collection[str]) -> list[Entry]:
    """Keep the entries whose import and merge are finished and not undone. `live` includes the empty id."""
    return [entry for entry in entries if entry.source in live and entry.batch in live]


def with_withdrawn(entries: list[Entry], live: Collection[str]) -> list[Entry]:
    """Keep the visible entries, and the imported answers that a curator superseded, even if their import is gone.

    In format 1 that is the only record of what a correction saw.
    """
    shown = visible(entries, live)
    if len(shown) == len(entries):
        return shown
    replaced = {id_ for entry in shown if not entry.source for id_ in entry.supersedes.split()}
    replaced -= {entry.id for entry in shown}
    withdrawn = (e for e in entries if e.id in replaced and e.source and e.kind in ("decision", "verdict"))
    return [entry._replace(supersedes="") for entry in withdrawn] + shown


def heads(entries: Collection[Entry]) -> list[Entry]:
    """Keep the entries that no other supersedes. Several in one slot were written without knowing of each other."""
    superseded = {id_ for entry in entries if entry.supersedes for id_ in entry.supersedes.split()}
    return list({entry.id: entry for entry in entries if entry.id not in superseded}.values())


def standing(entries: Collection[Entry]) -> list[Entry]:
    """Keep the heads that hold a value."""
    return [entry for entry in heads(entries) if entry.json is not None]
