"""Finding a project's mentions: the vocabulary's terms, with the senses that curators have added to them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from wsd_desk.records import ConceptId, Document, Mention
from wsd_desk.vocabulary import Highlights, Vocabulary


@dataclass(frozen=True)
class MentionFinder:
    """This is one way of finding mentions. Without a `vocabulary` it finds none."""

    vocabulary: Vocabulary | None
    highlights: Highlights
    senses: Mapping[str, tuple[ConceptId, ...]]

    @cached_property
    def key(self) -> str:
        """Two finders with the same key find the same mentions."""
        fingerprint = self.vocabulary.info.fingerprint if self.vocabulary is not None else ""
        return f"{fingerprint} {self.highlights.to_json()} {sorted(self.senses.items())}"

    def changed_terms(self, before: "MentionFinder") -> list[str]:
        """List the terms that were ignored or whose senses changed, if nothing else differs from `before`."""
        ignored = self.highlights.ignored - before.highlights.ignored
        rest = replace(self.highlights, ignored=self.highlights.ignored - ignored)
        if self.vocabulary is not before.vocabulary or rest != before.highlights:
            return []
        return sorted(ignored | {term for term, _ in self.senses.items() ^ before.senses.items()})

    def find(self, document: Document) -> list[Mention]:
        return [self.with_senses(mention) for mention in self._own(document)]

    def with_senses(self, mention: Mention) -> Mention:
        """Add the senses that curators gave its term, and the vocabulary's if it was added without a vocabulary."""
        if mention.origin == "added" and not mention.candidates and self.vocabulary is not None:
            mention = replace(mention, candidates=self.vocabulary.senses(mention.text))
        added = self.senses.get(mention.term)
        return (
            replace(mention, candidates=tuple(dict.fromkeys(mention.candidates + added)))
            if added
            else mention
        )

    def offered(self, mention: Mention) -> tuple[ConceptId, ...]:
        """Leave out of a mention's candidates the senses that curators had to search for or define."""
        mention = mention if mention.origin == "imported" else self.with_senses(mention)
        added = set(self.senses.get(mention.term, ()) if mention.origin != "imported" else ())
        if added and self.vocabulary is not None:
            own = next((m.candidates for m in self._own(mention.document) if m.spans == mention.spans), None)
            added -= set(own or self.vocabulary.senses(mention.text))
        return tuple(id_ for id_ in mention.candidates if id_ not in added)

    def _own(self, document: Document) -> list[Mention]:
        return self.vocabulary.mentions(document, self.highlights) if self.vocabulary is not None else []
