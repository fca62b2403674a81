"""This module makes the same terms with less to go on: rare senses, thin vocabularies, no index, no right candidate."""

import random
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scripts.fit_weights.terms import TrainingTerm
from wsd_desk.background import Background, WordCounts
from wsd_desk.methods.fused.corpus.self_training import MentionVectors, vectors
from wsd_desk.methods.fused.examples import aggregates, examples
from wsd_desk.methods.fused.features import PassageFeatures
from wsd_desk.methods.fused.lexicon import sense_lexicon
from wsd_desk.methods.fused.passages import Passage, bounds
from wsd_desk.methods.fused.profiles import profile
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Concept, ConceptId, Name

HANDICAPS = ("plain", "rare", "thin", "swapped", "shipped", "bare")
WITHOUT_INDEX = ("shipped", "bare")
WHOLE = ("plain", "rare", "bare")
"""These are handicaps under which every mention is read. The others take a sample."""
FOLDS = 3
_SAMPLE = 24


@dataclass(frozen=True)
class TrainingCase:
    """This class holds a term's features under one handicap, and each mention's right candidate: -1 where it
    was taken away."""

    term: int
    kind: str
    handicap: str
    features: np.ndarray
    right: np.ndarray
    rows: np.ndarray
    """These are the positions of the case's mentions among the term's."""
    shape: str = ""
    labels: int = 0
    logits: np.ndarray = field(default_factory=lambda: np.empty(0))
    support: np.ndarray = field(default_factory=lambda: np.empty(0))

    @property
    def fold(self) -> int:
        return self.term // 3 % FOLDS  # a word's terms follow one another

    @property
    def group(self) -> tuple[str, str, str]:
        return self.kind, self.handicap, self.shape

    def only(self, kept: np.ndarray, shape: str) -> "TrainingCase":
        arrays = {
            name: getattr(self, name)[kept] for name in ("features", "right", "rows", "logits", "support")
        }
        return replace(self, **arrays, shape=shape)


class _Changed:
    """This stands for an object, with some of its attributes replaced."""

    def __init__(self, original: Any, **changes: Any) -> None:
        vars(self).update(changes, _original=original)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def __contains__(self, item: Any) -> bool:
        return item in self._original


def cases(
    knowledge: Knowledge, summary: Background, number: int, term: TrainingTerm, concepts: list[ConceptId]
) -> list[TrainingCase]:
    """Return a term's case under each handicap. `concepts` may be put in a right candidate's place."""
    rng = random.Random(number)
    if term.kind == "mixed":
        senses = knowledge.vocabulary.concepts(term.candidates).values()
        knowledge = _with(
            knowledge, [replace(sense, names=(*sense.names, Name(term.text))) for sense in senses]
        )
    passages = {
        background.index is None: [Passage(background, *bounds(label.mention)) for label in term.labels]
        for background in (knowledge.background, summary)
    }
    right = np.array([term.candidates.index(label.concepts[0]) for label in term.labels])
    sample = sorted(rng.sample(range(len(right)), min(len(right), _SAMPLE)))
    made = []
    for handicap in HANDICAPS:
        candidates, answers, known = list(term.candidates), right, knowledge
        if handicap == "swapped" or (handicap in WITHOUT_INDEX and rng.random() < 0.25):
            gone = rng.randrange(len(candidates))
            candidates[gone], answers = rng.choice(concepts), np.where(right == gone, -1, right)
        elif handicap != "plain" and rng.random() < 0.12:
            candidates[rng.randrange(len(candidates))] = "LOCAL:missing"
        if handicap in ("thin", "bare") or (handicap == "swapped" and rng.random() < 0.3):
            known = _thinned(known, term, rng, 0.87 if handicap == "thin" else rng.choice([0, 0, 0.87]))
        if handicap == "rare" or (handicap in ("thin", "swapped", "shipped") and rng.random() < 0.4):
            known = _made_rare(known, term.text, candidates, rng)
        if handicap in WITHOUT_INDEX:
            known = _without_index(
                known, summary, term.text, candidates, rng, 0.9 if handicap == "shipped" else 0.1
            )
        made_of = profile(known, term.text, candidates)
        rows = range(len(right)) if handicap in WHOLE else sample
        read, mentions = passages[handicap in WITHOUT_INDEX], [label.mention for label in term.labels]
        features = [
            PassageFeatures(known.background, made_of, read[row], [mentions[row]]).features()[0]
            for row in rows
        ]
        made.append(
            TrainingCase(number, term.kind, handicap, np.array(features), answers[rows], np.array(rows))
        )
    return made


