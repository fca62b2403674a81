"""Thousands of phrases are looked up in a background's citations with a few array operations."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from wsd_desk.background.index import MAX_PLACES, CitationIndex
from wsd_desk.background.store import Background
from wsd_desk.ragged import run_starts, runs

_TOGETHER = 1 << 16  # places of rarest words, so that the arrays fit the processor's cache


def citations_by_phrase(background: Background, phrases: Sequence[Sequence[str]]) -> dict[int, np.ndarray]:
    """Return the citations that hold each run of folded words, in order, by the number of a phrase that has any."""
    index, lengths = background.index, np.fromiter(map(len, phrases), int, len(phrases))
    assert index is not None
    used = np.arange(lengths.max(initial=1)) < lengths[:, None]
    table = np.full(used.shape, -1, np.int32)
    table[used] = background.word_ids(list(chain.from_iterable(phrases)))
    known = np.flatnonzero(((table >= 0) == used).all(1) & (lengths > 0))
    known = known[table[known].max(1).argsort()]  # phrases with one rarest word read the same places
    work = np.minimum(background.word_counts[table[known].max(1)], MAX_PLACES).cumsum()
    found: dict[int, np.ndarray] = {}
    for some in np.split(known, run_starts(work // _TOGETHER)[1:]):
        rows, citations = _search(index, table[some], lengths[some])
        firsts, citations = run_starts(rows), citations.astype(np.int32)
        parts = (citations[start:end].copy() for start, end in pairwise([*firsts.tolist(), len(rows)]))
        found.update(zip(some[rows[firsts]].tolist(), parts, strict=True))
    return found


def _search(index: CitationIndex, table: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each pair of a row of word ids and a citation that holds them. Words are tried from the rarest on."""
    offsets = np.argsort(-table, 1)[:, : lengths.max(initial=1)]
    offsets = np.where(np.take_along_axis(table, offsets, 1) < 0, offsets[:, :1], offsets)
    words, steps = np.take_along_axis(table, offsets, 1).T.copy(), (offsets - offsets[:, :1]).T.copy()
    places, counts = index.occurrences(words[0])
    rows = np.repeat(np.arange(len(table)), counts)
    for word, step in zip(words[1:], steps[1:], strict=True):
        kept = np.flatnonzero(index.tokens.take(places + step.take(rows), mode="clip") == word.take(rows))
        places, rows = places.take(kept), rows.take(kept)
    citations, places = index.citation_at(places), places - offsets[rows, 0]
    inside = (places >= index.starts[citations]) & (places + lengths[rows] <= index.starts[citations + 1])
    pairs, _ = runs((rows << 32 | citations)[inside])
    return pairs >> 32, pairs & 0xFFFFFFFF
