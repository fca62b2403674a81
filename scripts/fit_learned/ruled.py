"""These settings use the terms that `fused` is fitted on, whose labels follow from a rule.

Their senses are far apart, so they teach when the context is to be trusted against counts.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scripts.fit_learned.examples import Example, cases, observed
from scripts.fit_weights.split import is_stand_in
from scripts.fit_weights.terms import TrainingTerm
from wsd_desk.background import Background
from wsd_desk.iterables import grouped
from wsd_desk.linking.reference import Reference
from wsd_desk.methods.fused.learned.signals import Signals
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import ConceptId, GoldDocument, Label
from wsd_desk.vocabulary import Vocabulary

TERMS = {
    "initials": 50,
    "related": 60,
    "words": 40,
    "balanced": 22,
    "skewed": 18,
    "abbreviations": 40,
    "mixed": 25,
}
"""So many terms of each kind are drawn."""
_MAX_LABELS = 140
_ASKED = 16  # mentions, for each number of labels


def ruled(
    terms: Sequence[TrainingTerm],
    vocabulary: Vocabulary,
    backgrounds: tuple[Background, Background],
    reference: Reference,
) -> Iterator[Example]:
    """Read each term with several numbers of labels. Some get a handicap, and some a reference of their own."""
    rng, concepts = random.Random(0), sorted({concept for term in terms for concept in term.candidates})
    drawn = []
    for kind, count in TERMS.items():
        own = [
            term for term in terms if term.kind == kind and len(term.labels) >= 8 and not is_stand_in(term)
        ]
        keyed = sorted(own, key=lambda term: rng.expovariate(1) / len(term.labels))  # large ones are rare
        drawn += keyed[:count]
    taught, others = [], []
    for term in drawn:
        labels = _handicapped(rng.sample(term.labels, min(len(term.labels), _MAX_LABELS)), concepts, rng)
        if rng.random() < 0.3:
            theirs, labels = labels[: len(labels) // 4], labels[len(labels) // 4 :]
            others += _thinned(theirs, rng) if rng.random() < 0.5 else theirs
        taught.append((term.kind, labels))
    documents = grouped((label.mention.document, label) for label in others)
    references = reference, Reference.of((GoldDocument(d, tuple(x)) for d, x in documents.items()), "others")
    readers = [Signals(Knowledge(vocabulary, background), references) for background in backgrounds]
    for kind, labels in taught:
        signals = readers[rng.random() < 0.2]
        for shape, shaped in _shapes(labels, rng):
            yield from _taught(f"{kind}{shape}", signals, shaped, rng)


def _handicapped(labels: list[Label], concepts: Sequence[ConceptId], rng: random.Random) -> list[Label]:
    """Sometimes the vocabulary lacks one sense or all of them, or a right sense is not on offer."""
    senses, draw = labels[0].mention.candidates, rng.random()
    if draw > 0.25:
        return labels
    missing = draw < 0.1
    changed = senses if draw > 0.19 else [rng.choice(senses)]
    new = {sense: rng.choice(concepts) if missing else f"LOCAL:{sense}" for sense in changed}

    def renamed(ids: Sequence[ConceptId]) -> tuple[ConceptId, ...]:
        return tuple(dict.fromkeys(new.get(id_, id_) for id_ in ids))

    return [
        Label(replace(x.mention, candidates=renamed(senses)), x.concepts if missing else renamed(x.concepts))
        for x in labels
    ]


def _thinned(labels: Sequence[Label], rng: random.Random) -> list[Label]:
    """Make all senses but one rare."""
    common, share = rng.choice(labels).concepts, rng.choice([0, 0.06, 0.11, 0.11, 0.25])
    return [label for label in labels if label.concepts == common or rng.random() < share]


def _shapes(labels: list[Label], rng: random.Random) -> Iterator[tuple[str, list[Label]]]:
    yield "", labels
    counts = Counter(label.concepts for label in labels)
    least = min(counts.values())
    if len(counts) > 1 and 5 <= least < 0.7 * max(counts.values()):
        even = [x for own in grouped((x.concepts, x) for x in labels).values() for x in own[:least]]
        yield ", even", even
    elif len(labels) >= 40 and len(thinned := _thinned(labels, rng)) >= 8:
        yield ", thinned", thinned


def _taught(setting: str, signals: Signals, labels: list[Label], rng: random.Random) -> Iterator[Example]:
    term = labels[0].mention.term
    signals.prepare(term, [label.mention for label in labels] if rng.random() < 0.85 else [])
    documents = list(grouped((label.mention.document.id, label) for label in labels).values())
    size = len(documents)
    few = 0, *(int(size ** (rng.random() * 0.9)) for _ in range(2))
    for count in few:
        rng.shuffle(documents)
        signals.fit(term, [label for own in documents[:count] for label in own])
        asked = [x for own in documents[count:] for x in own][:_ASKED]
        yield from observed(signals, cases(f"{setting}, few", signals, asked))
    rng.shuffle(documents)
    for fold in range(3):
        signals.fit(term, [label for n, own in enumerate(documents) if n % 5 != fold for label in own])
        yield from observed(signals, cases(setting, signals, [x for own in documents[fold::5] for x in own]))
