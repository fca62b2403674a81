"""The papers' methods on the four open-wsd sets, and their speed: `python -m benchmarks.methods DATA`.

Needs the vocabulary `open` and the background `medline`.
"""

import sys
import time
from pathlib import Path

from benchmarks.measure import percentile_ms, report
from wsd_desk.desk.evaluating import evaluate
from wsd_desk.desk.papers import gold_set
from wsd_desk.desk.ranker import Ranker
from wsd_desk.methods import registry

SETS = "abbreviations", "words", "invented-balanced", "invented-skewed"
PAPERS = [
    *(
        name
        for name in (*registry.LABEL_FREE, *registry.LEARNING)
        if name not in ("fused", "corpus", "learned")
    ),
    "mrd:term=no",
    "svm:features=unigrams+embeddings",
]


def cpu_of(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def evidence(desk):
    """As in the window, the mention has been ranked before a cell is selected."""
    ranker, mentions = Ranker(desk), [answer.mention for answer in desk.gold()][::40]
    for spec in (*registry.LABEL_FREE, *registry.LEARNING):
        ranker.rank(mentions, spec)
        seconds = [cpu_of(ranker.explain, mention, mention.candidates[0], spec) for mention in mentions]
        report(
            "evidence", method=spec, cpu_p95_ms=percentile_ms(seconds), worst_cpu_ms=percentile_ms(seconds, 1)
        )


def main(data):
    for name in SETS:
        with gold_set(data / "open-wsd" / name, "open", "medline") as (desk, _):
            results = evaluate(desk, PAPERS)
            for spec in PAPERS:
                cpu_ms = round(1000 * float(results.outcomes[spec]["seconds"].mean()), 2)
                report(name, method=spec, accuracy=round(results.accuracy(spec), 3), cpu_ms_a_mention=cpu_ms)
            if name == "words":
                evidence(desk)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
