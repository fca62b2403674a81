"""This dialog offers to merge the local concepts that curators defined alike."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from wsd_desk.desk import mending
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.phrases import shortened
from wsd_desk.records import Concept

_ABOUT = (
    "Tick those that mean the same. Their gold moves to the one that stays, and you settle the disputes that "
    "were only between them. One Undo takes it all back."
)
_MAX_SHOWN = 200


class AlikeDialog(Dialog):
    def __init__(self, session: Session, offers: list[mending.Alike]) -> None:
        super().__init__(session.window, "Merge like local concepts", "Merge", _ABOUT, width=760, height=420)
        self._session, rows = session, list[QWidget]()
        self.boxes: dict[str, QCheckBox] = {}
        for each in offers[:_MAX_SHOWN]:
            title = f"{shortened(each.concept.name, 36)} → {shortened(each.into.name, 36)} ({each.likeness})"
            box = self.boxes[each.concept.id] = QCheckBox(plain.caption(title))
            box.setChecked(each.sure)
            box.toggled.connect(self._follow)
            said = f"{_defined(each.concept, each.curator)}\n{_defined(each.into, each.into_curator)}"
            about = plain.Text(said, "muted", wrap=True)
            about.setContentsMargins(22, 0, 0, 8)
            rows += [box, about]
        self.add(layouts.scrolling(layouts.below(*rows)), grows=True)
        if len(offers) > _MAX_SHOWN:
            self.add_note(f"These are the surest {_MAX_SHOWN} of {len(offers):,}.")
        self._follow()

    def _follow(self) -> None:
        self.ok.setEnabled(any(box.isChecked() for box in self.boxes.values()))

    def submit(self) -> None:
        chosen = [id_ for id_, box in self.boxes.items() if box.isChecked()]
        self.run("Merging", partial(mending.merge_alike, self._session.desk, chosen), self._tell)

    def _tell(self, merged: mending.MergedAlike) -> None:
        self._session.say(" ".join(merged.lines()))


def _defined(concept: Concept, curator: str) -> str:
    text = shortened(concept.definitions[0].text, 400) if concept.definitions else "no definition"
    return f"{curator or concept.id}: {text}"


def offer_merging(session: Session) -> None:
    def offer(offers: list[mending.Alike]) -> None:
        if offers:
            AlikeDialog(session, offers).ask()
        else:
            session.say("No two local concepts are alike.")

    session.run("Comparing local concepts", lambda _: mending.alike_concepts(session.desk), offer)
