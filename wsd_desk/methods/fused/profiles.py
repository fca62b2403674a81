"""A profile holds a term's senses as tables that a passage is looked up in."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wsd_desk.background import Background
from wsd_desk.iterables import grouped
from wsd_desk.methods.fused.bags import (
    NO_IDS,
    SLOTS,
    SparseVector,
    baseline_of,
    blended,
    keys,
    model,
    top_k,
)
from wsd_desk.methods.fused.collocations import Collocations, collocations
from wsd_desk.methods.fused.contrast import contrast
from wsd_desk.methods.fused.examples import MAX_EXAMPLES, SenseExamples, examples
from wsd_desk.methods.fused.lexicon import (
    SenseLexicon,
    name_coverage,
    name_similarities,
    sense_lexicons,
    spells,
)
from wsd_desk.methods.fused.topics import topic_of_bag, topic_of_words, unit
from wsd_desk.methods.fused.type_contexts import type_contexts
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.ragged import runs
from wsd_desk.records import ConceptId
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import words

VERSION = 9
"""Raise it with any change to how a profile is made, since profiles are stored. Then prepare the starter's again."""
ARRAYS = {
    "sources": "<i4",
    "keys": "<i4",
    "table": "i1",
    "scales": "<f4",
    "topics": "i1",
    "topic_scales": "<f4",
    "endings": "<f4",
    "types": "<f4",
    "facts": "<f4",
    "glosses": "<f2",
}
"""These are the arrays of a profile, and how each is stored."""
CHANNELS = ("model", "model of uses", "contrast")
TOPICS = ("examples", "definition", "relatives", "title", "examples apart", "definition apart", "contrast")
GLOSSES = ("name words", "definition words", "relative words", "title words", "cue words")
SENSE_FEATURES = (
    *("known", "has definition", "examples", "has examples", "share of examples", "uses", "share of uses"),
    *("indexed", "places", "mined", "share mined", "is word", "is short form", "is title", "is spelt"),
    *("is name", "name similarity", "name coverage", "is heading", "has title words", "has collocations"),
    *("collocated", "share collocated", "candidates", "contrast offset"),
)
UNKNOWN_IDF = 9.0
_TAIL = 0x3FFF  # the bits of a hash that rule out most stems without a search
_WORDS = 2200  # of a model, for all the senses together
_SHARES = {"text": 1, "near": 0.3, "left": 0.12, "right": 0.12}  # of those words


