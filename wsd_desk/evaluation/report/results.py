"""All that one evaluation found is gathered here, as figures and as tables."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

from wsd_desk.evaluation.linking.summary import LinkingSummary
from wsd_desk.evaluation.linking.tabulate import links_table
from wsd_desk.evaluation.report import tabulate
from wsd_desk.evaluation.report.summary import Summary
from wsd_desk.evaluation.results import Evaluation
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.tables import Table

TABLES = (
    *("methods", "terms", "comparisons", "slices", "confusions", "mentions"),
    *(
        "linking",
        "linking-errors",
        "linking-comparisons",
        "linking-slices",
        "linking-mentions",
        "linking-marks",
    ),
)


@dataclass(frozen=True, eq=False, repr=False)
class Results(Evaluation):
    """The results are an `Evaluation` of the choice among candidates, with `linking` on all the gold."""

    linking: LinkingSummary | None = None

    @classmethod
    def of(cls, choice: Evaluation, linking: LinkingSummary | None) -> Self:
        """Put the two kinds of result together."""
        return cls(**{each.name: getattr(choice, each.name) for each in fields(Evaluation)}, linking=linking)

    @cached_property
    def summary(self) -> Summary:
        """The summary has the metrics, intervals and notes of the choice among candidates."""
        return Summary(self, compute_metrics(self))

    @property
    def headline(self) -> str:
        """The headline says how much gold was a choice among candidates."""
        return self.summary.headline

    @cached_property
    def tables(self) -> dict[str, Table]:
        """These are all the tables, by the names of the files that `evaluate --tables` writes."""
        return all_tables(self.summary, self.linking)

    def __repr__(self) -> str:
        return "\n\n".join(table.text() for table in self._main_tables())

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self._main_tables())

    def _main_tables(self) -> list[Table]:
        return main_tables(self.summary, self.linking)


def main_tables(choice: Summary, linking: LinkingSummary | None) -> list[Table]:
    """Return the table of methods for each kind of result, with the amount of gold in its title."""
    made = [replace(choice.tables["methods"], title=f"Choice among candidates: {choice.headline}")]
    if linking and linking.is_distinct:
        made.append(replace(linking.tables["linking"], title=f"Linking: {linking.headline}"))
    return made


def all_tables(choice: Summary, linking: LinkingSummary | None) -> dict[str, Table]:
    """Return each of `TABLES` that there are results for."""
    made = choice.tables | {
        "confusions": tabulate.confusions_table(choice.evaluation, choice.methods),
        "mentions": tabulate.mentions_table(choice.evaluation, choice.methods),
    }
    if linking:
        made |= linking.tables
        for name, from_text in (("linking-mentions", False), ("linking-marks", True)):
            made[name] = links_table(linking.evaluation, list(linking.figures), from_text)
    return made
