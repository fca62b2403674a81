"""A candidate's meaning is compared here with a span's, with the words around it, and with the text's subject.

This needs no profile, so it is cheap enough for every near match. A concept means what its names, its definition
and the strings that gold gives it mean, in the background's word and topic vectors.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from math import log1p
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from wsd_desk.iterables import chunks, grouped
from wsd_desk.linking.words import phrase, stems_of
from wsd_desk.methods.batches import memoised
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
_CONCEPTS = 256  # are read together


class _Texts(NamedTuple):
    """These have a row for each of some texts: its unit word vector and unit topic vector, or zeros."""

    vectors: np.ndarray
    topics: np.ndarray
    rarities: list[float]


class _Meaning(NamedTuple):
    """This is what a concept means. `endings` has the weights of its names' endings."""

    vectors: np.ndarray
    """The rows are for all its names together, for its definition, and then for each name."""
    topics: np.ndarray
    """The rows are for its names and for its definition."""
    defining: frozenset[str]
    endings: dict[str, float]


_Named = tuple[ConceptId, Concept | None, tuple[tuple[int, str], ...]]
"""A concept comes with the project's definition of it, and with its commonest terms in gold."""


class Meanings:
    """This measures the `MEANINGS`, without the gold of a mention's own document."""

    def __init__(self, knowledge: Knowledge, reference: ReferenceGold, contexts: ContextReader) -> None:
        self._knowledge, self._reference, self._contexts = knowledge, reference, contexts
        self._meanings: LRUCache[_Named, _Meaning] = LRUCache(1 << 12)
        self._around: LRUCache[Mention, tuple[np.ndarray, ...]] = LRUCache(12_000)

    def __call__(self, mentions: Sequence[Mention], questions: Sequence[Question]) -> np.ndarray:
        """Return the features by mention, candidate and name. The questions must have equally many candidates."""
        features = np.empty((len(mentions), len(questions[0].concepts), len(MEANINGS)), np.float32)
        lexicon, defined = self._knowledge.lexicon, self._knowledge.defined
        held = (m.document.hash if m.document.hash in lexicon else "" for m in mentions)
        alike = grouped((key, row) for row, key in enumerate(zip(questions, held, strict=True)))
        terms = [{c: lexicon.terms_of(c, without) for c in question.concepts} for question, without in alike]
        named = [(c, defined(c), _commonest(own)) for each in terms for c, own in each.items()]
        found = iter(memoised(self._meanings, named, named, self._read_meanings))
        around = memoised(self._around, mentions, mentions, self._read_around)
        spans = zip(*self._texts([question.wording for question, _ in alike]), strict=True)
        for ((question, _), rows), own, span in zip(alike.items(), terms, spans, strict=True):
            meanings = [next(found) for _ in own]
            features[rows, :, : -len(OF_TEXT)] = _of_span(question, meanings, own.values(), *span)
            features[rows, :, -len(OF_TEXT) :] = self._of_text([around[n] for n in rows], question, meanings)
        return features

    def _of_text(
        self, around: Sequence[tuple[np.ndarray, ...]], question: Question, meanings: Sequence[_Meaning]
    ) -> np.ndarray:
        text, window, vector = (np.array(each, np.float64) for each in zip(*around, strict=True))
        names, definitions = np.array([m.topics for m in meanings], np.float64).transpose(1, 2, 0)
        vectors = np.array([m.vectors[0] for m in meanings]).T
        subjects = np.array([self._reference.subject(c, question.own) for c in question.concepts]).T
        topical = text @ names, text @ definitions, text @ subjects, window @ names, window @ definitions
        return 3 * np.stack([*topical, vector @ vectors / 3], 2)

    def _read_around(self, mentions: Sequence[Mention]) -> list[tuple[np.ndarray, ...]]:
        windows = self._texts(list(map(_window, mentions)))
        rows = zip(map(self._contexts.topic, mentions), windows.topics, windows.vectors, strict=True)
        return [tuple([each.astype(np.float16) for each in row]) for row in rows]

    def _read_meanings(self, asked: Sequence[_Named]) -> list[_Meaning]:
        return [meaning for some in chunks(asked, _CONCEPTS) for meaning in self._read_together(some)]

    def _read_together(self, asked: Sequence[_Named]) -> Iterator[_Meaning]:
        described = [self._described(*each) for each in asked]
        read, end = self._texts([text for whole, _, names in described for text in (whole, *names)]), 0
        for _, definition, names in described:
            start, end = end, end + 1 + len(names)
            weights, endings = np.array([*names.values()], np.float32), dict[str, float]()
            weights /= sum(names.values())
            for ending, weight in zip(map(_ending, names), weights.tolist(), strict=True):
                endings[ending] = endings.get(ending, 0) + weight
            vector, topic = (unit(weights @ each[start + 1 : end]) for each in (read.vectors, read.topics))
            vectors = np.concatenate([vector[None], read.vectors[start:end]])
            yield _Meaning(vectors, np.array([topic, read.topics[start]]), stems_of(definition), endings)

    def _described(
        self, id_: ConceptId, defined: Concept | None, terms: tuple[tuple[int, str], ...]
    ) -> tuple[str, str, dict[str, float]]:
        """Return a concept's definition with and without its name, and what each of its names is worth."""
        concept = self._knowledge.vocabulary.concept(id_) or defined
        named = [concept.name, *(name.text for name in concept.names)] if concept else [""]
        worth = dict.fromkeys(list(dict.fromkeys(map(str.lower, named)))[:_MAX_NAMES], _NAME_WORTH)
        worth |= {term: documents + _NAME_WORTH for documents, term in terms}
        text = concept.definitions[0].text[:_MAX_DEFINITION] if concept and concept.definitions else ""
        return f"{named[0]} {text}", text, worth

    def _texts(self, texts: Sequence[str]) -> _Texts:
        """Each word is looked up once. Each text is summed by itself, so that its neighbours change nothing."""
        background, numbers = self._knowledge.background, dict[str, int]()
        bags = [
            [
                numbers.setdefault(word, len(numbers))
                for word in dict.fromkeys(words(text))
                if is_content(word)
            ]
            for text in texts
        ]
        ids = background.word_ids(list(numbers))
        idf = np.where(ids < 0, _UNKNOWN_IDF, background.idf[ids]).astype(np.float32)
        vectors = unit(background.vectors_of(ids)) * idf[:, None]
        table = np.hstack([vectors, word_topics(background, ids)])
        sums = np.hsplit(np.array([table.take(bag, 0).sum(0) for bag in bags]), [vectors.shape[1]])
        rarity = (idf.clip(max=_UNKNOWN_IDF) / 5).tolist()
        return _Texts(
            unit(sums[0]), unit(sums[1]), [max(map(rarity.__getitem__, bag), default=0) for bag in bags]
        )


