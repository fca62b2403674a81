"""A plot is drawn as SVG or PNG."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib

from wsd_desk.evaluation.report.plots import Picture, PlotStyle
from wsd_desk.evaluation.report.plots.canvas import DPI, Canvas


def picture(
    draw: Callable[[Canvas], None], methods: Sequence[str], style: PlotStyle, format_: str
) -> Picture:
    """Draw a plot. `methods` are all that any plot shows, so that each keeps its colour."""
    with matplotlib.rc_context(_settings(style)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        canvas, data = Canvas(style, methods), io.BytesIO()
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
