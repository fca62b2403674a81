"""`fused` scores mentions with the shipped weights."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from wsd_desk.iterables import chunks, grouped, weighed_chunks
from wsd_desk.methods.batches import TermKey, in_groups, once_each, term_key
from wsd_desk.methods.fused import definitions
from wsd_desk.methods.fused.cache import ProfileCache
from wsd_desk.methods.fused.definitions import DEFINED_FEATURES, DefinedForm, DefinitionReader, definition
from wsd_desk.methods.fused.explanation import Explanation, definition_clues, summarised
from wsd_desk.methods.fused.features import FEATURES, SUPPORT, TermFeatures
from wsd_desk.methods.fused.network import shipped, shipped_calibration, single
from wsd_desk.methods.fused.passages import Occurrences, Passage, bounds, passage_reader
from wsd_desk.methods.fused.profiles import TermProfile, blank_profile
from wsd_desk.methods.fused.rules import adjustments
from wsd_desk.methods.protocol import Method
from wsd_desk.network import load_network
from wsd_desk.records import Caveat, Clue, ConceptId, Evidence, Mention, Ranking

NIL_THRESHOLD = 0.5  # the probability that all the candidates are wrong, from which the curator is told
_SUPPORT, _KNOWN = list(map(FEATURES.index, SUPPORT)), FEATURES.index("known")
_PASSAGES = 1024  # that are held together, so that a term's profile is fetched once for them all
_PAIRS = 1500  # of a mention and a candidate, whose features are computed together

Vectoriser = Callable[[TermFeatures], Sequence[Any]]
_Placed = tuple[Passage, list[int]]  # with the rows of some mentions in it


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
        self.ranker = shipped(weights, FEATURES)
        self._single = [single(shipped(name, FEATURES)) for name in (weights, f"{weights} nil")]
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
        ((_, extractor),) = self._extractors([mention], [0], self.profiles.get_all)
        return Explanation(self.knowledge, self.ranker, extractor, concept).evidence(ranking, more)

    def outputs(self, mentions: Sequence[Mention], vectorise: Vectoriser | None = None) -> list[FusedOutput]:
        """Run the networks. `vectorise` makes each mention's vector while its passage is at hand."""
        defined = list(map(definition, mentions))
        settled = self._settled([each for each in dict.fromkeys(defined) if each])
        outputs = {row: settled[each] for row, each in enumerate(defined) if each and each in settled}
        if vectorise:
            for rows, extractor in self._extractors(mentions, list(outputs), _blank_profiles):
                for row, vector in zip(rows, vectorise(extractor), strict=True):
                    outputs[row] = outputs[row]._replace(vector=vector)
        others = [row for row in range(len(mentions)) if row not in outputs]
        for rows, extractor in self._extractors(mentions, others, self.profiles.get_all):
            outputs.update(zip(rows, self._profiled(extractor, vectorise), strict=True))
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

    def _extractors(
        self,
        mentions: Sequence[Mention],
        rows: Iterable[int],
        profiles_of: Callable[[list[Mention]], list[TermProfile]],
    ) -> Iterator[tuple[list[int], TermFeatures]]:
        """Yield extractors for some rows of the mentions, each with its rows in its own order."""
        for batch in self._batches(mentions, rows):
            profiles = profiles_of([mentions[theirs[0]] for _, theirs in batch])
            found = [
                Occurrences(profile, passage, [mentions[row] for row in theirs])
                for profile, (passage, theirs) in zip(profiles, batch, strict=True)
            ]
            yield (
                list(chain(*(theirs for _, theirs in batch))),
                TermFeatures(self.knowledge.background, found),
            )

    def _batches(self, mentions: Sequence[Mention], rows: Iterable[int]) -> Iterator[list[_Placed]]:
        """Gather the rows that share a passage and a term. A batch's terms have the same number of candidates."""
        for passages in chunks(self._passages(mentions, rows), _PASSAGES):
            by_term: dict[TermKey, list[_Placed]] = {}
            for passage, within in passages:
                for key, theirs in grouped((term_key(mentions[row]), row) for row in within).items():
                    by_term.setdefault(key, []).append((passage, theirs))
            for size, terms in grouped((len(key[1]), placed) for key, placed in by_term.items()).items():
                yield from weighed_chunks(chain(*terms), lambda each: len(each[1]), _PAIRS // max(1, size))
            passages.clear()  # before the next are read
            by_term.clear()

    def _passages(self, mentions: Sequence[Mention], rows: Iterable[int]) -> Iterator[_Placed]:
        """Read the passages a document at a time, while its tokens are at hand."""
        documents = grouped(((mentions[row].document.id, mentions[row].document.text), row) for row in rows)
        for inside in documents.values():
            for within, theirs in grouped((bounds(mentions[row]), row) for row in inside).items():
                yield self._passage(*within), theirs

    def _profiled(self, extractor: TermFeatures, vectorise: Vectoriser | None) -> Iterator[FusedOutput]:
        features = np.ascontiguousarray(extractor.features())
        logits, for_nil = (network.logits(features).astype(float) for network in self._single)
        logits += sum(adjustments(features).values())
        nil = nil_probabilities(for_nil).tolist()
        known: Any = features[:, :, _KNOWN].any(1)
        caveats = map(_caveats, known.tolist(), nil)
        vectors = vectorise(extractor) if vectorise else repeat(None)
        return map(FusedOutput, logits, features[:, :, _SUPPORT], caveats, vectors, nil)


def _blank_profiles(mentions: Sequence[Mention]) -> list[TermProfile]:
    return once_each(mentions, attrgetter("term"), lambda mention: blank_profile(mention.term))


def _caveats(is_known: bool, nil: float) -> tuple[Caveat, ...]:
    if not is_known:
        return (Caveat.NOTHING_KNOWN,)
    return (Caveat.NONE_FITS,) if nil > NIL_THRESHOLD else ()


def nil_probabilities(logits: np.ndarray) -> np.ndarray:
    """Return for each mention the probability that no candidate is right."""
    return 1 / (1 + np.exp(logits.clip(max=50)).sum(1))
