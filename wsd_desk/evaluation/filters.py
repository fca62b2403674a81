"""A filter says which mentions stand behind a cell or a point."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from wsd_desk.evaluation.attributes import SLICES
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.phrases import counted
from wsd_desk.records import ConceptId


@dataclass(frozen=True, slots=True)
class MentionFilter:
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

    def __or__(self, other: Self) -> Self:
        given = {f.name: value for f in fields(other) if (value := getattr(other, f.name)) is not None}
        return replace(self, **given)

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
            parts.append(form.format(*self.methods))
        elif self.method:
            parts.append(self.method)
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
