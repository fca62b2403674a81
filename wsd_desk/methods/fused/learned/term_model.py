"""A term's model holds what the context says of some rival senses, by itself and by its likeness to the labels.

It is kept between decisions, so that the next one costs little.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.fused.features import SUPPORT
from wsd_desk.methods.fused.learned import prior, reference_gold
from wsd_desk.methods.fused.learned.contexts import ContextReader
from wsd_desk.methods.fused.learned.counts import TermLabels
from wsd_desk.methods.fused.learned.reference_gold import ReferenceGold
from wsd_desk.methods.fused.learned.ridge import OFFSET, STATISTICS, LabelRidge
from wsd_desk.methods.fused.mention_vectors import MentionVector, MentionVectors
from wsd_desk.methods.fused.method import FusedOutput
from wsd_desk.network import softmax
from wsd_desk.ragged import offsets
from wsd_desk.records import ConceptId, Mention

_READ = ("context logit", "examples", "context nil", *reference_gold.CONTEXT_FEATURES)
_FROM_LABELS = (
    *("predicted residual", "predicted label", "trusted residual", "trusted label"),
    *("corrected context", "corrected counts"),
)
OBSERVED = (
    *_READ,
    *("bounded context", "strong context", "unusual context", "context margin", "profiled"),
    *_FROM_LABELS,
    *STATISTICS,
)
"""This is what is observed of each sense in a context."""
MAX_USED = 600
"""Of more labels than this the regression takes a sample, which favours those that were a surprise."""
_EXAMPLES = SUPPORT.index("examples")
_NIL = _READ.index("context nil")
_LARGE_BATCH = 500
_MAX_LOGIT = 12
_STRONG = 0.6  # a third of a lead over the mean; between two senses it is odds of 36 to 1


class Readers(NamedTuple):
    label_free: Callable[[Sequence[Mention]], Sequence[FusedOutput]]
    contexts: ContextReader
    reference: ReferenceGold


class TermModel:
    """This is what is learned of one term with one set of senses. Learning again reuses all that it can.

    Unless it is `profiled`, the senses have no label-free score.
    """

    def __init__(self, readers: Readers, senses: tuple[ConceptId, ...], profiled: bool) -> None:
        self._readers, self.senses, self.profiled = readers, senses, profiled
        self._rows: dict[tuple[str, str, tuple], int] = {}
        self._mentions: list[Mention] = []
        self._contexts: dict[int, MentionVector] = {}
        self._read = np.empty((0, len(senses), len(_READ)))
        self._stacked: MentionVectors | None = None
        self._lots = np.empty(0)
        self._given: TermLabels | None = None
        self._used_rows = np.empty(0, int)
        self._similarity = np.empty((0, 0), np.float32)

    @property
    def size(self) -> int:
        return len(self._rows)

    def unlearned(self, given: TermLabels) -> list[Mention]:
        """Return the mentions that must be read to `learn` these labels."""
        labels = () if given is self._given else given.distinct
        senses = set(self.senses)
        return [label.mention for label in labels if not senses.isdisjoint(label.concepts)]

    def learn(self, given: TermLabels) -> None:
        if given is self._given:
            return
        self._given, distinct = None, given.distinct  # a failure from here on makes it learn again
        answers = {each: [c in each for c in self.senses] for each in {label.concepts for label in distinct}}
        named = {concepts: number for number, (concepts, row) in enumerate(answers.items()) if any(row)}
        self.labels = [label for label in distinct if label.concepts in named]
        """These are the labels that name one of the senses, once a document."""
        table = np.array(list(answers.values()), bool).reshape(-1, len(self.senses))
        self.rights = table[[named[label.concepts] for label in self.labels]]
        self._documents: np.ndarray | None = None
        rows = self._rows_of([label.mention for label in self.labels], referenced=False)
        logits, self._warned = self._read[rows, :, 0] * 3, self._read[rows, 0, _NIL]
        self.used, worth = _sample(self._lots[rows], 1 - (softmax(logits) * self.rights).sum(1))
        truth = softmax(np.where(self.rights, logits, -np.inf))  # the likelier of several gets more
        self._ridge = LabelRidge(truth, logits, self._updated_similarity(rows[self.used]), self.used, worth)
        self._given = given

    def counted(self, held_out: str) -> np.ndarray:
        """Say of each label whether it counts, when the document with this hash is held out."""
        if self._documents is None:
            self._documents = np.array([label.mention.document.hash for label in self.labels], str)
        return self._documents != held_out

    def observed(self, mentions: Sequence[Mention], held_out: str) -> np.ndarray:
        """Return the `OBSERVED` features by mention, sense and name, without the labels of one document."""
        rows = self._rows_of(mentions)
        return self._observed(self._read[rows], rows, held_out)

    @staticmethod
    def observed_together(asked: Sequence[tuple["TermModel", Sequence[Mention], str]]) -> np.ndarray:
        """Join what is `observed` by several models with equally many senses.

        Those without labels differ only in what they have read, so one of them can finish for all.
        """

        def of_kind(
            profiled: bool | None, alike: list[tuple[TermModel, Sequence[Mention], str]]
        ) -> list[np.ndarray]:
            if profiled is None:
                return [model.observed(mentions, held_out) for model, mentions, held_out in alike]
            rows = [model._rows_of(mentions) for model, mentions, _ in alike]
            read = np.concatenate([model._read[own] for (model, _, _), own in zip(alike, rows, strict=True)])
            return np.split(alike[0][0]._observed(read, rows[0], ""), offsets(list(map(len, rows)))[1:-1])

        return np.concatenate(
            in_groups(asked, lambda each: None if each[0].labels else each[0].profiled, of_kind)
        )

    def _observed(self, read: np.ndarray, rows: np.ndarray, held_out: str) -> np.ndarray:
        ridge = self._ridge.restricted(self.counted(held_out)) if held_out else self._ridge
        statistics = ridge.statistics
        # A warning that labels have overruled is wrong for this term.
        warned = self._warned[self.counted(held_out)] if held_out else self._warned
        read[:, :, _NIL] = (read[:, :, _NIL] - warned.sum() / (len(warned) + 1)).clip(0)
        logits, probabilities = read[:, :, 0], softmax(3 * read[:, :, 0])
        residuals = labels = np.zeros_like(logits)
        if len(self.used):
            residuals, labels = np.hsplit(self._predicted(ridge.duals, rows) + OFFSET * ridge.duals.sum(0), 2)
        columns = [
            *read.transpose(2, 0, 1),
            *(np.tanh(2 * logits), logits - logits.clip(-_STRONG, _STRONG), logits - ridge.usual_logits / 3),
            *(probabilities.max(1, keepdims=True), self.profiled),
            *(4 * residuals, 4 * labels),
            *(4 * residuals * statistics["trust in residuals"], 4 * labels * statistics["trust in labels"]),
            *(
                (probabilities + residuals).clip(0, 1),
                np.log((ridge.shares + labels).clip(0.02, 1) / ridge.shares) / 2,
            ),
            *(statistics[name] for name in STATISTICS),
        ]
        return prior.stacked(columns, logits.shape)

    def likeness(self, mention: Mention) -> np.ndarray:
        """Return a mention's similarity to each of the labels `used`."""
        (row,) = self._rows_of([mention])
        return self._contexts_of([row]).similarity(self._vectors)[0]

    def asking(self, mention: Mention) -> Mention:
        """Return a mention of the term, as if the senses were its candidates."""
        same = tuple(sorted(mention.candidates)) == self.senses
        return mention if same else replace(mention, candidates=self.senses)

    def unread(self, mentions: Sequence[Mention]) -> list[Mention]:
        """Return, once each, the mentions that have yet to be added."""
        keys = zip(map(_key, mentions), mentions, strict=True)
        return list({key: mention for key, mention in keys if key not in self._rows}.values())

    def add(self, mentions: Sequence[Mention], outputs: Sequence[FusedOutput]) -> None:
        """Keep `unread` mentions, with their label-free outputs if the model is `profiled`."""
        if not mentions:
            return
        read = np.zeros((len(mentions), *self._read.shape[1:]))
        read[:, :, -1] = np.nan
        if self.profiled:
            logits = np.array([output.logits for output in outputs])
            logits = (logits - logits.max(1, keepdims=True)).clip(-_MAX_LOGIT)
            read[:, :, 0] = (logits - logits.mean(1, keepdims=True)) / 3
            read[:, :, 1] = [output.support[:, _EXAMPLES] for output in outputs]
            read[:, :, _NIL] = [[output.nil] for output in outputs]
        lots = [crc32(f"{mention.document.hash} {mention.start}".encode()) + 1 for mention in mentions]
        self._read, self._lots = np.concatenate([self._read, read]), np.concatenate([self._lots, lots])
        self._rows.update(zip(map(_key, mentions), range(self.size, len(self._read)), strict=True))
        self._mentions += mentions

    def _contexts_of(self, rows: Sequence[int]) -> MentionVectors:
        """A context's vector is made only once there is a label to compare it with."""
        known = self._contexts
        known.update({row: self._readers.contexts(self._mentions[row]) for row in rows if row not in known})
        return MentionVectors.of([known[row] for row in rows])

    def _predicted(self, duals: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """A batch of most of the mentions will be asked again after the next decision, so its matrices are kept."""
        if len(rows) < max(_LARGE_BATCH, self.size / 2):
            return self._vectors.predict(duals, self._contexts_of(rows.tolist()))
        if self._stacked is None or rows.max() >= len(self._stacked.dense):
            self._stacked = self._contexts_of(range(self.size))
        return self._vectors.predict(duals, self._stacked)[rows]

    def _rows_of(self, mentions: Sequence[Mention], referenced: bool = True) -> np.ndarray:
        """Return where each mention's reading is kept. Only one that is scored needs the reference's features."""
        keys, readers = list(map(_key, mentions)), self._readers
        if not all(map(self._rows.__contains__, keys)):
            new = self.unread(mentions)
            self.add(new, readers.label_free(list(map(self.asking, new))) if self.profiled else [])
        rows = np.fromiter(map(self._rows.__getitem__, keys), int, len(keys))
        if referenced:
            for at in np.flatnonzero(np.isnan(self._read[rows, 0, -1])).tolist():
                topic = readers.contexts.topic(mentions[at])
                found = readers.reference.context_features(mentions[at], topic, self.senses)
                self._read[rows[at], :, -found.shape[1] :] = found
        return rows

    def _updated_similarity(self, rows: np.ndarray) -> np.ndarray:
        places = dict(zip(self._used_rows.tolist(), range(len(self._used_rows)), strict=True))
        old = np.array([places.get(row, -1) for row in rows.tolist()], int)
        new = np.flatnonzero(old < 0)
        known = len(new) < len(old)
        similarity = self._similarity[old][:, old] if known else np.empty((len(old), len(old)), np.float32)
        if len(rows):
            self._vectors = self._contexts_of(rows.tolist())
        if len(new):
            added = self._contexts_of(rows[new].tolist()) if known else self._vectors
            similarity[:, new] = self._vectors.similarity(added)
            similarity[new] = similarity[:, new].T
        self._used_rows, self._similarity = rows, similarity
        return similarity


def _key(mention: Mention) -> tuple[str, str, tuple]:
    return mention.document.hash, mention.document.id, mention.spans


def _sample(lots: np.ndarray, surprises: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that priority sampling keeps, and how many each stands for. A new label changes few."""
    if len(lots) <= MAX_USED:
        return np.arange(len(lots)), np.ones(len(lots))
    weights = 0.1 + surprises
    priorities = weights * 2**32 / lots
    order = np.argpartition(-priorities, MAX_USED)
    used = np.sort(order[:MAX_USED])
    return used, np.maximum(1, priorities[order[MAX_USED]] / weights[used])
