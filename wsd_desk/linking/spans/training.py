"""Gold documents are counted and tagged here, each as if the others were all the gold there is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wsd_desk.iterables import chunks
from wsd_desk.linking.spans import features, tagger
from wsd_desk.linking.spans.counts import MARKED, OVERLAPPED, UNMARKED, Counting, KeySet, SpanCounts
from wsd_desk.linking.spans.features import KINDS, Described
from wsd_desk.linking.spans.sheet import MAX_WORDS, Sheet, phrase_key
from wsd_desk.linking.spans.symbols import Symbols, digest, word_key
from wsd_desk.progress import Progress
from wsd_desk.records import ConceptId, GoldDocument, Mention, Span
from wsd_desk.text.pieces import pieces
from wsd_desk.text.tokens import tokenize

STAGE = "Learning which spans to mark"

_MIN_SHEETS = 10  # so that even a little gold is learned in several steps
_TEXTS = 8  # on a sheet
_COUNTED = [n for n, kind in enumerate(KINDS) if kind not in ("long form", "used")]


class MarkedText(NamedTuple):
    """This is a finished document, or a piece of a very long one, with its marked spans."""

    text: str
    spans: list[Span]
    concepts: list[ConceptId]


@dataclass(frozen=True, eq=False)
class Lessons:
    """This is what gold has taught, before the scorer weighs it. `strings` are the keys of what it marked."""

    tagger: tagger.Tagger
    counts: SpanCounts
    strings: np.ndarray
    size: np.ndarray
    """These features say how much gold there was, and how densely it was marked."""

    @cached_property
    def _strings(self) -> KeySet:
        return KeySet(self.strings)

    def described(self, sheet: Sheet) -> Described:
        logits = self.tagger.logits(sheet)
        cells = features.proposed(sheet, logits, self._strings.places(sheet.keys))
        return features.described(
            sheet, cells, logits, self.counts.get(features.keys_of(sheet, cells)), self.size
        )


def marked_texts(gold: GoldDocument) -> Iterator[MarkedText]:
    text = gold.document.text
    for start, end in pieces(text):
        labels = [label for label in gold.labels if start <= label.mention.start < end]
        spans = [(a - start, b - start) for label in labels for a, b in label.mention.spans]
        yield MarkedText(text[start:end], spans, [concept for label in labels for concept in label.concepts])


def marked_cells(sheet: Sheet, texts: Sequence[MarkedText]) -> np.ndarray:
    cells = {sheet.cell(number, span) for number, text in enumerate(texts) for span in text.spans}
    return np.array(sorted(cells - {-1}), np.int64)


def string_key(mention: Mention) -> int:
    return phrase_key(map(word_key, tokenize.__wrapped__(mention.text).written))


def learn(
    finished: Sequence[MarkedText], others: Sequence[GoldDocument], symbols: Symbols, progress: Progress
) -> tuple[Lessons, list[Described], np.ndarray]:
    """Learn from finished texts, and from the decisions in other documents.

    Also return the texts' spans, each described without its own text's gold, and which of them were marked.
    """
    groups = list(chunks(finished, max(1, min(_TEXTS, len(finished) // _MIN_SHEETS))))
    sheets, firsts = [], np.cumsum([0, *map(len, groups)])
    for done, group in enumerate(groups):
        progress(STAGE, 30 * done // len(groups), 100)
        sheets.append(Sheet([each.text for each in group], symbols))
    marked = [marked_cells(sheet, group) for sheet, group in zip(sheets, groups, strict=True)]
    folds = [np.arange(*ends) % tagger.FOLDS for ends in pairwise(firsts)]
    trained, logits = tagger.train(
        sheets, marked, folds, lambda done, total: progress(STAGE, 30 + 40 * done // total, 100)
    )

    told = np.array(list(_told(finished, others)), np.uint64).reshape(-1, 3)
    own = [sheet.keys.ravel()[cells] for sheet, cells in zip(sheets, marked, strict=True)]
    elsewhere = [string_key(label.mention) for gold in others for label in gold.labels]
    strings = KeySet(np.concatenate([*own, np.array(elsewhere, np.uint64)]))
    cells, keys, texts, outcomes = [], [], [], []
    for number, sheet in enumerate(sheets):
        cells.append(features.proposed(sheet, logits[number], strings.places(sheet.keys)))
        keys.append(features.keys_of(sheet, cells[-1]))
        texts.append(firsts[number] + sheet.text_of_row[cells[-1] // MAX_WORDS])
        outcomes.append(_outcomes(sheet, groups[number], cells[-1], marked[number]))
    all_keys, all_texts, all_outcomes = map(np.concatenate, (keys, texts, outcomes))
    counts = Counting(
        np.concatenate([all_keys[:, _COUNTED].ravel(), told[:, 0]]),
        np.concatenate([all_texts.repeat(len(_COUNTED)), told[:, 1].astype(np.int64)]),
        np.concatenate([all_outcomes.repeat(len(_COUNTED)), told[:, 2].astype(np.int64)]),
    )
    words = sum(sheet.rows for sheet in sheets)
    size = np.array(
        [np.log(words / 10_000) / 3, np.log((1 + sum(map(len, marked))) / words) / 2 + 1], np.float32
    )
    spans, targets = [], []
    for number, sheet in enumerate(sheets):
        progress(STAGE, 70 + 10 * number // len(sheets), 100)
        seen = counts.without(keys[number], texts[number][:, None])
        # A string that only this text's gold has would not have been proposed in a new text.
        fair = features.proposed(sheet, logits[number], cells[number][seen[:, 0, MARKED] > 0])
        kept = cells[number].searchsorted(fair)
        spans.append(features.described(sheet, fair, logits[number], seen[kept], size))
        targets.append(outcomes[number][kept] == MARKED)
    return Lessons(trained, counts.whole, strings.keys, size), spans, np.concatenate(targets)


def _told(finished: Sequence[MarkedText], others: Sequence[GoldDocument]) -> Iterator[tuple[int, int, int]]:
    """Yield the key, text and outcome of each use of a concept, and of each decision in an unfinished document."""
    string, used = (int(features.SALTS[kind]) for kind in ("string", "used"))
    for number, text in enumerate(finished):
        yield from ((digest(concept) ^ used, number, MARKED) for concept in text.concepts)
    for number, gold in enumerate(others, len(finished)):
        for label in gold.labels:
            yield string_key(label.mention) ^ string, number, MARKED
            yield from ((digest(concept) ^ used, number, MARKED) for concept in label.concepts)
        yield from ((string_key(mention) ^ string, number, UNMARKED) for mention in gold.rejected)


def _outcomes(sheet: Sheet, texts: Sequence[MarkedText], cells: np.ndarray, marked: np.ndarray) -> np.ndarray:
    covered = np.zeros(sheet.rows + 1, bool)
    for number, text in enumerate(texts):
        for span in text.spans:
            covered[1:][slice(*sheet.covering(number, span))] = True
    so_far, (first, extra) = np.cumsum(covered), np.divmod(cells, MAX_WORDS)
    overlapped = so_far[first + extra + 1] > so_far[first]
    return np.where(np.isin(cells, marked), MARKED, np.where(overlapped, OVERLAPPED, UNMARKED))
