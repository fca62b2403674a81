"""Curators who work apart define the same local concept twice. Such concepts are found and merged here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from wsd_desk.desk.core.hidden import EVERY_TERM
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.mending.replacing import merge_concepts
from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.records import Concept, ConceptId
from wsd_desk.text.stems import stems
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary.near import NameIndex
from wsd_desk.vocabulary.terms import term_of

Likeness = Literal["same name", "same definition", "same name, other definition", "like name"]
"""The likenesses go from the strongest to the weakest."""
_LIKE_NAME = 0.75  # a slip of the pen or one more word passes; "type 1" for "type 2" does not
_NEAREST = 8
_SHARED_WORDS = 0.25  # of the shorter definition


@dataclass(frozen=True, slots=True)
class Alike:
    """A local `concept` may be merged `into` another. Each comes with the curator who defined it."""

    concept: Concept
    curator: str
    into: Concept
    into_curator: str
    likeness: Likeness
    gold: int
    """This counts the gold mentions that would change."""

    @property
    def sure(self) -> bool:
        """Tell whether it is merged unless the user says otherwise."""
        return self.likeness == "same name"


@dataclass(frozen=True, slots=True)
class MergedAlike:
    """This counts the concepts that were merged, the mentions that changed and the disputes that ended."""

    concepts: int
    mentions: int
    disputes: int

    def lines(self) -> list[str]:
        return [
            f"Merged {counted(self.concepts, 'local concept')}. That changed {counted(self.mentions, 'mention')} "
            f"and ended {counted(self.disputes, 'dispute')}."
        ]


def alike_concepts(desk: Desk) -> list[Alike]:
    """List the local concepts that are like another curator's, the surest first. The defined, more used one stays."""
    if len(desk.defined) < 2:
        return []
    desk.refresh()
    hidden, terms = desk.finder.hidden, desk.by_concept.terms()
    authors = {entry.subject: entry.who for entry in reversed(desk.project.own("concept"))}
    gold = {id_: terms[id_].total() if id_ in terms else 0 for id_ in desk.defined}
    offered = [each for each in desk.defined.values() if not hidden.hides(EVERY_TERM, each.id)]
    offered.sort(key=lambda each: (not each.definitions, -gold[each.id], each.id))
    found = (
        Alike(desk.defined[old], authors[old], desk.defined[new], authors[new], likeness, gold[old])
        for old, new, likeness in _pairs(offered, authors)
    )
    return sorted(found, key=lambda a: (get_args(Likeness).index(a.likeness), a.into.name, a.concept.id))


def merge_alike(
    desk: Desk, concepts: Iterable[ConceptId] | None = None, progress: Progress = silent
) -> MergedAlike:
    """Merge these of the `alike_concepts`, or else the `sure` ones, as one step of undo.

    Gold moves to the concept that stays, and disputes that were only between the merged concepts are settled.
    """
    offers = {each.concept.id: each for each in alike_concepts(desk)}
    chosen = [id_ for id_, each in offers.items() if each.sure] if concepts is None else as_tuple(concepts)
    if unknown := [id_ for id_ in chosen if id_ not in offers]:
        raise DeskError(
            f"“{unknown[0]}” is not among the local concepts that can be merged into one like them."
        )
    heirs = {id_: offers[id_].into.id for id_ in chosen}
    for old in heirs:
        while heirs[old] in heirs:
            heirs[old] = heirs[heirs[old]]
    disputed = desk.lists.tally()["disputed"]
    changed = sum(each.mentions for each in merge_concepts(desk, heirs, progress))
    desk.refresh(progress)
    return MergedAlike(len(heirs), changed, disputed - desk.lists.tally()["disputed"])


def _pairs(
    concepts: list[Concept], authors: dict[ConceptId, str]
) -> Iterator[tuple[ConceptId, ConceptId, Likeness]]:
    """Pair each concept with the most alike of those before it."""
    names = NameIndex.of(tuple(each.name for each in concepts))
    earlier: dict[object, list[int]] = defaultdict(list)
    for place, concept in enumerate(concepts):
        keys = [*_names(concept), *filter(None, [_defining_words(concept)])]
        near = {other for other, fit in names.nearest(concept.name, _NEAREST) if fit >= _LIKE_NAME}
        others = {other for other in near if other < place}.union(*(earlier[key][:_NEAREST] for key in keys))
        found = []
        for other in others:
            into = concepts[other]
            likeness = _likeness(concept, into)
            # One curator who defines two concepts means two, unless nothing tells them apart.
            if likeness == "same name" or curator_key(authors[concept.id]) != curator_key(authors[into.id]):
                found.append((get_args(Likeness).index(likeness), other, likeness))
        if found:
            _, other, likeness = min(found)
            yield concept.id, concepts[other].id, likeness
        for key in keys:
            earlier[key].append(place)


def _likeness(one: Concept, other: Concept) -> Likeness:
    ours, theirs = _defining_words(one), _defining_words(other)
    if _names(one).isdisjoint(_names(other)):
        return "same definition" if ours and ours == theirs else "like name"
    agree = len(ours & theirs) >= _SHARED_WORDS * min(len(ours), len(theirs))
    return "same name" if agree else "same name, other definition"


def _names(concept: Concept) -> set[str]:
    """Give a concept's names without regard to case, plural, hyphens and the order of words. A sign counts."""
    texts = [concept.name, *(name.text for name in concept.names)]
    signs = ("".join(word[-1] for word in text.split() if word[-1] in "+-−") for text in texts)
    return {" ".join(sorted(words(term_of(t.lower())))) + s or t for t, s in zip(texts, signs, strict=True)}


def _defining_words(concept: Concept) -> frozenset[str]:
    return frozenset(stem for each in concept.definitions for stem in stems(each.text))
