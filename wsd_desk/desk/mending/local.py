"""A local concept is edited here. Its synonyms become terms that are found in every document and offer it."""

from collections.abc import Iterable

from wsd_desk.desk.core.stored_concepts import LOCAL
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.highlights import add_term
from wsd_desk.desk.mending.senses import Hiding, erase_hiding, write_hiding
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.phrases import single_spaced
from wsd_desk.project.entries import Slot
from wsd_desk.records import Concept, ConceptId, Definition, SemanticType


def semantic_types(desk: Desk) -> list[SemanticType]:
    """List the types that a local concept can have, by name: the vocabulary's and the starter's."""
    types = {each.id: each for source in (open_vocabulary(), desk.vocabulary) for each in source.types}
    return sorted(types.values(), key=lambda each: each.name.casefold())


def synonyms_of(concept: Concept) -> list[str]:
    return [name.text for name in concept.names if name.text != concept.name]


def edit_concept(
    desk: Desk,
    concept: ConceptId,
    *,
    name: str | None = None,
    definition: str | None = None,
    synonyms: Iterable[str] | None = None,
    semantic_type: str | None = None,
) -> Concept:
    """Change the parts of a local concept that are given, as one step of undo. Its id and its gold stay.

    `synonyms` are all that it is to have. The type is given by its id or its name, and empty text removes it.
    """
    if not (old := desk.defined.get(concept) or desk.defined.get(f"{LOCAL}:{concept}")):
        raise DeskError(f"“{concept}” is no concept that was defined in {desk.path}, so it cannot be edited.")
    if not (name := old.name if name is None else single_spaced(name)):
        raise DeskError("A concept needs a name.")
    before, definitions, types = synonyms_of(old), old.definitions, old.types
    given = before if synonyms is None else map(single_spaced, as_tuple(synonyms))
    after = [text for text in dict.fromkeys(given) if text and text != name]
    if definition is not None:
        definitions = (Definition(definition.strip(), LOCAL),) if definition.strip() else ()
    if semantic_type is not None:
        types = (_type(desk, semantic_type),) if semantic_type.strip() else ()
    term_of, finder = desk.vocabulary.term, desk.finder
    with desk.action(f"edit “{name}”") as writer:
        if (name, after, definitions, types) != (old.name, before, old.definitions, old.types):
            value = {"name": name, "definitions": definitions, "synonyms": after, "types": types}
            writer.set(Slot("concept", old.id), value)
        for text in after:
            if text not in before:
                erase_hiding(desk, add_term(desk, text, [old.id]), old.id)
        for term in sorted(set(map(term_of, before)) - set(map(term_of, [name, *after]))):
            write_hiding(desk, Hiding(term, old.id))
            if set(finder.hidden.stand_ins(term, finder.senses.get(term, ()))) <= {old.id}:
                writer.set(Slot("term", term), None)
    return desk.concept(old.id) or old


def _type(desk: Desk, text: str) -> SemanticType:
    for each in semantic_types(desk):
        if text.strip().casefold() in (each.id.casefold(), each.name.casefold()):
            return each
    raise DeskError(
        f"“{text}” is no semantic type. Give an id or a name, such as T047 or Disease or Syndrome."
    )
