"""A term's labels are counted here. A sense counts once in a document, since annotators keep to their first choice."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

from wsd_desk.iterables import grouped
from wsd_desk.linking.reference import form_of
from wsd_desk.records import ConceptId, Label, Mention, MentionKey

Vote = tuple[str, ConceptId, int]
"""A vote is a label's document, concept and form."""


class SenseTally(NamedTuple):
    """A tally says how often one candidate was chosen for a term, and how often any concept was."""

    documents: int
    formed: int
    """Of those documents, so many have the term in the form of the mention at hand."""
    mentions: int
    total: int
    formed_total: int


class SenseCounts:
    """These are the counts of a term's senses, from which documents can be left out at little cost."""

    def __init__(self, votes: Iterable[Vote]) -> None:
        self._votes = Counter(votes)
        self._documents = Counter(concept for _, concept in {vote[:2] for vote in self._votes})
        self._formed = Counter(vote[1:] for vote in self._votes)
        self._forms = Counter(vote[2] for vote in self._votes)
        self._mentions = Counter(vote[1] for vote in self._votes.elements())

    def __bool__(self) -> bool:
        return bool(self._votes)

    @cached_property
    def _by_document(self) -> dict[str, list[Vote]]:
        return grouped((vote[0], vote) for vote in self._votes.elements())

    def without(self, documents: Collection[str]) -> Self:
        """Return the counts as if some documents had no labels. Nothing more can be left out of the result."""
        if not documents or not (held := self._by_document.keys() & documents):
            return self
        other, gone = copy(self), SenseCounts(vote for each in held for vote in self._by_document[each])
        other._documents, other._mentions = self._documents - gone._documents, self._mentions - gone._mentions
        other._formed, other._forms = self._formed - gone._formed, self._forms - gone._forms
        return other

    def tallies(self, candidates: Sequence[ConceptId], form: int) -> list[SenseTally]:
        totals = self._documents.total(), self._forms[form]
        return [
            SenseTally(self._documents[c], self._formed[c, form], self._mentions[c], *totals)
            for c in candidates
        ]


class TermLabels:
    """These are the labels that a term was fitted on. Nothing is computed until a mention of it is scored."""

    def __init__(self, labels: Sequence[Label] = (), earlier: "TermLabels | None" = None) -> None:
        self.labels = list(labels)
        self._forms: dict[MentionKey, int] = earlier._forms if earlier and labels else {}

    @cached_property
    def _keys(self) -> dict[MentionKey, Label]:
        return {(label.mention.document.hash, label.mention.spans): label for label in self.labels}

    @cached_property
    def by_document(self) -> dict[str, list[Label]]:
        return grouped((key[0], label) for key, label in self._keys.items())

    @cached_property
    def counts(self) -> SenseCounts:
        """A label without concepts counts for a sense that is never a candidate."""
        forms = self._forms
        forms.update((key, form_of(self._keys[key].mention)) for key in self._keys.keys() - forms.keys())
        return SenseCounts(
            [(key[0], c, forms[key]) for key, label in self._keys.items() for c in label.concepts or ("",)]
        )

    def held_out(self, mention: Mention) -> str:
        """Return the hash of the document whose labels a mention must not see: its own, if it has a label."""
        document = mention.document.hash
        return document if (document, mention.spans) in self._keys else ""

    def beside(self, mention: Mention) -> Sequence[Label]:
        """Return the labels in an open mention's own document. A labelled mention gets none."""
        found = self.by_document.get(mention.document.hash, ())
        return found if found and not self.held_out(mention) else ()

    def distinct(self) -> list[Label]:
        """Return the first label of each answer in each document."""
        firsts = []
        for labels in self.by_document.values():
            if len(labels) > 1:
                ordered = sorted(labels, key=lambda label: label.mention.spans, reverse=True)
                labels = list({label.concepts: label for label in ordered}.values())
            firsts += labels
        return firsts
