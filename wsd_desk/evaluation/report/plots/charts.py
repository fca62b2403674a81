"""Each of the plots is drawn on a canvas here, as points and lines or as a grid of shaded cells."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap, LinearSegmentedColormap

from wsd_desk.evaluation.evaluator import Curves
from wsd_desk.evaluation.report.plots.canvas import Canvas, short, wrapped
from wsd_desk.evaluation.results import BASELINE, Evaluation, MentionFilter
from wsd_desk.evaluation.stats.metrics import Metrics, calibration_bins, selective_accuracy
from wsd_desk.phrases import counted
from wsd_desk.tables import Table

_MIN_BIN_SIZE = 10  # mentions in a calibration bin
MAX_TERMS = 240
MAX_NUMBERS = 600
MAX_SENSES = 12


def accuracy(canvas: Canvas, metrics: Metrics) -> None:
    canvas.need_height(canvas.row * (1.15 * len(metrics.methods) + 3))
    axes = canvas.figure.subplots()
    left = max(-0.01, min(f.interval[0] for f in metrics.methods.values()) - 0.05)
    for y, (method, f) in enumerate(metrics.methods.items()):
        style, (low, high) = canvas.line_style(method), f.interval
        axes.plot(f.interval, [y, y], color=style["color"], linewidth=2)
        axes.plot(f.accuracy, y, color=style["color"], marker=style["marker"], markersize=7)
        axes.annotate(f"{f.accuracy:.3f}", (high, y), (6, 0), textcoords="offset points", va="center")
        tip = f"{canvas.title_of(method)}: {f.accuracy:.3f} [{low:.3f}, {high:.3f}]"
        canvas.area(axes, (left, y - 0.5, 1, y + 0.5), MentionFilter(method=method), tip)
    if baseline := metrics.methods.get(BASELINE):
        colour = canvas.line_style(BASELINE)["color"]
        axes.axvline(baseline.accuracy, color=colour, linestyle=":", linewidth=1)
    axes.set_yticks(
        range(len(metrics.methods)), [short(canvas.title_of(method)) for method in metrics.methods]
    )
    axes.set(xlim=(left, 1.01), ylim=(len(metrics.methods) - 0.5, -0.5))
    axes.set_xlabel("Accuracy, with its 95% interval")
    axes.grid(axis="x")


def learning(canvas: Canvas, curves: Curves) -> None:
    """Draw each learner's curve, against the best method that uses no labels."""
    full, axes = curves.full, canvas.figure.subplots()
    places = range(len(curves.points))
    for method in (m for m in full.methods if m in full.learners):
        values = [point.accuracy(method) for point in curves.points.values()]
        _series(canvas, axes, method, places, values)
        for x, size, value in zip(places, curves.points, values, strict=True):
            tip = f"{canvas.title_of(method)}, {size or 'all'} labels a term: {value:.3f}"
            canvas.point(axes, x, value, MentionFilter(method=method, max_labels=size or 0), tip)
    if best := max((m for m in full.methods if m not in full.learners), key=full.accuracy, default=None):
        colour, label = canvas.line_style(best)["color"], f"{short(canvas.title_of(best))} (no labels)"
        axes.axhline(
            full.accuracy(best), color=colour, linestyle="--", linewidth=1, label=label, gid="series"
        )
    axes.set_xticks(places, [str(size or "all") for size in curves.points])
    _finish(canvas, axes, f"Training labels for each term, at most\n{curves.note}".strip())


def reliability(canvas: Canvas, evaluation: Evaluation) -> None:
    methods = [method for method in evaluation.methods if method in evaluation.probabilistic]
    bands = {method: calibration_bins(evaluation.outcomes[method]) for method in methods}
    if not any(bands.values()):
        canvas.message("None of these methods gives probabilities.")
        return
    axes = canvas.figure.subplots()
    axes.plot([0, 1], [0, 1], color=canvas.style.text, linewidth=0.8, linestyle=":")
    for method, all_bins in filter(all, bands.items()):
        bins, few = (
            [b for b in all_bins if (b.mentions < _MIN_BIN_SIZE) == small] for small in (False, True)
        )
        hollow: dict[str, Any] = canvas.line_style(method) | {"linestyle": "", "fillstyle": "none"}
        _series(canvas, axes, method, [b.confidence for b in bins], [b.accuracy for b in bins])
        axes.plot([b.confidence for b in few], [b.accuracy for b in few], **hollow)
        for b in all_bins:
            size = counted(b.mentions, "mention")
            tip = f"{canvas.title_of(method)}: {b.accuracy:.2f} of {size} at probability {b.confidence:.2f}"
            filter_ = MentionFilter(method=method, confidence=(b.low, b.high))
            canvas.point(axes, b.confidence, b.accuracy, filter_, tip)
    least = min(b.confidence for bins in bands.values() for b in bins)
    axes.set(xlim=(least - 0.05, 1.02), ylim=(-0.03, 1.03))
    _finish(canvas, axes, f"Probability of the answer (hollow: under {_MIN_BIN_SIZE} mentions)")


def coverage(canvas: Canvas, evaluation: Evaluation) -> None:
    bands = {method: selective_accuracy(outcomes) for method, outcomes in evaluation.outcomes.items()}
    if not any(bands.values()):
        canvas.message("No method gave an answer.")
        return
    axes = canvas.figure.subplots()
    for method, steps in filter(all, bands.items()):
        shares = [band.mentions / len(evaluation) for band in steps]
        _series(canvas, axes, method, shares, [band.accuracy for band in steps])
        for share, band in zip(shares, steps, strict=True):
            size = counted(band.mentions, "answer")
            tip = f"{canvas.title_of(method)}: {band.accuracy:.3f} on its surest {size} ({share:.0%})"
            filter_ = MentionFilter(method=method, confidence=(band.low, band.high), answered=True)
            canvas.point(axes, share, band.accuracy, filter_, tip)
    axes.set_xlim(0, 1.03)
    _finish(canvas, axes, "Coverage: the share answered, surest first")


