"""Measure `learned`: `python -m benchmarks.learning DATA WORK [PART…]`.

The parts are those in `PARTS`. They need the vocabulary `open` and the background `medline`. The documents that
a part tests on are left out of the reference gold. WORK is the folder that `scripts.fit_weights` keeps.
"""

import gc
import heapq
import random
import re
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import linking
from benchmarks.measure import percentile_ms, report, timed
from scripts.fit_weights import reading, shapes, split
from scripts.fit_weights.handicaps import named_alike
from wsd_desk import formats
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.evaluation.evaluator import evaluate
from wsd_desk.evaluation.gold import assign_folds
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.iterables import chunks, grouped
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods import registry
from wsd_desk.methods.fused.learned.method import Learned
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Answer, Caveat, Decision, Document, GoldDocument, Label

SETS = "abbreviations", "words", "invented-balanced", "invented-skewed"
SEEDS = range(3)


def halves(row):
    """The gold that a row of the linking benchmark learns from, and that which it is tested on."""
    return (linking.as_gold(linking.read(DATA, names), VOCABULARY) for names in linking.ROWS[row][0])


def labels_in(documents):
    return [label for each in documents for label in each.labels]


def taught(spec, knowledge, labels):
    method = registry.create(spec, knowledge)
    for term, own in grouped((label.mention.term, label) for label in labels).items():
        method.fit(term, own)
    return method


def string_of(label):
    """A string is its words. Only a short one in capitals keeps its case."""
    words = re.findall(r"[^\W_]+", label.mention.text)
    return " ".join(word if word.isupper() and len(word) < 7 else word.lower() for word in words)


def senses_of(labels):
    """Count the senses of the strings that have several."""
    found = grouped((string_of(label), label.concepts[0]) for label in labels if label.concepts)
    return {string: Counter(concepts) for string, concepts in found.items() if len(set(concepts)) > 1}


def listed(labels, senses):
    """Keep the labels that name one of their string's senses, which become their candidates."""
    return [
        Label(replace(label.mention, term=string, candidates=tuple(senses[string])), label.concepts)
        for label in labels
        if label.concepts[0] in senses.get(string := string_of(label), ())
    ]


def _error(chances, right):
    gaps = np.bincount(np.minimum(chances * 10, 9).astype(int), chances - right)
    return round(float(np.abs(gaps).sum() / len(right)), 3)


def _share(marks):
    return round(float(np.mean(marks)), 4) if len(marks) else None


def senses():
    """MedMentions' strings with several senses in the odd PMIDs, which are the labels, tested on the even ones."""
    train, test = halves("medmentions")
    counts = senses_of(labels_in(train))
    known, asked = (listed(labels_in(documents), counts) for documents in (train, test))
    knowledge = Knowledge(VOCABULARY, BACKGROUND, references=())
    rankings = {
        spec: taught(spec, knowledge, known).score([x.mention for x in asked]) for spec in ("mfs", "learned")
    }
    credit = {
        spec: np.array(
            [(x.concepts[0] in r.winners) / len(r.winners) for x, r in zip(asked, own, strict=True)]
        )
        for spec, own in rankings.items()
    }
    sizes = np.array([counts[label.mention.term].total() for label in asked])
    for low, high in (2, 4), (5, 9), (10, 29), (30, 9999), (2, 9999):
        rows = (low <= sizes) & (sizes <= high)
        figures = {spec: _share(own[rows]) for spec, own in credit.items()}
        report("senses", labels=f"{low} to {high}", mentions=int(rows.sum()), **figures)
    chances = np.array([max(ranking.scores.values()) for ranking in rankings["learned"]])
    right = credit["learned"]
    report(
        "senses", calibration_error=_error(chances, right), wrong_above_95=_share(1 - right[chances > 0.95])
    )


def folds():
    """The same kind of strings within the even PMIDs, by `evaluate`. The odd ones are the reference gold."""
    _, test = halves("medmentions")
    labels = listed(labels_in(test), senses_of(labels_in(test)))
    answers = [Answer(label.mention, Decision("any", label.concepts)) for label in labels]
    evaluation = evaluate(answers, ["mfs", "learned:reference=no", "learned"], VOCABULARY, BACKGROUND)
    for spec, figures in compute_metrics(evaluation).methods.items():
        accuracy, error = round(figures.accuracy, 4), round(figures.calibration_error, 3)
        report("folds", method=spec, mentions=len(answers), accuracy=accuracy, calibration_error=error)


