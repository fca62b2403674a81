"""A sense's examples come from a citation index, or from the word counts that stand in for one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wsd_desk.methods.fused.bags import NO_IDS, NO_WORDS, top_k
from wsd_desk.methods.fused.lexicon import SenseLexicon, assigned, sense_lexicon, spellings
from wsd_desk.methods.fused.search import ExampleSearch, SenseExamples
from wsd_desk.methods.fused.slots import SLOTS

if TYPE_CHECKING:
    import numpy as np

    from wsd_desk.background.index import WordCounts
    from wsd_desk.methods.knowledge import Knowledge
    from wsd_desk.records import ConceptId

_SHIPPED = {"text": 520, "near": 110, "left": 35, "right": 35}  # words
_SHIPPED_USES = 80


def examples(
    knowledge: Knowledge, term: str, senses: Sequence[SenseLexicon], left_out: np.ndarray = NO_IDS
) -> list[SenseExamples]:
    background = knowledge.background
    if background.index is not None:
        return ExampleSearch(knowledge, term, left_out).examples(senses)

    def shipped(sense: SenseLexicon, kind: str) -> WordCounts:
        return (sense.concept and background.sense(sense.concept.id, kind)) or NO_WORDS

    forms = {
        long: count
        for short in reversed(spellings(term))
        for long, count in background.long_forms(short).items()
    }
    found = []
    for sense, longs in zip(
        senses, assigned(sorted(forms, key=lambda long: -forms[long]), senses), strict=True
    ):
        uses = dict.fromkeys(SLOTS, NO_WORDS) | {"text": shipped(sense, _uses(term))}
        words = {slot: shipped(sense, slot) for slot in SLOTS}
        found.append(SenseExamples(words, uses, uses["text"].citations, sum(forms[long] for long in longs)))
    return found


def aggregates(
    knowledge: Knowledge, term: str, candidates: Sequence[ConceptId]
) -> dict[ConceptId, dict[str, WordCounts]]:
    """Return for each candidate, by kind, what a background without an index keeps of its examples."""
    background = knowledge.background
    senses = [sense_lexicon(knowledge.vocabulary, concept, term) for concept in candidates]
    kept = []
    for found in ExampleSearch(knowledge, term).examples(senses):
        baseline = dict.fromkeys(SLOTS, background.word_counts) | {"text": background.document_counts}
        kinds = {slot: top_k(found.words[slot], baseline[slot], limit) for slot, limit in _SHIPPED.items()}
        uses = top_k(found.uses["text"], background.document_counts, _SHIPPED_USES)
        kinds[_uses(term)] = uses._replace(citations=found.used)
        kept.append({kind: counts for kind, counts in kinds.items() if len(counts.ids)})
    return dict(zip(candidates, kept, strict=True))


def _uses(term: str) -> str:
    return f"uses of {term}"
