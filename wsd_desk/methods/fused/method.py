"""`fused` scores mentions with the shipped weights."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from wsd_desk.iterables import chunks, grouped
from wsd_desk.methods.batches import in_groups, term_key
from wsd_desk.methods.fused import definitions
from wsd_desk.methods.fused.cache import ProfileCache
from wsd_desk.methods.fused.definitions import DEFINED_FEATURES, DefinedForm, DefinitionReader, definition
from wsd_desk.methods.fused.explanation import Explanation, definition_clues, summarised
from wsd_desk.methods.fused.features import FEATURES, SUPPORT, TermFeatures
from wsd_desk.methods.fused.network import shipped, shipped_calibration
from wsd_desk.methods.fused.passages import Occurrences, bounds, passage_reader
from wsd_desk.methods.fused.profiles import TermProfile, blank_profile
from wsd_desk.methods.fused.rules import adjustments
from wsd_desk.methods.protocol import Method
from wsd_desk.network import load_network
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
    by_definition: bool = False  # the long form that its text gives was all that it is ranked by


class Fused(Method):
    title = "Fused signals"
    probabilities = True

    def setup(self) -> None:
        self._passage = self.knowledge.shared(passage_reader)
        self.profiles = self.knowledge.shared(ProfileCache)
        weights = "bare" if self.knowledge.background.index is None else "indexed"
        self.ranker, self.nil_detector = shipped(weights, FEATURES), shipped(f"{weights} nil", FEATURES)
        self._definitions = self.knowledge.shared(DefinitionReader)
        self._definer = load_network(definitions.WEIGHTS, "definitions", DEFINED_FEATURES)
        self._calibrations = (
            shipped_calibration(weights),
            shipped_calibration("definitions", definitions.WEIGHTS),
        )

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return self.rankings(mentions, self.outputs(mentions))

    def rankings(self, mentions: Sequence[Mention], outputs: Sequence[FusedOutput]) -> list[Ranking]:
        """Turn the mentions' logits into calibrated probabilities."""

        def calibrated(kind: tuple[int, bool], alike: list[FusedOutput]) -> list[list[float]]:
            logits, support = (
                np.array([one.logits for one in alike]),
                np.array([one.support for one in alike]),
            )
            return self._calibrations[kind[1]].probabilities(logits, support).tolist()

        rankings, chances = (
            [],
            in_groups(outputs, lambda one: (len(one.logits), one.by_definition), calibrated),
        )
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
        if (defined := definition(mention)) and (features := self._definitions.settling(defined)):
            clues = definition_clues(self.knowledge, self._definer, np.array(features), mention, concept)
            return summarised(ranking, concept, [*clues, *more])
        extractor = TermFeatures(
            self.knowledge.background, self._occurrences([mention], self.profiles.get_all)[0]
        )
        return Explanation(self.knowledge, self.ranker, extractor, concept).evidence(ranking, more)

    def outputs(self, mentions: Sequence[Mention], vectorise: Vectoriser | None = None) -> list[FusedOutput]:
        """Run the networks. `vectorise` makes each mention's vector while its passage is at hand."""
        return [output for batch in chunks(mentions, _BATCH) for output in self._outputs(batch, vectorise)]

    def _occurrences(
        self, mentions: Sequence[Mention], profiles_of: Callable[[list[Mention]], list[TermProfile]]
    ) -> tuple[list[Occurrences], list[list[int]]]:
        """Gather the mentions that share a passage, a term and candidates, and give their rows."""
        alike = grouped(((m.document.id, bounds(m), term_key(m)), n) for n, m in enumerate(mentions))
        profiles = profiles_of([mentions[rows[0]] for rows in alike.values()])
        found = [
            Occurrences(profile, self._passage(*within), [mentions[row] for row in rows])
            for profile, ((_, within, _), rows) in zip(profiles, alike.items(), strict=True)
        ]
        return found, list(alike.values())

    def _outputs(self, mentions: Sequence[Mention], vectorise: Vectoriser | None) -> list[FusedOutput]:
        defined = list(map(definition, mentions))
        settled = self._settled([each for each in dict.fromkeys(defined) if each])
        outputs = {row: settled[each] for row, each in enumerate(defined) if each and each in settled}
        if vectorise and (rows := list(outputs)):
            vectors = self._vectors([mentions[row] for row in rows], vectorise)
            outputs = {row: outputs[row]._replace(vector=vectors[n]) for n, row in enumerate(rows)}
        if rows := [row for row in range(len(mentions)) if row not in outputs]:
            outputs.update(zip(rows, self._profiled([mentions[row] for row in rows], vectorise), strict=True))
        return [outputs[row] for row in range(len(mentions))]

    def _settled(self, defined: Sequence[DefinedForm]) -> dict[DefinedForm, FusedOutput]:
        """Rank the definitions that need no profile."""
        read = ((each, row) for each in defined if (row := self._definitions.settling(each)))
        outputs: dict[DefinedForm, FusedOutput] = {}
        for together in grouped((len(each[1]), each) for each in read).values():
            keys, rows = zip(*together, strict=True)
            features = np.array(rows, float)
            logits, support = definitions.logits_of(self._definer, features), definitions.support_of(features)
            nil = nil_probabilities(logits).tolist()
            caveats = map(_caveats, repeat(True), nil)
            made = map(FusedOutput, logits, support, caveats, repeat(None), nil, repeat(True))
            outputs.update(zip(keys, made, strict=True))
        return outputs

    def _vectors(self, mentions: Sequence[Mention], vectorise: Vectoriser) -> dict[int, Any]:
        """Make the vectors of mentions that have no profile, by row."""
        found, rows = self._occurrences(mentions, lambda firsts: [blank_profile(m.term) for m in firsts])
        return dict(zip(chain(*rows), vectorise(TermFeatures(self.knowledge.background, found)), strict=True))

    def _profiled(self, mentions: Sequence[Mention], vectorise: Vectoriser | None) -> list[FusedOutput]:
        """All the mentions that have as many candidates go through the features and the networks together."""
        read = zip(*self._occurrences(mentions, self.profiles.get_all), strict=True)
        by_profile = chain(*grouped((id(each[0].profile), each) for each in read).values())
        outputs: dict[int, FusedOutput] = {}
        for together in grouped((len(each[0].named), each) for each in by_profile).values():
            found, rows = zip(*together, strict=True)
            extractor = TermFeatures(self.knowledge.background, found)
            features = extractor.features().astype(np.float64, "C")
            logits = self.ranker.logits(features) + sum(adjustments(features).values())
            nil = nil_probabilities(self.nil_detector.logits(features)).tolist()
            known: Any = features[:, :, _KNOWN].any(1)
            caveats = map(_caveats, known.tolist(), nil)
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