def similarity(knowledge: Knowledge, term: TrainingTerm) -> np.ndarray:
    """Return the similarity of each of a term's mentions to each."""
    senses = profile(knowledge, term.text, term.candidates)
    background, mentions = knowledge.background, [label.mention for label in term.labels]
    extractors = (PassageFeatures(background, senses, Passage(background, *bounds(m)), [m]) for m in mentions)
    found = MentionVectors.of([vectors(extractor)[0] for extractor in extractors])
    return found.similarity(found)


def _thinned(knowledge: Knowledge, term: TrainingTerm, rng: random.Random, undefined: float) -> Knowledge:
    """Most UMLS concepts have few names, no definition and no MeSH heading."""
    thinned = [
        replace(
            concept,
            names=tuple(name for name in concept.names if name == Name(term.text) or rng.random() < 0.4),
            definitions=() if rng.random() < undefined else concept.definitions,
            codes=() if rng.random() < 0.3 else concept.codes,
        )
        for concept in filter(None, map(knowledge.vocabulary.concept, term.candidates))
    ]
    return _with(knowledge, thinned)


def _with(knowledge: Knowledge, concepts: list[Concept]) -> Knowledge:
    whole, changed = knowledge.vocabulary, {concept.id: concept for concept in concepts}
    vocabulary: Any = _Changed(whole, concept=lambda concept: changed.get(concept) or whole.concept(concept))
    return Knowledge(vocabulary, knowledge.background)


def _made_rare(knowledge: Knowledge, term: str, candidates: list[ConceptId], rng: random.Random) -> Knowledge:
    """Take all but a few of their citations from one sense, or from each."""
    index = knowledge.background.index
    assert index is not None
    senses = [sense_lexicon(knowledge, concept, term) for concept in candidates]
    excluded: set[str] = set()
    for sense in senses if rng.random() < 0.5 else [rng.choice(senses)]:
        codes = sense.concept.codes if sense.concept else ()
        found = [index.phrase(knowledge.background.word_ids(name)) for name in sense.searched]
        found += [index.with_heading(code) for code in codes]
        found.append(examples(knowledge, term, [sense])[0].citations)
        pmids = sorted(set(map(str, index.pmids[np.concatenate(found)].tolist())))
        excluded.update(rng.sample(pmids, max(0, len(pmids) - rng.choice([0, 1, 2, 4, 8, 16]))))
    return Knowledge(knowledge.vocabulary, knowledge.background, frozenset(excluded))


def _without_index(
    knowledge: Knowledge,
    summary: Background,
    term: str,
    candidates: list[ConceptId],
    rng: random.Random,
    shipped: float,
) -> Knowledge:
    """The starter has word counts for its own senses, and knows which of them use its own terms."""
    kept = {}
    with_uses = rng.random() < 0.7
    made = aggregates(knowledge, term if with_uses else "", candidates)
    for concept, kinds in made.items():
        if rng.random() < shipped:
            for kind, (ids, counts, citations) in kinds.items():
                kept[concept, kind] = WordCounts(
                    ids[ids < summary.size], counts[ids < summary.size], citations
                )
    background: Any = _Changed(summary, sense=lambda *key: kept.get(key))
    return Knowledge(knowledge.vocabulary, background)
