"""These plots are made of points and lines."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from wsd_desk.evaluation.curves import Curves
from wsd_desk.evaluation.filters import MentionFilter
from wsd_desk.evaluation.report.plots.canvas import Canvas, short
from wsd_desk.evaluation.results import BASELINE, Evaluation
from wsd_desk.evaluation.stats.metrics import Metrics, calibration_bins, selective_accuracy
from wsd_desk.phrases import counted

_MIN_BIN_SIZE = 10  # mentions in a calibration bin


def accuracy(canvas: Canvas, metrics: Metrics) -> None:
    canvas.need_height(canvas.row * (1.15 * len(metrics.methods) + 3))
    axes = canvas.figure.subplots()
    left = max(-0.01, min(f.interval[0] for f in metrics.methods.values()) - 0.05)
    for y, (method, f) in enumerate(metrics.methods.items()):
        style, (low, high) = canvas.line_style(method), f.interval
        axes.plot(f.interval, [y, y], color=style["color"], linewidth=2)
        axes.plot(f.accuracy, y, color=style["color"], marker=style["marker"], markersize=7)
        axes.annotate(f"{f.accuracy:.3f}", (high, y), (6, 0), textcoords="offset points", va="center")
        tip = f"{method}: {f.accuracy:.3f} [{low:.3f}, {high:.3f}]"
        canvas.area(axes, (left, y - 0.5, 1, y + 0.5), MentionFilter(method=method), tip)
    if baseline := metrics.methods.get(BASELINE):
        colour = canvas.line_style(BASELINE)["color"]
        axes.axvline(baseline.accuracy, color=colour, linestyle=":", linewidth=1)
    axes.set_yticks(range(len(metrics.methods)), list(map(short, metrics.methods)))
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
            tip = f"{method}, {size or 'all'} labels a term: {value:.3f}"
            canvas.point(axes, x, value, MentionFilter(method=method, max_labels=size or 0), tip)
    if best := max((m for m in full.methods if m not in full.learners), key=full.accuracy, default=None):
        colour, label = canvas.line_style(best)["color"], f"{short(best)} (no labels)"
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
            tip = f"{method}: {b.accuracy:.2f} of {counted(b.mentions, 'mention')} at probability {b.confidence:.2f}"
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
            tip = f"{method}: {band.accuracy:.3f} on its surest {counted(band.mentions, 'answer')} ({share:.0%})"
            filter_ = MentionFilter(method=method, confidence=(band.low, band.high), answered=True)
            canvas.point(axes, share, band.accuracy, filter_, tip)
    axes.set_xlim(0, 1.03)
    _finish(canvas, axes, "Coverage: the share answered, surest first")


def _series(canvas: Canvas, axes: Axes, method: str, xs: Sequence[float], ys: Sequence[float]) -> None:
    axes.plot(xs, ys, label=short(method), gid="series", linewidth=1.4, **canvas.line_style(method))


def _finish(canvas: Canvas, axes: Axes, xlabel: str) -> None:
    axes.set(xlabel=xlabel, ylabel="Accuracy")
    axes.grid()
    canvas.legend(axes)
