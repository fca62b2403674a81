"""Scoring a mention in the light of its term's other mentions."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.fused import Fused
from wsd_desk.methods.fused.corpus.crowd import NEIGHBOURLY, OFFSET, Crowd, cautious
from wsd_desk.methods.fused.corpus.vectors import Vectors, vectors
from wsd_desk.methods.fused.explanation import excerpt, explained, frequency
from wsd_desk.methods.fused.method import Opinion, Question, question, rankings
from wsd_desk.methods.fused.network import shipped
from wsd_desk.methods.protocol import Method
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, ConceptId, Evidence, Mention, Ranking

if TYPE_CHECKING:
    from wsd_desk.methods.knowledge import Knowledge

MAX_DOCUMENTS = 400  # of a term
_REMEMBERED = 20_000  # mentions, of about 3 kB each
ALIKE = 0.2
"""The likeness from which one mention is said to be like another."""


class Seen(NamedTuple):
    """One mention from each of a term's documents, all with the same candidates."""

    mentions: list[Mention]
    rows: dict[str, int]  # by document
    vectors: Vectors
    winners: np.ndarray
    crowd: Crowd


class Corpus(Method):
    name = "corpus"
    title = "Fused, with the term's other mentions"
    prepares = True
    probabilities = True

    def __init__(self, knowledge: Knowledge, settings: Any = None) -> None:
        super().__init__(knowledge, settings)
        self.fused, self.network = Fused(knowledge), shipped("corpus")
        self._mentions: dict[str, dict[tuple[ConceptId, ...], list[Mention]]] = {}
        self._seen: dict[str, dict[tuple[ConceptId, ...], Seen]] = {}
        self._opinions: OrderedDict[Mention, Opinion] = OrderedDict()

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        """Mentions with other candidates are kept apart: a benchmark's are not like those found beside them."""
        firsts: dict[tuple[ConceptId, ...], dict[str, Mention]] = {}
        for mention in sorted(mentions, key=lambda mention: mention.key):
            firsts.setdefault(question(mention)[1], {}).setdefault(mention.document.hash, mention)
        self._mentions[term] = {key: list(found.values())[:MAX_DOCUMENTS] for key, found in firsts.items()}
        self._seen[term] = {}

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        def ranked(_: Question, alike: list[Mention]) -> list[Ranking]:
            opinions = self.improved(alike)
            return rankings(
                alike, np.array([one.logits for one in opinions]), (one.caveat for one in opinions)
            )

        return in_groups(mentions, question, ranked)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        return explained(self.fused, mention, concept, self.score([mention])[0], self.clues(mention, concept))

    def improved(self, mentions: Sequence[Mention]) -> list[Opinion]:
        """For mentions of one term with the same candidates. Each opinion's `extra` is the mention's vector."""
        opinions = self._fused(mentions)
        if (seen := self._seen_with(mentions[0])) is None:
            return opinions
        proposed = self.network.logits(self._signals(seen, mentions, opinions))
        logits = cautious(np.array([opinion.logits for opinion in opinions]), proposed, len(seen.rows))
        return [Opinion(better, *opinion[1:]) for better, opinion in zip(logits, opinions, strict=True)]

    def clues(self, mention: Mention, concept: ConceptId) -> list[Clue]:
        """What the other mentions add to a candidate's log odds."""
        if (seen := self._seen_with(mention)) is None:
            return []
        own, (opinion,) = sorted(mention.candidates).index(concept), self._fused([mention])
        signals = self._signals(seen, [mention], [opinion])[0]
        proposed = self.network.logits(signals) - opinion.logits
        change = self.improved([mention])[0].logits - opinion.logits
        kept = np.ptp(change) / (np.ptp(proposed) or 1)
        pull = float(kept * self.network.shares(signals, own)[NEIGHBOURLY].sum())
        likeness = Vectors.of([opinion.extra]).likeness(seen.vectors)[0] * (
            (seen.winners == own) == (pull > 0)
        )
        if mention.document.hash in seen.rows:
            likeness[seen.rows[mention.document.hash]] = 0
        alike = int((likeness > ALIKE).sum())
        which = counted(alike, "other mention") if alike else "other mentions"
        won = int((seen.winners == own).sum())
        return [
            Clue(
                f"like {which} that seem{'s' * (alike == 1)} to have {'this' if pull > 0 else 'another'} sense",
                pull,
                detail=excerpt(seen.mentions[likeness.argmax()]) if alike else "",
            ),
            frequency(
                f"{won:,} of the term's {len(seen.rows):,} documents seem to have this sense",
                won / len(seen.rows),
                len(change),
                float(change[own] - change.mean() - pull),
            ),
        ]

    def _signals(self, seen: Seen, mentions: Sequence[Mention], opinions: Sequence[Opinion]) -> np.ndarray:
        rows = np.array([seen.rows.get(mention.document.hash, -1) for mention in mentions])
        views = seen.crowd.views[rows]
        if new := np.flatnonzero(rows < 0).tolist():
            asked = Vectors.of([opinions[row].extra for row in new])
            views[new] = seen.vectors.spread(seen.crowd.duals, asked) + OFFSET * seen.crowd.duals.sum(0)
        logits, standings = np.array([o.logits for o in opinions]), np.array([o.standing for o in opinions])
        return seen.crowd.signals(logits, standings, views)

    def _seen_with(self, asked: Mention) -> Seen | None:
        term, candidates = question(asked)
        mentions = self._mentions.get(term, {}).get(candidates, [])
        if len(mentions) < 2 or len(candidates) < 2:
            return None
        if candidates not in self._seen[term]:
            opinions = self._fused(mentions)
            known, logits = (
                Vectors.of([one.extra for one in opinions]),
                np.array([one.logits for one in opinions]),
            )
            rows = {mention.document.hash: row for row, mention in enumerate(mentions)}
            crowd = Crowd(known.likeness(known), logits)
            self._seen[term][candidates] = Seen(mentions, rows, known, logits.argmax(1), crowd)
        return self._seen[term][candidates]

    def _fused(self, mentions: Sequence[Mention]) -> list[Opinion]:
        known = self._opinions
        new = list({mention: None for mention in mentions if mention not in known})
        known.update(zip(new, self.fused.opinions(new, vectors), strict=True))
        found = [known[mention] for mention in mentions]
        while len(known) > _REMEMBERED:
            known.popitem(last=False)
        return found
