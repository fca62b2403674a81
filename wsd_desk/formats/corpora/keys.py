"""A JSON record may hold annotations under keys that its reader does not know, and the summary then names them."""

from collections.abc import Collection, Mapping
from typing import Any

from wsd_desk.files.tables import heading_key
from wsd_desk.formats.citations.record import flattened, is_text
from wsd_desk.formats.citations.spellings import spellings
from wsd_desk.formats.source import SourceFile

_OFFSETS = frozenset(
    {"start", "begin", "offset", "offsets", "span", "start_offset", "start_char", "locations"}
)
_DEPTH = 4
_NAMES = frozenset(map(heading_key, spellings()["annotation"]))


def annotation_keys(record: Mapping[str, Any], read: Collection[str]) -> list[str]:
    """List the keys that are not `read`, if they are named like annotations or hold places in a text."""
    return [
        key
        for key, value in record.items()
        if key not in read
        and value not in (None, "", [], {})
        and (heading_key(key) in _NAMES or _has_places(value))
    ]


def remark_on_annotations(
    record: Mapping[str, Any], read: Collection[str], source: SourceFile, line: int
) -> list[str]:
    """Remark on a record's `annotation_keys`, and return them."""
    if unread := annotation_keys(record, read):
        kind = "Records with annotations in another layout, of which only the text was read"
        source.remark(kind, line, ", ".join(unread))
    return unread


def remark_on_unread(
    record: Mapping[str, Any], read: Collection[str], text: str, source: SourceFile, line: int
) -> None:
    """Remark on the keys that are not `read`, if they hold annotations, or text that is no part of `text`."""
    if not (others := record.keys() - read):
        return
    others -= {*remark_on_annotations(record, read, source, line)}
    fields = flattened({key: value for key, value in record.items() if key in others})
    if unread := [key for key, value in fields.items() if value not in text and is_text(key, value)]:
        source.remark("Records with further text, which was not read", line, ", ".join(unread))


def _has_places(value: Any, depth: int = _DEPTH) -> bool:
    """Look for an object with an offset, or a list that starts with two numbers and goes on with a label."""
    if isinstance(value, dict):
        inner = list(value.values())
        if not _OFFSETS.isdisjoint(value):
            return True
    elif isinstance(value, list):
        inner = value[:1]
        if [type(each) for each in value[:3]] == [int, int, str]:
            return True
    else:
        return False
    return bool(depth) and any(_has_places(each, depth - 1) for each in inner)
