"""Every method is called through the guard, so that none can disturb another."""

import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cachetools import LRUCache

from wsd_desk.errors import Cancelled, DeskError, report_bug
from wsd_desk.methods.batches import in_groups, memoised
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.plain_evidence import for_curators, standing
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Caveat, Clue, ConceptId, Evidence, Label, Mention, MentionKey, Ranking

_MAX_CACHED = 8192  # rankings
_DECLARED = "title", "Settings", "needs", "prepares", "learns", "holds_out", "probabilities"
_PARTS = {
    "vectors": "word vectors",
    "cooccurrence": "MeSH co-occurrence",
    "journals": "journal descriptors",
    "index": "a citation index",
    "senses": "word counts for senses",
}


def failure(error: Exception) -> Ranking:
    """Turn an exception into the ranking for a cell, and log it if it is a bug. Cancelling goes on its way."""
    if isinstance(error, Cancelled):
        raise error
    if isinstance(error, DeskError):
        return Ranking.cannot_tell(str(error))
    report_bug(error)
    return Ranking.cannot_tell(Caveat.FAILED, f"{type(error).__name__}: {error}")


class Guarded(Method):
    """The guard turns a missing background part, an exception or a malformed ranking into a stated reason.

    Calls from several threads take turns. The latest rankings of a method that neither prepares nor learns
    are remembered, so the ensembles that it is a member of cost nothing more. A mention that has a label
    is scored and explained by the method as fitted without the labels in that document.
    """

    def __init__(self, kind: type[Method], knowledge: Knowledge, settings: Any, spec: str) -> None:
        super().__init__(knowledge, settings)
        vars(self).update({key: getattr(kind, key) for key in _DECLARED}, name=spec.partition(":")[0])
        self.spec = spec
        self.unavailable: Ranking | None = None
        """If the method can score nothing at all, this says why."""
        self.inner: Any = None
        """This is the method itself, unless it is unavailable."""
        self._lock = threading.RLock()
        self._failed: dict[tuple[str, str], Ranking] = {}  # by step and term
        self._labels: dict[str, list[Label]] = {}  # by term
        self._labelled: dict[str, set[MentionKey]] = {}
        self._held_out: dict[str, str] = {}  # by term, the hash of the document that its present fit lacks
        self._remembered: LRUCache[tuple, Ranking] = LRUCache(_MAX_CACHED)
        if missing := kind.needs and kind.needs - knowledge.background.parts:
            parts = " and ".join(_PARTS.get(part, part) for part in sorted(missing))
            self.unavailable = Ranking.cannot_tell(f"needs a background with {parts}")
            return
        try:
            self.inner = kind(knowledge, settings)
        except Exception as error:
            self.unavailable = failure(error)

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        self._train("prepare", term, mentions)

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        with self._lock:
            if self.learns and not self.holds_out:
                self._labels[term], self._held_out[term] = list(labels), ""
                self._labelled[term] = {label.mention.key for label in labels}
            self._train("fit", term, labels)

    def forget(self) -> None:
        """Drop the remembered rankings, after the method has gained knowledge by another route."""
        with self._lock:
            self._remembered.clear()

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        with self._lock:
            if self._labels:
                return in_groups(mentions, self._fold, self._score_fold)
            if self.learns or self.prepares:
                return self._score(mentions)
            keys = [(m.document.hash, m.document.id, m.spans, m.term, m.candidates) for m in mentions]
            return memoised(self._remembered, keys, mentions, self._score)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        with self._lock:
            self._hold_out(*self._fold(mention))
            obstacle = self._obstacle(mention)
            if concept not in mention.candidates:
                obstacle = Ranking.cannot_tell(f"{concept} is not among the candidates")
            if not obstacle:
                try:
                    return for_curators(self._with_reasons(mention, concept), mention.document)
                except Exception as error:
                    obstacle = failure(error)
        return Evidence(f"{self.name} cannot tell: {obstacle.reason}")

    def _with_reasons(self, mention: Mention, concept: ConceptId) -> Evidence:
        """Where a method gives under two reasons, its summary and the candidate's standing serve."""
        evidence = self.inner.explain(mention, concept)
        if len(evidence.reasons) > 1 or not (ranking := self.score([mention])[0]).scores:
            return evidence
        (first,) = evidence.reasons or [Clue(evidence.summary)]
        return replace(evidence, reasons=(first, standing(ranking, concept, self._name)))

    def _name(self, concept: ConceptId) -> str:
        return found.name if (found := self.knowledge.concept(concept)) else concept

    def _fold(self, mention: Mention) -> tuple[str, str]:
        """Return a mention's term and, if the mention has a label, its document's hash."""
        labelled = mention.key in self._labelled.get(mention.term, ())
        return mention.term, mention.document.hash if labelled else ""

    def _hold_out(self, term: str, document: str) -> None:
        if self._held_out.get(term, "") != document:
            self._train("fit", term, [x for x in self._labels[term] if x.mention.document.hash != document])
            self._held_out[term] = document

    def _score_fold(self, fold: tuple[str, str], mentions: list[Mention]) -> list[Ranking]:
        self._hold_out(*fold)
        return self._score(mentions)

    def _train(self, step: str, term: str, examples: Sequence[Any]) -> None:
        if self.unavailable:
            return
        with self._lock:
            self._failed.pop((step, term), None)
            try:
                getattr(self.inner, step)(term, examples)
            except Exception as error:
                self._failed[step, term] = failure(error)

    def _obstacle(self, mention: Mention) -> Ranking | None:
        if not mention.candidates:
            return Ranking.cannot_tell("no candidates")
        failed = self._failed
        return self.unavailable or failed.get(("prepare", mention.term)) or failed.get(("fit", mention.term))

    def _score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        if not self.unavailable and not self._failed and all(mention.candidates for mention in mentions):
            return self._attempt(mentions)
        obstacles = [self._obstacle(mention) for mention in mentions]
        scored = iter(self._attempt([m for m, why in zip(mentions, obstacles, strict=True) if not why]))
        return [why or next(scored) for why in obstacles]

    def _attempt(self, mentions: Sequence[Mention]) -> list[Ranking]:
        if not mentions:
            return []
        try:
            rankings = list(self.inner.score(mentions))
            if len(rankings) != len(mentions):
                raise ValueError(f"{len(rankings)} rankings for {len(mentions)} mentions")
            return list(map(_checked, mentions, rankings))
        except Exception as error:
            if len(mentions) == 1 or isinstance(error, Cancelled):
                return [failure(error)]
        return [self._attempt([mention])[0] for mention in mentions]  # one bad mention spoils no other


def _checked(mention: Mention, ranking: Ranking) -> Ranking:
    """Return the ranking with a plain, finite float for each candidate."""
    if not ranking.scores:
        return ranking if ranking.reason else Ranking.cannot_tell("no reason given")
    plain = tuple(ranking.scores) == mention.candidates and {*map(type, ranking.scores.values())} == {float}
    if plain and math.isfinite(sum(ranking.scores.values())):
        return ranking
    if ranking.scores.keys() != set(mention.candidates):
        raise ValueError("the scores are not one for each candidate")
    scores = {concept: float(ranking.scores[concept]) for concept in mention.candidates}
    if not all(map(math.isfinite, scores.values())):
        raise ValueError("a score is not a finite number")
    return Ranking(scores, *ranking.caveats, own_scores=ranking.own_scores, nil=float(ranking.nil))
