"""The voting and linear combinations follow Jimeno-Yepes and Aronson (2010)."""

import hashlib
import math
from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from wsd_desk.errors import DeskError
from wsd_desk.methods import registry
from wsd_desk.methods.evidence import summed
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.records import Caveat, Clue, Clues, ConceptId, Evidence, Mention, Ranking

Shares = dict[str, Mapping[ConceptId, float]]
_DRAW = "draw"  # the share that settles a tie
_DRAW_BONUS = 0.001  # moves from the losers of a draw to its winner


class Ensemble(Method):
    """Each member of an ensemble gives each candidate a share, and the shares add up to its score."""

    @abstractmethod
    def members(self) -> Sequence[str]: ...

    @abstractmethod
    def shares(self, mention: Mention, answers: Mapping[str, Ranking]) -> Shares:
        """Return what each member that could tell adds to each candidate's score."""

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        names, found, combined = self.members(), dict[Hashable, Ranking](), []
        for mention, *rankings in zip(mentions, *self._ask(mentions), strict=True):
            # Members give one ranking to a term's mentions in a document. Only a draw then sets them apart.
            if (ranking := found.get(key := (mention.candidates, *map(id, rankings)))) is None:
                ranking, shares = self._combine(mention, dict(zip(names, rankings, strict=True)))
                if _DRAW not in shares:
                    found[key] = ranking
            combined.append(ranking)
        return combined

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        rankings = {name: own for name, (own,) in zip(self.members(), self._ask([mention]), strict=True)}
        ranking, shares = self._combine(mention, rankings)
        silent = tuple(Clue(name, detail=r.reason) for name, r in rankings.items() if not r.scores)
        sections = [Clues("Members that cannot tell", silent)] if silent else []
        if not shares:
            return Evidence("No member can tell.", tuple(sections))
        parts = (
            Clue(name, share[concept], detail=_stance(rankings.get(name), concept))
            for name, share in shares.items()
        )
        backers = sum(r.winner == concept for r in rankings.values())
        return Evidence(
            f"{backers} of {len(rankings)} members put this sense first.",
            (summed("Each member's share", parts, ranking.scores[concept]), *sections),
        )

    def _ask(self, mentions: Sequence[Mention]) -> list[list[Ranking]]:
        return [registry.get(name, self.knowledge).score(mentions) for name in self.members()]

    def _combine(self, mention: Mention, rankings: Mapping[str, Ranking]) -> tuple[Ranking, Shares]:
        answers = {name: ranking for name, ranking in rankings.items() if ranking.scores}
        if not answers:
            return Ranking.cannot_tell("no member can tell"), {}
        shares = self.shares(mention, answers)
        caveats: list[str] = [Caveat.DRAWN] if _DRAW in shares else []
        if silent := [name for name in rankings if name not in answers]:
            caveats.append(f"without {', '.join(silent)}")
        scores = {c: math.fsum([share[c] for share in shares.values()]) for c in mention.candidates}
        return Ranking(scores, *caveats), shares


def _stance(ranking: Ranking | None, concept: ConceptId) -> str:
    if ranking is None:
        return "the members' votes tie"
    place = "first" if ranking.winner == concept else "tied" if concept in ranking.winners else "not first"
    return f"its score {ranking.scores[concept]:.3f}, {place}"


class Vote(Ensemble):
    title = "The sense that most members put first"

    @dataclass(frozen=True)
    class Settings:
        members: tuple[str, ...] = setting(
            ("mrd", "ppr", "aec", "jdi"),
            "The methods that vote.",
            choices=("mrd", "ppr", "aec", "jdi", "embedding", "fused"),
        )
        seed: int = setting(0, "The seed of the draw that settles a tie.", minimum=0)

        def __post_init__(self) -> None:
            if not self.members:
                raise DeskError("members must name at least one method.")

    def members(self) -> Sequence[str]:
        return self.settings.members

    def shares(self, mention: Mention, answers: Mapping[str, Ranking]) -> Shares:
        candidates = mention.candidates
        shares: Shares = {}
        for name, ranking in answers.items():
            winners = ranking.winners  # a member that ties splits its vote
            shares[name] = dict.fromkeys(candidates, 0.0) | dict.fromkeys(
                winners, 1 / len(winners) / len(answers)
            )
        tied = Ranking({c: sum([share[c] for share in shares.values()]) for c in candidates}).winners
        # Senses that no member tells apart stay tied: a draw only settles a disagreement.
        if len(tied) > 1 and len({tuple(share[c] for share in shares.values()) for c in tied}) > 1:
            salt = f"{self.settings.seed} {mention.document.hash} {mention.start} "
            drawn = min(tied, key=lambda c: hashlib.sha256((salt + c).encode()).digest())
            losses = dict.fromkeys(candidates, 0.0) | dict.fromkeys(tied, -_DRAW_BONUS / (len(tied) - 1))
            shares[_DRAW] = losses | {drawn: _DRAW_BONUS}
        return shares


class Linear(Ensemble):
    title = "The weighted mean of the members' scores"

    @dataclass(frozen=True)
    class Settings:
        mrd: float = setting(1.0, "The weight of mrd; 0 leaves it out.", minimum=0, maximum=1000)
        ppr: float = setting(1.0, "The weight of ppr; 0 leaves it out.", minimum=0, maximum=1000)
        aec: float = setting(1.0, "The weight of aec; 0 leaves it out.", minimum=0, maximum=1000)
        jdi: float = setting(2.0, "The weight of jdi; 0 leaves it out.", minimum=0, maximum=1000)

        def __post_init__(self) -> None:
            if not any(vars(self).values()):
                raise DeskError("at least one weight must be above 0.")

    def members(self) -> Sequence[str]:
        return [name for name, weight in vars(self.settings).items() if weight]

    def shares(self, mention: Mention, answers: Mapping[str, Ranking]) -> Shares:
        weights = vars(self.settings)
        total = sum(weights[name] for name in answers)
        return {
            name: {c: score * weights[name] / total for c, score in ranking.scores.items()}
            for name, ranking in answers.items()
        }
