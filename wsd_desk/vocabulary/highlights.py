"""The highlight filter is a project's scope: it says which terms are worth a curator's attention."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from wsd_desk.records import Concept
from wsd_desk.vocabulary.everyday import are_one_concept, is_abstract, is_everyday
from wsd_desk.vocabulary.terms import term_of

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
        if are_one_concept(senses):
            return False
        if self.general:
            return True
        return not is_everyday(term) and (
            bool(self.groups or self.types) or not all(map(is_abstract, senses))
        )


def _terms(typed: Iterable[str]) -> frozenset[str]:
    return frozenset(form for text in typed for form in (text, term_of(text)))


def in_label(text: str, start: int, end: int) -> bool:
    """Tell whether a span is part of a structured abstract's label, such as "STUDY DESIGN: "."""
    rest = text[start:end].isupper() and _REST_OF_LABEL.match(text, end)
    return bool(rest and rest.end() - start >= _MIN_LABEL_LENGTH and end - start > 3)
