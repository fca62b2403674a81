"""How much of real abstracts the starter highlights, and how often the right sense is among its candidates.

python -m benchmarks.starter DATA [--sample]

`--sample` prints a seeded sample of highlights to judge. The judgements, which are model-labelled, are in
starter_labels.tsv, and are scored against the candidates that the starter gives now.
"""

import csv
import random
import statistics
import sys
from pathlib import Path

from benchmarks.measure import report
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.formats import Report, read
from wsd_desk.linking.scope import TermFinder
from wsd_desk.records import Mention

SEED, SAMPLE = 2, 100
LABELS = Path(__file__).with_name("starter_labels.tsv")


def main(data: Path, show_sample: bool) -> None:
    starter = open_vocabulary()
    files = sorted((data / "medline").glob("*.xml.gz"))
    finder = TermFinder(starter)
    found = [finder.mentions(item.document) for path in files for item in read(path, Report())]
    mentions = [mention for each in found for mention in each]
    report(
        "coverage",
        abstracts=len(found),
        highlighted=round(sum(map(bool, found)) / len(found), 3),
        median_highlights=statistics.median(map(len, found)),
        terms=len({mention.term for mention in mentions}),
    )
    if show_sample:
        for mention in random.Random(SEED).sample(mentions, SAMPLE):
            _show(mention)
        return
    candidates = {(m.document.id, m.start): m.candidates for m in mentions}
    with LABELS.open(encoding="utf-8", newline="") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    right = [row["sense"] in candidates.get((row["pmid"], int(row["start"])), ()) for row in labels]
    report("right sense among the candidates", highlights=len(right), right=sum(right))


def _show(mention: Mention) -> None:
    text = mention.document.text
    before, after = text[: mention.start][-110:], text[mention.end :][:80]
    print(f"{mention.document.id}\t{mention.start}\t{mention.term}\t{before}[{mention.text}]{after}")
    for concept in open_vocabulary().concepts(mention.candidates).values():
        print(f"\t{concept.id}\t{concept.name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--sample" in sys.argv[2:])
