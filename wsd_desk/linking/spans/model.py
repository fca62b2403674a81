"""A span model is trained on gold documents, and kept in the cache folder."""

from __future__ import annotations

import hashlib
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.linking.spans.counts import SpanCounts
from wsd_desk.linking.spans.entity_types import TypeVotes
from wsd_desk.linking.spans.scorer import SpanScorer
from wsd_desk.linking.spans.symbols import Symbols, symbols_of
from wsd_desk.linking.spans.tagger import Tagger
from wsd_desk.linking.spans.training import STAGE, Lessons, learn, marked_texts
from wsd_desk.paths import RESOURCES, scratch
from wsd_desk.progress import Progress, silent
from wsd_desk.records import GoldDocument, overlap
from wsd_desk.vocabulary import Vocabulary

if TYPE_CHECKING:
    from wsd_desk.background import Background

WEIGHTS = RESOURCES / "spans.npz"
MAX_CHARACTERS = 3_000_000
"""So much finished text is read whole, which is about 2,000 abstracts. Of the rest, only the decisions count."""

_VERSION = 1  # of the features and of training
_MAX_SAVED = 24  # models, for all projects together; the least recently used go first
_STEPS_A_SPAN, _MAX_STEPS, _RATE = 1 / 100, 2000, 6e-4  # of the scorer, from the shipped one
_MIN_LABELS = 5  # in finished documents; fewer say nothing of other strings
_LEAST_MARKED = 0.4  # share of a term's decisions, for it to be marked until then
_RIGHT_CONCEPT = 0.9  # share of the spans whose concept is known, for the expected F1


@dataclass(frozen=True, eq=False)
class SpanModel:
    """A span model says which spans of a text curators would mark. Equal training data gives an equal `key`.

    Until a few mentions are in finished documents, little shows what goes unmarked. There are then no `lessons`,
    and the model is only the strings that curators mostly `marked`, and the terms that they mostly `rejected`.
    """

    key: str
    symbols: Symbols
    types: TypeVotes
    marked: Sequence[str] = ()
    rejected: Sequence[str] = ()
    lessons: Lessons | None = None
    scorer: SpanScorer | None = None
    expected_f1: float = 0.6
    """This estimates the F1 of span and concept together in new texts."""

    @classmethod
    def trained(
        cls,
        gold: Iterable[GoldDocument],
        vocabulary: Vocabulary,
        background: Background,
        progress: Progress = silent,
        *,
        save: bool = True,
    ) -> SpanModel:
        """Return the model of this gold, from the cache folder or else newly trained and, if `save`, kept there."""
        documents = sorted(map(_in_order, gold), key=lambda each: each.document.hash)
        digest = hashlib.sha256(_sources(vocabulary, background).encode())
        for each in documents:
            labels = [(x.mention.spans, x.mention.entity_type, x.concepts) for x in each.labels]
            digest.update(
                orjson.dumps([each.document.hash, each.finished, labels, [m.spans for m in each.rejected]])
            )
        key = digest.hexdigest()[:32]
        if not (model := cls.saved(key, vocabulary, background)):
            model = _train(key, documents, symbols_of(vocabulary, background), progress)
            if save:
                with suppress(DeskError, OSError):  # a full disk costs only the next training
                    model._save()
        return model

    @classmethod
    def saved(cls, key: str, vocabulary: Vocabulary, background: Background) -> SpanModel | None:
        """Return the model that `trained` saved under a key, or none if the cache has lost it."""
        try:
            with _path(key).open("rb") as file, np.load(file) as stored:
                arrays = dict(stored)
            header = orjson.loads(arrays["header"].tobytes())
            if header.pop("sources") != _sources(vocabulary, background):
                return None
            types = TypeVotes({feature: (kind, weight) for feature, kind, weight in header.pop("types")})
            if "strings" in arrays:
                tagger = Tagger(arrays["sparse"], arrays["dense"])
                counts = SpanCounts(arrays["keys"], arrays["counts"])
                header["lessons"] = Lessons(tagger, counts, arrays["strings"], arrays["size"])
                header["scorer"] = SpanScorer.from_arrays(arrays)
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            return None
        with suppress(OSError):
            _path(key).touch()
        return cls(key, symbols_of(vocabulary, background), types, **header)

    @staticmethod
    def erase_saved() -> None:
        """Delete every saved model, since each holds strings of the gold that it learned from."""
        for path in _path("").parent.glob("spans-*"):
            path.unlink(missing_ok=True)

    def _save(self) -> None:
        header = {
            "sources": _sources(self.symbols.vocabulary, self.symbols.background),
            "types": [(feature, *vote) for feature, vote in self.types.votes.items()],
            **{name: getattr(self, name) for name in ("marked", "rejected", "expected_f1")},
        }
        arrays: dict[str, Any] = {"header": np.frombuffer(orjson.dumps(header), np.uint8)}
        if (lessons := self.lessons) and self.scorer:
            arrays |= {"strings": lessons.strings, "size": lessons.size}
            arrays |= vars(lessons.tagger) | vars(lessons.counts) | self.scorer.arrays()
        with atomic_write(_path(self.key), overwrite=True) as path:
            np.savez_compressed(path, **arrays)
        for old in sorted(_path(self.key).parent.glob("spans-*"), key=lambda p: p.stat().st_mtime)[
            :-_MAX_SAVED
        ]:
            old.unlink()


