"""One key confirms the document in the Annotate view."""

import time
from functools import partial

from wsd_desk.desk.curating import editing
from wsd_desk.desk.curating.confirming import confirmation
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.annotate.document_view import STILL_MARKING
from wsd_desk.gui.annotate.view import AnnotateView

_HIDDEN = "The suggestions are hidden, so nothing was confirmed. See View ▸ Concepts in the Text."


def confirm_document(view: AnnotateView) -> None:
    """Accept each suggestion that the text has shown, and go on to what is left open or to the next document."""
    session, seen, painted = view.session, view.document_state, view.text.suggestions_painted
    if seen is None or view.typed_ahead():
        return
    if view.candidates.several or not view.text.labelled:
        session.say(STILL_MARKING if view.candidates.several else _HIDDEN)
        return
    if any(time.monotonic() - since < deciding.GLANCE_SECONDS for _, since in painted.values()):
        view.surprise("Some suggestions have only just appeared. Look again, then confirm.")
        return
    shown = {spans: concept for spans, (concept, _) in painted.items()}
    if view.mention and view.grid.suggestion_painted:  # a mark within another may have no room for its label
        shown.setdefault(view.mention.spans, view.grid.suggestion_painted)
    plan = confirmation(view.text.marks, shown, view.text.on_screen()[0] * bool(view.text.outline.sections))
    if view.save(partial(editing.confirm_document, view.desk, seen, plan.accepted)):
        if not plan.left:
            view.advance()
        elif view.text.outline.sections and not view.text.shows((first := plan.left[0].mention).spans[0]):
            view.text.scroll_to_top(first.start)  # so that the page is all new
            with view.text.held_still():
                view.go_to(first.key)
        else:
            view.go_to(plan.left[0].mention.key)
        view.surprise(str(plan))
