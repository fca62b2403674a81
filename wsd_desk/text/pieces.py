"""A very long text is read in pieces, so that neither memory nor the work for one mention grows with it."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from wsd_desk.records import Span

MAX_PIECE = 50_000  # characters


def pieces(text: str) -> Iterator[Span]:
    """Cut a very long text at the ends of paragraphs or sentences."""
    start = 0
    while len(text) - start > MAX_PIECE:
        window = start + MAX_PIECE // 2, start + MAX_PIECE
        ends = (text.rfind(mark, *window) + len(mark) for mark in ("\n\n", ". ", " "))
        end = next((end for end in ends if end > window[0]), window[1])
        yield start, end
        start = end
    yield start, len(text)


def piece_at(text: str, offset: int) -> str:
    """Return the piece of a text that holds an offset."""
    if len(text) <= MAX_PIECE:
        return text
    starts, texts = _cut(text)
    return texts[bisect_right(starts, offset) - 1]


@lru_cache(maxsize=4)
def _cut(text: str) -> tuple[list[int], list[str]]:
    spans = list(pieces(text))
    return [start for start, _ in spans], [text[start:end] for start, end in spans]
