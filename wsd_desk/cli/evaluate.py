"""This is the `evaluate` command."""

from pathlib import Path
from typing import Annotated, Literal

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
    seed: Annotated[int, typer.Option(help="Of the folds.")] = 0,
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

    plot_paths = [plots / f"{name}.{plot_format}" for name in output.PLOTS] if plots else []
    targets = [*([report] if report else []), *(output.table_paths(tables) if tables else []), *plot_paths]
    with Desk.open(project, vocabulary=vocabulary, background=background) as desk:
        output.check_targets(desk, targets, overwrite)
        name = None if keep is None else runs.new_name(desk, keep)
        study = Study(desk, split_list(methods), folds=folds, seed=seed)
        with shown_progress() as progress:
            study.refresh(progress, parallel=True)
        if only:
            by, _, value = only.partition("=")
            study.narrow(by.strip().replace("-", "_"), value.strip())
        summary, no_gold = study.summary, not len(study.evaluation)
        details = [] if term is None else [summary.confusion(method, term) for method in summary.methods]
        details += [summary.errors(split_list(errors), term)] if split_list(errors) else []
        if as_json:
            print_json(output.as_json(study, details))
        else:
            wanted = {"methods": True, "terms": per_term, "comparisons": pairs, "slices": slices}
            shown = [] if no_gold else [summary.tables[key] for key in wanted if wanted[key]] + details
            parts = summary.headline, *(table.text() for table in shown), "\n".join(summary.notes)
            print(*filter(None, parts), sep="\n\n")
        for message in [
            *([summary.headline] if as_json and no_gold else []),
            *desk.warnings(),
            *summary.cautions,
        ]:
            warn(message)
        with shown_progress() as progress:
            if name:
                runs.keep(study, name, progress)
            if report:
                output.write_report(study, report, overwrite=overwrite, progress=progress)
            if tables:
                output.write_tables(study, tables, overwrite=overwrite, progress=progress)
            for path in plot_paths:
                output.write_plot(study, path.stem, path, term=term, overwrite=overwrite, progress=progress)
