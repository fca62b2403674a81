"""What is learned from unlabelled citations. Reading needs numpy alone; `build` makes one."""

from wsd_desk.background.index import CitationIndex, WordCounts
from wsd_desk.background.info import BuildSettings, Info
from wsd_desk.background.store import Background

__all__ = ["Background", "BuildSettings", "CitationIndex", "Info", "WordCounts"]
