"""Measure approximate name matching against TF-IDF over character trigrams, and concept search.

    python -m benchmarks.near DATA

Needs the vocabulary `open`, imported from DATA/open-rrf. Both matchers get the vocabulary's names and the gold
spans of development sets, with short forms expanded. Neither learns from gold. A span counts if its one concept
is in the vocabulary; where a corpus uses MeSH, any concept with the gold's code is right.
"""

import random
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.measure import report
from wsd_desk import formats
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.text.abbreviations import definitions
from wsd_desk.text.tokens import words

CORPORA = ("bc5cdr-dev", "ncbi-disease-dev", "medmentions-dev")
DEPTHS = (1, 9, 30)


def spans(data, corpus, vocabulary):
    """Count each string with its concept. Of MedMentions, only the odd PMIDs are for development."""
    counted = Counter()
    for each in formats.read(data / "corpora" / f"{corpus}.pubtator.gz", formats.Report()):
        if corpus.startswith("medmentions") and int(each.document.id) % 2 == 0:
            continue
        longs = {found.short: found.long for found in definitions(each.document.text)}
        for answer in each.answers:
            if len(codes := answer.decision.concepts) == 1 and vocabulary.resolve(codes[0]):
                counted[longs.get(answer.mention.text, answer.mention.text), codes[0]] += 1
    return counted


def trigram_matcher(vocabulary):
    pairs = sorted(
        {(" ".join(words(name.text)), concept.id) for concept in vocabulary for name in concept.names}
    )
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
    index = grams.fit_transform(name for name, _ in pairs).T.tocsr()

    def match(text):
        row = grams.transform([" ".join(words(text))]) @ index
        best = row.data.argpartition(-300)[-300:] if row.nnz > 300 else np.arange(row.nnz)
        return list(dict.fromkeys(pairs[n][1] for n in row.indices[best[np.argsort(-row.data[best])]]))

    return match


def matching(data, vocabulary):
    matchers = {
        "near": lambda text: [name.concept for name in vocabulary.near(text, max(DEPTHS))],
        "trigrams": trigram_matcher(vocabulary),
    }
    for corpus in CORPORA:
        gold = spans(data, corpus, vocabulary)
        for name, match in matchers.items():
            began = time.process_time()
            found = {text: match(text) for text in {text for text, _ in gold}}
            each_ms = round(1000 * (time.process_time() - began) / len(found), 2)
            places = [
                place(vocabulary.concepts(found[text][: max(DEPTHS)]).values(), code) for text, code in gold
            ]
            recall = {
                f"at_{n}": round(np.average(np.less(places, n), weights=list(gold.values())), 3)
                for n in DEPTHS
            }
            report("matching", corpus=corpus, matcher=name, spans=gold.total(), **recall, cpu_ms=each_ms)


def place(concepts, code):
    return next((n for n, concept in enumerate(concepts) if code in (concept.id, *concept.codes)), np.inf)


def searching(vocabulary, count=500):
    """Search for names as someone might type them."""
    rng, places = random.Random(0), {}
    for node in rng.sample(range(len(vocabulary.numbering)), count):
        concept = vocabulary.concept_at(node)
        name = rng.choice(concept.names).text
        slip, parts = rng.randrange(len(name)), name.split()
        queries = {
            "whole": name,
            "two thirds": name[: max(3, 2 * len(name) // 3)],
            "letter dropped": name[:slip] + name[slip + 1 :],
            "words reversed": " ".join(reversed(parts)),
            "word added": f"severe {name}",
        }
        for kind, query in queries.items():
            places.setdefault(kind, []).append(place(vocabulary.search(query), concept.id))
    for kind, found in places.items():
        report("search", query=kind, **{f"at_{n}": np.less(found, n).mean() for n in DEPTHS[:2]})


if __name__ == "__main__":
    opened = open_vocabulary("open")
    opened.index()
    matching(Path(sys.argv[1]), opened)
    searching(opened)
