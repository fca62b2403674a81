"""A term's senses as tables that a passage is looked up in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wsd_desk.methods.fused.examples import Examples, blended, examples, telling
from wsd_desk.methods.fused.wording import Wording, spells, wording
from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import words

if TYPE_CHECKING:
    from wsd_desk.background import Background
    from wsd_desk.background.index import WordCounts
    from wsd_desk.methods.knowledge import Knowledge
    from wsd_desk.records import ConceptId

VERSION = 1
"""Raise it with any change to how a profile is made, since profiles are cached on disk."""
COUNTED = ("examples model", "uses model", "nearest model")
WEIGHED = ("examples cosine", "borrowed cosine", "contrast")
BESIDE = ("near", "left", "right")
TOPICS = ("examples topic", "uses topic", "nearest topic", "definition topic", "contrast topic")
GLOSSES = ("name words", "definition words", "relative words")
FACTS = (
    *("known", "has definition", "examples", "has examples", "uses", "share of uses", "share of examples"),
    *("indexed", "places", "mined", "share mined", "is word", "is short form", "is spelt", "contrast offset"),
)
_MOST_WORDS = 2400  # of one table, for all the senses together
_CONTRASTED = 400  # citations
_OWN_SHARE = 0.3  # of a language model; the rest is the background's


@dataclass(frozen=True)
class Profile:
    """The last axis of each array runs over the candidates."""

    words: np.ndarray
    """Sorted word ids. The last is no word's, and its row of `table` is zeros."""
    table: np.ndarray
    """By word, then `COUNTED`, `WEIGHED` and `BESIDE`."""
    topics: np.ndarray
    """By dimension, then `TOPICS`."""
    facts: np.ndarray
    stems: dict[str, int]
    """The row of `glosses` for each stem that the vocabulary uses of a sense."""
    glosses: np.ndarray
    names: list[list[list[str]]]
    """The stems of each candidate's names."""
    relatives: list[list[list[str]]]

    def rows(self, ids: np.ndarray) -> np.ndarray:
        rows = self.words.searchsorted(ids)
        return np.where(self.words[rows] == ids, rows, -1)


