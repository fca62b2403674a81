"""Documents are searched by their text, by the concepts that were decided in them, and by notes."""

from functools import cache

from wsd_desk.desk.curating.states import is_sealed, shown_decision
from wsd_desk.desk.desk import DocumentState, MentionState, Show
from wsd_desk.desk.mending.catalogue import Catalogue, has_words
from wsd_desk.records import Mention, Span
from wsd_desk.text.tokens import tokenize, words

FIELDS = "text", "concept", "note"


class DocumentSearch:
    """A search looks in all of `FIELDS`, unless it starts with one, as in `note: unclear`.

    It finds only what the desk's curator may see: gold, their own answers, and notes that are not sealed. It never
    finds a suggestion.
    """

    def __init__(self, catalogue: Catalogue, query: str) -> None:
        field, colon, rest = query.partition(":")
        narrowed = bool(colon) and field.strip().casefold() in FIELDS
        self.fields = (field.strip().casefold(),) if narrowed else FIELDS
        self.query = (rest if narrowed else query).strip()
        self._desk, self._words = catalogue.desk, words(self.query)
        self._is_named = cache(catalogue.matcher(self.query))

    def documents(self, show: Show = "all") -> list[int]:
        """Number the documents that match, in reading order, as of the last refresh. `note:` alone finds any note."""
        desk, found = self._desk, set[int]()
        if not self._words and self.fields != ("note",):
            return desk.lists.document_numbers("", show)
        if "text" in self.fields:
            found.update(desk.lists.document_numbers(self.query, show))
        if "concept" in self.fields:
            concepts = set(filter(self._is_named, desk.by_concept.concepts(desk.curator)))
            found |= desk.by_concept.documents_with(concepts, desk.curator) if concepts else set()
        if "note" in self.fields:
            found.update(number for number, note in desk.by_concept.notes(desk.curator) if self._is_in(note))
        return sorted(found if show == "all" else found.intersection(desk.lists.document_numbers("", show)))

    def hits(self, seen: DocumentState) -> list[Span]:
        """List the places in a document that match, in order: words, and mentions by their concepts or notes."""
        found = {span for state in seen.states.values() if self.finds(state) for span in state.mention.spans}
        if "text" in self.fields and self._words:
            tokens, beginnings = tokenize(seen.document.text), tuple(self._words)
            places = [place for place, word in enumerate(tokens.words) if word.startswith(beginnings)]
            if has_words([tokens.words[place] for place in places], self._words):
                found.update(map(tokens.span, places))
        return sorted(found)

    def places(self, seen: DocumentState) -> list[Mention]:
        """Give the hits as mentions, which have an address and a context."""
        return [Mention(seen.document, (span,), "", ()) for span in self.hits(seen)]

    def finds(self, state: MentionState) -> bool:
        """Tell whether a mention matches by its concept or by a note."""
        desk, decision = self._desk, shown_decision(self._desk, state)
        if "concept" in self.fields and decision and any(map(self._is_named, decision.concepts)):
            return True
        return "note" in self.fields and any(
            self._is_in(note)
            for curator, note in state.written
            if curator == desk.curator or not is_sealed(desk, state)
        )

    def _is_in(self, note: str) -> bool:
        return has_words(words(note), self._words) if self._words else self.fields == ("note",)
