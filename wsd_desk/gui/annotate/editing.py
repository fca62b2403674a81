"""These actions do to the mention at hand whatever is not a decision by one key."""

from collections.abc import Callable
from functools import partial, wraps

from PySide6.QtWidgets import QLineEdit

from wsd_desk.desk.curating.editing import moved_span
from wsd_desk.desk.curating.selecting import search_query
from wsd_desk.desk.curating.states import is_sealed, shown_decision, shown_history
from wsd_desk.desk.curating.wording import event_text
from wsd_desk.desk.highlights import add_term
from wsd_desk.gui.annotate.deciding import DecidingView
from wsd_desk.gui.annotate.document_view import DocumentView
from wsd_desk.gui.annotate.view import AnnotateView
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, TableDialog
from wsd_desk.gui.widgets.lists import NameBox
from wsd_desk.phrases import local_time
from wsd_desk.records import Mention

_HIDDEN = "Any other curators' answers are hidden until you have given yours, or all are in."


def _on_mention(act: Callable[[DecidingView, Mention], None]) -> Callable[[DecidingView], None]:
    @wraps(act)
    def run(view: DecidingView) -> None:
        if view.mention:
            act(view, view.mention)
        else:
            view.session.say("No mention is selected.")

    return run


def _change(view: DecidingView, write: Callable[[], object]) -> None:
    if view.save(write):
        view.reload()


@_on_mention
def search(view: DecidingView, mention: Mention) -> None:
    """Choose any concept. It becomes one of the term's senses, under the next free digit."""
    from wsd_desk.gui.dialogs.concept_search import pick_concept

    before = view.state
    concept = pick_concept(view.session, search_query(mention), mention, view.sentence_area())
    if concept and view.state == before:
        view.choose_found(concept)
    elif concept:
        view.session.say(f"“{mention.text}” was changed during the search, so nothing was saved.")


@_on_mention
def retract(view: DecidingView, mention: Mention) -> None:
    if not (view.state and view.state.answer_of(view.desk.curator)):
        view.session.say("You have made no decision on this mention.")
    elif view.save_as_seen(partial(view.desk.retract, mention)):
        view.reload()


@_on_mention
def note(view: DecidingView, mention: Mention) -> None:
    before = view.desk.mention_state(mention).notes.get(view.desk.curator, "")
    text = plain.ask(view, "Note", f"Your note on “{mention.text}”:", before)
    if text is not None and text != before:
        _change(view, lambda: view.desk.note(mention, text))


@_on_mention
def flag(view: DecidingView, mention: Mention) -> None:
    _change(view, partial(view.desk.flag, mention, "" if view.state and view.state.flag else "flagged"))


@_on_mention
def history(view: DecidingView, mention: Mention) -> None:
    rows = [
        (local_time(event.when), view.alias(event.who), event_text(event), "stands" if event.stands else "")
        for event in shown_history(view.desk, mention)
    ]
    hidden = _HIDDEN if is_sealed(view.desk, view.desk.mention_state(mention)) else ""
    about = f"“{mention.text}” in {mention.document.id}, oldest first. {hidden}".strip()
    if rows:
        TableDialog(view, "History", about, ("When", "Who", "What", ""), rows, wide=2).ask()
    else:
        view.session.say(hidden or "Nothing has been said about this mention yet.")


@_on_mention
def ignore_term(view: DecidingView, mention: Mention) -> None:
    if view.save(lambda: view.desk.ignore_term(mention.term)):
        view.session.say(f"“{mention.term}” is no longer highlighted. Its decisions stay.")


def make_term(view: AnnotateView) -> None:
    """Have the mention's string found everywhere, with its decided concepts as senses."""
    desk, state = view.desk, view.state
    if state is None:
        view.session.say("No mention is selected.")
        return
    decision = shown_decision(desk, state)
    senses = decision.concepts if decision and decision.outcome == "any" else ()
    if view.save(partial(add_term, desk, state.mention.text, senses)):
        said = "is now found in every document. Project ▸ Scope lists such terms."
        if desk.settings.part_for:
            said = "goes to the lead with your file. An update can then bring its other mentions."
        view.session.say(f"“{state.mention.text}” {said}")


@_on_mention
def set_entity_type(view: DecidingView, mention: Mention) -> None:
    about = (
        f"The type of “{mention.text}”, such as Disease. If it is empty, an export takes it from the concept."
    )
    dialog = Dialog(view, "Entity type", "Set", about, width=440)
    box = dialog.add_row("&Type", NameBox(editable=True))
    box.addItems(view.desk.lists.entity_types())
    box.setCurrentText(mention.entity_type)
    box.findChild(QLineEdit).selectAll()  # type: ignore[union-attr]
    if dialog.ask() and box.currentText().strip() != mention.entity_type:
        _change(view, partial(view.desk.set_entity_type, mention, box.currentText()))


def remove_mention(view: AnnotateView) -> None:
    """Remove the mention and move on. In a shared document it stays until the others have decided too."""
    if view.mention and view.save_as_seen(partial(view.desk.remove_mention, view.mention)):
        view.move_on()


def add_mention(view: DocumentView) -> None:
    """Make the selected text a mention. With nothing selected, hand the keyboard to the text to select some."""
    document, span = view.text.shown, view.text.selected_span()
    if document and span:
        if view.save(partial(view.desk.add_mention, document, span)):
            view.go_to((document.hash, (span,)))
            view.session.say(
                "Added here."
                if view.desk.settings.part_for
                else "Added here. Press * to have it found in every document."
            )
    elif document:
        view.text.select_by_keyboard()
        view.session.say("Move with the arrow keys, select with Shift, then press the same key again.")


def resize(view: DocumentView, left: int, right: int) -> None:
    """Move the mention's ends by so many words."""
    mention = view.state and view.state.mention  # without the near matches, which were for the old words
    span = mention and moved_span(mention, left, right)
    if (
        mention
        and span
        and view.save_as_seen(partial(view.desk.resize, mention, span, adjudicate=view.adjudicates))
    ):
        view.go_to((mention.document.hash, (span,)))
        if view.adjudicates and view.state and view.state.status == "open":
            view.session.say("Now choose its concept. Until then it is open, and in none of these lists.")


def show_concept(view: DecidingView) -> None:
    from wsd_desk.gui.widgets.concept_card import ConceptCard

    selected = view.session.concept
    if selected and (concept := view.desk.concept(selected)):
        dialog = Dialog(view.window(), "Concept", width=640, height=560)
        dialog.add(ConceptCard(view.desk), grows=True).show_concept(concept)
        dialog.ask()
    elif selected:
        view.session.say(f"The vocabulary has no concept {selected}.")
