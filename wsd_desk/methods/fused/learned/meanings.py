"""A candidate's meaning is compared here with a span's, with the words around it, and with the text's subject.

This needs no profile, so it is cheap enough for every near match. A concept means what its names, its definition
and the strings that gold gives it mean, in the background's word and topic vectors.
"""

from collections.abc import Sequence
from functools import lru_cache
from heapq import nlargest
from math import log1p
from typing import NamedTuple

import numpy as np

from wsd_desk.iterables import grouped
from wsd_desk.linking.words import phrase, stems_of
from wsd_desk.methods.fused.learned.contexts import WINDOW_LENGTH, ContextReader
from wsd_desk.methods.fused.learned.prior import Question
from wsd_desk.methods.fused.learned.reference_gold import ReferenceGold
from wsd_desk.methods.fused.topics import unit, word_topics
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Concept, ConceptId, Mention
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import words

OF_SPAN = (
    *("span like names", "span like a name", "span like definition", "span on topic", "span in definition"),
    *("same ending", "same head", "same stems"),
)
OF_TEXT = (
    *("text like names", "text like definition", "reference subject"),
    *("window like names", "window like definition", "window means names"),
)
_FACTS = "has definition", "gold terms", "gold documents", "stems", "rarity"
MEANINGS = (*OF_SPAN, *_FACTS, *OF_TEXT)

_MAX_NAMES, _MAX_TERMS, _MAX_DEFINITION = 5, 16, 400  # the last in characters
_NAME_WORTH = 0.5  # documents of gold
_UNKNOWN_IDF = 11


class _Vectors(NamedTuple):
    """These are the unit word vector and the unit topic vector of some words, or zeros."""

    vector: np.ndarray
    topic: np.ndarray
    rarity: float


class _Meaning(NamedTuple):
    """This is what a concept means. `each` has the word vector of each name, and `endings` their weights."""

    names: _Vectors
    definition: _Vectors
    each: np.ndarray
    defining: frozenset[str]
    endings: dict[str, float]


