"""What a corpus says that the desk does not edit, such as relations, is carried back to its own format.

A reader packs such items verbatim, with anchors: the ids that its file gave to the annotations. A writer gives
each annotation the id of its anchor, so no item is ever rewritten. An item whose target is gone is left out.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count
from typing import Any

import orjson

from wsd_desk.formats.identifiers import parts_of
from wsd_desk.records import AnnotatedDocument, Answer, Extra, SourceLabel, Span

_Spans = tuple[Span, ...]
_Anchor = tuple[_Spans, SourceLabel]


class ItemKind(StrEnum):
    """Each value is stored in projects, and names its kind in summaries."""

    RELATION = "Relations"
    EVENT = "Events"
    ATTRIBUTE = "Attributes"
    NOTE = "Notes"
    NORMALISATION = "Normalisations"
    INFONS = "Sets of infons"
    PASSAGES = "Divisions into passages"


@dataclass(frozen=True, slots=True)
class Item:
    """An item is one thing that is carried. Only its format understands `content`."""

    kind: ItemKind
    content: Any
    id: str = ""
    targets: Sequence[str] = ()
    """It refers to the annotations and items with these ids."""
    concepts: Sequence[str] = ()
    """It names these concept ids, spelled in the file."""
    pieces: Sequence[Sequence[int]] = ()
    """If it divides the text, each mention must lie in one of these spans."""


@dataclass
class Extras:
    """These are the items of one document in one family of formats."""

    family: str
    items: list[Item] = field(default_factory=list)
    anchors: dict[str, _Anchor] = field(default_factory=dict)
    foreign: list[str] = field(default_factory=list)
    """These targets were no ids in the file either. PubTator 3's relations have such."""

    def packed(self) -> tuple[Extra, ...]:
        return (Extra(self.family, orjson.dumps(self).decode()),) if self.items else ()

    @classmethod
    def unpacked(cls, extra: Extra) -> "Extras":
        stored = orjson.loads(extra.content)
        items = [Item(**item | {"kind": ItemKind(item["kind"])}) for item in stored["items"]]
        anchors = {
            id_: (tuple(map(tuple, spans)), SourceLabel(**label))
            for id_, (spans, label) in stored["anchors"].items()
        }
        return cls(extra.format, items, anchors, stored["foreign"])

    @classmethod
    def of(cls, fitted: AnnotatedDocument) -> "Extras":
        """Return the extras of a document that has been through `fit`."""
        return cls.unpacked(fitted.extras[0]) if fitted.extras else cls("")

    def fresh_ids(self, prefix: str) -> Iterator[str]:
        """Yield ids that nothing carried has or refers to."""
        taken = {*self.anchors, *self.foreign, *(item.id for item in self.items)}
        return (id_ for number in count(1) if (id_ := f"{prefix}{number}") not in taken)

    def labelled(self, answers: Iterable[Answer], prefix: str) -> Iterator[tuple[str, Answer, SourceLabel]]:
        """Yield each label to be written, with its anchor's id or else a new one."""
        own, fresh = defaultdict(list), self.fresh_ids(prefix)
        for id_, anchor in reversed(self.anchors.items()):
            own[anchor].append(id_)
        for answer in answers:
            for label in answer.decision.sources:
                ids = own.get((answer.mention.spans, label)) if own else None
                yield ids.pop() if ids else next(fresh), answer, label


def published(
    extra: Extra, moves: Mapping[_Spans, _Spans], *, curator_names: bool, notes: bool
) -> tuple[tuple[Extra, ...], bool]:
    """Return an extra with its anchors where their mentions are now, and whether it has notes.

    Annotators' names and times stay only with `curator_names`, and notes with `notes`.
    """
    private = (set() if curator_names else {"annotator", "updated_at"}) | (set() if notes else {"note"})

    def cleaned(content: Any) -> Any:
        if isinstance(content, dict):
            return {key: cleaned(value) for key, value in content.items() if key.lower() not in private}
        return [cleaned(value) for value in content] if isinstance(content, list) else content

    extras = Extras.unpacked(extra)
    has_notes = any(item.kind is ItemKind.NOTE for item in extras.items)
    extras.anchors = {id_: (moves.get(spans, spans), label) for id_, (spans, label) in extras.anchors.items()}
    extras.items = [
        item if isinstance(item.content, str) else replace(item, content=cleaned(item.content))
        for item in extras.items
        if notes or item.kind is not ItemKind.NOTE
    ]
    return extras.packed(), has_notes


def fit(
    extras: Sequence[Extra], answers: Sequence[Answer], family: str, remark: Callable[[str], None]
) -> tuple[Extra, ...]:
    """Return what can go out with these answers in a family of formats, and remark on each item that cannot."""
    merged = Extras(family)
    for each in map(Extras.unpacked, reversed(extras)):
        if each.family != family:
            for item in each.items:
                remark(f"{item.kind} left out, which only {each.family} can hold")
        elif _share_ids(each, merged):
            for item in each.items:
                if item not in merged.items:
                    remark(f"{item.kind} left out, for those of a later import of the document")
        else:
            merged.items += [item for item in each.items if item not in merged.items]
            merged.anchors = each.anchors | merged.anchors
            merged.foreign += each.foreign
    if not merged.items:
        return ()
    merged.anchors = _matched(merged.anchors, answers) if merged.anchors else {}
    while lost := _dangling(merged):
        for item in lost:
            remark(f"{item.kind} left out with a mention that does not go out")
            merged.items.remove(item)
    concepts = spelled_ids(label for answer in answers for label in answer.decision.sources)
    for item in list(merged.items):
        if not concepts.issuperset(item.concepts):
            remark(f"{item.kind} kept, though no mention has one of their concept ids any more")
        if item.pieces and not all(_within(answer, item.pieces) for answer in answers):
            remark(f"{item.kind} left out, since a mention runs over the end of one")
            merged.items.remove(item)
    return merged.packed()


def spelled_ids(labels: Iterable[SourceLabel]) -> set[str]:
    """Return the single ids in these labels, as they are spelled."""
    return {part for id_ in {label.identifier for label in labels} for part in parts_of(id_)}


def _share_ids(one: Extras, other: Extras) -> bool:
    """Say whether an id stands for different things in the two."""
    first, second = (
        {id_: spans for id_, (spans, _) in each.anchors.items()}
        | {i.id: i.content for i in each.items if i.id}
        for each in (one, other)
    )
    return any(first[id_] != second[id_] for id_ in first.keys() & second.keys())


def _matched(anchors: Mapping[str, _Anchor], answers: Iterable[Answer]) -> dict[str, _Anchor]:
    """Give each anchor a label that goes out at its spans: its own, else one of its type, else any."""
    free: dict[_Spans, list[SourceLabel]] = defaultdict(list)
    for answer in answers:
        free[answer.mention.spans] += answer.decision.sources
    matched = {}
    keys: list[Callable[[SourceLabel], object]] = [lambda x: x, lambda x: x.entity_type, lambda _: None]
    for key in keys:
        for id_, (spans, label) in anchors.items():
            if id_ not in matched and (alike := [each for each in free[spans] if key(each) == key(label)]):
                free[spans].remove(alike[0])
                matched[id_] = spans, alike[0]
    return matched


def _dangling(extras: Extras) -> list[Item]:
    known = {*extras.anchors, *extras.foreign, *(item.id for item in extras.items if item.id)}
    return [item for item in extras.items if not known.issuperset(item.targets)]


def _within(answer: Answer, pieces: Iterable[Sequence[int]]) -> bool:
    return any(start <= answer.mention.start and answer.mention.end <= end for start, end in pieces)
