"""`corpus` scores a mention in the light of its term's other mentions."""

from collections.abc import Container, Iterable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from operator import attrgetter

import numpy as np
from cachetools import LRUCache

from wsd_desk.iterables import chunks, grouped, weighed_chunks
from wsd_desk.methods.batches import TermKey, in_order, memoised, term_key
from wsd_desk.methods.fused.corpus import self_training
from wsd_desk.methods.fused.corpus.self_training import (
    OFFSET,
    SelfTraining,
    attribution,
    shrink_update,
    vectors,
)
from wsd_desk.methods.fused.explanation import MIN_SIMILARITY, frequency, nearest_excerpt
from wsd_desk.methods.fused.mention_vectors import MentionVectors
from wsd_desk.methods.fused.method import Fused, FusedOutput
from wsd_desk.methods.fused.network import shipped
from wsd_desk.methods.protocol import PREPARED_MENTIONS, Method
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, Concept, ConceptId, Evidence, Mention, Ranking

MAX_DOCUMENTS = 400  # of a term
_MAX_CACHED = 20_000  # mentions, of about 3 kB each
_TOGETHER = 20_000  # mentions of several terms, which are read in the order of their documents
_READ = 6000  # of those, whose passages are held at once
_PAIRS = 20_000  # of a mention and a candidate, which go through the network together
_Outputs = MutableMapping[tuple[Mention, tuple[Concept, ...]], FusedOutput]


@dataclass(slots=True)
class UnlabelledPool:
    """A pool has one mention from each of a term's documents, all with the same candidates."""

    mentions: list[Mention]
    rows: dict[str, int]  # by document
    winners: np.ndarray
    trained: SelfTraining
    defined: tuple[Concept, ...]  # the project's own candidates, as they were
    vectors: MentionVectors | None  # only evidence and mentions from other documents need them


TrainedPools = dict[TermKey, UnlabelledPool]


