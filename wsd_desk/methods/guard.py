"""Every method is called through the guard, so that none can disturb another."""

import math
import threading
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from operator import is_
from typing import Any

from wsd_desk.errors import Cancelled, DeskError, report_bug
from wsd_desk.methods.batches import in_groups, memoised, once_each
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.plain_evidence import for_curators, standing
from wsd_desk.methods.protocol import MAX_PROPOSED, Method
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Caveat, Clue, ConceptId, Document, Evidence, Label, Mention, MentionKey, Ranking

_MAX_CACHED = 4096  # rankings, beside those of the latest call
_FOLDS = 5  # of the labelled documents, since training again for each one would take too long
_STALE = "?"  # in place of a document's hash: the fit is older than the training on which it may build
_DECLARED = "title", "Settings", "needs", "prepares", "learns", "holds_out", "probabilities"
_NO_CANDIDATES = Ranking.cannot_tell("no candidates")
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
    is scored and explained by the method as fitted and trained without the labels in that document.
    The scores of a method that proposes are for the mention's candidates, and then for its own.
    """

    def __init__(self, kind: type[Method], knowledge: Knowledge, settings: Any, spec: str) -> None:
        super().__init__(knowledge, settings)
        vars(self).update({key: getattr(kind, key) for key in _DECLARED}, name=spec.partition(":")[0])
        # An older plug-in may have something else by one of these names, which is then no declaration.
        vars(self).update(
            {key: getattr(kind, key) is True for key in ("trains", "proposes", "slow", "caches")}
        )
        self.spec = spec
        self.unavailable: Ranking | None = None
        """If the method can score nothing at all, this says why."""
        self.inner: Any = None
        """This is the method itself, unless it is unavailable."""
        self.by_document = False
        """If this is set before any labels come, every mention of a labelled document is held out of them."""
        self._lock = threading.RLock()
        self._failed: dict[tuple[str, str | None], Ranking] = {}  # by step and term
        self._labels: dict[str, list[Label]] = {}  # by term
        self._labelled: dict[str, set[MentionKey | str]] = {}
        self._held_out: dict[str, str] = {}  # by term, the hash of the document that its present fit lacks
        self._awaits_training = self.trains
        self._training: list[Label] = []
        self._trained_on: set[MentionKey | str] = set()
        self._untrained: int | None = None  # the fold that its present training lacks
        self._remembered: dict[tuple, Ranking] = {}
        self._latest: tuple[list[Mention], list[Ranking]] = [], []
        if missing := kind.needs and kind.needs - knowledge.background.parts:
            parts = " and ".join(_PARTS.get(part, part) for part in sorted(missing))
            self.unavailable = Ranking.cannot_tell(f"needs a background with {parts}")
            return
        try:
            self.inner = kind(knowledge, settings)
        except Exception as error:
            self.unavailable = failure(error)

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        self._step("prepare", term, mentions)

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        with self._lock:
            if self.learns and not self.holds_out:
                self._labels[term], self._held_out[term] = list(labels), ""
                self._labelled[term] = {self._key(label.mention) for label in labels}
            self._step("fit", term, labels)

    def train(self, labels: Sequence[Label]) -> None:
        if not self.trains:
            return
        with self._lock:
            self._awaits_training = False
            if not self.holds_out:
                self._training, self._untrained = list(labels), None
                self._trained_on = {self._key(label.mention) for label in labels}
            self._step("train", None, labels)

    def forget(self) -> None:
        """Drop the remembered rankings, after the method has gained knowledge by another route."""
        with self._lock:
            self._remembered.clear()
            self._latest = [], []

    def score(self, mentions: Sequence[Mention], progress: Progress | None = None) -> list[Ranking]:
        with self._lock:
            self._make_ready(progress or self.progress)
            if self._training:
                return in_groups(mentions, self._training_fold, self._score_trained)
            if self.learns or self.prepares or self.caches:
                return self._score_fitted(mentions)
            asked, latest = list(mentions), self._latest[0]
            if len(asked) != len(latest) or not all(
                map(is_, asked, latest)
            ):  # an ensemble asks for the very same
                self._latest = [], []
                if len(asked) > _MAX_CACHED:  # which are remembered only as a whole
                    self._latest = asked, self._score(asked)
                else:
                    keys = self._room_for(asked)
                    self._latest = asked, memoised(self._remembered, keys, asked, self._score)
            return self._latest[1].copy()

    def remember(self, mentions: Sequence[Mention], rankings: Sequence[Ranking]) -> None:
        """Take the method's rankings from another that has worked them out on its way."""
        with self._lock:
            self._latest = list(mentions), _all_checked(mentions, rankings)
            if len(mentions) <= _MAX_CACHED:
                keys = self._room_for(mentions)
                self._remembered.update(zip(keys, self._latest[1], strict=True))

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        with self._lock:
            self._make_ready(silent)
            self._train_without(self._training_fold(mention))
            self._hold_out(*self._fold(mention))
            if not (obstacle := self._obstacle(mention)):
                try:
                    return for_curators(self._with_reasons(mention, concept), mention.document)
                except Exception as error:
                    obstacle = failure(error)
        return Evidence(f"{self.name} cannot tell: {obstacle.reason}")

    def _room_for(self, mentions: Sequence[Mention]) -> list[tuple]:
        """Return the keys of the mentions' rankings. If too many others are remembered, the oldest are dropped."""
        keys, known = (
            [(m.document.hash, m.document.id, m.spans, m.term, m.candidates) for m in mentions],
            self._remembered,
        )
        if len(known) > 2 * _MAX_CACHED:
            own = {key: known[key] for key in keys if key in known}
            if len(known) - len(own) > 2 * _MAX_CACHED:
                self._remembered = dict(islice(known.items(), len(known) - _MAX_CACHED, None)) | own
        return keys

    def _make_ready(self, progress: Progress) -> None:
        if self._awaits_training:
            self.train([])
        if self.slow and self.inner:
            self.inner.progress = progress

    def _with_reasons(self, mention: Mention, concept: ConceptId) -> Evidence:
        """Where a method gives under two reasons, its summary and the candidate's standing serve."""
        (extended,) = self._extended([mention])
        if concept not in extended.candidates:
            raise DeskError(f"{concept} is not among the candidates")
        evidence = self.inner.explain(extended, concept)
        if len(evidence.reasons) > 1 or not (ranking := self.score([mention])[0]).scores:
            return evidence
        (first,) = evidence.reasons or [Clue(evidence.summary)]
        return replace(evidence, reasons=(first, standing(ranking, concept, self._name)))

    def _name(self, concept: ConceptId) -> str:
        return found.name if (found := self.knowledge.concept(concept)) else concept

    def _key(self, mention: Mention) -> MentionKey | str:
        return mention.document.hash if self.by_document else mention.key

    def _fold(self, mention: Mention) -> tuple[str, str]:
        """Return a mention's term and, if the mention has a label, its document's hash."""
        labelled = self._key(mention) in self._labelled.get(mention.term, ())
        return mention.term, mention.document.hash if labelled else ""

    def _hold_out(self, term: str, document: str) -> None:
        if self._held_out.get(term, "") != document:
            self._step("fit", term, [x for x in self._labels[term] if x.mention.document.hash != document])
            self._held_out[term] = document

    def _score_fold(self, fold: tuple[str, str], mentions: list[Mention]) -> list[Ranking]:
        self._hold_out(*fold)
        return self._score(mentions)

    def _score_fitted(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return in_groups(mentions, self._fold, self._score_fold) if self._labels else self._score(mentions)

    def _training_fold(self, mention: Mention) -> int | None:
        return _fold_of(mention.document) if self._key(mention) in self._trained_on else None

    def _train_without(self, fold: int | None) -> None:
        if self._untrained != fold:
            self._step("train", None, [x for x in self._training if _fold_of(x.mention.document) != fold])
            self._untrained = fold

    def _score_trained(self, fold: int | None, mentions: list[Mention]) -> list[Ranking]:
        self._train_without(fold)
        return self._score_fitted(mentions)

    def _step(self, step: str, term: str | None, examples: Sequence[Any]) -> None:
        if self.unavailable:
            return
        with self._lock:
            self._failed.pop((step, term), None)
            try:
                getattr(self.inner, step)(*(() if term is None else (term,)), examples)
                if term is None:
                    self._held_out = dict.fromkeys(self._held_out, _STALE)
            except Exception as error:
                self._failed[step, term] = failure(error)

    def _obstacle(self, mention: Mention) -> Ranking | None:
        if not (mention.candidates or self.proposes):
            return _NO_CANDIDATES
        steps = ("train", None), ("prepare", mention.term), ("fit", mention.term)
        return self.unavailable or next(filter(None, map(self._failed.get, steps)), None)

    def _score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        if not self.unavailable and not self._failed and all(mention.candidates for mention in mentions):
            return self._attempt(mentions)
        obstacles = [self._obstacle(mention) for mention in mentions]
        scored = iter(self._attempt([m for m, why in zip(mentions, obstacles, strict=True) if not why]))
        return [why or next(scored) for why in obstacles]

    def _extended(self, mentions: Sequence[Mention]) -> Sequence[Mention]:
        """Give the mentions with what the method proposes after their candidates."""
        if not self.proposes:
            return mentions
        proposed = list(self.inner.propose(mentions))
        if len(proposed) != len(mentions):
            raise ValueError(f"{len(proposed)} lists of proposals for {len(mentions)} mentions")
        return list(map(_with_proposals, mentions, proposed))

    def _attempt(self, mentions: Sequence[Mention]) -> list[Ranking]:
        if not mentions:
            return []
        try:
            extended = self._extended(mentions)
            asked = [mention for mention in extended if mention.candidates]
            rankings = list(self.inner.score(asked)) if asked else []
            if len(rankings) != len(asked):
                raise ValueError(f"{len(rankings)} rankings for {len(asked)} mentions")
            checked = iter(_all_checked(asked, rankings))
            return [next(checked) if mention.candidates else _NO_CANDIDATES for mention in extended]
        except Exception as error:
            if len(mentions) == 1 or isinstance(error, Cancelled):
                return [failure(error)]
        return [self._attempt([mention])[0] for mention in mentions]  # one bad mention spoils no other


def _fold_of(document: Document) -> int:
    return zlib.crc32((document.id or document.hash).encode()) % _FOLDS


def _with_proposals(mention: Mention, proposed: Iterable[ConceptId]) -> Mention:
    ids = [] if isinstance(proposed, str) else list(proposed)
    if isinstance(proposed, str) or not all(isinstance(id_, str) and id_.strip() for id_ in ids):
        raise ValueError("a mention's proposals are not a list of concept ids")
    new = [str(id_) for id_ in dict.fromkeys(ids) if id_ not in mention.candidates]
    return replace(mention, candidates=(*mention.candidates, *new[:MAX_PROPOSED]))


def _all_checked(mentions: Sequence[Mention], rankings: Sequence[Ranking]) -> list[Ranking]:
    """Mentions that share a ranking go on sharing it."""
    pairs = list(zip(mentions, rankings, strict=True))
    return once_each(pairs, lambda pair: (id(pair[1]), pair[0].candidates), lambda pair: _checked(*pair))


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
    return Ranking(
        scores,
        *ranking.caveats,
        own_scores=ranking.own_scores,
        nil=float(ranking.nil),
        rationale=ranking.rationale,
    )
