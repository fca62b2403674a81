"""This module computes everything that speaks for or against each candidate of a mention, as numbers."""

import math
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused import collocations
from wsd_desk.methods.fused.bags import DECAY, IS_CLOSE, OWN_SHARE, REACH, SLOTS, WINDOW_SLOTS, windows
from wsd_desk.methods.fused.embeddings import SPACES, cosines, direction_of_words, directions
from wsd_desk.methods.fused.lexicon import name_coverage, name_similarities
from wsd_desk.methods.fused.passages import Passage
from wsd_desk.methods.fused.profiles import CHANNELS, DIRECTIONS, GLOSSES, SENSE_FEATURES, TermProfile
from wsd_desk.records import Mention
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words

_COSINES = [f"{space} of {kind}" for space in SPACES for kind in DIRECTIONS]
_MEASURES = [*CHANNELS, *_COSINES, *GLOSSES, "length"]
"""Each of these is taken of the whole text, its title, the mention's sentence and its phrase."""


def _within(scope: str, measures: Sequence[str] = _MEASURES) -> list[str]:
    return [f"{scope} {measure}" for measure in measures]


_NEIGHBOURS = [name for slot in SLOTS[1:] for name in _within(slot, CHANNELS)]
_COLLOCATED = ["collocation", "collocation strength"]
_LOCAL = [*_NEIGHBOURS, "in name", *_COLLOCATED, "ending"]
_DEFINED = [
    "defined",
    *_within("long form", ["similarity", "is name", "is nearest", "coverage", *SPACES, "words"]),
]
_CASE = ["word in capitals", "word in lower case", "in capitals"]
_ELSEWHERE = [f"{name} elsewhere" for name in _LOCAL]
_BLOCKS = (
    [*_within("text"), *_within("title")],
    ["named", "other places", *SENSE_FEATURES],
    [*_within("sentence"), *_within("phrase")],
    _LOCAL,
    _ELSEWHERE,
    _DEFINED,
    _CASE,
)
FEATURES = tuple(name for block in _BLOCKS for name in block)
FEATURE_GROUPS = {
    "defined": _DEFINED,
    "collocations": _COLLOCATED,
    "names": ["named", "in name"],
    "citations": [*_within("text", [*CHANNELS, "length"]), "contrast offset"],
    "topics": _within("text", _COSINES),
    "vocabulary": _within("text", GLOSSES),
    "title": _within("title"),
    "sentence": _within("sentence"),
    "neighbours": [*_NEIGHBOURS, *_within("phrase")],
    "elsewhere": [*_ELSEWHERE, "other places"],
    "priors": [name for name in SENSE_FEATURES if name != "contrast offset"],
    "spelling": [*_CASE, "ending"],
}
"""The features are explained and measured in these groups."""
SUPPORT = ("known", "examples", "is word", "uses", "share of uses", "indexed")
"""These features tell `corpus` and `learned` how well each sense is known."""

MAX_ELSEWHERE = 12
_IS_WORD, _DEFINITION = SENSE_FEATURES.index("is word"), DIRECTIONS.index("definition")
_AT_WHOLE, _AT_FACTS, _AT_CLOSE, _AT_LOCAL, _AT_ELSEWHERE, _AT_DEFINED, _AT_CASE = (
    slice(FEATURES.index(names[0]), FEATURES.index(names[-1]) + 1) for names in _BLOCKS
)
_IN_NAME, _COLLOCATION, _STRENGTH, _ENDING = range(len(_NEIGHBOURS), len(_LOCAL))
_LACKING = math.log(1 - OWN_SHARE)  # what a word counts that a model lacks
_FAR = 40  # words, from which one is no longer in a sentence however long it is
_DISTANCES = np.arange(_FAR + 1)
_BY_DISTANCE = np.array([(1 + _DISTANCES / 4) ** -0.5 * (_DISTANCES < _FAR), _DISTANCES <= 2], np.float32).T
"""This is what a word counts in the sentence and in the phrase, by its distance from the mention."""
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


