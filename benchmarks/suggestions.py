"""`fused`, `corpus` and `learned` on open-wsd: `python -m benchmarks.suggestions DATA [PART…]`.

The parts are accuracy, handicapped, few, audit, active and speed. They need the vocabulary `open` and the
background `medline`.
"""

import heapq
import random
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import percentile_ms, report
from scripts.fit_weights.annotated import annotated
from wsd_desk import formats
from wsd_desk.desk import evaluating
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.papers import gold_set
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.evaluation.evaluator import evaluate
from wsd_desk.evaluation.gold import assign_folds
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.methods.fused.learned.method import Learned
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Answer, Decision, Document, Label
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.about import About, ConceptEntry
from wsd_desk.vocabulary.build.builder import build_from_entries

SETS = "abbreviations", "words", "invented-balanced", "invented-skewed"
METHODS = ["fused", "corpus", "learned"]
SEEDS = range(10)


def gold(name):
    return [
        answer for read in formats.read(DATA / "open-wsd" / name, formats.Report()) for answer in read.answers
    ]


def prepared(name):
    """Each term of a set with its labels, and a `learned` that has seen its mentions."""
    terms, knowledge = defaultdict(list), Knowledge(VOCABULARY, BACKGROUND)
    for answer in gold(name):
        terms[answer.mention.term].append(Label(answer.mention, answer.decision.concepts))
    for term, labels in terms.items():
        learned = Learned(knowledge)
        learned.prepare(term, [label.mention for label in labels])
        yield term, labels, learned


def rights(method, labels):
    rankings = method.score([label.mention for label in labels])
    return [ranking.winner in label.concepts for ranking, label in zip(rankings, labels, strict=True)]


def reported(step, evaluation):
    for method, figures in compute_metrics(evaluation).methods.items():
        accuracy, error = round(figures.accuracy, 3), round(figures.calibration_error, 3)
        report(step, method=method, accuracy=accuracy, calibration_error=error)


def accuracy():
    for name in SETS:
        with gold_set(DATA / "open-wsd" / name, "open", "medline") as (desk, _):
            reported(name, evaluating.evaluate(desk, METHODS))
    terms = annotated([DATA / "corpora/bc5cdr-test.pubtator.gz"], VOCABULARY, set(), set())
    answers = [Answer(x.mention, Decision("any", x.concepts)) for term in terms for x in term.labels]
    reported(f"bc5cdr-test, {len(answers)} mentions", evaluate(answers, METHODS, VOCABULARY, BACKGROUND))


