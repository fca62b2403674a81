"""BioC's model, which its XML and its JSON share. Here a document is a dict in the layout of the JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wsd_desk.formats import spans
from wsd_desk.formats.corpora.pubtator import title_and_abstract
from wsd_desk.formats.source import BAD_RECORD, Source, one_line
from wsd_desk.formats.spans import Claim
from wsd_desk.records import AnnotatedDocument, Answer, Document, SourceLabel

Node = dict[str, Any]
HEADER = {"source": "WSD Desk", "date": "", "key": "BioC.key"}

_ID_KEYS = (
    *("identifier", "cui", "mesh", "umls", "concept_id", "conceptid", "concept", "normalized_id"),
    *("ncbi gene", "ncbi taxonomy", "omim", "identifiers", "id"),
)
_PADDING = 20_000  # spaces that one document may get for its gaps
_PARTS = "parts"  # the infon for PubTator's seventh column
_REINDENTED = "Documents whose offsets miss their re-indented text, read without the indentation"


class _Piece(NamedTuple):
    """A passage or a sentence, with the annotations in it."""

    offset: int
    text: str
    claims: list[Claim]
    is_title: bool


class _Layout(NamedTuple):
    text: str
    claims: list[Claim]
    title_end: int
    faults: tuple[int, int, int]  # annotations that miss, pieces that were moved, padding


def documents(node: Any, source: Source, line: int) -> Iterator[AnnotatedDocument]:
    """A BioC document as ours, or a remark on why it is not one."""
    try:
        pieces = list(_pieces(node, source, line, False))
        identifier = str(node.get("id") or node.get("pmid") or f"{source.stem}-{line}").strip()
        layout = _best_layout(pieces, source, line)
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        source.remark(BAD_RECORD, line, f"not a BioC document: {error}")
        return
    for found in source.citation(Document(layout.text, identifier, layout.title_end), line):
        yield spans.annotated(found.document, layout.claims, source)


def _pieces(node: Node, source: Source, line: int, is_title: bool) -> Iterator[_Piece]:
    is_title = is_title or _infons(node).get("type", "").lower() in ("title", "front")
    for relation in node.get("relations") or ():
        source.remark(spans.RELATIONS, relation.get("line", line))
    claims = [_claim(annotation, line) for annotation in node.get("annotations") or ()]
    text = "" if "passages" in node else node.get("text") or ""
    if not isinstance(text, str):
        raise TypeError("a text is not a string")
    inner = node.get("passages") or node.get("sentences") or ()
    parts = [piece for part in inner for piece in _pieces(part, source, line, is_title)]
    if text.strip() or (text and not parts):  # sentences beside a passage's own text only repeat it
        claims += [claim for part in parts for claim in part.claims]
        yield _Piece(int(node.get("offset") or 0), text, claims, is_title)
    else:
        yield from parts
        yield _Piece(0, "", claims, False)


def _infons(node: Node) -> dict[str, str]:
    return {key.lower(): str(value) for key, value in (node.get("infons") or {}).items() if value is not None}


def _claim(annotation: Node, line: int) -> Claim:
    infons = _infons(annotation)
    try:
        places = [(int(place["offset"]), int(place["length"])) for place in annotation.get("locations") or ()]
    except (KeyError, TypeError, ValueError):
        places = []
    identifier = next((infons[key] for key in _ID_KEYS if key in infons), "")
    return Claim(
        tuple([(start, start + length) for start, length in places]),
        None if annotation.get("text") is None else str(annotation["text"]),
        SourceLabel(infons.get("type", ""), identifier, infons.get(_PARTS, "")),
        annotation.get("line", line),
        infons.get("annotator", ""),
        infons.get("note", ""),
    )


def _best_layout(pieces: list[_Piece], source: Source, line: int) -> _Layout:
    """Producers count characters, bytes or UTF-16 units; the one that fits the quoted texts is taken."""
    best = _laid_out(pieces, None)
    if any(best.faults) and not best.text.isascii():
        best = min(
            [best, *(_laid_out(pieces, unit) for unit in spans.UNITS)], key=lambda layout: layout.faults
        )
    if best.faults[0]:
        flat = _laid_out([piece._replace(text=one_line(piece.text)) for piece in pieces], None)
        if not flat.faults[0]:
            source.remark(_REINDENTED, line, f"{best.faults[0]} of {len(best.claims)} annotations missed")
            return flat
    return best


def _laid_out(pieces: list[_Piece], unit: str | None) -> _Layout:
    """Put each piece at its offset, with spaces in the gaps. One that cannot be there moves, with its spans."""
    parts: list[str] = []
    claims: list[Claim] = []
    length = characters = title_end = moved = padding = 0
    for piece in pieces:
        shift = 0
        if piece.text:
            if not 0 <= piece.offset - length <= _PADDING - padding:
                moved += 1
                shift = length + bool(length) - piece.offset
            gap = piece.offset + shift - length
            padding += gap * (gap > 1)
            parts += [" " * gap, piece.text]
            length += gap + (len(piece.text.encode(unit)) // spans.UNITS[unit] if unit else len(piece.text))
            if piece.is_title and characters - title_end <= 2:
                title_end = characters + gap + len(piece.text.rstrip())
            characters += gap + len(piece.text)
        claims += [_moved(claim, shift) for claim in piece.claims] if shift else piece.claims
    text = "".join(parts)
    if unit:
        claims = spans.in_code_points(text, claims, unit)
    return _Layout(text, claims, title_end, (spans.misses(text, claims), moved, padding))


def _moved(claim: Claim, shift: int) -> Claim:
    return claim._replace(spans=tuple((start + shift, end + shift) for start, end in claim.spans))


def as_node(annotated: AnnotatedDocument) -> Node:
    """A title and an abstract passage, or one passage if there is no title or a mention runs over its end."""
    document = annotated.document
    title, abstract = title_and_abstract(document)
    cut = len(title)
    texts = [("title", 0, title), ("abstract", cut + 1, abstract)]
    if cut != document.title_end or any(a.mention.start <= cut < a.mention.end for a in annotated.answers):
        texts = [("abstract", 0, document.text)]
    passages: list[Node] = [
        {
            "offset": offset,
            "infons": {"type": kind},
            "text": text,
            "sentences": [],
            "annotations": [],
            "relations": [],
        }
        for kind, offset, text in texts
        if text
    ]
    labelled = ((answer, label) for answer in annotated.answers for label in answer.decision.sources)
    for number, (answer, label) in enumerate(labelled, 1):
        passages[-1 if answer.mention.start > cut else 0]["annotations"].append(
            _annotation(number, answer, label)
        )
    return {"id": document.id, "infons": {}, "passages": passages, "annotations": [], "relations": []}


def _annotation(number: int, answer: Answer, label: SourceLabel) -> Node:
    decision = answer.decision
    infons = {"type": label.entity_type, "identifier": label.identifier}
    further = {
        _PARTS: label.extra,
        "annotator": decision.curator,
        "note": decision.note,
        "name": "|".join(filter(None, decision.names)),
    }
    return {
        "id": str(number),
        "infons": infons | {key: value for key, value in further.items() if value},
        "text": answer.mention.text,
        "locations": [{"offset": start, "length": end - start} for start, end in answer.mention.spans],
    }
