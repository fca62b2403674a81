"""An evaluation holds what was found, with one row a mention. A filter says which stand behind a cell or a point."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from wsd_desk.arguments import checked
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.attributes import SLICES
from wsd_desk.phrases import counted
from wsd_desk.records import Caveat, ConceptId, Ranking, SenseCaveat

BASELINE = "mfs"
FOLDS = 5
MAX_FOLDS = 100
SEED = 0


class Levels:
    """Levels are the distinct values of a column, sorted, with a code for which of them each row has."""

    def __init__(self, column: np.ndarray) -> None:
        values = column.tolist()
        self.names: list[str] = sorted(sorted(set(values)), key=str.casefold)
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

    `left_out`, `candidate_recall` and the overlaps are always of all the gold, even if `scope` names a slice of it.
    """

    answers: np.ndarray  # of Answer, term by term
    attributes: np.ndarray  # of ATTRIBUTES
    outcomes: Mapping[str, np.ndarray]  # of OUTCOME, by the method's spec
    learners: frozenset[str] = frozenset()
    probabilistic: frozenset[str] = frozenset()
    left_out: Counter[str] = field(default_factory=Counter)  # by the keys of LEFT_OUT
    candidate_recall: float | None = None  # over all the gold that names a concept
    overlap: int = 0  # evaluated PMIDs that are in the background
    references: tuple[str, ...] = ()  # the name and state of each
    reference_overlap: int = 0  # evaluated documents that were left out of them
    scope: str = ""
    folds: int = FOLDS
    seed: int = SEED
    training: int | None = None  # documents of other gold from which methods learned, if not cross-validated
    training_state: str = ""  # their fingerprint
    across_terms: frozenset[str] = frozenset()  # the methods that train on all terms at once
    language_model: str = ""  # the name of the one that `llm` asked
    fingerprint: str = ""  # of the evaluated gold
    name_of: Callable[[ConceptId], str] = str
    title_of: Callable[[str], str] = str  # what tables, plots and statements call a method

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
        """Return each mention's credit: 1 if right, 0 if wrong, and the chance value for a tie or no answer."""
        return self._of(method)["credit"]

    def _of(self, method: str) -> np.ndarray:
        if method not in self.outcomes:
            raise DeskError(f"“{method}” was not evaluated. These were: {', '.join(self.outcomes)}.")
        return self.outcomes[method]

    @checked
    def accuracy(self, method: str) -> float:
        """Return the method's mean `credit` over all the mentions."""
        return float(self.credit(method).mean())

    def term_accuracy(self, method: str) -> np.ndarray:
        """Return the method's accuracy on each term, in the order of `terms.names`."""
        return self.terms.means(self.credit(method))

    @checked
    def macro_accuracy(self, method: str) -> float:
        """Return the mean of the method's accuracies on the terms, so that each term counts equally."""
        return float(self.term_accuracy(method).mean())

    def coverage(self, method: str) -> float:
        """Return the share of the mentions at which the method put one candidate first."""
        return float(self._of(method)["answered"].mean())

    def reasons(self, method: str, *, answered: bool = False, brief: bool = False) -> Counter[str]:
        """Count the reasons why a method gave no answer or, if `answered`, the caveats on its answers.

        If `brief`, only a ranking's first caveat counts, and those that differ only in their sense count as one.
        """
        outcomes, reasons = self._of(method), Counter[str]()
        counts = Counter(filter(None, outcomes["caveats"][outcomes["answered"] == answered].tolist()))
        for caveats, count in counts.items():
            if brief and (first := caveats[0]) is not Caveat.FAILED:
                caveats = [first._replace(concept="a sense") if isinstance(first, SenseCaveat) else first]
            reasons[Ranking.cannot_tell(*caveats).reason] += count
        return reasons


@dataclass(frozen=True, slots=True)
class Narrowing:
    """One filter narrows another with `|`, by the fields that it gives."""

    def __or__(self, other: Self) -> Self:
        given = {f.name: value for f in fields(other) if (value := getattr(other, f.name)) is not None}
        return replace(self, **given)


@dataclass(frozen=True, slots=True)
class MentionFilter(Narrowing):
    """A filter selects evaluated mentions. Each field that is given narrows it."""

    term: str | None = None
    slice: tuple[str, str] | None = None  # a key of SLICES and one of its values
    method: str | None = None
    versus: str | None = None  # keeps those on which it and `method` earned different credit
    winner: int | None = None  # with `versus`, 0 keeps those where `method` earned more, and 1 the others
    sense: tuple[ConceptId, ...] | None = None
    predicted: ConceptId | None = None  # empty keeps those that `method` did not answer
    confidence: tuple[float, float] | None = None
    answered: bool | None = None
    max_labels: int | None = None  # the point of a learning curve whose outcomes are meant; 0 is the last

    @property
    def methods(self) -> list[str]:
        named = [method for method in (self.method, self.versus) if method]
        return named[::-1] if self.winner else named

    def rows(self, evaluation: Evaluation) -> np.ndarray:
        """Return the mentions' row numbers, with the method's errors first."""
        attributes, keep = evaluation.attributes, np.ones(len(evaluation), bool)
        if self.term is not None:
            keep &= attributes["term"] == self.term
        if self.slice:
            keep &= attributes[self.slice[0]] == self.slice[1]
        if self.sense:
            keep &= np.fromiter((sense == self.sense for sense in attributes["sense"]), bool, len(attributes))
        if not self.method:
            return np.flatnonzero(keep)
        outcomes = evaluation.outcomes[self.method]
        if self.versus:
            lead = evaluation.credit(self.methods[0]) - evaluation.credit(self.methods[1])
            keep &= lead != 0 if self.winner is None else lead > 0
        if self.predicted is not None:
            keep &= outcomes["predicted"] == self.predicted
        if self.confidence:
            low, high = self.confidence
            keep &= (outcomes["confidence"] >= low) & (outcomes["confidence"] <= high)
        if self.answered is not None:
            keep &= outcomes["answered"] == self.answered
        rows = np.flatnonzero(keep)
        return rows[np.argsort(outcomes["credit"][rows], kind="stable")]

    def title(self, evaluation: Evaluation) -> str:
        parts = [f"“{self.term}”"] if self.term is not None else []
        if self.slice:
            parts.append(f"{SLICES[self.slice[0]]}: {self.slice[1]}")
        if self.versus:
            form = "{} and {} differ" if self.winner is None else "{} ahead of {}"
            parts.append(form.format(*map(evaluation.title_of, self.methods)))
        elif self.method:
            parts.append(evaluation.title_of(self.method))
        if self.sense:
            parts.append(f"gold {evaluation.name(*self.sense)}")
        if self.predicted:
            parts.append(f"answered {evaluation.name(self.predicted)}")
        if self.predicted == "" or self.answered is False:
            parts.append("no answer")
        if self.confidence:
            parts.append("confidence {:.2f} to {:.2f}".format(*self.confidence))
        if self.max_labels:
            parts.append(f"at most {counted(self.max_labels, 'label')} a term")
        return " · ".join(parts) or "All evaluated mentions"
