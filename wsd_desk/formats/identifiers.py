"""The id strings of corpora are read as concepts here."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote, unquote

from wsd_desk.records import ConceptId, Decision, Outcome, SourceLabel

ENTITY_TYPE = "Concept"
"""A mention has this type if no corpus gives it another."""

NO_CONCEPT = "-1"

_NONE = re.compile(r"|(mesh:)?-\d*|none|nil|null|cui-?less", re.IGNORECASE)
_MESH = re.compile(r"[CD](\d{6}|\d{9})|Q\d{6}")  # a CUI has seven digits
_ONE_ID = re.compile(
    r"[A-Za-z][\w.#-]*:[^\s:]+|\*?[A-Za-z]*-?\d+|[A-Z]+_[A-Z]*\d\w*|CVCL_\w{4}"
    r"|[A-Z][\w-]*\*\d+(:\d+)*[A-Z]?"  # an allele, as in `HLA-B*57:01`
)
# `p|SUB|S|389|A` is one mutation, and `c|Allele|G|12` one allele.
_VARIANT_START = r"tmVar:|[a-z]{0,3}\|[A-Z]{2,}\||[^|,;]{0,40}\|(?i:allele)\|"
_VARIANT = re.compile(rf"\s*(?:{_VARIANT_START})")
_NEXT_VARIANT = re.compile(rf"[,;](?= ?(?:{_VARIANT_START}|rs\d))")
_EVIDENT_ID = re.compile(r"[A-Za-z][\w.#-]*:[^\s]*\d\S*|LOCAL:\S+|[A-Za-z]{0,5}_?\d{4,}|\d+|rs\d+|CVCL_\w{4}")
_SPECIES_OF = r"\(Tax:\d+\)|;NCBITaxID:\d+"  # follows a gene or a cell line, and is no concept of the mention
_WITH_SPECIES = re.compile(rf"(?<=\w)(?:{_SPECIES_OF})$")
_JOINER = re.compile(rf"(?!{_SPECIES_OF})(?:[+;,]|(?<=\d) (?=[A-Z]))")
_OF_A_VOCABULARY = re.compile(
    r"(?<![\w/.-])(?:C\d{7}|[CD]\d{6}(?:\d{3})?|(?!WOS|ISI|PM|MED)[A-Z][A-Za-z_]+:[A-Z]?\d+)\b"
)
_ADDRESS = re.compile(
    r"https?://(?:id\.nlm\.nih\.gov/mesh/(?:\d{4}/)?|purl\.bioontology\.org/ontology/MESH/"
    r"|(?:uts\.nlm\.nih\.gov/uts|linkedlifedata\.com/resource)/umls/(?:concept|id)/)(\w+)"
    r"|https?://purl\.obolibrary\.org/obo/([A-Za-z]+)_(\w+)"
)
_REGISTRY, _OWN = "https://bioregistry.io/", "urn:wsd-desk:"
_OBO = frozenset({"CHEBI", "CL", "DOID", "GO", "HP", "MONDO", "NCBITaxon", "NCIT", "PR", "SO", "UBERON"})
_IRI = re.compile(r'(?:https?://|urn:)[^\x00-\x20<>"{}|^`\\]+')
_GENE, _TAXON, _CELL_LINE = "NCBIGene:", "NCBITaxon:", "CVCL_"
_TYPES = {
    _GENE: "Gene Genes GeneOrGeneProduct GeneProduct GeneProtein GeneOrProtein Protein GGP GENERIF STARGENE "
    "FamilyName GeneFamily Domain DomainMotif GeneName GeneY GeneN GeneMention GeneOrGeneProducts GeneProducts "
    "Proteins ProteinName ProteinFamily ProteinGene ProteinDomain PRGE GPRO Enzyme DNA RNA",
    _TAXON: "Species Organism OrganismTaxon Taxon Taxonomy Genus Strain Organisms Taxa SpeciesName OrganismName "
    "NCBITaxon LivingBeing Microorganism Bacteria Bacterium Virus Plant Animal",
    _CELL_LINE: "CellLine",
}
"""A bare number has this prefix under these entity types, whatever their case and punctuation."""
_BY_TYPE = {kind: prefix for prefix, kinds in _TYPES.items() for kind in kinds.lower().split()}
_PREFIXES = {
    **dict.fromkeys(("UMLS", "UMLS_CUI", "CUI"), ""),
    **dict.fromkeys(("MESH", "MSH"), "MESH:"),
    **dict.fromkeys(("TAX", "NCBITAXID", "NCBITAXONOMYID"), _TAXON),
}
_HUMAN = "9606"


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
    identifiers = [id_string(concepts) or NO_CONCEPT] if outcome != "any" else concepts
    return tuple([SourceLabel(kind, identifier) for identifier in identifiers])


def id_string(concepts: Sequence[ConceptId]) -> str:
    """Join ids so that `parts_of` parts them again. A variant has bars of its own."""
    return ("," if concepts[1:] and any(map(_VARIANT.match, concepts)) else "|").join(concepts)


def is_id(text: str) -> bool:
    """Tell an id string from the name of an entity type, where a format has one place for either."""
    parts = parts_of(text)
    return bool(parts) and all(_EVIDENT_ID.fullmatch(normalised(p)) or _VARIANT.match(p) for p in parts)


def has_concept_id(text: str) -> bool:
    """Tell whether a cell of any kind has a CUI, a MeSH id or a code with its source's prefix."""
    return bool(_OF_A_VOCABULARY.search(text, 0, 200))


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
    parts: list[str] = []
    for each in _NEXT_VARIANT.split(identifier):
        parts += [each] if _VARIANT.match(each) else [p for part in each.split("|") for p in _joined(part)]
    return tuple(part for part in map(str.strip, parts) if not _NONE.fullmatch(part))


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
    """Split ids that are joined. A sign may also be part of one, as in `LOCAL:her2+` or `LOCAL:cd4+cd8-`."""
    pieces = [piece.strip() for piece in _JOINER.split(part.strip(" ,;"))]
    plain = (_WITH_SPECIES.sub("", piece) for piece in pieces)
    return pieces if all(p and (_ONE_ID.fullmatch(p) or _NONE.fullmatch(p)) for p in plain) else [part]


@lru_cache(maxsize=1 << 16)
def normalised(identifier: str, entity_type: str = "") -> ConceptId:
    """Return one id as the vocabulary spells it: a bare CUI, or a code with its source's prefix."""
    if address := _ADDRESS.fullmatch(identifier):
        identifier = address[1] or f"{address[2]}:{address[3]}"
    elif identifier.startswith((_REGISTRY, _OWN)):
        identifier = unquote(identifier.removeprefix(_REGISTRY).removeprefix(_OWN))
    if "Tax" in identifier:
        identifier = _WITH_SPECIES.sub("", identifier)
    prefix, colon, code = identifier.partition(":")
    if colon and prefix.upper() in _PREFIXES:
        return _PREFIXES[prefix.upper()] + code
    if _MESH.fullmatch(identifier):
        return f"MESH:{identifier}"
    number = identifier.removeprefix("*")  # GNormPlus stars a species that it has inferred
    if number.isdecimal() and (source := _BY_TYPE.get(re.sub(r"[\W_]", "", entity_type.lower()))):
        if source == _CELL_LINE and (len(number) != 4 or number == _HUMAN):
            source = _TAXON  # GNormPlus gives a cell line the id of its species
        return source + number
    return identifier