def _path(key: str) -> Path:
    return scratch("cache") / f"spans-{key}.npz"


def _in_order(gold: GoldDocument) -> GoldDocument:
    labels = sorted(gold.labels, key=lambda label: label.mention.spans)
    rejected = sorted(gold.rejected, key=lambda mention: mention.spans)
    return GoldDocument(gold.document, tuple(labels), tuple(rejected), gold.finished)


@cache
def _shipped() -> tuple[SpanScorer, int]:
    with np.load(WEIGHTS) as stored:
        return SpanScorer.from_arrays(stored), zlib.crc32(WEIGHTS.read_bytes())


def _sources(vocabulary: Vocabulary, background: Background) -> str:
    return f"{_VERSION} {_shipped()[1]} {vocabulary.state} {background.info.fingerprint}"


def _strings(documents: list[GoldDocument], vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """List the terms that curators mostly marked, and those that they mostly did not."""
    marked = Counter(label.mention.term for each in documents for label in each.labels)
    rejected = Counter[str]()
    for each in documents:
        passed = {mention.spans: mention.term for mention in each.rejected}
        for start, end, term, _ in vocabulary.find(each.document.text) if each.finished else ():
            if not any(overlap(((start, end),), label.mention.spans) for label in each.labels):
                passed[(start, end),] = term
        rejected.update(passed.values())
    unwanted = {term for term, n in rejected.items() if marked[term] < _LEAST_MARKED * (n + marked[term])}
    return sorted(marked.keys() - unwanted), sorted(unwanted)


def _train(key: str, documents: list[GoldDocument], symbols: Symbols, progress: Progress) -> SpanModel:
    progress(STAGE, 0, 100)
    finished, others, room = list[GoldDocument](), list[GoldDocument](), MAX_CHARACTERS
    for each in documents:
        is_read = each.finished and room > 0
        (finished if is_read else others).append(each)
        room -= is_read * len(each.document.text)
    labels = [label for each in documents for label in each.labels]
    types = TypeVotes.of((label.mention for each in finished or others for label in each.labels), symbols)
    if len([label for each in finished for label in each.labels]) < _MIN_LABELS:
        return SpanModel(key, symbols, types, *_strings(documents, symbols.vocabulary))

    texts = [text for each in finished for text in marked_texts(each)]
    lessons, spans, targets = learn(texts, others, symbols, progress)
    scorer = _shipped()[0].fitted(
        spans,
        targets,
        min(int(len(targets) * _STEPS_A_SPAN), _MAX_STEPS),
        _RATE,
        lambda done, total: progress(STAGE, 80 + 20 * done // total, 100),
    )
    chosen = np.concatenate([scorer.probabilities(each) for each in spans]) > 0.5
    f1 = 2 * (chosen & targets).sum() / (chosen.sum() + sum(len(text.spans) for text in texts))
    uses = Counter(concept for each in documents for concept in {c for x in each.labels for c in x.concepts})
    known = {concept for concept, count in uses.items() if count > 1 or concept in symbols.vocabulary}
    share = sum(known.issuperset(label.concepts) for label in labels) / len(labels)
    expected = round(float(f1 * _RIGHT_CONCEPT * 2 * share / (1 + share)), 3)
    return SpanModel(key, symbols, types, lessons=lessons, scorer=scorer, expected_f1=expected)
