"""This package builds a vocabulary. Small readers yield entries; large ones hand tables to a `Builder`."""

from wsd_desk.vocabulary.about import About, Source
from wsd_desk.vocabulary.build.entries import Entry, build_from_entries

__all__ = ["About", "Entry", "Source", "build_from_entries"]
