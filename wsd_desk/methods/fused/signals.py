"""Everything that speaks for or against each candidate of a mention, as numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wsd_desk.methods.fused.examples import NEAR
from wsd_desk.methods.fused.profiles import (
    BESIDE,
    COUNTED,
    FACTS,
    GLOSSES,
    TOPICS,
    WEIGHED,
    is_capitals,
    topic,
)
from wsd_desk.methods.fused.wording import likeness
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words

if TYPE_CHECKING:
    from wsd_desk.background import Background
    from wsd_desk.methods.fused.passages import Passage
    from wsd_desk.methods.fused.profiles import Profile
    from wsd_desk.records import Mention

Place = tuple[int, int]

LOCAL = (*BESIDE, "sentence model", "sentence topic", "in name")
DEFINED = ("defined", "long form likeness", "long form is name", "long form topic", "long form words")
SIGNALS = (
    *COUNTED,
    *WEIGHED,
    *TOPICS,
    *GLOSSES,
    *("named", "relative named", "length"),
    *FACTS,
    *(f"{name} elsewhere" for name in LOCAL),
    *LOCAL,
    *DEFINED,
    "word in capitals",
    "word in lower case",
)
KINDS = {
    "defined": DEFINED,
    "names": ("named", "relative named", "in name", "in name elsewhere"),
    "citations": (*COUNTED, *WEIGHED, "contrast offset", "length"),
    "topics": TOPICS,
    "vocabulary": GLOSSES,
    "neighbours": (*LOCAL[:-1], *(f"{name} elsewhere" for name in LOCAL[:-1])),
    "priors": FACTS[:-1],
    "case": SIGNALS[-2:],
}
"""The signals, in the groups in which they are explained and measured."""
_SHARED = SIGNALS.index(LOCAL[0])  # the signals before it are the same for every mention in a passage
_SENTENCE = np.array([*range(-12, 0), *range(1, 13)])
_FADING = (1 / np.sqrt(np.abs(_SENTENCE) + 1)).astype(np.float32)
_IS_NEAR = np.isin(_SENTENCE, NEAR)
_MOST_ELSEWHERE = 12
_WORD_ROW = FACTS.index("is word")
_COUNTED, _WEIGHED = slice(len(COUNTED)), slice(len(COUNTED), len(COUNTED) + len(WEIGHED))


class Reading:
    """A passage seen through the profile of one term, with the given mentions of it."""

    def __init__(
        self, background: Background, profile: Profile, passage: Passage, mentions: Sequence[Mention]
    ) -> None:
        self.background, self.profile, self.passage, self.mentions = background, profile, passage, mentions
        self.own = stem_words(words(mentions[0].term))
        self.elsewhere = passage.places(self.own)[:_MOST_ELSEWHERE]
        """Where the term stands in the passage."""
        self.weights = passage.weights.copy()
        for start, end in self.elsewhere[:1]:
            for word in passage.ids[start:end].tolist():
                self.weights[passage.distinct == word] = 0
        self.weights /= math.sqrt(self.weights @ self.weights) or 1
        self.topic = topic(background, passage.topics, self.weights)
        self.table = profile.table[profile.rows(passage.distinct)].astype(np.float32)
        self.named = [self.found(names) for names in profile.names]

    def signals(self) -> np.ndarray:
        """By mention, candidate and signal."""
        profile, passage, mentions = self.profile, self.passage, self.mentions
        size, length = len(profile.names), len(passage.distinct)
        places = list(map(passage.place, mentions))
        local = self._local(self.elsewhere + places)
        others = len(self.elsewhere)
        shared = np.concatenate(
            [
                (self.table[:, _COUNTED].sum(0) - 0.36 * length) / (3 * math.sqrt(length + 4)),
                4
                * (self.weights @ self.table[:, _WEIGHED].reshape(length, len(WEIGHED) * size)).reshape(
                    -1, size
                ),
                3 * (self.topic @ profile.topics.reshape(len(self.topic), -1)).reshape(-1, size),
                np.sqrt(self._glossed(passage.stem_set)),
                [
                    [math.log1p(len(found)) for found in self.named],
                    [math.log1p(len(self.found(names))) for names in profile.relatives],
                    [math.log1p(length) - 4.3] * size,
                ],
                profile.facts,
                local[:others].sum(0) / max(1, others) ** 0.75,
            ]
        )
        signals = np.zeros((len(mentions), len(SIGNALS), size), np.float32)
        signals[:, :_SHARED] = shared
        signals[:, _SHARED : _SHARED + len(LOCAL)] = local[others:]
        for row, mention in zip(signals, mentions, strict=True):
            if definition := passage.definition(mention):
                row[_SHARED + len(LOCAL) : -2] = self._defined(definition.long)
            row[-2 if is_capitals(mention.text) else -1] = profile.facts[_WORD_ROW]
        return signals.transpose(0, 2, 1)

    def window(self, places: Sequence[Place]) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the words around each place, and their ids: -1 beyond the passage."""
        at = (
            np.array([(start, end - 1) for start, end in places])[:, (_SENTENCE > 0).view(np.int8)]
            + _SENTENCE
        )
        return at, np.append(self.passage.ids, -1)[np.where((at >= 0) & (at < len(self.passage.ids)), at, -1)]

    def _local(self, places: Sequence[Place]) -> np.ndarray:
        _, ids = self.window(places)
        table = self.profile.table[self.profile.rows(ids)]
        local = np.empty((len(places), len(LOCAL), table.shape[-1]), np.float32)
        local[:, 0] = table[:, _IS_NEAR, -3].sum(1, np.float32) / 8
        local[:, 1] = table[:, 11, -2] / 2
        local[:, 2] = table[:, 12, -1] / 2
        local[:, 3] = _FADING @ table[:, :, 0].astype(np.float32) / 4
        distinct = self.passage.distinct
        if len(distinct):
            rows = np.minimum(distinct.searchsorted(ids), len(distinct) - 1)
            weights = (distinct[rows] == ids) * self.weights[rows] * _FADING
            local[:, 4] = (
                4 * (weights[:, None] @ (self.passage.topics @ self.profile.topics[:, 0])[rows])[:, 0]
            )
        else:
            local[:, 4] = 0
        local[:, 5] = [
            [any(first <= start and end <= last for first, last in found) for found in self.named]
            for start, end in places
        ]
        return local

    def found(self, names: Sequence[list[str]]) -> set[Place]:
        present = self.passage.stem_set.issuperset
        return {
            place
            for name in names
            if present(name) and name != self.own
            for place in self.passage.places(name)
        }

    def _glossed(self, stems: set[str]) -> np.ndarray:
        rows = self.profile.stems
        return self.profile.glosses[sorted(rows[stem] for stem in stems & rows.keys())].sum(0)

    def _defined(self, long_form: str) -> np.ndarray:
        folded = words(long_form)
        ids = self.background.word_ids(folded)
        meaning = topic(
            self.background, self.background.topics_of(ids), self.background.idf[ids] * (ids >= 0)
        )
        alike = np.array([likeness(long_form, names) for names in self.profile.names])
        glossed = np.sqrt(self._glossed(set(stem_words(folded))).sum(0))
        return np.array(
            [alike * 0 + 1, 2 * alike, alike > 0.85, 3 * meaning @ self.profile.topics[:, 0], glossed]
        )
