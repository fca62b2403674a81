"""These actions and dialogs hide, merge and restore senses."""

from PySide6.QtWidgets import QCheckBox

from wsd_desk.desk import mending
from wsd_desk.desk.mending.senses import has_gaps
from wsd_desk.gui.dialogs import local_concept
from wsd_desk.gui.dialogs.replacing import ReplaceDialog
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts
from wsd_desk.gui.widgets.concept_card import ConceptCard
from wsd_desk.gui.widgets.dialog import Dialog, TableDialog
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.records import Concept

_ABOUT = "A hidden sense is no longer offered or suggested. Its gold stays, and its digit is unused until you renumber."
_NO_SENSE = "No sense is selected."


class SensesDialog(Dialog):
    """Each button makes its change at once, as one step of undo."""

    def __init__(self, session: Session, term: str) -> None:
        super().__init__(session.window, f"Senses of “{term}”", about=_ABOUT, width=1080, height=500)
        self._session, self._desk, self._term = session, session.desk, term
        self.senses: list[mending.TermSense] = []
        self.table = TableView("Senses", ["Digit", "Sense", "Id", "Gold", "State"], wide=[1])
        self.card = ConceptCard(session.desk)
        self.add(layouts.split((self.table, 6500), (self.card, 3500)), grows=True)
        self.everywhere = self.add(QCheckBox("Hide or merge for e&very term"))
        self.said = self.add_note(role="")
        self.hide_button = self.add_button("&Hide", self._hide)
        self.merge_button = self.add_button("&Merge into…", self._merge)
        self.restore_button = self.add_button("&Restore", self._restore)
        self.renumber_button = self.add_button("Re&number", self._renumber)
        self.edit_button = self.add_button("&Edit…", self._edit)
        self.table.moved.connect(self._show_sense)
        self._load()
        self.table.go_to(next((n for n, s in enumerate(self.senses) if s.concept == session.concept), 0))

    @property
    def sense(self) -> mending.TermSense:
        return self.senses[self.table.row]

    def _load(self, said: str = "") -> None:
        row, self.senses = self.table.row, mending.term_senses(self._desk, self._term)
        at_hand = self._session.mention
        blind = at_hand and self._desk.is_blind(at_hand)  # the commonest sense would be a suggestion
        self.table.fill(
            (s.number or None, s.name, s.concept, None if blind else s.gold, s.state) for s in self.senses
        )
        self.table.go_to(min(max(row, 0), len(self.senses) - 1))
        self.table.setFocus()
        self.renumber_button.setEnabled(has_gaps(self._desk, self._term))
        self.said.setText(said)

    def _show_sense(self) -> None:
        sense = self.sense if 0 <= self.table.row < len(self.senses) else None
        concept = (self._desk.concept(sense.concept) or Concept(sense.concept, sense.name)) if sense else None
        self.card.show_concept(concept)
        self.hide_button.setEnabled(bool(sense and not sense.hiding))
        self.merge_button.setEnabled(bool(sense))
        self.restore_button.setEnabled(bool(sense and sense.hiding))
        self.edit_button.setEnabled(bool(sense and sense.concept in self._desk.defined))

    def _hide(self) -> None:
        term = None if self.everywhere.isChecked() else self._term
        self._load(mending.hide_sense(self._desk, term, self.sense.concept))

    def _merge(self) -> None:
        dialog = ReplaceDialog(self._session, self.sense.concept, self._term, merge=True)
        dialog.setParent(self, dialog.windowFlags())
        dialog.scope.setCurrentIndex(0 if self.everywhere.isChecked() else 1)
        if dialog.ask():
            self.run("Counting", self._desk.refresh, lambda _: self._load(), close=False)

    def _restore(self) -> None:
        sense = self.sense
        everywhere = ("", sense.concept) in self._desk.finder.hidden.records
        mending.restore_sense(self._desk, None if everywhere else self._term, sense.concept)
        self._load(f"{sense.name} is offered again{' for every term' * everywhere}.")

    def _renumber(self) -> None:
        mending.renumber_senses(self._desk, self._term)
        self._load("The gaps are closed, so later senses have new digits.")

    def _edit(self) -> None:
        local_concept.edit(self._session, self.sense.concept, self)
        self._load()


def show_senses(session: Session) -> SensesDialog | None:
    if session.mention:
        return SensesDialog(session, session.mention.term)
    session.say("No mention is selected.")
    return None


def hide_selected(session: Session) -> None:
    mention, concept = session.mention, session.concept
    if mention and concept:
        session.change(lambda: session.say(mending.hide_sense(session.desk, mention.term, concept)))
    else:
        session.say(_NO_SENSE)


def merge_selected(session: Session) -> ReplaceDialog | None:
    if session.mention and session.concept:
        return ReplaceDialog(session, session.concept, session.mention.term, merge=True)
    session.say(_NO_SENSE)
    return None


def show_hidden(session: Session) -> None:
    desk, hidden = session.desk, mending.hidden_senses(session.desk)
    if not hidden:
        session.say("No sense is hidden. A sense's context menu hides it.")
        return
    rows = [
        (
            h.term or "(every term)",
            desk.concept_name(h.concept),
            h.concept,
            h.heir and desk.concept_name(h.heir),
        )
        for h in hidden
    ]
    about, headings = "These senses are not offered or suggested.", ("Term", "Sense", "Id", "Merged into")
    listing = TableDialog(
        session.window, "Hidden senses", about, headings, rows, wide=1, action="Restore", width=900
    )
    row = listing.pick()
    if row is not None and session.change(
        lambda: mending.restore_sense(desk, hidden[row].term or None, hidden[row].concept)
    ):
        session.say(f"{rows[row][1]} is offered again.")
