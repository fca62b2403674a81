"""A search's hits are shown in the Annotate view's text, and stepped through."""

from wsd_desk.desk.mending.searching import DocumentSearch
from wsd_desk.gui.annotate.view import AnnotateView
from wsd_desk.records import Span, overlap


class SearchHits:
    def __init__(self, view: AnnotateView) -> None:
        self._view = view
        self.search: DocumentSearch | None = None
        self._last: tuple[str, Span] = "", (0, 0)
        view.moved.connect(self._show)

    def use(self, search: DocumentSearch | None) -> None:
        if (search and (search.query, search.fields)) != (
            self.search and (self.search.query, self.search.fields)
        ):
            self._last = "", (0, 0)
        self.search = search
        self._show()

    def _show(self) -> None:
        seen = self._view.document_state
        self._view.text.show_hits(self.search.hits(seen) if self.search and seen else [])

    def step(self, *, first: bool = False) -> bool:
        """Go to the document's next hit, and to the mention there if it has one. Return false if none is left."""
        view, seen = self._view, self._view.document_state
        if seen is None:
            return False
        after = self._last[1] if self._last[0] == seen.document.hash and not first else (-1, -1)
        if not (span := next((each for each in view.text.hits if each[0] >= after[1]), None)):
            return False
        self._last = seen.document.hash, span
        if spans := next((each for each in seen.states if overlap(each, (span,))), None):
            view.go_to((seen.document.hash, spans))
        view.text.reveal(span)
        return True
