"""A study's plots, tables and report, as pictures and as files."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_desk.desk.evaluating import Study
from wsd_desk.desk.runs import run_of
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.report import tabulate
from wsd_desk.evaluation.report.html import html_report
from wsd_desk.evaluation.report.plots import FORMATS, PLOTS, Look, Picture
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.tables import safe_cell
from wsd_desk.progress import Progress, silent
from wsd_desk.tables import Table

if TYPE_CHECKING:
    from wsd_desk.evaluation.report.plots.canvas import Canvas

_PAPER = Look()
_REPORT_WIDTHS = {"heat-map": 1080, "calibration": 530, "coverage": 530, "confusion": 560}


def confusion(study: Study, method: str | None = None, term: str | None = None) -> Table:
    """By default of the best method, on the term where it makes most errors."""
    _require_gold(study)
    evaluation = study.evaluation
    method = method or next(iter(study.summary.figures.methods))
    if method not in evaluation.outcomes:
        raise DeskError(f"{method} was not evaluated.")
    if term is None:
        term = evaluation.terms.names[evaluation.terms.sums(1 - evaluation.credit(method)).argmax()]
    if term not in evaluation.term_rows:
        raise DeskError(f"No gold of the term “{term}” was evaluated.")
    return tabulate.confusion_table(evaluation, method, term)


def plot(
    study: Study,
    name: str,
    format_: str = "svg",
    look: Look = _PAPER,
    *,
    method: str | None = None,
    term: str | None = None,
    progress: Progress = silent,
) -> Picture:
    """One of `PLOTS`. `method` and `term` are for the confusion matrix."""
    from wsd_desk.evaluation.report.plots import drawing, grids, lines

    _require_gold(study)
    if name not in PLOTS or format_ not in FORMATS:
        raise DeskError(f"The plots are {', '.join(PLOTS)}, as {' or '.join(FORMATS)}; not {name}.{format_}.")
    evaluation, metrics = study.evaluation, study.summary.figures
    draw: dict[str, Callable[[Canvas], None]] = {
        "accuracy": lambda canvas: lines.accuracy(canvas, metrics),
        "heat-map": lambda canvas: grids.heat_map(canvas, evaluation, list(metrics.methods)),
        "confusion": lambda canvas: grids.confusion(canvas, confusion(study, method, term)),
        "learning": lambda canvas: lines.learning(canvas, study.curves(progress)),
        "calibration": lambda canvas: lines.reliability(canvas, evaluation),
        "coverage": lambda canvas: lines.coverage(canvas, evaluation),
    }
    return drawing.picture(draw[name], evaluation.methods, look, format_)


def write_plot(
    study: Study,
    name: str,
    path: Path | str,
    *,
    method: str | None = None,
    term: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> None:
    """As SVG or PNG, by the file's suffix."""
    path = Path(path)
    with atomic_write(path, overwrite=overwrite) as made:
        picture = plot(study, name, path.suffix[1:].lower(), method=method, term=term, progress=progress)
        made.write_bytes(picture.data)


def write_tables(study: Study, folder: Path | str, *, overwrite: bool = False) -> None:
    """A CSV file for each table. The folder's other files stay."""
    _require_gold(study)
    paths = csv_paths(Path(folder))
    check_targets(study.desk.path, paths, overwrite)
    arguments = study.evaluation, list(study.summary.figures.methods)
    tables = study.summary.tables | {
        "confusions": tabulate.confusions_table(*arguments),
        "mentions": tabulate.mentions_table(*arguments),
    }
    write_csv_files({path: tables[path.stem] for path in paths}, overwrite)


def csv_paths(folder: Path) -> list[Path]:
    names = "methods", "terms", "comparisons", "slices", "confusions", "mentions"
    return [folder / f"{name}.csv" for name in names]


def write_csv_files(tables: Mapping[Path, Table], overwrite: bool) -> None:
    """Write each table to its path, with no cell that a spreadsheet would run as a formula."""
    for path, table in tables.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            atomic_write(path, overwrite=overwrite) as made,
            made.open("w", encoding="utf-8-sig", newline="") as file,
        ):
            csv.writer(file).writerows(
                [safe_cell(c) if isinstance(c, str) else c for c in row] for row in table.flat_rows()
            )


def write_report(
    study: Study, path: Path | str, *, overwrite: bool = False, progress: Progress = silent
) -> None:
    """One self-contained HTML file. It holds terms and concept names, but no document's text."""
    _require_gold(study)
    check_targets(study.desk.path, [Path(path)], overwrite)
    with atomic_write(Path(path), overwrite=overwrite) as made:
        plots = {}
        for done, name in enumerate(PLOTS):
            progress("Drawing plots", done, len(PLOTS))
            plots[name] = plot(
                study, name, look=Look(_REPORT_WIDTHS.get(name, _PAPER.width)), progress=progress
            ).data
        matrices = list(map(partial(confusion, study, None), study.evaluation.terms.names))
        title = f"Evaluation of {study.desk.path.name}"
        made.write_text(html_report(title, study.summary, run_of(study).table(), plots, matrices), "utf-8")


def check_targets(project: Path, paths: Iterable[Path], overwrite: bool) -> None:
    """Refuse before any work is done or any of several files is written."""
    for path in filter(Path.exists, paths):
        if path.is_dir() or path.samefile(project):
            raise DeskError(
                f"{path} is {'a folder' if path.is_dir() else 'the project'}. Choose another name."
            )
        if not overwrite:
            raise DeskError(f"{path} already exists. Choose another name, or ask to overwrite it.")


def _require_gold(study: Study) -> None:
    if not len(study.evaluation):
        raise DeskError(study.summary.headline)