def spans():
    """Any span with the linker's candidates, as `annotate --keep-spans` ranks them."""
    for row in linking.ROWS:
        train, test = halves(row)
        excluded = frozenset(each.document.id for each in test)
        knowledge = Knowledge(VOCABULARY, BACKGROUND, excluded, lexicon=GoldLexicon(train))
        learned, finder = taught("learned", knowledge, labels_in(train)), TermFinder(VOCABULARY)
        labels, firsts, rankings, seconds = labels_in(test), [], [], 0.0
        with timed(row) as figures:
            for some in chunks(labels, 2000):
                found = [finder.mention_at(x.mention.document, x.mention.spans[0]) for x in some]
                offers = [tuple(c.concept for c in own) for own in knowledge.linker.propose(found)]
                firsts += [offer[:1] for offer in offers]
                seconds -= time.process_time()
                rankings += learned.score(
                    [replace(m, candidates=c) for m, c in zip(found, offers, strict=True)]
                )
                seconds += time.process_time()
            figures |= {"ranking_cpu_s": round(seconds, 1)} | _linked(train, test, firsts, rankings)


def _linked(train, test, firsts, rankings):
    labels, counts = labels_in(test), senses_of(labels_in(train))
    counting = set(linking.counted(test, train, VOCABULARY))
    counted = np.array([label in counting for label in labels])
    right, offered, warned, linker, chances, several, commonest = np.array(
        [
            (
                ranking.winner in label.concepts,
                not ranking.scores.keys().isdisjoint(label.concepts),
                Caveat.NONE_FITS in ranking.caveats or not ranking.scores,
                first == label.concepts,
                max(map(ranking.chance, ranking.scores), default=0),
                any(concept in counts.get(string_of(label), ()) for concept in label.concepts),
                any(
                    (c,) == label.concepts for c, _ in counts.get(string_of(label), Counter()).most_common(1)
                ),
            )
            for label, first, ranking in zip(labels, firsts, rankings, strict=True)
        ]
    ).T
    return {
        "linker": _share(linker[counted]),
        "learned": _share(right[counted]),
        "senses_mfs": _share(commonest[several > 0]),
        "senses_learned": _share(right[several > 0]),
        "senses_mentions": int(several.sum()),
        "calibration_error": _error(chances, right),
        "above_95": _share(chances > 0.95),
        "wrong_above_95": _share(1 - right[chances > 0.95]),
        "not_on_offer": int((offered == 0).sum()),
        "caught": _share(warned[offered == 0]),
        "false_alarms": _share(warned[offered > 0]),
    }


def small():
    """Projects of a few training documents, drawn three times: the test set's spans whose string they have labelled."""
    linker, finder = Linker(VOCABULARY), TermFinder(VOCABULARY)
    for row, tested in ("bc5cdr", 500), ("ncbi", 100), ("medmentions", 40):
        train, test = halves(row)
        known = Knowledge(VOCABULARY, BACKGROUND, frozenset(each.document.id for each in test))
        for size in 20, 100:
            marks = defaultdict(list)
            for seed in SEEDS:
                project = random.Random(seed).sample(train, size)
                knowledge = known.with_linker(linker.with_lexicon(GoldLexicon(project)))
                terms = {label.mention.term for label in labels_in(project)}
                seen = [x for x in labels_in(test[:tested]) if x.mention.term in terms]
                found = [finder.mention_at(x.mention.document, x.mention.spans[0]) for x in seen]
                asked = [
                    Label(replace(mention, candidates=tuple(each.concept for each in offer)), x.concepts)
                    for x, mention, offer in zip(seen, found, knowledge.linker.propose(found), strict=True)
                ]
                for spec in "mfs", "learned":
                    rankings = taught(spec, knowledge, labels_in(project)).score([x.mention for x in asked])
                    marks[spec] += [
                        _first(ranking, x.mention) in x.concepts
                        for ranking, x in zip(rankings, asked, strict=True)
                    ]
            figures = {spec: _share(own) for spec, own in marks.items()}
            report(row, documents=size, mentions=len(marks["mfs"]), **figures)


