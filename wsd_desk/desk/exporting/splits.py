"""Train, dev and test splits are seeded, by document, and stratified by sense."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wsd_desk.errors import DeskError
from wsd_desk.records import AnnotatedDocument

_Sense = tuple[str, ...]
_SIZE: _Sense = ()  # stands for the number of documents, which is balanced like one more sense
_SIZE_WEIGHT = 0.25


@dataclass(frozen=True)
class Splits:
    """Splits give the parts' shares, in any unit."""

    train: float = 80
    dev: float = 10
    test: float = 10
    seed: int = 0

    def __post_init__(self) -> None:
        shares = self.train, self.dev, self.test
        if not all(math.isfinite(share) and share >= 0 for share in shares) or not 0 < sum(shares) < math.inf:
            raise DeskError("The shares of train, dev and test must be 0 or more, and not all 0.")

    @property
    def shares(self) -> dict[str, float]:
        parts = {"train": self.train, "dev": self.dev, "test": self.test}
        return {part: share / sum(parts.values()) for part, share in parts.items() if share}


def split(documents: Iterable[AnnotatedDocument], splits: Splits) -> dict[str, list[AnnotatedDocument]]:
    """Documents that share an id stay together. The order in which they come does not change their parts."""
    documents = list(documents)
    groups: dict[str, Counter[_Sense]] = defaultdict(Counter)
    for annotated in documents:
        senses = [
            (a.mention.term, *sorted(a.decision.concepts), a.decision.outcome) for a in annotated.answers
        ]
        groups[annotated.document.id].update([_SIZE, *senses])
    part_of = _stratified(groups, splits)
    return {part: [a for a in documents if part_of[a.document.id] == part] for part in splits.shares}


def _stratified(groups: dict[str, Counter[_Sense]], splits: Splits) -> dict[str, str]:
    """Stratify iteratively: each group, rarest senses first, goes to the part that most lacks its senses."""
    frequency = Counter(sense for senses in groups.values() for sense in senses)

    def priority(name: str) -> tuple[tuple[int, _Sense], bytes]:
        rarest = min(
            ((frequency[sense], sense) for sense in groups[name] if sense), default=(len(groups), _SIZE)
        )
        return rarest, hashlib.sha256(f"{splits.seed} {name}".encode()).digest()

    shares = splits.shares
    deficits: dict[str, dict[_Sense, float]] = {part: defaultdict(float) for part in shares}
    part_of = {}
    for name in sorted(groups, key=priority):
        senses = groups[name]
        mentions = max(1, senses.total() - senses[_SIZE])
        needs = {}
        for part, share in shares.items():
            deficit = deficits[part]
            # Judged by the deficit so far: counting this group in would send every lone sense to train.
            needs[part] = math.fsum(deficit[s] * n / mentions for s, n in senses.items() if s)
            for sense, count in senses.items():
                deficit[sense] += share * count
            needs[part] += deficit[_SIZE] * _SIZE_WEIGHT
        part_of[name] = max(needs, key=needs.__getitem__)
        for sense, count in senses.items():
            deficits[part_of[name]][sense] -= count
    return part_of
