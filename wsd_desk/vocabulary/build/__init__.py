"""This package builds a vocabulary. Small readers yield entries; large ones hand tables to a `Builder`."""

from wsd_desk.vocabulary.about import About, Source
from wsd_desk.vocabulary.build.entries import ConceptEntry, build_from_entries

__all__ = ["About", "ConceptEntry", "Source", "build_from_entries"]