class Meanings:
    """This measures the `MEANINGS`, without the gold of a mention's own document."""

    def __init__(self, knowledge: Knowledge, reference: ReferenceGold, contexts: ContextReader) -> None:
        self._knowledge, self._reference, self._contexts = knowledge, reference, contexts
        self._of_name = lru_cache(1 << 13)(self._vectors)
        self._meaning = lru_cache(1 << 11)(self._read_meaning)
        self._around = lru_cache(12_000)(self._read_around)

    def __call__(self, mentions: Sequence[Mention], questions: Sequence[Question]) -> np.ndarray:
        """Return the features by mention, candidate and name. The questions must have equally many candidates."""
        features = np.empty((len(mentions), len(questions[0].concepts), len(MEANINGS)), np.float32)
        lexicon = self._knowledge.lexicon
        held = (m.document.hash if m.document.hash in lexicon else "" for m in mentions)
        alike = grouped((key, row) for row, key in enumerate(zip(questions, held, strict=True)))
        for (question, without), rows in alike.items():
            terms = [lexicon.terms_of(concept, without) for concept in question.concepts]
            meanings = [
                self._meaning(concept, self._knowledge.defined(concept), _commonest(own))
                for concept, own in zip(question.concepts, terms, strict=True)
            ]
            features[rows, :, : -len(OF_TEXT)] = self._of_span(question, meanings, terms)
            features[rows, :, -len(OF_TEXT) :] = self._of_text(
                [mentions[n] for n in rows], question, meanings
            )
        return features

    def _of_span(
        self, question: Question, meanings: Sequence[_Meaning], terms: Sequence[dict[str, int]]
    ) -> list[tuple[float, ...]]:
        span, said = self._of_name(question.wording), phrase(question.wording)
        stems, ending, rows = set(said.stems), _ending(question.wording), list[tuple[float, ...]]()
        for candidate, meaning, own in zip(question.candidates, meanings, terms, strict=True):
            matched, likeness = phrase(candidate.matched.lower()), meaning.each @ span.vector
            rows.append((
                meaning.names.vector @ span.vector, likeness.max(), meaning.definition.vector @ span.vector,
                meaning.definition.topic @ span.topic, len(stems & meaning.defining) / (len(stems) or 1),
                meaning.endings.get(ending, 0), matched.head == said.head,
                len(stems.intersection(matched.stems)) / (len(stems.union(matched.stems)) or 1),
                bool(meaning.defining), min(log1p(len(own)), 5) / 2, min(log1p(sum(own.values())), 6) / 3,
                min(len(stems), 5) / 3, span.rarity,
            ))  # fmt: skip
        return rows

    def _of_text(
        self, mentions: Sequence[Mention], question: Question, meanings: Sequence[_Meaning]
    ) -> np.ndarray:
        text, window, vector = (
            np.array(each, np.float64) for each in zip(*map(self._around, mentions), strict=True)
        )
        names, definitions, vectors = (
            np.array(each).T
            for each in zip(
                *((m.names.topic, m.definition.topic, m.names.vector) for m in meanings), strict=True
            )
        )
        subjects = np.array([self._reference.subject(c, question.own) for c in question.concepts]).T
        topical = text @ names, text @ definitions, text @ subjects, window @ names, window @ definitions
        return 3 * np.stack([*topical, vector @ vectors / 3], 2)

    def _read_around(self, mention: Mention) -> tuple[np.ndarray, ...]:
        text, start, end = mention.document.text, mention.start, mention.end
        window = self._vectors(
            f"{text[max(0, start - WINDOW_LENGTH) : start]} {text[end : end + WINDOW_LENGTH]}"
        )
        return tuple(
            each.astype(np.float16) for each in (self._contexts.topic(mention), window.topic, window.vector)
        )

    def _read_meaning(
        self, id_: ConceptId, defined: Concept | None, terms: tuple[tuple[int, str], ...]
    ) -> _Meaning:
        concept = self._knowledge.vocabulary.concept(id_) or defined
        named = [concept.name, *(name.text for name in concept.names)] if concept else [""]
        worth = dict.fromkeys(list(dict.fromkeys(map(str.lower, named)))[:_MAX_NAMES], _NAME_WORTH)
        worth |= {term: documents + _NAME_WORTH for documents, term in terms}
        each, topics, _ = map(np.array, zip(*map(self._of_name, worth), strict=True))
        weights, endings = np.array([*worth.values()], np.float32) / sum(worth.values()), dict[str, float]()
        for name, weight in zip(worth, weights.tolist(), strict=True):
            endings[_ending(name)] = endings.get(_ending(name), 0) + weight
        text = concept.definitions[0].text[:_MAX_DEFINITION] if concept and concept.definitions else ""
        names = _Vectors(unit(weights @ each), unit(weights @ topics), 0)
        return _Meaning(names, self._vectors(f"{named[0]} {text}"), each, stems_of(text), endings)

    def _vectors(self, text: str) -> _Vectors:
        background = self._knowledge.background
        ids = background.word_ids(list(filter(is_content, dict.fromkeys(words(text)))))
        known = ids[ids >= 0]
        idf = background.idf[known].astype(np.float32)
        vector = unit(idf @ unit(background.vectors_of(known).astype(np.float32)))
        rarity = _UNKNOWN_IDF if len(known) < len(ids) else float(idf.max(initial=0))
        return _Vectors(vector, unit(word_topics(background, known).sum(0)), min(rarity, _UNKNOWN_IDF) / 5)


def _commonest(terms: dict[str, int]) -> tuple[tuple[int, str], ...]:
    return tuple(nlargest(_MAX_TERMS, zip(terms.values(), terms, strict=True)))


def _ending(name: str) -> str:
    """The last letters tell a verb's concept from a noun's: "treated" and "treatment"."""
    return name.lower().removesuffix("s")[-3:]
