"""The work behind the Evaluate view. It runs in another process, with a desk of its own and no Qt."""

from __future__ import annotations

from pathlib import Path

from wsd_desk.desk import Desk, runs
from wsd_desk.desk import evaluating_output as output
from wsd_desk.desk.evaluating import Study, installed_methods
from wsd_desk.evaluation.attributes import SLICES
from wsd_desk.evaluation.filters import MentionFilter
from wsd_desk.evaluation.report.listing import listing
from wsd_desk.evaluation.report.plots import Look, Picture
from wsd_desk.evaluation.report.tabulate import slices_of
from wsd_desk.evaluation.runs import compare, runs_table
from wsd_desk.gui.evaluate.process import Request, Results
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress
from wsd_desk.records import Mention
from wsd_desk.tables import Table

MAX_LISTED = 2000


class Server:
    """`open` and `refresh` come first; the other calls are about what `refresh` last gave."""

    _study: Study

    def __init__(self, project: Path, progress: Progress) -> None:
        self._project, self._progress = project, progress
        self._knowledge: object = None

    def open(self, overrides: dict[str, str], *fingerprints: str) -> None:
        """Use the same vocabulary and background as the window."""
        if self._knowledge != (overrides, fingerprints):
            desk = Desk.open(self._project, **overrides)
            if self._knowledge:
                self._study.desk.close()
            self._knowledge, self._study = (overrides, fingerprints), Study(desk)

    def refresh(self, request: Request) -> Results:
        study = self._study
        study.desk.follow()
        available = installed_methods(study.desk)
        study.methods = [method for method in request.methods if method in available]
        study.folds, study.seed = request.folds, request.seed
        missing = [
            f"{method} is not installed here." for method in request.methods if method not in available
        ]
        study.within = MentionFilter(slice=request.slice)
        study.refresh(self._progress)
        summary = study.summary
        slices = {
            (key, name): f"{SLICES[key]}: {name} ({size:,})"
            for key, levels in slices_of(study.whole).items()
            for name, size in zip(levels.names, levels.sizes, strict=True)
        }
        return Results(
            len(study.evaluation),
            summary.headline,
            [*study.desk.warnings(), *missing, *summary.cautions],
            summary.notes,
            summary.tables,
            slices,
            study.within.slice if study.within.slice in slices else None,
            available,
        )

    def picture(self, name: str, look: Look, about: MentionFilter) -> Picture:
        study = self._study
        return output.plot(study, name, "png", look, **self._subject(about), progress=self._progress)

    def mentions(self, filter_: MentionFilter) -> tuple[Table, list[Mention]]:
        evaluation = self._study.evaluation
        if filter_.most_labels is not None:
            evaluation = self._study.curves(self._progress).points[filter_.most_labels or None]
        rows = filter_.rows(evaluation)
        shown = f"the first {MAX_LISTED:,} of " if len(rows) > MAX_LISTED else ""
        order = ", errors first" if filter_.method and not filter_.versus else ""
        title = f"{filter_.title(evaluation)}: {shown}{counted(len(rows), 'mention')}{order}"
        rows = rows[:MAX_LISTED]
        table = listing(evaluation, rows, filter_.methods or list(self._study.summary.figures.methods), title)
        return table, [answer.mention for answer in evaluation.answers[rows]]

    def save_report(self, path: Path) -> None:
        output.write_report(self._exact(), path, overwrite=True, progress=self._progress)

    def save_tables(self, folder: Path) -> None:
        output.write_tables(self._exact(), folder, overwrite=True)

    def save_plot(self, path: Path, name: str, about: MentionFilter) -> None:
        output.write_plot(
            self._exact(), name, path, **self._subject(about), overwrite=True, progress=self._progress
        )

    def kept_runs(self) -> Table:
        return runs_table(runs.kept_runs(self._study.desk))

    def keep_run(self, name: str) -> None:
        runs.keep(self._study, name, self._progress)

    def remove_run(self, name: str) -> None:
        runs.remove(self._study.desk, name)

    def show_runs(self, *names: str) -> Table:
        """One run's figures, or the comparison of two."""
        kept = [runs.kept_run(self._study.desk, name) for name in names]
        return compare(*kept) if len(kept) == 2 else kept[0].results()

    def repeat_run(self, name: str) -> Table:
        desk = self._study.desk
        return compare(runs.kept_run(desk, name), runs.repeat(desk, name, self._progress))

    def _exact(self) -> Study:
        self._study.refresh(self._progress, exact=True)
        return self._study

    def _subject(self, about: MentionFilter) -> dict[str, str | None]:
        """The confusion matrix's method and term, unless they have left the evaluation."""
        evaluation = self._study.evaluation
        return {
            "method": about.method if about.method in evaluation.outcomes else None,
            "term": about.term if about.term in evaluation.term_rows else None,
        }
