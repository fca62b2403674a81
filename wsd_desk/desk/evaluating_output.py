"""A study is written out as JSON, plots, tables and a report. Every file passes the licence rule."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from wsd_desk.desk.core.licence import Licence, pseudonym
from wsd_desk.desk.evaluating import BASELINE, LinkingSummary, MentionFilter, Study, Summary
from wsd_desk.desk.evaluating.choosing import ALL
from wsd_desk.desk.evaluating.study import require_gold, require_study
from wsd_desk.desk.runs import run_of
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.attributes import UNNAMED
from wsd_desk.evaluation.report.html import html_report
from wsd_desk.evaluation.report.plots import FORMATS, PLOTS, Picture, PlotStyle
from wsd_desk.evaluation.report.plots import Hotspot as Hotspot
from wsd_desk.evaluation.report.results import TABLES, all_tables, main_tables
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.tables import safe_cell
from wsd_desk.methods import registry
from wsd_desk.progress import Progress, silent
from wsd_desk.tables import Table

_PAPER = PlotStyle()
_REPORT_WIDTHS = {"heat-map": 1080, "calibration": 530, "coverage": 530, "confusion": 560}


def as_json(study: Study, details: Sequence[Table] = ()) -> dict[str, Any]:
    """Return what `evaluate --json` prints. Its `methods` are those asked for; the baseline has its own key."""
    require_study(study)
    result, linking = study.summary.as_json(), study.linking()
    result |= {"test": study.test and study.test.path.name, "linking": linking and linking.as_json()}
    for part in filter(None, (result, result["linking"])):
        part["baseline"] = part["methods"].get(BASELINE)
        if study.methods and not {BASELINE, ALL} & set(map(registry.name_of, study.methods)):
            part["methods"].pop(BASELINE, None)
    if details:
        result["details"] = list(map(table_as_json, details))
    return result


def table_as_json(table: Table) -> dict[str, Any]:
    """Return a table as plain values, with each interval as two more columns."""
    columns, *rows = table.flat_rows()
    return {"title": table.title, "columns": columns, "rows": rows, "note": table.note}


def as_text(study: Study, names: Sequence[str] = (), details: Sequence[Table] = ()) -> str:
    """Return what `evaluate` prints. `names` are further tables, such as `slices`, of each kind of result."""
    summary, linking = study.summary, study.linking()
    parts = [summary.headline]
    if len(summary.evaluation):
        parts = [
            main_tables(summary, None)[0].text(),
            *(summary.tables[n].text() for n in names if n in summary.tables),
        ]
    parts.append("\n".join(summary.notes))
    if linking and linking.is_distinct:
        more = filter(None, (linking.tables.get(f"linking-{name}") for name in names))
        parts += [table.text() for table in (main_tables(summary, linking)[1], *more)]
    parts += ["\n".join(linking.notes if linking else ()), *(table.text() for table in details)]
    return "\n\n".join(filter(None, parts))


def plot(
    study: Study,
    name: str,
    format_: str = "svg",
    style: PlotStyle = _PAPER,
    *,
    method: str | None = None,
    term: str | None = None,
    summary: Summary | None = None,
    progress: Progress = silent,
) -> Picture:
    """Draw one of `PLOTS`, from the study's summary or the one given. `method` and `term` choose a confusion matrix."""
    from wsd_desk.evaluation.report.plots import charts
    from wsd_desk.evaluation.report.plots.canvas import Canvas, picture

    require_study(study)
    summary = summary or study.summary
    summary.require_gold()
    if name not in PLOTS or format_ not in FORMATS:
        raise DeskError(f"The plots are {', '.join(PLOTS)}, as {' or '.join(FORMATS)}; not {name}.{format_}.")
    draw: dict[str, Callable[[Canvas], None]] = {
        "accuracy": lambda canvas: charts.accuracy(canvas, summary.figures),
        "heat-map": lambda canvas: charts.heat_map(canvas, summary.evaluation, summary.methods),
        "confusion": lambda canvas: charts.confusion(canvas, summary.confusion(method, term)),
        "learning": lambda canvas: charts.learning(canvas, study.curves(progress)),
        "calibration": lambda canvas: charts.reliability(canvas, summary.evaluation),
        "coverage": lambda canvas: charts.coverage(canvas, summary.evaluation),
    }
    return picture(draw[name], summary.evaluation, style, format_)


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
    """Write one of `PLOTS` as SVG or PNG, by the file's suffix."""
    path = Path(path)
    summary, format_ = _to_write(study, [path], overwrite, progress), path.suffix[1:].lower()
    drawn = plot(study, name, format_, method=method, term=term, summary=summary, progress=progress)
    with _writing(path, overwrite) as made:
        made.write_bytes(drawn.data)


