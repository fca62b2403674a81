"""A mention is linked by its wording: its text, and that text with the document's short forms written out."""

from functools import lru_cache
from typing import NamedTuple, Self

from wsd_desk.records import Mention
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
    text, spans = mention.document.text, mention.spans
    if len(spans) == 1 and not short_forms_in(text, span := spans[0]):
        return _as_written(mention.term, text[span[0] : span[1]])
    return _worded(mention.term, mention.text, " ".join([expanded(text, span) for span in spans]))


@lru_cache(1 << 15)
def _as_written(term: str, written: str) -> Wording:
    return _worded(term, written, expanded(written, (0, len(written)), depth=0))


def _worded(term: str, written: str, text: str) -> Wording:
    written = " ".join(written.split())
    return Wording(term, written, text or written)
