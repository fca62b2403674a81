"""These frozen records cross between layers. Offsets count code points, end exclusive."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Integral
from typing import Literal, NamedTuple, Self

from wsd_desk.errors import DeskError

ConceptId = str
"""A concept's id is a CUI, a source's id with its prefix (`MESH:D003080`), or a local id (`LOCAL:cold-war`)."""

Span = tuple[int, int]
MentionKey = tuple[str, tuple[Span, ...]]
"""A mention is identified by its document's hash and its spans."""

Outcome = Literal["any", "all", "none", "not-a-term", "unsure", "removed"]
"""`removed` says that there should be no mention at these spans. It is an answer, but never gold."""
How = Literal["chosen", "accepted", "bulk", "blind", "imported", "adjudicated", "suggested"]
"""A `suggested` decision is a method's, which no person checked. It is written to files, and is never gold."""
Origin = Literal["found", "added", "imported", "proposed"]


def overlap(one: tuple[Span, ...], other: tuple[Span, ...]) -> bool:
    """Tell whether two mentions' spans have a character in common."""
    return any(start < last and first < end for start, end in one for first, last in other)


@dataclass(frozen=True, slots=True)
class Name:
    """This is one name of a concept. Its `source` is a UMLS source abbreviation, `STARTER` or `MINED`."""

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
    """A relation says what `concept` is to the concept at hand, as an MRREL code: `PAR`, `CHD`, `RO`…"""

    kind: str
    concept: ConceptId


