"""This module computes everything that speaks for or against each candidate of a mention, as numbers."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise, repeat, starmap
from typing import NamedTuple

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused import collocations
from wsd_desk.methods.fused.bags import DECAY, IS_CLOSE, OWN_SHARE, SLOTS, WINDOW_SLOTS, keys, windows
from wsd_desk.methods.fused.lexicon import name_coverage, name_similarities
from wsd_desk.methods.fused.passages import Occurrences
from wsd_desk.methods.fused.profiles import CHANNELS, GLOSSES, SENSE_FEATURES, TOPICS, TermProfile
from wsd_desk.methods.fused.topics import topic_of_words, unit, word_topics
from wsd_desk.methods.fused.type_contexts import type_contexts
from wsd_desk.ragged import spread
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words

_COSINES = [f"topic of {kind}" for kind in TOPICS]
_MEASURES = [*CHANNELS, *_COSINES, *GLOSSES, "length"]
"""Each of these is taken of the whole text, and of the mention's sentence."""


def _within(scope: str, measures: Sequence[str] = _MEASURES) -> list[str]:
    return [f"{scope} {measure}" for measure in measures]


_NEIGHBOURS = [name for slot in SLOTS[1:] for name in _within(slot, CHANNELS)]
_COLLOCATED = ["collocation", "collocation strength"]
_TYPED = ["type on the left", "type on the right"]
_LOCAL = [*_NEIGHBOURS, "in name", *_COLLOCATED, "ending", *_TYPED]
_DEFINED = [
    "defined",
    *_within("long form", ["similarity", "is name", "is nearest", "coverage", "topic", "words"]),
]
_CASE = ["word in capitals", "word in lower case", "in capitals"]
_ELSEWHERE = [f"{name} elsewhere" for name in _LOCAL]
FEATURES = (
    *(*_within("text"), "named", "other places", *SENSE_FEATURES),
    *(*_within("sentence"), *_LOCAL, *_ELSEWHERE, *_DEFINED, *_CASE),
)
FEATURE_GROUPS = {
    "defined": _DEFINED,
    "collocations": _COLLOCATED,
    "names": ["named", "in name"],
    "citations": [*_within("text", [*CHANNELS, "length"]), "contrast offset"],
    "topics": _within("text", _COSINES),
    "vocabulary": _within("text", GLOSSES),
    "sentence": _within("sentence"),
    "neighbours": _NEIGHBOURS,
    "types": _TYPED,
    "elsewhere": [*_ELSEWHERE, "other places"],
    "priors": [name for name in SENSE_FEATURES if name != "contrast offset"],
    "spelling": [*_CASE, "ending"],
}
"""The features are explained and measured in these groups."""
SUPPORT = (
    *("known", "examples", "is word", "uses", "share of uses", "indexed"),
    *("collocation", "has collocations", "defined", "in capitals", "candidates"),
    *("is name", "is heading", "long form is name", "long form similarity"),
)
"""These features tell `corpus` and `learned` how well each sense is known, and what sort of mention it is."""

_IS_WORD, _DEFINITION = SENSE_FEATURES.index("is word"), TOPICS.index("definition")
_IN_CAPITALS = FEATURES.index(_CASE[0])
_AT_DEFINED = slice(FEATURES.index(_DEFINED[0]), _IN_CAPITALS)
_IN_NAME, _COLLOCATION, _STRENGTH, _ENDING = range(len(_NEIGHBOURS), len(_LOCAL) - len(_TYPED))
_LACKING = math.log(1 - OWN_SHARE)  # what a word counts that a model lacks
_FAR = 40  # words, from which one is no longer in a sentence however long it is
_NOWHERE = 1 << 40
_BY_DISTANCE = (1 + np.arange(_FAR) / 4) ** -0.5 * (np.arange(_FAR) > 0)
"""This is what a word counts in the sentence, by its distance from the mention."""
_CEDED = 0.4  # of the weight of a word that is nearer to another place of the term
_BY_CHANNEL = np.array([[0.5], [0.5], [8]])
_SUMS = np.array(
    [
        np.array([IS_CLOSE / 8, IS_CLOSE / 8, DECAY * 4]) * (WINDOW_SLOTS == 1),
        _BY_CHANNEL * (WINDOW_SLOTS == 2),
        _BY_CHANNEL * (WINDOW_SLOTS == 3),
    ],
    np.float32,
)
"""This is what each word of a window counts, by slot and channel. It brings every feature to about the same size."""


class _Scopes(NamedTuple):
    """A scope is a weighted run of content words. These are the runs end to end, and their lengths."""

    rows: np.ndarray
    weights: np.ndarray
    lengths: np.ndarray


