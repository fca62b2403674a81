"""What follows the abstract of a JATS article becomes lines of text: a heading, a paragraph or a table's row each."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wsd_desk.files.xml import Element, local_name
from wsd_desk.formats.citations.markup import inline_text
from wsd_desk.formats.source import SourceFile, one_line
from wsd_desk.records import Document
from wsd_desk.sections import Outline, Section

_FLOATS = {"fig", "table-wrap", "fn"}  # these follow the paragraph in which they stand
_SECTIONS = {"sec", "ack", "app", "app-group", "bio", "boxed-text", "fn-group", "glossary", "notes"}
_BLOCKS = _SECTIONS | {
    *("p", "title", "subtitle", "label", "caption", "attrib", "list", "list-item", "def-list", "def-item"),
    *("term", "def", "disp-quote", "statement", "speech", "speaker", "verse-group", "verse-line", "preformat"),
    *("code", "fig-group", "table-wrap-group", "table-wrap-foot", "supplementary-material", "media", "array"),
    *("table", "thead", "tbody", "tfoot", "tr", "tgroup", "row", "term-head", "def-head", "kwd"),
}  # fmt: skip
_LEFT_OUT = {
    "ref-list": "Reference lists left out",
    "sub-article": "Attached articles (reviews, replies, translations) left out",
    "response": "Attached articles (reviews, replies, translations) left out",
    "alt-text": "Descriptions of pictures left out",
    "long-desc": "Descriptions of pictures left out",
    "permissions": "Copyright notices left out",
}
_FRONT = "Front matter (authors, affiliations, keywords, licence) left out"
_FORMULA = "Formulas left out, which are only TeX or a picture"
_PICTURE = "Tables that are only a picture, of which the caption was read"
_MARKS = {"bibr", "fn", "table-fn"}
_NUMBERS = re.compile(r"\d[\d,–\- ]*")
_CELLS = " | "


def with_body(cited: Document, article: Element, source: SourceFile) -> Document:
    """Return the citation followed by the rest of its article, so that its own offsets stay. This alters `article`."""
    source.remark(_FRONT, article.sourceline)
    _prune(article, source)
    body = _Body(cited.text)
    for part in (*article.iterfind("{*}body"), *article.iterfind("{*}back")):
        _bracket_marks(part)
        for each in [part] if local_name(part) == "body" else list(part):
            body.add_part(each)
    abstracts = article.iterfind("{*}front/{*}article-meta/{*}abstract")
    floats = [each for part in abstracts for each in _floats(part)]  # which a citation lacks
    for group in (*article.iterfind("{*}floats-group"), *article.iterfind("{*}floats-wrap")):
        _bracket_marks(group)
        floats += group
    for each in floats:
        body.add_part(each)
    return Outline(tuple(body.sections)).given_to(replace(cited, text="\n".join(body.lines)))


class _Body:
    def __init__(self, citation: str) -> None:
        self.lines = [citation] if citation else []
        self.sections: list[Section] = []
        self._offset = len(citation) + bool(citation)
        self._label = ""  # waits for the line that it numbers or names
        self._opens = False

    def add_part(self, part: Element) -> None:
        """Add the body, or a part after it. Each starts a section, with a heading or without."""
        self._opens = True
        self._add(part, 0)

    def _add(self, element: Element, level: int) -> None:
        kind, waiting = local_name(element), self._label
        if kind in ("tr", "row"):
            cells = [one_line(inline_text(cell)) for cell in element]
            self._line(_CELLS.join(filter(None, cells)))
            self._add_floats(element, level)
            return
        if kind == "table":
            self._line("", ends_label=True)
        level += kind in _SECTIONS and element.find("{*}title") is not None
        run = _run(element, element.text)
        for child in list(element):
            if (name := local_name(child)) not in _BLOCKS and not _holds_blocks(child):
                run.append(child)
                continue
            self._add_run(run, level)
            run = _run(element, child.tail)
            if name in ("label", "term", "speaker"):
                if label := one_line(inline_text(child)):
                    self._label += label + ":" * (name != "label") + " "
                self._add_floats(child, level)
            elif name == "title" and kind in _SECTIONS:
                self._line(inline_text(child), level)
                self._add_floats(child, level)
            else:
                self._add(child, level)
        self._add_run(run, level)
        self._line("", ends_label=self._label != waiting)

    def _add_run(self, run: Element, level: int) -> None:
        self._line(inline_text(run))
        self._add_floats(run, level)

    def _add_floats(self, element: Element, level: int) -> None:
        for each in list(_floats(element)):
            self._add(each, level)

    def _line(self, text: str, heading_level: int = 0, ends_label: bool = False) -> None:
        if not (text.strip() or (ends_label and self._label)):
            return
        line, self._label = one_line(self._label + text), ""
        if heading_level:
            self.sections.append(Section(self._offset, self._offset + len(line), heading_level))
        elif self._opens:
            self.sections.append(Section(self._offset, self._offset))
        self.lines.append(line)
        self._offset, self._opens = self._offset + len(line) + 1, False


def _run(parent: Element, text: str | None) -> Element:
    """Start an element that gathers the inline content between two blocks."""
    run = parent.makeelement("p")
    run.text = text
    return run


def _holds_blocks(element: Element) -> bool:
    """Tell whether an element of another kind, such as `alternatives`, has paragraphs or a table in it."""
    return local_name(element) not in _FLOATS and any(
        local_name(child) in ("p", "sec", "title", "caption", "table") for child in element
    )


def _floats(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if local_name(child) in _FLOATS else _floats(child)


def _prune(parent: Element, source: SourceFile) -> None:
    """Empty the elements that are left out, and remark on them and on what has no text to give."""
    for child in list(parent):
        kind = local_name(child)
        if kind in _LEFT_OUT:
            if local_name(parent) != "article-meta" and "".join(child.itertext()).strip():
                source.remark(_LEFT_OUT[kind], child.sourceline)
            child.clear(keep_tail=True)
            continue
        if kind in ("disp-formula", "inline-formula"):
            if not "".join(inline_text(child).split()).replace(inline_text(child.find("{*}label")), "", 1):
                source.remark(_FORMULA, child.sourceline)
        elif kind == "tex-math" and local_name(parent) not in (
            "disp-formula",
            "inline-formula",
            "alternatives",
        ):
            source.remark(_FORMULA, child.sourceline)
        elif (
            kind == "table-wrap"
            and next(child.iter("{*}tr", "{*}row", "{*}list", "{*}def-list"), None) is None
        ):
            source.remark(_PICTURE, child.sourceline)
        _prune(child, source)


def _bracket_marks(part: Element) -> None:
    """Put raised citation and footnote marks in brackets, or "tumour" and its mark 12 would become one word."""
    marks: dict[Element, None] = {}
    for link in part.iter("{*}xref"):
        if link.get("ref-type") in _MARKS:
            parent, previous = link.getparent(), link.getprevious()
            before = (parent.text if previous is None else previous.tail) or ""
            glued = before[-1:].isalnum() or before[-1:] in (".", ")")
            if local_name(parent) == "sup":
                marks[parent] = None
            elif link.find("{*}sup") is not None or (glued and _NUMBERS.fullmatch(link.text or "")):
                marks[link] = None
    for table in part.iter("{*}table-wrap"):  # its notes' marks are often raised letters and no links
        notes = table.iterfind("{*}table-wrap-foot//{*}p")
        opening = (p[0] for p in notes if len(p) and not (p.text or "").strip() and local_name(p[0]) == "sup")
        letters = {each.text for each in (*opening, *table.iterfind(".//{*}fn/{*}label")) if each.text}
        raised = (each for each in table.iter("{*}sup") if each.text in letters and each.text.isalpha())
        marks |= dict.fromkeys(raised)
    for mark in marks:
        text = one_line(inline_text(mark))
        mark.clear(keep_tail=True)
        mark.tag, mark.text = "xref", text and (f" {text}" if text[0] in "[(" else f" [{text}]")
        if (mark.tail or "")[:1].isalnum():
            mark.text += " "
