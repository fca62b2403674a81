"""This module counts the words beside the names of concepts, by the concepts' semantic types."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.linking import read
from scripts.fit_weights import split
from wsd_desk.background import Background
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.passages import Passage
from wsd_desk.methods.fused.type_contexts import SCALE, TYPE_CONTEXTS, sides
from wsd_desk.records import ConceptId, Document, Mention, Span
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.semantic_groups import GROUP_OF_TYPE

TYPES = sorted(GROUP_OF_TYPE)
_LIMIT = 4 * SCALE
_MIN_CONCEPTS, _MIN_COUNT = 6, 15  # of a key
_GROUP_PRIOR, _TYPE_PRIOR = 20, 30  # counts
Named = tuple[Span, ConceptId, Sequence[str]]
"""This is a name's place in a document, its concept and the concept's types."""


def write(counted: Mapping[str, np.ndarray]) -> None:
    """Store each key's log ratios. Two stems back off to one, and a type to its semantic group."""
    keys = sorted(key for key, row in counted.items() if row.sum() >= _MIN_COUNT)
    groups = np.array([GROUP_OF_TYPE[kind] for kind in TYPES])
    same = (groups[:, None] == groups).astype(float)

    def smoothed(row: np.ndarray, prior: np.ndarray) -> np.ndarray:
        by_group = (same @ row + _GROUP_PRIOR * same @ prior) / (row.sum() + _GROUP_PRIOR)
        return by_group * (row + _TYPE_PRIOR * prior / (same @ prior)) / (same @ row + _TYPE_PRIOR)

    single = [key for key in keys if len(key.split(" ")) == 2]
    usual = np.sum([counted[key] for key in single], 0) + _GROUP_PRIOR
    usual /= usual.sum()
    chances = {key: smoothed(counted[key], usual) for key in single}
    for key in set(keys) - set(single):
        nearer = key.split(" ")[:2] if key.startswith("_") else key.split(" ")[1:]
        chances[key] = smoothed(counted[key], chances[" ".join(nearer)])
    ratios = np.log(np.array([*map(chances.get, keys), usual]) / usual)
    with atomic_write(TYPE_CONTEXTS, overwrite=True) as path:
        np.savez_compressed(
            path,
            keys=np.frombuffer("\n".join(keys).encode(), np.uint8),
            types=TYPES,
            table=np.rint(ratios * SCALE).clip(-_LIMIT, _LIMIT).astype(np.int8),
        )


def counts(data: Path, starter: Vocabulary, background: Background) -> dict[str, np.ndarray]:
    """Count each key by type. A concept counts for the root of its uses, lest one set phrase speak for a type.

    Only names with one sense count, so no ambiguous term's labels do.
    """
    uses: Counter[tuple[str, ConceptId, Sequence[str]]] = Counter()
    for document, names in (*_found(data, starter), *_annotated(data, starter)):
        passage = Passage(background, document.text, 0, len(document.text))
        for span, concept, types in names:
            for keys in sides(*passage.around(passage.place(Mention(document, (span,), "", ())))):
                uses.update((key, concept, types) for key in keys)
    totals = Counter(key for key, _, _ in uses)
    found: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(TYPES), np.float32))
    column = {kind: number for number, kind in enumerate(TYPES)}
    for (key, _, types), times in uses.items():
        if totals[key] >= _MIN_CONCEPTS:
            for kind in types:
                if kind in column:
                    found[key][column[kind]] += times**0.5 / len(types)
    return dict(found)


def _found(data: Path, starter: Vocabulary) -> Iterator[tuple[Document, Iterable[Named]]]:
    types = {concept.id: tuple(kind.id for kind in concept.types) for concept in starter}
    for citation in split.read_citations(data, lambda pmid: not split.is_held_out(pmid)):
        plain = [match for match in starter.find(citation.document.text) if len(match.concepts) == 1]
        yield citation.document, [((m.start, m.end), m.concepts[0], types[m.concepts[0]]) for m in plain]


def _annotated(data: Path, starter: Vocabulary) -> Iterator[tuple[Document, Iterable[Named]]]:
    for each in read(data, split.ODD_PMIDS):
        yield (
            each.document,
            [
                (a.mention.spans[0], a.decision.concepts[0], tuple(s.entity_type for s in a.decision.sources))
                for a in each.answers
                if a.decision.concepts and len(starter.senses(a.mention.text)) < 2
            ],
        )
