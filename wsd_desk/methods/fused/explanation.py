"""This module puts a score of `fused`, `corpus` or `learned` in a curator's words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from wsd_desk.iterables import grouped
from wsd_desk.methods.fused.bags import keys
from wsd_desk.methods.fused.definitions import PRIORS, logits_of, names_it
from wsd_desk.methods.fused.examples import MAX_EXAMPLES
from wsd_desk.methods.fused.features import FEATURE_GROUPS, FEATURES, TermFeatures
from wsd_desk.methods.fused.lexicon import SAME_NAME, name_similarities
from wsd_desk.methods.fused.profiles import SENSE_FEATURES
from wsd_desk.methods.fused.rules import adjustments
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.plain_evidence import MAX_REASONS, naming
from wsd_desk.network import Network
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, Clues, ConceptId, Evidence, Mention, Ranking, Span
from wsd_desk.text.short_forms import definition_at

MIN_SIMILARITY = 0.2  # from which one mention is said to be like another
_MIN_SHOWN = 0.05  # in log odds
_WORDS = 8
_NO_REASON = "nothing tells it from the other candidates"
_DEFINED = "it is defined here as"  # a curator can check this at a glance, so it leads
_ALLOWANCE = "an allowance"  # such a clue corrects a sum, and tells a curator nothing


def nearest_excerpt(mentions: Sequence[Mention], similarity: np.ndarray) -> str:
    """Return the most similar of some mentions in its context, if it is similar at all."""
    best = int(similarity.argmax())
    return mentions[best].in_context(60, "") if similarity[best] > MIN_SIMILARITY else ""


def frequency(label: str, share: float, senses: int, value: float) -> Clue:
    """Return what a sense's share of the term adds. A value against the share's grain only tempers other evidence."""
    plain = (share >= 1 / senses) == (value > 0)
    return Clue(label if plain else f"{_ALLOWANCE} for how the term's senses are spread", value)


def summarised(
    ranking: Ranking, concept: ConceptId, clues: Iterable[Clue], more_sections: Iterable[Clues] = ()
) -> Evidence:
    """Put the clues that matter in order, under a line with the score and the two best reasons for it."""
    clues = sorted(clues, key=lambda clue: -abs(clue.value or 0))
    clues = [clue for clue in clues if abs(clue.value or 0) >= _MIN_SHOWN]
    score = ranking.scores[concept]
    sign = 1 if score >= max(ranking.scores.values()) else -1
    worded = [clue for clue in clues if not clue.label.startswith(_ALLOWANCE)] or clues
    leading = [clue for clue in worded if sign * (clue.value or 0) > 0]
    leading.sort(key=lambda clue: not clue.label.startswith(_DEFINED))
    contrary = [
        replace(clue, label=f"but {clue.label}") for clue in worded if leading and clue not in leading
    ]
    reasons = "; ".join(clue.label for clue in leading[:2]) or _NO_REASON
    shown = "Over 99%" if score > 0.995 else "Under 1%" if score < 0.005 else f"{score:.0%}"
    summary = f"{shown} likely: {reasons}."
    if ranking.caveats:
        summary += f" Take care: {ranking.reason}."
    sections = [Clues("For and against, in log odds", tuple(clues)), *more_sections]
    given = (*leading, *contrary[:1])[:MAX_REASONS] or (Clue(_NO_REASON),)
    return Evidence(summary, tuple(section for section in sections if section.clues), reasons=given)


def definition_clues(
    knowledge: Knowledge, network: Network, features: np.ndarray, mention: Mention, concept: ConceptId
) -> list[Clue]:
    """Return what speaks for or against a candidate of a short form that is ranked by its definition alone."""
    own, found = sorted(mention.candidates).index(concept), knowledge.concept(concept)
    logits, known = logits_of(network, features), float(network.shares(features, own)[PRIORS].sum())
    matched = float(logits[own] - logits.mean()) - known
    defined = definition_at(mention.document.text, (mention.start, mention.end))
    assert defined is not None
    label = _defined_as(defined.long, names_it(features[own]), matched > 0)
    prior = f"{_ALLOWANCE} for {found.name if found else concept}, given how much is known of each sense"
    return [Clue(label, matched, (defined.long_span,)), Clue(prior, known)]


def _defined_as(long: str, is_name: bool, is_in_favour: bool) -> str:
    doubt = ", which is not quite one of its names" if is_in_favour else ", which is not its name"
    return f"{_DEFINED} “{long}”{'' if is_name else doubt}"


class Explanation:
    """This groups what each feature adds to one candidate of the extractor's one mention, and puts it in words."""

    def __init__(
        self, knowledge: Knowledge, ranker: Network, extractor: TermFeatures, concept: ConceptId
    ) -> None:
        self.concept = concept
        (self.found,) = extractor.found
        self.mention, self.passage = self.found.mentions[0], self.found.passage
        candidates = sorted(self.mention.candidates)
        self.names = [found.name if (found := knowledge.concept(id_)) else id_ for id_ in candidates]
        self.own = candidates.index(concept)
        features = extractor.features()[0]
        ruled = adjustments(features)
        logits = ranker.logits(features) + sum(ruled.values())
        self.rival = max(set(range(len(candidates))) - {self.own}, key=logits.__getitem__, default=self.own)
        shares = dict(zip(FEATURES, ranker.shares(features, self.own).tolist(), strict=True))
        self.values = {group: sum(shares[name] for name in names) for group, names in FEATURE_GROUPS.items()}
        for group, added in ruled.items():
            self.values[group] += float(added[self.own] - added.mean())
        self.definition = definition_at(self.passage.text, (self.mention.start, self.mention.end))
        start, end = (
            self.passage.span(self.passage.sentence(self.found.asked[0])) if self.definition else (0, 0)
        )
        if self.definition and start <= self.definition.long_span[0] < end:
            self.values["defined"] += self.values.pop(
                "sentence"
            )  # whose telling words are then the long form's

    def evidence(self, ranking: Ranking, more: Sequence[Clue]) -> Evidence:
        words = (Clue(word, round(lead, 2), spans) for word, lead, spans in self._top_words(self.own))
        return summarised(
            ranking, self.concept, [*self._clues(), *more], [Clues("Telling words", tuple(words))]
        )

    def _clues(self) -> list[Clue]:
        tell = {
            "defined": self._defined,
            "collocations": self._collocated,
            "names": self._named,
            "citations": self._citations,
            "topics": self._topics,
            "vocabulary": self._glossed,
            "sentence": self._sentence,
            "neighbours": self._neighbours,
            "types": self._typed,
            "elsewhere": self._elsewhere,
            "priors": self._prior,
            "spelling": self._spelling,
        }
        clues = []
        for kind, value in self.values.items():
            label, spans = tell[kind](self.own if value > 0 else self.rival)
            clues.append(Clue(label, value, tuple(spans)))
        return clues

    def _top_words(self, side: int) -> list[tuple[str, float, tuple[Span, ...]]]:
        """Return the words that one sense's citations use more than its strongest rival's."""
        profile, content = self.found.profile, self.passage.ids[self.passage.positions]
        table = profile.look_up(keys(content, 0))[:, 0] * profile.scales[0, 0]
        leads = table[:, side] - table[:, self.own + self.rival - side]
        rows = np.argsort(-leads, kind="stable")[: np.count_nonzero(leads > 0.3)]
        places = zip(self.passage.positions[rows].tolist(), leads[rows].tolist(), strict=True)
        found = grouped(((self.passage.word(at), lead), at) for at, lead in places)
        return [(word, lead, self._spans(at)) for (word, lead), at in list(found.items())[:_WORDS]]

    def _spans(self, positions: Iterable[int]) -> tuple[Span, ...]:
        return tuple(self.passage.span((at, at + 1)) for at in positions if 0 <= at < len(self.passage.stems))

    def _defined(self, side: int) -> tuple[str, Sequence[Span]]:
        if (found := self.definition) is None:
            return "the text does not define it", ()
        is_name = name_similarities(found.long, self.found.profile.phrases)[self.own] >= SAME_NAME
        return _defined_as(found.long, is_name, side == self.own), [found.long_span]

    def _collocated(self, side: int) -> tuple[str, Sequence[Span]]:
        start, end = place = self.passage.place(self.mention)
        found = self.found.profile.matcher.matches(*self.passage.around(place))
        _, left, right = max(((strengths[side], *shape) for shape, strengths in found), default=(0, 0, 0))
        if not any(strengths[side] for _, strengths in found):
            return f"the phrase around the term suits {self._suited(side)}", ()
        span = self.passage.span((start - left, end + right))
        return f"“{self.passage.text[slice(*span)]}” is typical of {self.names[side]}", [span]

    def _named(self, side: int) -> tuple[str, Sequence[Span]]:
        places = self.found.named[side]
        if not places:
            return ("its rival is" if side == self.own else "it is") + " less named in the text", ()
        spans = sorted(map(self.passage.span, places))
        return f"the text has “{self.passage.text[slice(*spans[0])]}”, a name of {self.names[side]}", spans

    def _citations(self, side: int) -> tuple[str, Sequence[Span]]:
        count = round(np.expm1(3 * self.found.profile.facts[SENSE_FEATURES.index("examples"), side]))
        many = f"{count}+ citations" if count >= MAX_EXAMPLES else counted(count, "citation")
        spans = [span for _, _, theirs in self._top_words(side) for span in theirs]
        if count:
            return (
                f"the text is {'like' if side == self.own else 'closer to'} {many} about {self.names[side]}",
                spans,
            )
        if not self.found.profile.facts[SENSE_FEATURES.index("known"), side]:
            return f"the text is unlike the citations about {self.names[self.own + self.rival - side]}", ()
        return f"the text is like the citations nearest to the meaning of {self.names[side]}", spans

    def _suited(self, side: int) -> str:
        return "it" if side == self.own else f"{self.names[side]} better"

    def _topics(self, side: int) -> tuple[str, Sequence[Span]]:
        return f"the subject of the text suits {self._suited(side)}", ()

    def _glossed(self, side: int) -> tuple[str, Sequence[Span]]:
        profile = self.found.profile
        shared = [
            at
            for at, stem in enumerate(self.passage.stems)
            if stem in profile.stems and profile.glosses[profile.stems[stem], :, side].sum() > 0.15
        ]
        return f"the text shares words with the vocabulary's entry for {self.names[side]}", self._spans(
            shared
        )

    def _sentence(self, side: int) -> tuple[str, Sequence[Span]]:
        first, last = self.passage.span(self.passage.sentence(self.passage.place(self.mention)))
        spans = [span for _, _, theirs in self._top_words(side) for span in theirs if first <= span[0] < last]
        clues = (Clue("", 1, (span,)) for span in spans)
        named = naming(", with {}", self.mention.document, clues)
        return f"this sentence suits {self._suited(side)}{''.join(clue.label for clue in named)}", spans

    def _elsewhere(self, side: int) -> tuple[str, Sequence[Span]]:
        others = set(self.found.elsewhere) - {self.passage.place(self.mention)}
        return f"the term's other uses here suit {self._suited(side)}", sorted(map(self.passage.span, others))

    def _neighbours(self, side: int) -> tuple[str, Sequence[Span]]:
        start, end = self.passage.place(self.mention)
        beside = [*range(start - 4, start), *range(end, end + 4)]
        return f"the words beside the term suit {self._suited(side)}", self._spans(beside)

    def _typed(self, side: int) -> tuple[str, Sequence[Span]]:
        start, end = place = self.passage.place(self.mention)
        left, right = (min(2, len(stems)) for stems in self.passage.around(place))
        beside = [*range(start - left, start), *range(end, end + right)]
        return f"the adjacent words suit the semantic type of {self.names[side]}", self._spans(beside)

    def _prior(self, side: int) -> tuple[str, Sequence[Span]]:
        facts = dict(zip(SENSE_FEATURES, self.found.profile.facts.tolist(), strict=True))
        other = self.own + self.rival - side
        if facts["mined"][side] > facts["mined"][other]:
            return f"“{self.mention.text}” more often stands for {self.names[side]}", ()
        if facts["uses"][side] > facts["uses"][other]:
            return f"“{self.mention.text}” is more often used of {self.names[side]}", ()
        return f"{_ALLOWANCE} for {self.names[side]}, given how much is known of each sense", ()

    def _spelling(self, side: int) -> tuple[str, Sequence[Span]]:
        return f"the spelling “{self.mention.text}” suits {self.names[side]}", self.mention.spans
