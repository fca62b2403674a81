"""Mentions and gold made from texts in which `[span]` or `[span|ID]` marks each one."""

import re

from wsd_desk.records import Document, GoldDocument, Label, Mention
from wsd_desk.vocabulary import Vocabulary

_MARK = re.compile(r"\[([^|\]]+)(?:\|([^|\]]*))?(?:\|([^\]]*))?\]")


def _marks(marked):
    document = Document(_MARK.sub(r"\1", marked))
    for mark in _MARK.finditer(marked):
        start = len(_MARK.sub(r"\1", marked[: mark.start()]))
        spans = ((start, start + len(mark[1])),)
        yield Mention(document, spans, Vocabulary.term(mark[1]), (), entity_type=mark[3] or ""), mark[2]


def mentions(marked):
    return [mention for mention, _ in _marks(marked)]


def gold(marked):
    """A span without an id is left open. A third field is its entity type."""
    labels = tuple(Label(mention, tuple(ids.split())) for mention, ids in _marks(marked) if ids is not None)
    return GoldDocument(Document(_MARK.sub(r"\1", marked)), labels)
