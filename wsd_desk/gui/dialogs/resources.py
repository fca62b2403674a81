"""The dialogs that manage vocabularies and backgrounds share this base."""

from collections.abc import Sequence
from html import escape
from typing import Generic, TypeVar

from PySide6.QtWidgets import QPushButton, QTextBrowser

from wsd_desk.desk.core.installed import Resource, ResourceState
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.phrases import undirected

Info = TypeVar("Info")

_STATES = {
    ResourceState.BUILT_IN: "Built in",
    ResourceState.IN_USE: "In use",
    ResourceState.UNUSABLE: "Unusable",
    ResourceState.UNFINISHED: "Unfinished",
}


class ResourceManager(Dialog, Generic[Info]):
    """A manager lists resources above the details of the selected one, which can be used or removed."""

    def __init__(
        self, session: Session, title: str, about: str, headings: tuple[str, str], height: int
    ) -> None:
        super().__init__(session.window, title, about=about, width=880, height=height)
        self.session = session
        self._listed: list[Resource[Info]] = []
        self._worker = tasks.Worker(self)
        self.table = TableView(title, ["Name", *headings, "MB", "State"], wide=[0, 1])
        self.details = QTextBrowser(openExternalLinks=True)
        self.details.setAccessibleName("Details")
        self.details.document().setDocumentMargin(10)
        self.use = self.button("&Use in this project", lambda: self._use(self.selected[0].name))
        buttons = self._more_buttons()
        self.remove = self.button("&Remove", self._confirm_removal)
        self.add(layouts.beside(self.table, layouts.below(self.use, *buttons, self.remove)), grows=True)
        self.add(self.details, grows=True)
        self.use.setDefault(True)
        self.table.moved.connect(self._show_selection)
        self.table.entered_cell.connect(self.use.click)
        session.settings_changed.connect(self.reload)
        self._show_selection()
        self.reload()

    @property
    def selected(self) -> list[Resource[Info]]:
        return [self._listed[row] for row in self.table.selected_rows]

    def reload(self, select: str = "") -> None:
        """List the resources again, and select the one named, else the same as before, else the one in use."""
        wanted = [select] if select else [each.name for each in self.selected]

        def show(listed: list[Resource[Info]]) -> None:
            self.table.fill([])
            self._listed = listed
            self.table.fill(map(self._row, listed))
            fit = [(each.name in wanted, each.state is ResourceState.IN_USE) for each in listed]
            self.table.go_to(fit.index(max(fit)))

        self._worker.submit(lambda _: self._list(), show)

    def _row(self, each: Resource[Info]) -> Sequence[str | int | None]:
        cells = self._cells(each.info) if each.info else ("", None)
        return each.name, *cells, max(1, round(each.size / 1e6)), _STATES.get(each.state, "")

    def _show_selection(self) -> None:
        one = self.selected[0] if len(self.selected) == 1 else None
        self.use.setEnabled(bool(one and one.can_use))
        self.remove.setEnabled(bool(one and one.can_remove))
        details = "" if one is None else self._html(one.info) if one.info else escape(one.problem)
        self.details.setHtml(undirected(details))

    def _confirm_removal(self) -> None:
        chosen = self.selected[0]
        question = f"Delete “{chosen.name}” from this computer? {self._warning(chosen)}"
        if plain.confirm(self, question, "Delete"):
            self.run("Removing", lambda _: self._remove(chosen.name), lambda _: self.reload(), close=False)

    def _warning(self, chosen: Resource[Info]) -> str:
        return "Projects keep their decisions."

    def _more_buttons(self) -> list[QPushButton]:
        raise NotImplementedError

    def _list(self) -> list[Resource[Info]]:
        raise NotImplementedError

    def _cells(self, info: Info) -> tuple[str, int]:
        raise NotImplementedError

    def _html(self, info: Info) -> str:
        raise NotImplementedError

    def _use(self, name: str) -> None:
        raise NotImplementedError

    def _remove(self, name: str) -> None:
        raise NotImplementedError
