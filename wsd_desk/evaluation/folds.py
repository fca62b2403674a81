"""Gold is split here by document, across terms, for whatever learns from more than one term."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from wsd_desk.evaluation.gold import digest, group_of
from wsd_desk.iterables import grouped
from wsd_desk.methods.taught import TaughtMethods
from wsd_desk.records import Answer, GoldDocument, Label


class Fold(NamedTuple):
    """A fold has the documents that are scored, and the methods that the other gold has taught."""

    tested: Sequence[GoldDocument]
    taught: TaughtMethods


@dataclass(frozen=True)
class GoldSet:
    """A gold set is documents in an order of their own. Its fingerprint changes with all that they can teach."""

    documents: tuple[GoldDocument, ...]
    fingerprint: str

    @classmethod
    def of(cls, documents: Iterable[GoldDocument]) -> Self:
        ordered = tuple(sorted(documents, key=lambda each: each.document.hash))
        return cls(ordered, digest(map(_described, ordered)))

    def split(self, folds: int, seed: int) -> list[tuple[list[GoldDocument], list[GoldDocument]]]:
        """Return each fold's tested and training documents. The texts of one PMID stay together.

        The finished documents are dealt first, so that each fold has its share of them.
        """
        groups = grouped((group_of(each.document), each) for each in self.documents)

        def place(group: str) -> tuple[bool, str]:
            return not any(each.finished for each in groups[group]), digest([str(seed), group])

        dealt = {group: number % folds for number, group in enumerate(sorted(groups, key=place))}
        fold_of = [(dealt[group_of(each.document)], each) for each in self.documents]
        return [
            (tested, [each for number, each in fold_of if number != fold])
            for fold, tested in sorted(grouped(fold_of).items())
        ]


def as_documents(answers: Iterable[Answer]) -> list[GoldDocument]:
    """Gather answers that are in no project by their documents, of which none is finished."""
    labels = grouped(
        (a.mention.document, Label(a.mention, a.decision.concepts, a.decision.outcome == "all"))
        for a in answers
    )
    return [GoldDocument(document, tuple(own)) for document, own in labels.items()]


def _described(gold: GoldDocument) -> str:
    labels = sorted(
        (x.mention.spans, x.mention.term, x.mention.entity_type, x.concepts, x.composite) for x in gold.labels
    )
    rejected = sorted(mention.spans for mention in gold.rejected)
    return repr((gold.document.hash, gold.document.id, gold.finished, labels, rejected))