class Corpus(Method):
    title = "Fused, with the term's other mentions"
    prepares = True
    probabilities = True

    def setup(self) -> None:
        self.fused, self.network = Fused(self.knowledge), shipped("corpus", self_training.FEATURES)
        self._mentions: dict[str, dict[tuple[ConceptId, ...], list[Mention]]] = {}
        self._sampled: dict[str, bool] = {}  # whether a term may have more mentions than it was prepared on
        self._pools: dict[str, dict[tuple[ConceptId, ...], UnlabelledPool]] = {}
        self._outputs: _Outputs = LRUCache(_MAX_CACHED)

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        """Mentions with other candidates are kept apart: a benchmark's are not like those found beside them."""
        firsts: dict[tuple[ConceptId, ...], dict[str, Mention]] = {}
        for mention in sorted(mentions, key=lambda mention: mention.key):
            firsts.setdefault(term_key(mention)[1], {}).setdefault(mention.document.hash, mention)
        self._mentions[term] = {
            key: list(found.values())[:MAX_DOCUMENTS]
            for key, found in firsts.items()
            if len(found) > 1 and len(key) > 1
        }
        self._sampled[term], self._pools[term] = len(mentions) >= PREPARED_MENTIONS, {}

    def trained(self, terms: Iterable[str]) -> TrainedPools:
        """Train the pools of some terms now, so that another process can `adopt` them."""
        keys = [(term, candidates) for term in terms for candidates in self._mentions[term]]
        self._read(dict.fromkeys(keys, ()), {}, lean=True)
        return {key: self._pools[key[0]][key[1]] for key in keys}

    def adopt(self, pools: TrainedPools) -> None:
        """Take pools that were trained on the mentions that this was prepared on."""
        for (term, candidates), pool in pools.items():
            self._pools[term][candidates] = pool

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        groups = grouped((term_key(mention), row) for row, mention in enumerate(mentions))
        before: dict[int, FusedOutput] = {}
        after: dict[int, FusedOutput] = {}
        for keys in weighed_chunks(groups, lambda key: max(len(groups[key]), len(self._due(key))), _TOGETHER):
            asked = {key: [mentions[row] for row in groups[key]] for key in keys}
            for key, outputs in self._read(asked, {}, lean=len(groups) > 1).items():
                before.update((row, _bare(own)) for row, own in zip(groups[key], outputs, strict=True))
                if pool := self._pool(key):
                    better = map(_bare, self._improved(pool, asked[key], outputs))
                    after.update(zip(groups[key], better, strict=True))
        rankings = self.fused.rankings(mentions, [before[row] for row in range(len(mentions))])
        if twin := self.knowledge.methods.get("fused"):  # it would only work the same out again
            twin.remember(mentions, rankings)
        improved = self.fused.rankings([mentions[row] for row in after], list(after.values()))
        changed = dict(zip(after, improved, strict=True))
        return [changed.get(row, ranking) for row, ranking in enumerate(rankings)]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        return self.fused.evidence(mention, concept, self.score([mention])[0], self.clues(mention, concept))

    def improved(self, mentions: Sequence[Mention]) -> list[FusedOutput]:
        """Return `fused`'s outputs after self-training, for mentions of one term with the same candidates."""
        key = term_key(mentions[0])
        outputs = self._read({key: mentions}, self._outputs)[key]
        return self._improved(pool, mentions, outputs) if (pool := self._pool(key)) else outputs

    def clues(self, mention: Mention, concept: ConceptId) -> list[Clue]:
        """Return what the other mentions add to a candidate's log odds."""
        after = self.improved([mention])[0].logits
        if (pool := self._pool(term_key(mention))) is None:
            return []
        own, (output,) = sorted(mention.candidates).index(concept), self._fused([mention], self._outputs)
        features = self._features(pool, [mention], [output])[0]
        pull, rest = attribution(
            self.network, features, self_training.FROM_NEIGHBOURS, output.logits, after, own
        )
        agreeing = (pool.winners == own) == (pull > 0)
        similarity = MentionVectors.of([output.vector]).similarity(self._vectors(pool))[0] * agreeing
        if mention.document.hash in pool.rows:
            similarity[pool.rows[mention.document.hash]] = 0
        alike = int((similarity > MIN_SIMILARITY).sum())
        which = counted(alike, "other mention") if alike else "other mentions"
        like = f"it is like {which} that seem{'s' * (alike == 1)} to have {'this' if pull > 0 else 'another'} sense"
        similarity[list(map(self.knowledge.is_blind, pool.mentions))] = 0
        won, total = int((pool.winners == own).sum()), len(pool.rows)
        common = f"{won:,} of the term's {total:,} documents seem to have this sense"
        return [
            Clue(like, pull, detail=nearest_excerpt(pool.mentions, similarity)),
            frequency(common, won / total, len(after), rest),
        ]

    def _improved(
        self, pool: UnlabelledPool, mentions: Sequence[Mention], outputs: Sequence[FusedOutput]
    ) -> list[FusedOutput]:
        step = _PAIRS // len(outputs[0].logits) + 1
        batches = zip(chunks(mentions, step), chunks(outputs, step), strict=True)
        proposed = np.concatenate([self.network.logits(self._features(pool, *each)) for each in batches])
        logits = shrink_update(np.array([output.logits for output in outputs]), proposed, len(pool.rows))
        return [output._replace(logits=better) for better, output in zip(logits, outputs, strict=True)]

    def _features(
        self, pool: UnlabelledPool, mentions: Sequence[Mention], outputs: Sequence[FusedOutput]
    ) -> np.ndarray:
        rows = np.array([pool.rows.get(mention.document.hash, -1) for mention in mentions])
        predictions, duals = pool.trained.predictions[rows], pool.trained.duals
        if new := np.flatnonzero(rows < 0).tolist():
            asked = MentionVectors.of([outputs[row].vector for row in new])
            predictions[new] = self._vectors(pool).predict(duals, asked) + OFFSET * duals.sum(0)
        logits, support = np.array([o.logits for o in outputs]), np.array([o.support for o in outputs])
        return pool.trained.features(logits, support, predictions)

    def _pool(self, key: TermKey) -> UnlabelledPool | None:
        return self._pools.get(key[0], {}).get(key[1])

    def _members(self, key: TermKey) -> list[Mention]:
        return self._mentions.get(key[0], {}).get(key[1], [])

    def _due(self, key: TermKey) -> list[Mention]:
        """Return the mentions of a pool if it has yet to be trained."""
        pool = self._pool(key)
        return [] if pool and pool.defined == self.fused.profiles.defined(key[1]) else self._members(key)

    def _read(
        self, asked: Mapping[TermKey, Sequence[Mention]], known: _Outputs, *, lean: bool = False
    ) -> dict[TermKey, list[FusedOutput]]:
        """Return `fused`'s outputs, and train the pools that are due from the same reading of the documents.

        If `lean`, vectors are made and kept only where a score needs them.
        """
        due = {key: self._due(key) for key in asked}
        members = [mention for own in due.values() for mention in own]
        wanted = set(members) if lean else None
        for key, mentions in asked.items():
            if wanted is not None and (pooled := {mention.document.hash for mention in self._members(key)}):
                wanted.update(mention for mention in mentions if mention.document.hash not in pooled)
        outputs = iter(self._fused([*members, *chain(*asked.values())], known, wanted))
        for (term, candidates), own in due.items():
            if own:
                pool = self._pools[term][candidates] = self._trained(own, list(islice(outputs, len(own))))
                if lean and not self._sampled[term]:
                    pool.vectors = None
        return {key: list(islice(outputs, len(mentions))) for key, mentions in asked.items()}

    def _trained(self, mentions: list[Mention], outputs: list[FusedOutput]) -> UnlabelledPool:
        known = MentionVectors.of([one.vector for one in outputs])
        logits = np.array([one.logits for one in outputs])
        rows = {mention.document.hash: row for row, mention in enumerate(mentions)}
        trained = SelfTraining(known.similarity(known), logits)
        defined = self.fused.profiles.defined(mentions[0].candidates)
        return UnlabelledPool(mentions, rows, logits.argmax(1), trained, defined, known)

    def _vectors(self, pool: UnlabelledPool) -> MentionVectors:
        if pool.vectors is None:
            pool.vectors = MentionVectors.of([one.vector for one in self._fused(pool.mentions, {})])
        return pool.vectors

    def _fused(
        self, mentions: Sequence[Mention], known: _Outputs, wanted: Container[Mention] | None = None
    ) -> list[FusedOutput]:
        """Return `fused`'s outputs, with a vector for the `wanted` mentions or else for all."""
        vectorise = partial(vectors, wanted=wanted)

        def read(ordered: list[Mention]) -> list[FusedOutput]:
            return [each for some in chunks(ordered, _READ) for each in self.fused.outputs(some, vectorise)]

        defined = cache(self.fused.profiles.defined)
        keys = [(mention, defined(mention.candidates)) for mention in mentions]
        return memoised(known, keys, mentions, lambda new: in_order(new, attrgetter("key"), read))


def _bare(output: FusedOutput) -> FusedOutput:
    return output if output.vector is None else output._replace(vector=None)
