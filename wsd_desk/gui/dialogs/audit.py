"""The audit's dialog lists the decisions that the rest of the gold contradicts most, to be read again."""

import time
from collections.abc import Sequence
from functools import partial

from wsd_desk.desk.audit import AUDIT_QUEUE, Suspect, audit, checked_count, keep
from wsd_desk.desk.curating.serving import ListQueue
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import TableDialog
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress
from wsd_desk.records import Mention

_MAX_LISTED = 300
_HEADINGS = "Chance", "Mention", "Decided", "Likeliest other"


class AuditQueue(ListQueue):
    """Going on from one of its mentions keeps the decision, unless there was no time to read it."""

    def __init__(self, session: Session, mentions: Sequence[Mention]) -> None:
        super().__init__(session.desk, mentions, "Audit")
        self._session, self._served_at = session, 0.0

    def recorded_for(self, mention: Mention) -> str:
        return AUDIT_QUEUE if mention.key in self._places else self.name

    def next(self, after: Mention | None) -> Mention | None:
        state = self._desk.mention_state(after) if after and after.key in self._places else None
        if after and state and state.gold and not state.audited:
            if time.monotonic() - self._served_at < deciding.GLANCE_SECONDS:
                self._session.say(f"“{after.text}” was only skipped, so the audit will list it again.")
            elif self._session.change(partial(keep, self._desk, after)):
                self._session.say(f"Kept “{after.text}”. The audit lists it again only if it changes.")
        self._served_at = time.monotonic()
        return super().next(after)


def audit_gold(session: Session, again: bool = False) -> None:
    desk, name, window = session.desk, session.desk.concept_name, session.window

    def work(progress: Progress) -> tuple[list[Suspect], list[tuple[str, ...]], int]:
        suspects = audit(desk, progress=progress, again=again)
        rows: list[tuple[str, ...]] = [
            (f"{s.chance:.0%}", s.mention.in_context(32), ", ".join(map(name, s.gold)), name(s.rival))
            for s in suspects[:_MAX_LISTED]
        ]
        return suspects, rows, 0 if again else checked_count(desk)

    def show(found: tuple[list[Suspect], list[tuple[str, ...]], int]) -> None:
        suspects, rows, checked = found
        left_out = " Mentions served blind are left out." if desk.settings.blind_share else ""
        if not suspects and not checked:
            plain.inform(window, f"No gold decision has chosen among several senses yet.{left_out}")
            return
        left_out += f" Left out as checked already: {checked:,}." if checked else ""
        about = (
            f"{counted(len(suspects), 'gold decision')}, the least likely first, given the rest of the gold."
            f"{left_out} Go through them from the selected one: Space keeps a decision, a digit changes it."
        )
        listing = TableDialog(
            window,
            "Audit the gold",
            about,
            _HEADINGS,
            rows,
            wide=1,
            action="Go through",
            width=1080,
            height=560,
        )
        listing.ok.setEnabled(bool(rows))
        wants_all = listing.add_button("&List the checked ones too", listing.reject)
        wants_all.setCheckable(True)
        wants_all.setVisible(bool(checked))
        if (row := listing.pick()) is not None:
            session.list_wanted.emit(AuditQueue(session, [each.mention for each in suspects[row:]]))
        elif wants_all.isChecked():
            audit_gold(session, again=True)

    session.run("Auditing the gold", work, show)
