"""The lexicon remembers which concepts gold gave to each string."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from wsd_desk.records import ConceptId, GoldDocument


class GoldLexicon:
    """This follows gold a document at a time, so that any one document can be left out of an answer."""

    def __init__(self, documents: Iterable[GoldDocument] = ()) -> None:
        self._by_document: dict[str, set[tuple[str, ConceptId]]] = {}
        self._senses: dict[str, Counter[ConceptId]] = defaultdict(Counter)
        for document in documents:
            self.update(document)

    def update(self, gold: GoldDocument) -> None:
        """Take a document's gold in place of what was known of it."""
        self.remove(gold.document.hash)
        pairs = {(label.mention.term, concept) for label in gold.labels for concept in label.concepts}
        self._by_document[gold.document.hash] = pairs
        for term, concept in pairs:
            self._senses[term][concept] += 1

    def remove(self, document: str) -> None:
        """Forget the document that has this hash."""
        for term, concept in self._by_document.pop(document, ()):
            self._senses[term][concept] -= 1

    def senses(self, term: str, without: str = "") -> Mapping[ConceptId, int]:
        """Count the documents in which a term has each sense, but for the one whose hash is `without`."""
        own = Counter(concept for each, concept in self._by_document.get(without, ()) if each == term)
        return self._senses.get(term, Counter()) - own
