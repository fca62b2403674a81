"""This module gathers a wording's candidates from names and from gold, and describes each to the ranker."""

import math
import struct
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import starmap
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from wsd_desk.linking.habits import HABIT_FEATURES, Habits
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.likeness import UNLIKE, Likeness
from wsd_desk.linking.matching import LIGHT, NAME_FEATURES, NAMED, SPELLED_OUT, THOROUGH, Matcher, Matches
from wsd_desk.linking.wording import Wording
from wsd_desk.linking.words import phrase
from wsd_desk.records import ConceptId, Provenance
from wsd_desk.text.abbreviations import is_abbreviation

_LIKE = "score recall precision same_stems letters missing extra head_found marks_differ"
_like_features = attrgetter(*_LIKE.split())

OWN_FEATURES = (
    *NAME_FEATURES,
    *("by_twin", "by_child", "short_exact", "short_length"),
    *("gold", "gold_documents", "gold_share", "short_documents", "short_share"),
    *(f"like_{name}" for name in _LIKE.split()),
    *("like_documents", "like_share", "like_votes", "by_synonym", "by_head"),
    *("used", "uses", "gold_terms", "gold_coverage"),
    *HABIT_FEATURES,
)
FEATURES = (
    *OWN_FEATURES,
    *("lead", "lead_in_mesh", "lead_in_habit", "lead_like", "best", "best_in_mesh", "best_like"),
    *("stems", "abbreviation", "expanded", "senses", "homonyms", "string_documents"),
    *("gold_size", "gold_unknown", "searched"),
)

_NO_GOLD = (0,) * (len(OWN_FEATURES) - OWN_FEATURES.index("gold"))
_ROW = struct.Struct(f"{len(FEATURES)}f")  # this converts a row far sooner than numpy does
_MIN_LIKE = 0.3
_MAX_GOLD_SENSES = 24
_MAX_GOLD_TERMS = 40  # of a concept
_CATCH_ALLS = 3
_MAX_LACKING = 0.8  # a concept with more of `source_lacking` is no rival


class Pool(NamedTuple):
    """These are all the concepts that are considered for a wording, each with a row of features."""

    concepts: list[ConceptId]
    provenance: list[tuple[Provenance, ...]]
    matched: list[str]
    features: np.ndarray


class _Like(NamedTuple):
    """This is the gold string most like the query, among those that were given one concept."""

    likeness: Likeness = UNLIKE
    term: str = ""
    documents: int = 0
    share: float = 0


_UNLIKE = _Like()


@lru_cache(1024)
def size(count: float) -> float:
    return min(math.log1p(count), 5) / 2.5


def _shares(counts: Mapping[ConceptId, int], limit: int = _MAX_GOLD_SENSES) -> dict[ConceptId, float]:
    if not counts:
        return {}
    total = sum(counts.values()) + 0.5
    ranked = sorted(counts, key=lambda concept: (-counts[concept], concept))
    return {concept: counts[concept] / total for concept in ranked[:limit]}


