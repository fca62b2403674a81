"""BioC's XML and JSON share one model. Here a document is a dict in the layout of the JSON."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

from wsd_desk.formats import spans, stated
from wsd_desk.formats.corpora.bioc_passages import abstract_passages, outline_of, plain_passages
from wsd_desk.formats.extras import Extras, Item, ItemKind
from wsd_desk.formats.source import BAD_RECORD, BODY_LEFT_OUT, SourceFile, one_line
from wsd_desk.formats.spans import RawAnnotation
from wsd_desk.phrases import counted
from wsd_desk.records import AnnotatedDocument, Answer, Document, SourceLabel, Span

Node = dict[str, Any]
HEADER = {"source": "WSD Desk", "date": "", "key": "BioC.key"}

_ID_KEYS = (
    *("identifier", "cui", "mesh", "umls", "concept_id", "conceptid", "concept", "normalized_id"),
    *("ncbi gene", "ncbi gene identifier", "ncbi taxonomy", "omim", "identifiers", "id"),
)
MAX_PADDING = 20_000  # spaces that one document may get for its gaps
_PARTS = "parts"  # the infon for PubTator's seventh column
_AGREED = "curators_agreed"
_WHOLE = "full_text"  # our infon of an article that has no annotations, and must yet come back whole
_OUR_INFONS = {"type", "identifier", _PARTS, _AGREED, "annotator", "name"}  # which need no carrying
_RENEWED = ("type", _PARTS, _AGREED, "annotator")
_OF_THE_CONCEPT = re.compile(  # infons that a correction makes untrue
    r"(.*[_ ])?(name|term|normali[sz]ed.*|accession|database|biotype|valid|homologene|rsids?|hgvs|gene_ids?)"
)
_REINDENTED = "Documents whose offsets miss their re-indented text, read without the indentation"


class _Piece(NamedTuple):
    """A piece is a passage or a sentence, with the annotations in it."""

    offset: int
    text: str
    annotations: list[RawAnnotation]
    is_title: bool
    path: tuple[int, ...] = ()  # the number of its passage, and of its sentence


class _Layout(NamedTuple):
    text: str
    annotations: list[RawAnnotation]
    title_end: int
    faults: tuple[int, int, int]  # annotations that miss, pieces that were moved, padding
    places: dict[tuple[int, ...], Span]  # of the pieces, by path


def documents(node: Any, source: SourceFile, line: int) -> Iterator[AnnotatedDocument]:
    """Yield a BioC document as ours, or remark on why it is not one."""
    try:
        if not source.report.full_text:
            node = _without_body(node, source, line)
        extras = _extras(node)
        layout = _best_layout(list(_pieces(node, line, False, ())), source, line)
        identifier = str(node.get("id") or node.get("pmid") or f"{source.stem}-{line}").strip()
        document = Document(layout.text, identifier, layout.title_end)
        passages = _passages(node, layout) if node.get("passages") else []
        document = outline_of(document, passages).given_to(document)
        if passages and passages != plain_passages(document, ()):
            pieces = [part["span"] for _, part in _walk({"passages": passages}) if "span" in part]
            extras.items.append(Item(ItemKind.PASSAGES, passages, pieces=pieces))
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        source.remark(BAD_RECORD, line, f"not a BioC document: {error}")
        return
    for found in source.citation(document, line):
        yield stated.with_fields(
            spans.annotated(found.document, layout.annotations, source, extras), _infons(node)
        )


def remark_on_collection(source: SourceFile, collection: Node) -> None:
    """Count a collection's own infons. A project keeps documents, so it has no place for them."""
    infons = collection.get("infons")
    for key, value in sorted(infons.items()) if isinstance(infons, dict) else ():
        source.remark("Infons of a whole BioC collection, left out", detail=f"{key}: {value}")


