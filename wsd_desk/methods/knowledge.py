"""Knowledge is what methods may draw on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from wsd_desk import mapped
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.reference import Reference, shipped_reference
from wsd_desk.records import Concept, ConceptId, Document, Mention, Prediction
from wsd_desk.text.tokens import tokenize
from wsd_desk.vocabulary import Vocabulary

if TYPE_CHECKING:
    from wsd_desk.background import Background

T = TypeVar("T")
_MIN_QUOTED, _MAX_QUOTED = 16, 32  # consecutive words, by which a text is known for a citation


@dataclass(frozen=True, eq=False)
class Knowledge:
    """This holds a vocabulary and a background, with the work that several methods share."""

    vocabulary: Vocabulary
    background: Background
    excluded: frozenset[str] = frozenset()
    """Retrieval, sense profiles and reference gold leave out these PMIDs, which are under evaluation."""
    predictions: Callable[[str, str], Sequence[Prediction]] = lambda system, document: ()
    """This gives what another system said about the document with this hash."""
    is_blind: Callable[[Mention], bool] = lambda mention: False
    """Evidence for other mentions must not say which sense such a mention seems to have."""
    lexicon: GoldLexicon = field(default_factory=GoldLexicon)
    """This follows the project's gold. Under evaluation it is empty, and labels come only through `fit`."""
    defined: Callable[[ConceptId], Concept | None] = lambda concept: None
    """This gives a concept that the project has defined. Its answers may change at any time."""
    references: Sequence[Reference] | None = None
    """`learned` starts from this reference gold. By default it is the shipped one."""
    excluded_texts: frozenset[str] = frozenset()
    """Reference gold also leaves out the texts that have these fingerprints, whatever their ids."""
    methods: dict[str, Any] = field(default_factory=dict, repr=False, init=False)
    """`registry.get` keeps its instances here, by spec."""
    _shared: dict[Any, Any] = field(default_factory=dict, repr=False, init=False)

    def concept(self, concept: ConceptId) -> Concept | None:
        """Return the vocabulary's concept, or else the project's own."""
        return self.vocabulary.concept(concept) or self.defined(concept)

    @cached_property
    def linker(self) -> Linker:
        """Whoever proposes candidates for `learned` should use this linker, whose work is then done once."""
        return Linker(self.vocabulary, self.lexicon)

    def forget_linker(self) -> None:
        """Free what the linker has read, once there is nothing left to link. It is made again if it is asked for."""
        vars(self).pop("linker", None)
        mapped.collect()

    def with_linker(self, linker: Linker) -> Knowledge:
        """Return the same knowledge with a linker that is in use elsewhere, and so with its lexicon."""
        other = replace(self, lexicon=linker.lexicon)
        vars(other)["linker"] = linker
        return other

    @cached_property
    def reference_gold(self) -> tuple[Reference, ...]:
        """These are the references without the excluded documents."""
        given = [shipped_reference()] if self.references is None else self.references
        return tuple(reference.without(self.excluded, self.excluded_texts) for reference in given)

    @cached_property
    def excluded_citations(self) -> np.ndarray:
        """These are the numbers of the excluded PMIDs in the background's index, in order."""
        assert self.background.index is not None
        return self.background.index.numbers(self.excluded)

    def own_citations(self, document: Document) -> tuple[int, ...]:
        """Return the citations in the background's index that are this document, by its PMID or by its text.

        A method leaves them out of the evidence for the document. Those excluded anyway are not listed.
        """
        if self.background.index is None:
            return ()
        return self.shared(_citation_finder)(document.id, document.text)

    def text_ids(self, text: str) -> np.ndarray:
        """Return the background's id of each of a text's words, or -1. Callers must not change the array."""
        return self.shared(_text_reader)(text)

    def shared(self, make: Callable[[Knowledge], T]) -> T:
        """Return the one `make(self)`, made on first use."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return self._shared[make]


def _text_reader(knowledge: Knowledge) -> Callable[[str], np.ndarray]:
    background = knowledge.background
    return lru_cache(maxsize=1024)(lambda text: background.word_ids(tokenize(text).words))


def _citation_finder(knowledge: Knowledge) -> Callable[[str, str], tuple[int, ...]]:
    index = knowledge.background.index
    assert index is not None
    excluded = set(knowledge.excluded_citations.tolist())

    @lru_cache(maxsize=1024)
    def find(pmid: str, text: str) -> tuple[int, ...]:
        found = set(index.numbers([pmid]).tolist())
        ids = knowledge.text_ids(text)
        gaps = [-1, *(ids < 0).nonzero()[0].tolist(), len(ids)]  # no phrase spans an unknown word
        before, after = max(pairwise(gaps), key=lambda pair: pair[1] - pair[0])
        run = ids[before + 1 : after]
        if len(run) >= _MIN_QUOTED:  # its middle is least likely to be a header or a copyright line
            found.update(index.phrase(run[max(0, len(run) - _MAX_QUOTED) // 2 :][:_MAX_QUOTED]).tolist())
        return tuple(sorted(found - excluded))

    return find
