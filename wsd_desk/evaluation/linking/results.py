"""The results of linking have one row a gold mention or a mark. A filter says which stand behind a cell."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from wsd_desk.evaluation.results import Narrowing
from wsd_desk.records import ConceptId

LINK_SLICES = {"entity_type": "Entity type", "string": "String", "gold_kind": "Gold", "how": "How decided"}
"""These are the attributes by which linking is sliced, with their titles."""
OF_MARKS = "entity_type", "string"
"""A mark has these attributes even where there is no gold."""

LINK = np.dtype(
    [
        ("mention", "O"),
        ("document", "i8"),  # the number of its PMID
        ("gold", "O"),  # concepts, of which `none` has none; None for a mark at whose span there is no gold
        ("answer", "O"),  # concepts likewise; None if the method has nothing at this span, or it is blind
        ("is_gold", "?"),
        ("is_mark", "?"),  # whether the method has an answer at exactly this span
        ("named", "?"),  # whether the gold names a concept
        ("credit", "f8"),  # 1 right, 0 wrong, and the chance of being right for a tie
        ("near_top", "f8"),  # the same for the first `TOP` answers
        ("own", "?"),  # whether the method itself put the answer first
        ("score", "f8"),
        ("error", "O"),  # a `LinkError`, or ""
        ("instead", "O"),  # for a wrong span, the text that was marked
        *((name, "O") for name in LINK_SLICES),
    ]
)


class LinkError(StrEnum):
    """Each error is of one of these kinds."""

    MISSED = "missed span"
    WRONG_SPAN = "wrong span"
    NOT_ON_OFFER = "not on offer"
    WRONG_CHOICE = "wrong choice"
    SPURIOUS = "spurious span"

    @property
    def key(self) -> str:
        return self.replace(" ", "_")


@dataclass(frozen=True, eq=False)
class LinkingEvaluation:
    """This holds each method's rows of `LINK`, by its spec.

    `given` has every gold mention, with the answer for its span. `found` has the gold of the finished documents
    with what was marked in their text alone, and then the marks at other spans. It is empty if none is finished.
    """

    given: Mapping[str, np.ndarray]
    found: Mapping[str, np.ndarray]
    documents: int  # PMIDs
    finished: int
    fingerprint: str
    folds: int
    seed: int
    training: int | None = None  # documents of other gold that were learned from, if not cross-validated
    own_lists: bool = False  # whether the gold is a benchmark whose own candidates were used
    in_background: int = 0  # gold mentions that were left out for that
    reference_overlap: int = 0  # documents that were left out of the reference gold
    failures: Mapping[str, str] = field(default_factory=dict)  # why a method has no rows
    imported: frozenset[str] = frozenset()  # the methods that are other systems
    name_of: Callable[[ConceptId], str] = str
    title_of: Callable[[str], str] = str  # what tables and statements call a method

    @property
    def gold(self) -> np.ndarray:
        """These rows are the gold mentions. Only what does not depend on a method holds in them."""
        return next(iter(self.given.values()), np.empty(0, LINK))

    def __len__(self) -> int:
        """Count the gold mentions that name a concept."""
        return int(self.gold["named"].sum())

    def rows(self, method: str, from_text: bool) -> np.ndarray:
        return (self.found if from_text else self.given).get(method, np.empty(0, LINK))

    def errors(self, method: str, from_text: bool) -> Counter[LinkError]:
        return Counter(filter(None, self.rows(method, from_text)["error"].tolist()))

    def name(self, concepts: tuple[ConceptId, ...] | None) -> str:
        return "" if concepts is None else " / ".join(map(self.name_of, concepts)) or "none"


@dataclass(frozen=True, slots=True)
class LinkFilter(Narrowing):
    """A filter selects a method's rows of linking. Each field that is given narrows it."""

    method: str | None = None
    from_text: bool | None = None
    slice: tuple[str, str] | None = None  # a key of LINK_SLICES and one of its values
    term: str | None = None
    error: LinkError | None = None
    versus: str | None = None  # keeps the gold on which it and `method` earned different credit
    only: str | None = None  # keeps the rows in which this field of LINK is true, or not empty

    @property
    def methods(self) -> list[str]:
        return [method for method in (self.method, self.versus) if method]

    def rows(self, evaluation: LinkingEvaluation) -> np.ndarray:
        """Return the row numbers, with the errors first. With `versus`, those where `method` is ahead come first."""
        links = evaluation.rows(self.method or "", bool(self.from_text))
        keep, order = np.ones(len(links), bool), links["credit"]
        if self.slice:
            keep &= links[self.slice[0]] == self.slice[1]
        if self.term is not None:
            keep &= np.fromiter((mention.term == self.term for mention in links["mention"]), bool, len(links))
        if self.error:
            keep &= links["error"] == self.error
        if self.only:
            keep &= links[self.only].astype(bool)
        if self.versus:
            other, gold = evaluation.rows(self.versus, bool(self.from_text)), links["is_gold"]
            order = np.zeros(len(links))
            order[gold] = other["credit"][other["is_gold"]] - links["credit"][gold]
            keep &= order != 0
        rows = np.flatnonzero(keep)
        return rows[np.argsort(order[rows], kind="stable")]

    def title(self, evaluation: LinkingEvaluation) -> str:
        parts = [" and ".join(map(evaluation.title_of, self.methods)) + (" differ" if self.versus else "")]
        parts.append("from the text" if self.from_text else "given the span")
        if self.term is not None:
            parts.append(f"“{self.term}”")
        if self.slice:
            parts.append(f"{LINK_SLICES[self.slice[0]]}: {self.slice[1]}")
        return " · ".join([*parts, self.error] if self.error else parts)
