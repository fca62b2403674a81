"""A sense's examples come from a citation index, or from the word counts that stand in for one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from wsd_desk.background.index import WordCounts
from wsd_desk.background.phrases import citations_by_phrase
from wsd_desk.iterables import grouped
from wsd_desk.methods.fused.bags import (
    IS_CLOSE,
    NO_IDS,
    NO_WORDS,
    OFFSETS,
    SLOTS,
    WINDOW_SLOTS,
    bag,
    baseline_of,
    blended,
    top_k,
    windows,
)
from wsd_desk.methods.fused.collocations import REACH, collocations, winners
from wsd_desk.methods.fused.lexicon import SenseLexicon, assigned, mesh_ids, sense_lexicons, spellings
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.ragged import runs
from wsd_desk.records import ConceptId
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words

_SHIPPED = {"text": 520, "near": 110, "left": 35, "right": 35}  # words
_SHIPPED_USES = {"text": 80, "near": 70, "left": 30, "right": 30}
MAX_EXAMPLES = 250
_MIN_EXAMPLES = 60  # examples, from which a sense needs no stand-ins
_NEAREST = 30
_BORROWED = 12  # citations from each relative
_STAND_IN_WORTH = 4  # citations
MAX_PLACES = 2000  # of a name
MAX_USES = 20_000  # places of the term
_MAX_COLLOCATED = 1500  # places of the term at which collocations are tried


@dataclass(frozen=True)
class SenseExamples:
    """This is what a background knows of one sense of a term."""

    words: dict[str, WordCounts]
    """Counts are by slot. A rare sense's `text` takes in citations near its definition, and its relatives'."""
    uses: dict[str, WordCounts]
    """These count only the citations that hold the term itself."""
    used: int
    mined: int
    """This says how many citations define the term as this sense."""
    endings: WordCounts
    """This counts the term's last word where it has this sense, which may be singular or plural."""
    collocated: int
    """This says how many citations have one of the sense's collocations."""
    indexed: int = 0
    citations: np.ndarray = field(default_factory=NO_IDS.copy)
    """The surest citations come first."""
    weights: np.ndarray = field(default_factory=NO_IDS.copy)
    windows: np.ndarray = field(default_factory=lambda: np.empty((0, len(OFFSETS)), int))
    """These are the word ids around each name of the sense, and each use of the term for it."""
    owners: np.ndarray = field(default_factory=NO_IDS.copy)
    """This is the citation of each window."""
    sources: np.ndarray = field(default_factory=NO_IDS.copy)
    """These are all the citations whose words or definitions went into the above."""


