"""Importing, opening, finding terms and searching, with open-rrf and with a release of the UMLS's size.

    python -m benchmarks.vocabulary DATA [RELEASE.zip]

The release is generated if the file is not there (2.3 GB). The vocabularies `open` and `full` are imported
into the data folder, so set WSD_DESK_HOME. Other benchmarks use them.
"""

import random
import sys
import time
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.measure import WSD_DESK, percentile_ms, report, timed, timed_command
from wsd_desk import formats
from wsd_desk.desk.suggesting import Suggester
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.linking.scope import TermFinder
from wsd_desk.paths import home
from wsd_desk.vocabulary.stats import in_vocabulary

DEFAULT_METHODS = [
    "corpus",
    "mrd",
    "ppr",
    "aec",
    "jdi",
]  # the grid's; `learned` is `corpus` until it has labels


def imported(source, name):
    command = [*WSD_DESK, "vocabulary", "import", source, "--name", name, "--overwrite"]
    timed_command("import", command, vocabulary=name)


def queries(vocabulary, count):
    """Every key press of some names, then each name reversed and with a typo, and its id."""
    rng = random.Random(0)
    for node in rng.sample(range(len(vocabulary.numbering)), count):
        concept = vocabulary.concept_at(node)
        name = rng.choice(concept.names).text[:40]
        slip = rng.randrange(len(name))
        yield from (name[:end] for end in range(1, len(name) + 1))
        yield from (" ".join(reversed(name.split())), name[:slip] + name[slip + 1 :], concept.id)


def latencies(step, work, items, **figures):
    walls, cpus = [], []
    for item in items:
        wall, cpu = time.perf_counter(), time.process_time()
        work(item)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    mean = round(1000 * sum(cpus) / len(cpus), 3)
    report(step, **figures, p95_ms=percentile_ms(walls), p95_cpu_ms=percentile_ms(cpus), mean_cpu_ms=mean)


def in_use(data, name):
    sample = formats.read(data / "medline" / "sample06.xml.gz", formats.Report())
    documents = list(islice((a.document for a in sample if len(a.document.text) > 600), 3000))
    with timed("open", vocabulary=name) as figures:
        vocabulary = open_vocabulary(name)
        figures |= {"concepts": vocabulary.info.concepts, "mb": vocabulary.path.stat().st_size // 10**6}
    latencies(
        "split into words and find terms", vocabulary.find, [d.text for d in documents], vocabulary=name
    )
    found = sum(len(match.concepts) > 1 for d in documents[:500] for match in vocabulary.find(d.text))
    shown = sum(map(len, map(TermFinder(vocabulary).mentions, documents[:500])))
    report("terms an abstract", vocabulary=name, ambiguous=found / 500, highlighted=shown / 500)
    latencies("search", vocabulary.search, list(queries(vocabulary, 60)), vocabulary=name)
    spans = [" ".join(d.text.split()[n : n + 1 + n % 4]) for d in documents[:100] for n in range(20, 30)]
    latencies("nearest names", vocabulary.near, spans, vocabulary=name)
    suggester = Suggester(DEFAULT_METHODS, name)
    list(suggester.documents(documents[-2:]))
    unseen = [[document] for document in documents[1000:1040]]
    latencies("unseen abstract", lambda one: list(suggester.documents(one)), unseen, vocabulary=name)
    report("memory in use", vocabulary=name, mib=psutil.Process().memory_info().rss >> 20)
    with timed("ambiguity statistics", vocabulary=name) as figures:
        ambiguity = in_vocabulary(vocabulary)
        figures |= {"ambiguous": ambiguity.ambiguous, "most_senses": ambiguity.terms[0].senses}
    abstract = home("benchmarks") / "abstract.txt"
    abstract.write_text(documents[-1].text, encoding="utf-8")
    timed_command("cold suggest", [*WSD_DESK, "suggest", abstract, "--vocabulary", name], vocabulary=name)


def main(data, release=None):
    imported(data / "open-rrf", "open")
    in_use(data, "open")
    if release:
        if not release.exists():
            timed_command("generate", [sys.executable, "-m", "benchmarks.release_generator", data, release])
        imported(release, "full")
        in_use(data, "full")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
