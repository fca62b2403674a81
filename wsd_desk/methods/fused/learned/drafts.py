"""Each step of `learned` revises the drafts of a batch's rankings, which are kept in arrays."""

from collections.abc import Iterable, Mapping, Sequence
from math import exp

import numpy as np

from wsd_desk.methods.fused.learned.prior import Question
from wsd_desk.records import Caveat, ConceptId, Ranking

NIL_THRESHOLD = 0.5  # the probability that all the candidates are wrong, from which the curator is told
# Users accept what is above 0.95 unread, so that is kept for what is wrong less than once in a hundred times.
# These are some probabilities, and what each is lowered to.
_HELD = (0, 0.9, 0.99, 0.992, 1), (0, 0.9, 0.95, 0.992, 1)


class Drafts:
    """`shares` has a row for each mention, in the order of its question's concepts and padded with zeros."""

    def __init__(self, mentions: int, candidates: int) -> None:
        self.shares, self.nils = np.zeros((mentions, candidates)), np.zeros(mentions)

    def share_out(self, rows: list[int], rivals: np.ndarray, shares: np.ndarray) -> None:
        """Divide anew what the candidates at the positions `rivals` have together."""
        cells = np.array(rows)[:, None], rivals
        self.shares[cells] = shares * self.shares[cells].sum(1, keepdims=True)

    def favour(
        self, rows: list[int], concepts: Sequence[ConceptId], bonuses: Mapping[ConceptId, float]
    ) -> None:
        """Add log odds to some concepts. One that is no candidate adds to none."""
        shares, nils = self.shares[rows, : len(concepts)], self.nils[rows]
        shares *= (1 - nils[:, None]) * np.exp([bonuses.get(concept, 0) for concept in concepts])
        nils *= exp(max((bonus for concept, bonus in bonuses.items() if concept not in concepts), default=0))
        self.nils[rows] = nils / (nils + shares.sum(1))
        self.shares[rows, : len(concepts)] = shares / shares.sum(1, keepdims=True)

    def hold(self) -> None:
        """Hold each top score and top chance that is short of sure under 0.95."""
        best = np.arange(len(self.nils)), self.shares.argmax(1)
        top = self.shares[best]
        held, chance = np.interp(top, *_HELD), np.interp(top * (1 - self.nils), *_HELD)
        self.shares *= 1 + ((top - held) / (1 - top).clip(1e-3))[:, None]
        self.shares[best], self.nils = held, 1 - chance / held

    def rankings(self, asked: Iterable[tuple[Question, tuple[Caveat, ...]]]) -> list[Ranking]:
        """Make each mention's ranking, given its question and caveats."""
        rankings = []
        for (question, caveats), row, nil in zip(
            asked, self.shares.tolist(), self.nils.tolist(), strict=True
        ):
            scores = dict(zip(question.concepts, row, strict=False))
            if question.listed != question.concepts:
                scores = {concept: scores[concept] for concept in question.listed}
            doubts = (Caveat.NONE_FITS, *caveats) if nil > NIL_THRESHOLD else caveats
            rankings.append(Ranking(scores, *doubts, nil=nil))
        return rankings