class ExampleSearch:
    """This searches the index for one term. A place is a row with the first and last position of a name."""

    def __init__(self, knowledge: Knowledge, term: str, left_out: np.ndarray = NO_IDS) -> None:
        assert knowledge.background.index is not None
        self.background, self.index = knowledge.background, knowledge.background.index
        self.excluded = np.concatenate([knowledge.excluded_citations, left_out])
        self.term = term
        self.places = self._places([words(term), words(term + "s")], MAX_USES)
        self.holding = self.index.citation_at(self.places[:, 0])

    def examples(self, senses: Sequence[SenseLexicon]) -> list[SenseExamples]:
        """Find citations that name a sense, have its heading, define the term as it or have its collocations.

        Those that several senses share count little.
        """
        mined, matched = self._mined(senses), self._collocated(senses)
        collocated = [runs(np.sort(self.holding[column]))[0] for column in matched.T]
        places = [self._places(sense.searched, MAX_PLACES) for sense in senses]
        indexed = [self._indexed(sense.headings) for sense in senses]
        claims = [self._claims(*sources) for sources in zip(places, indexed, mined, collocated, strict=True)]
        claimed = bag(np.concatenate([c.ids for c in claims]), np.concatenate([c.counts for c in claims]))
        found = []
        for number, (sense, claim) in enumerate(zip(senses, claims, strict=True)):
            share = claim.counts / claimed.counts[claimed.ids.searchsorted(claim.ids)]
            weights = np.minimum(claim.counts, 1.5) * share**3
            using = np.isin(claim.ids, self.holding) & (share > 0.6)
            best = np.argsort(-weights * (1 + using), kind="stable")[:MAX_EXAMPLES]
            citations, weights, uses = claim.ids[best], weights[best], using[best]
            text = self._words(citations, weights)
            stand_ins = (
                [self._nearest(sense), self._borrowed(sense)] if len(citations) < _MIN_EXAMPLES else []
            )
            if stand_ins:
                text = blended(text, [self._words(*each) for each in stand_ins], _STAND_IN_WORTH)
            own = self.places[matched[:, number] | np.isin(self.holding, citations[uses]) & ~matched.any(1)]
            ids, owners = self._windows(np.concatenate([own, places[number]]))
            endings = bag(self.index.tokens[own[:, 1]], window_weights(owners[: len(own)]))
            found.append(
                SenseExamples(
                    {"text": text, **_beside(ids, owners)},
                    {
                        "text": self._words(citations[uses], weights[uses]),
                        **_beside(ids[: len(own)], owners[: len(own)]),
                    },
                    used=int(using.sum()),
                    mined=len(mined[number]),
                    endings=endings,
                    collocated=len(collocated[number]),
                    indexed=len(indexed[number]),
                    citations=citations,
                    weights=weights,
                    windows=ids,
                    owners=owners,
                    sources=np.concatenate(
                        [citations, owners, mined[number], *(each for each, _ in stand_ins)]
                    ),
                )
            )
        return found

    def _mined(self, senses: Sequence[SenseLexicon]) -> list[np.ndarray]:
        defining = grouped(
            pair for short in spellings(self.term) for pair in self.index.defining(short).items()
        )
        longs = sorted(defining, key=lambda long: -sum(map(len, defining[long])))
        by_sense = assigned(longs, senses)
        return [self._allowed([c for long in theirs for c in defining[long]]) for theirs in by_sense]

    def _collocated(self, senses: Sequence[SenseLexicon]) -> np.ndarray:
        """Tell, by place of the term and sense, whether the sense's collocation is the best match there."""
        strengths = np.zeros((len(self.places), len(senses)))
        if matcher := collocations(tuple(sense.collocations for sense in senses)):
            rows = np.arange(0, len(self.places), len(self.places) // _MAX_COLLOCATED + 1)
            ids = self._windows(self.places[rows])[0][:, (np.abs(OFFSETS) <= REACH) & (WINDOW_SLOTS == 1)]
            distinct, positions = np.unique(ids, return_inverse=True)
            stems = stem_words([self.background.word(one) if one >= 0 else "" for one in distinct.tolist()])
            arounds = np.array(stems, object)[positions].tolist()
            if arounds:
                strengths[rows] = [matcher.strengths(each[:REACH], each[REACH:]) for each in arounds]
        return winners(strengths)

    def _claims(
        self, places: np.ndarray, indexed: np.ndarray, mined: np.ndarray, collocated: np.ndarray
    ) -> WordCounts:
        """Return how strongly each citation is about a sense: a name in passing counts least."""
        named, times = runs(self.index.citation_at(places[:, 0]))
        overruled = self.index.has_headings(named) & (len(indexed) > 0)
        weights = [
            np.where(times > 1, 0.7, 0.4) * np.where(overruled, 0.6, 1),
            np.ones(len(indexed) + len(mined)),
            np.full(len(collocated), 0.7),
        ]
        return bag(np.concatenate([named, indexed, mined, collocated]), np.concatenate(weights))

    def _allowed(self, citations: Sequence[np.ndarray]) -> np.ndarray:
        """Return citations in order, once each, and without those that are left out."""
        distinct = runs(np.sort(np.concatenate([NO_IDS, *citations])))[0]
        return distinct[~np.isin(distinct, self.excluded)] if len(self.excluded) else distinct

    def _places(self, names: Sequence[list[str]], limit: int) -> np.ndarray:
        found = [self.index.positions(self.background.word_ids(name))[-limit:] for name in names]
        starts = np.concatenate([NO_IDS, *found])
        ends = starts + np.repeat([len(name) - 1 for name in names], list(map(len, found))).astype(int)
        kept = np.unique(starts, return_index=True)[1]
        if len(self.excluded):
            kept = kept[~np.isin(self.index.citation_at(starts[kept]), self.excluded)]
        return np.column_stack([starts[kept], ends[kept]])

    def _indexed(self, headings: Sequence[str]) -> np.ndarray:
        return self._allowed(list(map(self.index.with_heading, headings)))

    def _words(self, citations: np.ndarray, weights: np.ndarray) -> WordCounts:
        rows, ids, counts = self.index.counts(citations)
        content = self.background.content[ids]
        return bag(ids[content], (weights[rows] * (1 + np.log(counts)))[content], len(citations))

    def _windows(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        owners, at = self.index.citation_at(places[:, 0]), windows(places)
        inside = (at >= self.index.starts[owners, None]) & (at < self.index.starts[owners + 1, None])
        return np.where(inside, self.index.tokens.take(at, mode="clip"), -1), owners

    def _nearest(self, sense: SenseLexicon) -> tuple[np.ndarray, np.ndarray]:
        names = [*sense.names[:8], *(words(relative.name) for relative in sense.relatives[:16])]
        query = [*2 * sense.title, *sense.defined, *(word for name in names for word in name)]
        limit = _NEAREST * (3 if len(self.excluded) else 1)
        citations, cosines = self.index.nearest(self.background.word_ids(query), limit)
        kept = np.flatnonzero(~np.isin(citations, self.excluded))[:_NEAREST]
        return citations[kept], cosines[kept] / cosines[kept].max(initial=1e-9)

    def _borrowed(self, sense: SenseLexicon) -> tuple[np.ndarray, np.ndarray]:
        relatives, found = sense.relatives[:16], []
        named = citations_by_phrase(self.background, [words(relative.name) for relative in relatives])
        for number, relative in enumerate(relatives):
            indexed = map(self.index.with_heading, mesh_ids(relative))
            found.append(self._allowed([named.get(number, NO_IDS), *indexed])[-_BORROWED:])
        citations = self._allowed(found)
        return citations, np.ones(len(citations))


def window_weights(owners: np.ndarray) -> np.ndarray:
    """Return the weight of each window: a citation counts for the root of its number of them."""
    _, rows, times = np.unique(owners, return_inverse=True, return_counts=True)
    return times[rows] ** -0.5


def _beside(ids: np.ndarray, owners: np.ndarray) -> dict[str, WordCounts]:
    weights = np.broadcast_to(window_weights(owners)[:, None], ids.shape)
    citations = len(set(owners.tolist()))
    chosen = {slot: (ids >= 0) & IS_CLOSE & (SLOTS.index(slot) == WINDOW_SLOTS) for slot in SLOTS[1:]}
    return {slot: bag(ids[mask], weights[mask], citations) for slot, mask in chosen.items()}


def examples(
    knowledge: Knowledge, term: str, senses: Sequence[SenseLexicon], left_out: np.ndarray = NO_IDS
) -> list[SenseExamples]:
    background = knowledge.background
    if background.index is not None:
        return ExampleSearch(knowledge, term, left_out).examples(senses)

    def shipped(sense: SenseLexicon, kind: str) -> WordCounts:
        return (sense.concept and background.sense(sense.concept.id, kind)) or NO_WORDS

    forms: dict[str, int] = {}
    for short in reversed(spellings(term)):
        forms |= background.long_forms(short)
    commonest_first = sorted(forms, key=lambda long: -forms[long])
    found = []
    for sense, longs in zip(senses, assigned(commonest_first, senses), strict=True):
        uses = {slot: shipped(sense, _uses(term, slot)) for slot in SLOTS}
        words = {slot: shipped(sense, slot) for slot in SLOTS}
        endings, mined = shipped(sense, _uses(term, "ending")), sum(forms[long] for long in longs)
        found.append(SenseExamples(words, uses, uses["text"].citations, mined, endings, endings.citations))
    return found


def aggregates(
    knowledge: Knowledge, term: str, candidates: Sequence[ConceptId]
) -> dict[ConceptId, dict[str, WordCounts]]:
    """Return for each candidate, by kind, what a background without an index keeps of its examples."""
    background = knowledge.background
    senses = sense_lexicons(knowledge, term, candidates)
    kept = []
    for found in ExampleSearch(knowledge, term).examples(senses):
        baseline = {slot: baseline_of(background, slot) for slot in SLOTS}
        kinds = {slot: top_k(found.words[slot], baseline[slot], limit) for slot, limit in _SHIPPED.items()}
        for slot, limit in _SHIPPED_USES.items():
            uses = top_k(found.uses[slot], baseline[slot], limit)
            kinds[_uses(term, slot)] = uses._replace(citations=found.used)
        kinds[_uses(term, "ending")] = found.endings._replace(citations=found.collocated)
        kept.append({kind: counts for kind, counts in kinds.items() if len(counts.ids)})
    return dict(zip(candidates, kept, strict=True))


def _uses(term: str, slot: str) -> str:
    return f"uses of {term}" if slot == "text" else f"{slot} of {term}"
