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
MEDMENTIONS_SOURCE = "MEDMENTIONS"
PUBMED_SOURCE = "PUBMED"

ABOUT = About(
    STARTER,
    "starter-2",
    (
        Source(STARTER_SOURCE, "The starter's ambiguous terms"),
        Source(OWN_SOURCE, "Model-written names, synonyms and glosses"),
        Source(MESH_SOURCE, "Medical Subject Headings"),
        Source(MEDMENTIONS_SOURCE, "Phrases that MedMentions' annotators linked to the concept"),
        Source(PUBMED_SOURCE, "Long forms that PubMed abstracts define"),
    ),
    "MeSH names and tree links, CUIs and semantic types are courtesy of the U.S. National Library of "
    "Medicine, and may not be its most current data. Other CUIs are those that annotators used in "
    "MedMentions (Mohan and Li 2019; CC0). The senses' synonyms and glosses are model-written, and so are the "
    "names of such CUIs, which may differ from the UMLS's.",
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
    indexed_as: str = ""  # a descriptor that has the sense among its entry terms, but another CUI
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


class AttestedName(NamedTuple):
    """This is a name that abstracts give to a concept. `types` are for a concept that has no other entry."""

    id: ConceptId
    text: str
    source: str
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
    return [
        Descriptor(ui, name, _items(others), _items(parents), cui, _items(types))
        for ui, name, others, parents, cui, types in rows
    ]


def attested_names() -> list[AttestedName]:
    return [
        AttestedName(id_, text, source, _items(types)) for id_, text, source, types in _table("names.tsv")
    ]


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


def entries(own: Sequence[StarterSense], attested: Sequence[AttestedName]) -> Iterator[ConceptEntry]:
    """Yield the senses, the MeSH descriptors, and the concepts of attested names.

    No name but a sense's term is left ambiguous. Senses have the first claim on a name, then MeSH headings, then
    attested names, and last MeSH's entry terms.
    """
    mesh = descriptors()
    types = {kind.id: kind for kind in semantic_types().values()}
    ids = {d.id: d.cui or f"MESH:{d.id}" for d in mesh} | {
        sense.mesh: sense.id for sense in own if sense.mesh
    }
    named = {d.name: ids[d.id] for d in mesh} | {sense.name: sense.id for sense in own}
    owners = {term_of(sense.name): sense.id for sense in own}
    owners |= {term_of(term): "" for sense in own for term in sense.terms}

    def free(concept: ConceptId, texts: Iterable[str], source: str) -> Iterator[Name]:
        """Give each name to the first concept that asks for it."""
        for text in texts:
            if (term := term_of(text)) not in owners:
                owners[term] = concept
                yield Name(text, source)

    for sense in own:
        if unknown := [name for name in sense.related if name not in named]:
            raise DeskError(f"{FOLDER}: {sense.id} is related to “{unknown[0]}”, which names no concept.")
        terms = [Name(term, STARTER_SOURCE) for term in sense.terms]
        minor = (f"MESH:{sense.indexed_as}",) if sense.indexed_as else ()
        concept = Concept(
            sense.id,
            sense.name,
            (Name(sense.name, OWN_SOURCE), *free(sense.id, sense.synonyms, OWN_SOURCE), *terms),
            (Definition(sense.gloss, OWN_SOURCE),),
            tuple(types[tui] for tui in sense.types),
            codes=minor,
        )
        yield ConceptEntry(concept, tuple(Relation("RO", named[name]) for name in sense.related), minor)
    headings = {d.id: list(free(ids[d.id], [d.name], MESH_SOURCE)) for d in mesh}
    found = [(one, name) for one in attested for name in free(one.id, [one.text], one.source)]
    described = set(ids.values())
    titles = {one.id: _title(name) for one, name in reversed(found) if one.id not in described}
    titles |= {sense.id: Name(sense.name, OWN_SOURCE) for sense in own}

    def part(
        id_: ConceptId, names: Sequence[Name] = (), tuis: Sequence[str] = (), codes: tuple[str, ...] = ()
    ) -> Concept:
        """Make one of the entries that the builder merges into a concept."""
        kinds = tuple(types[tui] for tui in tuis if tui in types)
        return Concept(id_, titles[id_].text, (titles[id_], *names), types=kinds, codes=codes)

    for descriptor in mesh:
        id_, code, heading = ids[descriptor.id], f"MESH:{descriptor.id}", headings[descriptor.id]
        titles.setdefault(
            id_, heading[0] if heading else Name(f"{descriptor.name} (MeSH heading)", MESH_SOURCE)
        )
        names = [*heading, *free(id_, descriptor.synonyms, MESH_SOURCE)]
        parents = tuple(Relation("PAR", ids[parent]) for parent in descriptor.parents)
        yield ConceptEntry(part(id_, names, descriptor.types, (code,)), parents)
        # As in the UMLS, a CUI that bears an entry term has the descriptor's code too.
        for other in sorted({owners[term_of(text)] for text in descriptor.synonyms} - described):
            if other and ":" not in other:
                yield ConceptEntry(part(other, codes=(code,)), (Relation("RO", id_),), (code,))
    for one, name in found:
        yield ConceptEntry(part(one.id, [name], one.types))


def _title(name: Name) -> Name:
    """Say of a phrase from MedMentions that it is one: the concept's own name is not known, and may be broader."""
    return Name(f"{name.text} (in MedMentions)", name.source) if name.source == MEDMENTIONS_SOURCE else name


def _table(name: str) -> list[list[str]]:
    return _rows((FOLDER / name).read_text("utf-8"))


def _rows(table: str) -> list[list[str]]:
    return [line.split("\t") for line in table.splitlines()[1:]]


def _items(cell: str) -> list[str]:
    return cell.split("|") if cell else []
