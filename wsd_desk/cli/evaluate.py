"""These commands measure methods against gold: `evaluate`, `runs` and `paper`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import print_json, print_listing, shown_progress, warn, with_progress
from wsd_desk.cli.options import (
    AsJson,
    BackgroundName,
    MethodList,
    Overwrite,
    ProjectPath,
    VocabularyName,
    split_list,
)
from wsd_desk.errors import DeskError
from wsd_desk.tables import Table

Seed = Annotated[int, typer.Option(metavar="N", min=0, help="The seed of the folds.")]
ErrorKind = Literal["all", "missed-span", "wrong-span", "not-on-offer", "wrong-choice", "spurious-span"]


def evaluate(
    project: ProjectPath,
    test: Annotated[
        Path | None,
        typer.Option(metavar="OTHER", help="Learn from PROJECT's gold, and score on that of this project."),
    ] = None,
    methods: MethodList = None,
    linking: Annotated[
        bool | None,
        typer.Option(
            help="Score linking on all the gold too. Default: yes, except for slow methods such as llm."
        ),
    ] = None,
    as_json: AsJson = False,
    per_term: Annotated[bool, typer.Option("--per-term", help="Print accuracy by term.")] = False,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Print the paired tests of every two methods.")
    ] = False,
    slices: Annotated[bool, typer.Option("--slices", help="Print the figures by slice.")] = False,
    only: Annotated[
        str | None,
        typer.Option(metavar="BY=SLICE", help="Report the choice among candidates on one slice: how=blind."),
    ] = None,
    term: Annotated[
        str | None,
        typer.Option(
            "--term", metavar="TERM", help="Print this term's confusion matrices, and only its errors."
        ),
    ] = None,
    errors: Annotated[
        str | None,
        typer.Option(
            metavar="[A,]B", help="List the mentions that B missed, or that A got right and B missed."
        ),
    ] = None,
    error_kind: Annotated[
        ErrorKind | None,
        typer.Option(help="Have --errors list errors in linking: all, or those of one kind."),
    ] = None,
    folds: Annotated[int, typer.Option(metavar="N", help="Cross-validate in so many folds.")] = 5,
    seed: Seed = 0,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one HTML report.")] = None,
    tables: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write the tables as CSV.")] = None,
    plots: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write the six plots.")] = None,
    plot_format: Annotated[Literal["svg", "png"], typer.Option(help="The format of --plots.")] = "svg",
    keep: Annotated[str | None, typer.Option(metavar="NAME", help="Keep this run in the project.")] = None,
    overwrite: Overwrite = False,
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Measure methods against the project's gold, or against a test set.

    It scores the choice among a mention's candidates, and linking on all the gold: given each span, and from the
    text alone. By default the choice is scored for the project's columns, the methods that use no labels, learned
    and naive-bayes, and linking for learned and imported systems. Methods that are named get both, and so does the
    baseline mfs. `--methods all` names every one but llm.

    Example: wsd-desk evaluate gold.wsd --methods learned,fused --pairs

    Example: wsd-desk evaluate train.wsd --test test.wsd --errors learned --error-kind missed-span
    """
    if error_kind and not (linking is not False and len(split_list(errors)) == 1):
        raise DeskError("--error-kind sorts one method's errors in linking. Name it, as in --errors learned.")
    output, named = api.evaluating_output, split_list(methods)
    linkers = [*named, api.evaluating.BASELINE] if linking and named else linking is not False
    plot_paths = [plots / f"{name}.{plot_format}" for name in output.PLOTS] if plots else []
    targets = [*([report] if report else []), *(output.table_paths(tables) if tables else []), *plot_paths]
    with (
        api.Desk.open(project, vocabulary=vocabulary, background=background) as desk,
        api.evaluating.Study(desk, named, test=test, linking=linkers, folds=folds, seed=seed) as study,
    ):
        output.check_targets(study, targets, overwrite)
        name = None if keep is None else api.runs.new_name(desk, keep)
        with_progress(study.refresh, parallel=True)
        if only:
            by, _, value = only.partition("=")
            study.narrow(by.strip().replace("-", "_"), value.strip())
        term = None if term is None else study.term(term)
        details = [] if error_kind else list(_details(study.summary, term, split_list(errors)))
        linked = with_progress(study.linking, parallel=True)
        if error_kind and linked:
            kind = None if error_kind == "all" else error_kind.replace("-", " ")
            listed = [
                linked.errors(split_list(errors)[0], kind, from_text=x, term=term) for x in (False, True)
            ]
            details = [table for table in listed if table.rows] or listed[:1]
        if as_json:
            print_json(output.as_json(study, details))
        else:
            wanted = {"terms": per_term, "errors": True, "comparisons": pairs, "slices": slices}
            print(output.as_text(study, [key for key in wanted if wanted[key]], details))
        if as_json and not len(study.evaluation):
            warn(study.summary.headline)
        warn(*study.warnings(), *study.summary.cautions, *(linked.cautions if linked else ()))
        with shown_progress() as progress:
            if name:
                api.runs.keep(study, name, progress)
            if report:
                output.write_report(study, report, overwrite=overwrite, progress=progress)
            if tables:
                output.write_tables(study, tables, overwrite=overwrite, progress=progress)
            for path in plot_paths:
                output.write_plot(study, path.stem, path, term=term, overwrite=overwrite, progress=progress)


