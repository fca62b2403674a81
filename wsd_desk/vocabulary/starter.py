"""This module reads the starter vocabulary's source text, under `resources/starter`, as entries to build from."""

import gzip
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from wsd_desk.errors import DeskError
from wsd_desk.paths import RESOURCES, STARTER
from wsd_desk.records import Concept, ConceptId, Definition, Name, Relation, SemanticType
from wsd_desk.vocabulary.about import STARTER_SOURCE, About, ConceptEntry, Source
from wsd_desk.vocabulary.semantic_groups import GROUP_OF_TYPE
from wsd_desk.vocabulary.terms import term_of

if TYPE_CHECKING:
    from wsd_desk.vocabulary.store import Vocabulary

FOLDER = RESOURCES / "starter"
OWN_SOURCE = "WSD-DESK"
MESH_SOURCE = "MSH"

ABOUT = About(
    STARTER,
    "starter-1",
    (
        Source(STARTER_SOURCE, "The starter's ambiguous terms"),
        Source(OWN_SOURCE, "Model-written synonyms and glosses"),
        Source(MESH_SOURCE, "Medical Subject Headings"),
    ),
    "MeSH names and tree links, CUIs and semantic types are courtesy of the U.S. National Library of "
    "Medicine, and may not be its most current data. The senses' synonyms and glosses are model-written.",
)


@dataclass(frozen=True, slots=True)
class StarterSense:
    """A sense is one table of a source file. `related` holds names of senses or of MeSH descriptors."""

    id: ConceptId
    name: str
    terms: list[str]
    types: list[str]
    gloss: str
    mesh: str = ""
    synonyms: Iterable[str] = ()
    related: Iterable[str] = ()


@dataclass(frozen=True, slots=True)
class Descriptor:
    id: str
    name: str
    synonyms: list[str]
    parents: list[str]
    cui: str = ""
    types: Sequence[str] = ()


class Usage(NamedTuple):
    """These are model-written signs of a sense in a sentence.

    In a collocation, `_` stands for the term and `#` for a number. A cue is a word anywhere in the sentence.
    """

    collocations: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()


def senses() -> list[StarterSense]:
    tables = [tomllib.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.toml"))]
    return [StarterSense(concept, **fields) for table in tables for concept, fields in table.items()]


def descriptors() -> list[Descriptor]:
    rows = _rows(gzip.decompress((FOLDER / "mesh.tsv.gz").read_bytes()).decode())
    return [Descriptor(ui, name, _items(others), _items(parents)) for ui, name, others, parents in rows]


@cache
def successors() -> dict[ConceptId, ConceptId]:
    """Return the ids that earlier starters gave to senses, each with the id that the sense has now."""
    return {row[0]: row[1] for row in _table("successors.tsv")}


def current_id(vocabulary: "Vocabulary", concept: ConceptId) -> ConceptId:
    """Return the id under which a vocabulary has a concept that an earlier starter knew by a local or MeSH id.

    Any other id is returned as it is, and so is one that the vocabulary still has.
    """
    if not concept.startswith(("LOCAL:", "MESH:D")):
        return concept
    found = vocabulary.resolve(concept) or vocabulary.resolve(successors().get(concept, concept))
    return found[0] if len(found) == 1 else concept


def usage(concept: ConceptId) -> Usage:
    """Return the collocations and cues of a sense, in whichever vocabulary it is."""
    return _usages().get(successors().get(concept, concept), Usage())


@cache
def _usages() -> dict[ConceptId, Usage]:
    found: dict[ConceptId, Usage] = {}
    for ids, collocations, cues in _table("usage.tsv"):
        for concept in ids.split():
            before = found.get(concept, Usage())
            found[concept] = Usage(
                (*before.collocations, *_items(collocations)), (*before.cues, *cues.split())
            )
    return found


@cache
def semantic_types() -> dict[str, SemanticType]:
    """Return the types of NLM's Semantic Network, by name."""
    return {name: SemanticType(tui, name, GROUP_OF_TYPE[tui]) for tui, name in _table("types.tsv")}


def entries() -> Iterator[ConceptEntry]:
    """Yield the senses, then the MeSH descriptors. No name but a sense's term is left ambiguous."""
    own, mesh = senses(), descriptors()
    types = {kind.id: kind for kind in semantic_types().values()}
    ids = {d.id: d.cui or f"MESH:{d.id}" for d in mesh} | {
        sense.mesh: sense.id for sense in own if sense.mesh
    }
    named = {d.name: ids[d.id] for d in mesh} | {sense.name: sense.id for sense in own}
    taken = {term_of(text) for sense in own for text in (sense.name, *sense.terms)}

    def free(texts: Iterable[str], source: str) -> Iterator[Name]:
        """Give each name to the first concept that asks for it."""
        for text in texts:
            if (term := term_of(text)) not in taken:
                taken.add(term)
                yield Name(text, source)

    for sense in own:
        if unknown := [name for name in sense.related if name not in named]:
            raise DeskError(f"{FOLDER}: {sense.id} is related to “{unknown[0]}”, which names no concept.")
        terms = [Name(term, STARTER_SOURCE) for term in sense.terms]
        concept = Concept(
            sense.id,
            sense.name,
            (Name(sense.name, OWN_SOURCE), *free(sense.synonyms, OWN_SOURCE), *terms),
            (Definition(sense.gloss, OWN_SOURCE),),
            tuple(types[tui] for tui in sense.types),
        )
        yield ConceptEntry(concept, tuple(Relation("RO", named[name]) for name in sense.related))
    preferred = {sense.mesh: sense.name for sense in own if sense.mesh}
    headings = {d.id: list(free([d.name], MESH_SOURCE)) for d in mesh}  # before any entry term
    for descriptor in mesh:
        heading = headings[descriptor.id]
        if not heading and descriptor.id not in preferred:
            heading = [Name(f"{descriptor.name} (MeSH heading)", MESH_SOURCE)]
        concept = Concept(
            ids[descriptor.id],
            preferred.get(descriptor.id) or heading[0].text,
            (*heading, *free(descriptor.synonyms, MESH_SOURCE)),
            types=tuple(types[tui] for tui in descriptor.types),
            codes=(f"MESH:{descriptor.id}",),
        )
        yield ConceptEntry(concept, tuple(Relation("PAR", ids[parent]) for parent in descriptor.parents))


def _table(name: str) -> list[list[str]]:
    return _rows((FOLDER / name).read_text("utf-8"))


def _rows(table: str) -> list[list[str]]:
    return [line.split("\t") for line in table.splitlines()[1:]]


def _items(cell: str) -> list[str]:
    return cell.split("|") if cell else []
