"""Some words spell a term and are none where they stand."""

from wsd_desk.records import Span


class NonTerms:
    def __init__(self, text: str) -> None:
        self._text = text

    def __contains__(self, span: Span) -> bool:
        return False
