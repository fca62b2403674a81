"""These actions work on whole projects: they create, copy, check, restore, remove from, purge and watch them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from wsd_desk.desk import merging, projects
from wsd_desk.desk.desk import Removed
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, TableDialog, choose_target
from wsd_desk.phrases import counted, local_time
from wsd_desk.records import Document

_WATCH_SECONDS = 1.0
_MAX_DETAILS = 500
_REOPENING = "The window now opens the file that is there, and offers any work that it lacks."


class Watcher(QObject):
    """This tells the curator what opening the project found, and when its file is overwritten or goes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._worker, self._told = session, tasks.Worker(self), False
        QTimer.singleShot(0, self, self._find_notices)
        tasks.timer(self, _WATCH_SECONDS, self._poll).start()

    def last_look(self) -> None:
        """Say where the decisions are, if the window is closing on a loss that the curator has not heard of."""
        try:
            projects.verify(self._session.desk)
        except DeskError as error:
            self._tell(error)

    def _find_notices(self) -> None:
        self._worker.submit(lambda _: projects.notices(self._session.desk), self._show, self._failed, key=0)

    def _show(self, notices: Sequence[projects.Migrated | projects.Unmerged]) -> None:
        session, paths = self._session, []
        for notice in notices:
            if isinstance(notice, projects.Migrated):
                plain.inform(session.window, str(notice), notice.lines()[:_MAX_DETAILS])
            elif not notice.changes:
                plain.inform(session.window, str(notice))
            elif plain.confirm(session.window, str(notice), "Merge it back"):
                paths.append(notice.path)
        if paths:
            merge(session, paths)

    def _poll(self) -> None:
        if not QApplication.activeModalWidget():
            self._worker.submit(lambda _: projects.verify(self._session.desk), self._intact, self._failed)

    def _intact(self, _: None) -> None:
        self._told = False

    def _failed(self, error: DeskError) -> None:
        path = self._session.desk.path
        if path.exists():
            if self._tell(error, _REOPENING):
                self._session.project_wanted.emit(path)
        elif self._tell(error, "Save As, which comes next, keeps the whole project."):
            save_as(self._session)

    def _tell(self, error: DeskError, next_step: str = "") -> bool:
        if self._told or not isinstance(error, projects.ProjectLost):
            return False
        self._told = True
        plain.stop(self._session.window, f"{error}\n\n{next_step}".strip())
        return True


def _choose_target(session: Session, title: str, name: str) -> Path | None:
    """Ask for the path of a new project. A project is never overwritten from here: it cannot be rebuilt."""
    path = choose_target(session.window, title, name, "WSD Desk projects (*.wsd)", confirm=False)
    if path and path.exists():
        raise DeskError(f"{path} already exists, and may hold somebody's decisions. Choose another name.")
    return path


def save_as(session: Session) -> None:
    if not (path := _choose_target(session, "Save the project as", session.desk.path.name)):
        return

    def saved(left_out: projects.Purge) -> None:
        if left_out:
            plain.inform(session.window, f"The copy leaves out what was removed: {left_out}.")
        session.project_wanted.emit(path)

    session.run("Saving", lambda progress: projects.save_as(session.desk, path, progress), saved)


def merge(session: Session, paths: Sequence[Path]) -> None:
    def tell(merged: merging.Merged) -> None:
        plain.report(session.window, merged.lines())
        if merged.alike:
            from wsd_desk.gui.dialogs.alike import offer_merging

            offer_merging(session)

    session.run("Merging", partial(merging.merge, session.desk, paths), tell)


def check(session: Session) -> None:
    def show(problems: list[projects.Problem]) -> None:
        if problems:
            text = f"{session.desk.path} has {counted(len(problems), 'problem')}. The first: {problems[0]}."
            details = [str(problem) for problem in problems[:_MAX_DETAILS]]
            advice = "File ▸ Restore a Backup leaves this file as it is."
            plain.warn(session.window, f"{text}\n\n{advice}", details)
        else:
            plain.inform(session.window, "The project is sound: its file, its hashes and its offsets.")

    session.run("Checking", lambda progress: projects.check(session.desk.path, progress), show)


def back_up(session: Session) -> None:
    session.run(
        "Backing up",
        lambda _: projects.back_up(session.desk),
        lambda _: session.say("Backed up."),
        modal=False,
    )