def _series(canvas: Canvas, axes: Axes, method: str, xs: Sequence[float], ys: Sequence[float]) -> None:
    axes.plot(
        xs, ys, label=short(canvas.title_of(method)), gid="series", linewidth=1.4, **canvas.line_style(method)
    )


def _finish(canvas: Canvas, axes: Axes, xlabel: str) -> None:
    axes.set(xlabel=xlabel, ylabel="Accuracy")
    axes.grid()
    canvas.legend(axes)


def heat_map(canvas: Canvas, evaluation: Evaluation, methods: Sequence[str]) -> None:
    """Draw terms by methods, the hardest terms first, in as many panels as fit side by side."""
    terms, style, titles = evaluation.terms, canvas.style, [short(canvas.title_of(m)) for m in methods]
    values = np.column_stack([evaluation.term_accuracy(method) for method in methods])
    shown = np.argsort(-terms.sizes, kind="stable")[:MAX_TERMS]
    shown = shown[np.argsort(values[shown].mean(axis=1), kind="stable")]
    numbered = len(shown) * len(methods) <= MAX_NUMBERS
    longest = max(len(short(terms.names[term], 20)) for term in shown)
    panel_width = style.points * (0.8 * longest + 6 + len(methods) * (3.4 if numbered else 2.2))
    panels = max(1, min(int(style.width / panel_width), ceil(len(shown) / 12)))
    rows = ceil(len(shown) / panels)
    canvas.need_height(canvas.row * (rows + 4) + 0.6 * style.points * max(map(len, titles)))
    parts = [shown[first : first + rows] for first in range(0, len(shown), rows)]
    all_axes = canvas.figure.subplots(1, len(parts), squeeze=False)[0]
    for axes, part in zip(all_axes, parts, strict=True):
        labels = [f"{short(terms.names[term], 20)} ({terms.sizes[term]:,})" for term in part]
        mesh = _cells(axes, values[part], labels, titles, "cividis", rows)
        axes.set_xticklabels(titles, rotation=45, ha="left", rotation_mode="anchor")
        for (y, x), value in np.ndenumerate(values[part]):
            term = terms.names[part[y]]
            tip = f"{titles[x]} on “{term}”: {value:.3f} of {counted(int(terms.sizes[part[y]]), 'mention')}"
            canvas.area(axes, (x, y, x + 1, y + 1), MentionFilter(term=term, method=methods[x]), tip)
            if numbered:
                _number(axes, x, y, f"{value:.2f}".lstrip("0")[:3], on_dark=value < 0.5)
    which = f"the {len(shown)} commonest of {len(terms):,} terms" if len(shown) < len(terms) else "term"
    bar = canvas.figure.colorbar(mesh, ax=all_axes, location="bottom", shrink=0.4, aspect=40, pad=0.3 / rows)
    bar.set_label(f"Accuracy by {which} (mentions in brackets), hardest first")


def confusion(canvas: Canvas, table: Table) -> None:
    """Draw a `tabulate.confusion_table`, shading each cell by its share of the row."""
    counts = np.array([row[1:] for row in table.rows])
    ys, xs = (np.sort(np.argsort(-counts.sum(axis=a), kind="stable")[:MAX_SENSES]).tolist() for a in (1, 0))
    shares = (counts / counts.sum(axis=1, keepdims=True))[np.ix_(ys, xs)]
    canvas.need_height(canvas.row * (2.8 * len(ys) + 5))
    axes = canvas.figure.subplots()
    letters = max(6, int((canvas.style.width / canvas.style.points - 20) / len(xs) / 0.85))
    senses = [wrapped(str(table.rows[y][0]), 18) for y in ys]
    answers = [wrapped(table.headings[x + 1], letters) for x in xs]
    shades = LinearSegmentedColormap.from_list(
        "", ["#2b323d", "#8ccbf5"] if canvas.style.dark else ["#f1f6fb", "#08519c"]
    )
    _cells(axes, shares, senses, answers, shades, len(ys))
    for (y, x), share in np.ndenumerate(shares):
        count, filter_ = counts[ys[y], xs[x]], table.filter_at(ys[y], xs[x] + 1)
        _number(axes, x, y, f"{count:,}", on_dark=(share > 0.55) != canvas.style.dark, size="large")
        tip = (
            f"{counted(count, 'mention')} of {table.rows[ys[y]][0]} answered with {table.headings[xs[x] + 1]}"
        )
        canvas.area(axes, (x, y, x + 1, y + 1), filter_ or MentionFilter(), tip)
    cut = f" (the {MAX_SENSES} commonest senses)" if shares.shape != counts.shape else ""
    axes.xaxis.set_label_position("top")
    axes.set(ylabel="Gold", xlabel=f"Answers for {short(table.title, 60)}{cut}")


def _cells(
    axes: Axes,
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    colours: str | Colormap,
    height: int,
) -> QuadMesh:
    mesh = axes.pcolormesh(
        values, cmap=colours, vmin=0, vmax=1, edgecolors=axes.get_facecolor(), linewidth=0.5
    )
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.set_ylim(height, 0)
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return mesh


def _number(axes: Axes, x: int, y: int, text: str, *, on_dark: bool, size: str = "small") -> None:
    colour = "white" if on_dark else "black"
    axes.text(
        x + 0.5, y + 0.5, text, ha="center", va="center_baseline", color=colour, size=size, in_layout=False
    )
