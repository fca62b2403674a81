"""The linear combination of Jimeno-Yepes and Aronson (2010)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wsd_desk.errors import DeskError
from wsd_desk.methods.combination import Combination, Shares
from wsd_desk.methods.settings import setting
from wsd_desk.records import Mention, Ranking


@dataclass(frozen=True)
class LinearSettings:
    mrd: float = setting(1.0, "The weight of mrd; 0 leaves it out.", minimum=0, maximum=1000)
    ppr: float = setting(1.0, "The weight of ppr; 0 leaves it out.", minimum=0, maximum=1000)
    aec: float = setting(1.0, "The weight of aec; 0 leaves it out.", minimum=0, maximum=1000)
    jdi: float = setting(2.0, "The weight of jdi; 0 leaves it out.", minimum=0, maximum=1000)

    def __post_init__(self) -> None:
        if not any(vars(self).values()):
            raise DeskError("at least one weight must be above 0.")


class Linear(Combination):
    name = "linear"
    title = "The weighted mean of the members' scores"
    Settings = LinearSettings

    def members(self) -> Sequence[str]:
        return [name for name, weight in vars(self.settings).items() if weight]

    def shares(self, mention: Mention, answers: Mapping[str, Ranking]) -> Shares:
        weights = vars(self.settings)
        total = sum(weights[name] for name in answers)
        return {
            name: {c: score * weights[name] / total for c, score in ranking.scores.items()}
            for name, ranking in answers.items()
        }
