"""Turning a plot into SVG or PNG."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib

from wsd_desk.evaluation.report.plots import Look, Picture
from wsd_desk.evaluation.report.plots.canvas import DPI, Canvas


def picture(draw: Callable[[Canvas], None], methods: Sequence[str], look: Look, format_: str) -> Picture:
    """`methods` are all that any plot shows, so that each keeps its colour."""
    with matplotlib.rc_context(_settings(look)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        canvas, data = Canvas(look, methods), io.BytesIO()
        draw(canvas)
        undated = {"Date": None} if format_ == "svg" else None
        canvas.figure.savefig(data, format=format_, dpi=DPI * look.scale, metadata=undated)
        return Picture(data.getvalue(), canvas.spots())


def _settings(look: Look) -> dict[Any, Any]:
    return {
        **dict.fromkeys(["figure.facecolor", "axes.facecolor"], look.ground),
        **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], look.text),
        **dict.fromkeys(["axes.edgecolor", "grid.color"], look.line),
        **dict.fromkeys(["axes.spines.top", "axes.spines.right"], False),
        **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
        **dict.fromkeys(["text.parse_math", "text.usetex"], False),  # a term may hold dollar signs
        **dict.fromkeys(["figure.constrained_layout.w_pad", "figure.constrained_layout.h_pad"], 0.08),
        "font.size": look.points,
        "grid.linewidth": 0.6,
        "axes.axisbelow": True,
        "svg.hashsalt": "wsd-desk",
    }
