"""This module holds the feature sets of Antunes and Matos (2017): TF-IDF n-grams, and the context's word embeddings."""

import zlib
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Literal

import numpy as np
from scipy.sparse import csr_array, hstack

from wsd_desk.errors import DeskError
from wsd_desk.iterables import grouped
from wsd_desk.methods.context_words import Bag, ContextWords
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Clue, Mention, Span
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import tokenize, words

FeatureSet = Literal["unigrams", "bigrams", "unigrams+bigrams", "embeddings", "unigrams+embeddings"]
_MAX_CACHED = 4096  # every fold and every classifier asks for the same documents


class Features:
    """This turns mentions into rows: a column for each n-gram seen in `fit`, then the embedding's dimensions.

    Rows have unit length, unless they are plain `counts`.
    """

    def __init__(
        self, kind: FeatureSet, knowledge: Knowledge, *, refit: bool = True, counts: bool = False
    ) -> None:
        self._grams = "unigrams" in kind, "bigrams" in kind
        self._counts = counts
        self._embedding = _Embedding(knowledge, refit) if "embeddings" in kind else None
        self._keys = np.empty(0, np.uint64)
        self._idf = np.empty(0)

    def fit(self, mentions: Sequence[Mention], targets: np.ndarray) -> csr_array:
        """Learn the columns and their weights from training mentions, and give their rows."""
        counts = None
        if any(self._grams):
            self._keys, counts = _own_columns(self._bags(mentions))
            frequencies = np.bincount(counts.indices, minlength=len(self._keys))
            self._idf = 1 + np.log((1 + len(mentions)) / (1 + frequencies))
        if self._embedding:
            self._embedding.fit(mentions, targets)
        return self._weighted(counts, mentions)

    def rows(self, mentions: Sequence[Mention]) -> csr_array:
        counts = _in_columns(self._bags(mentions), self._keys) if any(self._grams) else None
        return self._weighted(counts, mentions)

    def key(self, mention: Mention) -> Hashable:
        """Mentions with the same key have the same row."""
        if self._embedding is None:
            return mention.document.hash
        return mention.document.hash, mention.term, mention.text, _is_whole_words(mention) or mention.spans

    def is_word(self, columns: np.ndarray) -> np.ndarray:
        return columns < len(self._keys)

    def clues(self, mention: Mention, columns: np.ndarray, values: np.ndarray) -> list[Clue]:
        """Return a clue for each of a mention's n-grams, and one for all embedding dimensions together."""
        named, wordy = _named_grams(mention.document.text), self.is_word(columns)
        found = (named[key] for key in self._keys[columns[wordy]].tolist())
        clues = [Clue(text, v, spans) for (text, spans), v in zip(found, values[wordy].tolist(), strict=True)]
        return clues if wordy.all() else [*clues, Clue("(word embeddings)", float(values[~wordy].sum()))]

    def describe(
        self, column: int, mention: Mention, training: Sequence[Mention]
    ) -> tuple[str, tuple[Span, ...]]:
        """Return a column's name, and where the mention's document has it, if at all."""
        if column >= len(self._keys):
            return f"(embedding dimension {column - len(self._keys) + 1})", ()
        key = self._keys[column]
        holder = next(m for m in (mention, *training) if key in _bag(m.document.text, *self._grams)[0])
        text, spans = _named_grams(holder.document.text)[int(key)]
        return text, spans if holder is mention else ()

    def _bags(self, mentions: Sequence[Mention]) -> list[Bag]:
        return [_bag(mention.document.text, *self._grams) for mention in mentions]

    def _weighted(self, counts: csr_array | None, mentions: Sequence[Mention]) -> csr_array:
        blocks = []
        if counts is not None:
            if self._counts:
                return counts
            counts.data *= self._idf[counts.indices]
            blocks.append(normalised(counts))
        if self._embedding:
            blocks.append(normalised(csr_array(self._embedding.vectors(mentions))))
        return blocks[0] if len(blocks) == 1 else normalised(hstack(blocks, format="csr"))


