"""A method's answers are judged against the gold here, and each error is sorted."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import nan
from typing import NamedTuple

import numpy as np

from wsd_desk.evaluation.attributes import how_decided
from wsd_desk.evaluation.folds import Fold
from wsd_desk.evaluation.gold import group_of
from wsd_desk.evaluation.linking.results import LINK, LinkError
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.term_outcomes import TOP, chance_within, first_right
from wsd_desk.formats.identifiers import normalised, parts_of
from wsd_desk.iterables import grouped
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Answer, ConceptId, Decision, Document, Mention, Span, overlap

UNTYPED = "no type"


class SpanAnswer(NamedTuple):
    """This is what a method says of one span. Several `concepts` are a composite unless `tied`, and none is `none`."""

    spans: tuple[Span, ...]
    concepts: tuple[ConceptId, ...]
    order: Mapping[ConceptId, float]
    """All that was on offer has a value here, which is higher for the better."""
    score: float = nan
    own: bool = True
    entity_type: str = ""
    tied: bool = False


Answered = Mapping[str, Sequence[SpanAnswer]]
"""These are a method's answers in each document, by its hash."""


class _Verdict(NamedTuple):
    """These are the fields of `LINK` that say how an answer fared."""

    credit: float
    near_top: float
    error: str


class _Text(NamedTuple):
    document: Document
    number: int
    finished: bool
    answers: list[Answer]
    slices: list[tuple[str, ...]]
    """Each answer has a value for each of `LINK_SLICES`."""
    seen: Container[str]
    """The training gold of its fold has these terms."""


