"""PubAnnotation's JSON has a text with its denotations, which may be in tracks and have their ids in attributes."""

import re
from collections.abc import Iterator
from typing import Any

from wsd_desk.files import json
from wsd_desk.formats import spans
from wsd_desk.formats.citations.plain_text import title_end
from wsd_desk.formats.corpora.keys import remark_on_unread
from wsd_desk.formats.corpora.mention_objects import integer_of
from wsd_desk.formats.corpora.mention_rows import document_of
from wsd_desk.formats.identifiers import is_id, normalised
from wsd_desk.formats.source import BAD_RECORD, SourceFile
from wsd_desk.formats.spans import RawAnnotation
from wsd_desk.iterables import grouped
from wsd_desk.records import AnnotatedDocument, Document, SourceLabel, Span

Node = dict[str, Any]

_FRAGMENT, _CHAINED = "_FRAGMENT", "_lexicallyChainedTo"
_LAYERS = ("denotations", "attributes", "relations", "modifications", "blocks")
_ABOUT = ("text", "tracks", "namespaces", "project", "target", "sourcedb", "sourceid", "source_url", "config")
_NAMES_CONCEPT = re.compile(
    r"(.*[_:# ])?(ids?|identifiers?|cuis?|mesh|umls|concept|normali[sz]ed|resolved_to|db_?xref)",
    re.IGNORECASE,
)
_TYPED_ID = re.compile(r"(Gene|Species|Disease|Chemical|CellLine|(?:DNA|Protein)?Mutation|SNP):(.*)")


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for line, record in json.values(source.path, source.progress, source.report):
        yield from documents(record, source, line)


def is_record(record: Node) -> bool:
    return "denotations" in record or ("tracks" in record and "text" in record)


def documents(record: Any, source: SourceFile, line: int) -> Iterator[AnnotatedDocument]:
    """Yield the document of a record, or remark on why it has none. A track's project is its annotator."""
    try:
        if not isinstance(record, dict):
            raise record if isinstance(record, ValueError) else ValueError("not an object")
        if not (isinstance(text := record.get("text"), str) and text):
            raise ValueError('it has no "text"')
        tracks = [("", record), *((str(t.get("project") or ""), t) for t in _objects(record, "tracks"))]
        annotations = [
            raw._replace(curator=project)
            for project, track in tracks
            for raw in _annotations(track, _namespaces(record) | _namespaces(track), source, line)
        ]
    except ValueError as error:
        source.remark(BAD_RECORD, line, str(error))
        return
    remark_on_unread(record, (*_LAYERS, *_ABOUT), text, source, line)
    yield spans.annotated(
        Document(text, _id(record) or f"{source.stem}-{line}", title_end(text)), annotations, source
    )


def _id(record: Node) -> str:
    id_ = str(record.get("sourceid") or document_of(record) or record.get("id") or "").strip()
    return f"PMC{id_}" if str(record.get("sourcedb")).upper() == "PMC" and id_.isdecimal() else id_


def _objects(node: Node, key: str) -> list[Node]:
    found = node.get(key) or []
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise ValueError(f'"{key}" is not a list of objects')
    return found


def _namespaces(node: Node) -> dict[str, str]:
    return {str(each.get("prefix")): str(each.get("uri")) for each in _objects(node, "namespaces")}


def _annotations(
    track: Node, namespaces: dict[str, str], source: SourceFile, line: int
) -> Iterator[RawAnnotation]:
    denotations, attributes, relations, *others = (_objects(track, layer) for layer in _LAYERS)
    for layer, items in zip(_LAYERS[3:], others, strict=True):
        for item in items:
            source.remark(f"{layer.capitalize()} left out", line, str(item.get("pred") or item.get("obj")))
    links = []
    for relation in relations:
        if relation.get("pred") == _CHAINED:
            ends = str(relation.get("subj")), str(relation.get("obj"))
            links += [ends, ends[::-1]]
        else:
            source.remark("Relations left out", line, str(relation.get("pred")))
    chained, said = grouped(links), grouped((str(each.get("subj")), each) for each in attributes)
    fragments = {str(each.get("id")): each for each in denotations if each.get("obj") == _FRAGMENT}
    loose = dict.fromkeys(fragments)
    for denotation in denotations:
        if denotation.get("obj") == _FRAGMENT:
            continue
        name = str(denotation.get("id"))
        pieces = _chain(name, chained, fragments)
        for piece in pieces:
            loose.pop(piece, None)
        places = {span for each in (denotation, *map(fragments.__getitem__, pieces)) for span in _spans(each)}
        for label in _labels(denotation, said.pop(name, []), namespaces, source, line):
            yield RawAnnotation(tuple(sorted(places)), None, label, line)
    for name in loose:
        source.remark(spans.BAD_SPAN, line, f"{name} is a fragment that is chained to no mention")
    for attribute in (each for rest in said.values() for each in rest):
        source.remark("Attributes left out", line, str(attribute.get("pred")))


def _chain(name: str, chained: dict[str, list[str]], fragments: dict[str, Node]) -> set[str]:
    """Find the fragments that are chained to a denotation, directly or through each other."""
    found, waiting = set[str](), [name]
    while waiting:
        new = {each for each in chained.get(waiting.pop(), ()) if each in fragments} - found
        found |= new
        waiting += new
    return found


def _spans(denotation: Node) -> list[Span]:
    """A span is one pair of offsets or a list of them. One that is neither is given a place that no text has."""
    span = denotation.get("span")
    pieces: list[Any] = span if isinstance(span, list) else [span]
    try:
        return [(integer_of(each["begin"]), integer_of(each["end"])) for each in pieces]
    except (KeyError, TypeError, ValueError):
        return [(-1, -1)]


def _labels(
    denotation: Node, attributes: list[Node], namespaces: dict[str, str], source: SourceFile, line: int
) -> list[SourceLabel]:
    """A denotation's `obj` is a type, an id or both. Its attributes may give either."""
    kind, ids = _expanded(str(denotation.get("obj") or ""), namespaces), []
    if typed := _TYPED_ID.fullmatch(kind):
        kind, ids = typed[1], [typed[2]]
    elif is_id(kind):
        kind, ids = "", [kind]
    for attribute in attributes:
        name, value = str(attribute.get("pred")), attribute.get("obj")
        text = _expanded(str(value), namespaces) if type(value) in (str, int) else ""
        if text and not kind and name.lower() == "type":
            kind = text
        elif text and (_NAMES_CONCEPT.fullmatch(name) or (is_id(text) and not text.isdecimal())):
            typed = _TYPED_ID.fullmatch(text)
            ids.append(typed[2] if typed and typed[1] == kind else text)
        else:
            source.remark("Attributes left out", line, name)
    return [SourceLabel(kind, id_) for id_ in dict.fromkeys(ids or [""])]


def _expanded(value: str, namespaces: dict[str, str]) -> str:
    """Spell out a value's namespace, if only that shows which concept it is."""
    prefix, colon, code = value.partition(":")
    if uri := namespaces.get(prefix if colon else "_base"):
        address = uri + (code if colon else value)
        if normalised(address) not in (address, normalised(value)):
            return address
    return value
