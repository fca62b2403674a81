"""Exporting a corpus with its data card, and rebuilding a stand-off one."""

from wsd_desk.desk.exporting.export import Exported, export
from wsd_desk.desk.exporting.rebuilding import rebuild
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
    "Selection",
    "Splits",
    "choices",
    "export",
    "rebuild",
]
