"""A background holds what is learned from unlabelled citations. `build` makes one; reading needs numpy alone."""

from wsd_desk.background.index import CitationIndex, WordCounts
from wsd_desk.background.info import BackgroundInfo, BuildSettings
from wsd_desk.background.store import Background

__all__ = ["Background", "BackgroundInfo", "BuildSettings", "CitationIndex", "WordCounts"]
