"""An address names a mention in text, as in `9349733:12-16`, with a hash where an id is not enough."""

import re

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.project.entries import spans_subject, subject_spans
from wsd_desk.records import ConceptId, Document, Mention, Span

_SPANS = re.compile(r"\d+-\d+(;\d+-\d+)*")
_HASH_LENGTH = 12


def address(desk: Desk, mention: Mention) -> str:
    document = mention.document
    unique = desk.project.count_with_id(document.id) == 1
    return f"{document.id if unique and document.id else document.hash[:_HASH_LENGTH]}:{spans_subject(mention.spans)}"


def document_at(desk: Desk, name: str, *, removed: bool = False) -> Document:
    """Find a document by its id, or by at least eight characters of its hash. With `removed`, it may be removed."""
    pages = desk.project.with_id(name) or (desk.project.with_hash(name) if len(name) >= 8 else [])
    found = [page for page in pages if page.present or removed]
    if not found:
        raise DeskError(f"{desk.path} has no document “{name}”.")
    if len(found) > 1:
        hashes = ", ".join(
            p.document.hash[:_HASH_LENGTH] + ("" if p.present else " (removed)") for p in found
        )
        which = "their" if removed else "one of their"
        raise DeskError(f"Several documents have the id “{name}”. Use {which} hashes: {hashes}.")
    return found[0].document


def spans_at(text: str) -> tuple[Span, ...]:
    if not _SPANS.fullmatch(text):
        raise DeskError(f"Write a span as START-END, such as 12-16, not “{text}”.")
    return subject_spans(text)


def place_at(desk: Desk, text: str) -> tuple[Document, tuple[Span, ...]]:
    name, colon, spans = text.rpartition(":")
    if not colon:
        raise DeskError(
            f"Write a mention as DOCUMENT:START-END, not “{text}”. `wsd-desk mention list` shows them."
        )
    return document_at(desk, name), spans_at(spans)


def mention_at(desk: Desk, text: str, *, removed: bool = False) -> Mention:
    """Find the mention at an address. With `removed`, one that has been removed will do."""
    document, spans = place_at(desk, text)
    found = desk.document_state(document)
    state = found.at(spans) if removed else found.states.get(spans)
    if state is None:
        raise DeskError(f"There is no mention at {text}. `wsd-desk mention add` makes one.")
    return state.mention


def concepts_at(desk: Desk, mention: Mention, names: list[str]) -> tuple[ConceptId, ...]:
    """Find concepts by their digits in the window, their ids, or their codes in a source."""
    senses, ids = {str(digit): id_ for id_, digit in desk.lists.digits(mention).items()}, []
    for name in names:
        if name in senses or name in senses.values():
            ids.append(senses.get(name, name))
        elif concept := desk.resolve(name, list(senses.values())):
            ids.append(concept.id)
        else:
            raise DeskError(
                f"“{name}” is neither a concept nor one of the {len(senses)} senses of “{mention.text}”."
            )
    return tuple(ids)
