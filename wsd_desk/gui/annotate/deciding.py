"""The Annotate, Term and Review views share this base, so that the same keys decide the mention at hand."""

import math
import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QRect, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from wsd_desk.desk.curating.editing import change_as_seen
from wsd_desk.desk.curating.senses import Sense, new_digit_text
from wsd_desk.desk.desk import Change, MentionState, Outdated, Step, Topic
from wsd_desk.gui import tasks
from wsd_desk.gui.annotate.digit_row import digit_row_key
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets.painting import OUTCOME_KEYS
from wsd_desk.records import Concept, ConceptId, Decision, Mention

_OUTCOMES = {key: outcome for outcome, key in OUTCOME_KEYS.items()}
GLANCE_SECONDS = 0.3
"""Nobody reads and reacts in less. A key that comes this soon after a surprise was meant for something else."""


class DecidingView(QWidget):
    moved = Signal()
    """Another mention, document or page is on screen, or the queue has changed."""
    menu_wanted = Signal(str, QPoint)
    """This asks for the context menu of a `mention`, a `sense` or the `text`, at a place on the screen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.desk = session.desk
        self.senses: Sequence[Sense] = ()
        self._released = 0, 0
        self._surprised_at = -math.inf
        session.changed.connect(self._follow_change)

    @property
    def state(self) -> MentionState | None:
        """This is the mention that a key would decide, as it is on screen."""
        raise NotImplementedError

    @property
    def at_stake(self) -> list[MentionState]:
        """These are the mentions that a key could decide, as they are on screen."""
        return [self.state] if self.state else []

    @property
    def mention(self) -> Mention | None:
        return self.desk.candidates.completed(self.state.mention) if self.state else None

    def answer(self, decision: Decision, found: Sequence[Concept] = ()) -> None:
        """Decide the mention at hand and move on. `found` holds the concepts that came from a search."""
        raise NotImplementedError

    def follow(self, step: Step) -> None:
        """Show what an undo or redo changed."""
        raise NotImplementedError

    def reload(self) -> None:
        """Show the mention at hand as the project now has it."""
        raise NotImplementedError

    def alias(self, curator: str) -> str:
        """Give the name under which a curator is shown."""
        return curator

    def sentence_area(self) -> QRect:
        """Say where on the screen the sentence at hand is, so that a dialog can keep clear of it."""
        return QRect()

    def choose_key(self, key: str) -> None:
        sense = next((each for each in self.senses if each.key == key), None)
        if sense:
            self.choose(sense.concept.id)
        elif self.mention:
            self.session.say(f"“{self.mention.text}” has no sense {key}. Press / to search for one.")

    def choose(self, concept: ConceptId) -> None:
        self.answer(Decision("any", (concept,)))

    def choose_found(self, concept: Concept) -> None:
        """Choose a concept that came from a search."""
        self.answer(Decision("any", (concept.id,)), [concept])

    def tell_new_digit(self, decision: Decision) -> None:
        """Say so if the decision just saved has made a candidate a sense of the term, under another digit."""
        if self.state and (text := new_digit_text(self.desk, self.state.mention, self.senses, decision)):
            self.session.say(text)

    def save(self, write: Callable[[], object]) -> bool:
        """Change the project. The caller shows the change as made only if this returns true."""
        return self.session.change(write, self._outdated)

    def _outdated(self, error: Outdated) -> None:
        self.reload()
        self.surprise(f"Nothing was saved. {error}")

    def save_as_seen(self, write: Callable[[], object]) -> bool:
        """Save a change that takes the mention's decisions away, unless it has some that were not seen."""
        seen = self.state
        if seen is None or self.typed_ahead():
            return False
        return self.save(lambda: change_as_seen(self.desk, seen, write))

    def surprise(self, remark: str = "") -> None:
        """Note that the screen is not what the curator expects, so that keys on their way decide nothing."""
        self._surprised_at = time.monotonic()
        if remark:
            self.session.say(remark)

    def typed_ahead(self) -> bool:
        """Tell whether this key follows a surprise so closely that it was meant for something else, and say so."""
        if soon := time.monotonic() - self._surprised_at < GLANCE_SECONDS:
            self.session.say("The screen had only just changed, so that key was ignored.")
        return soon

    def _follow_change(self, change: Change) -> None:
        """Show what was written. The curator's own decisions are on screen already."""
        if change.external or change.topics & {Topic.DOCUMENTS, Topic.SENSES}:
            before = self.at_stake
            self.reload()
            if change.external and self.isVisible() and before and self.at_stake != before:
                self.surprise("Another window or command has changed what is on screen.")

    def event(self, event: QEvent) -> bool:
        """Keep a held key from deciding again, as Qt misses repeats on a busy X server. Read the digit row by place."""
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        if event.type() != QEvent.Type.KeyRelease:
            tasks.hold()
        moment, key = (event.key(), event.timestamp()), digit_row_key(event)
        missed_repeat = bool(event.timestamp()) and moment == self._released and not event.isAutoRepeat()
        if event.type() == QEvent.Type.KeyRelease:
            self._released = moment
        elif event.type() == QEvent.Type.ShortcutOverride and (missed_repeat or key):
            event.accept()
            return True
        elif event.type() == QEvent.Type.KeyPress and key:
            if not (missed_repeat or event.isAutoRepeat()):
                outcome = _OUTCOMES.get(key)
                self.answer(Decision(outcome)) if outcome else self.choose_key(key)
            return True
        return super().event(event)

    def paint_now(self) -> None:
        """Put the view on screen before the next key is read."""
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        QCoreApplication.sendPostedEvents(self.window(), QEvent.Type.UpdateRequest)
