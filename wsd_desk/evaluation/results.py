"""An evaluation holds what was found, with one row a mention."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from wsd_desk.records import ConceptId

BASELINE = "mfs"
FOLDS = 5
MAX_FOLDS = 100
SEED = 0


class Levels:
    """Levels are the distinct values of a column, sorted, with a code for which of them each row has."""

    def __init__(self, column: np.ndarray) -> None:
        values = column.tolist()
        self.names: list[str] = sorted(set(values), key=lambda name: (name.casefold(), name))
        numbers = {name: number for number, name in enumerate(self.names)}
        self.codes = np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))
        self.sizes = np.bincount(self.codes, minlength=len(self.names))

    def __len__(self) -> int:
        return len(self.names)

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.codes, values, len(self.names))

    def means(self, values: np.ndarray) -> np.ndarray:
        return self.sums(values) / self.sizes


@dataclass(frozen=True, eq=False)
class Evaluation:
    """An evaluation holds gold mentions and each method's outcomes on them. Its arrays have one row a mention.

    `left_out`, `candidate_recall` and `overlap` are always of all the gold, even if `scope` names a slice of it.
    """

    answers: np.ndarray  # of Answer, term by term
    attributes: np.ndarray  # of ATTRIBUTES
    outcomes: Mapping[str, np.ndarray]  # of OUTCOME, by the method's spec
    learners: frozenset[str] = frozenset()
    probabilistic: frozenset[str] = frozenset()
    left_out: Counter[str] = field(default_factory=Counter)  # by the keys of LEFT_OUT
    candidate_recall: float | None = None  # over all the gold that names a concept
    overlap: int = 0  # evaluated PMIDs that are in the background
    scope: str = ""
    folds: int = FOLDS
    seed: int = SEED
    fingerprint: str = ""  # of the evaluated gold
    name_of: Callable[[ConceptId], str] = str

    def __len__(self) -> int:
        return len(self.answers)

    @property
    def methods(self) -> list[str]:
        return list(self.outcomes)

    def where(self, rows: np.ndarray) -> Self:
        """Return the same results on some of the mentions, given as a mask or as row numbers."""
        outcomes = {method: outcomes[rows] for method, outcomes in self.outcomes.items()}
        return replace(self, answers=self.answers[rows], attributes=self.attributes[rows], outcomes=outcomes)

    def name(self, *concepts: ConceptId) -> str:
        return " / ".join(map(self.name_of, filter(None, concepts)))

    @cached_property
    def term_rows(self) -> dict[str, np.ndarray]:
        rows = np.split(np.argsort(self.terms.codes, kind="stable"), np.cumsum(self.terms.sizes))
        return dict(zip(self.terms.names, rows[:-1], strict=True))

    @cached_property
    def terms(self) -> Levels:
        return Levels(self.attributes["term"])

    @cached_property
    def documents(self) -> Levels:
        return Levels(self.attributes["group"])

    def credit(self, method: str) -> np.ndarray:
        return self.outcomes[method]["credit"]

    def accuracy(self, method: str) -> float:
        return float(self.credit(method).mean())

    def term_accuracy(self, method: str) -> np.ndarray:
        """Return the method's accuracy on each term, in the order of `terms.names`."""
        return self.terms.means(self.credit(method))

    def macro_accuracy(self, method: str) -> float:
        return float(self.term_accuracy(method).mean())

    def coverage(self, method: str) -> float:
        return float(self.outcomes[method]["answered"].mean())

    def reasons(self, method: str, *, answered: bool = False) -> Counter[str]:
        """Count the reasons why a method gave no answer or, if `answered`, the caveats on its answers."""
        outcomes = self.outcomes[method]
        return Counter(filter(None, outcomes["reason"][outcomes["answered"] == answered].tolist()))
