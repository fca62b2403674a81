"""`learned` starts from a prior, and weighs the context wherever that leaves real rivals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, log

import numpy as np

from wsd_desk.iterables import grouped
from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.fused.learned import prior, weighing
from wsd_desk.methods.fused.learned.gates import Inputs
from wsd_desk.methods.fused.learned.prior import Contest, Counted
from wsd_desk.methods.fused.learned.reasons import Reasons
from wsd_desk.methods.fused.learned.signals import Signals
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.network import softmax
from wsd_desk.records import AnyCaveat, Caveat, ConceptId, Evidence, Label, Mention, Ranking
from wsd_desk.text.abbreviations import is_abbreviation

NIL_THRESHOLD = 0.5  # the probability that all the candidates are wrong, from which the curator is told
MIN_RIVAL = 0.003  # the share that the prior must leave to other senses, for the context to be read
# Users accept what is above 0.95 unread, so that is kept for what is wrong less than once in a hundred times.
_LIKELY, _PROMISED, _NEARLY_SURE, _SURE = 0.9, 0.95, 0.99, 0.992
# Log odds for the sense that a term has elsewhere in its document. A word keeps one less surely.
_SAME_ABBREVIATION, _SAME_WORD = 3.0, 1.0
_NOTHING_KNOWN = Ranking.cannot_tell(Caveat.NOTHING_KNOWN)

Draft = tuple[dict[ConceptId, float], float]
"""A draft of a ranking has its scores and its `nil`."""


@dataclass(eq=False, slots=True)
class Prior:
    """This is what the prior makes of a question."""

    concepts: tuple[ConceptId, ...]
    measured: np.ndarray
    logits: np.ndarray
    offer: np.ndarray
    rivals: list[int]
    caveats: tuple[Caveat, ...]
    draft: Draft
    ranking: Ranking
    contest: Contest | None
    """If the context has to be read, this says for which term and senses."""


class Learned(Method):
    title = "Fused, learning from the gold set"
    prepares = True
    learns = True
    holds_out = True
    probabilities = True

    @dataclass(frozen=True)
    class Settings:
        reference: bool = setting(True, "Start from the reference gold.")

    def setup(self) -> None:
        references = self.knowledge.reference_gold if self.settings.reference else ()
        self.signals, self.models = Signals(self.knowledge, references), weighing.shipped_models()

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        self.signals.prepare(term, mentions)

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self.signals.fit(term, labels)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        asked = self.signals.asked(mentions)
        distinct = list(by_question := grouped(zip(asked, range(len(asked)), strict=True)))
        weighed = dict(zip(distinct, self._priors(list(map(self.signals.counted, distinct))), strict=True))
        priors = list(map(weighed.__getitem__, asked))
        revised: dict[int, Draft] = {}
        contested = ((p.contest, (key[1], by_question[key])) for key, p in weighed.items() if p.contest)
        for contest, groups in grouped(contested).items():
            model, folds = self.signals.model(*contest), defaultdict[str, list[int]](list)
            for held_out, rows in groups:
                folds[held_out] += rows
            if len(folds) > 1:
                model.read([mentions[row] for rows in folds.values() for row in rows])
            for held_out, some in folds.items():
                observed = model.observed([mentions[row] for row in some], held_out)
                revised.update(zip(some, self._in_context([priors[n] for n in some], observed), strict=True))
        for row, labels in self.signals.beside(mentions):
            if priors[row].ranking.scores:
                bonuses = self._bonuses(priors[row], mentions[row], labels)
                revised[row] = _kept_in_document(*revised.get(row, priors[row].draft), bonuses)
        rankings = [each.ranking for each in priors]
        for row, (scores, nil) in revised.items():
            rankings[row] = _ranking(scores, nil, priors[row].caveats)
        return rankings

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        (ranking,), (asked,) = self.score([mention]), self.signals.asked([mention])
        if not ranking.scores:
            return Evidence(f"Cannot tell: {ranking.reason}.")
        counted = self.signals.counted(asked)
        (own,), beside = self._priors([counted]), dict(self.signals.beside([mention])).get(0, ())
        bonuses = self._bonuses(own, mention, beside)
        reasons = Reasons(self.signals, mention, concept, counted, ranking, beside, bonuses)
        inputs = weighing.prior_inputs(own.measured[None])
        if not own.contest or concept not in own.contest.senses:
            return reasons.without_context(self.models.prior.parts(inputs)[0])
        model = self.signals.model(*own.contest)
        later, _ = _context_inputs([own], model.observed([mention], asked[1]))
        kept = self.models.context.weights(later.circumstances)[0, 0]
        before = kept * self.models.prior.parts(inputs)[0, own.rivals]
        return reasons.with_context(model, asked[1], before, self.models.context.parts(later)[0])

    def _bonuses(self, own: Prior, mention: Mention, beside: Sequence[Label]) -> dict[ConceptId, float]:
        """Return the log odds that a term's labels in the mention's own document add: a term mostly keeps one sense.

        They also make up for what that sense lacks at the nearest label, since both places share most evidence.
        So only what is peculiar to this place can overrule them.
        """
        weight = _SAME_ABBREVIATION if is_abbreviation(mention.text) else _SAME_WORD
        bonuses = {}
        for concept, places in grouped(
            (c, label.mention) for label in beside for c in label.concepts
        ).items():
            scores, nearest = (
                own.draft[0],
                min(places, key=lambda place: (abs(place.start - mention.start), place.start)),
            )
            if own.contest:
                ((scores, _),) = self._in_context(
                    [own], self.signals.model(*own.contest).observed([nearest], "")
                )
            lacking = log(max(scores.values()) / scores[concept]) if concept in scores else 0
            bonuses[concept] = lacking + weight * len(places) / len(beside)
        return bonuses

    def _priors(self, asked: Sequence[Counted]) -> list[Prior]:
        def weighed(_: int, alike: list[Counted]) -> list[Prior]:
            measured = prior.features(alike)
            logits = self.models.prior.logits(weighing.prior_inputs(measured))
            offers = weighing.offer_features(measured, shares := softmax(logits))
            nils = weighing.nil_chances(self.models.offer, offers).tolist()
            return list(map(_prior, alike, measured, logits, offers, shares.tolist(), nils))

        return in_groups(asked, lambda each: len(each.labels), weighed)

    def _in_context(self, priors: Sequence[Prior], observed: np.ndarray) -> Iterator[Draft]:
        """Let the context share out again what the prior gave the rivals."""
        inputs, offers = _context_inputs(priors, observed)
        shares = softmax(self.models.context.logits(inputs)).tolist()
        nils = weighing.nil_chances(self.models.offer, weighing.with_doubts(offers, observed)).tolist()
        for each, own, nil in zip(priors, shares, nils, strict=True):
            if len(own) == len(each.concepts):
                scores = dict(zip(each.concepts, own, strict=False))
            else:
                scores, senses = dict(each.draft[0]), [each.concepts[at] for at in each.rivals]
                total = sum(map(scores.__getitem__, senses))
                scores.update((sense, total * share) for sense, share in zip(senses, own, strict=True))
            yield scores, nil


def _prior(
    counted: Counted,
    measured: np.ndarray,
    logits: np.ndarray,
    offer: np.ndarray,
    shares: list[float],
    nil: float,
) -> Prior:
    concepts, rivals, informed = counted.question.concepts, counted.rivals, counted.informed
    chosen, theirs = sum(bool(tally.documents) for tally in counted.labels), [shares[at] for at in rivals]
    caveats = (Caveat.ONE_SENSE_SO_FAR,) * (chosen == 1 < len(rivals))
    draft = dict(zip(concepts, shares, strict=True)), nil
    ranking = _ranking(*draft, caveats) if informed else _NOTHING_KNOWN
    contested = informed and sum(theirs) - max(theirs, default=0) >= MIN_RIVAL
    return Prior(
        concepts,
        measured,
        logits,
        offer,
        rivals,
        caveats,
        draft,
        ranking,
        counted.contest if contested else None,
    )


def _context_inputs(priors: Sequence[Prior], observed: np.ndarray) -> tuple[Inputs, np.ndarray]:
    """Return the inputs of the context's model, and the `offer_features`, for mentions that have these priors."""
    numbers = {each: number for number, each in enumerate(dict.fromkeys(priors))}
    rows = np.fromiter(map(numbers.__getitem__, priors), int, len(priors))
    parts = [(p.logits[p.rivals], weighing.carried(p.measured, p.logits, p.rivals), p.offer) for p in numbers]
    logits, carried, offers = (np.array(part)[rows] for part in zip(*parts, strict=True))
    return weighing.context_inputs(logits, carried, observed), offers


