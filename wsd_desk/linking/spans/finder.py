"""Every concept of a text is found here, as the project's gold shows that curators mark them."""

from wsd_desk.linking.scope import TermFinder
from wsd_desk.linking.spans.model import SpanModel
from wsd_desk.records import Document, Mention


class SpanFinder:
    """This finds the spans that a model would mark, within the scope of `terms`. With no model, it is `terms`."""

    def __init__(self, terms: TermFinder, model: SpanModel | None = None) -> None:
        self.terms, self.model = terms, model

    def mentions(self, document: Document) -> list[Mention]:
        """Find a document's mentions, in order and without overlaps."""
        found = self.terms.mentions(document)
        return [m for m in found if m.term not in self.model.unmarked] if self.model else found
