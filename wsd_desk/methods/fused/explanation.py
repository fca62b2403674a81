"""A score of `fused`, `corpus` or `learned` in a curator's words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wsd_desk.methods.evidence import concept_name
from wsd_desk.methods.fused.profiles import FACTS
from wsd_desk.methods.fused.search import MAX_EXAMPLES
from wsd_desk.methods.fused.signals import KINDS, SIGNALS
from wsd_desk.methods.fused.wording import SAME_NAME, likenesses
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, Clues, ConceptId, Evidence, Mention, Ranking, Span

if TYPE_CHECKING:
    from wsd_desk.methods.fused.method import Fused

_WORTH_SAYING = 0.05  # in log odds
_WORDS = 8


def explained(
    fused: Fused, mention: Mention, concept: ConceptId, ranking: Ranking, more: Sequence[Clue] = ()
) -> Evidence:
    """The evidence in the document, and `more` from outside it."""
    if not ranking.scores:
        return Evidence(f"Cannot tell: {ranking.reason}.")
    case = _Case(fused, mention, concept)
    clues = sorted([*case.clues(), *more], key=lambda clue: -abs(clue.value or 0))
    clues = [clue for clue in clues if abs(clue.value or 0) >= _WORTH_SAYING]
    chance = ranking.scores[concept]
    sign = 1 if chance >= max(ranking.scores.values()) else -1
    reasons = "; ".join([clue.label for clue in clues if sign * (clue.value or 0) > 0][:3])
    shown = "Over 99%" if chance > 0.995 else "Under 1%" if chance < 0.005 else f"{chance:.0%}"
    summary = f"{shown} likely: {reasons or 'nothing tells it from the other candidates'}."
    if ranking.reason:
        summary += f" Take care: {ranking.reason}."
    sections = [Clues("For and against, in log odds", tuple(clues)), Clues("Telling words", case.words())]
    return Evidence(summary, tuple(section for section in sections if section.clues))


def frequency(label: str, share: float, senses: int, value: float) -> Clue:
    """What a sense's share of the term adds. A value against the share's grain only tempers other evidence."""
    plain = (share >= 1 / senses) == (value > 0)
    return Clue(label if plain else "an allowance for how the term's senses are spread", value)


def excerpt(mention: Mention) -> str:
    """A mention with a few words on each side."""
    text = mention.document.text
    before, after = text[: mention.start].rsplit(" ", 9)[-9:], text[mention.end :].split(" ", 9)[:9]
    return f"…{' '.join(before)}{mention.text}{' '.join(after)}…"


class _Case:
    def __init__(self, fused: Fused, mention: Mention, concept: ConceptId) -> None:
        self.mention, self.reading = mention, fused.reading([mention])
        self.passage = self.reading.passage
        candidates = sorted(mention.candidates)
        self.names = [concept_name(fused.knowledge, candidate) for candidate in candidates]
        self.own = candidates.index(concept)
        signals = self.reading.signals()[0]
        logits = fused.chooser.logits(signals)
        self.rival = max(set(range(len(candidates))) - {self.own}, key=logits.__getitem__, default=self.own)
        shares = dict(zip(SIGNALS, fused.chooser.shares(signals, self.own).tolist(), strict=True))
        self.values = {kind: sum(shares[signal] for signal in names) for kind, names in KINDS.items()}

    def clues(self) -> list[Clue]:
        tell = {
            "defined": self._defined,
            "names": self._named,
            "citations": self._citations,
            "topics": self._topics,
            "vocabulary": self._glossed,
            "neighbours": self._neighbours,
            "priors": self._prior,
            "case": self._case,
        }
        clues = []
        for kind, value in self.values.items():
            label, spans = tell[kind](self.own if value > 0 else self.rival)
            clues.append(Clue(label, value, tuple(spans)))
        return clues

    def words(self) -> tuple[Clue, ...]:
        """Those that the sense's citations use more than its strongest rival's."""
        return tuple(Clue(word, round(lead, 2), spans) for word, lead, spans in self._telling(self.own))

    def _telling(self, side: int) -> list[tuple[str, float, tuple[Span, ...]]]:
        table = self.reading.table[:, 0] * self.reading.profile.scales[0, 0]
        leads = table[:, side] - table[:, self.own + self.rival - side]
        found = []
        for row in np.argsort(-leads)[:_WORDS]:
            if leads[row] > 0.3:
                at = np.flatnonzero(self.passage.ids == self.passage.distinct[row]).tolist()
                found.append((self.passage.words[at[0]], float(leads[row]), self._spans(at)))
        return found

    def _spans(self, positions: Iterable[int]) -> tuple[Span, ...]:
        return tuple(self.passage.span((at, at + 1)) for at in positions if 0 <= at < len(self.passage.words))

    def _defined(self, side: int) -> tuple[str, Sequence[Span]]:
        found = self.passage.definition(self.mention.text, self.mention.start)
        if found is None:
            return "not defined here", ()
        label = f"defined here as “{found.long}”"
        if likenesses(found.long, self.reading.profile.phrases)[self.own] < SAME_NAME:
            label += (
                ", which is not quite one of its names" if side == self.own else ", which is not its name"
            )
        return label, [found.long_span]

    def _named(self, side: int) -> tuple[str, Sequence[Span]]:
        places = self.reading.named[side]
        if not places:
            return ("its rival is" if side == self.own else "it is") + " less named in the text", ()
        spans = sorted(map(self.passage.span, places))
        return f"the text has “{self.passage.text[slice(*spans[0])]}”, a name of {self.names[side]}", spans

    def _citations(self, side: int) -> tuple[str, Sequence[Span]]:
        count = round(np.expm1(3 * self.reading.profile.facts[FACTS.index("examples"), side]))
        many = f"{count}+ citations" if count >= MAX_EXAMPLES else counted(count, "citation")
        spans = [span for _, _, theirs in self._telling(side) for span in theirs]
        if count:
            return f"{'like' if side == self.own else 'closer to'} {many} about {self.names[side]}", spans
        if not self.reading.profile.facts[FACTS.index("known"), side]:
            return f"unlike the citations about {self.names[self.own + self.rival - side]}", ()
        return f"like the citations nearest to the meaning of {self.names[side]}", spans

    def _topics(self, side: int) -> tuple[str, Sequence[Span]]:
        return (
            f"the subject of the text suits {'it' if side == self.own else self.names[side] + ' better'}",
            (),
        )

    def _glossed(self, side: int) -> tuple[str, Sequence[Span]]:
        profile = self.reading.profile
        shared = [
            at
            for at, stem in enumerate(self.passage.stems)
            if stem in profile.stems and profile.glosses[profile.stems[stem], :, side].sum() > 0.15
        ]
        return f"shares words with the vocabulary's entry for {self.names[side]}", self._spans(shared)

    def _neighbours(self, side: int) -> tuple[str, Sequence[Span]]:
        start, end = self.passage.place(self.mention)
        beside = [*range(start - 4, start), *range(end, end + 4)]
        suits = "it" if side == self.own else f"{self.names[side]} better"
        return f"the words beside the term suit {suits}", self._spans(beside)

    def _prior(self, side: int) -> tuple[str, Sequence[Span]]:
        facts = dict(zip(FACTS, self.reading.profile.facts.tolist(), strict=True))
        other = self.own + self.rival - side
        if facts["mined"][side] > facts["mined"][other]:
            return f"“{self.mention.text}” more often stands for {self.names[side]}", ()
        if facts["uses"][side] > facts["uses"][other]:
            return f"“{self.mention.text}” is more often used of {self.names[side]}", ()
        return f"an allowance for {self.names[side]}, given how much is known of each sense", ()

    def _case(self, side: int) -> tuple[str, Sequence[Span]]:
        return f"the spelling “{self.mention.text}” suits {self.names[side]}", self.mention.spans
