"""A corpus's spans are checked against the text that it quotes for them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from wsd_desk.formats.extras import Extras, spelled_ids
from wsd_desk.formats.identifiers import meaning
from wsd_desk.formats.source import SourceFile
from wsd_desk.formats.stated import read_support
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention, SourceLabel, Span

BAD_SPAN = "Annotations skipped"
NO_ID = "Annotations without a concept id, kept as none"
LOOSE_QUOTE = "Annotations kept though their quoted text differs in spacing or punctuation"

UNITS = {"utf-8": 1, "utf-16-le": 2}
"""A producer may have counted these encodings' units, of so many bytes, in place of code points."""

MAX_MENTION_LENGTH = 10_000  # characters in a mention
_JOINTS = (" ", " ... ", " [...] ", "")  # between the pieces of a discontinuous mention
_NOT_LETTERS = re.compile(r"[\W_]+")


class RawAnnotation(NamedTuple):
    """A raw annotation is as its file gives it, not yet checked. `quote` is None where the format has none."""

    spans: tuple[Span, ...]
    quote: str | None
    label: SourceLabel
    line: int
    curator: str = ""
    note: str = ""
    id: str = ""
    support: str = ""  # as in `2 of 3`


def fits(text: str, spans: Sequence[Span], quote: str | None) -> bool:
    """Say whether the spans lie in the text and hold exactly the quote."""
    if len(spans) == 1:
        start, end = spans[0]
        return 0 <= start < end <= min(len(text), start + MAX_MENTION_LENGTH) and quote in (
            None,
            text[start:end],
        )
    ends = [end for span in sorted(spans) for end in span]
    if not ends or ends != sorted(ends) or any(start == end for start, end in spans):
        return False
    if ends[0] < 0 or ends[-1] > min(len(text), ends[0] + MAX_MENTION_LENGTH):
        return False
    pieces = [text[start:end] for start, end in spans]
    whole = text[spans[0][0] : spans[-1][1]]
    return quote in (None, whole) or any(joint.join(pieces) == quote for joint in _JOINTS)


def misses(text: str, annotations: Iterable[RawAnnotation]) -> int:
    return sum(not fits(text, raw.spans, raw.quote) for raw in annotations)


def in_code_points(text: str, annotations: Sequence[RawAnnotation], encoding: str) -> list[RawAnnotation]:
    """Convert offsets that count the units of an encoding. One inside a character becomes -1."""
    encoded, width = text.encode(encoding), UNITS[encoding]
    places, last = {0: 0}, 0
    for offset in sorted({offset for raw in annotations for span in raw.spans for offset in span}):
        if last < offset <= len(encoded) // width and _starts_character(encoded, offset * width, width):
            places[offset] = places[last] + len(encoded[last * width : offset * width].decode(encoding))
            last = offset
    return [
        raw._replace(spans=tuple((places.get(start, -1), places.get(end, -1)) for start, end in raw.spans))
        for raw in annotations
    ]


def _starts_character(encoded: bytes, at: int, width: int) -> bool:
    """Say whether a place is no continuation byte of UTF-8, nor the second half of a surrogate pair."""
    return at == len(encoded) or (
        encoded[at] >> 6 != 0b10 if width == 1 else encoded[at + 1] >> 2 != 0b110111
    )


def best_reading(texts: Sequence[str], annotations: list[RawAnnotation]) -> tuple[str, list[RawAnnotation]]:
    """Choose the first text, unless another, or another unit of offsets, makes more of the annotations fit."""
    if not misses(texts[0], annotations):
        return texts[0], annotations
    readings = [(text, annotations) for text in texts]
    for text in texts:
        if not text.isascii():
            readings += [(text, in_code_points(text, annotations, unit)) for unit in UNITS]
    return min(readings, key=lambda reading: misses(*reading))


def checked(
    document: Document, spans: tuple[Span, ...], quote: str | None, source: SourceFile, line: int
) -> bool:
    """Say whether a span can be kept. One that does not hold exactly its quote gets a remark."""
    text = document.text
    if fits(text, spans, quote):
        return True
    place = f"{document.id} at {', '.join(f'{start}-{end}' for start, end in spans) or 'no place'}"
    if not fits(text, spans, None):
        source.remark(
            BAD_SPAN, line, f"{place}: not a possible mention in a text of {len(text):,} characters"
        )
        return False
    found = " ".join(text[start:end] for start, end in spans)
    loose = alike(found, quote or "")
    source.remark(
        LOOSE_QUOTE if loose else BAD_SPAN, line, f"{place}: the text has “{found[:70]}”, not “{quote}”"
    )
    return loose


def alike(found: str, quote: str) -> bool:
    """Say whether two texts have the same letters in the same places, or differ only in their gaps."""
    if found == found.strip() and found.split() == quote.split():
        return True
    blank = [_NOT_LETTERS.sub(lambda gap: " " * len(gap[0]), text).rstrip() for text in (found, quote)]
    return bool(blank[0]) and blank[0] == blank[1] and len(quote) >= len(found.rstrip())


def annotated(
    document: Document, annotations: Sequence[RawAnnotation], source: SourceFile, extras: Extras | None = None
) -> AnnotatedDocument:
    """Return the document with an answer for each curator's annotations on each span, and its extras anchored.

    It is finished, since a corpus of this kind marks its texts whole unless it states otherwise.
    """
    pooled: dict[tuple[tuple[Span, ...], str], list[RawAnnotation]] = {}
    for raw in annotations:
        if checked(document, raw.spans, raw.quote, source, raw.line):
            spans = raw.spans if len(raw.spans) == 1 else tuple(sorted(raw.spans))
            pooled.setdefault((spans, raw.curator), []).append(raw)
            if extras and raw.id:
                extras.anchors[raw.id] = spans, raw.label
            if not raw.label.identifier.strip() and not source.report.spans_only:
                source.remark(NO_ID, raw.line)
    answers = []
    for (spans, curator), same in pooled.items():
        labels: tuple[SourceLabel, ...] = (same[0].label,)
        note = same[0].note
        if len(same) > 1:
            labels = tuple([raw.label for raw in same])
            note = " ".join(dict.fromkeys([raw.note for raw in same if raw.note]))
        agreed, answered = read_support(same[0].support)
        decision = Decision(
            *meaning(labels),
            curator=curator,
            how="imported",
            note=note,
            sources=labels,
            agreed=agreed,
            answered=answered,
        )
        answers.append(Answer(Mention(document, spans, "", (), "imported"), decision))
    if not (extras and extras.items):
        return AnnotatedDocument(document, tuple(answers), finished=True)
    ids = spelled_ids(raw.label for raw in annotations)
    extras.items = [replace(item, concepts=[c for c in item.concepts if c in ids]) for item in extras.items]
    return AnnotatedDocument(document, tuple(answers), extras.packed(), finished=True)
