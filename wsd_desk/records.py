"""The frozen records that cross between layers. Offsets count code points, end exclusive."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

ConceptId = str
"""A CUI, a source's id with its prefix (`MESH:D003080`), or a local id (`LOCAL:cold-war`)."""

Span = tuple[int, int]
MentionKey = tuple[str, tuple[Span, ...]]
"""A document's hash and the spans in it."""

Outcome = Literal["any", "all", "none", "not-a-term", "unsure", "removed"]
"""`removed` says that there should be no mention at these spans. It is an answer, but never gold."""
How = Literal["chosen", "accepted", "bulk", "blind", "imported", "adjudicated"]
Origin = Literal["found", "added", "imported"]


@dataclass(frozen=True, slots=True)
class Name:
    """One name of a concept. `source` is a UMLS source abbreviation, `STARTER` or `MINED`."""

    text: str
    source: str = ""


@dataclass(frozen=True, slots=True)
class Definition:
    text: str
    source: str = ""


@dataclass(frozen=True, slots=True)
class SemanticType:
    id: str
    name: str
    group: str = ""


@dataclass(frozen=True, slots=True)
class Relation:
    """What `concept` is to the concept at hand, as an MRREL code: `PAR`, `CHD`, `RO`…"""

    kind: str
    concept: ConceptId


@dataclass(frozen=True, slots=True)
class Concept:
    """A sense. `names` includes the preferred one; `codes` are prefixed (`MESH:D003080`)."""

    id: ConceptId
    name: str
    names: tuple[Name, ...] = ()
    definitions: tuple[Definition, ...] = ()
    types: tuple[SemanticType, ...] = ()
    codes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """Immutable text, identified by its hash. `id` is a PMID or another id, and may repeat."""

    text: str = field(compare=False)
    id: str = field(default="", compare=False)
    title_end: int = field(default=0, compare=False)
    metadata: Mapping[str, str] = field(default_factory=dict, compare=False)
    hash: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "hash", hashlib.sha256(self.text.encode()).hexdigest()[:32])


@dataclass(frozen=True, slots=True)
class Citation:
    """A document with the indexing that only a background may learn from."""

    document: Document
    headings: tuple[tuple[str, str], ...] = ()  # MeSH descriptor id, name
    journal: str = ""  # NLM unique id


@dataclass(frozen=True, slots=True)
class Mention:
    """A term at one place in a document. Several spans make it discontinuous."""

    document: Document
    spans: tuple[Span, ...]
    term: str
    candidates: tuple[ConceptId, ...]
    origin: Origin = field(default="found", compare=False)
    entity_type: str = field(default="", compare=False)  # as the corpus that brought it has it

    @property
    def key(self) -> MentionKey:
        return self.document.hash, self.spans

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def text(self) -> str:
        return " ".join(self.document.text[start:end] for start, end in self.spans)


@dataclass(frozen=True, slots=True)
class SourceLabel:
    """How an imported corpus labelled a span, verbatim. `extra` is PubTator's seventh column."""

    entity_type: str = ""
    identifier: str = ""
    extra: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    """One curator's answer for one mention. With `any` each concept is acceptable; `all` is a composite."""

    outcome: Outcome
    concepts: tuple[ConceptId, ...] = ()
    names: tuple[str, ...] = ()  # of `concepts`, in order; empty where unknown
    curator: str = ""
    how: How = "chosen"
    when: str = ""  # ISO 8601, UTC
    suggested: ConceptId = ""  # also when it was hidden from the curator
    queue: str = ""  # the order in which the mention was served
    release: str = ""  # of the vocabulary
    note: str = ""
    sources: tuple[SourceLabel, ...] = ()
    id: str = ""

    @property
    def meaning(self) -> tuple[str, frozenset[ConceptId]]:
        """Two answers are equal, for gold and for agreement, exactly if their meanings are."""
        return "any" if len(self.concepts) == 1 else self.outcome, frozenset(self.concepts)


@dataclass(frozen=True, slots=True)
class Answer:
    """A mention with a decision on it."""

    mention: Mention
    decision: Decision


@dataclass(frozen=True, slots=True)
class Extra:
    """What a corpus says of a document that the desk does not edit, such as relations.

    Only the family of formats that wrote `content` can read it.
    """

    format: str
    content: str


@dataclass(frozen=True, slots=True)
class AnnotatedDocument:
    """What a corpus file holds for one document: what readers give and writers take."""

    document: Document
    answers: tuple[Answer, ...] = ()
    extras: tuple[Extra, ...] = ()


@dataclass(frozen=True, slots=True)
class Label:
    """What a learning method is told: a mention and its right concepts."""

    mention: Mention
    concepts: tuple[ConceptId, ...]


@dataclass(frozen=True, slots=True)
class Ranking:
    """A score for every candidate, or no scores and the reason. With scores, `reason` is a caveat."""

    scores: Mapping[ConceptId, float]
    reason: str = ""

    @classmethod
    def cannot_tell(cls, reason: str) -> Ranking:
        return cls({}, reason)

    @property
    def winners(self) -> tuple[ConceptId, ...]:
        """The best candidates, sorted: several on a tie, none when the method cannot tell."""
        best = max(self.scores.values(), default=0.0)
        return tuple(sorted(c for c, score in self.scores.items() if best - score <= 1e-9 * abs(best)))

    @property
    def winner(self) -> ConceptId | None:
        winners = self.winners
        return winners[0] if len(winners) == 1 else None


@dataclass(frozen=True, slots=True)
class Prediction:
    """Another system's score for a concept at a place. It is never gold."""

    document_hash: str
    spans: tuple[Span, ...]
    concept: ConceptId
    score: float


@dataclass(frozen=True, slots=True)
class Clue:
    """One piece of evidence, with the places in the document that it rests on."""

    label: str
    value: float | None = None
    spans: tuple[Span, ...] = ()
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Clues:
    """Evidence of one kind, strongest first. With `total`, the values add up to it."""

    title: str
    clues: tuple[Clue, ...]
    total: float | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    """Why a method gave a candidate its score. `paths` run by name from the context to the candidate."""

    summary: str
    sections: tuple[Clues, ...] = ()
    paths: tuple[tuple[str, ...], ...] = ()
