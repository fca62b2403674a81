"""Every concept of a text is found here, as the project's gold shows that curators mark them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from wsd_desk.iterables import grouped
from wsd_desk.linking.scope import TermFinder
from wsd_desk.linking.spans.entity_types import meaning
from wsd_desk.linking.spans.model import SpanModel
from wsd_desk.linking.spans.sheet import MAX_WORDS, Sheet
from wsd_desk.records import Document, Mention, Span
from wsd_desk.text.pieces import pieces

_SHOWN = 0.3  # a curator removes a mark with fewer keys than it takes to add one
_PLAIN_THRESHOLD, _LEAST_THRESHOLD = 0.3, 0.15
_HOPELESS = 0.01
_SHEET = 50_000  # characters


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
    """This finds the spans that a model would mark, within the scope of `terms`. With no model, it is `terms`.

    Whatever the model says, an ignored term is not marked and an added one is. Several threads may use it.
    """

    def __init__(self, terms: TermFinder, model: SpanModel | None = None) -> None:
        self.terms, self.model = terms, model
        self.threshold = max(model.expected_f1 / 2, _LEAST_THRESHOLD) if model else _PLAIN_THRESHOLD
        """To mark what is right with at least this probability, span and concept, should give the best F1."""
        self._entity_type = lru_cache(1 << 16)(
            lambda text: model.types.entity_type(text, model.symbols) if model else ""
        )
        self._dictionary = terms
        if model and not model.lessons:
            ignored = terms.highlights.ignored | set(model.rejected).difference(terms.terms)
            highlights = replace(terms.highlights, ignored=ignored)
            self._dictionary = TermFinder(terms.vocabulary, highlights, {*terms.terms, *model.marked})

    def mentions(self, document: Document) -> list[Mention]:
        """Find a document's mentions, in order and without overlaps."""
        (found,) = self.proposals([document], _SHOWN)
        chosen = best_spans(
            [each.mention.spans[0] for each in found], [each.probability for each in found], _SHOWN
        )
        return [found[n].mention for n in chosen]

    def proposals(self, documents: Sequence[Document], floor: float) -> list[list[SpanProposal]]:
        """List each document's spans whose probability reaches `floor`. They may overlap."""
        if not (self.model and self.model.lessons):
            return [self._by_dictionary(document) for document in documents]
        found: list[list[SpanProposal]] = [[] for _ in documents]
        for number, span, probability in self._likely(documents, floor):
            if self.terms.admits(mention := self.terms.mention_at(documents[number], span)):
                found[number].append(SpanProposal(self._typed(mention), probability))
        return list(map(self._with_added, documents, found)) if self.terms.terms else found

    def _by_dictionary(self, document: Document) -> list[SpanProposal]:
        mentions, taught = self._dictionary.mentions(document), self._dictionary.terms
        if self.model:
            mentions = [self._typed(mention) for mention in mentions if self.terms.admits(mention)]
        return [SpanProposal(m, 1.0, bool(m.candidates) or m.term in taught) for m in mentions]

    def _likely(self, documents: Sequence[Document], floor: float) -> Iterator[tuple[int, Span, float]]:
        """Yield the number of a document, a span in it, and that span's probability."""
        model = self.model
        assert model and model.lessons and model.scorer
        parts = [
            (n, start, each.text[start:end])
            for n, each in enumerate(documents)
            for start, end in pieces(each.text)
        ]
        sheets = accumulate(len(text) for _, _, text in parts)
        for group in grouped((end // _SHEET, part) for end, part in zip(sheets, parts, strict=True)).values():
            sheet = Sheet([text for _, _, text in group], model.symbols)
            spans = model.lessons.described(sheet)
            probabilities = model.scorer.probabilities(spans)
            likely = probabilities >= max(floor, _HOPELESS)
            cells = spans.cells[likely]
            texts = sheet.text_of_row[cells // MAX_WORDS].tolist()
            for text, cell, probability in zip(
                texts, cells.tolist(), probabilities[likely].tolist(), strict=True
            ):
                (number, offset, _), (start, end) = group[text], sheet.span(text, cell)
                yield number, (offset + start, offset + end), probability

    def _with_added(self, document: Document, found: list[SpanProposal]) -> list[SpanProposal]:
        """An added term gives way only to a longer span around it that is likely to be marked."""
        added = self.terms.added(document)  # these are in order, and do not overlap
        starts, ends = [each.start for each in added], [each.end for each in added]
        touched = [
            range(bisect_right(ends, each.mention.start), bisect_left(starts, each.mention.end))
            for each in found
        ]
        beaten = {
            n
            for each, rivals in zip(found, touched, strict=True)
            for n in rivals
            if each.probability > 0.5 and _holds(each.mention, added[n])
        }
        return [
            *(each for each, rivals in zip(found, touched, strict=True) if beaten.issuperset(rivals)),
            *(SpanProposal(self._typed(each), 1.0, True) for n, each in enumerate(added) if n not in beaten),
        ]

    def _typed(self, mention: Mention) -> Mention:
        if not (self.model and self.model.types.votes):
            return mention
        kind = self._entity_type(meaning(mention))
        return Mention(mention.document, mention.spans, mention.term, mention.candidates, entity_type=kind)


def _holds(longer: Mention, shorter: Mention) -> bool:
    return longer.start <= shorter.start and shorter.end <= longer.end and longer.spans != shorter.spans
