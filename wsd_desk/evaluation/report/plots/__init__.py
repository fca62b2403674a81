"""These are the plots of an evaluation. This module does not import matplotlib; the others do."""

from dataclasses import dataclass
from typing import NamedTuple

from wsd_desk.evaluation.results import MentionFilter

PLOTS = {
    "accuracy": "Accuracy with 95% intervals",
    "heat-map": "Accuracy by term and method",
    "confusion": "Confusion matrix",
    "learning": "Learning curves",
    "calibration": "Calibration",
    "coverage": "Accuracy against coverage",
}
FORMATS = "svg", "png"


@dataclass(frozen=True, slots=True)
class PlotStyle:
    """A style has colours, and a size in pixels of `scale` dots each. The default suits paper.

    Without a `height`, or if its rows need more, a plot takes the height that it needs.
    """

    width: int = 720
    height: int = 0
    scale: float = 3.0
    points: float = 9.0
    ground: str = "#ffffff"
    text: str = "#1b2430"
    line: str = "#d7dce3"
    dark: bool = False


class Hotspot(NamedTuple):
    """A hotspot is a cell or point of a picture, placed in pixels from its top left corner."""

    box: tuple[float, float, float, float]  # left, top, right and bottom
    filter: MentionFilter
    tip: str


class Picture(NamedTuple):
    """A picture is the bytes of an SVG or PNG file, with the places in it that stand for mentions."""

    data: bytes
    spots: list[Hotspot]
