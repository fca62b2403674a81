"""Train, dev and test splits are a corpus's own, or else seeded, by document, and stratified by sense."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.gold import group_of
from wsd_desk.formats import Report
from wsd_desk.formats.stated import SPLITS
from wsd_desk.project.entries import Slot, new_id
from wsd_desk.records import AnnotatedDocument

_Sense = tuple[str, ...]
_SIZE: _Sense = ()  # stands for the number of documents, which is balanced like one more sense
_SIZE_WEIGHT = 0.25
_MOVED = "Documents dealt to another part than their corpus's own, which an export can keep"
_ADDED = "Documents that came with no part, added to the corpus's own"


@dataclass(frozen=True)
class Splits:
    """Splits give the parts' shares, in any unit."""

    train: float = 80
    dev: float = 10
    test: float = 10
    seed: int = 0
    keep: bool = False
    """If true, a document stays in the part that it was imported in, and only the others are dealt out."""

    @classmethod
    def kept(cls) -> Self:
        """Return the splits that keep a corpus's own parts, and put any other document in train."""
        return cls(100, 0, 0, keep=True)

    def __post_init__(self) -> None:
        shares = self.train, self.dev, self.test
        if not all(math.isfinite(share) and share >= 0 for share in shares) or not 0 < sum(shares) < math.inf:
            raise DeskError("The shares of train, dev and test must be 0 or more, and not all 0.")

    @property
    def shares(self) -> dict[str, float]:
        parts = {"train": self.train, "dev": self.dev, "test": self.test}
        return {part: share / sum(parts.values()) for part, share in parts.items() if share}


class PartAssigner:
    """An assigner gives documents their parts. Each keeps the part that these shares and seed once gave it.

    The project remembers that by the hashes of the documents' ids, which tell nothing once a document is purged.
    """

    def __init__(self, desk: Desk, splits: Splits, report: Report) -> None:
        self._desk, self.splits, self._report = desk, splits, report
        shares = ",".join(f"{splits.shares.get(part, 0):.6f}" for part in SPLITS)
        self._subject = f"{shares} {splits.seed} "
        deals = (
            dealt for key, dealt in desk.project.values("split").items() if key.startswith(self._subject)
        )
        self._earlier = {key: part for dealt in deals for key, part in dealt.items() if part in splits.shares}
        self._new: dict[str, str] = {}

    def deal(self, documents: Iterable[AnnotatedDocument]) -> dict[str, list[AnnotatedDocument]]:
        documents, keep = list(documents), self.splits.keep
        own = {each.document.id: each.split for each in reversed(documents) if each.split and keep}
        if keep and documents and not own and len(self.splits.shares) == 1:
            raise DeskError(
                "No document was imported as part of train, dev or test, so there is no split to keep. "
                "Import each part again as that split, or give shares."
            )
        keys = {each.document.id: _key(each.document.id) for each in documents}
        earlier = {id_: self._earlier[key] for id_, key in keys.items() if key in self._earlier}
        dealt = split((each for each in documents if each.document.id not in own), self.splits, earlier)
        part_of = {each.document.id: part for part, members in dealt.items() for each in members}
        self._new = {keys[id_]: part for id_, part in part_of.items() if id_ not in earlier}
        parts: dict[str, list[AnnotatedDocument]] = {p: [] for p in SPLITS if p in {*dealt, *own.values()}}
        for each in documents:
            id_ = each.document.id
            part = own.get(id_) or part_of[id_]
            if keep and each.split and group_of(each.document) != id_:  # a name may repeat by chance
                part = each.split
            if part != each.split and (each.split or own):
                kind = _MOVED if each.split else _ADDED
                self._report.remark(kind, f"document {id_}", detail=f"now in {part}")
            parts.setdefault(part, []).append(replace(each, split=part))
        return parts

    def remember(self) -> None:
        """Record the documents that were dealt for the first time. That is no step of undo."""
        if self._new and len(self.splits.shares) > 1:
            try:
                with self._desk.project.action("", "split", undoable=False) as writer:
                    writer.set(Slot("split", self._subject + new_id()), self._new)
            except DeskError as error:
                kind = "Splits that the project could not remember, so that more gold may move documents"
                self._report.remark(kind, self._desk.path.name, detail=str(error))


def _key(id_: str) -> str:
    return hashlib.sha256(id_.encode()).hexdigest()[:16]


def split(
    documents: Iterable[AnnotatedDocument], splits: Splits, earlier: Mapping[str, str] | None = None
) -> dict[str, list[AnnotatedDocument]]:
    """Documents that share an id stay together, in its `earlier` part if it has one. Their order does not matter."""
    documents = list(documents)
    groups: dict[str, Counter[_Sense]] = defaultdict(Counter)
    for annotated in documents:
        senses = [
            (a.mention.term, *sorted(a.decision.concepts), a.decision.outcome) for a in annotated.answers
        ]
        groups[annotated.document.id].update([_SIZE, *senses])
    part_of = _stratified(groups, splits, earlier or {})
    return {part: [a for a in documents if part_of[a.document.id] == part] for part in splits.shares}


def _stratified(
    groups: dict[str, Counter[_Sense]], splits: Splits, earlier: Mapping[str, str]
) -> dict[str, str]:
    """Stratify iteratively: each group, rarest senses first, goes to the part that most lacks its senses."""
    frequency = Counter(sense for senses in groups.values() for sense in senses)

    def priority(name: str) -> tuple[bool, tuple[int, _Sense], bytes]:
        rarest = min(
            ((frequency[sense], sense) for sense in groups[name] if sense), default=(len(groups), _SIZE)
        )
        return name not in earlier, rarest, hashlib.sha256(f"{splits.seed} {name}".encode()).digest()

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
        part_of[name] = earlier.get(name) or max(needs, key=needs.__getitem__)
        for sense, count in senses.items():
            deficits[part_of[name]][sense] -= count
    return part_of