def handicapped():
    rng = random.Random(0)
    kept = 0.13 / np.mean([bool(concept.definitions) for concept in VOCABULARY])
    entries = (
        ConceptEntry(
            concept if rng.random() < kept else replace(concept, definitions=()),
            tuple(VOCABULARY.related(concept.id)),
        )
        for concept in VOCABULARY
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        build_from_entries(entries, path := Path(scratch, "thin.vocabulary"), About("thin"))
        for name in SETS:
            reported(f"{name}, 13% defined", evaluate(gold(name), ["fused"], Vocabulary(path), BACKGROUND))
            reported(
                f"{name}, starter background", evaluate(gold(name), ["fused"], VOCABULARY, open_background())
            )


def few():
    """With so many labels a term, at most four fifths of it: `learned` and `fused` on the term's other mentions."""
    for name in SETS:
        marks = defaultdict(list)
        for term, labels, learned in prepared(name):
            alone = np.array(rights(learned.corpus.fused, labels))
            for seed in SEEDS:
                order = np.random.default_rng([seed, len(labels)]).permutation(len(labels))
                for count in (0, 1, 2, 4, 8, 16, 32):
                    known = order[: min(count, len(labels) * 4 // 5)]
                    seen = {labels[row].mention.document.id for row in known}
                    rest = [row for row in order if labels[row].mention.document.id not in seen]
                    learned.fit(term, [labels[row] for row in known])
                    for row, ranking in zip(
                        rest, learned.score([labels[row].mention for row in rest]), strict=True
                    ):
                        marks[count].append(
                            (ranking.winner in labels[row].concepts, alone[row], max(ranking.scores.values()))
                        )
        for count, rows in marks.items():
            right, alone, confidence = np.array(rows).T
            error = np.abs(
                np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
            ).sum() / len(rows)
            gain = round(100 * (right - alone).mean(), 2)
            report(name, labels_a_term=count, points_over_fused=gain, calibration_error=round(error, 3))


def audit():
    """One label in twenty is made wrong."""
    for name in SETS:
        listed = defaultdict(list)
        for term, labels, learned in prepared(name):
            for seed in SEEDS:
                rng = random.Random(f"{term} {seed}")
                planted = {label.mention: label for label in labels if rng.random() < 0.05}
                for mention, label in planted.items():
                    wrong = sorted(set(mention.candidates) - set(label.concepts))
                    planted[mention] = Label(mention, (rng.choice(wrong),))
                given = [planted.get(label.mention, label) for label in labels]
                learned.fit(term, given)
                for label, ranking in zip(given, learned.score([x.mention for x in given]), strict=True):
                    listed[seed].append((ranking.scores[label.concepts[0]], label.mention in planted))
        found = [[wrong for _, wrong in sorted(rows)] for rows in listed.values()]
        report(name, found_in_top_tenth=round(np.mean([sum(w[: len(w) // 10]) / sum(w) for w in found]), 3))


def active():
    """Half of each term may be labelled, one mention at a time, and errors are counted in the other half."""
    for name in SETS:
        runs = defaultdict(list)
        for term, labels, learned in prepared(name):
            for seed in SEEDS:
                folds = assign_folds(labels, 2, seed)
                pool, test = ([x for x, f in zip(labels, folds, strict=True) if f == half] for half in (0, 1))
                for order in ("active", "random"):
                    rng = random.Random(f"{term} {seed}") if order == "random" else None
                    runs[order, seed].append(_steps(learned, term, pool, test, rng))
        needed = {}
        for order in ("active", "random"):
            curves = [
                np.cumsum([0, *(gain for _, gain in _interleaved(runs[order, seed]))]) for seed in SEEDS
            ]
            removed = np.mean([np.pad(c, (0, max(map(len, curves)) - len(c)), "edge") for c in curves], 0)
            needed[order] = int(np.argmax(removed >= removed[-1] / 2)) if removed[-1] > 0 else None
        report(name, labels=len(removed) - 1, errors_removed_by_all=round(removed[-1], 1), **needed)


def _steps(learned, term, pool, test, rng):
    """For each label in turn: its priority among all terms, and how many errors it removes."""
    random_keys = sorted(rng.random() for _ in pool) if rng else []
    pool, known, steps = rng.sample(pool, len(pool)) if rng else list(pool), [], []
    learned.fit(term, known)
    before = sum(rights(learned, test))
    while pool:
        margins = (
            [random_keys[len(known)]] if rng else [r.margin for r in learned.score([x.mention for x in pool])]
        )
        known.append(pool.pop(int(np.argmin(margins))))
        learned.fit(term, known)
        after = sum(rights(learned, test))
        steps.append((min(margins), after - before))
        before = after
    return steps


def _interleaved(terms):
    """Always the term whose next step has the lowest priority."""
    return heapq.merge(*terms, key=lambda step: step[0])


def speed():
    """From a decision to new rankings for a term's open mentions, in CPU time."""
    originals = [Label(a.mention, a.decision.concepts) for a in gold("invented-balanced")]
    first = originals[0].mention

    def copy(number):
        label = originals[number % len(originals)]
        document = Document(f"{label.mention.document.text} {number}")
        mention = replace(label.mention, document=document, term=first.term, candidates=first.candidates)
        return Label(mention, (first.candidates[label.mention.candidates.index(label.concepts[0])],))

    for size, open_ in ((20, 200), (200, 1000), (3000, 1000), (10_000, 200), (200, 10_000)):
        labels = [copy(number) for number in range(size + 20 + open_)]
        mentions = [label.mention for label in labels[-open_:]]
        learned, seconds = Learned(Knowledge(VOCABULARY, BACKGROUND)), []
        learned.prepare(first.term, mentions[:300])
        for count in range(size, size + 21):
            started = time.process_time()
            learned.fit(first.term, labels[:count])
            learned.score(mentions)
            seconds.append(time.process_time() - started)
        report(
            "re-ranking",
            labels=size,
            open=open_,
            first_cpu_s=round(seconds[0], 2),
            cpu_p95_ms=percentile_ms(seconds[1:], 0.94),
        )


if __name__ == "__main__":
    DATA, VOCABULARY, BACKGROUND = Path(sys.argv[1]), open_vocabulary("open"), open_background("medline")
    for part in (accuracy, handicapped, few, audit, active, speed):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
