"""The background citations that stand for each sense of a term, and the words that they use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wsd_desk.background.arrays import runs
from wsd_desk.background.index import WordCounts
from wsd_desk.methods.excluded import excluded_citations
from wsd_desk.methods.fused.wording import Wording, likeness, wording
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words

if TYPE_CHECKING:
    from wsd_desk.methods.knowledge import Knowledge
    from wsd_desk.records import Concept, ConceptId

NEAR = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
"""The words beside a name, counted from its first word on the left and from its last on the right."""
SAME_NAME = 0.8
"""The likeness from which a long form is taken for a name."""
MOST_EXAMPLES = 250
_MOST_PLACES = 2000
_MOST_LONG_FORMS = 60
_NEAREST = 30
_BORROWED = 12  # citations from each relative
_SHIPPED = {"examples": 600, "uses": 150, "near": 120, "left": 25, "right": 25}  # words of each kind
_NONE = np.empty(0, np.int64)
NO_WORDS = WordCounts(_NONE, np.empty(0), 0)


@dataclass(frozen=True)
class Examples:
    """What a background knows of one sense of a term."""

    bags: dict[str, WordCounts]
    """`examples`, those of them that hold the term (`uses`), the `nearest` to the definition, those
    `borrowed` from relatives, and the words `near`, `left` and `right` of a name."""
    citations: np.ndarray
    weights: np.ndarray
    mined: int
    """Citations that define the term as this sense."""
    used: int = 0
    indexed: int = 0


def examples(knowledge: Knowledge, term: str, senses: Sequence[Wording]) -> list[Examples]:
    """From the citation index, else from the word counts that the starter ships."""
    if knowledge.background.index is not None:
        return _Search(knowledge, term).all(senses)
    forms = {
        long: count
        for short in _spellings(term)
        for long, count in knowledge.background.long_forms(short).items()
    }
    found = []
    for sense, longs in zip(senses, _assigned(list(forms), senses), strict=True):
        shipped = {
            kind: sense.concept and knowledge.background.sense(sense.concept.id, kind) for kind in _SHIPPED
        }
        bags = {kind: shipped.get(kind) or NO_WORDS for kind in (*_SHIPPED, "nearest", "borrowed")}
        found.append(Examples(bags, _NONE, np.empty(0), sum(forms[long] for long in longs)))
    return found


def aggregates(knowledge: Knowledge, concept: ConceptId) -> dict[str, WordCounts]:
    """The word counts that stand in for a sense's citations in a background without an index."""
    sense = wording(knowledge.vocabulary, concept, "")
    bags = _Search(knowledge, "").all([sense])[0].bags
    bags["examples"] = blended([bags["examples"], bags["nearest"], bags["borrowed"]])
    background = knowledge.background
    return {
        kind: telling(bags[kind], background.document_counts, most)
        for kind, most in _SHIPPED.items()
        if bags[kind].citations
    }


def blended(bags: Sequence[WordCounts], worth: float = 4) -> WordCounts:
    """The first bag, with each of the others counting for a few citations."""
    shares = [1.0, *(min(1, worth / max(1, bag.citations)) for bag in bags[1:])]
    counts = np.concatenate([bag.counts * share for bag, share in zip(bags, shares, strict=True)])
    return _bag(
        np.concatenate([bag.ids for bag in bags]),
        counts,
        bags[0].citations or sum(b.citations > 0 for b in bags),
    )


def telling(bag: WordCounts, usual: np.ndarray, most: int) -> WordCounts:
    """The words that set a bag furthest apart from their usual counts."""
    if len(bag.ids) <= most:
        return bag
    expected = usual[bag.ids] * (bag.counts.sum() / usual.sum())
    kept = np.sort(np.argpartition(-bag.counts * np.log1p(bag.counts / expected), most)[:most])
    return WordCounts(bag.ids[kept], bag.counts[kept], bag.citations)


def _bag(ids: np.ndarray, weights: np.ndarray, citations: int) -> WordCounts:
    distinct, rows = np.unique(ids, return_inverse=True)
    return WordCounts(distinct, np.bincount(rows, weights, len(distinct)), citations)


def _spellings(term: str) -> list[str]:
    return list(dict.fromkeys([term, term.upper(), term + "s"]))


def _assigned(long_forms: list[str], senses: Sequence[Wording]) -> list[list[str]]:
    """The long forms that are most like each sense's names."""
    names = [[stem_words(name) for name in sense.names] for sense in senses]
    assigned: list[list[str]] = [[] for _ in senses]
    for long in long_forms[:_MOST_LONG_FORMS]:
        alike = [likeness(long, theirs) for theirs in names]
        for longs, value in zip(assigned, alike, strict=True):
            if value >= max(SAME_NAME, *alike):
                longs.append(long)
    return assigned


