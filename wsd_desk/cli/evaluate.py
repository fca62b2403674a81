"""These commands measure methods against gold: `evaluate`, `runs` and `paper`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import print_json, shown_progress, warn, with_progress
from wsd_desk.cli.options import AsJson, BackgroundName, Overwrite, ProjectPath, VocabularyName, split_list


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
    test: Annotated[
        Path | None,
        typer.Option(metavar="OTHER", help="Train on PROJECT's gold, and score on this project's."),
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
    output = api.evaluating_output
    plot_paths = [plots / f"{name}.{plot_format}" for name in output.PLOTS] if plots else []
    targets = [*([report] if report else []), *(output.table_paths(tables) if tables else []), *plot_paths]
    with api.Desk.open(project, vocabulary=vocabulary, background=background) as desk:
        output.check_targets(desk, targets, overwrite)
        name = None if keep is None else api.runs.new_name(desk, keep)
        study = api.evaluating.Study(desk, split_list(methods), test=test, folds=folds, seed=seed)
        with_progress(study.refresh, parallel=True)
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
        if as_json and no_gold:
            warn(summary.headline)
        warn(*desk.warnings(), *summary.cautions)
        with shown_progress() as progress:
            if name:
                api.runs.keep(study, name, progress)
            if report:
                output.write_report(study, report, overwrite=overwrite, progress=progress)
            if tables:
                output.write_tables(study, tables, overwrite=overwrite, progress=progress)
            for path in plot_paths:
                output.write_plot(study, path.stem, path, term=term, overwrite=overwrite, progress=progress)


runs = typer.Typer(help="List, compare and repeat the evaluations kept by `evaluate --keep`.")
RunName = Annotated[str, typer.Argument(help="A kept run's name.")]


@runs.command("list")
def list_(project: ProjectPath) -> None:
    """List the kept runs."""
    with api.Desk.open(project) as desk:
        kept = api.runs.listing(desk)
    print(kept.text() if kept.rows else "No run is kept. Use evaluate --keep NAME.")


@runs.command()
def show(project: ProjectPath, run: RunName) -> None:
    """Print a run's figures and settings."""
    with api.Desk.open(project) as desk:
        kept = api.runs.kept_run(desk, run)
    print(kept.results().text(), kept.settings().text(), sep="\n\n")


@runs.command()
def compare(project: ProjectPath, first: RunName, second: RunName) -> None:
    """Compare two runs method by method, with paired tests if their gold is the same."""
    with api.Desk.open(project) as desk:
        print(api.runs.compare(api.runs.kept_run(desk, first), api.runs.kept_run(desk, second)).text())


@runs.command()
def repeat(project: ProjectPath, run: RunName) -> None:
    """Repeat a run on the project as it then was. Exits with 1 if the results differ."""
    with api.Desk.open(project) as desk:
        both = api.runs.kept_run(desk, run), with_progress(api.runs.repeat, desk, run)
    print(api.runs.compare(*both).text())
    raise typer.Exit(0 if api.runs.same_results(*both) else 1)


@runs.command()
def remove(project: ProjectPath, run: RunName) -> None:
    """Remove a kept run."""
    with api.Desk.open(project) as desk:
        api.runs.remove(desk, run)


papers = typer.Typer(help="Print a paper's tables for any gold set.")
Gold = Annotated[
    Path, typer.Argument(metavar="GOLD", help="A project, or a corpus such as the MSH WSD or NLM WSD folder.")
]
Seed = Annotated[int, typer.Option(min=0, help="Fixes the folds.")]
CsvFolder = Annotated[
    Path | None, typer.Option("--csv", metavar="FOLDER", help="Also write table-N.csv for each table here.")
]


@papers.command("jimeno-yepes-2010")
def jimeno_yepes(
    gold: Gold,
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
    seed: Seed = 0,
    csv: CsvFolder = None,
    overwrite: Overwrite = False,
) -> None:
    """Print the tables of Jimeno-Yepes and Aronson (2010): methods, results per word, sense profiles."""
    with (
        shown_progress() as progress,
        api.papers.gold_set(gold, vocabulary, background, progress) as (desk, remarks),
    ):
        tables = api.papers.jimeno_yepes_2010(desk, seed=seed, progress=progress)
    _print_paper(tables, remarks, csv, overwrite)


@papers.command("antunes-2017")
def antunes(
    gold: Gold,
    vocabulary: VocabularyName = None,
    background: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Repeat it for a column each. Default: the project's, else the starter."
        ),
    ] = None,
    seed: Seed = 0,
    csv: CsvFolder = None,
    overwrite: Overwrite = False,
) -> None:
    """Print the tables of Antunes and Matos (2017): classifiers by features, embeddings by weighting."""
    first = background[0] if background else None
    with (
        shown_progress() as progress,
        api.papers.gold_set(gold, vocabulary, first, progress) as (desk, remarks),
    ):
        tables = api.papers.antunes_2017(desk, background or (), seed=seed, progress=progress)
    _print_paper(tables, remarks, csv, overwrite)


def _print_paper(
    tables: "api.papers.PaperTables", remarks: list[str], csv: Path | None, overwrite: bool
) -> None:
    warn(*remarks)
    print(tables.text())
    if csv:
        warn(f"Wrote {len(tables.write_csv(csv, overwrite=overwrite))} tables to {csv}.")
