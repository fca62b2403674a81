"""Which names and definitions may leave with a corpus."""

from collections.abc import Iterable, Iterator
from functools import cache

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.records import ConceptId, Decision
from wsd_desk.vocabulary.about import STARTER_SOURCE

_LOCAL = "LOCAL"


class Licence:
    """The UMLS's names go out only on request, and a restricted source's never.

    The name that a decision recorded is used only for a local concept, since its source is not known.
    """

    def __init__(self, desk: Desk, requested: bool) -> None:
        if requested and desk.lacks_vocabulary:
            raise DeskError(f"Names and definitions need the vocabulary. {desk.missing}")
        info = desk.vocabulary.info
        self._desk, self._umls = desk, info.umls
        self._levels = {source.id: source.restriction for source in info.sources} | {
            STARTER_SOURCE: 0,
            _LOCAL: 0,
        }
        self.gives_names = requested or not (info.umls or desk.lacks_vocabulary)
        self.name = cache(self._name)

    def names(self, decision: Decision) -> tuple[str, ...]:
        """Of the decision's concepts, in order; empty where unknown or withheld."""
        recorded = decision.names or ("",) * len(decision.concepts)
        names = [
            self.name(concept) or (name if concept.startswith(f"{_LOCAL}:") else "")
            for concept, name in zip(decision.concepts, recorded, strict=False)
        ]
        return tuple(names)

    def rows(self, concepts: Iterable[ConceptId]) -> Iterator[tuple[str, str, str, str]]:
        """Each concept's id, name, first unrestricted definition and that definition's source."""
        for id_ in sorted(concepts):
            concept = self._desk.concept(id_)
            free = [d for d in concept.definitions if self._is_free(d.source)] if concept else []
            yield (
                (id_, self.name(id_), free[0].text, free[0].source) if free else (id_, self.name(id_), "", "")
            )

    def _is_free(self, source: str) -> bool:
        return self._levels.get(source, int(self._umls)) == 0

    def _name(self, id_: ConceptId) -> str:
        if id_.startswith(f"{_LOCAL}:"):
            local = self._desk.concept(id_)
            return local.name if local else ""
        concept = self._desk.vocabulary.concept(id_) if self.gives_names else None
        if concept is None:
            return ""
        free = [name.text for name in concept.names if self._is_free(name.source)]
        return concept.name if concept.name in free else next(iter(free), "")
