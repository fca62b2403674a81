"""Titles and abstracts lose their inline markup here."""

import html
import re

from wsd_desk.files.xml import Element, local_name

_NUMBER = re.compile(r"[-+−–]?\d+([.,]\d+)?")
_BLOCKS = {
    "p",
    "title",
    "list-item",
    "break",
    "br",
    "def-item",
    "term",
    "td",
    "th",
    "disp-formula",
    "DispFormula",
}
_NOT_TEXT = {"tex-math", "annotation", "annotation-xml", "fn", "object-id", "fig", "table-wrap", "alt-text"}
_TAG = re.compile(
    r"</?(?:jats:[\w-]+|i|b|u|em|strong|sub|sup|inf|italic|bold|span|p|br|div|h\d)(?: [\w:-]+=[^<>]*)? ?/?>"
)
_BLOCK_TAG = re.compile(r"</?(?:jats:(?:p|title|sec)|p|br|div|h\d)\b")
_POWER = re.compile(rf"(?<=\d)<(?:jats:)?sup>(?={_NUMBER.pattern}</)")
_REFERENCE = re.compile(r"&#?\w{1,10};")


def inline_text(element: Element | None, in_formula: bool = False) -> str:
    """Return an element's text without its tags. A raised number after a digit gets a caret: 10^5, but Ca2+."""
    if element is None:
        return ""
    if not len(element) and not in_formula:
        return element.text or ""
    name = local_name(element)
    in_formula = in_formula or name == "math"
    text = (element.text or "").strip(" \t\r\n") if in_formula else element.text or ""
    for position, child in enumerate(element):
        kind = local_name(child)
        if kind in _NOT_TEXT:
            inner = ""
        elif kind:
            inner = inline_text(child, in_formula)
        else:  # an entity that only the unread DTD declares, such as &alpha;
            inner = html.unescape(child.text)
        raised = kind == "sup" or (name, position) in (("msup", 1), ("msubsup", 2))
        if raised and text[-1:].isdecimal() and _NUMBER.fullmatch(inner.strip()):
            inner = f"^{inner.lstrip()}"
        elif name == "mfrac" and position:
            inner = f"/{inner}"
        elif kind in _BLOCKS:
            inner = f" {inner} "
        text += inner + ("" if in_formula else child.tail or "")
    return text


def without_tags(text: str) -> str:
    """Return a field without the HTML that reference managers leave in it. A bare `<` is text."""
    if "<" in text:
        text = _TAG.sub(lambda tag: " " if _BLOCK_TAG.match(tag[0]) else "", _POWER.sub("^", text))
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