class Judge:
    """A judge holds the gold of the documents that the folds test, but for those with a PMID in `left_out`.

    A mark without gold may be an open mention. If that is served blind, its concept is not kept.
    """

    def __init__(
        self,
        folds: Sequence[Fold],
        answers: Iterable[Answer],
        knowledge: Knowledge,
        left_out: Container[str],
        is_blind: Callable[[Mention], bool],
    ) -> None:
        self._term, self._concept = cache(knowledge.vocabulary.term), cache(knowledge.concept)
        self._is_blind = is_blind
        by_document = grouped((answer.mention.document.hash, answer) for answer in answers)
        tested = [each for fold in folds for each in fold.tested if each.document.id not in left_out]
        numbers = {group: n for n, group in enumerate(sorted({group_of(each.document) for each in tested}))}
        self.documents = len(numbers)
        self.finished = len({group_of(each.document) for each in tested if each.finished})
        self.left_out = sum(
            len(own) for own in by_document.values() if own[0].mention.document.id in left_out
        )
        texts = []
        training = {each.document: each.labels for fold in folds for each in fold.taught.gold}
        strings = {key: {self._term(x.mention.text) for x in labels} for key, labels in training.items()}
        for fold in folds:
            seen = set[str]().union(*(strings[each.document] for each in fold.taught.gold))
            taught = {concept for each in fold.taught.gold for x in each.labels for concept in x.concepts}
            for each in (each for each in fold.tested if each.document.id not in left_out):
                own = sorted(by_document.get(each.document.hash, ()), key=lambda answer: answer.mention.spans)
                slices = [self._slices(answer, seen, taught) for answer in own]
                texts.append(
                    _Text(each.document, numbers[group_of(each.document)], each.finished, own, slices, seen)
                )
        self._texts = sorted(texts, key=lambda text: (text.number, text.document.hash))
        mentions, senses = (
            [a.mention for text in texts for a in text.answers],
            cache(knowledge.vocabulary.senses),
        )
        listing = (
            m for m in mentions if m.origin == "imported" and len(m.candidates) > 1 and not self.finished
        )
        self.own_lists = 2 * sum(set(m.candidates) != set(senses(m.text)) for m in listing) > len(mentions)
        """The gold is a benchmark if it has no finished document, and most of its mentions brought their own lists."""

    def given(self, answered: Answered) -> np.ndarray:
        """Judge the answers for the gold's own spans."""
        rows = []
        for text in self._texts:
            said = {each.spans: each for each in answered[text.document.hash]}
            for answer, slices in zip(text.answers, text.slices, strict=True):
                own = said.get(answer.mention.spans)
                if own:
                    verdict = self._verdict(answer.decision, own, whole=False)
                else:  # to leave a span unlinked is to say that it has no concept
                    verdict = (
                        _Verdict(0, 0, LinkError.MISSED) if answer.decision.concepts else _Verdict(1, 1, "")
                    )
                rows.append((*_row(text, answer, own, verdict), "", *slices))
        return np.array(rows, LINK)

    def chosen(self, choice: Evaluation, method: str) -> np.ndarray:
        """Take each choice among a benchmark's own candidates as the answer for its span."""
        fared = choice.outcomes[method][["credit", "near_top", "score", "predicted"]].tolist()
        rows, outcomes = [], {a.mention.key: each for a, each in zip(choice.answers, fared, strict=True)}
        for text in self._texts:
            for answer, slices in zip(text.answers, text.slices, strict=True):
                mention = answer.mention
                if (outcome := outcomes.get(mention.key)) is None:
                    own = SpanAnswer(
                        mention.spans, mention.candidates, dict.fromkeys(mention.candidates, 0), tied=True
                    )
                    verdict = self._verdict(answer.decision, own, whole=False)
                else:
                    credit, near_top, score, first = outcome
                    own = SpanAnswer(
                        mention.spans, (first,) if first else mention.candidates, {}, score, bool(first)
                    )
                    verdict = _Verdict(credit, near_top, "" if credit == 1 else LinkError.WRONG_CHOICE)
                rows.append((*_row(text, answer, own, verdict), "", *slices))
        return np.array(rows, LINK)

    def found(self, answered: Answered) -> np.ndarray:
        """Judge the marks in the finished documents."""
        texts = (text for text in self._texts if text.finished)
        rows = np.array(
            [row for text in texts for row in self._marks(text, answered[text.document.hash])], LINK
        )
        return rows[np.argsort(~rows["is_gold"], kind="stable")]

    def _marks(self, text: _Text, marks: Sequence[SpanAnswer]) -> Iterator[tuple[object, ...]]:
        """A wrong span is one error, which is its gold's. The mark has a row too, since it lowers precision."""
        said, spans = {each.spans: each for each in marks}, {answer.mention.spans for answer in text.answers}
        strays = [Mention(text.document, at, "", ()) for at in sorted(said.keys() - spans)]
        strays = [replace(mark, term=self._term(mark.text)) for mark in strays]
        beneath: dict[Mention, Answer] = {}
        for answer, slices in zip(text.answers, text.slices, strict=True):
            if own := said.get(answer.mention.spans):
                yield *_row(text, answer, own, self._verdict(answer.decision, own, whole=True)), "", *slices
                continue
            near = [mark for mark in strays if overlap(mark.spans, answer.mention.spans)]
            beneath |= dict.fromkeys(near, answer)
            verdict = _Verdict(0, 0, LinkError.WRONG_SPAN if near else LinkError.MISSED)
            yield *_row(text, answer, None, verdict), " … ".join(mark.text for mark in near), *slices
        for mark in strays:
            own, gold = said[mark.spans], beneath.get(mark)
            kind = gold.mention.entity_type if gold else own.entity_type
            concepts, score = (None, nan) if self._is_blind(mark) else (own.concepts, own.score)
            facts = mark, text.number, None, concepts, False, True, False
            fared = 0, 0, own.own, score, "" if gold else LinkError.SPURIOUS, ""
            yield *facts, *fared, kind or UNTYPED, self._string(mark, text.seen), "", ""

    def _slices(self, answer: Answer, seen: Container[str], taught: Container[ConceptId]) -> tuple[str, ...]:
        mention, concepts = answer.mention, answer.decision.concepts
        kind = "several concepts" if concepts else "none"
        if len(concepts) == 1:
            kind = (
                "a known concept"
                if concepts[0] in taught or self._concept(concepts[0])
                else "an unknown concept"
            )
        return mention.entity_type or UNTYPED, self._string(mention, seen), kind, how_decided(answer.decision)

    def _string(self, mention: Mention, seen: Container[str]) -> str:
        return "seen" if self._term(mention.text) in seen else "unseen"

    def _verdict(self, gold: Decision, said: SpanAnswer, whole: bool) -> _Verdict:
        """Judge an answer at the gold's span. If `whole`, a composite is right only with all its parts."""
        if not gold.concepts:
            return _Verdict(0, 0, LinkError.WRONG_CHOICE) if said.concepts else _Verdict(1, 1, "")
        meant, right = self._meaning(gold), set(gold.concepts)
        answer, whole = list(map(meant, said.concepts)), whole and gold.outcome == "all"
        if whole:
            credit = float(set(answer) == right)
        elif said.tied and answer:
            credit = sum(concept in right for concept in answer) / len(answer)
        else:
            credit = float(bool(answer) and right.issuperset(answer))
        if credit == 1:
            return _Verdict(1, 1, "")
        offered = {concept: meant(concept) for concept in said.order if meant(concept) in right}
        if not offered:
            return _Verdict(0, 0, LinkError.NOT_ON_OFFER)
        tied, above = first_right(list(offered), said.order)
        above += not (said.tied or len(answer) == 1)  # a composite or `none` has taken the first place
        near_top = chance_within(TOP, above, len(tied), len(offered.keys() & set(tied)))
        lacking = whole and set(offered.values()) != right
        return _Verdict(credit, near_top, LinkError.NOT_ON_OFFER if lacking else LinkError.WRONG_CHOICE)

    def _meaning(self, gold: Decision) -> Callable[[ConceptId], ConceptId]:
        """A corpus's code may stand for several concepts. Any that has it means the gold's."""
        spelled = (normalised(part, x.entity_type) for x in gold.sources for part in parts_of(x.identifier))

        @cache
        def codes() -> dict[str, ConceptId]:
            own = list(dict.fromkeys(spelled))
            return dict(
                zip(own if len(own) == len(gold.concepts) else gold.concepts, gold.concepts, strict=True)
            )

        def meant(id_: ConceptId) -> ConceptId:
            if id_ in gold.concepts or not (concept := self._concept(id_)):
                return id_
            return next((codes()[code] for code in concept.codes if code in codes()), id_)

        return meant


def _row(text: _Text, gold: Answer, said: SpanAnswer | None, verdict: _Verdict) -> tuple[object, ...]:
    """Return the fields of `LINK` up to its error."""
    concepts = gold.decision.concepts
    answer, own, score = (said.concepts, said.own, said.score) if said else (None, False, nan)
    facts = gold.mention, text.number, concepts, answer, True, said is not None, bool(concepts)
    return *facts, verdict.credit, verdict.near_top, own, score, verdict.error
