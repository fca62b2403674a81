"""This module holds what methods share in explaining a score."""

from collections.abc import Iterable

from wsd_desk.iterables import grouped
from wsd_desk.records import Clue, Clues, Document, Span
from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import tokenize

SHOWN = 12


def summed(title: str, parts: Iterable[Clue], total: float, shown: int = SHOWN) -> Clues:
    """Return the largest parts of a sum, and one last clue that is the sum of the others."""
    ordered = sorted(parts, key=lambda clue: (-abs(clue.value or 0.0), clue.label))
    if len(ordered) > shown + 1:
        others = ordered[shown:]
        ordered[shown:] = [Clue(f"{len(others)} others", sum(clue.value or 0.0 for clue in others))]
    return Clues(title, tuple(ordered), float(total))


def word_spans(document: Document, *, stemmed: bool = False) -> dict[str, tuple[Span, ...]]:
    """Return where each folded word stands in a document or, if `stemmed`, each content word's stem."""
    tokens = tokenize(document.text)
    keys = enumerate(stem_words(tokens.words) if stemmed else tokens.words)
    places = grouped((key, tokens.span(n)) for n, key in keys if not stemmed or is_content(tokens.words[n]))
    return {key: tuple(spans) for key, spans in places.items()}
