"""These rules choose parts of a text: whole words, a sentence and a long form."""

import re

from wsd_desk.records import Document, Mention, Span
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.tokens import tokenize

_SENTENCE_END = re.compile(r"[.?!]\s+(?=[A-Z(\[])|\n\s*\n")
_MAX_REACH = 300  # characters on each side of a mention
_BRACKETS = ("(", ")"), ("[", "]")


def snapped(document: Document, span: Span) -> Span:
    """Fit a dragged span to whole words. A charge that it had stays, and so does a bracket that its words need."""
    text, tokens = document.text, tokenize(document.text)
    if not (covered := tokens.covering(span)):
        return span
    start, end = tokens.starts[covered[0]], tokens.ends[covered[-1]]
    while end < span[1] and text[end] == "+":
        end += 1
    for opening, closing in _BRACKETS:
        unclosed = text.count(opening, start, end) - text.count(closing, start, end)
        if unclosed > 0 and (found := re.match(rf"[+-]*\{closing}", text[end : end + 4])):
            end += found.end()
        elif unclosed < 0 and text[:start].endswith(opening):
            start -= 1
    return start, end


def search_query(mention: Mention) -> str:
    """Give the words to search the vocabulary for: the long form, if the document defines the mention."""
    return long_form(mention.document.text, mention.spans[0]) or mention.text


def sentence_around(mention: Mention) -> Span:
    """Find a mention's sentence, or as much of a long one as a reader needs."""
    text = mention.document.text
    first, last = max(0, mention.start - _MAX_REACH), min(len(text), mention.end + _MAX_REACH)
    starts = [found.end() for found in _SENTENCE_END.finditer(text, first, mention.start + 1)]
    end = _SENTENCE_END.search(text, mention.end, last)
    return min(max(starts, default=first), mention.start), end.start() + 1 if end else last
