"""This button saves the Evaluate view's report, tables and plots."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton

from wsd_desk.desk import evaluating_output as output
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.evaluate.plot import PlotView
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import dialog


class SaveButton(QPushButton):
    """This button saves the report, the tables and the plots."""

    def __init__(self, session: Session, link: StudyLink, plots: dict[str, PlotView]) -> None:
        super().__init__("Save")
        self._session, self._link = session, link
        menu = QMenu(self)
        menu.addAction("&Report as HTML…", self._report)
        menu.addAction("&Tables as CSV…", self._tables)
        plot_menu = menu.addMenu("&Plot as SVG or PNG")
        for name, title in output.PLOTS.items():
            plot_menu.addAction(f"{title}…", partial(self._plot, plots[name]))
        self.setMenu(menu)

    def _report(self) -> None:
        if path := self._target("Save the report", "report", ("html",)):
            self._save(path, output.write_report, path=path)

    def _plot(self, plot: PlotView) -> None:
        if path := self._target("Save the plot", plot.name, output.FORMATS):
            self._save(path, output.write_plot, path=path, name=plot.name, **plot.subject)

    def _tables(self) -> None:
        folder = dialog.choose_folder(self, "A folder for the tables", self._session.desk.path.parent)
        if folder and dialog.may_replace(self, *output.table_paths(folder)):
            self._save(folder, output.write_tables, folder=folder)

    def _target(self, title: str, name: str, suffixes: tuple[str, ...]) -> Path | None:
        project, kinds = self._session.desk.path, ";;".join(f"{s.upper()} (*.{s})" for s in suffixes)
        return dialog.choose_target(self, title, project.with_name(f"{project.stem}-{name}"), kinds)

    def _save(self, target: Path, write: Callable[..., None], **arguments: Any) -> None:
        work = self._link.on_study(write, overwrite=True, **arguments)
        self._session.run("Saving", work, lambda _: self._session.say(f"Saved {target}"))
