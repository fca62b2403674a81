"""A curator's gestures that take more than one call to the desk are made here, each as one step of undo."""

from wsd_desk.desk.desk import Choice, Desk
from wsd_desk.records import Mention, Span
from wsd_desk.text.tokens import tokenize

__all__ = ["moved_span", "repetitions"]


def repetitions(desk: Desk, choice: Choice) -> list[Choice]:
    """Repeat a choice for the term's other open mentions in its document."""
    return [Choice(other, choice.concepts, choice.outcome) for other in desk.open_siblings(choice.mention)]


def moved_span(mention: Mention, left: int, right: int) -> Span | None:
    """Move a mention's ends to the right by so many words. Return None if the text has no such span."""
    tokens = tokenize(mention.document.text)
    words = tokens.covering((mention.start, mention.end))
    first, last = words.start + left, words.stop - 1 + right
    if not 0 <= first <= last < len(tokens.starts):
        return None
    return tokens.starts[first] if left else mention.start, tokens.ends[last] if right else mention.end
