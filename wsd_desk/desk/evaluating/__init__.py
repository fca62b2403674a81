"""This evaluates methods on a project's gold."""

from collections.abc import Sequence
from pathlib import Path

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.evaluating.choosing import chosen_methods
from wsd_desk.desk.evaluating.study import MentionListing, Study
from wsd_desk.evaluation.linking.results import LinkError, LinkFilter
from wsd_desk.evaluation.linking.summary import LinkingSummary
from wsd_desk.evaluation.report.results import Results
from wsd_desk.evaluation.report.summary import Summary
from wsd_desk.evaluation.results import BASELINE, FOLDS, MAX_FOLDS, SEED, Evaluation, MentionFilter
from wsd_desk.progress import Progress, silent

__all__ = [
    "BASELINE",
    "FOLDS",
    "MAX_FOLDS",
    "SEED",
    "Evaluation",
    "LinkError",
    "LinkFilter",
    "LinkingSummary",
    "MentionFilter",
    "MentionListing",
    "Results",
    "Study",
    "Summary",
    "chosen_methods",
    "evaluate",
]


def evaluate(
    desk: Desk,
    methods: Sequence[str] = (),
    *,
    test: Desk | Path | str | None = None,
    linking: bool | Sequence[str] = True,
    folds: int = FOLDS,
    seed: int = SEED,
    progress: Progress = silent,
) -> Results:
    """Evaluate once: the choice among candidates, and linking on all the gold.

    The arguments are those of a `Study`, which also follows the project, and gives plots and reports.
    """
    with Study(desk, methods, test=test, linking=linking, folds=folds, seed=seed) as study:
        return Results.of(study.refresh(progress), study.linking(progress))
