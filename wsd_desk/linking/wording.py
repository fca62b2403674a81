"""A mention is linked by its wording: its text, and that text with the document's short forms written out."""

from functools import lru_cache
from typing import NamedTuple, Self

from wsd_desk.records import Mention
from wsd_desk.text.short_forms import expanded
from wsd_desk.vocabulary.terms import term_of

cached_term = lru_cache(1 << 15)(term_of)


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
    written = " ".join(mention.text.split())
    text = " ".join([expanded(mention.document.text, span) for span in mention.spans])
    return Wording(mention.term, written, text or written)
