"""Search runs as the user types. The word index gives a shortlist, and the concepts' own names rank it."""

import re
import string
from collections.abc import Callable
from functools import partial

import numpy as np

from wsd_desk.text.tokens import fold, words
from wsd_desk.vocabulary.arrays import FIELD, ITEM, PART, WORD_BYTES, ArrayFile
from wsd_desk.vocabulary.terms import SPELLED, singular, term_key, term_of

_MAX_WORDS = 10
_SHORTLIST = 60
_ABSENT = 255
_MIN_TYPO_LENGTH = 4
_MIN_RESULTS = 5  # with fewer results than this, the query may hold a typo
# These say how a name fits a query, best first. Scattered words are in different names.
_EXACT, _OTHER_CASE, _SAME_WORDS, _CONTAINS, _SCATTERED = range(5)


def search_names(
    arrays: ArrayFile, record: Callable[[int], str], query: str, limit: int, fuzzy: bool
) -> list[int]:
    """Return nodes with the exact name, then with the same words, then with names that contain them.

    `record` gives a node's packed text. If `fuzzy` is true and little is found, the query may hold a typo.
    """
    typed = list(dict.fromkeys(words(query)))[:_MAX_WORDS]
    if not typed or limit < 1:
        return []
    exact = set(arrays["term_nodes"][arrays.rows("term_keys", term_key(term_of(query)))].tolist())

    def ranked(forms: list[set[str]]) -> list[tuple[int, int]]:
        listed = exact.union(_shortlist(arrays, forms, typed[-1], limit))
        ranker = _NameRanker(query, forms, typed[-1])
        keyed = sorted((ranker.key(record(node), node in exact), node) for node in listed)
        return [(fit, node) for (fit, *_), node in keyed]

    fits = ranked([_inflections(word) for word in typed])
    if fuzzy and not exact and sum(fit < _SCATTERED for fit, _ in fits) < _MIN_RESULTS:
        near = ranked([_inflections(word) | _misspellings(arrays, word) for word in typed])
        fits = sorted(fits + near, key=lambda pair: pair[0] == _SCATTERED)
    return [node for _, node in fits]


def _inflections(word: str) -> set[str]:
    one = singular(word)
    if len(one) > 2:
        return {word, one, f"{one}s", f"{one}es", f"{one[:-1]}ies"}
    return {word, SPELLED.get(word, word)}


def _misspellings(arrays: ArrayFile, word: str) -> set[str]:
    """Return the vocabulary's words that are one edit away: a letter dropped, added, changed or swapped."""
    if len(word) < _MIN_TYPO_LENGTH or len(word) > WORD_BYTES or word.isdigit():
        return set()
    splits = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    letters = ["", *string.ascii_lowercase]
    near = {head + letter + tail[cut:] for head, tail in splits for letter in letters for cut in (0, 1)}
    near |= {head + tail[1] + tail[0] + tail[2:] for head, tail in splits if len(tail) > 1}
    ordered = sorted(near)
    return {form for form, (start, end) in zip(ordered, _ranges(arrays, ordered), strict=True) if start < end}


def _ranges(arrays: ArrayFile, forms: list[str], *, as_prefix: bool = False) -> list[list[int]]:
    """Find where each word's concepts stand in the postings."""
    known, starts = arrays["words"], arrays["word_starts"]
    low = np.array([form.encode() for form in forms], known.dtype)
    high = np.array([word + b"\xff" for word in low], known.dtype) if as_prefix else low
    rows = np.column_stack([known.searchsorted(low), known.searchsorted(high, "right")])
    return starts[rows].tolist()


def _shortlist(arrays: ArrayFile, forms: list[set[str]], unfinished: str, limit: int) -> list[int]:
    """Return the concepts that have every word, those first that may have them all in one short name."""
    postings, weights = (partial(arrays.read, name) for name in ("word_nodes", "word_weights"))
    spans = [_ranges(arrays, list(own)) for own in forms]
    spans[-1] += _ranges(arrays, [unfinished], as_prefix=True)
    spans.sort(key=lambda ranges: sum(end - start for start, end in ranges))
    nodes = np.concatenate([postings(start, end) for start, end in spans[0]])
    sizes = np.concatenate([weights(start, end) for start, end in spans[0]])
    for ranges in spans[1:]:
        shortest = np.full(len(arrays["id_keys"]) if len(nodes) else 0, _ABSENT, np.uint8)
        for start, end in sorted(ranges, key=lambda span: span[0] - span[1]) if len(nodes) else ():
            shortest[postings(start, end)] = weights(start, end)
        sizes = np.maximum(sizes, shortest[nodes])
        nodes, sizes = nodes[sizes < _ABSENT], sizes[sizes < _ABSENT]
    wanted = _SHORTLIST + limit
    if len(nodes) > 4 * wanted:  # a concept can be listed more than once, so keep some to spare
        near = sizes <= np.bincount(sizes[:: max(1, len(sizes) >> 16)]).cumsum().searchsorted(4 * wanted)
        nodes, sizes = nodes[near], sizes[near]
    best = nodes[sizes.argsort(kind="stable")[: 4 * wanted]]
    return list(dict.fromkeys(best.tolist()))[:wanted]


class _NameRanker:
    """This ranks concepts by how well their best name fits the query."""

    def __init__(self, query: str, forms: list[set[str]], unfinished: str) -> None:
        self._query, self._folded, self._forms, self._unfinished = query, fold(query), forms, unfinished
        self._any_form = set().union(*forms)
        self._hint = re.compile("|".join(map(re.escape, sorted(max(forms, key=lambda f: min(map(len, f)))))))

    def key(self, record: str, has_term: bool) -> tuple[int, bool, int]:
        """Return what a concept is sorted by, which is first of all its fit."""
        best = (_SAME_WORDS if has_term else _SCATTERED, True, 1 << 20)
        for position, item in enumerate(record.partition(PART)[0].split(ITEM)):
            name = item.partition(FIELD)[0]
            if (best[0] >= _CONTAINS or len(name) <= len(self._query) + 8) and self._hint.search(fold(name)):
                fit = self._fit(name)
                # Among names that merely contain the words, brevity counts as well as being the preferred one.
                best = min(best, (fit, position > 0 and fit < _CONTAINS, len(name) + (16 if position else 0)))
        return best

    def _fit(self, name: str) -> int:
        if fold(name) == self._folded:  # case tells short forms apart, and nothing else
            return _EXACT if term_of(name) == term_of(self._query) else _OTHER_CASE
        own = set(words(name))
        if any(own.isdisjoint(forms) for forms in self._forms[:-1]):
            return _SCATTERED
        if not own.isdisjoint(self._forms[-1]):
            return _SAME_WORDS if own <= self._any_form else _CONTAINS
        return _CONTAINS if any(word.startswith(self._unfinished) for word in own) else _SCATTERED