def table_paths(folder: Path) -> list[Path]:
    """Return the files that `write_tables` may write."""
    return [folder / f"{name}.csv" for name in TABLES]


def write_tables(
    study: Study, folder: Path | str, *, overwrite: bool = False, progress: Progress = silent
) -> None:
    """Write a CSV file for each table. The folder's other files stay."""
    paths = table_paths(Path(folder))
    tables = all_tables(_to_write(study, paths, overwrite, progress), _linking_to_write(study, progress))
    write_csv_files({path: tables[path.stem] for path in paths if path.stem in tables}, overwrite)


def write_csv_files(tables: Mapping[Path, Table], overwrite: bool) -> None:
    """Write each table to its path, with no cell that a spreadsheet would run as a formula."""
    check_targets(None, tables, overwrite)
    for path, table in tables.items():
        rows = ([safe_cell(c) if isinstance(c, str) else c for c in row] for row in table.flat_rows())
        with _writing(path, overwrite) as made, made.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)


def write_report(
    study: Study, path: Path | str, *, overwrite: bool = False, progress: Progress = silent
) -> None:
    """Write one self-contained HTML file. It holds terms and concept names, but no document's text."""
    summary, plots = _to_write(study, [Path(path)], overwrite, progress), {}
    linking = _linking_to_write(study, progress)
    with _writing(Path(path), overwrite) as made:
        for done, name in enumerate(PLOTS if len(summary.evaluation) else ()):
            progress("Drawing plots", done, len(PLOTS))
            style = PlotStyle(_REPORT_WIDTHS.get(name, _PAPER.width))
            plots[name] = plot(study, name, style=style, summary=summary, progress=progress).data
        title = f"Evaluation of {study.desk.path.name}" + (
            f" on {study.test.path.name}" if study.test else ""
        )
        made.write_text(html_report(title, summary, linking, run_of(study).settings(), plots), "utf-8")


def check_targets(study: Study | None, paths: Iterable[Path], overwrite: bool) -> None:
    """Refuse files that may not be written, before any work is done or any of them is written."""
    projects = [study.desk.path, study.sources.scored.path] if study else []
    for path in filter(Path.exists, paths):
        if path.is_dir() or any(map(path.samefile, projects)):
            raise DeskError(
                f"{path} is {'a folder' if path.is_dir() else 'the project'}. Choose another name."
            )
        if not overwrite:
            raise DeskError(f"{path} already exists. Choose another name, or ask to overwrite it.")


def _to_write(study: Study, paths: Iterable[Path], overwrite: bool, progress: Progress) -> Summary:
    """Return the summary from which every file is made, with no restricted name and no curator's."""
    require_study(study)
    check_targets(study, paths, overwrite)
    study.settle(progress)
    evaluation, alias = study.evaluation, cache(partial(pseudonym, study.sources.scored))
    attributes, scope = evaluation.attributes.copy(), evaluation.scope
    attributes["curator"] = [name if name == UNNAMED else alias(name) for name in attributes["curator"]]
    if study.within.slice and study.within.slice[0] == "curator":
        scope = MentionFilter(slice=("curator", attributes["curator"][0])).title(evaluation)
    released = replace(
        evaluation, attributes=attributes, scope=scope, name_of=cache(Licence(study.desk).label), title_of=str
    )
    return Summary(released, study.summary.figures)


def _linking_to_write(study: Study, progress: Progress) -> LinkingSummary | None:
    """Return the figures of linking as `_to_write` gives the others, and refuse a study that has neither."""
    linking = study.linking(progress)
    require_gold(study)
    name_of = cache(Licence(study.desk).label)
    return linking and LinkingSummary(replace(linking.evaluation, name_of=name_of, title_of=str))


@contextmanager
def _writing(path: Path, overwrite: bool) -> Iterator[Path]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DeskError(f"{path.parent}: the folder cannot be made: {error.strerror}.") from error
    with atomic_write(path, overwrite=overwrite) as made:
        yield made