def _first(ranking, mention):
    """As in `annotate`, the linker's order breaks a tie."""
    return max(mention.candidates, key=lambda concept: ranking.scores.get(concept, 0), default=None)


def headings():
    """The stand-in for MSH WSD in `benchmarks.suggestions`, by five folds. No weight was fitted on its terms."""
    knowledge, rng = Knowledge(VOCABULARY, split.backgrounds(DATA, WORK)[0]), np.random.default_rng(0)
    marks = defaultdict(lambda: defaultdict(list))
    for term in filter(split.is_stand_in, reading.rule_terms(DATA, WORK)):
        senses = np.array([term.candidates.index(label.concepts[0]) for label in term.labels])
        counts = np.bincount(senses, minlength=len(term.candidates))
        parts = [("balanced", shapes.even(senses, rng))] * int(counts.min() >= 15)
        parts += [("thinned", shapes.thinned(senses, rng, common)) for common in np.flatnonzero(counts >= 45)]
        for shape, rows in parts:
            labels, learned = [term.labels[row] for row in rows], Learned(named_alike(knowledge, term))
            learned.prepare(term.text, [label.mention for label in labels])
            marks[shape]["corpus"] += rights(learned.signals.corpus, labels)
            folds = grouped(zip(assign_folds(labels, 5, 0), labels, strict=True))
            for fold, own in folds.items():
                learned.fit(term.text, [x for other, rest in folds.items() if other != fold for x in rest])
                marks[shape]["learned"] += rights(learned, own)
    for shape, found in marks.items():
        report(shape, mentions=len(found["corpus"]), **{spec: _share(own) for spec, own in found.items()})


def guard():
    """open-wsd, by five folds."""
    for name in SETS:
        figures = compute_metrics(evaluate(gold(name), ["corpus", "learned"], VOCABULARY, BACKGROUND)).methods
        error = round(figures["learned"].calibration_error, 3)
        report(
            name, **{spec: round(each.accuracy, 4) for spec, each in figures.items()}, calibration_error=error
        )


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


def few():
    """With so many labels a term, at most four fifths of it: `learned` and `fused` on the term's other mentions."""
    for name in SETS:
        marks = defaultdict(list)
        for term, labels, learned in prepared(name):
            alone = np.array(rights(learned.signals.corpus.fused, labels))
            for seed in SEEDS:
                order = np.random.default_rng([seed, len(labels)]).permutation(len(labels))
                for count in (0, 1, 4, 16):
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
            gain = round(100 * (right - alone).mean(), 2)
            report(
                name, labels_a_term=count, points_over_fused=gain, calibration_error=_error(confidence, right)
            )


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
        documents = [GoldDocument(label.mention.document, (label,)) for label in labels]
        lexicon, seconds = GoldLexicon(documents[:size]), []
        learned = registry.create("learned", Knowledge(VOCABULARY, BACKGROUND, lexicon=lexicon))
        learned.prepare(first.term, mentions[:300])
        gc.collect()
        gc.disable()  # as in the window, which collects on a timer
        for count in range(size, size + 21):
            started = time.process_time()
            lexicon.update(documents[count - 1])
            learned.fit(first.term, labels[:count])
            learned.score(mentions)
            seconds.append(time.process_time() - started)
        gc.enable()
        report(
            "re-ranking",
            labels=size,
            open=open_,
            first_cpu_s=round(seconds[0], 2),
            cpu_median_ms=percentile_ms(seconds[1:], 0.5),
            cpu_p95_ms=percentile_ms(seconds[1:], 0.94),
        )


PARTS = senses, folds, spans, small, headings, guard, few, audit, active, speed

if __name__ == "__main__":
    DATA, WORK = map(Path, sys.argv[1:3])
    VOCABULARY, BACKGROUND = open_vocabulary("open"), open_background("medline")
    for part in PARTS:
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part()
