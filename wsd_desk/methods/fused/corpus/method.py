"""`corpus` scores a mention in the light of its term's other mentions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from wsd_desk.methods.batches import in_groups, memoised, term_key
from wsd_desk.methods.fused.corpus import self_training
from wsd_desk.methods.fused.corpus.self_training import (
    MentionVectors,
    SelfTraining,
    attribution,
    shrink_update,
    vectors,
)
from wsd_desk.methods.fused.explanation import MIN_SIMILARITY, frequency, nearest_excerpt
from wsd_desk.methods.fused.method import Fused, FusedOutput
from wsd_desk.methods.fused.network import shipped
from wsd_desk.methods.protocol import Method
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, Concept, ConceptId, Evidence, Mention, Ranking

MAX_DOCUMENTS = 400  # of a term
_MAX_CACHED = 20_000  # mentions, of about 3 kB each


class UnlabelledPool(NamedTuple):
    """A pool has one mention from each of a term's documents, all with the same candidates."""

    mentions: list[Mention]
    rows: dict[str, int]  # by document
    vectors: MentionVectors
    winners: np.ndarray
    trained: SelfTraining
    defined: tuple[Concept, ...]  # the project's own candidates, as they were


class Corpus(Method):
    title = "Fused, with the term's other mentions"
    prepares = True
    probabilities = True

    def setup(self) -> None:
        self.fused, self.network = Fused(self.knowledge), shipped("corpus", self_training.FEATURES)
        self._mentions: dict[str, dict[tuple[ConceptId, ...], list[Mention]]] = {}
        self._pools: dict[str, dict[tuple[ConceptId, ...], UnlabelledPool]] = {}
        self._outputs: LRUCache[tuple[Mention, tuple[Concept, ...]], FusedOutput] = LRUCache(_MAX_CACHED)

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        """Mentions with other candidates are kept apart: a benchmark's are not like those found beside them."""
        firsts: dict[tuple[ConceptId, ...], dict[str, Mention]] = {}
        for mention in sorted(mentions, key=lambda mention: mention.key):
            firsts.setdefault(term_key(mention)[1], {}).setdefault(mention.document.hash, mention)
        self._mentions[term] = {key: list(found.values())[:MAX_DOCUMENTS] for key, found in firsts.items()}
        self._pools[term] = {}

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return self.fused.rankings(
            mentions, in_groups(mentions, term_key, lambda _, alike: self.improved(alike))
        )

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        return self.fused.evidence(mention, concept, self.score([mention])[0], self.clues(mention, concept))

    def improved(self, mentions: Sequence[Mention]) -> list[FusedOutput]:
        """Return `fused`'s outputs after self-training, for mentions of one term with the same candidates."""
        outputs = self._fused(mentions)
        if (pool := self._pool(mentions[0])) is None:
            return outputs
        proposed = self.network.logits(self._features(pool, mentions, outputs))
        logits = shrink_update(np.array([output.logits for output in outputs]), proposed, len(pool.rows))
        return [output._replace(logits=better) for better, output in zip(logits, outputs, strict=True)]

    def clues(self, mention: Mention, concept: ConceptId) -> list[Clue]:
        """Return what the other mentions add to a candidate's log odds."""
        if (pool := self._pool(mention)) is None:
            return []
        own, (output,) = sorted(mention.candidates).index(concept), self._fused([mention])
        features, after = self._features(pool, [mention], [output])[0], self.improved([mention])[0].logits
        pull, rest = attribution(
            self.network, features, self_training.FROM_NEIGHBOURS, output.logits, after, own
        )
        agreeing = (pool.winners == own) == (pull > 0)
        similarity = MentionVectors.of([output.vector]).similarity(pool.vectors)[0] * agreeing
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

    def _features(
        self, pool: UnlabelledPool, mentions: Sequence[Mention], outputs: list[FusedOutput]
    ) -> np.ndarray:
        rows = np.array([pool.rows.get(mention.document.hash, -1) for mention in mentions])
        predictions, duals = pool.trained.predictions[rows], pool.trained.duals
        if new := np.flatnonzero(rows < 0).tolist():
            predictions[new] = pool.vectors.predict(duals, [outputs[row].vector for row in new])
        logits, support = np.array([o.logits for o in outputs]), np.array([o.support for o in outputs])
        return pool.trained.features(logits, support, predictions)

    def _pool(self, asked: Mention) -> UnlabelledPool | None:
        term, candidates = term_key(asked)
        mentions = self._mentions.get(term, {}).get(candidates, [])
        if len(mentions) < 2 or len(candidates) < 2:
            return None
        pool, defined = self._pools[term].get(candidates), self.fused.profiles.defined(candidates)
        if pool is None or pool.defined != defined:
            outputs = self._fused(mentions)
            known = MentionVectors.of([one.vector for one in outputs])
            logits = np.array([one.logits for one in outputs])
            rows = {mention.document.hash: row for row, mention in enumerate(mentions)}
            trained = SelfTraining(known.similarity(known), logits)
            pool = UnlabelledPool(mentions, rows, known, logits.argmax(1), trained, defined)
            self._pools[term][candidates] = pool
        return pool

    def _fused(self, mentions: Sequence[Mention]) -> list[FusedOutput]:
        defined = self.fused.profiles.defined(mentions[0].candidates)
        keys = [(mention, defined) for mention in mentions]
        return memoised(self._outputs, keys, mentions, lambda new: self.fused.outputs(new, vectors))
