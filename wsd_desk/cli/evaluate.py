"""`evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from wsd_desk.cli.common import (
    AsJson,
    BackgroundName,
    Overwrite,
    ProjectPath,
    VocabularyName,
    print_json,
    shown_progress,
    split_list,
    warn,
)

if TYPE_CHECKING:
    from wsd_desk.desk.evaluating import Study
    from wsd_desk.tables import Table


def evaluate(
    project: ProjectPath,
    methods: Annotated[
        str | None,
        typer.Option(
            metavar="A,B",
            help="Methods with any settings (mrd,knn:k=3), or all. Default: the project's columns, those "
            "that use no labels, learned and naive-bayes. The baseline mfs is always added.",
        ),
    ] = None,
    as_json: AsJson = False,
    per_term: Annotated[bool, typer.Option("--per-term", help="Print accuracy by term.")] = False,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Print the paired test of every two methods.")
    ] = False,
    slices: Annotated[bool, typer.Option("--slices", help="Print accuracy by slice.")] = False,
    only: Annotated[
        str | None, typer.Option(metavar="BY=SLICE", help="Report on one slice: how=blind.")
    ] = None,
    term: Annotated[
        str | None, typer.Option("--term", metavar="TERM", help="Print its confusion matrices.")
    ] = None,
    errors: Annotated[
        str | None,
        typer.Option(
            metavar="B | A,B", help="List the mentions that B missed, or that A got right and B missed."
        ),
    ] = None,
    folds: Annotated[int, typer.Option(help="For methods that learn.")] = 5,
    seed: Annotated[int, typer.Option(help="Of the folds and the bootstrap.")] = 0,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one HTML report.")] = None,
    tables: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write the tables as CSV.")] = None,
    plots: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write the six plots.")] = None,
    plot_format: Annotated[Literal["svg", "png"], typer.Option(help="Of --plots.")] = "svg",
    keep: Annotated[str | None, typer.Option(metavar="NAME", help="Keep this run in the project.")] = None,
    overwrite: Overwrite = False,
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Measure methods against the project's gold."""
    from wsd_desk.desk import Desk, runs
    from wsd_desk.desk import evaluating_output as output
    from wsd_desk.desk.evaluating import Study
    from wsd_desk.desk.evaluating_output import csv_paths
    from wsd_desk.evaluation.report.plots import PLOTS

    plot_paths = [plots / f"{name}.{plot_format}" for name in PLOTS] if plots else []
    targets = [*([report] if report else []), *(csv_paths(tables) if tables else []), *plot_paths]
    with Desk.open(project, vocabulary=vocabulary, background=background) as desk:
        output.check_targets(project, targets, overwrite)
        name = None if keep is None else runs.new_name(desk, keep)
        study = Study(desk, split_list(methods), folds=folds, seed=seed)
        with shown_progress() as progress:
            study.refresh(progress, parallel=True)
        if only:
            by, _, value = only.partition("=")
            study.narrow(by.strip().replace("-", "_"), value.strip())
        details = _details(study, term, split_list(errors))
        if as_json:
            _print_json(study, details)
        else:
            wanted = {"methods": True, "terms": per_term, "comparisons": pairs, "slices": slices}
            _print_text(study, [study.summary.tables[key] for key in wanted if wanted[key]] + details)
        for message in [*desk.warnings(), *study.summary.cautions]:
            warn(message)
        with shown_progress() as progress:
            if name:
                runs.keep(study, name, progress)
            for path in targets if len(study.evaluation) else ():
                path.parent.mkdir(parents=True, exist_ok=True)
            if report:
                output.write_report(study, report, overwrite=overwrite, progress=progress)
            if tables:
                output.write_tables(study, tables, overwrite=overwrite)
            for path in plot_paths:
                output.write_plot(study, path.stem, path, term=term, overwrite=overwrite, progress=progress)


def _details(study: "Study", term: str | None, errors: list[str]) -> "list[Table]":
    from wsd_desk.desk.evaluating_output import confusion
    from wsd_desk.evaluation.report.listing import errors_table

    tables = (
        [] if term is None else [confusion(study, method, term) for method in study.summary.figures.methods]
    )
    return [*tables, errors_table(study.evaluation, errors, term)] if errors else tables


def _print_json(study: "Study", details: "list[Table]") -> None:
    """Under `methods` are those asked for; the baseline has a key of its own too."""
    from wsd_desk.desk.evaluating import ALL
    from wsd_desk.evaluation.report.summary import as_json
    from wsd_desk.evaluation.results import BASELINE
    from wsd_desk.methods.registry import name_of

    result = as_json(study.evaluation, study.summary)
    result["baseline"] = result["methods"].get(BASELINE)
    if study.methods and not {BASELINE, ALL} & set(map(name_of, study.methods)):
        result["methods"].pop(BASELINE, None)
    if details:
        result["details"] = [{"title": t.title, "columns": t.headings, "rows": t.rows} for t in details]
    print_json(result)
    if not len(study.evaluation):
        warn(study.summary.headline)


def _print_text(study: "Study", tables: "list[Table]") -> None:
    texts = [table.text() for table in tables] if len(study.evaluation) else []
    print("\n\n".join(filter(None, [study.summary.headline, *texts, "\n".join(study.summary.notes)])))
