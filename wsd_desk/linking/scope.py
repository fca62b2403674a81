"""The mentions of a scope are found here, by the vocabulary's names and the terms that curators have added."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import lru_cache

from wsd_desk.records import ConceptId, Document, Mention, Span
from wsd_desk.text.non_terms import NonTerms
from wsd_desk.text.short_forms import long_form, short_form_spans
from wsd_desk.vocabulary import Highlights, Vocabulary
from wsd_desk.vocabulary.about import STARTER_SOURCE
from wsd_desk.vocabulary.highlights import in_label
from wsd_desk.vocabulary.term_list import ListedTerms, Place
from wsd_desk.vocabulary.terms import cached_term

_MAX_CACHED = 100_000


class TermFinder:
    """This finds the spans in scope. Their candidates depend only on the text and the vocabulary.

    The longest name wins, in scope or not, so "cold" is no mention in "common cold". A term that is in scope only
    because it was added gives way to nothing but a longer mention.
    """

    def __init__(
        self, vocabulary: Vocabulary, highlights: Highlights | None = None, terms: Collection[str] = ()
    ) -> None:
        self.vocabulary, self.terms = vocabulary, terms
        self.highlights = (highlights or Highlights()).normalised()
        self._wanted = ListedTerms(highlights.wanted if highlights else ())
        self._added = ListedTerms(terms)
        self._senses = lru_cache(maxsize=_MAX_CACHED)(self._senses_in_sources)
        self._in_scope = lru_cache(maxsize=_MAX_CACHED)(self._is_in_scope)

    def mentions(self, document: Document) -> list[Mention]:
        """Find a document's mentions, in order and without overlaps."""
        text = document.text
        places = [match[:3] for match in self.vocabulary.find(text)]
        short, added = self._short_forms(text), self._added_places(text)
        if (
            more := self._wanted.find_all(text)
            + short
            + [place for place in added if self._in_scope(place[2])]
        ):
            places = _longest(places + more)
        defined = {place[:2] for place in short if self._admits_short_form(text, place)} if short else set()
        kept = [
            (start, end, term)
            for start, end, term in places
            if (start, end) in defined or (self._in_scope(term) and not in_label(text, start, end))
        ]
        if added := [place for place in added if not self._in_scope(place[2])]:
            kept = _longest(added + kept)
        return [self._mention(document, *place) for place in kept]

    def added(self, document: Document) -> list[Mention]:
        """Find the mentions of the added terms alone."""
        return [self._mention(document, *place) for place in _longest(self._added_places(document.text))]

    def mention_at(self, document: Document, span: Span) -> Mention:
        """Make the mention of any span, in scope or not."""
        text = document.text
        written = text[span[0] : span[1]]
        term = cached_term(written)
        if not self._senses(term) and (
            written.isupper() or "\n" in written
        ):  # only its context tells its term
            found = self.vocabulary.find(text)
            at = bisect_left(found, span)
            term = found[at].term if at < len(found) and found[at][:2] == span else term
        return self._mention(document, *span, term)

    def mentions_at(self, document: Document, spans: Iterable[Span]) -> list[Mention]:
        return [self.mention_at(document, span) for span in spans]

    def admits(self, mention: Mention) -> bool:
        """Tell whether a mention that was found in another way is neither ignored nor narrowed away."""
        if mention.term in self.highlights.ignored:
            return False
        return mention.term in self._added.terms or self._is_within_narrowing(mention.candidates)

    def candidates(self, term: str) -> tuple[ConceptId, ...]:
        """Return the senses that a term's mentions get, or none if the term is not in scope."""
        is_added = term in self._added.terms and term not in self.highlights.ignored
        return self._senses(term) if is_added or self._in_scope(term) else ()

    def _mention(self, document: Document, start: int, end: int, term: str) -> Mention:
        return Mention(
            document, ((start, end),), term, self._candidates_at(document.text, (start, end, term))
        )

    def _candidates_at(self, text: str, place: Place) -> tuple[ConceptId, ...]:
        senses = self._senses(place[2])
        if long := long_form(text, place[:2]):
            return tuple(dict.fromkeys(senses + self._senses(cached_term(long))))
        return senses

    def _added_places(self, text: str) -> list[Place]:
        return [place for place in self._added.find_all(text) if place[2] not in self.highlights.ignored]

    def _short_forms(self, text: str) -> list[Place]:
        spans, non_terms = short_form_spans(text), NonTerms(text)
        return [(*span, cached_term(text[span[0] : span[1]])) for span in spans if span not in non_terms]

    def _admits_short_form(self, text: str, place: Place) -> bool:
        if self.highlights.wanted or place[2] in self.highlights.ignored:
            return False
        return not self.highlights.is_narrowed or self._is_within_narrowing(self._candidates_at(text, place))

    def _is_within_narrowing(self, candidates: tuple[ConceptId, ...]) -> bool:
        if not self.highlights.is_narrowed:
            return True
        return any(map(self.highlights.takes, self.vocabulary.concepts(candidates).values()))

    def _senses_in_sources(self, term: str) -> tuple[ConceptId, ...]:
        if not (sources := self.highlights.sources):
            return self.vocabulary.bearers(term)
        return tuple(sorted({id_ for id_, source, _ in self.vocabulary.named(term) if source in sources}))

    def _is_in_scope(self, term: str) -> bool:
        chosen, senses = self.highlights, self._senses(term)
        if term in chosen.ignored:
            return False
        if chosen.wanted:
            return term in chosen.wanted and (
                not self.vocabulary.named(term) or self._is_within_narrowing(senses)
            )
        if len(senses) < (1 if chosen.every_concept else 2) or not self._is_within_narrowing(senses):
            return False
        if chosen.every_concept or any(
            source == STARTER_SOURCE for _, source, _ in self.vocabulary.named(term)
        ):
            return True
        return chosen.is_worth_deciding(term, list(self.vocabulary.concepts(senses).values()))


def _longest(places: list[Place]) -> list[Place]:
    """Keep, from left to right, the longest place that overlaps none before. Of equals, the first is kept."""
    kept, free = [], 0
    for place in sorted(places, key=lambda place: (place[0], -place[1])):
        if place[0] >= free:
            kept.append(place)
            free = place[1]
    return kept
