"""This module computes everything that speaks for or against each candidate of a mention, as numbers."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused import collocations
from wsd_desk.methods.fused.bags import DECAY, IS_CLOSE, OWN_SHARE, SLOTS, WINDOW_SLOTS, keys, windows
from wsd_desk.methods.fused.lexicon import name_coverage, name_similarities
from wsd_desk.methods.fused.passages import Occurrences
from wsd_desk.methods.fused.profiles import CHANNELS, GLOSSES, SENSE_FEATURES, TOPICS, TermProfile
from wsd_desk.methods.fused.topics import summed_topics, topic_of_words, unit
from wsd_desk.methods.fused.type_contexts import type_contexts
from wsd_desk.ragged import offsets, run_sums, spread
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
    """A scope is a weighted run of content words. The runs' weights lie end to end."""

    firsts: np.ndarray
    lengths: np.ndarray
    weights: np.ndarray

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Return each scope's weighted sum of its rows of a matrix."""
        sums, weights = np.empty((len(self.firsts), values.shape[1]), np.float32), self.weights
        each = zip(sums, self.firsts.tolist(), pairwise(offsets(self.lengths).tolist()), strict=True)
        for total, first, (start, end) in each:
            weights[start:end].dot(values[first : first + end - start], total)
        return sums


class TermFeatures:
    """This extracts the features of mentions through their terms' profiles, for many passages at once.

    The profiles must have the same number of candidates. It is quickest if those who share a profile are neighbours.
    The passages are laid end to end, and positions count through them all.
    """

    def __init__(self, background: Background, found: Sequence[Occurrences]) -> None:
        self.background, self.found = background, found
        passages = [each.passage for each in found]
        starts = offsets([len(passage.ids) for passage in passages])[:-1]
        self._lengths = np.array([len(passage.positions) for passage in passages])
        self._ids = np.concatenate([*(passage.ids for passage in passages), [-1]], dtype=np.int32)
        self._positions = np.concatenate([p.positions for p in passages]) + starts.repeat(self._lengths)
        self._content = self._ids[self._positions]
        self._places = [(each, place) for each in found for place in each.places]
        sizes = [len(each.places) for each in found]
        self._holders, self._firsts = np.repeat(np.arange(len(found)), sizes), offsets(sizes)
        self._bounds = np.array([(*at, *each.passage.sentence(at)) for each, at in self._places])
        """This has a row for each place: where it and its sentence lie."""
        self._bounds += starts[self._holders, None]
        self._counts = np.array([len(each.elsewhere) for each in found])
        self._listed = spread(self._firsts[:-1], self._counts)
        """These are the rows of the places `elsewhere`."""
        self._owners = np.repeat(np.arange(len(found)), [len(each.asked) for each in found])
        self._asked = self._firsts[self._owners] + [e.places.index(at) for e in found for at in e.asked]
        """These are the rows of the mentions' places."""
        cuts = [n for n, each in enumerate(found) if not n or each.profile is not found[n - 1].profile]
        self._profiles, self._cuts = [found[n].profile for n in cuts], np.array([*cuts, len(found)])
        self._profile_of = np.repeat(np.arange(len(cuts)), np.diff(self._cuts))
        self._scopes, self.topics, self._sentence_topics = self._read_scopes()

    def features(self) -> np.ndarray:
        """Return the `FEATURES` by mention, candidate and name."""
        owners, size = self._owners, len(self._profiles[0].phrases)
        measures, local = self._measures(), self._local()
        own = local[self._asked]
        is_listed = (self._asked - self._firsts[owners] < self._counts[owners])[:, None, None]
        others = self._counts[owners, None, None] - is_listed
        elsewhere = run_sums(local[self._listed], self._counts)[owners] - own * is_listed
        facts = np.array([profile.facts for profile in self._profiles])[self._profile_of[owners]]
        mentions = [(each.profile, mention) for each in self.found for mention in each.mentions]
        in_capitals = np.array([is_abbreviation(mention.text) for _, mention in mentions])[:, None, None]
        is_word = facts[:, _IS_WORD, None]
        defined = np.zeros((len(owners), len(_DEFINED), size))
        known: dict[tuple[int, str], np.ndarray] = {}
        for row, (profile, mention) in enumerate(mentions):
            if long := long_form(mention.document.text, (mention.start, mention.end)):
                if (key := (id(profile), long)) not in known:
                    known[key] = self._defined(profile, long)
                defined[row] = known[key]
        blocks = [
            measures[owners],
            np.log1p([[list(map(len, each.named))] for each in self.found])[owners],
            np.log1p(others).repeat(size, 2) / 2,
            *(facts, measures[len(self.found) :], own, elsewhere / others.clip(1) ** 0.75, defined),
            *(is_word * in_capitals, is_word * ~in_capitals, in_capitals.repeat(size, 2)),
        ]
        return np.concatenate(blocks, 1, dtype=np.float32).transpose(0, 2, 1)

    def _by_profile(self, starts: np.ndarray) -> Iterator[tuple[TermProfile, slice]]:
        """Give each profile with its rows of an array, in which each passage's rows begin at `starts`."""
        return zip(self._profiles, starmap(slice, pairwise(starts[self._cuts].tolist())), strict=True)

    def _read_scopes(self) -> tuple[_Scopes, np.ndarray, np.ndarray]:
        """Return the texts and then the mentions' sentences, without the term itself, and the topics of the two."""
        passages = [each.passage for each in self.found]
        whole = np.concatenate([passage.weights for passage in passages])
        firsts, afters = self._positions.searchsorted(self._bounds[self._listed, :2]).T
        own = spread(firsts, afters - firsts)
        near_firsts, near, distances, lengths = self._near()
        outside = np.ones(len(whole), bool)
        outside[own] = False
        close = _BY_DISTANCE[distances[0]] * np.where(distances[0] > distances[1], _CEDED, 1) * outside[near]
        scopes = _Scopes(
            np.concatenate([offsets(self._lengths)[:-1], near_firsts]),
            np.concatenate([self._lengths, lengths]),
            np.concatenate([whole * outside, close], dtype=np.float32),
        )
        rows = np.concatenate([own, near])
        weights = np.concatenate([-whole[own], close], dtype=np.float32)
        weights *= np.concatenate([passage.topic_weights for passage in passages])[rows]
        sizes = np.concatenate([run_sums(afters - firsts, self._counts), lengths])
        vectors = self.background.topics.take(self._content[rows], 0, mode="clip")
        sums = _Scopes(offsets(sizes)[:-1], sizes, weights).sums(vectors)
        topics = summed_topics(self.background, sums, run_sums(weights, sizes))
        topics[: len(passages)] += np.array([passage.topic for passage in passages])
        topics = unit(topics, slack=1e-3)
        return scopes, topics[: len(passages)], topics[len(passages) :]

    def _near(self) -> tuple[np.ndarray, ...]:
        """Return the first content word of each mention's sentence, all of them, their distances from the mention
        and from the term's next place on that side, and how many each sentence has."""
        start, end, opening, closing = self._bounds[self._asked].T
        firsts = self._positions.searchsorted(np.maximum(opening, start - _FAR + 1))
        lengths = self._positions.searchsorted(np.minimum(closing, end + _FAR - 1)) - firsts
        near = spread(firsts, lengths)
        starts, ends = (
            np.concatenate([[-_NOWHERE], each, [_NOWHERE]]) for each in self._bounds[self._listed, :2].T
        )
        before, after = ends[ends.searchsorted(start, "right") - 1], starts[starts.searchsorted(end)]
        before[before <= opening], after[after >= closing] = -_NOWHERE, _NOWHERE
        start, end, before, after = np.array([start, end, before, after]).repeat(lengths, 1)
        at = self._positions[near]
        distances = np.maximum(start - at, at - end + 1).clip(0), np.minimum(at - before + 1, after - at)
        return firsts, near, np.array(distances), lengths

    def _measures(self) -> np.ndarray:
        """Return the `_MEASURES` by scope, name and candidate."""
        scopes, size, passages = self._scopes, len(self._profiles[0].phrases), len(self.found)
        wanted, hashes = keys(self._content, 0), np.concatenate([e.passage.hashes for e in self.found])
        values = np.zeros((len(wanted), len(CHANNELS) + len(GLOSSES), size), np.float32)
        for profile, rows in self._by_profile(offsets(self._lengths)):
            values[rows, :3] = profile.look_up(wanted[rows])
            glossed, weights = profile.glossed(hashes[rows])
            values[rows][glossed, 3:] = weights
        idf = self.background.idf[self._content] * (self._content >= 0)
        values[:, 2] *= idf[:, None]
        sums = scopes.sums(values.reshape(len(values), values.shape[1] * size)).reshape(-1, *values.shape[1:])
        profile_of = np.concatenate([self._profile_of, self._profile_of[self._owners]])
        sums[:, :3] *= np.array([profile.scales[0] for profile in self._profiles])[profile_of]
        words = run_sums(scopes.weights, scopes.lengths)[:, None, None]
        squares = run_sums((scopes.weights * idf[spread(scopes.firsts, scopes.lengths)]) ** 2, scopes.lengths)
        cosines = np.empty((len(sums), len(TOPICS) * size), np.float32)
        texts = self._by_profile(np.arange(passages + 1))
        sentences = self._by_profile(self._owners.searchsorted(np.arange(passages + 1)))
        for (profile, some), (_, asked) in zip(texts, sentences, strict=True):
            topics = profile.topics.reshape(len(TOPICS) * size, -1).astype(float).T  # exact for any batch
            cosines[some] = self.topics[some] @ topics
            cosines[passages:][asked] = self._sentence_topics[asked] @ topics
        cosines *= np.array([profile.topic_scales.ravel() for profile in self._profiles])[profile_of]
        blocks = [
            (sums[:, :2] + _LACKING * words) / (3 * np.sqrt(words + 4)),
            4 * sums[:, 2:3] / np.sqrt(squares + 10)[:, None, None],
            2.5 * cosines.reshape(len(sums), -1, size),
            np.sqrt(sums[:, 3:]),
            np.log1p(words).repeat(size, 2) / 2 - 1,
        ]
        return np.concatenate(blocks, 1)

    def _local(self) -> np.ndarray:
        """Return the features of the words around each place, as far as its sentence goes."""
        size, profile_of = len(self._profiles[0].phrases), self._profile_of[self._holders]
        at = windows(self._bounds[:, :2] - [0, 1])
        at[(at < self._bounds[:, 2:3]) | (at >= self._bounds[:, 3:])] = -1
        wanted = keys(self._ids[at], WINDOW_SLOTS).astype(np.int32)
        arounds = [each.passage.around(place) for each, place in self._places]
        table = np.empty((*at.shape, len(CHANNELS), size), np.float32)
        strengths, contexts = np.zeros((len(at), size)), type_contexts().look_up(arounds)
        local = np.zeros((len(at), len(_LOCAL), size), np.float32)
        for profile, rows in self._by_profile(self._firsts):
            table[rows] = profile.look_up(wanted[rows])
            local[rows, -len(_TYPED) :] = contexts[rows] @ profile.types
            if matcher := profile.matcher:
                strengths[rows] = list(starmap(matcher.strengths, arounds[rows]))
        sums = (_SUMS.transpose(1, 0, 2) @ table.transpose(0, 2, 1, 3)).transpose(0, 2, 1, 3)
        scales = np.array([profile.scales for profile in self._profiles])
        endings = np.array([profile.endings for profile in self._profiles])
        local[:, :_IN_NAME] = (sums * scales[profile_of, 1:]).reshape(len(at), -1, size)
        for row, (each, (start, end)) in enumerate(self._places):
            if any(each.named):
                local[row, _IN_NAME] = [any(a <= start and end <= b for a, b in some) for some in each.named]
        local[:, _COLLOCATION], local[:, _STRENGTH] = 2 * collocations.winners(strengths), strengths
        local[:, _ENDING] = endings[profile_of, [int(e.passage.is_plural(at)) for e, at in self._places]]
        return local

    def _defined(self, profile: TermProfile, long: str) -> np.ndarray:
        folded = words(long)
        alike = np.array(name_similarities(long, profile.phrases))
        cosines = profile.topics[_DEFINITION] @ topic_of_words(self.background, folded)
        rows = sorted({profile.stems.get(stem, -1) for stem in stem_words(folded)})
        return np.array(
            [
                np.ones(len(alike)),
                4 * (alike - 0.5).clip(0),
                2 * (alike > 0.99),
                2 * (alike >= max(0.6, alike.max())),
                2 * np.array(name_coverage(long, profile.phrases)),
                3 * cosines * profile.topic_scales[_DEFINITION],
                np.sqrt(profile.glosses[rows].sum((0, 1), np.float32)),
            ]
        )
