"""What is known of each gold mention apart from any method: its term, document, sense and slices."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

import numpy as np

from wsd_desk.evaluation.gold import TermGold, group_of
from wsd_desk.records import Concept, ConceptId, Decision

SLICES = {
    "kind": "Kind of term",
    "semantic_group": "Semantic group",
    "skew": "Sense skew",
    "jdi": "JDI set",
    "curator": "Curator",
    "how": "How decided",
    "queue": "Queue",
}
"""The columns by which results can be sliced, and their titles."""

ATTRIBUTES = np.dtype([(name, "O") for name in ("term", "group", "sense", *SLICES)] + [("swayed", "?")])

JDI_SET = "in the JDI set"
ONE_SENSE = "one sense"
SKEWED = 0.7  # the commonest sense's share


def attributes_of(gold: TermGold, concepts: Mapping[ConceptId, Concept]) -> np.ndarray:
    """A `FACT` for each evaluated mention of a term. `concepts` holds the candidates that are known."""
    if not gold.labels:
        return np.empty(0, ATTRIBUTES)
    kind = "abbreviations" if _is_abbreviation(gold.term) else "words"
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
            answer.decision.curator or "unnamed",
            _how(answer.decision),
            answer.decision.queue or "no queue",
            answer.decision.how in ("accepted", "bulk") or _agreed_when_shown(answer.decision),
        )
        for answer, label in zip(gold.answers, gold.labels, strict=True)
    ]
    return np.array(rows, dtype=ATTRIBUTES)


def _is_abbreviation(term: str) -> bool:
    """True for "CA", "mTOR" and "Ca"; false for "cold" and "Cold"."""
    return any(map(str.isupper, term[1:] if len(term) > 3 else term)) and " " not in term


def _skew(senses: Counter[tuple[ConceptId, ...]]) -> str:
    if len(senses) == 1:
        return ONE_SENSE
    if max(senses.values()) >= SKEWED * senses.total():
        return "skewed"
    return "balanced"


def _types_differ(candidates: tuple[ConceptId, ...], concepts: Mapping[ConceptId, Concept]) -> bool:
    """Whether JDI could tell these candidates apart."""
    types = {frozenset(t.id for t in concepts[c].types) for c in candidates if c in concepts}
    return len(types - {frozenset()}) == len(candidates)


def _semantic_group(concept: Concept | None) -> str:
    return min((t.group for t in concept.types if t.group), default="unknown") if concept else "unknown"


def _agreed_when_shown(decision: Decision) -> bool:
    return decision.how == "chosen" and decision.suggested in decision.concepts


def _how(decision: Decision) -> str:
    """A curator who chose against a suggestion had seen it too."""
    return "assisted" if decision.how in ("chosen", "accepted") else decision.how
