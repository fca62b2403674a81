"""BioC's passages become a document's outline here, and the other way round.

The infons are those of PMC's BioC (`title_1`, `paragraph`, `section_type`) and of bconv (`Section`).
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from wsd_desk.formats.corpora.pubtator import title_and_abstract
from wsd_desk.records import Answer, Document
from wsd_desk.sections import Outline, Section

Passage = dict[str, Any]

_HEADING = re.compile(r"(abstract_)?title(?:_([1-9]))?")
_HEADING_LINE = re.compile(r"([^\r\n]{0,199}\S)[ \t]*[\r\n]\s*\S")  # a short first line, with more to follow
_LINE = re.compile(r"\n\s*(?=\S)")
_WORDS = re.compile(r"\S")
_CITATION = ("", "title", "abstract")


def _infon(passage: Passage, key: str) -> str:
    infons = (passage.get("infons") or {}).items()
    return next((str(value or "").strip().lower() for name, value in infons if name.lower() == key), "")


def _is_body(passage: Passage) -> bool:
    return _infon(passage, "section_type") not in _CITATION or _infon(passage, "type") == "section"


def abstract_passages(passages: Sequence[Passage]) -> int:
    """Count the passages before an article's body. That is all of them, unless they start with a title and have one."""
    if not passages or _infon(passages[0], "type") not in ("title", "front") or _is_body(passages[0]):
        return len(passages)
    return next((number for number, each in enumerate(passages) if _is_body(each)), len(passages))


def outline_of(document: Document, passages: Sequence[Passage]) -> Outline:
    """Find the sections among passages that have their spans, or sentences that have."""
    text, sections, paragraphs, parts = document.text, [], [], set(_CITATION)
    for passage in passages:
        spans = [each["span"] for each in (passage, *passage.get("sentences", ())) if "span" in each]
        first = _WORDS.search(text, spans[0][0], spans[-1][1]) if spans else None
        if not first or first.start() < document.title_end:
            continue
        start, kind, part = first.start(), _infon(passage, "type"), _infon(passage, "section_type")
        end = start + len(text[start : spans[-1][1]].rstrip())
        if heading := _HEADING.fullmatch(kind):
            sections.append(Section(start, end, int(heading[2] or 1) + bool(heading[1])))
        elif kind == "section":
            line = _HEADING_LINE.match(text, start, end)
            sections.append(Section(start, line.end(1) if line else start))
        elif part not in parts:
            sections.append(Section(start, start))
        elif start and text[start - 1] != "\n" and (sections or kind != "abstract"):
            paragraphs.append(start)
        parts.add(part)
    return Outline(tuple(sections), tuple(paragraphs))


def plain_passages(document: Document, answers: Sequence[Answer]) -> list[Passage]:
    """Return a title and an abstract, then a full text's headings and paragraphs. None cuts a mention in two."""
    text, outline = document.text, Outline.of(document)
    kinds = {0: "abstract"}
    if (cut := len(title_and_abstract(document)[0])) == document.title_end and cut:
        kinds = {0: "title", cut + 1: "abstract"}
    if outline.sections:
        lines = [line.end() for line in _LINE.finditer(text, outline.sections[0].start)]
        kinds |= dict.fromkeys([*outline.paragraphs, *lines], "paragraph")
        for start, end, level in outline.sections:
            if start < end:
                kinds = {at: kind for at, kind in kinds.items() if not start < at < end}
                if after := _WORDS.search(text, end):
                    kinds[after.start()] = "paragraph"
            kinds[start] = f"title_{level}" if start < end else "section"
    marked = [(answer.mention.start, answer.mention.end) for answer in answers]
    passages: list[Passage] = []
    for start, following in pairwise([*sorted(at for at in kinds if at < len(text)), len(text)]):
        gap = following < len(text) and text[following - 1] == " "  # a reader fills gaps with spaces
        if passages and any(first < start and last > passages[-1]["span"][1] for first, last in marked):
            joined = passages[-1]
            kind = joined["infons"]["type"]
            kind = "abstract" if kind == "title" else "section" if kind.startswith("title") else kind
            passages[-1] = {"infons": {"type": kind}, "span": (joined["span"][0], following - gap)}
        else:
            passages.append({"infons": {"type": kinds[start]}, "span": (start, following - gap)})
    return passages
