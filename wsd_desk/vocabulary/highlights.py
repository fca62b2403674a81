"""The highlight filter says which of the ambiguous terms in a document are worth a curator's attention."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from wsd_desk.records import Concept, SemanticType
from wsd_desk.vocabulary.about import STARTER_SOURCE
from wsd_desk.vocabulary.terms import term_of

MAX_CONCEPT_FREQUENCY = 1000
"""A word that more concepts than this use is an everyday one. The larger the vocabulary, the more words are."""

GENERAL_TYPES = frozenset(
    {
        "T041",  # Mental Process
        "T051",  # Event
        "T052",  # Activity
        "T071",  # Entity
        "T077",  # Conceptual Entity
        "T078",  # Idea or Concept
        "T079",  # Temporal Concept
        "T080",  # Qualitative Concept
        "T081",  # Quantitative Concept
        "T082",  # Spatial Concept
        "T169",  # Functional Concept
        "T170",  # Intellectual Product
        "T185",  # Classification
    }
)

_GENERAL_WORDS = """
ability able abnormal absence absent action active activity acute add addition additional administered
administration adult affect affected age aged agent aim amount analysis animal appear application applied approach
area article assay assess assessed assessment associated association author available average background based
baseline basis benefit best better body care case cause caused cell center centre change changed characteristic
child chronic class clinical combination combined common compare compared comparison complete component concentration
conclusion condition confirmed considered consistent content control controlled correlation course criterion current
daily data day decrease decreased degree demonstrated dependent described design detected detection determination
determine determined developed development diagnosis difference different direct disease disorder distribution
dose drug duration early effect effective efficacy elevated end evaluated evaluation event evidence examination
examined experience experiment experimental factor feature female final find finding first five follow followed
following form formation found four free frequency frequent function functional further future general given goal
good great greater group health healthy high higher history hour human identified identify impact important
improved improvement include included including increase increased increasing independent index indicate indicated
individual induced influence information initial interaction interval intervention investigated investigation
involved involvement key known lack large last late later left length less level life like likely limited line local
long loss low lower made main major male man management marked material maximum mean measure measured measurement
mechanism median medical method mild minimum minor minute model moderate month multiple near need negative new normal
novel number objective observation observed obtained old older onset open order outcome overall paper parameter part
participant patient pattern people percent percentage performance performed period person phase place point poor
population positive possible post potential practice presence present presented previous primary prior problem
procedure process produced production profile program property proportion proposed protein provide provided purpose
quality range rapid rare rate ratio received recent reduced reduction region related relation relationship relative
report reported required research respectively response result review right risk role sample score second secondary
seen selected series set setting severe severity short show showed shown significance significant similar simple
single site size small source specific stage standard state status step strategy strong structure studied study
subject suggest support symptom system target technique term test tested testing therapy third three time tissue
total treated treatment trial two type unit unknown use used useful using value variable variation various
view way week woman work year young
"""
GENERAL_WORDS = frozenset(_GENERAL_WORDS.split())

_REST_OF_LABEL = re.compile(r"[A-Z ,/&]{0,40}: ")
_MIN_LABEL_LENGTH = 8  # with its colon and space; "COPD: a review" has no label


@dataclass(frozen=True, slots=True)
class Highlights:
    """This is a project's highlight filter. An empty set restricts nothing.

    `groups` and `types` choose terms that have such a sense, and keep their other senses, since the curator
    has to be able to say that this is not the one meant. `sources` leaves out senses.
    """

    groups: frozenset[str] = frozenset()  # by name: "Disorders"
    types: frozenset[str] = frozenset()  # by id: "T047"
    sources: frozenset[str] = frozenset()
    wanted: frozenset[str] = frozenset()  # only these terms, however many senses they have
    ignored: frozenset[str] = frozenset()
    general: bool = False  # also everyday words ("study"), and terms with only abstract senses ("high")
    every_concept: bool = False  # also the terms that have one sense

    def to_json(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value if isinstance(value, bool) else sorted(value) for name, value in values.items()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any] | None) -> Self:
        stored = stored or {}
        kinds: dict[str, Any] = {f.name: bool if f.type is bool else frozenset for f in fields(cls)}
        return cls(**{name: kind(stored.get(name, ())) for name, kind in kinds.items()})

    def normalised(self) -> Self:
        """Return the filter with its wanted and ignored terms both as typed and as mentions have them."""
        return replace(self, wanted=_terms(self.wanted), ignored=_terms(self.ignored))

    @property
    def is_narrowed(self) -> bool:
        return bool(self.groups or self.types or self.sources)

    def takes(self, concept: Concept) -> bool:
        """Tell whether a concept is of the groups, types and sources chosen."""
        if self.sources and not any(name.source in self.sources for name in concept.names):
            return False
        if self.groups or self.types:
            return any(kind.group in self.groups or kind.id in self.types for kind in concept.types)
        return True

    def is_worth_deciding(self, term: str, senses: Sequence[Concept]) -> bool:
        """Tell whether a term with several senses is highlighted."""
        names = (name.text for sense in senses for name in sense.names if name.source == STARTER_SOURCE)
        if self.general or term in map(term_of, names):
            return True
        if term in GENERAL_WORDS:
            return False
        return bool(self.groups or self.types) or any(map(_is_specific, senses))

    def keeps(
        self,
        term: str,
        senses: Sequence[Sequence[SemanticType]],
        in_starter: bool,
        frequency: Callable[[], int],
    ) -> bool:
        """Tell whether a term is highlighted, given each sense's types and how many concepts use the word."""
        if len(senses) < 2 or term in self.ignored:
            return False
        if self.wanted:
            return term in self.wanted
        if not (self.general or in_starter) and term in GENERAL_WORDS:
            return False
        if self.groups or self.types:
            return any(t.group in self.groups or t.id in self.types for types in senses for t in types)
        if self.general or in_starter:
            return True
        if term.isalpha() and term.islower() and frequency() > MAX_CONCEPT_FREQUENCY:
            return False
        specific = sum(not types or any(t.id not in GENERAL_TYPES for t in types) for types in senses)
        return 2 * specific >= len(senses)


def _is_specific(sense: Concept) -> bool:
    return not sense.types or any(kind.id not in GENERAL_TYPES for kind in sense.types)


def _terms(typed: Iterable[str]) -> frozenset[str]:
    return frozenset(form for text in typed for form in (text, term_of(text)))


def in_label(text: str, start: int, end: int) -> bool:
    """Tell whether a span is part of a structured abstract's label, such as "STUDY DESIGN: "."""
    rest = text[start:end].isupper() and _REST_OF_LABEL.match(text, end)
    return bool(rest and rest.end() - start >= _MIN_LABEL_LENGTH and end - start > 3)
