"""Mentions, decisions and events in words, for both the window and the command line."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wsd_desk.desk.curating.wording import decision_text as decision_text

if TYPE_CHECKING:
    from wsd_desk.records import Mention


def in_context(mention: Mention, width: int = 40) -> str:
    """A mention in brackets, with so many characters on each side."""
    text = mention.document.text
    return (
        f"{text[max(0, mention.start - width) : mention.start]}[{mention.text}]{text[mention.end :][:width]}"
    )
