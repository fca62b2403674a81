"""A mention is linked by its wording: its text, and that text with the document's short forms written out."""

from bisect import bisect_left
from functools import lru_cache
from math import inf
from typing import NamedTuple, Self

from wsd_desk.records import Mention, Span
from wsd_desk.text.short_forms import expanded, short_form_spans
from wsd_desk.vocabulary.terms import cached_term


class Wording(NamedTuple):
    """Mentions with one wording have the same candidates, but for what their documents add."""

    term: str
    written: str
    text: str

    @classmethod
    def of(cls, text: str) -> Self:
        """Return the wording of a string that stands in no document."""
        return cls(cached_term(text), text, text)

    @property
    def terms(self) -> tuple[str, ...]:
        """Gold is remembered under the mention's own term, and under that of the text written out."""
        return (self.term,) if self.text == self.written else (self.term, cached_term(self.text))


def wording_of(mention: Mention) -> Wording:
    text, spans = mention.document.text, mention.spans
    (start, end), (starts, known) = spans[0], _known(text)
    if len(spans) == 1 and starts[bisect_left(starts, start)] >= end:
        return _as_written(mention.term, text[start:end])
    if (wording := known.get(spans)) is None or wording.term != mention.term:
        spelled_out = " ".join([expanded(text, span) for span in spans])
        wording = known[spans] = _worded(mention.term, mention.text, spelled_out)
    return wording


@lru_cache(128)
def _known(text: str) -> tuple[list[float], dict[tuple[Span, ...], Wording]]:
    """Give the starts of a text's short forms, and their wordings, for which the linker and `learned` each ask."""
    return [*(start for start, _ in short_form_spans(text)), inf], {}


@lru_cache(1 << 15)
def _as_written(term: str, written: str) -> Wording:
    if written.isalnum():
        return Wording(term, written, written)
    return _worded(term, written, expanded(written, (0, len(written)), depth=0))


def _worded(term: str, written: str, text: str) -> Wording:
    written = " ".join(written.split())
    return Wording(term, written, text or written)
