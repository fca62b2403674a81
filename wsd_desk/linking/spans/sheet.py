"""Some texts are laid out here as arrays, in which every span of a few words has a cell."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wsd_desk.linking.spans.symbols import Features, NameSymbol, Symbols, gap_features, place_features
from wsd_desk.ragged import offsets
from wsd_desk.records import ConceptId, Span
from wsd_desk.text.short_forms import definition_at, short_form_spans
from wsd_desk.text.tokens import tokenize

MAX_WORDS = 10
"""No longer span is found."""
MARGIN = 3
"""So many blank rows stand between two texts, so that no word's neighbours are another text's."""

_BASE = 0x9E3779B97F4A7C15
_BRACKETS = ("(", ")"), ("[", "]")


def phrase_key(words: Iterable[int]) -> int:
    """Return the key that a sheet gives to the span of some words, from the words' keys."""
    key = 0
    for word in words:
        key = (key * _BASE + word) % 2**64
    return key


def ahead(values: np.ndarray) -> np.ndarray:
    """View an array so that `[row, extra]` is its value at `row + extra`, or zero beyond its end."""
    padded = np.concatenate([values, np.zeros((MAX_WORDS - 1, *values.shape[1:]), values.dtype)])
    return np.moveaxis(sliding_window_view(padded, MAX_WORDS, axis=0), -1, 1)


class Bags(NamedTuple):
    """These are the features of some symbols, as a ragged array. None is without features."""

    features: np.ndarray
    starts: np.ndarray


