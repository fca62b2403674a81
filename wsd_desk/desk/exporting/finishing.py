"""These rules say whether a document is finished, and within which scope."""

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.schemes import Schemes, imported_answers
from wsd_desk.desk.highlights import scope_text
from wsd_desk.formats.stated import EVERY_CONCEPT
from wsd_desk.project.state import DocumentState
from wsd_desk.project.statements import statements

CORPUS_SCOPE = f"{EVERY_CONCEPT} that its corpus marks"
_PART_SCOPE = "the mentions that one curator was given"


class Finishing:
    """This judges a project's documents, as of the last refresh."""

    def __init__(self, desk: Desk, schemes: Schemes) -> None:
        self._schemes, settings = schemes, desk.settings
        self._every_concept = settings.highlights.every_concept
        self._scope = _PART_SCOPE if settings.part_for else scope_text(desk)
        self._widest_scope = scope_text(desk, every_concept=True)
        self.knows_mentions = not desk.lacks_vocabulary or bool(settings.part_for)
        """Without the vocabulary no term is found, so nothing shows which mentions are still open."""
        # With no mention of its terms a document is finished, but that it has no concept at all has to be confirmed.
        rows = desk.lists.documents()
        self._finished = {r.number for r in rows if r.finished or not (r.mentions or self._every_concept)}
        self.with_open = {row.number for row in rows if row.open}
        """These documents have open mentions."""
        self.unmarked = sum(row.open for row in rows if row.finished)
        """This counts the terms that are found in finished documents, where they are no mentions."""

    def judge(self, state: DocumentState) -> tuple[bool, str]:
        """Tell whether every mention in a document's scope is decided, and word that scope."""
        finished, stated = state.number in self._finished, statements(state.extras)
        partial = any(each.partial for each in stated)
        if state.marks is None:
            return finished and self.knows_mentions and not (partial and self._every_concept), self._scope
        if scopes := [each.scope for each in stated if each.scope and not each.partial]:
            return finished, scopes[-1]
        imported = not partial and (any(imported_answers(state)) or self._schemes.corpora_of(state.number))
        return finished, CORPUS_SCOPE if imported else self._widest_scope
