"""The plots share a figure that remembers what was drawn where, each method's style, and saving."""

import io
import textwrap
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wsd_desk.evaluation.report.plots import Hotspot, Picture, PlotStyle
from wsd_desk.evaluation.results import BASELINE, Evaluation, MentionFilter
from wsd_desk.phrases import printable

DPI = 96
_HUES = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933"  # after Okabe and Ito
_MARKERS = "os^DvP"
_GREY = "#888888"
_POINT_RADIUS = 7


def short(text: str, limit: int = 28) -> str:
    text = printable(text)
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[1 - limit // 2 :]}"


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, max_lines=3, placeholder="…")


class Canvas:
    def __init__(self, style: PlotStyle, evaluation: Evaluation) -> None:
        self.style, self.title_of = style, evaluation.title_of
        self.row = style.points * 2.1  # the height in pixels of a line of text
        self.figure = Figure((style.width / DPI, (style.height or 420) / DPI), DPI, layout="constrained")
        self._methods = [method for method in evaluation.methods if method != BASELINE]
        self._areas: list[tuple[Axes, tuple[float, float, float, float], float, MentionFilter, str]] = []

    def need_height(self, pixels: float) -> None:
        self.figure.set_figheight(max(pixels, self.style.height) / DPI)

    def line_style(self, method: str) -> dict[str, Any]:
        """Return a method's style in every plot. Markers differ too, so that colour is never the only sign."""
        if method == BASELINE:
            return {"color": _GREY, "marker": "X", "markersize": 6}
        number = self._methods.index(method)
        return {
            "color": _HUES[number % len(_HUES)],
            "marker": _MARKERS[number % len(_MARKERS)],
            "markersize": 5,
            "linestyle": ("-", "--", "-.")[number // len(_HUES) % 3],
        }

    def legend(self, axes: Axes) -> None:
        lines = [line for line in axes.lines if line.get_gid() == "series"]
        longest = max(len(str(line.get_label())) for line in lines)
        columns = min(len(lines), max(1, int(self.style.width / (self.style.points * (5 + longest)))))
        self.figure.legend(handles=lines, loc="outside lower center", ncols=columns, frameon=False)

    def message(self, text: str) -> None:
        """Show words in place of a plot."""
        self.figure.text(0.5, 0.5, wrapped(text, 50), ha="center", va="center")

    def point(self, axes: Axes, x: float, y: float, filter_: MentionFilter, tip: str) -> None:
        self._areas.append((axes, (x, y, x, y), _POINT_RADIUS, filter_, tip))

    def area(
        self, axes: Axes, corners: tuple[float, float, float, float], filter_: MentionFilter, tip: str
    ) -> None:
        self._areas.append((axes, corners, 0, filter_, tip))

    def spots(self) -> list[Hotspot]:
        """Return the hotspots, once the figure has been laid out."""
        height, spots = self.figure.bbox.height, []
        for axes, corners, margin, filter_, tip in self._areas:
            placed = axes.transData.transform(np.reshape(corners, (2, 2)))
            (left, right), (low, high) = np.sort(placed.T).tolist()
            box = left - margin, height - high - margin, right + margin, height - low + margin
            spots.append(Hotspot(box, filter_, tip))
        return spots


def picture(
    draw: Callable[[Canvas], None], evaluation: Evaluation, style: PlotStyle, format_: str
) -> Picture:
    """Draw a plot. Each of the evaluation's methods has the same colour in every plot."""
    with matplotlib.rc_context(_settings(style)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        canvas, data = Canvas(style, evaluation), io.BytesIO()
        draw(canvas)
        undated = {"Date": None} if format_ == "svg" else None
        canvas.figure.savefig(data, format=format_, dpi=DPI * style.scale, metadata=undated)
        return Picture(data.getvalue(), canvas.spots())


def _settings(style: PlotStyle) -> dict[Any, Any]:
    return {
        **dict.fromkeys(["figure.facecolor", "axes.facecolor"], style.ground),
        **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], style.text),
        **dict.fromkeys(["axes.edgecolor", "grid.color"], style.line),
        **dict.fromkeys(["axes.spines.top", "axes.spines.right"], False),
        **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
        **dict.fromkeys(["text.parse_math", "text.usetex"], False),  # a term may hold dollar signs
        **dict.fromkeys(["figure.constrained_layout.w_pad", "figure.constrained_layout.h_pad"], 0.08),
        "font.size": style.points,
        "grid.linewidth": 0.6,
        "axes.axisbelow": True,
        "svg.hashsalt": "wsd-desk",
    }
