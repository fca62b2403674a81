"""Attributes are what is known of a gold mention apart from any method: its term, document, sense and slices."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from wsd_desk.evaluation.gold import TermGold, group_of
from wsd_desk.records import Concept, ConceptId, Decision
from wsd_desk.text.abbreviations import is_abbreviation

SLICES = {
    "kind": "Kind of term",
    "semantic_group": "Semantic group",
    "skew": "Sense skew",
    "jdi": "JDI set",
    "curator": "Curator",
    "how": "How decided",
    "queue": "Queue",
}
"""These are the attributes by which results can be sliced, with their titles."""

ATTRIBUTES = np.dtype([(name, "O") for name in ("term", "group", "sense", *SLICES)] + [("anchored", "?")])

JDI_SET = "in the JDI set"
ONE_SENSE = "one sense"
UNNAMED = "unnamed"
SKEWED = 0.7  # the commonest sense's share


def attributes_of(gold: TermGold, concepts: Mapping[ConceptId, Concept]) -> np.ndarray:
    """Return a row of `ATTRIBUTES` for each evaluated mention. `concepts` holds the known candidates."""
    if not gold.labels:
        return np.empty(0, ATTRIBUTES)
    kind = "abbreviations" if is_abbreviation(gold.term, in_text=False) else "words"
    skew = _skew(Counter(label.concepts for label in gold.labels))
    distinct = all(_types_differ(c, concepts) for c in {label.mention.candidates for label in gold.labels})
    rows = [
        (
            gold.term,
            group_of(answer.mention.document),
            label.concepts,
            kind,
            _semantic_group(concepts.get(label.concepts[0])),
            skew,
            JDI_SET if distinct else "outside the JDI set",
            answer.decision.curator or UNNAMED,
            how_decided(answer.decision),
            answer.decision.queue or "no queue",
            _took_suggestion(answer.decision),
        )
        for answer, label in zip(gold.answers, gold.labels, strict=True)
    ]
    return np.array(rows, dtype=ATTRIBUTES)


def _skew(senses: Counter[tuple[ConceptId, ...]]) -> str:
    if len(senses) == 1:
        return ONE_SENSE
    return "skewed" if max(senses.values()) >= SKEWED * senses.total() else "balanced"


def _types_differ(candidates: tuple[ConceptId, ...], concepts: Mapping[ConceptId, Concept]) -> bool:
    """Tell whether JDI could tell these candidates apart."""
    types = {frozenset(t.id for t in concepts[c].types) for c in candidates if c in concepts}
    return len(types - {frozenset()}) == len(candidates)


def _semantic_group(concept: Concept | None) -> str:
    return min((t.group for t in concept.types if t.group), default="unknown") if concept else "unknown"


def _took_suggestion(decision: Decision) -> bool:
    agreed = decision.how == "chosen" and decision.suggested in decision.concepts
    return agreed or decision.how in ("accepted", "bulk")


def how_decided(decision: Decision) -> str:
    """Name the slice of a decision. A curator who chose against a suggestion had seen it too."""
    return "assisted" if decision.how in ("chosen", "accepted") else decision.how
