"""Saving the Evaluate view's report, tables and plots."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton

from wsd_desk.desk.evaluating_output import csv_paths
from wsd_desk.evaluation.report.plots import FORMATS, PLOTS
from wsd_desk.gui.evaluate.link import Link
from wsd_desk.gui.evaluate.plot import PlotView
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain


class SaveButton(QPushButton):
    def __init__(self, session: Session, link: Link, plots: dict[str, PlotView]) -> None:
        super().__init__("Save")
        self._session, self._link = session, link
        menu = QMenu(self)
        menu.addAction("&Report as HTML…", self._report)
        menu.addAction("&Tables as CSV…", self._tables)
        plot_menu = menu.addMenu("&Plot as SVG or PNG")
        for name, title in PLOTS.items():
            plot_menu.addAction(f"{title}…", partial(self._plot, plots[name]))
        self.setMenu(menu)

    def _report(self) -> None:
        if path := self._file("Save the report", "report", ("html",)):
            self._save("save_report", path)

    def _plot(self, plot: PlotView) -> None:
        if path := self._file("Save the plot", plot.name, FORMATS):
            self._save("save_plot", path, plot.name, plot.about)

    def _tables(self) -> None:
        chosen = QFileDialog.getExistingDirectory(
            self, "A folder for the tables", str(self._session.desk.path.parent)
        )
        if chosen and self._may_write(csv_paths(Path(chosen))):
            self._save("save_tables", Path(chosen))

    def _file(self, title: str, name: str, suffixes: tuple[str, ...]) -> Path | None:
        project = self._session.desk.path
        kinds = {f"{suffix.upper()} (*.{suffix})": suffix for suffix in suffixes}
        suggested = project.with_name(f"{project.stem}-{name}")
        chosen, kind = QFileDialog.getSaveFileName(self, title, str(suggested), ";;".join(kinds))
        if not chosen or Path(chosen).suffix[1:].lower() in suffixes:
            return Path(chosen) if chosen else None
        path = Path(f"{chosen}.{kinds.get(kind, suffixes[0])}")  # the dialog did not ask about this name
        return path if self._may_write([path]) else None

    def _may_write(self, paths: list[Path]) -> bool:
        existing = [path.name for path in paths if path.exists()]
        return not existing or plain.confirm(self, f"Replace {', '.join(existing)}?", "Replace")

    def _save(self, call: str, path: Path, *arguments: object) -> None:
        self._link.run("Saving", (call, path, *arguments), lambda _: self._session.say(f"Saved {path}"))
