"""Naming documents and mentions in text: `9349733:12-16`, with a hash where an id is not enough."""

from __future__ import annotations

import re

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.project.entries import spans_subject, subject_spans
from wsd_desk.records import Document, Mention, Span

_SPANS = re.compile(r"\d+-\d+(;\d+-\d+)*")
_HASH_LENGTH = 12


def address(desk: Desk, mention: Mention) -> str:
    document = mention.document
    unique = desk.project.count_with_id(document.id) == 1
    return f"{document.id if unique and document.id else document.hash[:_HASH_LENGTH]}:{spans_subject(mention.spans)}"


def document_at(desk: Desk, name: str) -> Document:
    """By its id, or by at least eight characters of its hash."""
    pages = desk.project.with_id(name) or (desk.project.with_hash(name) if len(name) >= 8 else [])
    found = [page.document for page in pages if page.present]
    if not found:
        raise DeskError(f"{desk.path} has no document “{name}”.")
    if len(found) > 1:
        hashes = ", ".join(document.hash[:_HASH_LENGTH] for document in found)
        raise DeskError(f"Several documents have the id “{name}”. Use one of their hashes: {hashes}.")
    return found[0]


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


def mention_at(desk: Desk, text: str) -> Mention:
    document, spans = place_at(desk, text)
    state = desk.document_state(document).states.get(spans)
    if state is None:
        raise DeskError(f"There is no mention at {text}. `wsd-desk mention add` makes one.")
    return state.mention


def concepts_at(desk: Desk, mention: Mention, names: list[str]) -> tuple[str, ...]:
    """Concepts given by id, or by the digit that they have in the window."""
    senses, ids = {str(digit): id_ for id_, digit in desk.lists.digits(mention).items()}, []
    for name in names:
        if name in senses:
            ids.append(senses[name])
        elif name in senses.values() or desk.concept(name):
            ids.append(name)
        else:
            raise DeskError(
                f"“{name}” is neither a concept nor one of the {len(senses)} senses of “{mention.text}”."
            )
    return tuple(ids)
