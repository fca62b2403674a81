"""Scoring a mention in the light of its term's labels."""

from __future__ import annotations

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.corpus.crowd import OFFSET
from wsd_desk.methods.corpus.method import ALIKE, Corpus, asking
from wsd_desk.methods.corpus.vectors import Vectors
from wsd_desk.methods.fused.explanation import excerpt, explained
from wsd_desk.methods.fused.method import NONE_FITS, Opinion, Question, question, rankings
from wsd_desk.methods.fused.network import shipped, softmax
from wsd_desk.methods.learned.lesson import NEIGHBOURLY, Lesson, truths
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Clue, ConceptId, Evidence, Label, Mention, Ranking
from wsd_desk.text.phrases import counted

if TYPE_CHECKING:
    from wsd_desk.methods.knowledge import Knowledge

ONE_SENSE = "only one sense has been chosen for this term so far"
MOST_USED = 600
"""Of more labels than this the regression takes a sample, which favours those that were a surprise."""
_SAME_DOCUMENT = 3.0  # log odds, for the sense that the term has elsewhere in the document
_KEPT = 8  # terms whose work is kept for the next decision


class Learned(Method):
    name = "learned"
    title = "Fused, learning from the gold set"
    prepares = True
    learns = True
    probabilities = True

    def __init__(self, knowledge: Knowledge, settings: Any = None) -> None:
        super().__init__(knowledge, settings)
        self.corpus, self.network = Corpus(knowledge), shipped("learned")
        self._labels: dict[str, Sequence[Label]] = {}
        self._pupils: OrderedDict[Question, _Pupil] = OrderedDict()

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        self.corpus.prepare(term, mentions)
        for asked in [asked for asked in self._pupils if asked[0] == term]:
            del self._pupils[asked]

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self._labels[term] = list(labels)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        def ranked(asked: Question, alike: list[Mention]) -> list[Ranking]:
            pupil = self._pupil(asked)
            opinions = pupil.opinions(alike)
            logits = np.array([opinion.logits for opinion in opinions])
            if not pupil.labels:
                return rankings(alike, logits, (opinion.caveat for opinion in opinions))
            logits = self.network.logits(pupil.signals(opinions)) + pupil.nearby(alike)
            return rankings(alike, logits, map(pupil.caveat, alike, opinions))

        return in_groups(mentions, question, ranked)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        clues = [*self.corpus.clues(mention, concept), *self._clues(mention, concept)]
        return explained(self.corpus.fused, mention, concept, self.score([mention])[0], clues)

    def second_opinions(self, term: str) -> list[tuple[Label, Ranking]]:
        """For each label that names a candidate, a ranking from the term's labels in other documents."""
        found = []
        for asked in sorted({question(label.mention) for label in self._labels.get(term, ())}):
            if len(asked[1]) > 1 and (pupil := self._pupil(asked)).labels:
                mentions = [label.mention for label in pupil.labels]
                logits = self.network.logits(pupil.left_out())
                ranked = rankings([asking(mentions[0], asked[1])], logits, [""] * len(logits))
                found += [
                    pair
                    for pair in zip(pupil.labels, ranked, strict=True)
                    if question(pair[0].mention) == asked
                ]
        return found

    def _pupil(self, asked: Question) -> _Pupil:
        pupil = self._pupils[asked] = self._pupils.pop(asked, None) or _Pupil(self.corpus, asked[1])
        if len(self._pupils) > _KEPT:
            self._pupils.popitem(last=False)
        pupil.learn(self._labels.get(asked[0], ()))
        return pupil

    def _clues(self, mention: Mention, concept: ConceptId) -> list[Clue]:
        pupil = self._pupil(question(mention))
        if not pupil.labels:
            return []
        own, (opinion,) = pupil.candidates.index(concept), pupil.opinions([mention])
        signals = pupil.signals([opinion])[0]
        change, nearby = self.network.logits(signals) - opinion.logits, pupil.nearby([mention])[0]
        pull = float(self.network.shares(signals, own)[NEIGHBOURLY].sum())
        agreeing = pupil.rights[pupil.used, own] == (pull > 0)
        likeness = Vectors.of([opinion.extra]).likeness(pupil.vectors)[0] * agreeing
        alike = int((likeness > ALIKE).sum())
        which = counted(alike, "mention") if alike else "mentions"
        here = pupil.by_document.get(mention.document.hash, [])
        return [
            Clue(
                f"like {which} you confirmed" + " as another sense" * (pull <= 0)
                if agreeing.any()
                else f"unlike the mentions you confirmed as {'another' if pull > 0 else 'this'} sense",
                pull,
                detail=excerpt(pupil.labels[pupil.used[likeness.argmax()]].mention) if alike else "",
            ),
            Clue(
                f"chosen in {pupil.rights[:, own].sum():,} of the term's {counted(len(pupil.labels), 'decision')}",
                float(change[own] - change.mean() - pull),
            ),
            Clue(
                f"you chose {'it' if nearby[own] > nearby.mean() else 'another sense'} in this document",
                float(nearby[own] - nearby.mean()),
                tuple(span for row in here for span in pupil.labels[row].mention.spans),
            ),
        ]