class PassageFeatures:
    """This extracts the features of a passage's mentions of one term, through the term's profile."""

    def __init__(
        self, background: Background, profile: TermProfile, passage: Passage, mentions: Sequence[Mention]
    ) -> None:
        self.background, self.profile, self.passage, self.mentions = background, profile, passage, mentions
        self.elsewhere = passage.places(profile.own_stems)[:MAX_ELSEWHERE]
        """This says where the term stands in the passage."""
        own = list(map(passage.place, mentions))
        self._places = list(dict.fromkeys(own + self.elsewhere))
        self._rows = list(map(self._places.index, own))
        self._ends = np.array([(start, end - 1) for start, end in self._places])
        self.named = list(map(passage.named, profile.phrases))
        self.table = profile.look_up(passage.keys)
        """This has a row for each of the passage's content words, in the units of `profile.scales[0]`."""
        self._weights = self._scopes(max(self._rows) + 1)
        self._weighted = self._weights * passage.idf
        self._directions = directions(background, self._weighted @ passage.embeddings)
        self.topic = self._directions[0, : len(background.topic_mean)]

    def features(self) -> np.ndarray:
        """Return the `FEATURES` by mention, candidate and name."""
        profile, passage, rows = self.profile, self.passage, self._rows
        size, others = len(profile.phrases), len(self._places) - 1
        measures, local = self._measures(), self._local()
        features = np.zeros((len(rows), len(FEATURES), size), np.float32)
        features[:, _AT_WHOLE] = measures[:2].reshape(-1, size)
        counts = [[math.log1p(len(found)) for found in self.named], [math.log1p(others) / 2] * size]
        features[:, _AT_FACTS] = np.concatenate([counts, profile.facts])
        features[:, _AT_CLOSE] = measures[2:].reshape(-1, 2 * len(_MEASURES), size)[rows]
        features[:, _AT_LOCAL] = here = local[rows]
        if others:
            features[:, _AT_ELSEWHERE] = (local.sum(0) - here) / others**0.75
        defined = {}
        for own, mention in zip(features, self.mentions, strict=True):
            in_capitals = is_abbreviation(mention.text)
            own[_AT_CASE.start + (not in_capitals)] = profile.facts[_IS_WORD]
            own[_AT_CASE.stop - 1] = in_capitals
            if long := long_form(passage.text, (mention.start, mention.end)):
                if long not in defined:
                    defined[long] = self._defined(long)
                own[_AT_DEFINED] = defined[long]
        return features.transpose(0, 2, 1)

    def _scopes(self, asked: int) -> np.ndarray:
        """Weigh the content words for the text, its title, and the sentence and phrase of each place asked for."""
        passage, firsts, lasts = self.passage, self._ends[:, :1], self._ends[:, 1:]
        distances = np.maximum(firsts - passage.positions, passage.positions - lasts)
        outside = distances.min(0) > 0
        distances[passage.sentences.take(firsts + REACH, mode="clip") != passage.content_sentences] = _FAR
        close = _BY_DISTANCE.take(distances[:asked], 0, mode="clip")
        if len(distances) > 1:
            close[distances[:asked] > distances.min(0)] *= _CEDED
        close = close.transpose(0, 2, 1).reshape(2 * asked, len(outside))
        return np.concatenate([passage.weights, close]) * outside

    def _measures(self) -> np.ndarray:
        """Return the `_MEASURES` by scope, name and candidate."""
        profile, passage, weights, weighted = self.profile, self.passage, self._weights, self._weighted
        scopes, size, scales = len(weights), len(profile.phrases), profile.scales[0]
        found = np.empty((scopes, len(_MEASURES), size), np.float32)
        lengths = weights.sum(1)[:, None, None]
        models = (weights @ self.table[:, :2].reshape(-1, 2 * size)).reshape(scopes, 2, size)
        found[:, :2] = (models * scales[:2] + _LACKING * lengths) / (3 * np.sqrt(lengths + 4))
        norms = np.sqrt(np.einsum("ij,ij->i", weighted, weighted) + 10)[:, None]
        found[:, 2] = weighted @ self.table[:, 2] * (4 * scales[2] / norms)
        alike = cosines(self.background, self._directions, profile.directions)
        found[:, 3 : 3 + len(_COSINES)] = 2.5 * alike.reshape(scopes, -1, size)
        rows = np.fromiter(map(profile.stems.get, passage.content_stems, repeat(-1)), int, weights.shape[1])
        glossed = weights @ profile.glosses[rows].reshape(-1, len(GLOSSES) * size)
        found[:, 3 + len(_COSINES) : -1] = np.sqrt(glossed).reshape(scopes, -1, size)
        found[:, -1:] = np.log1p(lengths) / 2 - 1
        return found

    def _local(self) -> np.ndarray:
        """Return the features of the words around each place of the term, as far as its sentence goes."""
        profile, passage, places = self.profile, self.passage, self._places
        at = windows(self._ends + REACH)
        sentences = passage.sentences.take(at, mode="clip")
        at[sentences != passage.sentences.take(self._ends[:, :1] + REACH, mode="clip")] = 0
        table = profile.look_up(passage.padded_keys.take(at, mode="clip") + WINDOW_SLOTS)
        size = table.shape[-1]
        sums = (_SUMS * profile.scales[1:]).transpose(1, 0, 2) @ table.transpose(0, 2, 1, 3)
        local = np.zeros((len(places), len(_LOCAL), size), np.float32)
        local[:, :_IN_NAME] = sums.transpose(0, 2, 1, 3).reshape(len(places), -1, size)
        for sense, found in enumerate(self.named):
            if found:
                local[:, _IN_NAME, sense] = [
                    any(a <= start and end <= b for a, b in found) for start, end in places
                ]
        if matcher := profile.matcher:
            strengths = np.array([matcher.strengths(*passage.around(place)) for place in places])
            local[:, _COLLOCATION], local[:, _STRENGTH] = 2 * collocations.winners(strengths), strengths
        local[:, _ENDING] = profile.endings[[int(passage.is_plural(place)) for place in places]]
        return local

    def _defined(self, long: str) -> np.ndarray:
        profile, folded = self.profile, words(long)
        alike = np.array(name_similarities(long, profile.phrases))
        direction = direction_of_words(self.background, folded)[None]
        rows = sorted({profile.stems.get(stem, -1) for stem in stem_words(folded)})
        return np.array(
            [
                np.ones(len(alike)),
                4 * (alike - 0.5).clip(0),
                2 * (alike > 0.99),
                2 * (alike >= max(0.6, alike.max())),
                2 * np.array(name_coverage(long, profile.phrases)),
                *3 * cosines(self.background, direction, profile.directions[_DEFINITION])[0],
                np.sqrt(profile.glosses[rows].sum((0, 1))),
            ]
        )
