"""What a vocabulary says about itself."""

from dataclasses import dataclass

STARTER_SOURCE = "STARTER"
"""Marks the starter's ambiguous terms, also where they are lent to another vocabulary."""

MINED_SOURCE = "MINED"
"""Marks short forms mined from a background."""

SUFFIX = ".vocabulary"


@dataclass(frozen=True, slots=True)
class Source:
    """Where names and definitions come from. `restriction` is the UMLS's level; 0 adds no terms."""

    id: str
    name: str = ""
    restriction: int = 0


@dataclass(frozen=True, slots=True)
class About:
    """What the maker of a vocabulary states. `notice` is the credit and licence to show with it."""

    name: str
    release: str = ""
    sources: tuple[Source, ...] = ()
    notice: str = ""
    umls: bool = False  # whether the UMLS licence covers it


@dataclass(frozen=True, slots=True)
class VocabularyInfo(About):
    """`About`, with what the build counted. `borrowed` senses of the starter are not among `concepts`."""

    fingerprint: str = ""
    concepts: int = 0
    borrowed: int = 0
    names: int = 0
    defined: int = 0
    relations: int = 0