@dataclass(frozen=True, slots=True)
class Concept:
    """A concept is a sense that a term can have. `names` includes the preferred name.

    `codes` are its ids in the sources, with their prefixes (`MESH:D003080`).
    """

    id: ConceptId
    name: str
    names: tuple[Name, ...] = ()
    definitions: tuple[Definition, ...] = ()
    types: tuple[SemanticType, ...] = ()
    codes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """A document is immutable text, identified by its hash. Its `id` is a PMID or another id, and may repeat."""

    text: str = field(compare=False)
    id: str = field(default="", compare=False)
    title_end: int = field(default=0, compare=False)
    metadata: Mapping[str, str] = field(default_factory=dict, compare=False)
    hash: str = field(init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise DeskError(f"A document's text must be a string, not {type(self.text).__name__}.")
        if not isinstance(self.id, str):
            if not isinstance(self.id, Integral):
                raise DeskError(f"A document's id must be a string or a whole number, not {self.id!r}.")
            object.__setattr__(self, "id", str(self.id))  # a data frame reads PMIDs as numbers
        object.__setattr__(self, "hash", hashlib.sha256(self.text.encode()).hexdigest()[:32])


@dataclass(frozen=True, slots=True)
class Citation:
    """A citation is a document with its indexing, which only a background may learn from."""

    document: Document
    headings: tuple[tuple[str, str], ...] = ()  # MeSH descriptor id, name
    journal: str = ""  # NLM unique id


@dataclass(frozen=True, slots=True)
class Mention:
    """A mention is a term at one place in a document. Several spans make it discontinuous."""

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
        if len(spans := self.spans) == 1:
            return self.document.text[spans[0][0] : spans[0][1]]
        return " ".join(self.document.text[start:end] for start, end in spans)

    def in_context(self, width: int = 40, marks: str = "[]") -> str:
        """Return one line with the mention between `marks`, and the words within `width` characters of it."""
        text, start, end = self.document.text, self.start, self.end
        before = f"…{text[start - width : start].split(' ', 1)[-1]}" if start > width else text[:start]
        after = f"{text[end : end + width].rsplit(' ', 1)[0]}…" if end + width < len(text) else text[end:]
        return " ".join(f"{before}{marks[:1]}{self.text}{marks[1:]}{after}".split())


@dataclass(frozen=True, slots=True)
class SourceLabel:
    """This is how an imported corpus labelled a span, verbatim. `extra` is PubTator's seventh column."""

    entity_type: str = ""
    identifier: str = ""
    extra: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    """A decision is one curator's answer for one mention.

    With the outcome `any` each concept is acceptable; with `all` they form a composite.
    """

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
    score: float | None = None  # the probability of a suggested concept
    agreed: int = 0  # in a corpus: the curators who gave this answer
    answered: int = 0  # in a corpus: the curators who gave any; 0 if that is not known

    @property
    def meaning(self) -> tuple[str, frozenset[ConceptId]]:
        """Two answers are equal, for gold and for agreement, exactly if their meanings are."""
        return "any" if len(self.concepts) == 1 else self.outcome, frozenset(self.concepts)


@dataclass(frozen=True, slots=True)
class Answer:
    """An answer pairs a mention with a decision on it."""

    mention: Mention
    decision: Decision


@dataclass(frozen=True, slots=True)
class Extra:
    """An extra is what a corpus says of a document that the desk does not edit, such as relations.

    Only the family of formats that wrote `content` can read it.
    """

    format: str
    content: str


@dataclass(frozen=True, slots=True)
class AnnotatedDocument:
    """This is what a corpus file holds for one document. Readers give it, and writers take it."""

    document: Document
    answers: tuple[Answer, ...] = ()
    extras: tuple[Extra, ...] = ()
    finished: bool = False
    """This is true if the file has every mention in `scope`, so that within it what is unmarked is no mention."""
    scope: str = ""
    """This says in words what was to be marked. A corpus that does not say is taken to mark every concept."""
    split: str = ""
    """This is `train`, `dev` or `test`, if the document is in one of them."""
    occurrence: int = field(default=0, compare=False)
    """This is 1 for a corpus's first record with this id and text, 2 for the next. It is 0 where nobody counts."""


@dataclass(frozen=True, slots=True)
class Label:
    """A label tells a learning method the right concepts of a mention."""

    mention: Mention
    concepts: tuple[ConceptId, ...]
    composite: bool = False  # the concepts are its parts; otherwise each is acceptable


@dataclass(frozen=True, slots=True)
class GoldDocument:
    """This is what a document's gold teaches. A label without concepts marks a concept that has no id.

    `rejected` are the mentions that were answered as no term, or removed. In a `finished` document, whatever
    else is unmarked is no mention either.
    """

    document: Document
    labels: tuple[Label, ...] = ()
    rejected: tuple[Mention, ...] = ()
    finished: bool = False


class Provenance(StrEnum):
    """This says how a concept came to be a candidate, in the words that a curator reads."""

    EXACT = "exact name"
    LONG_FORM = "long form"
    GOLD = "gold"
    APPROXIMATE = "near match"
    PROPOSAL = "proposal"
    ADDED = "added sense"
    LISTED = "listed"  # by the corpus that brought the mention


@dataclass(frozen=True, slots=True)
class Candidate:
    """A candidate is a concept on offer for a span, with the name that matched and its chance before context."""

    concept: ConceptId
    provenance: tuple[Provenance, ...]
    matched: str = ""
    probability: float = 0.0


class Caveat(StrEnum):
    """These are the caveats, and the reasons for giving no scores, that a caller may act on."""

    NONE_FITS = "no candidate fits this text well"
    ONE_SENSE = "only one sense is labelled"  # so a classifier can predict no other
    ONE_SENSE_SO_FAR = "only one sense has been chosen for this term so far"
    NOTHING_KNOWN = "no candidate is in the vocabulary"
    NO_LABELS = "no labels for this term"
    DRAWN = "a tie, settled by a draw"
    BLIND = "this mention is served blind"
    FAILED = "failed"  # the method raised an exception, which the next caveat names


class SenseCaveat(NamedTuple):
    """This caveat is about one candidate, whose id takes the place of `{}` in the wording."""

    wording: str
    concept: ConceptId

    def __str__(self) -> str:
        return self.wording.replace("{}", self.concept)


AnyCaveat = Caveat | SenseCaveat | str
_NO_SCORES: Mapping[ConceptId, float] = {}


@dataclass(frozen=True, slots=True, init=False)
class Ranking:
    """A ranking has a score for every candidate, or else no scores. Its caveats qualify them, or say why not.

    A caveat is a `Caveat`, a `SenseCaveat`, or free text that is only for people to read. Empty ones are dropped.
    """

    scores: Mapping[ConceptId, float]
    caveats: tuple[AnyCaveat, ...]
    own_scores: Mapping[ConceptId, float]
    """Another system's whole ranking may have concepts that are no candidates. An evaluation scores that one."""
    nil: float
    """This is the probability that no candidate is right, if the method knows. The scores share out the rest."""
    rationale: str
    """These are a language model's own words on its choice. They are no caveat, so no evaluation keeps them."""

    def __init__(
        self,
        scores: Mapping[ConceptId, float],
        *caveats: AnyCaveat,
        own_scores: Mapping[ConceptId, float] | None = None,
        nil: float = 0.0,
        rationale: str = "",
    ) -> None:
        object.__setattr__(self, "rationale", rationale)
        object.__setattr__(self, "nil", nil)
        object.__setattr__(self, "own_scores", own_scores or _NO_SCORES)
        object.__setattr__(self, "scores", scores)
        object.__setattr__(self, "caveats", tuple(filter(None, caveats)))

    @classmethod
    def cannot_tell(cls, *reasons: AnyCaveat) -> Self:
        """Return a ranking that has no scores, and says why."""
        return cls({}, *reasons)

    def chance(self, concept: ConceptId) -> float:
        """Give the probability that a candidate is right, where the scores are probabilities."""
        return self.scores[concept] * (1 - self.nil)

    @property
    def reason(self) -> str:
        """The reason is all the caveats in one line, for people to read."""
        return (": " if Caveat.FAILED in self.caveats else "; ").join(map(str, self.caveats))

    @property
    def remarks(self) -> str:
        """The remarks are the reason and any rationale, for a reader who has the mention before them."""
        return "; ".join(filter(None, [self.reason, self.rationale and f"it says “{self.rationale}”"]))

    @property
    def winners(self) -> tuple[ConceptId, ...]:
        """The best candidates are sorted by id. There are several on a tie, and none when the method cannot tell."""
        best = max(self.scores.values(), default=0.0)
        return tuple(sorted(c for c, score in self.scores.items() if best - score <= 1e-9 * abs(best)))

    @property
    def winner(self) -> ConceptId | None:
        """The winner is the one best candidate. There is none on a tie, or when the method cannot tell."""
        winners = self.winners
        return winners[0] if len(winners) == 1 else None

    @property
    def margin(self) -> float:
        """The margin is the best score's lead over the runner-up's, or over zero if there is none."""
        scores = sorted(self.scores.values(), reverse=True)
        return sum(scores[:1]) - sum(scores[1:2])


@dataclass(frozen=True, slots=True)
class Prediction:
    """A prediction is another system's score for a concept at a place. It is never gold."""

    document_hash: str
    spans: tuple[Span, ...]
    concept: ConceptId
    score: float


@dataclass(frozen=True, slots=True)
class Clue:
    """A clue is one piece of evidence, with the places in the document that it rests on."""

    label: str
    value: float | None = None
    spans: tuple[Span, ...] = ()
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Clues:
    """These clues are of one kind, strongest first. If there is a `total`, their values add up to it."""

    title: str
    clues: tuple[Clue, ...]
    total: float | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    """Evidence says why a method gave a candidate its score. `paths` lead to it from the context, by name."""

    summary: str
    sections: tuple[Clues, ...] = ()
    paths: tuple[tuple[str, ...], ...] = ()
    reasons: tuple[Clue, ...] = ()
    """These are the two or three strongest reasons, each in plain words that need no figure beside them."""
