"""This module computes everything that speaks for or against each candidate of a mention, as numbers."""

import math
from collections.abc import Sequence

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused.bags import (
    DECAY,
    IS_CLOSE,
    OWN_SHARE,
    REACH,
    SLOTS,
    WINDOW_SLOTS,
    topic,
    topic_of_words,
    windows,
)
from wsd_desk.methods.fused.lexicon import name_similarities
from wsd_desk.methods.fused.passages import Passage, Place
from wsd_desk.methods.fused.profiles import CHANNELS, GLOSSES, SENSE_FEATURES, TOPICS, TermProfile
from wsd_desk.records import Mention
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words

_TEXT, *_BESIDE = ([f"{slot} {channel}" for channel in CHANNELS] for slot in SLOTS)
_NEIGHBOURS = [name for names in _BESIDE for name in names]
_LOCAL = [*_NEIGHBOURS, "in name"]
_DEFINED = ["defined", "long form similarity", "long form is name", "long form topic", "long form words"]
_CASE = ["word in capitals", "word in lower case"]
_ELSEWHERE = [f"{name} elsewhere" for name in _LOCAL]
_SHARED = [*_TEXT, *TOPICS, *GLOSSES, "named", "length", *SENSE_FEATURES, *_ELSEWHERE]
FEATURES = (*_SHARED, *_LOCAL, *_DEFINED, *_CASE)
"""The features that all the term's mentions in a passage share come first."""
FEATURE_GROUPS = {
    "defined": _DEFINED,
    "names": ["named", "in name", "in name elsewhere"],
    "citations": [*_TEXT, "contrast offset", "length"],
    "topics": [*TOPICS],
    "vocabulary": [*GLOSSES],
    "neighbours": [*_NEIGHBOURS, *(f"{name} elsewhere" for name in _NEIGHBOURS)],
    "priors": [name for name in SENSE_FEATURES if name != "contrast offset"],
    "case": _CASE,
}
"""The features are explained and measured in these groups."""
SUPPORT = ("known", "examples", "is word", "uses", "share of uses", "indexed")
"""These features tell `corpus` and `learned` how well each sense is known."""

MAX_ELSEWHERE = 12
_IS_WORD = SENSE_FEATURES.index("is word")
_AT_SHARED, _AT_LOCAL, _AT_DEFINED = (
    slice(FEATURES.index(names[0]), FEATURES.index(names[-1]) + 1) for names in (_SHARED, _LOCAL, _DEFINED)
)
_IN_CAPITALS, _IN_LOWER_CASE = FEATURES.index("word in capitals"), FEATURES.index("word in lower case")
_IN_NAME = _LOCAL.index("in name")
_LACKING = math.log(1 - OWN_SHARE)  # what a word counts that a model lacks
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
        self.named = list(map(passage.named, profile.phrases))
        self.weights = passage.weights.copy()
        for word in profile.own_ids:
            self.weights[passage.distinct == word] = 0
        self.weights /= math.sqrt(self.weights @ self.weights) or 1
        self.topic = topic(background, passage.topics, self.weights)
        self.table = profile.look_up(passage.keys)
        """This has a row for each of the passage's distinct words, in the units of `profile.scales[0]`."""

    def features(self) -> np.ndarray:
        """Return the `FEATURES` by mention, candidate and name."""
        profile, passage, mentions = self.profile, self.passage, self.mentions
        size, length, others = len(profile.phrases), len(passage.distinct), len(self.elsewhere)
        places = list(map(passage.place, mentions))
        rows = {place: row for row, place in enumerate(dict.fromkeys(self.elsewhere + places))}
        local = self._local(list(rows))
        models = self.table[:, :2].sum(0) * profile.scales[0, :2] + _LACKING * length
        features = np.zeros((len(mentions), len(FEATURES), size), np.float32)
        features[:, _AT_SHARED] = np.concatenate(
            [
                models / (3 * math.sqrt(length + 4)),
                self.weights[None] @ self.table[:, 2] * (4 * profile.scales[0, 2]),
                profile.topics @ (3 * self.topic),
                np.sqrt(self._glossed(passage.stem_set)),
                [[math.log1p(len(found)) for found in self.named], [math.log1p(length) - 4.3] * size],
                profile.facts,
                local[:others].sum(0) / max(1, others) ** 0.75,
            ]
        )
        defined = {}
        for own, mention, place in zip(features, mentions, places, strict=True):
            written = mention.text
            own[_AT_LOCAL] = local[rows[place]]
            own[_IN_CAPITALS if is_abbreviation(written) else _IN_LOWER_CASE] = profile.facts[_IS_WORD]
            if long := long_form(passage.text, (mention.start, mention.end)):
                if long not in defined:
                    defined[long] = self._defined(long)
                own[_AT_DEFINED] = defined[long]
        return features.transpose(0, 2, 1)

    def _local(self, places: Sequence[Place]) -> np.ndarray:
        at = windows(np.array([(start + REACH, end - 1 + REACH) for start, end in places]))
        table = self.profile.look_up(self.passage.padded_keys.take(at, mode="clip") + WINDOW_SLOTS)
        size = table.shape[-1]
        sums = (_SUMS * self.profile.scales[1:]).transpose(1, 0, 2) @ table.transpose(0, 2, 1, 3)
        local = np.zeros((len(places), len(_LOCAL), size), np.float32)
        local[:, :_IN_NAME] = sums.transpose(0, 2, 1, 3).reshape(len(places), -1, size)
        for sense, found in enumerate(self.named):
            if found:
                local[:, _IN_NAME, sense] = [
                    any(a <= start and end <= b for a, b in found) for start, end in places
                ]
        return local

    def _glossed(self, stems: set[str]) -> np.ndarray:
        rows = self.profile.stems
        return self.profile.glosses.take(sorted(map(rows.__getitem__, rows.keys() & stems)), 0).sum(0)

    def _defined(self, long: str) -> np.ndarray:
        folded = words(long)
        alike = np.array(name_similarities(long, self.profile.phrases))
        meaning = self.profile.topics[0] @ topic_of_words(self.background, folded)
        glossed = np.sqrt(self._glossed(set(stem_words(folded))).sum(0))
        return np.array([np.ones(len(alike)), 4 * (alike - 0.5).clip(0), alike > 0.95, 3 * meaning, glossed])