def fit_document(annotated: AnnotatedDocument, remark: Callable[[str, str], None]) -> AnnotatedDocument:
    for mention in (answer.mention for answer in annotated.answers if len(answer.mention.spans) > 1):
        kind = "Discontinuous mentions, which TeamTat splits into an annotation for each piece"
        remark(kind, f"“{mention.text}” at {mention.start}")
    return annotated


def _without_body(document: Node, source: SourceFile, line: int) -> Node:
    """Cut an article down to its title and abstract, unless it has annotations: their text stays as it is."""
    passages = document.get("passages") or []
    kept = len(passages) if _WHOLE in _infons(document) else abstract_passages(passages)
    if kept == len(passages) or any(p.get("annotations") or p.get("relations") for _, p in _walk(document)):
        return document
    source.remark(BODY_LEFT_OUT, line)
    return document | {"passages": passages[:kept]}


def _walk(node: Node, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Node]]:
    """Yield a document, its passages and their sentences, each with its path."""
    yield path, node
    for number, part in enumerate(node.get("passages") or node.get("sentences") or ()):
        yield from _walk(part, (*path, number))


def _extras(document: Node) -> Extras:
    """Collect the relations and infons. An annotation without an id of its own is given one."""
    parts = list(_walk(document))
    annotations = [annotation for _, part in parts for annotation in part.get("annotations") or ()]
    own = dict(document.get("infons") or {})
    for key in stated.KEYS if "finished" in own else ():  # each export states these anew
        own.pop(key, None)
    items = [Item(ItemKind.INFONS, own)] if own else []
    for path, part in parts:
        for relation in part.get("relations") or ():
            id_, infons = str(relation.get("id") or ""), dict(relation.get("infons") or {})
            nodes = [dict(node) for node in relation.get("nodes") or ()]
            content = {"id": id_, "infons": infons, "nodes": nodes, "path": path}
            named = [str(v.get("identifier") if isinstance(v, dict) else v) for v in infons.values()]
            items.append(Item(ItemKind.RELATION, content, id_, [str(n.get("refid")) for n in nodes], named))
    uses = Counter(str(annotation.get("id", "")) for annotation in annotations)
    foreign = {target for item in items for target in item.targets} - uses.keys() - {i.id for i in items}
    fresh = (id_ for n in count(1) if (id_ := f"A{n}") not in uses and id_ not in foreign)
    for annotation in annotations:
        id_ = str(annotation.get("id", ""))
        annotation["id"] = id_ if id_ and uses[id_] == 1 else next(fresh)
        if not _OUR_INFONS.issuperset(infons := annotation.get("infons") or {}):
            items.append(Item(ItemKind.INFONS, _as_it_came(infons), targets=[annotation["id"]]))
    return Extras("BioC", items, foreign=sorted(foreign))


def _as_it_came(infons: Node) -> Node:
    """Leave out what an export adds: the count of curators, and `identifier` after a corpus's own key for the id."""
    keys = list(infons)
    before = {key: infons[key] for key in keys[: keys.index("identifier")]} if "identifier" in keys else {}
    repeats = (key := _id_key(before)) and before[key] == infons["identifier"]
    return {k: v for k, v in infons.items() if k != _AGREED and not (repeats and k == "identifier")}


def _passages(document: Node, layout: _Layout) -> list[Node]:
    """Return the passages and sentences, each with its infons, and its span if it has text of its own."""

    def outline(node: Node, path: tuple[int, ...]) -> Node:
        infons = dict(node.get("infons") or {})
        if path in layout.places:
            return {"infons": infons, "span": layout.places[path]}
        inner = [outline(part, (*path, n)) for n, part in enumerate(node.get("sentences") or ())]
        return {"infons": infons, "sentences": inner}

    return [outline(passage, (n,)) for n, passage in enumerate(document["passages"])]


