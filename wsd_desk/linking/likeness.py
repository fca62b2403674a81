"""A span's words are aligned with a name's here, and what agrees and what is left over becomes features."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein, Prefix

from wsd_desk.linking.words import Phrase, Stems, Substitute, WordTable, phrase

_NEGATIONS = frozenset({"no", "non", "not", "without", "anti"})
_OPPOSED = re.compile(
    r"hyper\w* hypo\w*|macro\w* micro\w*|brady\w* tachy\w*|extra\w* intra\w*|post(\w+) pre\1"
)
_NEGATING = ("a", "an", "ant", "anti", "de", "dis", "im", "in", "non", "un")
_JOINED = 0.93
_MAX_REWRITES = 3
_MIN_REWRITE = 0.25


class Likeness(NamedTuple):
    """These say how a name fits a span. Shares are of the words' weights, and like words count in part."""

    score: float = 0
    recall: float = 0  # the share of the span that the name covers
    precision: float = 0
    literal_recall: float = 0  # by equal stems alone
    literal_precision: float = 0
    same_stems: float = 0
    same_letters: float = 0
    letters: float = 0
    worst_missing: float = 0  # the weight of the span's heaviest word that the name lacks
    worst_extra: float = 0
    missing: float = 0  # the words that the name lacks, each by how seldom it is a mere modifier
    extra: float = 0  # the name's further words, each by how seldom it is idle
    head_found: float = 0
    name_head_found: float = 0
    marks_differ: float = 0
    marks_missing: float = 0
    marks_extra: float = 0
    opposite: float = 0
    joined: float = 0


UNLIKE = Likeness()
SAME = Likeness(1, 1, 1, 1, 1, 1, 1, 1, head_found=1, name_head_found=1)


def _spelling(one: str, other: str) -> float:
    """Say how alike two different stems are spelled. Opposites get -1."""
    short, long = (one, other) if len(one) <= len(other) else (other, one)
    if len(short) < 4:
        return 0
    if long.endswith(short) and long.removesuffix(short) in _NEGATING:
        return -1
    if _OPPOSED.fullmatch(f"{one} {other}" if one < other else f"{other} {one}"):
        return -1
    edits = Levenshtein.normalized_similarity(one, other)
    if edits < 0.75 and one[:4] != other[:4] and short not in long:
        return 0
    shared = Prefix.similarity(one, other)
    return max(
        0.9 * edits if edits >= 0.75 else 0,
        0.85 * (2 * shared / (len(one) + len(other))) ** 0.7 if shared >= 4 else 0,
        0.7 * (len(short) / len(long)) ** 0.5 if len(short) > 5 and short in long else 0,
    )


