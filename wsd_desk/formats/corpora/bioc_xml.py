"""BioC XML."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from wsd_desk.files import xml
from wsd_desk.files.xml import Element, escaped
from wsd_desk.formats.corpora import bioc
from wsd_desk.formats.corpora.bioc import Node
from wsd_desk.formats.source import Source
from wsd_desk.records import AnnotatedDocument

_LISTS = {
    "passage": "passages",
    "sentence": "sentences",
    "annotation": "annotations",
    "relation": "relations",
}


def read(source: Source) -> Iterator[AnnotatedDocument]:
    for element in xml.elements(source.path, ["document"], source.progress):
        yield from bioc.documents(_node(element), source, element.sourceline)


def _node(element: Element) -> Node:
    """An element in the layout of BioC's JSON."""
    infons: dict[str, str] = {}
    node: Node = {"line": element.sourceline, "infons": infons}
    for child in element:
        tag = child.tag
        if tag == "infon":
            infons[child.get("key", "")] = child.text or ""
        elif tag == "location":
            node.setdefault("locations", []).append(
                {"offset": child.get("offset"), "length": child.get("length")}
            )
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
                f"<document>\n<id>{escaped(node['id'])}</id>\n{''.join(map(_passage, node['passages']))}</document>\n"
            )
        file.write("</collection>\n")


def _infons(node: Node) -> str:
    return "".join([f'<infon key="{key}">{escaped(value)}</infon>' for key, value in node["infons"].items()])


def _passage(passage: Node) -> str:
    text = f"<offset>{passage['offset']}</offset>\n<text>{escaped(passage['text'])}</text>"
    return (
        f"<passage>{_infons(passage)}{text}\n{''.join(map(_annotation, passage['annotations']))}</passage>\n"
    )


def _annotation(annotation: Node) -> str:
    places = "".join(
        [f'<location offset="{p["offset"]}" length="{p["length"]}"/>' for p in annotation["locations"]]
    )
    text = escaped(annotation["text"])
    return (
        f'<annotation id="{annotation["id"]}">{_infons(annotation)}{places}<text>{text}</text></annotation>\n'
    )
