"""This module gathers a string's candidates from names and from gold, and describes each to the ranker."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from wsd_desk.linking.habits import HABIT_FEATURES, Habits
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.likeness import UNLIKE, Likeness
from wsd_desk.linking.matching import NAME_FEATURES, Matcher, Matches
from wsd_desk.linking.wording import Wording
from wsd_desk.linking.words import phrase
from wsd_desk.records import ConceptId, Provenance
from wsd_desk.text.abbreviations import is_abbreviation

_LIKE = (
    "score",
    "recall",
    "precision",
    "same_stems",
    "letters",
    "missing",
    "extra",
    "head_found",
    "marks_differ",
)
_LIKE_PLACES = [Likeness._fields.index(name) for name in _LIKE]

FEATURES = (
    *NAME_FEATURES,
    *("by_twin", "by_child", "short_exact"),
    *("gold", "gold_documents", "gold_share", "short_documents", "short_share"),
    *(f"like_{name}" for name in _LIKE),
    *("like_documents", "like_share", "like_votes", "by_synonym", "used", "uses", "gold_coverage"),
    *HABIT_FEATURES,
    *("lead", "lead_in_mesh", "lead_in_habit", "lead_like", "best", "best_in_mesh", "best_like"),
    *(
        "stems",
        "abbreviation",
        "expanded",
        "senses",
        "string_documents",
        "gold_size",
        "gold_unknown",
        "searched",
    ),
)

_LIKE_STRINGS = 8
_MIN_LIKE = 0.3
_MAX_GOLD_SENSES = 24
_MAX_GOLD_TERMS = 60  # of a concept
_COLUMN = {name: number for number, name in enumerate(FEATURES)}


class Pool(NamedTuple):
    """These are all the concepts that are considered for a wording, each with a row of `FEATURES`."""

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


def _size(count: float) -> float:
    return min(math.log1p(count), 5) / 2.5


def _shares(counts: Mapping[ConceptId, int]) -> dict[ConceptId, float]:
    total = sum(counts.values()) + 0.5
    ranked = sorted(counts, key=lambda concept: (-counts[concept], concept))
    return {concept: counts[concept] / total for concept in ranked[:_MAX_GOLD_SENSES]}


class Gatherer:
    """A gatherer sees the vocabulary, and the gold of every document but the one whose hash is `without`."""

    def __init__(self, matcher: Matcher, lexicon: GoldLexicon, habits: Habits, without: str) -> None:
        self._matcher, self._lexicon, self._habits, self._without = matcher, lexicon, habits, without

    def pool(self, wording: Wording, approximate: bool) -> Pool:
        matches, is_expanded = self._matcher.matches(wording.text), wording.text != wording.written
        counts = self._senses(wording.terms[-1])
        short_counts = self._senses(wording.term) if is_expanded else {}
        short_exact = self._matcher.vocabulary.senses(wording.written) if is_expanded else ()
        shares, short_shares = _shares(counts), _shares(short_counts)
        near, by_twin, by_child = matches.near if approximate else ([], {}, {})
        like, votes = self._like(matches) if approximate else ({}, {})
        by_synonym = self._by_synonym(matches, near[:2])
        concepts = sorted({*matches.exact, *shares, *short_exact, *short_shares, *near, *like, *by_synonym})
        rows, provenance, matched = [], [], []
        for concept in concepts:
            fit, alike = matches.fit(concept), like.get(concept, _Like())
            profile = self._matcher.profile(concept)
            uses, terms = self._lexicon.usage(concept, self._without)
            coverage = 0.0
            if uses and approximate:
                stems = {stem for term in terms[:_MAX_GOLD_TERMS] for stem in phrase(term).stems}
                coverage = matches.query.coverage(stems.union(profile.stems if profile else ()))
            rows.append((
                *fit.features,
                by_twin.get(concept, 0), by_child.get(concept, 0), concept in short_exact,
                concept in counts, _size(counts.get(concept, 0)), shares.get(concept, 0),
                _size(short_counts.get(concept, 0)), short_shares.get(concept, 0),
                *[alike.likeness[place] for place in _LIKE_PLACES],
                _size(alike.documents), alike.share, votes.get(concept, 0), by_synonym.get(concept, 0),
                uses > 0, _size(uses), coverage,
                *self._habits.features(profile),
            ))  # fmt: skip
            named, in_gold = concept in matches.exact, concept in counts or concept in short_counts
            by_like = not (named or in_gold) and alike.likeness.score > fit.score
            ways = {
                Provenance.LONG_FORM: is_expanded and (concept not in short_exact or named) and
                    (named or concept in counts or not in_gold),
                Provenance.EXACT: concept in short_exact if is_expanded else named,
                Provenance.GOLD: in_gold or by_like or (concept in by_synonym and concept not in near),
                Provenance.APPROXIMATE: not (named or in_gold or concept in short_exact),
            }  # fmt: skip
            provenance.append(tuple(way for way, holds in ways.items() if holds))
            if named or by_like:
                matched.append(fit.name if named else alike.term)
            elif concept in counts or concept in short_exact or in_gold:
                matched.append(wording.text if concept in counts else wording.written)
            else:
                matched.append(fit.name)
        if not rows:
            return Pool([], [], [], np.zeros((0, len(FEATURES)), np.float32))
        whole = (
            min(len(matches.query.stems), 6) / 3,
            is_abbreviation(wording.text, in_text=False),
            is_expanded,
            _size(len(matches.exact)),
            _size(sum(counts.values())),
            self._habits.size,
            self._habits.unknown,
            approximate,
        )
        rows = [(*row, *lead, *whole) for row, lead in zip(rows, _leads(rows), strict=True)]
        return Pool(concepts, provenance, matched, np.array(rows, np.float32))

    def _senses(self, term: str) -> Mapping[ConceptId, int]:
        return self._lexicon.senses(term, self._without)

    def _like(self, matches: Matches) -> tuple[dict[ConceptId, _Like], dict[ConceptId, float]]:
        """Return the concepts that gold gave to like strings, and each one's share of those strings' votes."""
        query = matches.query
        found = self._lexicon.terms_like([query.text, *query.rewrites()[:1]], 2 * _LIKE_STRINGS)
        compared = [(matches.compare(term), term, counts) for term in found if (counts := self._senses(term))]
        like: dict[ConceptId, _Like] = {}
        votes: dict[ConceptId, float] = {}
        for likeness, term, counts in sorted(compared, key=lambda each: each[:2], reverse=True)[
            :_LIKE_STRINGS
        ]:
            for concept, share in list(_shares(counts).items())[: 3 if likeness.score >= _MIN_LIKE else 0]:
                like.setdefault(concept, _Like(likeness, term, counts[concept], share))
                votes[concept] = votes.get(concept, 0) + share * likeness.score**4
        total = sum(votes.values()) + 0.1
        return like, {concept: vote / total for concept, vote in votes.items()}

    def _by_synonym(self, matches: Matches, leaders: Iterable[ConceptId]) -> dict[ConceptId, float]:
        """Return what gold gave to the other names of the concepts that fit best."""
        scores: dict[ConceptId, float] = {}
        for leader in leaders if self._lexicon else ():
            counts: dict[ConceptId, int] = {}
            for term in profile.terms if (profile := self._matcher.profile(leader)) else ():
                for concept, count in self._senses(term).items():
                    counts[concept] = counts.get(concept, 0) + count
            for concept, share in list(_shares(counts).items())[:2]:
                scores[concept] = max(scores.get(concept, 0), share * matches.fit(leader).score)
        return scores


def _leads(rows: list[tuple[float, ...]]) -> list[tuple[float, ...]]:
    """Return how far each candidate's names, and its gold strings, are ahead of the best rival's."""
    score, like, in_mesh, lacking = (_COLUMN[n] for n in ("score", "like_score", "in_mesh", "source_lacking"))
    fields = (
        [row[score] for row in rows],
        [row[score] * row[in_mesh] for row in rows],
        [row[score] * (row[lacking] < 0.8) for row in rows],
        [row[like] for row in rows],
    )
    tops = [sorted([0, *values])[-2:] for values in fields]
    bests = tops[0][1], tops[1][1], tops[3][1]
    return [
        (
            *[
                2 * (own - (second if own == best else best))
                for own, (second, best) in zip(values, tops, strict=True)
            ],
            *bests,
        )
        for values in zip(*fields, strict=True)
    ]
