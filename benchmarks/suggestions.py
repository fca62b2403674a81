"""Measure `fused` and `corpus`: `python -m benchmarks.suggestions DATA WORK [PART…]`.

The parts are short, spliced, people, headings, scarce, guard, handicapped and speed. They need the vocabulary
`open` and the background `medline`. WORK keeps the backgrounds and terms that `scripts.fit_weights` builds too.
"""

import random
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import two_senses
from benchmarks.linking import read
from benchmarks.measure import report
from scripts.fit_weights import reading, shapes, splicing, split
from scripts.fit_weights.annotated import choices, is_defined, linked, marked
from scripts.fit_weights.figures import figures
from scripts.fit_weights.handicaps import named_alike
from wsd_desk import formats
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.iterables import grouped
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.method import Fused
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Label
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.about import About, ConceptEntry
from wsd_desk.vocabulary.build.builder import build_from_entries

SETS = "abbreviations", "words", "invented-balanced", "invented-skewed"
EVEN_PMIDS = "medmentions:0 medmentions:2"


def marks(method, labels):
    """Return for each label whether the suggestion is right, and its probability."""
    rankings = method.score([label.mention for label in labels])
    return [
        (ranking.winner in label.concepts, max(ranking.scores.values(), default=0))
        for ranking, label in zip(rankings, labels, strict=True)
    ]


def both(knowledge, labels):
    corpus = Corpus(knowledge)
    for term, mentions in grouped((label.mention.term, label.mention) for label in labels).items():
        corpus.prepare(term, mentions)
    return {"fused": marks(corpus.fused, labels), "corpus": marks(corpus, labels)}


def reported(step, by_method):
    for method, marked_ in by_method.items():
        right, confidence = np.array(marked_).T
        report(step, method=method, **figures(right > 0, confidence))


def starter():
    return Knowledge(open_vocabulary(), open_background())


def full(labels=()):
    excluded = frozenset(label.mention.document.id for label in labels)
    return Knowledge(open_vocabulary("open"), open_background("medline"), excluded)


def gold(name):
    documents = formats.read(DATA / "open-wsd" / name, formats.Report())
    return [Label(answer.mention, answer.decision.concepts) for each in documents for answer in each.answers]


def short():
    """Each text is scored alone, with what a new user has."""
    knowledge = starter()
    for name in ("development", "blind", "demo"):
        labels = two_senses.labels(name, knowledge.vocabulary)
        reported(f"two senses, {name}", {"fused": marks(Fused(knowledge), labels)})


def spliced():
    """Each text joins two real sentences in which annotators gave one term different concepts."""
    for name, knowledge in (("open", full()), ("starter", starter())):
        every = choices(marked(read(DATA, f"{EVEN_PMIDS} bc5cdr-test"), knowledge.vocabulary))
        rng, found = random.Random(0), defaultdict(list)
        for labels in grouped((label.mention.term, label) for label in every).values():
            for pair in splicing.two_sense_texts(labels, 6, rng):
                first, second = ({t.group for t in knowledge.concept(x.concepts[0]).types} for x in pair)
                kind = "words of one semantic group" if first & second else "words of two semantic groups"
                found["short forms" if is_abbreviation(pair[0].mention.text) else kind] += pair
        for kind, labels in sorted(found.items()):
            reported(f"spliced, {name}, {kind}", {"fused": marks(Fused(knowledge), labels)})


def people():
    """A mention is "mixed" if annotators gave its term another of its candidates in the same document."""
    for corpus in (EVEN_PMIDS, "bc5cdr-test"):
        for name, knowledge in (("open", full()), ("starter", starter())):
            every = marked(read(DATA, corpus), knowledge.vocabulary)
            labels = choices(label for label in every if not is_defined(label))
            found = both(knowledge, labels)
            reported(f"{corpus}, {name}", found)
            senses = grouped(((x.mention.document, x.mention.term), x.concepts) for x in labels)
            mixed = [len(set(senses[x.mention.document, x.mention.term])) > 1 for x in labels]
            if any(mixed):
                reported(f"{corpus}, {name}, mixed", {m: np.array(rows)[mixed] for m, rows in found.items()})
            near = linked(every, knowledge.vocabulary, 400)
            for part, defined in (("defined short forms", True), ("near matches", False)):
                some = [label for label in near if is_defined(label) == defined]
                reported(f"{corpus}, {name}, {part}", {"fused": marks(Fused(knowledge), some)})


def headings():
    """These terms stand in for MSH WSD. No weight was fitted on them, and the background lacks their citations."""
    knowledge = Knowledge(open_vocabulary("open"), split.backgrounds(DATA, WORK)[0])
    stand_in(knowledge, filter(split.is_stand_in, reading.rule_terms(DATA, WORK)))


def scarce():
    """These are harder: there are five times as many citations to label as the background has."""
    knowledge = Knowledge(open_vocabulary("open"), split.scarce_background(DATA, WORK))
    stand_in(knowledge, filter(split.is_stand_in, reading.scarce_terms(DATA, WORK)))


def stand_in(knowledge, terms):
    found, rng = defaultdict(lambda: defaultdict(list)), np.random.default_rng(0)
    for term in terms:
        senses = np.array([term.candidates.index(label.concepts[0]) for label in term.labels])
        counts, known = np.bincount(senses, minlength=len(term.candidates)), named_alike(knowledge, term)
        parts = [("balanced", shapes.even(senses, rng))] * int(counts.min() >= 15)
        parts += [("thinned", shapes.thinned(senses, rng, common)) for common in np.flatnonzero(counts >= 45)]
        for shape, rows in parts:
            for method, more in both(known, [term.labels[row] for row in rows]).items():
                for kind in (term.kind, "all"):
                    found[shape, kind][method] += more
    for (shape, kind), by_method in sorted(found.items()):
        reported(f"{shape}, {kind}", by_method)


def guard():
    for name in SETS:
        labels = gold(name)
        reported(name, both(full(labels), labels))


def handicapped():
    rng, vocabulary = random.Random(0), open_vocabulary("open")
    kept = 0.13 / np.mean([bool(concept.definitions) for concept in vocabulary])
    entries = (
        ConceptEntry(
            concept if rng.random() < kept else replace(concept, definitions=()),
            tuple(vocabulary.related(concept.id)),
        )
        for concept in vocabulary
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        build_from_entries(entries, path := Path(scratch, "thin.vocabulary"), About("thin"))
        for step, knowledge in {
            "13% defined": replace(full(), vocabulary=Vocabulary(path)),
            "starter background": replace(full(), background=open_background()),
        }.items():
            for name in SETS:
                reported(f"{name}, {step}", {"fused": marks(Fused(knowledge), gold(name))})


def speed():
    """Score the starter's mentions in 400 abstracts twice. The second time, their profiles are in the cache."""
    knowledge = starter()
    finder = TermFinder(knowledge.vocabulary)
    mentions = [
        mention for each in read(DATA, EVEN_PMIDS)[:400] for mention in finder.mentions(each.document)
    ]
    for run in ("first", "second"):
        started = time.process_time()
        Fused(replace(knowledge)).score([mention for mention in mentions if len(mention.candidates) > 1])
        report(f"speed, {run}", mentions=len(mentions), cpu_s=round(time.process_time() - started, 2))


if __name__ == "__main__":
    DATA, WORK = map(Path, sys.argv[1:3])
    for part in (short, spliced, people, headings, scarce, guard, handicapped, speed):
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part()
