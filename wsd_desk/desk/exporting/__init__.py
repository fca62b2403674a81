"""A corpus is exported with its data card here, and a stand-off one is rebuilt."""

from wsd_desk.desk.exporting.export import Exported, export
from wsd_desk.desk.exporting.rebuilding import Rebuilt, rebuild
from wsd_desk.desk.exporting.selection import Selection, choices
from wsd_desk.desk.exporting.splits import Splits
from wsd_desk.formats.fitting import NeedsSimplifying
from wsd_desk.formats.registry import FORMATS, WRITERS, Holds

__all__ = [
    "FORMATS",
    "WRITERS",
    "Exported",
    "Holds",
    "NeedsSimplifying",
    "Rebuilt",
    "Selection",
    "Splits",
    "choices",
    "export",
    "rebuild",
]