def _ranking(scores: dict[ConceptId, float], nil: float, caveats: tuple[AnyCaveat, ...]) -> Ranking:
    """Make a ranking, and hold a top score or chance that is short of sure under 0.95."""
    if (top := max(scores.values())) > _LIKELY:
        held, chance = _held(top), _held(top * (1 - nil))
        if held < top:
            rest = (1 - held) / (1 - top)
            scores = {c: held if score == top else score * rest for c, score in scores.items()}
        nil = 1 - chance / held
    if nil > NIL_THRESHOLD:
        caveats = Caveat.NONE_FITS, *caveats
    return Ranking(scores, *caveats, nil=nil)


def _held(chance: float) -> float:
    """Lower a probability between `_LIKELY` and `_SURE`, so that only the surest exceed `_PROMISED`."""
    if not _LIKELY < chance < _SURE:
        return chance
    gentle = _LIKELY + (chance - _LIKELY) * (_PROMISED - _LIKELY) / (_NEARLY_SURE - _LIKELY)
    return max(gentle, _SURE - (_SURE - chance) * (_SURE - _PROMISED) / (_SURE - _NEARLY_SURE))


def _kept_in_document(scores: dict[ConceptId, float], nil: float, bonuses: dict[ConceptId, float]) -> Draft:
    """Add log odds to some concepts. One that is no candidate adds to none."""
    chances = {c: score * (1 - nil) * exp(bonuses.get(c, 0)) for c, score in scores.items()}
    nil *= exp(max((bonus for c, bonus in bonuses.items() if c not in scores), default=0))
    total = sum(chances.values())
    return {concept: own / total for concept, own in chances.items()}, nil / (nil + total)
