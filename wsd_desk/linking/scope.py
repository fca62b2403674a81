"""The mentions of a scope are found here, by the vocabulary's names and the terms that curators have added."""

from collections.abc import Collection

from wsd_desk.records import Document, Mention
from wsd_desk.vocabulary import Highlights, Vocabulary


class TermFinder:
    """This finds the spans in scope. Their candidates depend only on the text and the vocabulary."""

    def __init__(
        self, vocabulary: Vocabulary, highlights: Highlights | None = None, terms: Collection[str] = ()
    ) -> None:
        self.vocabulary, self.highlights, self.terms = vocabulary, highlights or Highlights(), terms

    def mentions(self, document: Document) -> list[Mention]:
        """Find a document's mentions, in order and without overlaps."""
        return self.vocabulary.mentions(document, self.highlights)
