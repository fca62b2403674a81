"""`fused` scores mentions with the shipped weights."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from wsd_desk.iterables import chunks, grouped
from wsd_desk.methods.batches import in_groups, term_key
from wsd_desk.methods.fused.cache import ProfileCache
from wsd_desk.methods.fused.explanation import Explanation
from wsd_desk.methods.fused.features import FEATURES, SUPPORT, TermFeatures
from wsd_desk.methods.fused.network import shipped, shipped_calibration
from wsd_desk.methods.fused.passages import Occurrences, bounds, passage_reader
from wsd_desk.methods.fused.rules import adjustments
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Caveat, Clue, ConceptId, Evidence, Mention, Ranking

NIL_THRESHOLD = 0.5  # the probability that all the candidates are wrong, from which the curator is told
_SUPPORT, _KNOWN = list(map(FEATURES.index, SUPPORT)), FEATURES.index("known")
_BATCH = 1024  # mentions

Vectoriser = Callable[[TermFeatures], Sequence[Any]]


class FusedOutput(NamedTuple):
    """This is what `fused` makes of a mention, with its candidates in sorted order."""

    logits: np.ndarray
    support: np.ndarray  # the features named in SUPPORT, by candidate
    caveats: tuple[Caveat, ...]
    vector: Any
    nil: float  # the probability that no candidate is right


class Fused(Method):
    title = "Fused signals"
    probabilities = True

    def setup(self) -> None:
        self._passage = self.knowledge.shared(passage_reader)
        self.profiles = self.knowledge.shared(ProfileCache)
        weights = "bare" if self.knowledge.background.index is None else "indexed"
        self.ranker, self.nil_detector = shipped(weights, FEATURES), shipped(f"{weights} nil", FEATURES)
        self._calibration = shipped_calibration(weights)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return self.rankings(mentions, self.outputs(mentions))

    def rankings(self, mentions: Sequence[Mention], outputs: Sequence[FusedOutput]) -> list[Ranking]:
        """Turn the mentions' logits into calibrated probabilities."""

        def calibrated(_: int, alike: list[FusedOutput]) -> list[list[float]]:
            logits, support = (
                np.array([one.logits for one in alike]),
                np.array([one.support for one in alike]),
            )
            return self._calibration.probabilities(logits, support).tolist()

        rankings, chances = [], in_groups(outputs, lambda output: len(output.logits), calibrated)
        for mention, output, row in zip(mentions, outputs, chances, strict=True):
            scores = dict(zip(sorted(mention.candidates), row, strict=True))
            rankings.append(
                Ranking({} if Caveat.NOTHING_KNOWN in output.caveats else scores, *output.caveats)
            )
        return rankings

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        return self.evidence(mention, concept, self.score([mention])[0])

    def evidence(
        self, mention: Mention, concept: ConceptId, ranking: Ranking, more: Sequence[Clue] = ()
    ) -> Evidence:
        """Explain a ranking by the evidence in the document, and by `more` from outside it."""
        if not ranking.scores:
            return Evidence(f"Cannot tell: {ranking.reason}.")
        extractor = TermFeatures(self.knowledge.background, self._occurrences([mention])[0])
        return Explanation(self.knowledge, self.ranker, extractor, concept).evidence(ranking, more)

    def outputs(self, mentions: Sequence[Mention], vectorise: Vectoriser | None = None) -> list[FusedOutput]:
        """Run the networks. `vectorise` makes each mention's vector while its passage is at hand."""
        return [output for batch in chunks(mentions, _BATCH) for output in self._outputs(batch, vectorise)]

    def _occurrences(self, mentions: Sequence[Mention]) -> tuple[list[Occurrences], list[list[int]]]:
        """Gather the mentions that share a passage, a term and candidates, and give their rows."""
        alike = grouped(((m.document.id, bounds(m), term_key(m)), n) for n, m in enumerate(mentions))
        profiles = self.profiles.get_all([mentions[rows[0]] for rows in alike.values()])
        found = [
            Occurrences(profile, self._passage(*within), [mentions[row] for row in rows])
            for profile, ((_, within, _), rows) in zip(profiles, alike.items(), strict=True)
        ]
        return found, list(alike.values())

    def _outputs(self, mentions: Sequence[Mention], vectorise: Vectoriser | None) -> list[FusedOutput]:
        """All the mentions that have as many candidates go through the features and the networks together."""
        read = zip(*self._occurrences(mentions), strict=True)
        by_profile = chain(*grouped((id(each[0].profile), each) for each in read).values())
        outputs: dict[int, FusedOutput] = {}
        for together in grouped((len(each[0].named), each) for each in by_profile).values():
            found, rows = zip(*together, strict=True)
            extractor = TermFeatures(self.knowledge.background, found)
            features = extractor.features().astype(np.float64, "C")
            logits = self.ranker.logits(features) + sum(adjustments(features).values())
            nil = nil_probabilities(self.nil_detector.logits(features)).tolist()
            caveats = map(_caveats, features[:, :, _KNOWN].any(1).tolist(), nil)
            vectors = vectorise(extractor) if vectorise else repeat(None)
            made = map(FusedOutput, logits, features[:, :, _SUPPORT], caveats, vectors, nil)
            outputs.update(zip(chain(*rows), made, strict=True))
        return [outputs[row] for row in range(len(mentions))]


def _caveats(is_known: bool, nil: float) -> tuple[Caveat, ...]:
    if not is_known:
        return (Caveat.NOTHING_KNOWN,)
    return (Caveat.NONE_FITS,) if nil > NIL_THRESHOLD else ()


def nil_probabilities(logits: np.ndarray) -> np.ndarray:
    """Return for each mention the probability that no candidate is right."""
    return 1 / (1 + np.exp(logits.clip(max=50)).sum(1))
