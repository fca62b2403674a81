"""These dialogs hand work out to curators, rename them, and merge their files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSpinBox

from wsd_desk.desk import splitting, teams
from wsd_desk.gui.session import Session
from wsd_desk.gui.shell import projects
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_files, choose_target, lines_of, text_of
from wsd_desk.gui.widgets.lists import NameBox
from wsd_desk.paths import named_after
from wsd_desk.phrases import shortened

_TO_EVERYONE = "% of documents go to everyone"


class _HandoutDialog(Dialog):
    """This dialog writes a part for each of some curators into a new folder."""

    def __init__(self, session: Session, title: str, action: str, about: str) -> None:
        super().__init__(session.window, title, action, about, width=600)
        self._session, self._desk = session, session.desk

    def add_curators(self, caption: str = "&Curators") -> None:
        known = ", ".join(name for name in teams.curators(self._desk) if name != self._desk.curator)
        hint = "One name a line" + f". So far: {shortened(known, 200)}" * bool(known)
        self.curators = QPlainTextEdit(tabChangesFocus=True, placeholderText=plain.from_left(hint))
        self.add_row(caption, self.curators).setMaximumHeight(6 * self.fontMetrics().height())

    def add_folder(self, name: str) -> None:
        """Add the last rows, with a folder that is not yet taken."""
        path = self._desk.path.resolve()
        numbered = (named_after(path, f" {name} {n}".removesuffix(" 1")) for n in count(1))
        folder = next(each for each in numbered if not each.exists())
        choose = partial(choose_target, self, "Name the folder for the parts", folder, confirm=False)
        self.folder = self.add_path("New &folder", {"Browse…": choose}, folder)
        self.definitions = self.add_row("", QCheckBox("Send the definitions of unrestricted sources along"))
        self.definitions.setChecked(True)

    def add_term(self) -> QLineEdit:
        return self.add_row("&Term", QLineEdit(placeholderText="Every term"))

    def hand_out(self, write: Callable[..., teams.Handout]) -> None:
        """Call `write` on a thread with the curators and the folder, and report the parts."""
        work = partial(
            write, lines_of(self.curators), self.folder.path, definitions=self.definitions.isChecked()
        )
        self.run("Writing the parts", lambda progress: work(progress=progress), self._report)

    def _report(self, handout: teams.Handout) -> None:
        lines = [replace(part, path=Path(part.path.name)).summary for part in handout.parts]
        if lines:
            lines = [f"Send each curator their file from {handout.parts[0].path.parent}", "", *lines]
        plain.report(self._session.window, [*lines, *handout.remarks])


class SplitDialog(_HandoutDialog):
    def __init__(self, session: Session) -> None:
        about = "Each curator gets a file with their share of the open mentions, and nobody's answers."
        super().__init__(session, "Split among curators", "Split", about)
        self.add_curators()
        self.overlap = self.add_row("&Overlap", QSpinBox(maximum=100, value=20, suffix=_TO_EVERYONE))
        self.blind = self.add_row("&Blind", QSpinBox(maximum=100, suffix="% of mentions show no suggestion"))
        self.blind.setValue(round(100 * self._desk.settings.blind_share))
        self.seed = self.add_row("&Seed", QSpinBox(maximum=999_999))
        self.add_folder("parts")
        self.require(self.curators, self.folder)

    def submit(self) -> None:
        overlap, blind = self.overlap.value() / 100, self.blind.value() / 100
        split = partial(
            splitting.split, self._desk, overlap=overlap, blind_share=blind, seed=self.seed.value()
        )
        self.hand_out(lambda *given, **named: teams.Handout(split(*given, **named)))


class ReassignDialog(_HandoutDialog):
    def __init__(self, session: Session, curator: str | None = None) -> None:
        about = (
            "What a curator has not answered goes to others, in new files. Merge their latest file first. "
            "If it comes back later, its answers still count."
        )
        super().__init__(session, "Reassign unfinished work", "Reassign", about)
        self.old = self.add_row("F&rom", _chooser(session, curator))
        self.add_curators("&To")
        self.add_folder("reassigned")
        self.require(self.curators, self.folder)
        self.release = self.add_button("&Just Stop Waiting", self._release)
        self.release.setToolTip(
            "Give the work to nobody. The others' answers then stand without this curator's."
        )

    def submit(self) -> None:
        self.hand_out(partial(teams.reassign, self._desk, self.old.currentText()))

    def _release(self) -> None:
        self.run(
            "Reassigning", partial(teams.release_curator, self._desk, self.old.currentText()), self._report
        )


class SecondOpinionDialog(_HandoutDialog):
    def __init__(self, session: Session) -> None:
        about = "Each dispute goes to one of these curators who has not answered it. They see none of its answers."
        super().__init__(session, "Ask for a second opinion", "Write Parts", about)
        self.add_curators()
        self.term = self.add_term()
        self.unsure = self.add_row("", QCheckBox("Send the &unsure mentions too"))
        self.add_folder("opinions")
        self.require(self.curators, self.folder)

    def submit(self) -> None:
        terms, unsure = list(filter(None, [text_of(self.term)])), self.unsure.isChecked()
        self.hand_out(partial(teams.second_opinion, self._desk, terms=terms, unsure=unsure))


class ReannotateDialog(_HandoutDialog):
    def __init__(self, session: Session) -> None:
        about = (
            "Curators get the gold's spans with no labels and no suggestions. The gold stays as it is, "
            "except that an answer which differs becomes a dispute."
        )
        super().__init__(session, "Annotate the gold again", "Write Parts", about)
        self.add_curators()
        self.share = QSpinBox(minimum=1, maximum=100, value=100, suffix="% of the documents that have gold")
        self.add_row("&Hand out", self.share)
        self.overlap = self.add_row("&Overlap", QSpinBox(maximum=100, suffix="% of those go to everyone"))
        self.term = self.add_term()
        self.seed = self.add_row("&Seed", QSpinBox(maximum=999_999))
        self.add_folder("second annotation")
        self.require(self.curators, self.folder)

    def submit(self) -> None:
        share, overlap = self.share.value() / 100, self.overlap.value() / 100
        terms, seed = list(filter(None, [text_of(self.term)])), self.seed.value()
        self.hand_out(
            partial(teams.reannotate, self._desk, share=share, overlap=overlap, terms=terms, seed=seed)
        )


class RenameDialog(Dialog):
    def __init__(self, session: Session, curator: str | None = None) -> None:
        about = "The new name holds for all their work, and for files that come back later under the old one."
        super().__init__(session.window, "Rename or join curators", "Rename", about)
        self._session = session
        self.old = self.add_row("&Curator", _chooser(session, curator))
        self.new = self.add_row("&New name", QLineEdit())
        self.join = self.add_row("", QCheckBox("That is another curator's name, and the two are &one person"))
        self.join.toggled.connect(lambda join: self.ok.setText("Join" if join else "Rename"))
        self.require(self.new)

    def submit(self) -> None:
        desk, old, new = self._session.desk, self.old.currentText(), text_of(self.new)
        teams.rename_curator(desk, old, new, join=self.join.isChecked())
        self._session.say(f"The work of {old} is now under {desk.curator_named(new)}.")


def _chooser(session: Session, chosen: str | None) -> QComboBox:
    box = NameBox()
    box.addItems(teams.curators(session.desk))
    box.setCurrentText(chosen or "")
    return box


def merge_projects(session: Session) -> None:
    if paths := choose_files(
        session.window, "Merge projects", "Projects and updates (*.wsd *.wsdu)", session.desk.path.parent
    ):
        projects.merge(session, paths)
