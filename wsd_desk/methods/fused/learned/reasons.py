"""This module puts what `learned` has weighed in a curator's words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wsd_desk.methods.fused.explanation import MIN_SIMILARITY, nearest_excerpt, summarised
from wsd_desk.methods.fused.learned import weighing
from wsd_desk.methods.fused.learned.counts import SenseTally
from wsd_desk.methods.fused.learned.meanings import OF_SPAN, OF_TEXT
from wsd_desk.methods.fused.learned.prior import Counted
from wsd_desk.methods.fused.learned.signals import Signals
from wsd_desk.methods.fused.learned.term_model import TermModel
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, Clues, ConceptId, Evidence, Label, Mention, Provenance, Ranking

_MATCHED = {
    Provenance.LONG_FORM: "the long form is one of its names",
    Provenance.EXACT: "the term is one of its names",
    Provenance.GOLD: "your gold has it for this string",
    Provenance.PROPOSAL: "another system proposed it",
}
_NEARLY_MATCHED = {
    Provenance.GOLD: "your gold has it for a string like this",
    Provenance.LONG_FORM: "the long form is near one of its names",
    Provenance.APPROXIMATE: "the term is near one of its names",
}


@dataclass(frozen=True)
class Reasons:
    """A clue's value is the candidate's lead over the mean of its rivals. Parts are by candidate and kind."""

    signals: Signals
    mention: Mention
    concept: ConceptId
    counted: Counted
    ranking: Ranking
    beside: Sequence[Label]
    """These are the term's labels in the same document, which add the `bonuses`. If there are none, habit does."""
    bonuses: Mapping[ConceptId, float]
    meant: Mapping[str, float]
    """This is what each feature of the last model adds, if the candidates are the linker's own list."""

    def without_context(self, parts: np.ndarray) -> Evidence:
        if len(parts) > 1:
            return summarised(self.ranking, self.concept, self._prior(parts[self._at] - parts.mean(0)))
        return self._alone()

    def with_context(
        self, model: TermModel, held_out: str, before: np.ndarray, after: np.ndarray
    ) -> Evidence:
        """Take the parts of the prior and of the context, for the model's senses."""
        own = model.senses.index(self.concept)
        leads = dict(zip(weighing.CONTEXT_EVIDENCE, (after[own] - after.mean(0)).tolist(), strict=True))
        free, pull, alike = (
            sum(leads[name] for name in names)
            for names in (weighing.LABEL_FREE, weighing.LIKE_GOLD, weighing.LIKE_REFERENCE)
        )
        clues = self._prior(before[own] - before.mean(0), leads["labels over expected"])
        clues.append(Clue(f"the text is like those where {self._references} chose {_side(alike)}", alike))
        if len(model.used):
            clues.append(self._likeness(model, held_out, pull))
        if not model.profiled:
            return summarised(self.ranking, self.concept, clues)
        corpus, asking = self.signals.corpus, model.asking(self.mention)
        whole = corpus.fused.evidence(asking, self.concept, self.ranking, corpus.clues(asking, self.concept))
        logits = corpus.improved([asking])[0].logits
        given = float(logits[own] - logits.mean())
        trust = min(max(free / given, 0), 2) if given else 1  # how much of the label-free score counts here
        weighed = [section for section in whole.sections if section.title.startswith("For and against")]
        clues += [
            replace(clue, value=trust * (clue.value or 0)) for section in weighed for clue in section.clues
        ]
        others = [section for section in whole.sections if section not in weighed]
        return summarised(self.ranking, self.concept, clues, others)

    @property
    def _at(self) -> int:
        return self.counted.question.concepts.index(self.concept)

    @property
    def _references(self) -> str:
        return " and ".join(self.signals.reference.names)

    def _prior(self, leads: np.ndarray, surplus: float = 0) -> list[Clue]:
        """`surplus` is for a sense that was chosen more often than the context foretold."""
        named = dict(zip(weighing.PRIOR_EVIDENCE, leads.tolist(), strict=True))
        names, gold, reference = (
            sum(named[name] for name in kind)
            for kind in (weighing.FROM_NAMES, weighing.FROM_GOLD, weighing.FROM_REFERENCE)
        )
        used = "more" if named["popularity"] > 0 else "less"
        return [
            self._name(names),
            self._count("it was chosen", self.counted.labels[self._at], gold + surplus),
            self._count(f"{self._references} chose it", self.counted.reference[self._at], reference),
            Clue(f"{self._references} uses this concept {used} than its rivals", named["popularity"]),
            *self._meaning(),
            *self._favoured(),
        ]

    def _meaning(self) -> Sequence[Clue]:
        span, text = (sum(self.meant.get(name, 0) for name in names) for names in (OF_SPAN, OF_TEXT))
        return [
            Clue(
                f"the marked words fit {'its' if span > 0 else 'another sense’s'} names and definition better",
                span,
            ),
            Clue(f"the text is {'on' if text > 0 else 'off'} its subject", text),
        ]

    def _alone(self) -> Evidence:
        """A lone candidate competes only with none."""
        chance, (labels,), (reference,) = self.ranking.chance(self.concept), *self.counted[1:]
        clues = [replace(self._name(0), value=None)]
        for who, tally in (("it was chosen", labels), (f"{self._references} chose it", reference)):
            clues += [replace(self._count(who, tally, 0), value=None)] * bool(tally.total)
        summary = (
            f"The only candidate, and {min(chance, 0.99):.0%} likely: {'; '.join(c.label for c in clues)}."
        )
        care = f" Take care: {self.ranking.reason}." if self.ranking.caveats else ""
        return Evidence(summary + care, (Clues("What is known of it", tuple(clues)),), reasons=tuple(clues))

    def _name(self, value: float) -> Clue:
        candidate = self.counted.question.candidates[self._at]
        near = Provenance.APPROXIMATE in candidate.provenance
        ways = (
            words
            for how, words in (_NEARLY_MATCHED if near else _MATCHED).items()
            if how in candidate.provenance
        )
        label = next(ways, "it is listed as a sense of the term")
        if value < 0:
            label = "the term matches other candidates better"
        return Clue(label, value, detail=f"“{candidate.matched}”" if candidate.matched else "")

    def _count(self, who: str, tally: SenseTally, value: float) -> Clue:
        detail = "a document counts once"
        if 0 < tally.formed_total < tally.total:
            form = self.counted.question.entry.long or self.mention.text
            detail = f"{tally.formed:,} of {tally.formed_total:,} for “{form}”; {detail}"
        return Clue(
            f"{who} for this term {tally.documents:,} of {counted(tally.total, 'time')}", value, detail=detail
        )

    def _favoured(self) -> Sequence[Clue]:
        if not self.bonuses:
            return ()
        scores = self.ranking.scores
        lead = self.bonuses.get(self.concept, 0) - sum(self.bonuses.get(c, 0) for c in scores) / len(scores)
        if not self.beside:
            return [Clue(f"you chose {_side(lead)} for this term, and seldom give a term two senses", lead)]
        spans = tuple(span for label in self.beside for span in label.mention.spans)
        return [Clue(f"you chose {_side(lead)} in this document", lead, spans)]

    def _likeness(self, model: TermModel, held_out: str, pull: float) -> Clue:
        own, used = model.senses.index(self.concept), model.used
        agreeing = (model.rights[used, own] == (pull > 0)) & model.counted(held_out)[used]
        if not agreeing.any():
            return Clue(
                f"it is unlike the mentions confirmed as {'another' if pull > 0 else 'this'} sense", pull
            )
        similarity = model.likeness(self.mention) * agreeing
        alike = int((similarity > MIN_SIMILARITY).sum())
        which = counted(alike, "mention") if alike else "mentions"
        nearest = nearest_excerpt([model.labels[row].mention for row in used], similarity)
        return Clue(
            f"it is like {which} confirmed as {'this' if pull > 0 else 'another'} sense", pull, detail=nearest
        )


def _side(lead: float) -> str:
    return "it" if lead > 0 else "another sense"