def profile(knowledge: Knowledge, term: str, candidates: Sequence[ConceptId]) -> Profile:
    background = knowledge.background
    senses = [wording(knowledge.vocabulary, concept, term) for concept in candidates]
    found = examples(knowledge, term, senses)
    most = max(300, _MOST_WORDS // len(senses))
    own = background.word_ids(words(f"{term} {term}s"))
    columns, topics = [], np.zeros((len(background.topic_mean), len(TOPICS), len(senses)))
    contrasts, topics[:, -1], offsets = _contrast(background, found, own, most)
    for number, (sense, bags) in enumerate(zip(senses, (one.bags for one in found), strict=True)):
        pooled = blended([bags["examples"], bags["nearest"], bags["borrowed"]])
        uses = blended([bags["uses"], pooled], 8)
        columns += [
            _model(background.document_counts, pooled, most),
            _model(background.document_counts, uses, most * 2 // 3),
            _model(background.document_counts, bags["nearest"], most // 4),
            _centroid(background, pooled, most),
            _centroid(background, bags["borrowed"], most // 4),
            contrasts[number],
            *(_model(background.word_counts, bags[kind], most // 3) for kind in BESIDE),
        ]
        glossed = background.word_ids([*sense.defined, *(w for name in sense.names[:8] for w in name)])
        glossed = np.unique(glossed[glossed >= 0])
        for row, bag in enumerate([pooled, uses, bags["nearest"]]):
            ids, counts, _ = telling(bag, background.document_counts, 1000)
            topics[:, row, number] = topic(
                background, background.topics_of(ids), counts * background.idf[ids] * ~np.isin(ids, own)
            )
        topics[:, 3, number] = topic(background, background.topics_of(glossed), background.idf[glossed])
    ids = np.unique(np.concatenate([*(ids for ids, _ in columns), [np.iinfo(np.int32).max]])).astype(np.int32)
    table = np.zeros((len(ids), len(columns)), np.float16)
    for column, (theirs, values) in enumerate(columns):
        table[ids.searchsorted(theirs), column] = values
    table[np.isin(ids, own)] = 0
    return Profile(
        ids,
        table.reshape(len(ids), len(senses), -1).transpose(0, 2, 1).copy(),
        topics.astype(np.float32),
        _facts(term, senses, found, offsets),
        *_glosses(background, term, senses),
        [_stemmed(sense.names) for sense in senses],
        [_stemmed([words(r.name) for r in (*sense.narrower, *sense.others)]) for sense in senses],
    )


def topic(background: Background, vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The direction in which some words lie from the average text. `weights` may have a row for each text."""
    summed = weights @ vectors - weights.sum(-1, keepdims=True) * background.topic_mean
    return summed / (np.sqrt((summed * summed).sum(-1, keepdims=True)) + 1e-9)


def _model(usual: np.ndarray, bag: WordCounts, most: int) -> tuple[np.ndarray, np.ndarray]:
    """How much likelier each word is under a smoothed unigram model than one that the bag lacks, in logs."""
    ids, counts, _ = telling(bag, usual, most)
    ratios = counts / (bag.counts.sum() + 1) / (usual[ids] / usual.sum())
    return ids, np.log1p(ratios * _OWN_SHARE / (1 - _OWN_SHARE))


def _centroid(background: Background, bag: WordCounts, most: int) -> tuple[np.ndarray, np.ndarray]:
    ids, counts, _ = telling(bag, background.document_counts, most)
    weights = counts**0.75 * background.idf[ids]
    return ids, weights / (np.linalg.norm(weights) or 1)


def _contrast(
    background: Background, found: Sequence[Examples], own: np.ndarray, most: int
) -> tuple[list[tuple[np.ndarray, np.ndarray]], np.ndarray, np.ndarray]:
    """Ridge regression of the sense on its examples: weights for words and for topics, and offsets."""
    size = len(found)
    chosen = [one.citations[: _CONTRASTED // size + 5] for one in found]
    if background.index is None or sum(len(citations) > 0 for citations in chosen) < 2:
        return [(own[:0], np.empty(0))] * size, np.zeros((len(background.topic_mean), size)), np.zeros(size)
    sizes = np.array(list(map(len, chosen)))
    trust = np.concatenate(
        [one.weights[:n] / (one.weights[:n].sum() + 3) for one, n in zip(found, sizes, strict=True)]
    )
    rows, ids, counts = background.index.counts(np.concatenate(chosen))
    weights = (1 + np.log(counts)) * background.idf[ids] * (background.content[ids] & ~np.isin(ids, own))
    distinct, columns, times = np.unique(ids, return_inverse=True, return_counts=True)
    texts = np.zeros((len(trust), len(distinct)), np.float32)
    texts[rows, columns] = weights / (np.sqrt(np.bincount(rows, weights**2))[rows] + 1e-9)
    shared = texts[:, times > 1]  # a word of one citation adds only to the diagonal
    topics = topic(background, background.topics_of(distinct[times > 1]), shared)
    kernel = shared @ shared.T
    np.fill_diagonal(kernel, 1)
    kernel += 0.5 * topics @ topics.T + 0.1
    targets = np.repeat(np.eye(size), sizes, 0) - (sizes > 0) / np.count_nonzero(sizes)
    duals = np.linalg.solve(kernel + np.diag(size / (trust * len(trust) + 1e-6)), targets).astype(np.float32)
    by_word = texts.T @ duals
    kept = np.argsort(-np.abs(by_word).max(1) * np.sqrt(background.document_counts[distinct]))[: most * 2]
    return (
        [(distinct[kept], column) for column in by_word[kept].T],
        0.5 * topics.T @ duals,
        0.1 * duals.sum(0),
    )


def _facts(
    term: str, senses: Sequence[Wording], found: Sequence[Examples], offsets: np.ndarray
) -> np.ndarray:
    def amount(counts: Sequence[int]) -> np.ndarray:
        return np.log1p(np.minimum(counts, 250)) / 3

    def share(counts: Sequence[int]) -> np.ndarray:
        smoothed = np.array(counts) + 1 + sum(counts) / 100
        return np.log(smoothed / smoothed.mean()) / 2

    counts = [one.bags["examples"].citations for one in found]
    used, mined = [one.used for one in found], [one.mined for one in found]
    rows = [
        [sense.concept is not None for sense in senses],
        [bool(sense.defined) for sense in senses],
        amount(counts),
        [count > 0 for count in counts],
        amount(used),
        share(used),
        share(counts),
        amount([one.indexed for one in found]),
        amount([one.bags["near"].citations for one in found]),
        amount(mined),
        share(mined),
        [any(not is_capitals(name) for name in sense.own) for sense in senses],
        [any(map(is_capitals, sense.own)) for sense in senses],
        [len(term) < 7 and spells(term, sense.names) for sense in senses],
        offsets,
    ]
    return np.array(rows, np.float32)


def is_capitals(written: str) -> bool:
    """Whether a word is written as an abbreviation: CA, PCa, mAb."""
    return not (written.istitle() or written[1:] == written[1:].lower())


def _glosses(
    background: Background, term: str, senses: Sequence[Wording]
) -> tuple[dict[str, int], np.ndarray]:
    """IDF weights of the words that the vocabulary uses, so that those unknown to the background count too."""
    own = set(stem_words(words(term)))
    rows: dict[str, int] = {}
    cells = []
    for number, sense in enumerate(senses):
        named = [word for name in sense.names for word in name]
        related = [word for other in (*sense.narrower, *sense.others) for word in words(other.name)]
        for kind, text in enumerate([named, sense.defined, related]):
            content = list(filter(is_content, dict.fromkeys(text)))
            ids = background.word_ids(content)
            weights: dict[str, float] = {}
            for stem, idf in zip(
                stem_words(content), np.where(ids < 0, 10, background.idf[ids]).tolist(), strict=True
            ):
                if stem not in own:
                    weights[stem] = min(idf, weights.get(stem, idf))
            scale = 20 * (len(weights) + 3) ** 0.25
            cells += [
                (rows.setdefault(s, len(rows)), kind, number, w**1.5 / scale) for s, w in weights.items()
            ]
    glosses = np.zeros((len(rows), len(GLOSSES), len(senses)), np.float32)
    for row, kind, number, weight in cells:
        glosses[row, kind, number] = weight
    return rows, glosses


def _stemmed(names: Sequence[list[str]]) -> list[list[str]]:
    return [list(stems) for stems in dict.fromkeys(tuple(stem_words(name)) for name in names) if stems]
