"""These records say what a vocabulary is, where it comes from, and what goes into it."""

from dataclasses import dataclass

from wsd_desk.records import Concept, Relation

STARTER_SOURCE = "STARTER"
"""This source marks the starter's ambiguous terms, also where they are lent to another vocabulary."""

MINED_SOURCE = "MINED"
"""This source marks short forms mined from a background."""

SUFFIX = ".vocabulary"


@dataclass(frozen=True, slots=True)
class Source:
    """A source gives names and definitions. `restriction` is its level in the UMLS licence; 0 adds no terms."""

    id: str
    name: str = ""
    restriction: int = 0


@dataclass(frozen=True, slots=True)
class About:
    """This is what the maker of a vocabulary states. `notice` is the credit and licence to show with it."""

    name: str
    release: str = ""
    sources: tuple[Source, ...] = ()
    notice: str = ""
    umls: bool = False  # whether the UMLS licence covers it


@dataclass(frozen=True, slots=True)
class VocabularyInfo(About):
    """This adds what the build counted to `About`. Senses `borrowed` from the starter are not among `concepts`."""

    fingerprint: str = ""
    concepts: int = 0
    borrowed: int = 0
    names: int = 0
    defined: int = 0
    relations: int = 0


@dataclass(frozen=True, slots=True)
class ConceptEntry:
    """An entry is a concept with its relations. Inverses are added, and relations to unknown concepts dropped."""

    concept: Concept
    relations: tuple[Relation, ...] = ()
    minor_codes: tuple[str, ...] = ()  # those of its codes that stand mainly for another concept
