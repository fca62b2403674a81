"""Search as you type. The word index gives a short list, and the concepts' own names put it in order."""

from __future__ import annotations

import re
import string
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from wsd_desk.records import Concept
from wsd_desk.text.tokens import fold, words
from wsd_desk.vocabulary.packing import FIELD, ITEM, PART, WORD_BYTES
from wsd_desk.vocabulary.plurals import singular
from wsd_desk.vocabulary.terms import SPELLED, key_of, term_key, term_of

if TYPE_CHECKING:
    from wsd_desk.vocabulary.store import Vocabulary

MAX_QUERY = 500
_MAX_WORDS = 10
_SHORT_LIST = 60
_ABSENT = 255
_SHORTEST_TYPO = 4
_FEW = 5  # with fewer results than this, the query may hold a typo
_EXACT, _OTHER_CASE, _SAME_WORDS, _CONTAINS, _SCATTERED = range(
    5
)  # the last: the words are in different names
_CODE = re.compile(r"\S*\d\S*")


def search(vocabulary: Vocabulary, query: str, limit: int) -> list[Concept]:
    """Ids and codes come first; then exact names, names with the same words, and names that contain them."""
    query = query.strip()[:MAX_QUERY]
    typed = list(dict.fromkeys(words(query)))[:_MAX_WORDS]
    nodes = _by_code(vocabulary, query)
    if typed and limit > 0:
        arrays = vocabulary.arrays
        exact = set(arrays["term_nodes"][arrays.rows("term_keys", term_key(term_of(query)))].tolist())
        forms = [_inflections(word) for word in typed]
        listed = exact.union(_short_list(vocabulary, forms, typed[-1], limit))
        fits = _Order(query, forms, typed[-1]).sort(vocabulary, listed, exact)
        if not nodes and not exact and sum(fit < _SCATTERED for fit, _ in fits) < _FEW:
            forms = [own | _misspellings(vocabulary, word) for word, own in zip(typed, forms, strict=True)]
            listed = set(_short_list(vocabulary, forms, typed[-1], limit))
            near = _Order(query, forms, typed[-1]).sort(vocabulary, listed, exact)
            fits = sorted(fits + near, key=lambda pair: pair[0] == _SCATTERED)
        nodes += [node for _, node in fits]
    return [vocabulary.concept_at(node) for node in list(dict.fromkeys(nodes))[: max(limit, 0)]]


def _by_code(vocabulary: Vocabulary, query: str) -> list[int]:
    codes = [query, query.upper(), query.upper().removeprefix("UMLS:")]
    if _CODE.fullmatch(query) and len(query) > 3:  # a short number is more often part of a name
        codes += [f"{prefix}:{query.upper()}" for prefix in vocabulary.arrays.json("code_prefixes")]
    arrays = vocabulary.arrays
    nodes: list[int] = []
    for code in dict.fromkeys(codes):
        nodes += map(vocabulary.numbering.node, vocabulary.resolve(code))
        nodes += arrays["code_nodes"][arrays.rows("code_keys", key_of(code))].tolist()
    return nodes


def _inflections(word: str) -> set[str]:
    one = singular(word)
    return (
        {word, one, f"{one}s", f"{one}es", f"{one[:-1]}ies"}
        if len(one) > 2
        else {word, SPELLED.get(word, word)}
    )


def _misspellings(vocabulary: Vocabulary, word: str) -> set[str]:
    """The vocabulary's words that are one slip away: a letter dropped, added, changed or swapped."""
    if len(word) < _SHORTEST_TYPO or len(word) > WORD_BYTES or word.isdigit():
        return set()
    splits = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    letters = ["", *string.ascii_lowercase]
    near = {head + letter + tail[cut:] for head, tail in splits for letter in letters for cut in (0, 1)}
    near |= {head + tail[1] + tail[0] + tail[2:] for head, tail in splits if len(tail) > 1}
    ordered = sorted(near)
    return {
        form for form, (start, end) in zip(ordered, _ranges(vocabulary, ordered), strict=True) if start < end
    }


def _ranges(vocabulary: Vocabulary, forms: list[str], *, as_prefix: bool = False) -> list[list[int]]:
    """Where each word's concepts stand in the postings."""
    known, starts = vocabulary.arrays["words"], vocabulary.arrays["word_starts"]
    low = np.array([form.encode() for form in forms], known.dtype)
    high = np.array([word + b"\xff" for word in low], known.dtype) if as_prefix else low
    return np.column_stack(
        [starts[known.searchsorted(low)], starts[known.searchsorted(high, "right")]]
    ).tolist()


def _short_list(vocabulary: Vocabulary, forms: list[set[str]], unfinished: str, limit: int) -> list[int]:
    """The concepts that have every word, those first that may have them all in one short name."""
    postings, weights = (partial(vocabulary.arrays.read, name) for name in ("word_nodes", "word_weights"))
    spans = [_ranges(vocabulary, list(own)) for own in forms]
    spans[-1] += _ranges(vocabulary, [unfinished], as_prefix=True)
    spans.sort(key=lambda ranges: sum(end - start for start, end in ranges))
    nodes = np.concatenate([postings(start, end) for start, end in spans[0]])
    sizes = np.concatenate([weights(start, end) for start, end in spans[0]])
    for ranges in spans[1:]:
        shortest = np.full(len(vocabulary.numbering) if len(nodes) else 0, _ABSENT, np.uint8)
        for start, end in sorted(ranges, key=lambda span: span[0] - span[1]) if len(nodes) else ():
            shortest[postings(start, end)] = weights(start, end)
        sizes = np.maximum(sizes, shortest[nodes])
        nodes, sizes = nodes[sizes < _ABSENT], sizes[sizes < _ABSENT]
    wanted = _SHORT_LIST + limit
    if len(nodes) > 4 * wanted:  # a concept can be listed more than once, so keep some to spare
        near = sizes <= np.bincount(sizes[:: max(1, len(sizes) >> 16)]).cumsum().searchsorted(4 * wanted)
        nodes, sizes = nodes[near], sizes[near]
    best = nodes[sizes.argsort(kind="stable")[: 4 * wanted]]
    return list(dict.fromkeys(best.tolist()))[:wanted]


class _Order:
    """How well a concept's best name fits the query; less is better."""

    def __init__(self, query: str, forms: list[set[str]], unfinished: str) -> None:
        self._query, self._folded, self._forms, self._unfinished = query, fold(query), forms, unfinished
        self._any_form = set().union(*forms)
        self._hint = re.compile("|".join(map(re.escape, sorted(max(forms, key=lambda f: min(map(len, f)))))))

    def sort(self, vocabulary: Vocabulary, nodes: set[int], exact: set[int]) -> list[tuple[int, int]]:
        """Each node after its fit, best first."""
        keyed = sorted((self._key(vocabulary.record(node), node in exact), node) for node in nodes)
        return [(key[0], node) for key, node in keyed]

    def _key(self, record: str, has_term: bool) -> tuple[int, bool, int]:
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
