"""Outside XML is read as a stream. No entity is expanded, and no other file or address is opened."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from lxml import etree

from wsd_desk.errors import DeskError
from wsd_desk.files.streams import RECORD_LIMIT, open_binary, too_long
from wsd_desk.progress import Progress, silent

Element = Any
"""This is an lxml element, whose stubs describe too little of it to be of use."""

_CHUNK = 1 << 16
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_ENTITIES = "declares XML entities, which are refused because they can fill the memory or read other files."


def local_name(element: Element) -> str:
    """Return the tag without its namespace, or nothing for an entity reference."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def escaped(text: str, escapes: Mapping[str, str] = _ESCAPES) -> str:
    """Escape text for an element or an attribute, also its line ends and tabs, which a parser would change."""
    for character, reference in escapes.items():
        text = text.replace(character, reference)
    return text


def root_tag(path: Path) -> str:
    """Return the name of the outermost element, without its namespace."""
    with open_binary(path) as stream:
        return local_name(next(_parsed(iter(lambda: stream.read(512), b""), path, "start", None)))


def elements(path: Path, tags: Sequence[str], progress: Progress = silent) -> Iterator[Element]:
    """Yield each whole element with one of the tags (`{*}tag` for any namespace), and empty it after use."""
    with open_binary(path, progress) as stream:
        for element in _parsed(iter(lambda: stream.read(_CHUNK), b""), path, "end", tags):
            yield element
            element.clear()
            while element.getprevious() is not None and element.getparent() is not None:
                del element.getparent()[0]


def parse(data: bytes, name: object) -> Element:
    """Return the root of a document that is already in memory. `name` stands for it in messages."""
    return list(_parsed([data], name, "start", None))[0]  # noqa: RUF015 - the whole tree must be built


def _parsed(
    chunks: Iterable[bytes], name: object, event: Literal["start", "end"], tags: Sequence[str] | None
) -> Iterator[Element]:
    safe: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}
    parser: Any = etree.XMLPullParser((event,), tag=tags, remove_comments=True, remove_pis=True, **safe)
    held, begun, checked = 0, False, False
    try:
        for chunk in chain(chunks, [None]):
            if chunk is None:
                parser.close()
            else:
                held += len(chunk)
                parser.feed(chunk if begun else chunk.lstrip())
                begun = begun or not chunk.isspace()
            for _, element in parser.read_events():
                dtd = None if checked else element.getroottree().docinfo.internalDTD
                if dtd is not None and dtd.entities():
                    raise DeskError(f"{name}: {_ENTITIES}")
                held, checked = 0, True
                yield element
            if held > RECORD_LIMIT:
                raise too_long(name, "an XML record")
    except etree.XMLSyntaxError as error:
        if "entity amplification" in str(error) or "entity reference loop" in str(error):
            raise DeskError(f"{name}: {_ENTITIES}") from error
        raise DeskError(f"{name}: the XML is broken or cut short: {error.msg}.") from error
