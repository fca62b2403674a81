"""A concept's text is stored as a delimited record, and records are compressed in small blocks."""

from wsd_desk.records import Concept, ConceptId, Definition, Name, SemanticType

BLOCK = 8
"""This many concepts are compressed together. More would make the file smaller and each look-up slower."""

WORD_BYTES = 24
"""The search index keeps this much of a word."""

RECORD, PART, ITEM, FIELD = "\x1c", "\x1d", "\x1e", "\x1f"


def unpack(concept: ConceptId, record: str, types: tuple[SemanticType, ...]) -> Concept:
    """Parse a record, whose parts are names (the preferred one first), definitions and codes."""
    names, definitions, codes = (part.split(ITEM) if part else [] for part in record.split(PART))
    return Concept(
        concept,
        names[0].partition(FIELD)[0],
        tuple([Name(*name.split(FIELD)) for name in names]),
        tuple([Definition(*definition.split(FIELD)) for definition in definitions]),
        types,
        tuple(codes),
    )