class Gatherer:
    """A gatherer sees the vocabulary, and the gold of every document but the one whose hash is `without`."""

    def __init__(self, matcher: Matcher, lexicon: GoldLexicon, habits: Habits, without: str) -> None:
        self._matcher, self._lexicon, self.habits, self._without = matcher, lexicon, habits, without
        self._known = lru_cache(4096)(self._read_known)
        self._by_head = lru_cache(1024)(lambda head: _shares(lexicon.senses_by_head(head, without), 3))

    def pool(self, wording: Wording, approximate: bool) -> Pool:
        matcher, text, is_expanded = self._matcher, wording.text, wording.text != wording.written
        counts, exact, effort = (
            self._senses(wording.terms[-1]),
            matcher.vocabulary.senses(text),
            matcher.effort,
        )
        if not (exact or is_expanded) and matcher.vocabulary.senses(wording.term):
            text = wording.term  # "LEAD" in a heading has the term "lead"
        if effort is THOROUGH and (counts or is_expanded):
            effort = LIGHT if counts else NAMED if exact else SPELLED_OUT
        matches = matcher.matches(text, effort)
        short_counts = self._senses(wording.term) if is_expanded else {}
        short_exact = self._matcher.vocabulary.senses(wording.written) if is_expanded else ()
        shares, short_shares = _shares(counts), _shares(short_counts)
        named = {*matches.exact, *shares, *short_exact, *short_shares}
        near, by_twin, by_child = matches.near if approximate else ([], {}, {})
        has_gold = bool(self._lexicon)
        taught = approximate and has_gold
        like, votes = self._like(matches) if taught else ({}, {})
        by_synonym = self._by_synonym(matches, near[: min(matches.effort.leaders, 2)]) if taught else {}
        by_head = self._by_head(matches.query.phrase.head) if taught else {}
        catch_alls = self._catch_alls if taught and not counts else []
        concepts = sorted(named.union(near, like, by_synonym, by_head, catch_alls))
        if not concepts:
            return Pool([], [], [], np.zeros((0, len(FEATURES)), np.float32))

        length = min(len(wording.written) - 2, 4) / 2

        def row(concept: ConceptId) -> tuple[float, ...]:
            if not has_gold:
                short = concept in short_exact
                relatives = by_twin.get(concept, 0), by_child.get(concept, 0)
                return (
                    *matches.fit(concept, approximate).features,
                    *relatives,
                    short,
                    short * length,
                    *_NO_GOLD,
                )
            alike, (usage, habits, stems) = like.get(concept, _UNLIKE), self._known(concept)
            coverage = 0.0
            if stems and approximate:
                profile = self._matcher.profile(concept)
                coverage = matches.query.coverage({*stems, *(profile.stems if profile else ())})
            return (
                *matches.fit(concept, approximate).features,
                *(by_twin.get(concept, 0), by_child.get(concept, 0), concept in short_exact),
                (concept in short_exact or concept in short_counts) * length,
                *(concept in counts, size(counts.get(concept, 0)), shares.get(concept, 0)),
                *(size(short_counts.get(concept, 0)), short_shares.get(concept, 0)),
                *_like_features(alike.likeness),
                *(size(alike.documents), alike.share, votes.get(concept, 0)),
                *(by_synonym.get(concept, 0), by_head.get(concept, 0)),
                *(*usage, coverage, *habits),
            )

        def origin(concept: ConceptId) -> tuple[tuple[Provenance, ...], str]:
            fit, alike = matches.fit(concept, approximate), like.get(concept, _UNLIKE)
            ways: dict[Provenance, str] = {}
            if concept in short_exact:
                ways[Provenance.EXACT] = wording.written
            if concept in matches.exact:
                ways[Provenance.LONG_FORM if is_expanded else Provenance.EXACT] = fit.name
            elif is_expanded and (concept in counts or concept not in named):
                ways[Provenance.LONG_FORM] = ""
            if concept in counts or concept in short_counts:
                ways[Provenance.GOLD] = wording.text if concept in counts else wording.written
            if concept not in named:
                if alike.likeness.score > fit.score or concept not in near:
                    ways[Provenance.GOLD] = alike.term
                ways[Provenance.APPROXIMATE] = fit.name
            return tuple(ways), next(filter(None, ways.values()), "")

        whole = (
            min(len(matches.query.stems), 6) / 3,
            is_abbreviation(wording.text, in_text=False),
            is_expanded,
            *(size(min(len(matches.exact), 6)), matches.homonyms > 0, size(sum(counts.values()))),
            *(self.habits.size, self.habits.unknown, approximate),
        )
        rows = list(map(row, concepts))
        values = [own + lead + whole for own, lead in zip(rows, leads(rows), strict=True)]
        features = np.frombuffer(b"".join(starmap(_ROW.pack, values)), np.float32).reshape(len(rows), -1)
        provenance, matched = map(list, zip(*map(origin, concepts), strict=True))
        return Pool(concepts, provenance, matched, features)

    def _senses(self, term: str) -> Mapping[ConceptId, int]:
        return self._lexicon.senses(term, self._without)

    def _read_known(self, concept: ConceptId) -> tuple[tuple[float, ...], tuple[float, ...], tuple[str, ...]]:
        """Return the features of a concept that hold for any wording, and the stems of its gold terms."""
        uses, terms = self._lexicon.usage(concept, self._without)
        habits = self.habits.features(self._matcher.profile(concept))
        stems = {stem for term in terms[:_MAX_GOLD_TERMS] for stem in phrase(term).stems}
        return (uses > 0, size(uses), size(len(terms))), habits, tuple(stems)

    @cached_property
    def _catch_alls(self) -> list[ConceptId]:
        """Annotators give these concepts to the most strings, often for want of a closer one."""
        return self._lexicon.most_varied(_CATCH_ALLS, self._without)

    def _like(self, matches: Matches) -> tuple[dict[ConceptId, _Like], dict[ConceptId, float]]:
        """Return the concepts that gold gave to like strings, and each one's share of those strings' votes."""
        query, effort = matches.query, matches.effort
        texts = [query.text, *query.rewrites()[: int(effort is THOROUGH)]]
        found = self._lexicon.terms_like(texts, effort.gold_terms * 3 // 2)
        compared = [(matches.compare(term), term, counts) for term in found if (counts := self._senses(term))]
        compared.sort(key=lambda each: each[:2], reverse=True)
        like: dict[ConceptId, _Like] = {}
        votes: dict[ConceptId, float] = {}
        for likeness, term, counts in compared[: effort.gold_terms]:
            for concept, share in _shares(counts, 3).items() if likeness.score >= _MIN_LIKE else ():
                like.setdefault(concept, _Like(likeness, term, counts[concept], share))
                votes[concept] = votes.get(concept, 0) + share * likeness.score**4
        total = sum(votes.values()) + 0.1
        return like, {concept: vote / total for concept, vote in votes.items()}

    def _by_synonym(self, matches: Matches, leaders: Iterable[ConceptId]) -> dict[ConceptId, float]:
        """Return what gold gave to the other names of the concepts that fit best."""
        scores: dict[ConceptId, float] = {}
        for leader in leaders:
            counts = Counter[ConceptId]()
            for term in profile.terms if (profile := self._matcher.profile(leader)) else ():
                counts.update(self._senses(term))
            for concept, share in _shares(counts, 2).items():
                scores[concept] = max(scores.get(concept, 0), share * matches.fit(leader).score)
        return scores


_SCORE, _LIKE_SCORE, _IN_MESH, _LACKING = map(
    FEATURES.index, ("score", "like_score", "in_mesh", "source_lacking")
)


def leads(rows: list[tuple[float, ...]]) -> list[tuple[float, ...]]:
    """Return how far each candidate's names and gold strings are ahead of its best rival's, and the best of all."""
    scores = [
        (
            row[_SCORE],
            row[_SCORE] * row[_IN_MESH],
            row[_SCORE] * (row[_LACKING] < _MAX_LACKING),
            row[_LIKE_SCORE],
        )
        for row in rows
    ]
    if len(scores) == 1:  # as for most wordings
        ((score, in_mesh, in_habit, like),) = scores
        return [(2 * score, 2 * in_mesh, 2 * in_habit, 2 * like, score, in_mesh, like)]
    margins, bests = [], []
    for column in zip(*scores, strict=True):
        second, best = sorted(column)[-2:]
        margins.append([2 * (own - (second if own == best else best)) for own in column])
        bests.append(best)
    return [(*own, bests[0], bests[1], bests[3]) for own in zip(*margins, strict=True)]
