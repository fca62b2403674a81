"""`embedding` compares the context's word vectors with those of definitions (Antunes and Matos, 2017)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wsd_desk.background.store import MIN_NPMI
from wsd_desk.errors import DeskError
from wsd_desk.methods.batches import by_text
from wsd_desk.methods.context_words import ContextWords, Weighting
from wsd_desk.methods.evidence import summed, word_spans
from wsd_desk.methods.plain_evidence import naming
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.ragged import runs
from wsd_desk.records import Clue, ConceptId, Evidence, Mention, Ranking, SenseCaveat
from wsd_desk.text.tokens import words


@dataclass(frozen=True, slots=True)
class _Sense:
    members: dict[ConceptId, float]  # the nPMI of the concept itself and of those related to it
    vector: np.ndarray  # the mean of their unit vectors, each times its nPMI
    lack: str = ""


class Embedding(Method):
    title = "The context's word vectors against those of each sense's definitions"
    needs = frozenset({"vectors"})

    @dataclass(frozen=True)
    class Settings:
        weighting: Weighting = setting(
            "fractional",
            "What a word's IDF is multiplied by: its frequency, 1, or 1/d, exp(−d) or 1/ln(1+d) at distance d.",
        )
        threshold: float = setting(
            1.0,
            "The least nPMI of the related concepts that count. At 1, none does.",
            minimum=MIN_NPMI,
            maximum=1,
        )
        names: bool = setting(
            True, "Add a concept's names to its definitions. Without a definition they always serve."
        )

    def setup(self) -> None:
        self._background = self.knowledge.background
        if self.settings.threshold < 1 and "cooccurrence" not in self._background.parts:
            raise DeskError("needs a background with MeSH co-occurrence, or threshold=1")
        self._words = self.knowledge.shared(ContextWords)
        self._sense = lru_cache(maxsize=8192)(self._make_sense)
        self._concept_vector = lru_cache(maxsize=8192)(self._make_concept_vector)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return by_text(mentions, self._score_text)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        sense = self._sense(concept)
        text = self._words.text(mention.document.text)
        vectors = self._background.vectors_of(text.distinct).astype(float)
        (weights,) = text.weights([text.occurrences(mention)], self.settings.weighting)
        context, length = _context(weights, vectors)
        weights = weights / length
        if not sense.members:
            return Evidence(f"This sense {sense.lack}.")
        if not weights.any():
            return Evidence("No word here has a vector.")
        score = float(context @ sense.vector)
        places, spelt = word_spans(mention.document), map(self._background.word, text.distinct.tolist())
        shares = (weights * (vectors @ sense.vector)).tolist()
        by_word = tuple(
            Clue(word, share, places[word], f"weight {weight / weights.sum():.1%}")
            for word, share, weight, vector in zip(spelt, shares, weights, vectors, strict=True)
            if weight and vector.any()
        )
        by_concept = []
        for member, npmi in sense.members.items():
            cosine = float(context @ self._concept_vector(member))
            share, detail = npmi * cosine / len(sense.members), f"nPMI {npmi:.2f}, cosine {cosine:.3f}"
            by_concept.append(Clue(self.knowledge.vocabulary.name(member), share, detail=detail))
        related = len(sense.members) - (concept in sense.members)
        summary = f"Cosine {score:.3f} between the context and this sense."
        if related:
            summary = f"{score:.3f}: the mean of nPMI × cosine over this sense and {related} related to it."
        return Evidence(
            f"{summary} This sense {sense.lack}." if sense.lack else summary,
            (summed("Words of the context", by_word, score), summed("Concepts compared", by_concept, score)),
            reasons=naming("of the text's words, it is nearest in meaning to {}", mention.document, by_word)
            or (Clue("no telling word of the text is near it in meaning"),),
        )

    def _score_text(self, whole: str, mentions: list[Mention]) -> list[Ranking]:
        text = self._words.text(whole)
        vectors = self._background.vectors_of(text.distinct).astype(float)
        keys = [(text.occurrences(mention), mention.candidates) for mention in mentions]
        distinct = dict.fromkeys(keys)
        weights = text.weights([own for own, _ in distinct], self.settings.weighting)
        ranked = {
            key: self._rank(*_context(row, vectors), key[1])
            for key, row in zip(distinct, weights, strict=True)
        }
        return list(map(ranked.__getitem__, keys))

    def _rank(self, context: np.ndarray, length: float, candidates: Sequence[ConceptId]) -> Ranking:
        if length == math.inf:
            return Ranking.cannot_tell("no word of the context has a vector")
        senses = {concept: self._sense(concept) for concept in candidates}
        lacks = [SenseCaveat("{} " + lack, c) for c in sorted(senses) if (lack := senses[c].lack)]
        if sum(bool(sense.members) for sense in senses.values()) < min(2, len(senses)):
            return Ranking.cannot_tell(*lacks)
        return Ranking({concept: float(context.dot(own.vector)) for concept, own in senses.items()}, *lacks)

    def _make_sense(self, concept_id: ConceptId) -> _Sense:
        vocabulary = self.knowledge.vocabulary
        concept = vocabulary.concept(concept_id)
        if concept is None:
            return _Sense({}, self._concept_vector(concept_id), "is not in the vocabulary")
        related: dict[ConceptId, float] = {}
        for code in (concept.id, *concept.codes) if self.settings.threshold < 1 else ():
            for heading, npmi in self._background.related(code, self.settings.threshold).items():
                for other in vocabulary.resolve(heading):
                    related[other] = max(npmi, related.get(other, 0))
        members = {
            c: npmi for c, npmi in (related | {concept_id: 1.0}).items() if self._concept_vector(c).any()
        }
        if not members:
            return _Sense({}, self._concept_vector(concept_id), "has no word with a vector")
        vector = self._concept_vector(concept_id)
        if related:
            vector = np.add.reduce([npmi * self._concept_vector(c) for c, npmi in members.items()]) / len(
                members
            )
        return _Sense(members, vector, "" if concept.definitions else "has no definition, so its names serve")

    def _make_concept_vector(self, concept_id: ConceptId) -> np.ndarray:
        """Return the TF-IDF mean of a concept's words, of unit length; zeros if none has a vector."""
        texts: set[str] = set()
        if concept := self.knowledge.vocabulary.concept(concept_id):
            texts = {definition.text for definition in concept.definitions}
            if self.settings.names or not texts:
                texts |= {name.text.lower() for name in concept.names}
        ids = self._background.word_ids(words(" ".join(texts)))
        ids, counts = runs(np.sort(ids[ids >= 0]))
        vector = (counts * self._background.idf[ids]) @ self._background.vectors_of(ids).astype(float)
        return vector / (np.linalg.norm(vector) or 1)


def _context(weights: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the weighted sum of word vectors at unit length, and what it was divided by: infinity, if it is zero."""
    context = weights @ vectors
    length = math.sqrt(context.dot(context)) or math.inf
    return context / length, length
