"""How quick `ppr`'s local push is on a full-size vocabulary, and how often it picks the exact winner.

    python -m benchmarks.pagerank DATA VOCABULARY [ABSTRACTS]

An exact solution takes a second or more on such a graph. So that one serves ten terms of an abstract, the
comparison blanks those ten out of its text; the timings are of whole abstracts.
"""

import random
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array

from benchmarks.measure import percentile_ms, report
from wsd_desk import formats
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.ppr.walks import solve, system
from wsd_desk.records import Document, Mention

TERMS, TOGETHER = 10, 16


def blanked(vocabulary, document, rng):
    """A mention of each of some terms, in a copy of the text in which those terms are digits."""
    by_term = {mention.term: mention for mention in TermFinder(vocabulary).mentions(document)}
    chosen = rng.sample(sorted(by_term), min(TERMS, len(by_term)))
    text = list(document.text)
    for match in vocabulary.find(document.text):
        if match.term in chosen:
            text[match.start : match.end] = "0" * (match.end - match.start)
    copy = Document("".join(text))
    return [Mention(copy, by_term[term].spans, term, by_term[term].candidates) for term in chosen]


def exact_winners(method, cases):
    graph, damping = method.knowledge.vocabulary.graph(), method.settings.damping
    matrix, degrees = system(graph, damping), np.maximum(graph.degrees, 1)
    for first in range(0, len(cases), TOGETHER):
        batch = cases[first : first + TOGETHER]
        contexts = [method.inner.context(mentions[0].document) for mentions in batch]
        nodes = np.concatenate([context.nodes for context in contexts])
        columns = np.repeat(range(len(batch)), [len(context.nodes) for context in contexts])
        weights = np.concatenate([context.weights for context in contexts])
        ends = coo_array((weights, (nodes, columns)), (len(graph), len(batch)), np.float32)
        for mentions, solved in zip(batch, solve(matrix, ends.toarray(), damping), strict=True):
            for mention in mentions:
                nodes = method.knowledge.vocabulary.numbering.nodes(mention.candidates)
                yield mention.candidates[np.argmax(solved[nodes] * degrees[nodes])]


def timings(method, documents):
    vocabulary, wall, cpu, why, counts = method.knowledge.vocabulary, [], [], [], []
    for document in documents:
        mentions = TermFinder(vocabulary).mentions(document)
        started = time.perf_counter(), time.process_time()
        rankings = method.score(mentions)
        wall.append(time.perf_counter() - started[0])
        cpu.append(time.process_time() - started[1])
        counts.append(len(mentions))
        if rankings and rankings[0].winner:
            explaining = time.process_time()
            method.explain(mentions[0], rankings[0].winner)
            why.append(time.process_time() - explaining)
    report(
        "ppr on one abstract",
        mentions=round(np.mean(counts), 1),
        wall_p95_ms=percentile_ms(wall),
        cpu_p50_ms=percentile_ms(cpu, 0.5),
        cpu_p95_ms=percentile_ms(cpu),
        evidence_cpu_p95_ms=percentile_ms(why),
    )


def main(data, name, count=128):
    vocabulary, rng = open_vocabulary(name), random.Random(0)
    method = registry.create("ppr:solver=push", Knowledge(vocabulary, open_background()))
    read = formats.read(Path(data) / "corpora" / "bc5cdr-test.pubtator.gz", formats.Report())
    documents = [each.document for each in islice(read, int(count))]
    timings(method, documents)
    cases = [mentions for document in documents if (mentions := blanked(vocabulary, document, rng))]
    pushed = [ranking for mentions in cases for ranking in method.score(mentions)]
    same = [
        exact in r.winners for exact, r in zip(exact_winners(method, cases), pushed, strict=True) if r.scores
    ]
    report("push picks the exact winner", mentions=len(same), share=round(float(np.mean(same)), 4))


if __name__ == "__main__":
    main(*sys.argv[1:])
