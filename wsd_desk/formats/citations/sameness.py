"""A project may hold a citation with the markup or the notice that an import now leaves out."""

import re

from wsd_desk.formats.citations.markup import without_tags
from wsd_desk.formats.citations.notices import is_placeholder, without_notices
from wsd_desk.formats.source import one_line
from wsd_desk.records import Document

_LAYOUT = re.compile(r"^abstract\b|[\s:^{}]+|(?<=-)-+")


def is_same_citation(held: Document, read: Document) -> bool:
    """Tell whether two texts are alike once both are cleaned. The one that is held may lack its title."""
    (held_title, held_abstract), (title, abstract) = _bare(held), _bare(read)
    if not abstract:
        return bool(title) and (held_title, held_abstract) == (title, "")
    return held_abstract == abstract and held_title in (title, "")


def _bare(document: Document) -> tuple[str, str]:
    parts = document.text[: document.title_end], document.text[document.title_end :]
    title, abstract = (
        one_line(without_tags(without_tags(part))) for part in parts
    )  # it may be escaped twice
    title = "" if is_placeholder(title) else title
    return _without_layout(title), _without_layout(without_notices(abstract)[0])


def _without_layout(text: str) -> str:
    return _LAYOUT.sub("", text.casefold().replace("–", "-").replace("—", "-"))
