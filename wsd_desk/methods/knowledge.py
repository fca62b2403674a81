"""Knowledge is what methods may draw on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import numpy as np

    from wsd_desk.background import Background
    from wsd_desk.records import Prediction
    from wsd_desk.vocabulary import Vocabulary

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Knowledge:
    """This holds a vocabulary and a background, with the work that several methods share."""

    vocabulary: Vocabulary
    background: Background
    excluded: frozenset[str] = frozenset()
    """Retrieval and sense profiles leave out these PMIDs, which are under evaluation."""
    predictions: Callable[[str, str], Sequence[Prediction]] = lambda system, document: ()
    """This gives what another system said about the document with this hash."""
    _shared: dict[Any, Any] = field(default_factory=dict, repr=False, init=False)

    @cached_property
    def excluded_citations(self) -> np.ndarray:
        """These are the numbers of the excluded PMIDs in the background's index, in order."""
        assert self.background.index is not None
        return self.background.index.numbers(self.excluded)

    def shared(self, make: Callable[[Knowledge], T]) -> T:
        """Return the one `make(self)`, made on first use."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return self._shared[make]
