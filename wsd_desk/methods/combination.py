"""What `vote` and `linear` share: each member gives each candidate a share, and the shares add up."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence

from wsd_desk.methods import registry
from wsd_desk.methods.evidence import summed
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Caveat, Clue, Clues, ConceptId, Evidence, Mention, Ranking

Shares = dict[str, Mapping[ConceptId, float]]
DRAW = "draw"
"""The share that settles a tie."""


class Combination(Method):
    @abstractmethod
    def members(self) -> Sequence[str]: ...

    @abstractmethod
    def shares(self, mention: Mention, answers: Mapping[str, Ranking]) -> Shares:
        """What each member that could tell adds to each candidate's score."""

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return [
            self._combine(m, opinions)[0] for m, opinions in zip(mentions, self._ask(mentions), strict=True)
        ]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        (opinions,) = self._ask([mention])
        ranking, shares = self._combine(mention, opinions)
        silent = tuple(Clue(name, detail=r.reason) for name, r in opinions.items() if not r.scores)
        sections = [Clues("Members that cannot tell", silent)] if silent else []
        if not shares:
            return Evidence("No member can tell.", tuple(sections))
        parts = (
            Clue(name, share[concept], detail=_stance(opinions.get(name), concept))
            for name, share in shares.items()
        )
        backers = sum(r.winner == concept for r in opinions.values())
        return Evidence(
            f"{backers} of {len(opinions)} members put this sense first.",
            (summed("Each member's share", parts, ranking.scores[concept]), *sections),
        )

    def _ask(self, mentions: Sequence[Mention]) -> list[dict[str, Ranking]]:
        names = self.members()
        columns = [registry.get(name, self.knowledge).score(mentions) for name in names]
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]

    def _combine(self, mention: Mention, opinions: Mapping[str, Ranking]) -> tuple[Ranking, Shares]:
        answers = {name: ranking for name, ranking in opinions.items() if ranking.scores}
        if not answers:
            return Ranking.cannot_tell("no member can tell"), {}
        shares = self.shares(mention, answers)
        caveats: list[str] = [Caveat.DRAWN] if DRAW in shares else []
        if silent := [name for name in opinions if name not in answers]:
            caveats.append(f"without {', '.join(silent)}")
        scores = {c: math.fsum(share[c] for share in shares.values()) for c in mention.candidates}
        return Ranking(scores, *caveats), shares


def _stance(ranking: Ranking | None, concept: ConceptId) -> str:
    if ranking is None:
        return "the members' votes tie"
    place = "first" if ranking.winner == concept else "tied" if concept in ranking.winners else "not first"
    return f"its score {ranking.scores[concept]:.3f}, {place}"