class Sheet:
    """A sheet has a row for each word. A span's cell is `row * MAX_WORDS + extra`, for its first word's row
    and its number of further words.

    Each row has three symbols: its word, its punctuation, and its place in a name. A cell that spells a name
    has that symbol. `bags` holds their features, the words' first.
    """

    def __init__(self, texts: Sequence[str], symbols: Symbols) -> None:
        self.texts, self._tokens = texts, [tokenize(text) for text in texts]
        sizes = np.array([len(tokens.written) for tokens in self._tokens], np.int64)
        self.firsts: list[int] = (offsets(sizes + MARGIN) + MARGIN).tolist()
        self.rows = self.firsts[-1]
        self.text_of_row = np.repeat(np.arange(-1, len(texts)), [MARGIN, *(sizes + MARGIN)]).clip(0)
        left = np.repeat([0, *self.firsts[1:]], [MARGIN, *(sizes + MARGIN)]) - MARGIN - np.arange(self.rows)
        self.valid = np.arange(MAX_WORDS) < left[:, None]

        written, gaps = self._words()
        numbers = {word: number for number, word in enumerate(dict.fromkeys(written))}
        self.words = list(map(symbols.word, numbers))
        self.word_of_row = np.fromiter(map(numbers.__getitem__, written), np.int32, self.rows)
        self.vectors, self.rarity = symbols.vectors([word.folded for word in self.words])
        self.word_keys = np.array([word.key for word in self.words], np.uint64)[self.word_of_row]
        following = ahead(self.word_keys)
        self.keys = following.copy()
        for extra in range(1, MAX_WORDS):
            self.keys[:, extra] += self.keys[:, extra - 1] * np.uint64(_BASE)

        numbers = {gap: number for number, gap in enumerate(dict.fromkeys(gaps))}
        self.gaps = list(numbers)
        self.gap_of_row = np.fromiter(map(numbers.__getitem__, gaps), np.int64, self.rows)  # before its word
        pairs, pair_of_row = np.unique(
            self.gap_of_row * len(numbers) + np.roll(self.gap_of_row, -1), return_inverse=True
        )
        around = [
            gap_features(*(self.gaps[n] for n in divmod(pair, len(numbers)))) for pair in pairs.tolist()
        ]

        self._written: dict[int, Span] = {}
        self._find_short_forms()
        places, place_of_row = self._find_names(symbols)
        groups: list[list[Features]] = [[word.features for word in self.words], around, places]
        groups.append([name.features for name in self.names])
        bounds, bags = offsets([len(group) for group in groups]), list(chain.from_iterable(groups))
        self.bags = Bags(np.fromiter(chain.from_iterable(bags), np.int32), offsets(list(map(len, bags))))
        self.row_symbols = np.stack([self.word_of_row, pair_of_row + bounds[1], place_of_row + bounds[2]])
        self.name_symbols = self.name_numbers + bounds[3]

    def cell(self, text: int, span: Span) -> int:
        """Return the cell of the words that a span of one text touches, or -1 if they are none or too many."""
        first, after = self.covering(text, span)
        return first * MAX_WORDS + after - first - 1 if 0 < after - first <= MAX_WORDS else -1

    def covering(self, text: int, span: Span) -> tuple[int, int]:
        """Return the first row that a span touches, and the one after the last."""
        tokens, first = self._tokens[text], self.firsts[text]
        return first + bisect_right(tokens.ends, span[0]), first + bisect_left(tokens.starts, span[1])

    def span(self, text: int, cell: int) -> Span:
        """Return a cell's characters, with the signs that belong to a name and the brackets that it opens."""
        if written := self._written.get(cell):
            return written
        row, extra = divmod(cell, MAX_WORDS)
        tokens, first, whole = self._tokens[text], row - self.firsts[text], self.texts[text]
        start, end = tokens.starts[first], tokens.ends[first + extra]
        if whole[end : end + 2] in ("+ ", "+)", "+,", "+."):
            end += 1
        for opening, closing in _BRACKETS if extra else ():
            unclosed = whole.count(opening, start, end) - whole.count(closing, start, end)
            end += unclosed > 0 and whole[end : end + 1] == closing
            start -= unclosed < 0 and whole[start - 1 : start] == opening
        return start, end

    def _words(self) -> tuple[list[str], list[str]]:
        written, gaps = [""] * MARGIN, [""] * MARGIN
        for text, tokens in zip(self.texts, self._tokens, strict=True):
            between = map(slice, [0, *tokens.ends], [*tokens.starts, len(text)])
            written += [*tokens.written, *[""] * MARGIN]
            start = len(gaps)
            gaps += [*map(text.__getitem__, between), *[""] * (MARGIN - 1)]
            gaps[start] = ". "
        return written, gaps

    def _find_short_forms(self) -> None:
        """Note each use of a short form that its text defines, with the cell of its long form."""
        pairs = {}
        for number, text in enumerate(self.texts):
            for span in short_form_spans(text):
                if (cell := self.cell(number, span)) >= 0 and (defined := definition_at(text, span)):
                    first, after = self.covering(number, defined.long_span)
                    first = max(first, after - MAX_WORDS)
                    pairs[cell], self._written[cell] = first * MAX_WORDS + max(after - first - 1, 0), span
        self.short_cells = np.array(sorted(pairs), np.int64)
        self.long_cells = np.array([pairs[cell] for cell in sorted(pairs)], np.int64)

    def _find_names(self, symbols: Symbols) -> tuple[list[Features], np.ndarray]:
        """Note the cells that spell names. Return the features of places in the longest ones, and each row's."""
        numbers: dict[tuple[ConceptId, ...], int] = {}
        found: dict[int, int] = {}
        for number, text in enumerate(self.texts):
            for start, end, _, concepts in symbols.vocabulary.finder.find_all(text):
                if (cell := self.cell(number, (start, end))) >= 0:
                    found.setdefault(cell, numbers.setdefault(concepts, len(numbers)))
                    if not text[end - 1].isalnum():
                        self._written.setdefault(cell, (start, end))
        self.names: list[NameSymbol] = list(map(symbols.name, numbers))
        self.name_cells = np.array(sorted(found), np.int64)
        self.name_numbers = np.array([found[cell] for cell in sorted(found)], np.int64)

        places: dict[tuple[str, tuple[str, ...]], int] = {("outside", ()): 0}
        place_of_row = [0] * self.rows
        longest, free = [], 0
        self.joined = np.zeros(self.rows, bool)
        """This is true of a row whose longest name goes on to the next."""
        for cell in {cell // MAX_WORDS: cell for cell in sorted(found)}.values():
            row, extra = divmod(cell, MAX_WORDS)
            if row >= free:
                free, kinds = row + extra + 1, self.names[found[cell]].kinds
                longest.append(cell)
                if extra:
                    self.joined[row : row + extra] = True
                parts = ("opens", *["continues"] * (extra - 1), "closes") if extra else ("alone",)
                place_of_row[row:free] = [places.setdefault((part, kinds), len(places)) for part in parts]
        self.longest_cells = np.array(longest, np.int64)
        return [place_features(*place) for place in places], np.array(place_of_row, np.int64)
