"""The id strings of corpora are read as concepts here."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote, unquote

from wsd_desk.records import ConceptId, Decision, Outcome, SourceLabel

ENTITY_TYPE = "Concept"
"""A mention has this type if no corpus gives it another."""

NO_CONCEPT = "-1"

_NONE = {"", NO_CONCEPT, "-", "none", "nil", "null", "cui-less", "cuiless", "mesh:-1"}
_MESH = re.compile(r"[CD](\d{6}|\d{9})|Q\d{6}")  # a CUI has seven digits
_ONE_ID = re.compile(r"\s*([A-Za-z][\w.-]*:[^\s:]+|[A-Za-z]*-?\d+(\(Tax:\d+\))?|CUI-less)\s*")
_VARIANT = re.compile(r"tmVar:|[a-z]?\|[A-Z]{2,}\|")  # `p|SUB|S|389|A` is one mutation
_ADDRESS = re.compile(
    r"https?://(?:id\.nlm\.nih\.gov/mesh/(?:\d{4}/)?|purl\.bioontology\.org/ontology/MESH/"
    r"|(?:uts\.nlm\.nih\.gov/uts|linkedlifedata\.com/resource)/umls/(?:concept|id)/)(\w+)"
    r"|https?://purl\.obolibrary\.org/obo/([A-Za-z]+)_(\w+)"
)
_REGISTRY, _OWN = "https://bioregistry.io/", "urn:wsd-desk:"
_OBO = frozenset({"CHEBI", "CL", "DOID", "GO", "HP", "MONDO", "NCBITaxon", "NCIT", "PR", "SO", "UBERON"})
_IRI = re.compile(r'(?:https?://|urn:)[^\x00-\x20<>"{}|^`\\]+')
_BY_TYPE = {"gene": "NCBIGene", "species": "NCBITaxon"}  # PubTator gives these as bare numbers


def meaning(labels: Sequence[SourceLabel]) -> tuple[Outcome, tuple[ConceptId, ...]]:
    """Return what one span's labels say. Ids in one label are a composite; separate labels are alternatives."""
    each = [concepts_of(label.identifier, label.entity_type) for label in labels]
    concepts = each[0] if len(each) == 1 else tuple(dict.fromkeys(c for found in each for c in found))
    if not concepts:
        return "none", ()
    return "all" if len(concepts) > 1 and all(found == concepts for found in each) else "any", concepts


@lru_cache(maxsize=1 << 14)
def labels_for(
    outcome: Outcome, concepts: tuple[ConceptId, ...], kind: str = ENTITY_TYPE
) -> tuple[SourceLabel, ...]:
    """Return the labels that `meaning` reads back as this decision."""
    identifiers = ["|".join(concepts) or NO_CONCEPT] if outcome != "any" else concepts
    return tuple([SourceLabel(kind, identifier) for identifier in identifiers])


def labels_of(decision: Decision) -> tuple[SourceLabel, ...]:
    """Return the labels that a decision was imported with, else its own."""
    return decision.sources or labels_for(decision.outcome, decision.concepts)


@lru_cache(maxsize=1 << 14)
def concepts_of(identifier: str, entity_type: str = "") -> tuple[ConceptId, ...]:
    """Return the normalised ids in an id string: `D003080|UMLS:C0009443` has `MESH:D003080` and `C0009443`."""
    return tuple(dict.fromkeys(normalised(part, entity_type) for part in parts_of(identifier)))


@lru_cache(maxsize=1 << 14)
def parts_of(identifier: str) -> tuple[str, ...]:
    """Return the ids in an id string as they are spelled, without those that stand for no concept."""
    parts = [identifier]
    if not _VARIANT.match(identifier):
        parts = [piece for part in identifier.split("|") for piece in _joined(part)]
    return tuple(part.strip() for part in parts if part.strip().lower() not in _NONE)


def prefixed(identifier: str) -> str:
    """Return a CUI with the prefix that tools which link to several databases expect."""
    return f"UMLS:{identifier}" if re.fullmatch(r"C\d{7}", identifier) else identifier


@lru_cache(maxsize=1 << 14)
def iri(concept: ConceptId) -> str:
    """Return the IRI that `normalised` reads back as this id: its source's own, where that is known."""
    source, _, code = prefixed(concept).partition(":")
    if _IRI.fullmatch(concept):
        return concept
    if source == "LOCAL" or not code or not re.fullmatch(r"[A-Za-z][\w.-]*", source, re.ASCII):
        return _OWN + quote(concept, safe=":")
    if code.isascii() and code.isalnum():
        if source == "UMLS":
            return f"https://uts.nlm.nih.gov/uts/umls/concept/{code}"
        if source == "MESH":
            return f"http://id.nlm.nih.gov/mesh/{code}"
        if source in _OBO:
            return f"http://purl.obolibrary.org/obo/{source}_{code}"
    return _REGISTRY + quote(concept, safe=":")


def _joined(part: str) -> list[str]:
    pieces = re.split("[+;,]", part)
    return pieces if all(map(_ONE_ID.fullmatch, pieces)) else [part]


@lru_cache(maxsize=1 << 16)
def normalised(identifier: str, entity_type: str = "") -> ConceptId:
    """Return one id as the vocabulary spells it: a bare CUI, or a code with its source's prefix."""
    if address := _ADDRESS.fullmatch(identifier):
        identifier = address[1] or f"{address[2]}:{address[3]}"
    elif identifier.startswith((_REGISTRY, _OWN)):
        identifier = unquote(identifier.removeprefix(_REGISTRY).removeprefix(_OWN))
    prefix, colon, code = identifier.partition(":")
    if colon and prefix.upper() in ("UMLS", "UMLS_CUI", "CUI"):
        return code
    if colon and prefix.upper() in ("MESH", "MSH"):
        return f"MESH:{code}"
    if _MESH.fullmatch(identifier):
        return f"MESH:{identifier}"
    if identifier.isdecimal() and entity_type.lower() in _BY_TYPE:
        return f"{_BY_TYPE[entity_type.lower()]}:{identifier}"
    return identifier