class TermFeatures:
    """This extracts the features of a term's mentions through its profile, for many passages at once.

    The passages are laid end to end, and positions count through them all.
    """

    def __init__(self, background: Background, profile: TermProfile, found: Sequence[Occurrences]) -> None:
        self.background, self.profile, self.found = background, profile, found
        passages = [each.passage for each in found]
        starts = list(accumulate((len(passage.words) for passage in passages), initial=0))
        self._ids = np.concatenate([*(passage.ids for passage in passages), [-1]])
        self._positions = np.concatenate(
            [p.positions + start for p, start in zip(passages, starts, strict=False)]
        )
        self._lengths = np.array([len(passage.positions) for passage in passages])
        self._owners = np.repeat(np.arange(len(found)), [len(each.asked) for each in found])
        self._counts = np.array([len(each.elsewhere) for each in found])
        self._places = [(each, place) for each in found for place in each.asked]
        self._places += [(each, place) for each in found for place in each.elsewhere]
        shifts = np.take(
            starts, np.concatenate([self._owners, np.repeat(np.arange(len(found)), self._counts)])
        )
        self._bounds = (
            np.array([(*at, *each.passage.sentence(at)) for each, at in self._places]) + shifts[:, None]
        )
        """This has a row for each mention and then for each place of the term: where it and its sentence lie."""
        self._content = self._ids[self._positions]
        self._idf = background.idf[self._content] * (self._content >= 0)
        self.table = profile.look_up(keys(self._content, 0))
        """This has a row for each content word, in the units of `profile.scales[0]`."""
        self._scopes, self._topics = self._read_scopes()
        self.topics = self._topics[: len(found)]

    def features(self) -> np.ndarray:
        """Return the `FEATURES` by mention, candidate and name."""
        profile, owners, asked = self.profile, self._owners, len(self._owners)
        size, passages = len(profile.phrases), len(self.found)
        measures, local = self._measures(), self._local()
        is_listed = np.array([place in each.elsewhere for each, place in self._places[:asked]])[:, None, None]
        others = self._counts[owners, None, None] - is_listed
        elsewhere = _sums(local[asked:], self._counts)[owners] - local[:asked] * is_listed
        blocks = [
            measures[owners],
            np.log1p([[list(map(len, each.named))] for each in self.found])[owners],
            np.log1p(others).repeat(size, 2) / 2,
            profile.facts[None].repeat(asked, 0),
            *(measures[passages:], local[:asked], elsewhere / others.clip(1) ** 0.75),
            np.zeros((asked, len(_DEFINED) + len(_CASE), size)),
        ]
        features, defined = np.concatenate(blocks, 1, dtype=np.float32), cache(self._defined)
        for own, mention in zip(features, (m for each in self.found for m in each.mentions), strict=True):
            in_capitals = is_abbreviation(mention.text)
            own[_IN_CAPITALS + (not in_capitals)], own[-1] = profile.facts[_IS_WORD], in_capitals
            if long := long_form(mention.document.text, (mention.start, mention.end)):
                own[_AT_DEFINED] = defined(long)
        return features.transpose(0, 2, 1)

    def _read_scopes(self) -> tuple[_Scopes, np.ndarray]:
        """Return the texts and then the mentions' sentences, without the term itself, and the topic of each."""
        passages, asked = [each.passage for each in self.found], len(self._owners)
        whole = np.concatenate([passage.weights for passage in passages])
        firsts, afters = self._positions.searchsorted(self._bounds[asked:, :2]).T
        own = spread(firsts, afters - firsts)
        near, distances, lengths = self._near()
        outside = np.ones(len(whole), bool)
        outside[own] = False
        close = _BY_DISTANCE[distances[0]] * np.where(distances[0] > distances[1], _CEDED, 1) * outside[near]
        weights = np.concatenate([-whole[own], close], dtype=np.float32)
        vectors = word_topics(self.background, self._content[np.concatenate([own, near])])
        ends = accumulate([*_sums(afters - firsts, self._counts).tolist(), *lengths.tolist()], initial=0)
        topics = np.array([weights[start:end] @ vectors[start:end] for start, end in pairwise(ends)])
        topics[: len(passages)] += [passage.topic for passage in passages]
        scopes = _Scopes(
            np.concatenate([np.arange(len(whole)), near]),
            np.concatenate([whole * outside, weights[len(own) :]]),
            np.concatenate([self._lengths, lengths]),
        )
        return scopes, unit(topics, slack=1e-3)

    def _near(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the content words of each mention's sentence, their distances from the mention and from the
        term's next place on that side, and how many each sentence has."""
        asked = len(self._owners)
        start, end, opening, closing = self._bounds[:asked].T
        firsts = self._positions.searchsorted(np.maximum(opening, start - _FAR + 1))
        lengths = self._positions.searchsorted(np.minimum(closing, end + _FAR - 1)) - firsts
        near = spread(firsts, lengths)
        starts, ends = (
            np.concatenate([[-_NOWHERE], each, [_NOWHERE]]) for each in self._bounds[asked:, :2].T
        )
        before, after = ends[ends.searchsorted(start, "right") - 1], starts[starts.searchsorted(end)]
        before[before <= opening], after[after >= closing] = -_NOWHERE, _NOWHERE
        start, end, before, after = np.array([start, end, before, after]).repeat(lengths, 1)
        at = self._positions[near]
        distances = np.maximum(start - at, at - end + 1).clip(0), np.minimum(at - before + 1, after - at)
        return near, np.array(distances), lengths

    def _measures(self) -> np.ndarray:
        """Return the `_MEASURES` by scope, name and candidate."""
        profile, (rows, weights, lengths), size = self.profile, self._scopes, len(self.profile.phrases)
        stems = chain.from_iterable(each.passage.content_stems for each in self.found)
        glosses = profile.glosses[
            np.fromiter(map(profile.stems.get, stems, repeat(-1)), int, len(self.table))
        ]
        values = np.concatenate([self.table * profile.scales[0], glosses], 1)
        values[:, 2] *= self._idf[:, None]
        sums = _sums(values[rows] * weights[:, None, None], lengths)
        words, squares = _sums(np.array([weights, (weights * self._idf[rows]) ** 2]).T, lengths).T[
            ..., None, None
        ]
        blocks = [
            (sums[:, :2] + _LACKING * words) / (3 * np.sqrt(words + 4)),
            4 * sums[:, 2:3] / np.sqrt(squares + 10),
            2.5
            * (self._topics @ profile.topics.reshape(len(TOPICS) * size, -1).T).reshape(len(sums), -1, size),
            np.sqrt(sums[:, 3:]),
            np.log1p(words).repeat(size, 2) / 2 - 1,
        ]
        return np.concatenate(blocks, 1)

    def _local(self) -> np.ndarray:
        """Return the features of the words around each place, as far as its sentence goes."""
        profile, size = self.profile, len(self.profile.phrases)
        at = windows(self._bounds[:, :2] - [0, 1])
        at[(at < self._bounds[:, 2:3]) | (at >= self._bounds[:, 3:])] = -1
        table = profile.look_up(keys(self._ids[at], WINDOW_SLOTS))
        sums = (_SUMS * profile.scales[1:]).transpose(1, 0, 2) @ table.transpose(0, 2, 1, 3)
        local = np.zeros((len(at), len(_LOCAL), size), np.float32)
        local[:, :_IN_NAME] = sums.transpose(0, 2, 1, 3).reshape(len(at), -1, size)
        for own, (each, (start, end)) in zip(local, self._places, strict=True):
            if any(each.named):
                own[_IN_NAME] = [any(a <= start and end <= b for a, b in found) for found in each.named]
        distinct = {each: number for number, each in enumerate(dict.fromkeys(self._places))}
        rows = list(map(distinct.__getitem__, self._places))
        arounds = [each.passage.around(place) for each, place in distinct]
        local[:, -len(_TYPED) :] = (type_contexts().look_up(arounds) @ profile.types)[rows]
        if matcher := profile.matcher:
            strengths = np.array(list(starmap(matcher.strengths, arounds)))[rows]
            local[:, _COLLOCATION], local[:, _STRENGTH] = 2 * collocations.winners(strengths), strengths
        local[:, _ENDING] = profile.endings[
            [int(each.passage.is_plural(place)) for each, place in self._places]
        ]
        return local

    def _defined(self, long: str) -> np.ndarray:
        profile, folded = self.profile, words(long)
        alike = np.array(name_similarities(long, profile.phrases))
        rows = sorted({profile.stems.get(stem, -1) for stem in stem_words(folded)})
        return np.array(
            [
                np.ones(len(alike)),
                4 * (alike - 0.5).clip(0),
                2 * (alike > 0.99),
                2 * (alike >= max(0.6, alike.max())),
                2 * np.array(name_coverage(long, profile.phrases)),
                3 * profile.topics[_DEFINITION] @ topic_of_words(self.background, folded),
                np.sqrt(profile.glosses[rows].sum((0, 1))),
            ]
        )


def _sums(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Sum consecutive runs of rows, some of which may be empty."""
    sums, filled = np.zeros((len(lengths), *values.shape[1:]), values.dtype), lengths > 0
    sums[filled] = np.add.reduceat(values, (lengths.cumsum() - lengths)[filled])
    return sums
