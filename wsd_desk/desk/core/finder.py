"""A project's mentions are found here: the terms in its scope, with the senses that curators have added."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from wsd_desk import __version__
from wsd_desk.desk.core.hidden import EVERY_TERM, HiddenSenses
from wsd_desk.linking.scope import TermFinder
from wsd_desk.linking.spans import SpanFinder, SpanModel
from wsd_desk.records import Candidate, ConceptId, Document, Mention, Span, overlap
from wsd_desk.vocabulary import Highlights, Vocabulary


@dataclass(frozen=True)
class MentionFinder:
    """This is one way of finding mentions. Without a `vocabulary` it finds none."""

    vocabulary: Vocabulary | None
    highlights: Highlights = field(default_factory=Highlights)
    senses: Mapping[str, tuple[ConceptId, ...]] = field(default_factory=dict)
    terms: frozenset[str] = frozenset()
    """Curators added these, and they are found in any scope."""
    model: SpanModel | None = None
    """This has learned from the gold which spans to mark. It serves in the every-concept scope."""
    hidden: HiddenSenses = field(default_factory=HiddenSenses)

    @cached_property
    def key(self) -> str:
        """Two finders with the same key find the same mentions."""
        fingerprint = self.vocabulary.state if self.vocabulary is not None else ""
        chosen = self.highlights.to_json(), sorted(self.senses.items()), sorted(self.terms)
        hidden = self.hidden.key or ""
        return f"{__version__} {fingerprint} {chosen} {self.model.key if self.model else ''}{hidden}"

    @cached_property
    def narrowing(self) -> str:
        """This names what "every concept" is narrowed to. A finished document is finished for that alone."""
        chosen = self.highlights
        return " ".join(["concepts", *sorted(chosen.groups), *sorted(chosen.types), *sorted(chosen.sources)])

    def changed_terms(self, before: "MentionFinder") -> list[str]:
        """List the terms that were ignored or whose senses changed, if nothing else differs from `before`."""
        ignored = self.highlights.ignored - before.highlights.ignored
        rest = replace(self.highlights, ignored=self.highlights.ignored - ignored)
        hidden = self.hidden.differences(before.hidden)
        if (
            EVERY_TERM in hidden
            or replace(self, highlights=rest, senses=before.senses, hidden=before.hidden) != before
        ):
            return []
        return sorted(ignored | hidden | {term for term, _ in self.senses.items() ^ before.senses.items()})

    def find(self, document: Document) -> list[Mention]:
        if self.vocabulary is None:
            return []
        return list(self._found(document))

    def at(self, document: Document, marks: Sequence[tuple[Span, ...]]) -> list[Mention]:
        """Give the mentions at marks that are fixed, and those of any term that has been added since."""
        if self.vocabulary is None:
            return []
        kept = self._in_scope.mentions_at(document, [spans[0] for spans in marks])
        kept = [mention for mention in kept if mention.term not in self.highlights.ignored]
        added = self._in_scope.added(document) if self.terms else []
        kept += [m for m in added if not any(overlap(m.spans, other.spans) for other in kept)]
        return [self.with_senses(mention) for mention in kept]

    def exact_senses(self, text: str) -> tuple[ConceptId, ...]:
        return self.vocabulary.senses(text) if self.vocabulary is not None else ()

    def own_senses(self, mention: Mention) -> tuple[ConceptId, ...]:
        """Give the vocabulary's senses of a mention's term, within the scope's sources."""
        if mention.origin == "imported":  # its term is its corpus's
            return self.exact_senses(mention.text)
        return tuple(filter(self.in_sources, self.exact_senses(mention.term)))

    def mention_at(self, document: Document, span: Span) -> Mention:
        """Make the mention of any span, with the term that finding it would give."""
        if self.vocabulary is None:
            return Mention(document, (span,), Vocabulary.term(document.text[slice(*span)]), ())
        return self._in_scope.mention_at(document, span)

    def in_sources(self, id_: ConceptId) -> bool:
        """Tell whether a concept has a name from one of the sources that the scope is narrowed to."""
        if not self.highlights.sources or self.vocabulary is None:
            return True
        concept = self.vocabulary.concept(id_)
        return bool(concept and any(name.source in self.highlights.sources for name in concept.names))

    @cached_property
    def _in_scope(self) -> TermFinder:
        assert self.vocabulary is not None
        return TermFinder(self.vocabulary, self.highlights, self.terms)

    @cached_property
    def _found(self) -> Callable[[Document], list[Mention]]:
        """A key press reads its document several times, so the latest are remembered."""
        finder = SpanFinder(self._in_scope, self.model) if self.highlights.every_concept else self._in_scope

        @lru_cache(maxsize=32)
        def find(document: Document, _: str) -> list[Mention]:
            # An entity type is a curator's or a corpus's word. A guess would outlast a correction of the concept.
            found = (replace(m, entity_type="") if m.entity_type else m for m in finder.mentions(document))
            return [self.with_senses(mention) for mention in found]

        return lambda document: find(document, document.id)

    def with_senses(self, mention: Mention) -> Mention:
        """Give a mention the senses that curators have added to its term, and take away those they have hidden."""
        candidates = mention.candidates
        if added := self.senses.get(mention.term):
            candidates = tuple(dict.fromkeys(candidates + added))
        if self.hidden:
            candidates = tuple(self.hidden.stand_ins(mention.term, candidates))
        return mention if candidates == mention.candidates else replace(mention, candidates=candidates)

    def without_hidden(self, term: str, found: list[Candidate]) -> list[Candidate]:
        """Leave out the hidden senses among a linker's candidates. An heir gains their probabilities."""
        if not self.hidden:
            return found
        chances: dict[ConceptId, float] = defaultdict(float)
        for each in found:
            chances[self.hidden.stand_in(term, each.concept)] += each.probability
        listed = {each.concept: each for each in found}
        kept = (
            replace(listed[old], concept=new, probability=chances[new])
            for new, old in self.hidden.stand_ins(term, listed).items()
        )
        return sorted(kept, key=lambda each: -each.probability)