class _Finder(threading.local):
    """This finds keys through an array with a cell for each that there can be, several times quicker than a search."""

    cells = NO_IDS

    def rows(self, listed: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Return where each wanted key is among some sorted ones, or -1."""
        places = listed + np.intp(1)  # the cell at each end stands for all the keys beyond it
        if len(self.cells) < (size := places[-1] + 2 if len(places) else 1):
            self.cells = np.full(size * 5 // 4, -1, np.int32)
        try:
            self.cells[places] = np.arange(len(places), dtype=np.int32)
            return self.cells.take(wanted + 1, mode="clip")
        finally:
            self.cells[places] = -1


_FINDER = _Finder()


@dataclass(frozen=True)
class TermProfile:
    """In the profile of a term, the last axis of each array but `keys` runs over the candidates."""

    sources: np.ndarray
    """These are the index's citations that it was made from."""
    keys: np.ndarray
    """The keys are sorted. The last is no word's, and its row of `table` is zeros."""
    table: np.ndarray
    """The table holds bytes, by key and channel."""
    scales: np.ndarray
    """This is what a byte of `table` is worth, by slot and channel."""
    topics: np.ndarray
    """The topic vectors hold bytes. They run by kind, with the dimensions last."""
    topic_scales: np.ndarray
    """This is what a byte of each topic vector is worth."""
    endings: np.ndarray
    types: np.ndarray
    """These are the weights of the semantic types in `type_contexts`."""
    facts: np.ndarray
    glosses: np.ndarray
    stems: dict[str, int]
    """This is the row of `glosses` for each stem that the vocabulary uses of a sense. The last row is zeros."""
    phrases: list[list[str]]
    """These are the stems of each candidate's names."""
    own_stems: list[str]
    collocations: list[list[str]]

    @cached_property
    def matcher(self) -> Collocations:
        return collocations(tuple(map(tuple, self.collocations)))

    @cached_property
    def names(self) -> dict[str, list[tuple[int, str]]]:
        """These are the `phrases` with their candidates, each under its longest stem."""
        each = ((sense, phrase) for sense, theirs in enumerate(self.phrases) for phrase in theirs)
        return grouped((max(named[1].split(" "), key=len), named) for named in each)

    def look_up(self, wanted: np.ndarray) -> np.ndarray:
        """Return the rows of `table` for some keys."""
        return self.table.take(_FINDER.rows(self.keys[:-1], wanted), 0)

    def glossed(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return which of some stems, given by their hashes, the vocabulary uses, and their rows of `glosses`."""
        own, rows, tails = self._hashes
        likely = (_FINDER.rows(tails, hashes & _TAIL) >= 0).nonzero()[0]
        found = own.searchsorted(wanted := hashes.take(likely))
        same = own.take(found, mode="clip") == wanted
        return likely[same], self.glosses.take(rows.take(found[same]), 0)

    @cached_property
    def _hashes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """These are the sorted hashes of `stems`, the row of each, and their sorted last bits."""
        hashes = np.fromiter(map(hash, self.stems), np.int64, len(self.stems))
        rows = hashes.argsort()
        return hashes[rows], rows, np.sort(hashes & _TAIL)


def profile(
    knowledge: Knowledge, term: str, candidates: Sequence[ConceptId], left_out: np.ndarray = NO_IDS
) -> TermProfile:
    """Make the profile of a term's senses, without the index's citations `left_out`."""
    background = knowledge.background
    senses = sense_lexicons(knowledge, term, candidates)
    found = examples(knowledge, term, senses, left_out)
    limit = max(200, _WORDS // len(senses))
    own = background.word_ids(list(dict.fromkeys(words(f"{term} {term}s"))))
    apart = contrast(background, found, own, min(limit * 3, 3000))
    columns = [
        [*_models(background, one, limit), (apart.keys, weights)]
        for one, weights in zip(found, apart.weights.T, strict=True)
    ]
    titles = _own_titles(term, senses)
    each = [_topics(background, *sense, own) for sense in zip(senses, found, titles, strict=True)]
    return TermProfile(
        runs(np.sort(np.concatenate([one.sources for one in found])))[0].astype(np.int32),
        *_table(columns, own),
        *_in_bytes(_contrasted(np.array(each).transpose(1, 0, 2), apart.topics)),
        _endings(background, term, found),
        np.array([type_contexts().weights(sense.concept) for sense in senses]).T,
        _sense_features(term, senses, found, titles, apart.offsets),
        *_glosses(background, term, senses, titles),
        [sense.phrases for sense in senses],
        stem_words(words(term)),
        [list(sense.collocations) for sense in senses],
    )


def blank_profile(term: str) -> TermProfile:
    """Return a profile without senses, by which only the term's places in a passage can be found."""
    arrays: list[Any] = [NO_IDS] * len(ARRAYS)
    return TermProfile(*arrays, *[{}, [], stem_words(words(term)), []])


def _models(background: Background, found: SenseExamples, limit: int) -> list[SparseVector]:
    """Return unigram models of all a sense's examples, and of those that use the term."""
    pooled = found.uses | {"text": blended(found.uses["text"], [found.words["text"]], 8)}
    columns = []
    for bags, share in ((found.words, 1), (pooled, 0.6)):
        parts = []
        for number, slot in enumerate(SLOTS):
            ids, values = model(bags[slot], baseline_of(background, slot), int(limit * share * _SHARES[slot]))
            parts.append((keys(ids, number), values))
        ids, values = map(np.concatenate, zip(*parts, strict=True))
        columns.append((ids, values))
    return columns


def _table(
    columns: Sequence[Sequence[SparseVector]], own: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the keys, table and scales for the sparse vectors of each sense and channel."""
    vectors = [vector for theirs in columns for vector in theirs]
    found, values = (np.concatenate(each) for each in zip(*vectors, strict=True))
    every = np.append(runs(np.sort(found))[0], np.iinfo(np.int32).max)
    senses, channels = np.divmod(
        np.arange(len(vectors)).repeat([len(ids) for ids, _ in vectors]), len(CHANNELS)
    )
    ids, slots = np.divmod(found, len(SLOTS))
    values, kinds = values.astype(np.float32) * (ids != own[:, None]).all(0), slots * len(CHANNELS) + channels
    largest = np.full(len(SLOTS) * len(CHANNELS), 0.01, np.float32)
    np.maximum.at(largest, kinds, np.abs(values))
    scales, table = largest / 127, np.zeros((len(every), len(CHANNELS), len(columns)), np.int8)
    table[every.searchsorted(found), channels, senses] = np.rint(values / scales[kinds])
    return every.astype(np.int32), table, scales.reshape(len(SLOTS), len(CHANNELS), 1)


def _topics(
    background: Background, sense: SenseLexicon, found: SenseExamples, title: list[str], own: np.ndarray
) -> list[np.ndarray]:
    """Return the first of the `TOPICS`, which depend on one sense alone."""
    ids, counts, _ = top_k(found.words["text"], background.document_baseline, 600)
    related = [
        text for r in sense.relatives[:12] for text in (r.name, *(d.text[:400] for d in r.definitions[:1]))
    ]
    defining = [*sense.defined, *sense.cues, *(word for name in sense.names[:8] for word in name)]
    return [
        topic_of_bag(background, ids, counts * (ids != own[:, None]).all(0)),
        *(topic_of_words(background, text) for text in (defining, words(" ".join(related)), title)),
    ]


def _contrasted(each: np.ndarray, regression: np.ndarray) -> np.ndarray:
    """Add the `TOPICS` that tell senses apart, however much they share, to those by kind and sense."""
    known = each[:2].any(2, keepdims=True)
    mean = each[:2].sum(1, keepdims=True) / known.sum(1, keepdims=True).clip(1)
    return np.concatenate(
        [each, unit((each[:2] - mean) * known, slack=0.02), [regression.T]], dtype=np.float32
    )


def _in_bytes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Round vectors to bytes, and return what a byte of each is worth."""
    scales = np.abs(vectors).max(-1, initial=1e-6) / np.float32(127)
    return np.rint(vectors / scales[..., None]).astype(np.int8), scales


def _own_titles(term: str, senses: Sequence[SenseLexicon]) -> list[list[str]]:
    """Return the words of each sense's title that neither the term nor all the titles have, such as "vaccines"."""
    titles = [words(sense.concept.name.partition(" (")[0]) if sense.concept else [] for sense in senses]
    shared = set.intersection(*(set(stem_words(title)) for title in titles)) | set(stem_words(words(term)))
    return [
        [
            word
            for word, stem in zip(title, stem_words(title), strict=True)
            if is_content(word) and stem not in shared
        ]
        for title in titles
    ]


def _endings(background: Background, term: str, found: Sequence[SenseExamples]) -> np.ndarray:
    """Return how much likelier each sense is than the average one to be written without a final "s", and with it."""
    counts = np.zeros((2, len(found)))
    plural = background.word_ids(words(f"{term}s")[-1:])
    for sense, one in enumerate(found):
        counts[:, sense] = np.bincount((one.endings.ids == plural[:, None]).any(0), one.endings.counts, 2)
    usual = (counts.sum(1, keepdims=True) + 2) / (counts.sum() + 4)
    ratios = np.log((counts + 5 * usual) / (counts.sum(0) + 5) / usual)
    return ratios.astype(np.float32) * (not term.endswith("s"))


def _log_count(counts: Sequence[int]) -> np.ndarray:
    return np.log1p(np.minimum(counts, MAX_EXAMPLES)) / 3


def _share(counts: Sequence[int]) -> np.ndarray:
    smoothed = np.array(counts) + 1 + sum(counts) / 100
    return np.log(smoothed / smoothed.mean()) / 2


def _sense_features(
    term: str,
    senses: Sequence[SenseLexicon],
    found: Sequence[SenseExamples],
    titles: Sequence[list[str]],
    offsets: np.ndarray,
) -> np.ndarray:
    counts = [one.words["text"].citations for one in found]
    used, mined = [one.used for one in found], [one.mined for one in found]
    collocated, named = [one.collocated for one in found], np.array([bool(sense.own) for sense in senses])
    phrases = [sense.phrases for sense in senses]
    facts = {
        "known": [sense.concept is not None for sense in senses],
        "has definition": [bool(sense.defined) for sense in senses],
        "examples": _log_count(counts),
        "has examples": [count > 0 for count in counts],
        "share of examples": _share(counts),
        "uses": _log_count(used),
        "share of uses": _share(used),
        "indexed": _log_count([one.indexed for one in found]),
        "places": _log_count([one.words["near"].citations for one in found]),
        "mined": _log_count(mined),
        "share mined": _share(mined),
        "is word": [any(not is_abbreviation(name) for name in sense.own) for sense in senses],
        "is short form": [any(map(is_abbreviation, sense.own)) for sense in senses],
        "is title": [sorted(stem_words(s.title)) == sorted(stem_words(words(term))) for s in senses],
        "is spelt": [len(term) < 7 and spells(term, sense.names) for sense in senses],
        "is name": named,
        "name similarity": 2 * np.maximum(named, name_similarities(term, phrases)) - 1,
        "name coverage": np.maximum(named, name_coverage(term, phrases)),
        "is heading": [bool(sense.headings) for sense in senses],
        "has title words": list(map(bool, titles)),
        "has collocations": [bool(sense.collocations) for sense in senses],
        "collocated": _log_count(collocated),
        "share collocated": _share(collocated),
        "candidates": [np.log(len(senses) / 2)] * len(senses),
        "contrast offset": offsets,
    }
    return np.array([facts[name] for name in SENSE_FEATURES], np.float32)


def _glosses(
    background: Background, term: str, senses: Sequence[SenseLexicon], titles: Sequence[list[str]]
) -> tuple[np.ndarray, dict[str, int]]:
    """Return IDF weights of the stems that the vocabulary uses, so that those unknown to the background count too."""
    own = set(stem_words(words(term)))
    rows: dict[str, int] = {}
    cells = []
    for number, sense in enumerate(senses):
        named = [word for name in sense.names for word in name]
        related = words(" ".join(relative.name for relative in sense.relatives))
        for kind, text in enumerate([named, sense.defined, related, titles[number], sense.cues]):
            content = list(filter(is_content, dict.fromkeys(text)))
            ids = background.word_ids(content)
            idfs = np.where(ids < 0, UNKNOWN_IDF, background.idf[ids]).tolist()
            weights: dict[str, float] = {}
            for stem, idf in zip(stem_words(content), idfs, strict=True):
                if stem not in own:
                    weights[stem] = min(idf, weights.get(stem, idf))
            scale = 20 * (len(weights) + 3) ** 0.25
            if GLOSSES[kind] == "title words":  # the share of the title that a text has
                scale = sum(weight**1.5 for weight in weights.values()) or 1
            cells += [
                (rows.setdefault(s, len(rows)), kind, number, w**1.5 / scale) for s, w in weights.items()
            ]
    glosses = np.zeros((len(rows) + 1, len(GLOSSES), len(senses)), np.float16)
    for row, kind, number, weight in cells:
        glosses[row, kind, number] = weight
    return glosses, rows
