"""`evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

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
    from wsd_desk.evaluation.plots import PLOTS
    from wsd_desk.evaluation.tables import csv_paths

    plot_paths = [plots / f"{name}.{plot_format}" for name in PLOTS] if plots else []
    with (
        Desk.open(project, vocabulary=vocabulary, background=background) as desk,
        shown_progress() as progress,
    ):
        targets = [
            *([report] if report else []),
            *(csv_paths(tables) if tables else []),
            *plot_paths,
        ]
        output.check_targets(project, targets, overwrite)
        name = None if keep is None else runs.new_name(desk, keep)
        study = Study(desk, split_list(methods), folds=folds, seed=seed)
        study.refresh(progress)
        for message in desk.warnings():
            warn(message)
        if only:
            by, _, value = only.partition("=")
            study.narrow(by.strip().replace("-", "_"), value.strip())
        wanted = {"terms": per_term, "comparisons": pairs, "slices": slices}
        result = (
            _json(study)
            if as_json
            else _text(study, [t for t in wanted if wanted[t]], term, split_list(errors))
        )
        if name:
            runs.keep(study, name, progress)
        if report:
            output.write_report(study, report, overwrite=overwrite, progress=progress)
        if tables:
            output.write_tables(study, tables, overwrite=overwrite)
        for path in plot_paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            output.write_plot(study, path.stem, path, term=term, overwrite=overwrite, progress=progress)
    if as_json:
        print_json(result)
    else:
        print(result)
    for caution in (
        study.summary.cautions if len(study.evaluation) or not as_json else [study.summary.headline]
    ):
        warn(caution)


def _json(study: "Study") -> dict[str, Any]:
    """Under `methods` are those asked for; the baseline has a key of its own too."""
    from wsd_desk.desk.evaluating import ALL
    from wsd_desk.evaluation.results import BASELINE
    from wsd_desk.evaluation.summary import as_json
    from wsd_desk.methods.registry import name_of

    result = as_json(study.evaluation, study.summary)
    result["baseline"] = result["methods"].get(BASELINE)
    if study.methods and not {BASELINE, ALL} & set(map(name_of, study.methods)):
        result["methods"].pop(BASELINE, None)
    return result


def _text(study: "Study", tables: list[str], term: str | None, errors: list[str]) -> str:
    from wsd_desk.desk.evaluating_output import confusion
    from wsd_desk.evaluation.listing import errors_table

    summary = study.summary
    shown = [summary.tables[name] for name in ["methods", *tables]] if len(study.evaluation) else []
    if term is not None:
        shown += [confusion(study, method, term) for method in summary.figures.methods]
    if errors:
        shown.append(errors_table(study.evaluation, errors, term))
    return "\n\n".join(filter(None, [summary.headline, *(t.text() for t in shown), "\n".join(summary.notes)]))
