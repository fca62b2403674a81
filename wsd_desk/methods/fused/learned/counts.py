"""A term's labels are counted here. A sense counts once in a document, since annotators keep to their first choice."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from wsd_desk.iterables import grouped
from wsd_desk.linking.reference import form_of
from wsd_desk.records import ConceptId, Label, Mention, MentionKey

Vote = tuple[str, ConceptId, int]
"""A vote is a label's document, concept and form."""
_DOCUMENTS, _MENTIONS = -1, -2  # these are counted beside the forms, which are never negative
_TOTAL = None, _DOCUMENTS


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
        self._by_document: dict[str, list[tuple[ConceptId, int]]] = {}
        for document, concept, form in votes:
            self._by_document.setdefault(document, []).append((concept, form))
        self._counts = _counted(self._by_document.values())

    def __bool__(self) -> bool:
        return bool(self._by_document)

    def tallies(
        self, candidates: Sequence[ConceptId], form: int, without: Collection[str] = ()
    ) -> list[SenseTally]:
        """Count each candidate as if the documents `without` had no labels."""
        get, by_document = self._counts.get, self._by_document
        held = [by_document[each] for each in by_document.keys() & without] if without else ()
        gone = (_counted(held) if held else {}).get
        total = get(_TOTAL, 0) - gone(_TOTAL, 0)
        formed = get((None, form), 0) - gone((None, form), 0)
        return [
            SenseTally(
                get((c, _DOCUMENTS), 0) - gone((c, _DOCUMENTS), 0),
                get((c, form), 0) - gone((c, form), 0),
                get((c, _MENTIONS), 0) - gone((c, _MENTIONS), 0),
                total,
                formed,
            )
            for c in candidates
        ]


def _counted(documents: Iterable[list[tuple[ConceptId, int]]]) -> dict[tuple[ConceptId | None, int], int]:
    """Count each concept's documents, mentions, and documents by form. Under None are the sums over concepts."""
    counts: dict[tuple[ConceptId | None, int], int] = {}
    for votes in documents:
        for concept, _ in votes:
            counts[concept, _MENTIONS] = counts.get((concept, _MENTIONS), 0) + 1
        for concept, kind in {*votes, *[(concept, _DOCUMENTS) for concept, _ in votes]}:
            counts[concept, kind] = counts.get((concept, kind), 0) + 1
            counts[None, kind] = counts.get((None, kind), 0) + 1
    return counts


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

    @cached_property
    def distinct(self) -> list[Label]:
        """These are the first labels of each answer in each document."""
        firsts = []
        for labels in self.by_document.values():
            if len(labels) > 1:
                ordered = sorted(labels, key=lambda label: label.mention.spans, reverse=True)
                labels = list({label.concepts: label for label in ordered}.values())
            firsts += labels
        return firsts