class _Embedding:
    """This sums a context's word vectors, each weighted by TF-IDF and by what the labels say of the word."""

    def __init__(self, knowledge: Knowledge, refit: bool) -> None:
        if "vectors" not in knowledge.background.parts:
            raise DeskError("needs a background with word vectors")
        self._background, self._refit = knowledge.background, refit
        self._bag = knowledge.shared(_context_bags)

    def fit(self, mentions: Sequence[Mention], targets: np.ndarray) -> None:
        if not self._refit:
            return
        self._words, weights = _own_columns(list(map(self._bag, mentions)))
        self._relevance = np.zeros(len(self._words))
        if weights.nnz:
            from sklearn.linear_model import LinearRegression

            senses = np.eye(targets.max() + 1)[targets]
            wanted = senses[:, 1:] if senses.shape[1] == 2 else senses
            coefficients = LinearRegression().fit(normalised(weights), wanted).coef_
            self._relevance = np.linalg.norm(coefficients, axis=0)

    def vectors(self, mentions: Sequence[Mention]) -> np.ndarray:
        bags = list(map(self._bag, mentions))
        if self._refit:
            ids, weights = self._words, _in_columns(bags, self._words)
            weights.data *= self._relevance[weights.indices]
        else:
            ids, weights = _own_columns(bags)
        return weights @ self._background.vectors_of(ids).astype(float)


def normalised(rows: csr_array) -> csr_array:
    """Return rows of unit length, or empty."""
    owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    lengths = np.sqrt(np.bincount(owners, rows.data**2))
    return csr_array((rows.data / np.maximum(lengths, 1e-300)[owners], rows.indices, rows.indptr), rows.shape)


def _is_whole_words(mention: Mention) -> bool:
    """Tell whether a mention is one run of whole words, and so one of the repeats of its own text."""
    text, start, end = mention.document.text, mention.start, mention.end
    edges = text[max(0, start - 1) : start], text[end : end + 1]
    return len(mention.spans) == 1 and all(edge in " ()[],.;:/" for edge in edges)


def _context_bags(knowledge: Knowledge) -> Callable[[Mention], Bag]:
    return lru_cache(maxsize=_MAX_CACHED)(knowledge.shared(ContextWords).weighted)


def _own_columns(bags: Sequence[Bag]) -> tuple[np.ndarray, csr_array]:
    """Return the keys that occur, and the bags as rows over them."""
    keys, values = map(np.concatenate, zip(*bags, strict=True))
    distinct, columns = np.unique(keys, return_inverse=True)
    starts = np.cumsum([0, *(len(bag[0]) for bag in bags)], dtype=np.int32)
    return distinct, csr_array((values, columns.astype(np.int32), starts), (len(bags), len(distinct)))


def _in_columns(bags: Sequence[Bag], known: np.ndarray) -> csr_array:
    """Return the bags as rows over known keys, without the others."""
    keys, values = map(np.concatenate, zip(*bags, strict=True))
    columns = np.searchsorted(known, keys).astype(np.int32)
    kept = columns < len(known)
    kept[kept] = known[columns[kept]] == keys[kept]
    starts = np.append(0, np.cumsum(kept))[np.cumsum([0, *(len(bag[0]) for bag in bags)])].astype(np.int32)
    return csr_array((values[kept], columns[kept], starts), (len(bags), len(known)))


def _gram_keys(content: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return a number for each word and each pair of neighbours, the same in every process."""
    singles = np.fromiter(map(zlib.crc32, map(str.encode, content)), np.uint64, len(content))
    return singles, singles[:-1] << np.uint64(32) | singles[1:]


@lru_cache(maxsize=_MAX_CACHED)
def _bag(text: str, unigrams: bool, bigrams: bool) -> Bag:
    singles, pairs = _gram_keys(list(filter(is_content, words(text))))
    keys, counts = np.unique(np.concatenate([singles] * unigrams + [pairs] * bigrams), return_counts=True)
    return keys, counts.astype(float)


@lru_cache(maxsize=1)
def _named_grams(text: str) -> dict[int, tuple[str, tuple[Span, ...]]]:
    tokens = tokenize(text)
    places = [i for i, word in enumerate(tokens.words) if is_content(word)]
    keys = np.concatenate(_gram_keys([tokens.words[i] for i in places])).tolist()
    named = {}
    for key, grams in grouped(zip(keys, [*zip(places), *pairwise(places)], strict=True)).items():
        named[key] = " ".join(tokens.words[i] for i in grams[0]), tuple(map(tokens.span, chain(*grams)))
    return named
