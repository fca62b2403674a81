"""A mention is linked by its wording: its text, and that text with the document's short forms written out."""

from functools import lru_cache
from typing import NamedTuple, Self

from wsd_desk.records import Mention, Span
from wsd_desk.text.short_forms import expanded, short_forms_in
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
    text, spans, known = mention.document.text, mention.spans, _known(mention.document.text)
    if (wording := known.get(spans)) is None or wording.term != mention.term:
        if len(spans) == 1 and not short_forms_in(text, spans[0]):
            wording = _as_written(mention.term, mention.text)
        else:
            wording = _worded(mention.term, mention.text, " ".join([expanded(text, span) for span in spans]))
        known[spans] = wording
    return wording


@lru_cache(128)
def _known(text: str) -> dict[tuple[Span, ...], Wording]:
    """The linker and `learned` each ask for the wordings of the latest texts."""
    return {}


@lru_cache(1 << 15)
def _as_written(term: str, written: str) -> Wording:
    return _worded(term, written, expanded(written, (0, len(written)), depth=0))


def _worded(term: str, written: str, text: str) -> Wording:
    written = " ".join(written.split())
    return Wording(term, written, text or written)
