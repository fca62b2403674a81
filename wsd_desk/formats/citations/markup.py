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
    r"</?(?:(?:jats|ce|mml|o|ns\d):[\w-]+|[ibup]|a(?= href|(?<=/a)>)|em|strong|sub|sup|inf|italic|bold|span"
    r"|br|div|h\d|sc|scp|it|ul|ol|li|font"
    r"|small|underline|sec|title|abstract|AbstractText"
    r"|(?:I|B|P|EM|STRONG|SUB|SUP|INF|BR)(?=/?>| /))(?: [\w:-]+=[^<>]*)? ?/?>"
)
_HEADING = re.compile(r"<(h\d|(?:jats:)?title)>\s*([^<>]{1,80}?)[\s:.]*</\1>")
_ESCAPED_TAG = re.compile(r"&lt;(/?(?:[ibp]|em|strong|sub|sup|inf|br ?/?))&gt;")
_BLOCK_TAG = re.compile(r"</?(?:(?:jats:)?(?:p|title|sec)|ce:para|br|div|li|h\d|AbstractText)\b", re.I)
_POWER = re.compile(rf"(?<=\d)<(?:jats:)?sup>(?={_NUMBER.pattern}</)", re.I)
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


def without_tags(text: str, labelled: bool = False) -> str:
    """Return a field without the HTML that databases leave in it. A bare `<` is text.

    If it is `labelled`, a heading becomes the label of the part that follows.
    """
    if "&" in text:
        text = _ESCAPED_TAG.sub(r"<\1>", text)
    if "<" in text:
        if labelled:
            text = _HEADING.sub(
                lambda found: " " if found[2].lower() == "abstract" else f" {found[2]}: ", text
            )
        text = _TAG.sub(lambda tag: " " if _BLOCK_TAG.match(tag[0]) else "", _POWER.sub("^", text))
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text) if "&" in text else text
