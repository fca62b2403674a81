"""A vocabulary holds concepts with their names, definitions, types and relations, and finds their names in text."""

from wsd_desk.vocabulary.about import About, Source, VocabularyInfo
from wsd_desk.vocabulary.finder import Match
from wsd_desk.vocabulary.graph import Graph
from wsd_desk.vocabulary.highlights import Highlights
from wsd_desk.vocabulary.search import NearName
from wsd_desk.vocabulary.store import Retirement, Vocabulary

__all__ = [
    "About",
    "Graph",
    "Highlights",
    "Match",
    "NearName",
    "Retirement",
    "Source",
    "Vocabulary",
    "VocabularyInfo",
]