def _backup_table(
    parent: QWidget | None, title: str, about: str, backups: Sequence[projects.Backup], action: str
) -> TableDialog:
    rows = [(local_time(b.when.isoformat()), b.reason, f"{b.size / 1e6:,.1f} MB") for b in backups]
    return TableDialog(parent, title, about, ("Made", "Why", "Size"), rows, action=action)


def choose_backup(parent: QWidget | None, project: Path, why: str = "") -> projects.Backup | None:
    backups = projects.backups(project)
    if not backups:
        plain.inform(parent, f"This computer has no backup of {project} yet.")
        return None
    about = f"{why}\n\nThe backup opens as a new file beside {project.name}, which stays as it is.".strip()
    row = _backup_table(parent, "Restore a backup", about, backups, "Restore").pick()
    return None if row is None else backups[row]


def restore(session: Session, project: Path | None = None, why: str = "") -> None:
    path = project or session.desk.path
    if backup := choose_backup(session.window, path, why):
        session.run("Restoring", lambda _: projects.restore(backup, path), session.project_wanted.emit)


def tell_vanished(session: Session, project: Path) -> None:
    """Say that the last project is gone, and offer what this computer has kept of it."""
    why = f"{project}, which was open last, is no longer there. If it was moved, use File ▸ Open."
    if files := "\n".join(map(str, projects.recovery_files(project))):
        why += f"\n\nTeam ▸ Merge Projects brings back the latest decisions from:\n{files}"
    if projects.backups(project):
        restore(session, project, why)
    else:
        plain.warn(session.window, why)


def remove_document(session: Session, document: Document) -> None:
    session.change(lambda: _say_removed(session, session.desk.remove_document(document)))


def _say_removed(session: Session, removed: Removed) -> None:
    text = f"{removed.summary} Undo takes it back."
    plain.inform(session.window, text) if removed.kept_documents else session.say(text)


def remove_import(session: Session) -> None:
    imports = session.desk.lists.imports()[::-1]
    if not imports:
        session.say("Nothing has been imported.")
        return
    rows = [(each.name, local_time(each.when), each.documents, each.decisions) for each in imports]
    about = "Removing an import takes out what it brought. Documents in which curators have decided stay."
    headings = "From", "When", "Documents", "Decisions"
    row = TableDialog(session.window, "Remove an import", about, headings, rows, action="Remove").pick()
    if row is not None:
        session.run(
            "Removing",
            lambda _: session.desk.remove_import(imports[row].id),
            lambda removed: _say_removed(session, removed),
        )


def _ask_twice(dialog: Dialog) -> bool:
    """Show a dialog whose action needs a tick first, so that no key typed ahead destroys anything."""
    dialog.ok.setEnabled(False)
    dialog.add(QCheckBox("I &understand that this cannot be undone")).toggled.connect(dialog.ok.setEnabled)
    return dialog.ask()


def purge(session: Session, document: Document | None = None) -> None:
    """Erase a document for good or, without one, everything that was removed. Then offer to delete its backups."""
    desk = session.desk

    def confirm(plan: projects.Purge) -> None:
        if plan:
            dialog = Dialog(session.window, "Purge", "Purge")
            dialog.add_note(f"This erases {plan}.", "")
            dialog.add_note("Copies, parts and exports that were made earlier keep what they have.")
            if not _ask_twice(dialog):
                return
        session.run(
            "Purging",
            lambda _: (projects.purge(desk, plan), projects.others_with_purged(desk)),
            lambda found: done(plan, *found),
        )

    def done(plan: projects.Purge, holders: list[projects.Backup], others: list[Path]) -> None:
        session.say(f"Purged {plan}.")
        if others:
            about = (
                "These files hold what was purged, but may be another project's, so only you can delete them:"
            )
            plain.report(session.window, [about, *map(str, others)])
        about = "These backups still hold what was purged. If you delete them, a new backup is made first."
        if holders and _ask_twice(
            _backup_table(session.window, "Backups", about, holders, "Delete them all")
        ):
            session.run(
                "Deleting backups",
                lambda _: projects.delete_backups(desk, holders),
                lambda _: session.say(f"Deleted {counted(len(holders), 'backup')}."),
            )

    chosen = [document] if document else []
    session.run(
        "Purging", lambda progress: projects.plan_purge(desk, chosen, progress, removed=not chosen), confirm
    )
