"""The mentions of a scope are found here, by the vocabulary's names and the terms that curators have added."""

from collections.abc import Collection, Iterable

from wsd_desk.records import ConceptId, Document, Mention, Span
from wsd_desk.text.short_forms import long_form
from wsd_desk.vocabulary import Highlights, Vocabulary
from wsd_desk.vocabulary.terms import term_of


class TermFinder:
    """This finds the spans in scope. Their candidates depend only on the text and the vocabulary."""

    def __init__(
        self, vocabulary: Vocabulary, highlights: Highlights | None = None, terms: Collection[str] = ()
    ) -> None:
        self.vocabulary, self.highlights, self.terms = vocabulary, highlights or Highlights(), terms

    def mentions(self, document: Document) -> list[Mention]:
        """Find a document's mentions, in order and without overlaps."""
        return self.vocabulary.mentions(document, self.highlights)

    def added(self, document: Document) -> list[Mention]:
        """Find the mentions of the added terms."""
        return [mention for mention in self.mentions(document) if mention.term in self.terms]

    def mention_at(self, document: Document, span: Span) -> Mention:
        """Make the mention of any span, in scope or not."""
        written, long = document.text[slice(*span)], long_form(document.text, span)
        senses: tuple[ConceptId, ...] = self.vocabulary.senses(written)
        senses += self.vocabulary.senses(long) if long else ()
        return Mention(document, (span,), term_of(written), tuple(dict.fromkeys(senses)))

    def mentions_at(self, document: Document, spans: Iterable[Span]) -> list[Mention]:
        return [self.mention_at(document, span) for span in spans]

    def admits(self, mention: Mention) -> bool:
        """Tell whether a mention that was found in another way is neither ignored nor narrowed away."""
        return mention.term not in self.highlights.ignored
