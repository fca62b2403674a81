"""Every concept of a text is found here, as the project's gold shows that curators mark them."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from wsd_desk.linking.scope import TermFinder
from wsd_desk.linking.spans.model import SpanModel
from wsd_desk.records import Document, Mention, Span


class SpanProposal(NamedTuple):
    """This is a span with the probability that curators would mark it.

    A `certain` one is marked whatever its concept: an added term, or a name where no gold says otherwise.
    """

    mention: Mention
    probability: float
    certain: bool = False


def best_spans(spans: Sequence[Span], probabilities: Sequence[float], threshold: float) -> list[int]:
    """Choose spans without overlaps whose probabilities exceed a threshold by most, and return their positions."""
    order = sorted((n for n, p in enumerate(probabilities) if p >= threshold), key=lambda n: spans[n][::-1])
    ends, gains, before = [spans[n][1] for n in order], [0.0], []
    for n in order:  # weighted interval scheduling
        before.append(bisect_right(ends, spans[n][0]))
        gains.append(max(gains[-1], gains[before[-1]] + probabilities[n] - threshold + 1e-9))
    chosen, at = [], len(order)
    while at:
        if gains[at] > gains[at - 1]:
            chosen.append(order[at - 1])
            at = before[at - 1]
        else:
            at -= 1
    return chosen[::-1]


class SpanFinder:
    """This finds the spans that a model would mark, within the scope of `terms`. With no model, it is `terms`."""

    threshold = 0.3

    def __init__(self, terms: TermFinder, model: SpanModel | None = None) -> None:
        self.terms, self.model = terms, model

    def mentions(self, document: Document) -> list[Mention]:
        """Find a document's mentions, in order and without overlaps."""
        found = self.terms.mentions(document)
        return [m for m in found if m.term not in self.model.unmarked] if self.model else found

    def proposals(self, documents: Sequence[Document], floor: float) -> list[list[SpanProposal]]:
        """List each document's spans whose probability reaches `floor`. They may overlap."""
        return [[SpanProposal(m, 1.0, bool(m.candidates)) for m in self.mentions(each)] for each in documents]
