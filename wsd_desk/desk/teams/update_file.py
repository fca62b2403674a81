"""An update file is compressed JSON. It holds no document's text and nobody's answer."""

import gzip
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from wsd_desk.desk.core.stored_concepts import stored_concept
from wsd_desk.errors import DeskError
from wsd_desk.files.streams import open_binary
from wsd_desk.project.entries import MALFORMED, Entry, is_well_formed, subject_spans
from wsd_desk.project.merge import SHARED
from wsd_desk.records import ConceptId
from wsd_desk.vocabulary import Highlights

SUFFIX = ".wsdu"
_KEY, _VERSION = "wsd_desk_update", 1
_START = f'{{"{_KEY}"'.encode()
_MAX_BYTES = 500_000_000

Row = tuple[str, ConceptId, float]
"""A row of a ranking is a mention's spans, a concept and its score."""


@dataclass
class DocumentUpdate:
    """This is what changes in one document. Mentions go by their spans, as the subjects of entries."""

    mentions: dict[str, dict[str, Any]] = field(default_factory=dict)
    curators: dict[str, list[str]] = field(default_factory=dict)
    """Each of the mentions is for the curators with these keys."""
    withdrawn: list[str] = field(default_factory=list)
    rankings: dict[str, list[Row]] = field(default_factory=dict)  # by method


@dataclass
class Update:
    """An update holds all that has changed since the parts were written, so only the latest is needed."""

    project: str
    written: str
    handouts: Sequence[str]
    """These are the ids of the project's splits and imports, by which its parts know it."""
    scope: Any
    entries: Sequence[Entry]
    gold_senses: Sequence[tuple[str, ConceptId]]
    """Gold has given these senses to terms."""
    concepts: Mapping[ConceptId, Mapping[str, Any]]
    documents: Mapping[str, DocumentUpdate]  # by hash

    def encoded(self) -> bytes:
        return gzip.compress(orjson.dumps({_KEY: _VERSION, **vars(self)}, default=list))


def is_update(path: Path | str) -> bool:
    """Tell whether a file is an update, by its name or, if it was renamed, by how it starts."""
    if Path(path).suffix.lower() == SUFFIX:
        return True
    with suppress(DeskError, OSError), open_binary(Path(path)) as stream:
        return stream.read(len(_START)) == _START
    return False


def read_update(path: Path) -> Update:
    with open_binary(path) as stream:
        data = stream.read(_MAX_BYTES)
    try:
        stored = orjson.loads(data)
        if stored.pop(_KEY) != _VERSION:
            raise DeskError(f"{path} was written by a later version of WSD Desk. Install that one.")
        update = Update(**stored)
        update.entries = [Entry(*each) for each in stored["entries"]]
        update.documents = {hash_: DocumentUpdate(**each) for hash_, each in stored["documents"].items()}
        if _is_sound(update):
            return update
    except MALFORMED:
        pass
    raise DeskError(f"{path} is no update, or is damaged. Ask the lead to send it again.")


def _is_sound(update: Update) -> bool:
    """Read all that a part would later read, so that nothing broken gets into it. This may raise instead."""
    Highlights.from_json(update.scope)
    texts: list[object] = [update.project, update.written, *update.handouts]
    texts += [text for term, id_ in update.gold_senses for text in (term, id_)]
    texts += [cell for entry in update.entries for cell in entry._replace(json=entry.json or "")]
    texts += [stored_concept(id_, value).name for id_, value in update.concepts.items()]
    for each in update.documents.values():
        texts += each.withdrawn
        for subject, value in each.mentions.items():
            subject_spans(subject)
            texts += [value["term"], value["origin"], *value["candidates"], *each.curators[subject]]
        for subject, concept, score in (row for rows in each.rankings.values() for row in rows):
            texts += [concept, str((subject_spans(subject), score + 0.0))]
    return all(isinstance(text, str) for text in texts) and all(
        entry.kind in SHARED and not entry.source and is_well_formed(entry) for entry in update.entries
    )