def _pieces(node: Node, line: int, is_title: bool, path: tuple[int, ...]) -> Iterator[_Piece]:
    is_title = is_title or _infons(node).get("type", "").lower() in ("title", "front")
    annotations = [_annotation(annotation, line) for annotation in node.get("annotations") or ()]
    text = "" if "passages" in node else node.get("text") or ""
    if not isinstance(text, str):
        raise TypeError("a text is not a string")
    inner = enumerate(node.get("passages") or node.get("sentences") or ())
    parts = [piece for number, part in inner for piece in _pieces(part, line, is_title, (*path, number))]
    if text.strip() or (text and not parts):  # sentences beside a passage's own text only repeat it
        annotations += [raw for part in parts for raw in part.annotations]
        yield _Piece(int(node.get("offset") or 0), text, annotations, is_title, path)
    else:
        yield from parts
        yield _Piece(0, "", annotations, False)


def _infons(node: Node) -> dict[str, str]:
    return {key.lower(): str(value) for key, value in (node.get("infons") or {}).items() if value is not None}


def _annotation(annotation: Node, line: int) -> RawAnnotation:
    infons = _infons(annotation)
    try:
        places = [(int(place["offset"]), int(place["length"])) for place in annotation.get("locations") or ()]
    except (KeyError, TypeError, ValueError):
        places = []
    return RawAnnotation(
        tuple([(start, start + length) for start, length in places]),
        None if annotation.get("text") is None else str(annotation["text"]),
        SourceLabel(infons.get("type", ""), infons.get(_id_key(infons), ""), infons.get(_PARTS, "")),
        annotation.get("line", line),
        infons.get("annotator", ""),
        infons.get("note", ""),
        annotation["id"],
        infons.get(_AGREED, ""),
    )


def _best_layout(pieces: list[_Piece], source: SourceFile, line: int) -> _Layout:
    """Producers count characters, bytes or UTF-16 units; the one that fits the quoted texts is taken."""
    best = _laid_out(pieces, None)
    if any(best.faults) and not best.text.isascii():
        best = min(
            [best, *(_laid_out(pieces, unit) for unit in spans.UNITS)], key=lambda layout: layout.faults
        )
    if best.faults[0]:
        flat = _laid_out([piece._replace(text=one_line(piece.text)) for piece in pieces], None)
        if not flat.faults[0]:
            source.remark(
                _REINDENTED,
                line,
                f"{best.faults[0]} of {counted(len(best.annotations), 'annotation')} missed",
            )
            return flat
    return best


