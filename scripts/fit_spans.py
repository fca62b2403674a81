"""Fit resources/spans.npz, the scorer from which every project's span model starts.

    python -m scripts.fit_spans DATA

Needs the vocabulary `open`, imported from DATA/open-rrf. In each episode a model learns from a few or many
documents of one corpus, and describes the spans of others. The scorer is fitted on all those descriptions.
It sees the training sets of BC5CDR and NCBI Disease, and MedMentions' PMIDs that leave 1 when divided by four.
"""

import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.linking import as_gold, read
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.linking.scope import TermFinder
from wsd_desk.linking.spans.features import Described
from wsd_desk.linking.spans.model import WEIGHTS
from wsd_desk.linking.spans.scorer import SpanScorer
from wsd_desk.linking.spans.sheet import Sheet
from wsd_desk.linking.spans.symbols import Symbols
from wsd_desk.linking.spans.training import MarkedText, learn, marked_cells, marked_texts
from wsd_desk.progress import silent
from wsd_desk.records import Document, GoldDocument, Label
from wsd_desk.vocabulary import Highlights
from wsd_desk.vocabulary.semantic_groups import GROUP_OF_TYPE

CORPORA = (  # each with the entity types or semantic groups that its curators are taken to mark, if not all
    ("bc5cdr-train", ()),
    ("bc5cdr-train", ("Chemical",)),
    ("bc5cdr-train", ("Disease",)),
    ("ncbi-disease-train", ()),
    ("medmentions:1", ()),
    (
        "medmentions:1",
        ("Anatomy", "Chemicals & Drugs", "Disorders", "Living Beings", "Procedures", "Devices"),
    ),
    ("medmentions:1", ("Anatomy", "Living Beings")),
    ("medmentions:1", ("Disorders", "Procedures")),
)
SIZES = (1, 2, 3, 5, 5, 10, 20, 20, 50, 100, 180, 400)  # finished documents
FEW_SIZES = (2, 3, 5, 10, 30, 100)
DESCRIBED = 32  # documents an episode
UNFINISHED = 40  # documents, in every fourth episode


def corpus(data: Path, name: str, wanted: tuple[str, ...], symbols: Symbols) -> list[GoldDocument]:
    def is_wanted(kind: str) -> bool:
        return not wanted or GROUP_OF_TYPE.get(kind, kind) in wanted

    documents = [
        replace(each, answers=tuple(a for a in each.answers if is_wanted(a.decision.sources[0].entity_type)))
        for each in read(data, name)
    ]
    return as_gold(documents, symbols.vocabulary)


def texts_of(documents: list[GoldDocument]) -> list[MarkedText]:
    return [text for each in documents for text in marked_texts(each)]


def corpora(data: Path, symbols: Symbols) -> Iterator[tuple[list[GoldDocument], tuple[int, ...]]]:
    """Yield each corpus with the sizes of its episodes."""
    for name, wanted in CORPORA:
        documents = corpus(data, name, wanted, symbols)
        yield documents, SIZES
        if not wanted:
            yield list(map(title_of, documents)), FEW_SIZES
    yield [confirmed(each.document, symbols) for each in documents], FEW_SIZES
    yield [confirmed(title_of(each).document, symbols) for each in documents], FEW_SIZES


def title_of(gold: GoldDocument) -> GoldDocument:
    """Users' documents may be single sentences."""
    title = Document(gold.document.text[: gold.document.title_end])
    return GoldDocument(title, tuple(label for label in gold.labels if label.mention.end <= len(title.text)))


def confirmed(document: Document, symbols: Symbols) -> GoldDocument:
    """A curator may want just what the dictionary finds."""
    found = TermFinder(symbols.vocabulary, Highlights(every_concept=True)).mentions(document)
    return GoldDocument(document, tuple(Label(mention, mention.candidates[:1]) for mention in found))


def episodes(data: Path, symbols: Symbols) -> Iterator[tuple[Described, np.ndarray]]:
    draw = random.Random(0)
    for documents, sizes in corpora(data, symbols):
        for size in (size for size in sizes if size + DESCRIBED <= len(documents)):
            shuffled = draw.sample(documents, len(documents))
            new, known = texts_of(shuffled[:DESCRIBED]), shuffled[DESCRIBED:]
            others = known[size : size + UNFINISHED] if draw.random() < 0.25 else []
            others = [replace(each, labels=each.labels[::3]) for each in others]
            lessons, _, _ = learn(texts_of(known[:size]), others, symbols, silent)
            sheet = Sheet([each.text for each in new], symbols)
            spans = lessons.described(sheet)
            yield spans, np.isin(spans.cells, marked_cells(sheet, new))


def fitted(examples: list[tuple[Described, np.ndarray]]) -> SpanScorer:
    spans, marked = zip(*examples, strict=True)
    return SpanScorer().fitted(spans, np.concatenate(marked), steps=8000, rate=5e-3)


if __name__ == "__main__":
    described = episodes(Path(sys.argv[1]), Symbols(open_vocabulary("open"), open_background(None)))
    np.savez_compressed(WEIGHTS, **fitted(list(described)).arrays())