class SpanWords:
    """These are a span's words, with its short forms written out, ready to be compared with names."""

    def __init__(self, text: str, table: WordTable) -> None:
        self.text, self.phrase, self._table = text, phrase(text), table
        self.stems = frozenset(self.phrase.stems)
        self._letters = "".join(self.phrase.words)
        self._spelled: dict[str, list[tuple[str, float]]] = {}

    @cached_property
    def _substitutes(self) -> list[tuple[Stems, Substitute]]:
        stems = self.phrase.stems
        parts = [*((stem,) for stem in stems), *pairwise(stems)]
        found = [(part, each) for part in parts for each in self._table.substitutes(part)]
        return found + [((stem,), each) for stem, glosses in self._glosses.items() for each in glosses]

    @cached_property
    def _glosses(self) -> dict[str, list[Substitute]]:
        pairs = zip(self.phrase.stems, self.phrase.words, strict=True)
        return {stem: glosses for stem, word in pairs if (glosses := self._table.glosses(word))}

    @cached_property
    def reach(self) -> frozenset[str]:
        """These are the span's stems and all that may stand in for them."""
        return self.stems.union(*(each.stems for _, each in self._substitutes))

    def rewrites(self) -> list[str]:
        """Return the likeliest other wordings: "kidney injury" for "renal injury"."""
        ranked = sorted(self._substitutes, key=lambda pair: -pair[1].probability)[:_MAX_REWRITES]
        pairs = list(zip(self.phrase.stems, self.phrase.words, strict=True))
        return [
            " ".join(dict.fromkeys(each.text if stem in part else word for stem, word in pairs))
            for part, each in ranked
            if each.probability >= _MIN_REWRITE
        ]

    def parts(self) -> Iterator[str]:
        """Yield each shorter run of the span's words, up to four long."""
        words = self.text.replace("-", " ").replace("/", " ").split()[:12]
        for size in range(min(len(words) - 1, 4), 0, -1):
            yield from (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))

    def coverage(self, stems: Collection[str]) -> float:
        """Return the share of the span's weight that is among some stems."""
        weights = [(self._table.word(stem).weight, stem in stems) for stem in self.phrase.stems]
        return sum([weight for weight, found in weights if found]) / (sum([each[0] for each in weights]) or 1)

    def compare(self, name: Phrase) -> Likeness:
        own, theirs = self.stems, frozenset(name.stems)
        if not own or not theirs:
            return UNLIKE
        letters = Indel.normalized_similarity(self._letters, "".join(name.words))
        if own == theirs or letters == 1:
            letters = max(letters, Indel.normalized_similarity(sorted(self.phrase.words), sorted(name.words)))
            return SAME._replace(score=0.95 + 0.05 * letters, same_letters=letters == 1, letters=letters)
        left, right = own - theirs, theirs - own
        credit: dict[str, float] = dict.fromkeys(own & theirs, 1)
        opposite = _NEGATIONS.isdisjoint(left) != _NEGATIONS.isdisjoint(right)
        for stems, likeness in self._links(left, right, theirs):
            opposite |= likeness < 0
            for stem in stems:
                credit[stem] = max(credit.get(stem, 0), likeness)
        recall, literal_recall, worst_missing, missing = self._covered(self.phrase, left, credit, 6, 6)
        precision, literal_precision, worst_extra, extra = self._covered(name, right, credit, 10, 0)
        lacking, further = self.phrase.marks - name.marks, name.marks - self.phrase.marks
        head = credit.get(self.phrase.head, 0)
        score = 0.8 * (recall * precision**1.3) ** (1 / 2.3) * (0.85 + 0.15 * head) + 0.15 * letters
        # Words may be joined in one and apart in the other: "mercaptoethane sulfonate".
        joined = letters >= _JOINED and not lacking and len(left - lacking) * len(right - further) == 2
        return Likeness(
            max(score, 0.9 * letters * joined),
            recall,
            precision,
            literal_recall,
            literal_precision,
            0,
            0,
            letters,
            worst_missing,
            worst_extra,
            missing,
            extra,
            head,
            credit.get(name.head, 0),
            bool(lacking and further),
            bool(lacking),
            bool(further),
            opposite,
            joined,
        )

    def _links(
        self, left: frozenset[str], right: frozenset[str], theirs: frozenset[str]
    ) -> Iterator[tuple[Stems, float]]:
        """Yield the stems on both sides that stand for one another, and how well."""
        if not self.reach.isdisjoint(right):
            for part, each in self._substitutes:
                if (
                    theirs.issuperset(each.stems)
                    and not right.isdisjoint(each.stems)
                    and left.issuperset(part)
                ):
                    yield (*part, *each.stems), 0.95 * each.probability**0.5
        for other in right:
            if (alike := self._spelled.get(other)) is None:
                alike = self._spelled[other] = self._spelled_like(other)
            for one, likeness in alike:
                if one in left:
                    yield (one, other), likeness

    def _spelled_like(self, other: str) -> list[tuple[str, float]]:
        # A compound shares its root with many words that mean something else.
        return [
            (one, likeness / 2 if likeness < 0.8 and one in self._glosses else likeness)
            for one in self.phrase.stems
            if (likeness := _spelling(one, other))
        ]

    def _covered(
        self, side: Phrase, unequal: frozenset[str], credit: Mapping[str, float], idle: int, modifying: int
    ) -> tuple[float, float, float, float]:
        """Return the shares of one side's weight that have credit and that are equal, its worst gap and all its gaps.

        A word's gap counts for less by the factors `idle` and `modifying`, as far as the word is either.
        """
        total = credited = equal = worst = gaps = 0.0
        for stem, word in zip(side.stems, map(self._table.word, side.stems), strict=True):
            total += word.weight
            if stem in unequal:
                share = credit.get(stem, 0)
                credited += word.weight * share
                worst = max(worst, word.weight * (1 - share))
                gaps += (1 - share) / (1 + idle * word.idle + modifying * word.modifying)
            else:
                equal += word.weight
        return (equal + credited) / (total or 1), equal / (total or 1), worst, min(gaps, 3) / 2
