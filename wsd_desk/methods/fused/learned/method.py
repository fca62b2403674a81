"""`learned` starts from a prior, weighs the context where that leaves rivals, and then what near matches mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from wsd_desk.iterables import chunks, grouped
from wsd_desk.methods.batches import in_groups, memoised
from wsd_desk.methods.fused.learned import prior, weighing
from wsd_desk.methods.fused.learned.drafts import Drafts
from wsd_desk.methods.fused.learned.gates import Inputs
from wsd_desk.methods.fused.learned.habits import habit_bonus, habitual_sense
from wsd_desk.methods.fused.learned.prior import MAX_QUICK, Contest, Counted, Question
from wsd_desk.methods.fused.learned.reasons import Reasons
from wsd_desk.methods.fused.learned.signals import Asked, Signals
from wsd_desk.methods.fused.learned.term_model import TermModel
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.network import softmax
from wsd_desk.records import Caveat, ConceptId, Evidence, Label, Mention, Ranking
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.vocabulary.everyday import is_everyday

# Log odds for the sense that a term has elsewhere in its document. A word keeps one less surely.
_SAME_ABBREVIATION, _SAME_WORD = 3.0, 1.0
_BATCH = 512  # mentions whose meanings are weighed together
# Where only the first candidate matters, the prior must leave these shares to rivals for the context to be read.
# Between senses of one kind, the context overrules a surer prior as often wrongly as rightly.
_MIN_HOMONYM, _MIN_NEAR_SYNONYM = 0.03, 0.3
_NOTHING_KNOWN = Ranking.cannot_tell(Caveat.NOTHING_KNOWN)


@dataclass(eq=False, slots=True)
class Prior:
    """This is what the prior makes of a question, without the labels of the document `held_out`."""

    question: Question
    held_out: str
    measured: np.ndarray
    logits: np.ndarray
    shares: np.ndarray
    offer: np.ndarray
    nil: float
    rivals: list[int]
    informed: bool
    caveats: tuple[Caveat, ...]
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
        self._is_quick = self.knowledge.linker.is_quick
        self._shared: dict[tuple, Ranking] = {}
        """These are the rankings in which a mention's place has no say. A quick linker's outlast their batch."""

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        self.signals.prepare(term, mentions)

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self.signals.fit(term, labels)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        asked, beside = self.signals.asked(mentions), dict(self.signals.beside(mentions))
        shared, labels = self._shared, self.signals.labels
        if len(shared) > MAX_QUICK or not self._is_quick:
            shared.clear()
        keys = [(question, held_out, labels(question.term)) for question, held_out in asked]
        due = [row for row, key in enumerate(keys) if key not in shared or row in beside]
        placed, plain = dict[int, Prior](), dict[Prior, int]()
        for row, own in zip(due, self._priors([asked[row] for row in due]), strict=True):
            if own.contest or row in beside or (own.question.whole and not self._is_quick):
                placed[row] = own
            else:
                plain.setdefault(own, row)
        rows, priors = [*placed, *plain.values()], [*placed.values(), *plain]
        labelled = {at: beside[row] for at, row in enumerate(rows) if row in beside}
        rankings = self._rankings([mentions[row] for row in rows], priors, labelled) if rows else []
        ranked = dict(zip(rows, rankings, strict=True))
        shared.update({keys[row]: ranked[row] for row in plain.values()})
        return [ranked[row] if row in placed else shared[key] for row, key in enumerate(keys)]

    def _rankings(
        self, mentions: Sequence[Mention], priors: Sequence[Prior], beside: dict[int, Sequence[Label]]
    ) -> list[Ranking]:
        drafts, by_prior = self._drafts(mentions, priors), _rows(priors)
        for own, bonuses in self._habits(list(by_prior)).items():
            drafts.favour([row for row in by_prior[own] if row not in beside], own.question.concepts, bonuses)
        for row, labels in beside.items():
            if priors[row].informed:
                bonuses = self._bonuses(priors[row], mentions[row], labels)
                drafts.favour([row], priors[row].question.concepts, bonuses)
        drafts.hold()
        rankings = drafts.rankings([(own.question, own.caveats) for own in priors])
        return [each if own.informed else _NOTHING_KNOWN for each, own in zip(rankings, priors, strict=True)]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        (ranking,), (asked,) = self.score([mention]), self.signals.asked([mention])
        if not ranking.scores:
            return Evidence(f"Cannot tell: {ranking.reason}.")
        (own,), beside = self._priors([asked]), dict(self.signals.beside([mention])).get(0, ())
        bonuses = self._bonuses(own, mention, beside) if beside else self._habits([own]).get(own, {})
        meant = {}
        if own.question.whole and not self._is_quick:
            (features,) = self._meaning_features([mention], [own], self._in_context([mention], [own]), [0])
            shares = self.models.meaning.shares(features, own.question.concepts.index(concept))
            meant = dict(zip(weighing.NAMES["meaning"], shares.tolist(), strict=True))
        counted = self.signals.counted(asked)
        reasons = Reasons(self.signals, mention, concept, counted, ranking, beside, bonuses, meant)
        inputs = weighing.prior_inputs(own.measured[None])
        if not own.contest or concept not in own.contest.senses:
            return reasons.without_context(self.models.prior.parts(inputs)[0])
        model = self.signals.model(own.contest)
        later = _context_inputs([own], [0], model.observed([mention], own.held_out))
        kept = self.models.context.weights(later.circumstances)[0, 0]
        before = kept * self.models.prior.parts(inputs)[0, own.rivals]
        return reasons.with_context(model, own.held_out, before, self.models.context.parts(later)[0])

    def _habits(self, priors: Sequence[Prior]) -> dict[Prior, dict[ConceptId, float]]:
        """Return the log odds that a word's only labelled sense gains in a project that keeps to its concepts."""
        found = {}
        for held_out, fold in grouped((own.held_out, own) for own in priors).items():
            if bonus := habit_bonus(self.knowledge.lexicon.consistency(held_out)):
                for own in fold:
                    if (at := habitual_sense(own.measured)) is not None:
                        found[own] = {own.question.concepts[at]: bonus}
        return found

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
            nearest = min(places, key=lambda place: (abs(place.start - mention.start), place.start))
            (shares,), concepts = self._drafts([nearest], [own]).shares, own.question.concepts
            lacking = log(shares.max() / shares[concepts.index(concept)]) if concept in concepts else 0
            bonuses[concept] = lacking + weight * len(places) / len(beside)
        return bonuses

    def _priors(self, asked: Sequence[Asked]) -> list[Prior]:
        """Return each mention's prior. Mentions that ask the same share one."""

        def weighed(_: int, alike: list[Asked]) -> list[Prior]:
            measured = prior.features(counted := list(map(self.signals.counted, alike)))
            logits = self.models.prior.logits(weighing.prior_inputs(measured))
            offers = weighing.offer_features(measured, shares := softmax(logits))
            nils = weighing.nil_chances(self.models.offer, offers).tolist()
            return list(map(self._prior, alike, counted, measured, logits, shares, offers, nils))

        return memoised(
            {}, asked, asked, lambda new: in_groups(new, lambda each: len(each[0].concepts), weighed)
        )

    def _prior(
        self,
        asked: Asked,
        counted: Counted,
        measured: np.ndarray,
        logits: np.ndarray,
        shares: np.ndarray,
        offer: np.ndarray,
        nil: float,
    ) -> Prior:
        rivals, informed, contest = counted.rivals, counted.informed, None
        caveats: tuple[Caveat, ...] = ()
        if len(rivals) > 1:
            if sum([tally.documents > 0 for tally in counted.labels]) == 1:
                caveats = (Caveat.ONE_SENSE_SO_FAR,)
            if informed and self._is_contested(counted, [shares.item(at) for at in rivals]):
                contest = counted.contest
        return Prior(*asked, measured, logits, shares, offer, nil, rivals, informed, caveats, contest)

    def _is_contested(self, counted: Counted, shares: list[float]) -> bool:
        """Tell whether the context is worth reading. For a quick linker, it must be likely to mend the answer."""
        if not self._is_quick:
            return weighing.is_contested(shares)
        question = counted.question
        if is_everyday(question.term):  # only labels tell the senses of "group" or "case" apart
            return bool(counted.labels[0].total) and weighing.is_contested(shares, _MIN_NEAR_SYNONYM)
        if weighing.is_contested(shares, _MIN_NEAR_SYNONYM):
            return True
        if question.entry.long or not weighing.is_contested(shares, _MIN_HOMONYM):
            return False
        senses = map(self.knowledge.concept, counted.contest.senses)
        groups = {sense.types[0].group if sense and sense.types else n for n, sense in enumerate(senses)}
        return len(groups) > 1 or is_abbreviation(question.entry.term)

    def _drafts(self, mentions: Sequence[Mention], priors: Sequence[Prior]) -> Drafts:
        drafts = self._in_context(mentions, priors)
        if self._is_quick:  # meanings reorder the near matches, but seldom the first
            return drafts
        whole = (
            (len(each.shares), row)
            for row, each in enumerate(priors)
            if each.question.whole and each.informed
        )
        for size, alike in grouped(whole).items():
            for rows in chunks(alike, _BATCH):
                features = self._meaning_features(
                    [mentions[n] for n in rows], [priors[n] for n in rows], drafts, rows
                )
                drafts.shares[rows, :size], drafts.nils[rows] = weighing.revised(
                    self.models.meaning, features
                )
        return drafts

    def _in_context(self, mentions: Sequence[Mention], priors: Sequence[Prior]) -> Drafts:
        """Let the context share out again what the prior gave the rivals."""
        by_prior = _rows(priors)
        drafts = Drafts(len(mentions), max(len(own.shares) for own in by_prior))
        drafts.nils[:] = [own.nil for own in priors]
        for size, rows in grouped((len(own.shares), row) for row, own in enumerate(priors)).items():
            drafts.shares[rows, :size] = [priors[row].shares for row in rows]
        contests = grouped((own.contest, own) for own in by_prior if own.contest)
        asked = {
            contest: [mentions[row] for own in alike for row in by_prior[own]]
            for contest, alike in contests.items()
        }
        models = dict(zip(self.signals.models(asked), contests.values(), strict=True))
        folds = (
            (len(model.senses), (fold, model, held_out))
            for model, contested in models.items()
            for held_out, fold in grouped((own.held_out, own) for own in contested).items()
        )
        for alike in grouped(folds).values():
            asking = [own for fold, _, _ in alike for own in fold]
            rows = [row for own in asking for row in by_prior[own]]
            which = np.repeat(np.arange(len(asking)), [len(by_prior[own]) for own in asking])
            observed = TermModel.observed_together(
                [
                    (model, [mentions[row] for own in fold for row in by_prior[own]], held_out)
                    for fold, model, held_out in alike
                ]
            )
            shares = softmax(self.models.context.logits(_context_inputs(asking, which, observed)))
            offers = weighing.with_doubts(np.array([own.offer for own in asking])[which], observed)
            drafts.share_out(rows, np.array([own.rivals for own in asking])[which], shares)
            drafts.nils[rows] = weighing.nil_chances(self.models.offer, offers)
        return drafts

    def _meaning_features(
        self, mentions: Sequence[Mention], priors: Sequence[Prior], drafts: Drafts, rows: list[int]
    ) -> np.ndarray:
        measured, before = (
            np.array([own.measured for own in priors]),
            np.array([own.shares for own in priors]),
        )
        meanings = self.signals.meanings(mentions, [own.question for own in priors])
        shares, nils = drafts.shares[rows, : before.shape[1]], drafts.nils[rows]
        return weighing.meaning_features(measured, before, shares, nils, meanings)


def _rows(priors: Sequence[Prior]) -> dict[Prior, list[int]]:
    return grouped(zip(priors, range(len(priors)), strict=True))


def _context_inputs(
    priors: Sequence[Prior], which: Sequence[int] | np.ndarray, observed: np.ndarray
) -> Inputs:
    """Return the inputs of the context's model. `which` says for each mention which of the priors it has."""
    logits = np.array([own.logits[own.rivals] for own in priors])
    carried = weighing.carried([(own.measured, own.logits, own.rivals) for own in priors])
    return weighing.context_inputs(logits[which], carried[which], observed)