def _details(summary: "api.evaluating.Summary", term: str | None, errors: list[str]) -> Iterator[Table]:
    if term is not None:
        yield from (summary.confusion(method, term) for method in summary.methods)
    if errors:
        yield summary.errors(errors, term)


runs = typer.Typer(help="List, compare and repeat the evaluations kept by `evaluate --keep`.")
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A kept run's name.")]
_RUN_COLUMNS = (
    *("run", "when", "mentions", "vocabulary", "background", "folds", "seed", "test"),
    *("best", "accuracy", "best_linking", "accuracy_at_1", "f1"),
)


@runs.command("list")
def list_(project: ProjectPath, as_json: AsJson = False) -> None:
    """List the kept runs, each with its best figures."""
    with api.Desk.open(project) as desk:
        kept = api.runs.listing(desk)
    print_listing(_RUN_COLUMNS, kept.rows, as_json)
    if not kept.rows:
        warn("No run is kept. Use evaluate --keep NAME.")


@runs.command()
def show(project: ProjectPath, run: RunName, as_json: AsJson = False) -> None:
    """Print a run's figures and settings."""
    with api.Desk.open(project) as desk:
        kept = api.runs.kept_run(desk, run)
    _print_tables(as_json, kept.results(), kept.settings())


@runs.command()
def compare(
    project: ProjectPath,
    first: RunName,
    second: Annotated[str, typer.Argument(metavar="OTHER_RUN", help="The run to compare it with.")],
    as_json: AsJson = False,
) -> None:
    """Compare two runs, with paired tests if their gold is the same."""
    with api.Desk.open(project) as desk:
        both = api.runs.kept_run(desk, first), api.runs.kept_run(desk, second)
    _print_tables(as_json, api.runs.compare(*both))


@runs.command()
def repeat(project: ProjectPath, run: RunName, as_json: AsJson = False) -> None:
    """Repeat a run on the project as it then was.

    It exits with 1 if the results differ.
    """
    with api.Desk.open(project) as desk:
        both = api.runs.kept_run(desk, run), with_progress(api.runs.repeat, desk, run)
    _print_tables(as_json, api.runs.compare(*both))
    raise typer.Exit(0 if api.runs.same_results(*both) else 1)


@runs.command()
def remove(project: ProjectPath, run: RunName) -> None:
    """Remove a kept run."""
    with api.Desk.open(project) as desk:
        api.runs.remove(desk, run)


def _print_tables(as_json: bool, *tables: Table) -> None:
    if as_json:
        print_json({"tables": list(map(api.evaluating_output.table_as_json, tables))})
    else:
        print(*(table.text() for table in tables), sep="\n\n")


papers = typer.Typer(help="Print a paper's tables for any gold set.")
Gold = Annotated[
    Path, typer.Argument(metavar="GOLD", help="A project, or a corpus such as the MSH WSD or NLM WSD folder.")
]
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
    """Print the tables of Jimeno-Yepes and Aronson (2010).

    They hold the methods, the results for each word, and sense profiles.
    """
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
    """Print the tables of Antunes and Matos (2017).

    They hold the classifiers by their features, and the embeddings by their weighting.
    """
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
