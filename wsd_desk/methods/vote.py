"""The voting combination of Jimeno-Yepes and Aronson (2010)."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wsd_desk.errors import DeskError
from wsd_desk.methods.combination import DRAW, Combination, Shares
from wsd_desk.methods.settings import setting
from wsd_desk.records import Mention, Ranking

_LOT = 0.001  # moves from the losers of a draw to its winner


@dataclass(frozen=True)
class VoteSettings:
    members: tuple[str, ...] = setting(
        ("mrd", "ppr", "aec", "jdi"),
        "The methods that vote.",
        choices=("mrd", "ppr", "aec", "jdi", "embedding", "fused"),
    )
    seed: int = setting(0, "The seed of the draw that settles a tie.", minimum=0)

    def __post_init__(self) -> None:
        if not self.members:
            raise DeskError("members must name at least one method.")


class Vote(Combination):
    name = "vote"
    title = "The sense that most members put first"
    Settings = VoteSettings

    def members(self) -> Sequence[str]:
        return self.settings.members

    def shares(self, mention: Mention, answers: Mapping[str, Ranking]) -> Shares:
        candidates = mention.candidates
        shares: Shares = {}
        for name, ranking in answers.items():
            winners = ranking.winners  # a member that ties splits its vote
            shares[name] = {c: (c in winners) / len(winners) / len(answers) for c in candidates}
        tied = Ranking({c: sum(share[c] for share in shares.values()) for c in candidates}).winners
        # Senses that no member tells apart stay tied: a draw only settles a disagreement.
        if len({tuple(share[c] for share in shares.values()) for c in tied}) > 1:
            lot = f"{self.settings.seed} {mention.document.hash} {mention.start} "
            drawn = min(tied, key=lambda c: hashlib.sha256((lot + c).encode()).digest())
            losses = {c: -_LOT / (len(tied) - 1) if c in tied else 0.0 for c in candidates}
            shares[DRAW] = losses | {drawn: _LOT}
        return shares
