"""Measure how terms are found in text: python -m benchmarks.terms_in_text $DATA --vocabulary NAME"""

import argparse
import gzip
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.measure import report
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.formats import Report, read
from wsd_desk.linking.scope import TermFinder
from wsd_desk.records import Document
from wsd_desk.text.abbreviations import definitions
from wsd_desk.vocabulary import Vocabulary

WORDS = "insulin glucose sodium liver cancer lymphoma study patient result increased"
CORPORA = "bc5cdr-train", "bc5cdr-dev", "ncbi-disease-train"


def ab3p(data: Path) -> Iterator[tuple[int, str, set[tuple[str, ...]]]]:
    """Yield each record's PMID, its text, and the short and long forms that annotators marked."""
    corpus = gzip.decompress((data / "corpora/ab3p-MED1250_labeled.txt.gz").read_bytes()).decode("latin-1")
    _, *parts = re.split(r"(?m)^(\d+)\n", corpus.replace("\r", ""))
    for pmid, record in zip(parts[::2], parts[1::2], strict=True):
        lines = record.split("\n")
        pairs = (line.split("|")[:2] for line in lines if line.startswith("  ") and "|" in line)
        text = " ".join(line.strip() for line in lines if not line.startswith(("  ", "//")))
        yield int(pmid), text, {tuple(map(str.strip, pair)) for pair in pairs}


def abbreviations(data: Path) -> None:
    for half, remainder in (("odd", 1), ("even", 0)):
        counts = Counter[str]()
        for pmid, text, marked in ab3p(data):
            if pmid % 2 == remainder:
                found = {(one.short, one.long) for one in definitions(text)}
                counts.update(found=len(found), marked=len(marked), right=len(found & marked))
        precision, recall = (round(counts["right"] / counts[total], 3) for total in ("found", "marked"))
        report("Ab3P", pmids=half, pairs=counts["marked"], precision=precision, recall=recall)


def left_out(data: Path, vocabulary: Vocabulary) -> None:
    """Count the names that are left out as parts of hyphenated names or as authors, and those that people marked."""
    counts = Counter[str]()
    for name in CORPORA:
        for each in read(data / f"corpora/{name}.pubtator.gz", Report()):
            text, free = each.document.text, 0
            marked, found = {answer.mention.spans[0] for answer in each.answers}, set(vocabulary.find(text))
            for match in vocabulary.finder.find_all(text):
                if match.start >= free:
                    free, kind = match.end, "kept" if match in found else "left_out"
                    counts.update({kind: 1, f"{kind}_marked": int(match[:2] in marked)})
    report("names in the training corpora", **counts)


def speed(data: Path, vocabulary: Vocabulary) -> None:
    documents = [each.document for each in islice(read(data / "medline/sample06.xml.gz", Report()), 2000)]
    finder = TermFinder(vocabulary)
    for turn in ("first", "second"):
        start = time.process_time()
        count = sum(len(finder.mentions(document)) for document in documents)
        rate = round(len(documents) / (time.process_time() - start))
        report("mentions", turn=turn, abstracts_per_cpu_s=rate, per_abstract=round(count / len(documents), 1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--vocabulary")
    given = parser.parse_args()
    opened = open_vocabulary(given.vocabulary)
    abbreviations(given.data)
    left_out(given.data, opened)
    shown = [mention.term for mention in TermFinder(opened).mentions(Document(WORDS.replace(" ", ", ")))]
    senses = {word: len(opened.senses(word)) for word in WORDS.split()}
    report("everyday words", concepts=opened.info.concepts, senses=senses, highlighted=shown)
    speed(given.data, opened)
