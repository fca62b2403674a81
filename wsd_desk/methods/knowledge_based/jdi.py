"""This module implements journal descriptor indexing, as Jimeno-Yepes and Aronson (2010) describe it."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

import numpy as np

from wsd_desk.methods.batches import by_text, once_each
from wsd_desk.methods.context_words import ContextWords
from wsd_desk.methods.evidence import summed, word_spans
from wsd_desk.methods.plain_evidence import naming
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Clue, Clues, ConceptId, Evidence, Mention, Ranking, SemanticType, SenseCaveat

_DAMPING = 50  # citations added to each descriptor's total, so that a rare one's few words do not dominate
_SHOWN = 6


class Jdi(Method):
    title = "The context's journal descriptors against those of each sense's semantic type"
    needs = frozenset({"journals"})

    def setup(self) -> None:
        self._background = self.knowledge.background
        self._descriptors = list(self._background.descriptors)
        self._totals = np.array(list(self._background.descriptors.values()), np.float32) + _DAMPING
        self._words = self.knowledge.shared(ContextWords)
        self._context = lru_cache(maxsize=16)(lambda text: self._indexed(*self._words.bag(text)))
        self._usable = lru_cache(maxsize=16_384)(self._usable_types)
        self._lack = lru_cache(maxsize=16_384)(self._what_lacks)
        self._type = cache(self._index_type)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return by_text(mentions, self._score_text)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        context = self._context(mention.document.text)
        cosines = {kind: self._cosine(context, kind.id) for kind in self._usable(concept)}
        if not cosines:
            return Evidence(f"This sense {self._lack(concept)}.")
        best = max(cosines, key=cosines.__getitem__)
        summary = f"Cosine {cosines[best]:.3f} between the context and the semantic type {best.name}."
        if any(best in self._types(other) for other in mention.candidates if other != concept):
            summary += " Another sense has that type too, and this method cannot tell them apart."
        in_common = map(Clue, self._descriptors, (context * self._type(best.id)).tolist())
        ids, counts = self._words.bag(mention.document.text)
        by_word = self._word_vectors(ids) * counts[:, None]
        pulls = by_word @ self._type(best.id) / (np.linalg.norm(by_word.sum(axis=0, dtype=float)) or 1)
        places, spelt = word_spans(mention.document), map(self._background.word, ids.tolist())
        words = tuple(
            Clue(word, pull, places[word]) for word, pull in zip(spelt, pulls.tolist(), strict=True) if pull
        )
        return Evidence(
            summary,
            (
                self._top("Top descriptors of the context", context),
                *(self._top(f"Top descriptors of {kind.name}", self._type(kind.id)) for kind in cosines),
                summed("Descriptors in common", in_common, cosines[best], _SHOWN),
                summed("Words of the context", words, cosines[best]),
            ),
            reasons=naming(
                f"journals that write about its type, {best.name}, use {{}}", mention.document, words
            )
            or (Clue(f"it is judged only by its type, {best.name}"),),
        )

    def _score_text(self, text: str, mentions: list[Mention]) -> list[Ranking]:
        context = self._context(text)
        if not context.any():
            return [Ranking.cannot_tell("no word of the context has journal descriptors")] * len(mentions)
        cosine = cache(partial(self._cosine, context))
        return once_each(mentions, lambda m: m.candidates, lambda m: self._rank(cosine, m.candidates))

    def _rank(self, cosine: Callable[[str], float], candidates: Sequence[ConceptId]) -> Ranking:
        types = {concept: self._usable(concept) for concept in candidates}
        lacks = [SenseCaveat("{} " + self._lack(c), c) for c in sorted(types) if not types[c]]
        if len(types) - len(lacks) < min(2, len(types)):
            return Ranking.cannot_tell(*lacks)
        return Ranking(
            {c: max([cosine(kind.id) for kind in own] or [0.0]) for c, own in types.items()}, *lacks
        )

    def _cosine(self, context: np.ndarray, type_id: str) -> float:
        return min(1.0, float(context.dot(self._type(type_id))))

    def _usable_types(self, concept: ConceptId) -> tuple[SemanticType, ...]:
        return tuple(kind for kind in self._types(concept) if self._type(kind.id).any())

    def _types(self, concept: ConceptId) -> tuple[SemanticType, ...]:
        node = self.knowledge.vocabulary.numbering.node(concept)
        return self.knowledge.vocabulary.types_at(node) if node >= 0 else ()

    def _what_lacks(self, concept: ConceptId) -> str:
        if concept not in self.knowledge.vocabulary:
            return "is not in the vocabulary"
        return "has a semantic type with no known words" if self._types(concept) else "has no semantic type"

    def _index_type(self, type_id: str) -> np.ndarray:
        words = self.knowledge.vocabulary.type_words(type_id)
        return self._indexed(self._background.word_ids(list(words)), np.array(list(words.values())))

    def _indexed(self, ids: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Return the mean of some words' descriptor vectors, at unit length."""
        vector = (counts @ self._word_vectors(ids)).astype(float)
        return vector / (np.linalg.norm(vector) or 1)

    def _word_vectors(self, ids: np.ndarray) -> np.ndarray:
        """Return the share of each descriptor's citations that have the word, scaled so that a word's add up to 1."""
        shares = self._background.descriptor_counts(ids) / self._totals
        return shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-30)

    def _top(self, title: str, vector: np.ndarray) -> Clues:
        top = np.argsort(-vector, kind="stable")[:_SHOWN].tolist()
        return Clues(title, tuple(Clue(self._descriptors[n], float(vector[n])) for n in top if vector[n]))
