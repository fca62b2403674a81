"""Fit the linker's word table and weights: resources/linker-words.json.gz and resources/linker.npz.

    python -m scripts.fit_linker DATA [--dev]

Needs the vocabulary `open`, imported from DATA/open-rrf. It reads the training side of each row of
`benchmarks.linking`, and never a test set. With `--dev` it leaves the development sets out too.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.linking import ROWS, as_gold, read
from benchmarks.measure import timed
from scripts.fit_linker.cases import Case, cases, in_documents, with_homonyms
from scripts.fit_linker.words import word_table
from scripts.fit_weights.fitting import Batch, fit
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.coherence import COHERENCE_FEATURES
from wsd_desk.linking.features import FEATURES
from wsd_desk.linking.matching import Matcher
from wsd_desk.linking.ranking import WEIGHTS
from wsd_desk.linking.wording import wording_of
from wsd_desk.linking.words import WORD_TABLE, phrase
from wsd_desk.records import ConceptId, GoldDocument
from wsd_desk.vocabulary import Vocabulary

WORDINGS = {"bc5cdr": 2600, "ncbi": 1800, "medmentions": 3200}


def names(vocabulary: Vocabulary, gold: Iterable[GoldDocument]) -> list[tuple[str, ConceptId]]:
    """Return the vocabulary's names, and the phrases that gold links to its concepts."""
    found = {(name.text.lower(), concept.id) for concept in vocabulary for name in concept.names}
    for label in (label for each in gold for label in each.labels if len(label.concepts) == 1):
        text = wording_of(label.mention).text.lower()
        if label.concepts[0] in vocabulary and len(phrase(text).stems) > 1:
            found.add((text, label.concepts[0]))
    return sorted(found)


def batches(corpora: Iterable[Sequence[Case]]) -> Iterator[Batch]:
    """Give every corpus the same weight."""
    for corpus in corpora:
        total = sum(case.weight for case in corpus)
        for case in corpus:
            yield case.pool.features[None], np.array([case.right]), np.array([case.weight / total])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true")
    options, vocabulary = parser.parse_args(), open_vocabulary("open")
    gold = {row: as_gold(read(options.data, ROWS[row][options.dev][0]), vocabulary) for row in WORDINGS}
    with timed("words"):
        listed = names(vocabulary, (each for corpus in gold.values() for each in corpus))
        WORD_TABLE.write_bytes(word_table(listed, cache(Matcher(vocabulary).parents)))
    with timed("cases") as measured:
        corpora = [list(cases(Linker(vocabulary), gold[row], count)) for row, count in WORDINGS.items()]
        measured["cases"] = list(map(len, corpora))
    with timed("wording"):
        enlarged = ([*corpus, *with_homonyms(corpus)] for corpus in corpora)
        network = fit(batches(enlarged), hidden=20, members=3, steps=2500, decay=3e-4)
        np.savez(WEIGHTS, **(arrays := network.arrays("wording", FEATURES)))  # the next cases need it
    with timed("coherence"):
        doubtful = [list(in_documents(corpus, network)) for corpus in corpora]
        network = fit(batches(doubtful), hidden=6, members=2, steps=2000, decay=6e-4, start=1)
        np.savez(WEIGHTS, **arrays, **network.arrays("coherence", COHERENCE_FEATURES))


if __name__ == "__main__":
    main()