def _of_span(
    question: Question,
    meanings: Sequence[_Meaning],
    terms: Iterable[dict[str, int]],
    vector: np.ndarray,
    topic: np.ndarray,
    rarity: float,
) -> list[tuple[float, ...]]:
    said = phrase(question.wording)
    stems, ending, rows = set(said.stems), _ending(question.wording), list[tuple[float, ...]]()
    for candidate, meaning, own in zip(question.candidates, meanings, terms, strict=True):
        matched, (names, definition, *each) = (
            phrase(candidate.matched.lower()),
            (meaning.vectors @ vector).tolist(),
        )
        rows.append((
            names, max(each), definition, meaning.topics[1] @ topic,
            len(stems & meaning.defining) / (len(stems) or 1),
            meaning.endings.get(ending, 0), matched.head == said.head,
            len(stems.intersection(matched.stems)) / (len(stems.union(matched.stems)) or 1),
            bool(meaning.defining), min(log1p(len(own)), 5) / 2, min(log1p(sum(own.values())), 6) / 3,
            min(len(stems), 5) / 3, rarity,
        ))  # fmt: skip
    return rows


def _window(mention: Mention) -> str:
    text, start, end = mention.document.text, mention.start, mention.end
    return f"{text[max(0, start - WINDOW_LENGTH) : start]} {text[end : end + WINDOW_LENGTH]}"


def _commonest(terms: dict[str, int]) -> tuple[tuple[int, str], ...]:
    return tuple(nlargest(_MAX_TERMS, zip(terms.values(), terms, strict=True)))


def _ending(name: str) -> str:
    """The last letters tell a verb's concept from a noun's: "treated" and "treatment"."""
    return name.lower().removesuffix("s")[-3:]
