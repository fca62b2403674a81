"""BioC XML is read and written through the layout of BioC's JSON."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import orjson

from wsd_desk.files import xml
from wsd_desk.files.xml import Element, escaped
from wsd_desk.formats.corpora import bioc
from wsd_desk.formats.corpora.bioc import Node
from wsd_desk.formats.registry import NOT_XML
from wsd_desk.formats.source import SourceFile
from wsd_desk.records import AnnotatedDocument

_LISTS = {
    "passage": "passages",
    "sentence": "sentences",
    "annotation": "annotations",
    "relation": "relations",
}
_FORBIDDEN = re.compile(NOT_XML)

fit_document = bioc.fit_document


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for element in xml.elements(source.path, ["document"], source.progress):
        infons = {each.get("key", ""): each.text for each in element.itersiblings("infon", preceding=True)}
        bioc.remark_on_collection(source, {"infons": infons})  # they are gone by the next document
        yield from bioc.documents(_node(element), source, element.sourceline)


def _node(element: Element) -> Node:
    """Return an element in the layout of BioC's JSON."""
    infons: dict[str, str] = {}
    node: Node = {"line": element.sourceline, "infons": infons, "id": element.get("id", "")}
    for child in element:
        tag = child.tag
        if tag == "infon":
            infons[child.get("key", "")] = child.text or ""
        elif tag in ("location", "node"):
            node.setdefault(f"{tag}s", []).append(dict(child.attrib))
        elif tag in _LISTS:
            node.setdefault(_LISTS[tag], []).append(_node(child))
        elif tag in ("text", "offset", "id"):
            node[tag] = "".join(child.itertext()) if len(child) else child.text
    return node


def write(documents: Iterable[AnnotatedDocument], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection>\n'
        )
        file.writelines(f"<{key}>{value}</{key}>\n" for key, value in bioc.HEADER.items())
        for annotated in documents:
            node = bioc.as_node(annotated)
            file.write(
                f"<document>\n<id>{escaped(node['id'])}</id>\n{_infons(node)}{_inner(node)}</document>\n"
            )
        file.write("</collection>\n")


def _text(value: object) -> str:
    """Return a value as XML. One that came from BioC JSON may be no string, or hold a control character."""
    text = value if isinstance(value, str) else _json(value)
    return escaped(text if text.isprintable() else _FORBIDDEN.sub(" ", text))


def _infons(node: Node) -> str:
    infons = node["infons"].items()
    return "".join([_infon(k, v if isinstance(v, str) else _json(v)) for k, v in infons if v is not None])


@lru_cache(maxsize=1 << 14)
def _infon(key: str, value: str) -> str:
    return f'<infon key="{_text(key)}">{_text(value)}</infon>'


def _json(value: object) -> str:
    return orjson.dumps(value).decode()


def _inner(node: Node) -> str:
    """Return the passages, sentences, annotations and relations in a node, in the order that the DTD has."""
    parts = []
    for tag, key in _LISTS.items():
        for child in node.get(key, ()):
            text = f"<text>{escaped(child['text'])}</text>" if child.get("text") else ""
            if tag == "annotation":
                places = [
                    f'<location offset="{p["offset"]}" length="{p["length"]}"/>' for p in child["locations"]
                ]
                content = "".join(places) + text
            elif tag == "relation":
                nodes = [(_text(n.get("refid", "")), _text(n.get("role") or "")) for n in child["nodes"]]
                content = "".join([f'<node refid="{refid}" role="{role}"/>' for refid, role in nodes])
            else:
                content = f"<offset>{child['offset']}</offset>\n{text}\n{_inner(child)}"
            id_ = f' id="{_text(child["id"])}"' if child.get("id") else ""
            parts.append(f"<{tag}{id_}>{_infons(child)}{content}</{tag}>\n")
    return "".join(parts)