def _laid_out(pieces: list[_Piece], unit: str | None) -> _Layout:
    """Put each piece at its offset, with spaces in the gaps. One that cannot be there moves, with its spans."""
    parts: list[str] = []
    annotations: list[RawAnnotation] = []
    places: dict[tuple[int, ...], Span] = {}
    length = characters = title_end = moved = padding = 0
    for piece in pieces:
        shift = 0
        if piece.text:
            if not 0 <= piece.offset - length <= MAX_PADDING - padding:
                moved += 1
                shift = length + bool(length) - piece.offset
            gap = piece.offset + shift - length
            padding += gap * (gap > 1)
            parts += [" " * gap, piece.text]
            length += gap + (len(piece.text.encode(unit)) // spans.UNITS[unit] if unit else len(piece.text))
            if piece.is_title and characters - title_end <= 2:
                title_end = characters + gap + len(piece.text.rstrip())
            places[piece.path] = characters + gap, characters + gap + len(piece.text)
            characters += gap + len(piece.text)
        annotations += [_moved(raw, shift) for raw in piece.annotations] if shift else piece.annotations
    text = "".join(parts)
    if unit:
        annotations = spans.in_code_points(text, annotations, unit)
    if padding and not text.isascii():  # written back, wide gaps could pass for offsets in bytes
        starts = [0, *[start for start, _ in places.values()][1:], len(text) + 1]
        places = {
            path: (starts[n], max(end, starts[n + 1] - 1))
            for n, (path, (_, end)) in enumerate(places.items())
        }
    return _Layout(text, annotations, title_end, (spans.misses(text, annotations), moved, padding), places)


def _moved(raw: RawAnnotation, shift: int) -> RawAnnotation:
    return raw._replace(spans=tuple((start + shift, end + shift) for start, end in raw.spans))


def as_node(annotated: AnnotatedDocument) -> Node:
    """Return a fitted document in BioC's layout, with what it carries."""
    document, extras = annotated.document, Extras.of(annotated)
    carried: dict[tuple[ItemKind, str], Any] = {
        (item.kind, "".join(item.targets)): item.content for item in reversed(extras.items)
    }
    passages = carried.get((ItemKind.PASSAGES, "")) or plain_passages(document, annotated.answers)
    own = carried.get((ItemKind.INFONS, ""), {}) | stated.fields(annotated)
    if not annotated.answers and abstract_passages(passages) < len(passages):
        own[_WHOLE] = "true"
    root = {"id": document.id, "infons": own, "passages": passages}
    parts, pieces, end = dict(_walk(root)), [], 0
    for path, part in parts.items():
        part |= {"annotations": [], "relations": []}
        if "span" in part:
            part["offset"], end = part.pop("span")
            part["text"] = document.text[part["offset"] : end]
            pieces.append((end, part))
        elif path:
            part |= {"text": "", "offset": next((p["span"][0] for _, p in _walk(part) if "span" in p), end)}
        if len(path) == 1:
            part.setdefault("sentences", [])
    labelled = [
        (carried.get((ItemKind.INFONS, each[0])), *each) for each in extras.labelled(annotated.answers, "")
    ]
    id_keys: dict[str | None, Counter[str]] = defaultdict(Counter)  # by entity type, and of all types
    for infons, _, _, label in labelled:
        for kind in (label.entity_type, None) if infons and (key := _id_key(infons)) else ():
            id_keys[kind][key] += 1
    for infons, id_, answer, label in labelled:
        keys = id_keys.get(label.entity_type) or id_keys.get(None) or Counter(["identifier"])
        mention = answer.mention
        next(part for end, part in pieces if mention.start < end)["annotations"].append(
            {
                "id": id_,
                "infons": _annotation_infons(answer, label, infons, max(keys, key=keys.__getitem__)),
                "text": mention.text,
                "locations": [{"offset": start, "length": end - start} for start, end in mention.spans],
            }
        )
    for item in extras.items:
        if item.kind is ItemKind.RELATION:
            parts.get(tuple(item.content.pop("path")), root)["relations"].append(item.content)
    return root


def _id_key(infons: Node) -> str:
    """Return the key of the infon that holds the concept id, as it is spelled."""
    if infons.get("identifier") is not None:
        return "identifier"
    keys = {key.lower(): key for key, value in infons.items() if value is not None}
    return next((keys[key] for key in _ID_KEYS if key in keys), "")


def _annotation_infons(answer: Answer, label: SourceLabel, carried: Node | None, usual_key: str) -> Node:
    """Return the infons that an annotation came with, brought up to date, or else ours."""
    infons = {"type": label.entity_type}
    infons |= {k: v for k, v in (carried or {}).items() if k.lower() not in _RENEWED}
    key = _id_key(infons)
    if not carried:
        infons[usual_key] = label.identifier
    elif str(infons.get(key, "")) != label.identifier:
        stale = [k for k in infons if k.lower() in _ID_KEYS or _OF_THE_CONCEPT.fullmatch(k.lower())]
        infons = {k: v for k, v in infons.items() if k not in stale} | {key or usual_key: label.identifier}
    infons.setdefault("identifier", label.identifier)  # TeamTat reads no other
    decision = answer.decision
    name = infons.get("name") or "|".join(filter(None, decision.names))
    further = {_PARTS: label.extra, "annotator": decision.curator, "note": decision.note, "name": name}
    if decision.answered:
        further[_AGREED] = stated.support(decision)
    if decision.score is not None:
        further["score"] = str(decision.score)
    return infons | {key: value for key, value in further.items() if value}
