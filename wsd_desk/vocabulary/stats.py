"""These statistics say how ambiguous a vocabulary is, as in tables 1 and 2 of Jimeno-Yepes and Aronson (2010)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wsd_desk.ragged import spread
from wsd_desk.vocabulary.store import Vocabulary
from wsd_desk.vocabulary.terms import term_key, term_of


@dataclass(frozen=True, slots=True)
class TypeAmbiguity:
    """`cases` counts the senses of this type among ambiguous terms; in a corpus, once for each mention."""

    id: str
    name: str
    cases: int


@dataclass(frozen=True, slots=True)
class TermAmbiguity:
    term: str
    senses: int
    mentions: int | None = None  # in a corpus


@dataclass(frozen=True, slots=True)
class Ambiguity:
    """`total` and `ambiguous` count a vocabulary's terms, or a corpus's mentions. No highlight filter applies."""

    total: int
    ambiguous: int
    types: tuple[TypeAmbiguity, ...]
    terms: tuple[TermAmbiguity, ...]


def in_vocabulary(vocabulary: Vocabulary, top: int = 10) -> Ambiguity:
    """Find the types with the most ambiguous senses, and the terms with the most senses."""
    keys, nodes = vocabulary.indexes["term_keys"], vocabulary.indexes["term_nodes"]
    starts_term, starts_sense, shared = _shared(keys, nodes)
    starts = keys.searchsorted(shared)
    rows = spread(starts, keys.searchsorted(shared, "right") - starts)
    rows = rows[starts_sense[rows]]
    _, first, senses = np.unique(keys[rows], return_index=True, return_counts=True)
    terms = []
    for n in np.argsort(-senses, kind="stable")[:top]:
        row = rows[first[n]]
        terms.append(TermAmbiguity(_term_at(vocabulary, keys.item(row), nodes.item(row)), senses.item(n)))
    terms.sort(key=lambda row: (-row.senses, row.term))
    types = _types(vocabulary, nodes[rows], np.ones(len(rows)), top)
    return Ambiguity(int(starts_term.sum()), len(shared), types, tuple(terms))


def ambiguous_terms(vocabulary: Vocabulary, limit: int) -> list[str]:
    """List the terms that have several senses, up to a limit. Those that most concepts and sources have come first."""
    keys, nodes = vocabulary.indexes["term_keys"], vocabulary.indexes["term_nodes"]
    shared = _shared(keys, nodes)[2]
    starts = keys.searchsorted(shared)
    rows = starts[np.argsort(starts - keys.searchsorted(shared, "right"), kind="stable")[:limit]]
    in_order = sorted(rows.tolist(), key=nodes.item)  # each block of concepts is then read once
    terms = {row: _term_at(vocabulary, keys.item(row), nodes.item(row)) for row in in_order}
    return [terms[row] for row in rows.tolist() if term_key(terms[row]) == keys.item(row)]


def in_corpus(vocabulary: Vocabulary, texts: Iterable[str], top: int = 10) -> Ambiguity:
    """Find the most ambiguous types and terms, counting each term as often as the texts mention it."""
    counts = Counter((match.term, match.concepts) for text in texts for match in vocabulary.find(text))
    ambiguous = [(term, senses, count) for (term, senses), count in counts.items() if len(senses) > 1]
    ambiguous.sort(key=lambda row: (-row[2], row[0]))
    nodes = vocabulary.numbering.nodes(sense for _, senses, _ in ambiguous for sense in senses)
    weights = np.array([count for _, senses, count in ambiguous for _ in senses])
    terms = tuple(TermAmbiguity(term, len(senses), count) for term, senses, count in ambiguous[:top])
    mentions = sum(count for _, _, count in ambiguous)
    return Ambiguity(counts.total(), mentions, _types(vocabulary, nodes, weights, top), terms)


def _shared(keys: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Tell which rows of the index start a term and which a sense, and give the keys that have several senses."""
    starts_term = np.append(True, keys[1:] != keys[:-1])[: len(keys)]
    starts_sense = starts_term | np.append(True, nodes[1:] != nodes[:-1])[: len(keys)]
    return starts_term, starts_sense, np.unique(keys[starts_sense & ~starts_term])


def _term_at(vocabulary: Vocabulary, key: int, node: int) -> str:
    """The index holds only keys, so a term is recovered from the names of a concept that bears it."""
    concept = vocabulary.concept_at(node)
    terms = (term_of(name.text) for name in concept.names)
    return next((term for term in terms if term_key(term) == key), concept.name)


def _types(
    vocabulary: Vocabulary, nodes: np.ndarray, weights: np.ndarray, top: int
) -> tuple[TypeAmbiguity, ...]:
    by_set = np.bincount(vocabulary.arrays["type_set_of_node"][nodes], weights).astype(int).tolist()
    cases: Counter[tuple[str, str]] = Counter()
    for types, count in zip(vocabulary.type_sets, by_set, strict=False):
        cases.update({(kind.id, kind.name): count for kind in types if count})
    ranked = sorted(cases.items(), key=lambda item: (-item[1], item[0]))
    return tuple(TypeAmbiguity(*kind, count) for kind, count in ranked[:top])
