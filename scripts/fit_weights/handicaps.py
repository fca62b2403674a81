"""This module makes the same terms with less to go on: rare senses, thin vocabularies, no index, no right candidate."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from scripts.fit_weights.terms import TrainingTerm
from wsd_desk.background import Background, WordCounts
from wsd_desk.methods.fused.examples import aggregates, examples
from wsd_desk.methods.fused.lexicon import sense_lexicons
from wsd_desk.methods.fused.profiles import TermProfile, profile
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Concept, ConceptId, Name
from wsd_desk.vocabulary.about import STARTER_SOURCE

WITHOUT_INDEX = ("shipped", "bare")
_BY_RULE = {"plain": 1, "rare": 0.6, "thin": 0.45, "swapped": 0.3, "shipped": 0.6, "bare": 0.3}
_CHANCES = {
    "annotated": {"plain": 1, "bare": 1},
    "linked": {"plain": 0.7, "bare": 0.7},
    "starter": {"plain": 0.7, "shipped": 1},
    "written": {"plain": 1, "shipped": 1},
}
"""This is how likely a term is to be read under each handicap, for the kinds that no rule made."""


class Handicapped(NamedTuple):
    handicap: str
    profile: TermProfile
    gone: int
    """This is the candidate that another concept has replaced, or -1."""


class _Changed:
    """This stands for an object, with some of its attributes replaced."""

    def __init__(self, original: Any, **changes: Any) -> None:
        vars(self).update(changes, _original=original)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)

    def __contains__(self, item: Any) -> bool:
        return item in self._original


def handicapped(
    knowledge: Knowledge, term: TrainingTerm, summary: Background, concepts: list[ConceptId]
) -> Iterator[Handicapped]:
    """Yield a term's profile under some of the handicaps. `concepts` may be put in a right candidate's place."""
    rng, by_rule = random.Random(repr([term.text, term.candidates])), term.kind not in _CHANCES
    if term.kind in ("mixed", "related"):
        knowledge = named_alike(knowledge, term)
    for handicap, chance in _CHANCES.get(term.kind, _BY_RULE).items():
        if rng.random() > chance:
            continue
        candidates, gone, known = list(term.candidates), -1, knowledge
        if handicap == "swapped" or (by_rule and handicap in WITHOUT_INDEX and rng.random() < 0.25):
            gone = rng.randrange(len(candidates))
            candidates[gone] = rng.choice(concepts)
        elif by_rule and handicap != "plain" and rng.random() < 0.08:
            candidates[rng.randrange(len(candidates))] = "LOCAL:missing"
        if by_rule and (handicap in ("thin", "bare") or (handicap == "swapped" and rng.random() < 0.3)):
            known = _thinned(known, term, rng, 0.87 if handicap == "thin" else rng.choice([0, 0, 0.87]))
        if handicap == "rare" or (
            by_rule and handicap in ("thin", "swapped", "shipped") and rng.random() < 0.4
        ):
            known = _made_rare(known, term.text, candidates, rng)
        if handicap in WITHOUT_INDEX:
            known = _without_index(known, summary, term, candidates, rng, handicap == "shipped")
        yield Handicapped(handicap, profile(known, term.text, candidates), gone)


def scarce(knowledge: Knowledge, term: TrainingTerm) -> Iterator[Handicapped]:
    """Yield a term's profile from the scarce background, and one with still less: rare senses, or an unknown one."""
    rng, candidates = random.Random(repr([term.text, term.candidates])), list(term.candidates)
    known = named_alike(knowledge, term)
    yield Handicapped("scarce", profile(known, term.text, candidates), -1)
    if rng.random() < 0.2:
        candidates[rng.randrange(len(candidates))] = "LOCAL:missing"
    else:
        known = _made_rare(known, term.text, candidates, rng)
    yield Handicapped("scarcer", profile(known, term.text, candidates), -1)


def named_alike(knowledge: Knowledge, term: TrainingTerm) -> Knowledge:
    """Make the term a name of each of its senses, as the UMLS would have it."""
    senses = knowledge.vocabulary.concepts(term.candidates).values()
    return _with(knowledge, [replace(sense, names=(*sense.names, Name(term.text))) for sense in senses])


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
    info = replace(
        whole.info, fingerprint=repr([whole.state, concepts])
    )  # so its stored profiles are its own
    vocabulary: Any = _Changed(
        whole, info=info, state=info.fingerprint, concept=lambda id_: changed.get(id_) or whole.concept(id_)
    )
    return Knowledge(vocabulary, knowledge.background)


def _made_rare(knowledge: Knowledge, term: str, candidates: list[ConceptId], rng: random.Random) -> Knowledge:
    """Take all but a few of their citations from one sense, or from each."""
    index = knowledge.background.index
    assert index is not None
    senses = sense_lexicons(knowledge, term, candidates)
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
    term: TrainingTerm,
    candidates: list[ConceptId],
    rng: random.Random,
    shipped: bool,
) -> Knowledge:
    """The starter has word counts for its own senses, and knows which of them use its own terms."""
    if term.kind not in _CHANCES:
        counted = [concept for concept in candidates if rng.random() < (0.9 if shipped else 0.1)]
        text = term.text if rng.random() < 0.7 else ""
    else:
        senses = knowledge.vocabulary.concepts(candidates).values()
        counted = [sense.id for sense in senses if any(name.source == STARTER_SOURCE for name in sense.names)]
        listed = any(
            Name(form, STARTER_SOURCE) in sense.names
            for sense in senses
            for form in (term.text, term.text.upper())
        )
        text = term.text if listed else ""
    kept = {}
    for concept, kinds in aggregates(knowledge, text, counted).items() if counted else ():
        for kind, (ids, counts, citations) in kinds.items():
            kept[concept, kind] = WordCounts(ids[ids < summary.size], counts[ids < summary.size], citations)
    background: Any = _Changed(summary, sense=lambda *key: kept.get(key))
    return Knowledge(knowledge.vocabulary, background)