class _Pupil:
    """What is learned of one term with one set of candidates. Learning again reuses all that it can."""

    def __init__(self, corpus: Corpus, candidates: tuple[ConceptId, ...]) -> None:
        self.corpus, self.candidates = corpus, candidates
        self.labels: list[Label] = []
        self._given: Sequence[Label] = ()
        self._opinions: dict[tuple, Opinion] = {}
        self._rows: dict[tuple, int] = {}  # of `_likeness`
        self._likeness = np.empty((0, 0), np.float32)

    def opinions(self, mentions: Sequence[Mention]) -> list[Opinion]:
        """Those of `corpus`."""
        keys, known = [mention.key for mention in mentions], self._opinions
        if new := {key: m for key, m in zip(keys, mentions, strict=True) if key not in known}:
            known.update(
                zip(
                    new, self.corpus.improved([asking(m, self.candidates) for m in new.values()]), strict=True
                )
            )
        return [known[key] for key in keys]

    def learn(self, labels: Sequence[Label]) -> None:
        if labels is self._given:
            return
        self._given, self.labels = (), []
        answers = {
            concepts: [c in concepts for c in self.candidates] for concepts in {x.concepts for x in labels}
        }
        if usable := [label for label in labels if any(answers[label.concepts])]:
            self.rights = np.array([answers[label.concepts] for label in usable])
            self._learn([label.mention for label in usable])
        self._given, self.labels = labels, usable

    def _learn(self, mentions: list[Mention]) -> None:
        self._labelled = opinions = self.opinions(mentions)
        logits = np.array([opinion.logits for opinion in opinions])
        truth = truths(self.rights, logits)
        self.used, worth = _sample(mentions, 1 - (softmax(logits) * self.rights).sum(1))
        self.vectors = Vectors.of([opinions[row].extra for row in self.used.tolist()])
        self.lesson = Lesson(
            truth, logits, self._alike([mentions[row].key for row in self.used.tolist()]), self.used, worth
        )
        self.by_document = defaultdict(list)
        for row, mention in enumerate(mentions):
            self.by_document[mention.document.hash].append(row)
        self._one_sense = np.count_nonzero(self.rights.any(0)) == 1 < len(self.candidates)
        # A warning that the curator has often overruled is wrong for this term.
        self._trusted = Counter(opinion.caveat for opinion in opinions)[NONE_FITS] <= len(opinions) / 4

    def _alike(self, keys: list[tuple]) -> np.ndarray:
        old = np.array([self._rows.get(key, -1) for key in keys])
        new = np.flatnonzero(old < 0)
        likeness = (
            self._likeness[old][:, old] if len(new) < len(old) else np.empty((len(old), len(old)), np.float32)
        )
        if len(new):
            likeness[:, new] = self.vectors.likeness(
                Vectors(self.vectors.words[new], self.vectors.topics[new])
            )
            likeness[new] = likeness[:, new].T
        self._rows, self._likeness = dict(zip(keys, range(len(keys)), strict=True)), likeness
        return likeness

    def signals(self, opinions: Sequence[Opinion], views: np.ndarray | None = None) -> np.ndarray:
        logits, standings = np.array([o.logits for o in opinions]), np.array([o.standing for o in opinions])
        return self.lesson.signals(logits, standings, self._views(opinions) if views is None else views)

    def left_out(self) -> np.ndarray:
        """The labels' own signals."""
        groups = defaultdict(list)
        for place, row in enumerate(self.used.tolist()):
            groups[self.labels[row].mention.document.hash].append(place)
        views = self._views(self._labelled)
        views[self.used] = self.lesson.left_out(groups.values())
        return self.signals(self._labelled, views)

    def nearby(self, mentions: Sequence[Mention]) -> np.ndarray:
        """A term mostly keeps one sense throughout a document."""
        bonus = np.zeros((len(mentions), len(self.candidates)))
        for own, mention in zip(bonus, mentions, strict=True):
            if rows := self.by_document.get(mention.document.hash):
                own += _SAME_DOCUMENT * self.rights[rows].mean(0)
        return bonus

    def caveat(self, mention: Mention, opinion: Opinion) -> str:
        doubted = (
            opinion.caveat == NONE_FITS and self._trusted and mention.document.hash not in self.by_document
        )
        return "; ".join([NONE_FITS] * doubted + [ONE_SENSE] * bool(self._one_sense))

    def _views(self, opinions: Sequence[Opinion]) -> np.ndarray:
        asked, duals = Vectors.of([opinion.extra for opinion in opinions]), self.lesson.duals
        return self.vectors.spread(duals, asked) + OFFSET * duals.sum(0)


def _sample(mentions: Sequence[Mention], surprises: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Priority sampling: the rows kept, and how many each stands for. One more label changes few of them."""
    if len(mentions) <= MOST_USED:
        return np.arange(len(mentions)), np.ones(len(mentions))
    lots = np.array([(int(m.document.hash[:8], 16) + m.start * 0x9E3779B1) % 2**32 + 1 for m in mentions])
    weights = (0.1 + surprises) * 2**32
    order = np.argsort(-weights / lots, kind="stable")
    used, bar = np.sort(order[:MOST_USED]), (weights / lots)[order[MOST_USED]]
    return used, np.maximum(1, bar * 2**32 / weights[used])


def margin(ranking: Ranking) -> float:
    """The best candidate's lead. The smaller it is, the more a decision on the mention teaches."""
    first, second, *_ = [*sorted(ranking.scores.values(), reverse=True), 0.0, 0.0]
    return first - second
