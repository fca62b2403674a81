"""`learned` scores a mention in the light of its term's labels."""

from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache

from wsd_desk.methods.batches import TermKey, in_groups, term_key
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.corpus.self_training import MentionVectors, attribution, shrink_update
from wsd_desk.methods.fused.explanation import MIN_SIMILARITY, frequency, nearest_excerpt
from wsd_desk.methods.fused.learned.term_model import FEATURES, FROM_NEIGHBOURS, TermModel
from wsd_desk.methods.fused.method import rankings
from wsd_desk.methods.fused.network import shipped
from wsd_desk.methods.protocol import Method
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, ConceptId, Evidence, Label, Mention, Ranking

_NOISE = 0.5  # log odds, in what the first label teaches
_MAX_CACHED = 12_000  # mentions, of the latest terms, whose work is kept for the next decision


class Learned(Method):
    title = "Fused, learning from the gold set"
    prepares = True
    learns = True
    holds_out = True
    probabilities = True

    def setup(self) -> None:
        self.corpus, self.network = Corpus(self.knowledge), shipped("learned", FEATURES)
        self._labels: dict[str, Sequence[Label]] = {}
        self._models: LRUCache[TermKey, TermModel] = LRUCache(
            _MAX_CACHED, lambda model: min(model.size + 1, _MAX_CACHED // 3)
        )

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        self.corpus.prepare(term, mentions)
        for asked in [asked for asked in self._models if asked[0] == term]:
            del self._models[asked]

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self._labels[term] = list(labels)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        def ranked(key: TermKey, alike: list[Mention]) -> list[Ranking]:
            model = self._model(key)
            model.outputs(alike)  # in one batch, which is faster than a document at a time
            return in_groups(alike, model.held_out, lambda held, some: self._rank(model.without(held), some))

        return in_groups(mentions, term_key, ranked)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        clues = [*self.corpus.clues(mention, concept), *self._clues(mention, concept)]
        return self.corpus.fused.evidence(mention, concept, self.score([mention])[0], clues)

    def _rank(self, model: TermModel, mentions: list[Mention]) -> list[Ranking]:
        outputs = model.outputs(mentions)
        logits = np.array([output.logits for output in outputs])
        if not model.counted.any():
            return rankings(mentions, logits, (output.caveats for output in outputs))
        logits = self._corrected(model, logits, model.features(outputs)) + model.nearby(mentions)
        return rankings(mentions, logits, model.caveats(mentions, outputs))

    def _corrected(self, model: TermModel, logits: np.ndarray, features: np.ndarray) -> np.ndarray:
        return shrink_update(logits, self.network.logits(features), int(model.counted.sum()), _NOISE)

    def _model(self, asked: TermKey) -> TermModel:
        model = self._models.get(asked) or TermModel(self.corpus, asked[1])
        model.learn(self._labels.get(asked[0], ()))
        self._models[asked] = model  # again each time, since it grows
        return model

    def _clues(self, mention: Mention, concept: ConceptId) -> list[Clue]:
        model = self._model(term_key(mention))
        model = model.without(model.held_out(mention))
        if not (total := int(model.counted.sum())):
            return []
        own, (output,) = model.candidates.index(concept), model.outputs([mention])
        features, nearby = model.features([output]), model.nearby([mention])[0]
        after = self._corrected(model, output.logits[None], features)[0]
        pull, rest = attribution(self.network, features[0], FROM_NEIGHBOURS, output.logits, after, own)
        agreeing = (model.rights[model.used, own] == (pull > 0)) & model.counted[model.used]
        similarity = MentionVectors.of([output.vector]).similarity(model.vectors)[0] * agreeing
        alike = int((similarity > MIN_SIMILARITY).sum())
        which = counted(alike, "mention") if alike else "mentions"
        like = f"like {which} confirmed as {'this' if pull > 0 else 'another'} sense"
        if not agreeing.any():
            like = f"unlike the mentions confirmed as {'another' if pull > 0 else 'this'} sense"
        chosen, here = int(model.rights[model.counted, own].sum()), float(nearby[own] - nearby.mean())
        common = f"chosen in {chosen:,} of the term's {counted(total, 'decision')}"
        spans = tuple(span for row in model.rows_beside(mention) for span in model.labels[row].mention.spans)
        nearest = nearest_excerpt([model.labels[row].mention for row in model.used], similarity)
        return [
            Clue(like, pull, detail=nearest),
            frequency(common, chosen / total, len(after), rest),
            Clue(f"you chose {'it' if here > 0 else 'another sense'} in this document", here, spans),
        ]
