"""These rules say which names and definitions of concepts may leave this computer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from wsd_desk.records import Concept, ConceptId, Decision
from wsd_desk.vocabulary.about import MINED_SOURCE, STARTER_SOURCE
from wsd_desk.vocabulary.starter import OWN_SOURCE
from wsd_desk.vocabulary.store import Vocabulary

_LOCAL = "LOCAL"
_OURS = _LOCAL, OWN_SOURCE, STARTER_SOURCE, MINED_SOURCE


class ConceptSource(Protocol):
    """A licence looks concepts up in this, which is usually a desk."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def lacks_vocabulary(self) -> bool: ...

    def concept(self, id_: ConceptId) -> Concept | None: ...


@dataclass(frozen=True)
class VocabularyAlone:
    """This stands in for a desk where there is none. `defined` gives any local concepts."""

    vocabulary: Vocabulary
    defined: Callable[[ConceptId], Concept | None] = lambda concept: None
    lacks_vocabulary = False

    def concept(self, id_: ConceptId) -> Concept | None:
        return self.vocabulary.concept(id_) or self.defined(id_)


class Licence:
    """A licence gives what may be written to a file of a project's concepts.

    Nothing from a restricted source ever passes. The UMLS's unrestricted names and definitions pass if
    `umls_names` and `umls_definitions` say so. Nor does a name pass whose source is not known: one that a
    decision recorded or a part carried, or any but a local concept's while the vocabulary is missing.
    """

    def __init__(
        self, desk: ConceptSource, *, umls_names: bool = True, umls_definitions: bool = False
    ) -> None:
        info = desk.vocabulary.info
        self._desk = desk
        self._free = {*_OURS, *(source.id for source in info.sources if source.restriction == 0)}
        if not info.umls:
            self._free.add("")
        self.gives_names = not desk.lacks_vocabulary and (umls_names or not info.umls)
        self._gives_definitions = umls_definitions or not info.umls
        self._concept = cache(self._released)

    def concept(self, id_: ConceptId) -> Concept:
        """Return the concept with only what may leave. Its name is empty if none may, or none is known."""
        return self._concept(id_)

    def name(self, id_: ConceptId) -> str:
        """Return a name that may leave, or an empty string."""
        return self.concept(id_).name if self.gives_names or _is_local(id_) else ""

    def label(self, id_: ConceptId) -> str:
        """Return what a reader can tell the sense by: a name that may leave, else the id and semantic type."""
        concept = self.concept(id_)
        own = self._desk.concept(id_)
        if concept.name and own and (concept.name == own.name or not self._is_ambiguous(concept.name)):
            return concept.name
        types = ", ".join(type_.name for type_ in concept.types)
        return f"{concept.name or id_} ({types})" if types else concept.name or id_

    def names(self, decision: Decision) -> tuple[str, ...]:
        """Return the names that may leave with a decision, in place of those that it recorded."""
        recorded = decision.names or ("",) * len(decision.concepts)
        pairs = zip(decision.concepts, recorded, strict=False)
        return tuple([self.name(id_) or (name if _is_local(id_) else "") for id_, name in pairs])

    def _released(self, id_: ConceptId) -> Concept:
        desk = self._desk
        concept = desk.concept(id_) or Concept(id_, "")
        if _is_local(id_):
            return concept
        if desk.lacks_vocabulary or id_ not in desk.vocabulary:
            return Concept(id_, "", types=concept.types)
        names = tuple(name for name in concept.names if self.gives_names and name.source in self._free)
        definitions = tuple(
            definition
            for definition in concept.definitions
            if definition.source in _OURS or (self._gives_definitions and definition.source in self._free)
        )
        texts = [name.text for name in names]
        name = concept.name if concept.name in texts else min(texts, key=self._is_ambiguous, default="")
        return Concept(id_, name, names, definitions, concept.types)

    def _is_ambiguous(self, name: str) -> bool:
        return len(self._desk.vocabulary.senses(name)) > 1


def _is_local(id_: ConceptId) -> bool:
    return id_.startswith(f"{_LOCAL}:")