class _Search:
    def __init__(self, knowledge: Knowledge, term: str) -> None:
        assert knowledge.background.index is not None
        self.background, self.index = knowledge.background, knowledge.background.index
        self.excluded = knowledge.shared(excluded_citations)
        self.term = term
        self.starts, self.ends = self._places([words(term), words(term + "s")], most=None)
        self.holding = self.index.citation_at(self.starts)

    def all(self, senses: Sequence[Wording]) -> list[Examples]:
        defining: dict[str, np.ndarray] = {}
        for short in _spellings(self.term):
            for long, citations in self.index.defining(short).items():
                defining[long] = np.union1d(defining.get(long, _NONE), self._allowed(citations))
        longs = sorted(defining, key=lambda long: -len(defining[long]))
        mined = [_union([defining[long] for long in theirs]) for theirs in _assigned(longs, senses)]
        places = [self._places(sense.searched) for sense in senses]
        indexed = [self._indexed(sense.concept) for sense in senses]
        claims = [self._claims(*sources) for sources in zip(places, indexed, mined, strict=True)]
        everyone = _bag(
            np.concatenate([c.ids for c in claims]), np.concatenate([c.counts for c in claims]), 0
        )
        found = []
        for sense, claim, beside, headed, defined in zip(senses, claims, places, indexed, mined, strict=True):
            share = claim.counts / everyone.counts[everyone.ids.searchsorted(claim.ids)]
            weights = np.minimum(claim.counts, 1.5) * share**3
            using = np.isin(claim.ids, self.holding) & (share > 0.6)
            best = np.argsort(-weights * (1 + using), kind="stable")[:MOST_EXAMPLES]
            citations, weights, uses = claim.ids[best], weights[best], using[best]
            own = np.isin(self.holding, citations[uses])
            starts, ends = (
                np.concatenate(pair) for pair in zip(beside, (self.starts[own], self.ends[own]), strict=True)
            )
            bags = {
                "examples": self._words(citations, weights),
                "uses": self._words(citations[uses], weights[uses]),
                "nearest": self._nearest(sense),
                "borrowed": self._borrowed(sense),
                **self._beside(starts, ends),
            }
            found.append(Examples(bags, citations, weights, len(defined), int(using.sum()), len(headed)))
        return found

    def _claims(
        self, places: tuple[np.ndarray, np.ndarray], indexed: np.ndarray, mined: np.ndarray
    ) -> WordCounts:
        """How strongly each citation is about a sense: a name in passing counts least."""
        named, times = runs(np.sort(self.index.citation_at(places[0])))
        naming = np.where(times > 1, 0.7, 0.4) * np.where(
            self.index.has_headings(named) & (len(indexed) > 0), 0.6, 1
        )
        return _bag(
            np.concatenate([named, indexed, mined]),
            np.concatenate([naming, np.ones(len(indexed) + len(mined))]),
            0,
        )

    def _allowed(self, citations: np.ndarray) -> np.ndarray:
        return citations[~np.isin(citations, self.excluded)] if len(self.excluded) else citations

    def _places(
        self, names: Sequence[list[str]], most: int | None = _MOST_PLACES
    ) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the first and last words of names in the index."""
        found = [self.index.positions(self.background.word_ids(name))[-(most or 0) :] for name in names]
        starts = np.concatenate([_NONE, *found])
        ends = starts + np.repeat([len(name) - 1 for name in names], list(map(len, found))).astype(int)
        kept = np.unique(starts, return_index=True)[1]
        if len(self.excluded):
            kept = kept[~np.isin(self.index.citation_at(starts[kept]), self.excluded)]
        return starts[kept], ends[kept]

    def _indexed(self, concept: Concept | None) -> np.ndarray:
        codes = [code for code in (concept.id, *concept.codes) if code.startswith("MESH:")] if concept else []
        return self._allowed(_union([self.index.with_heading(code) for code in codes]))

    def _words(self, citations: np.ndarray, weights: np.ndarray) -> WordCounts:
        rows, ids, counts = self.index.counts(citations)
        content = self.background.content[ids]
        return _bag(ids[content], (weights[rows] * (1 + np.log(counts)))[content], len(citations))

    def _beside(self, starts: np.ndarray, ends: np.ndarray) -> dict[str, WordCounts]:
        """Each citation has a say in proportion to the root of its number of places."""
        citations = self.index.citation_at(starts)
        distinct, rows, times = np.unique(citations, return_inverse=True, return_counts=True)
        at = np.where(NEAR < 0, starts[:, None], ends[:, None]) + NEAR
        inside = (at >= self.index.starts[citations, None]) & (at < self.index.starts[citations + 1, None])
        ids = np.where(inside, self.index.tokens.take(at, mode="clip"), -1)
        weights = np.broadcast_to(times[rows, None] ** -0.5, ids.shape)
        columns = {"near": NEAR != 0, "left": NEAR == -1, "right": NEAR == 1}
        chosen = {kind: (ids >= 0) & wanted for kind, wanted in columns.items()}
        return {kind: _bag(ids[mask], weights[mask], len(distinct)) for kind, mask in chosen.items()}

    def _nearest(self, sense: Wording) -> WordCounts:
        relatives = [
            word for relative in (*sense.narrower[:8], *sense.others[:8]) for word in words(relative.name)
        ]
        named = [word for name in sense.names[:8] for word in name]
        title = words(sense.concept.name) if sense.concept else []
        query = self.background.word_ids([*title, *title, *named, *sense.defined, *relatives])
        citations, cosines = self.index.nearest(query, _NEAREST * (3 if len(self.excluded) else 1))
        kept = np.flatnonzero(~np.isin(citations, self.excluded))[:_NEAREST]
        return self._words(citations[kept], cosines[kept] / cosines.max(initial=1e-9))

    def _borrowed(self, sense: Wording) -> WordCounts:
        found = []
        for relative in (*sense.narrower[:10], *sense.others[:6]):
            named = self._allowed(self.index.phrase(self.background.word_ids(words(relative.name))))
            found.append(np.concatenate([named, self._indexed(relative)])[-_BORROWED:])
        citations = _union(found)
        return self._words(citations, np.ones(len(citations)))


def _union(citations: Sequence[np.ndarray]) -> np.ndarray:
    return np.unique(np.concatenate([_NONE, *citations]))
