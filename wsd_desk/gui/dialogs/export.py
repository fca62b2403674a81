"""These dialogs export a corpus, and put the texts back into a stand-off export that somebody sent."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QListWidgetItem, QSpinBox, QWidget

from wsd_desk.desk import exporting
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.gui.dialogs.importing import EncodingBox
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_file, choose_folder, choose_target, may_replace
from wsd_desk.gui.widgets.lists import NameBox
from wsd_desk.paths import named_after
from wsd_desk.phrases import single_spaced, undirected
from wsd_desk.records import How

MAX_TERMS_SHOWN = 300  # the rest are found by typing
_SHARES = {"train": 80, "dev": 10, "test": 10}
_STANDOFF, _JSONL = "Stand-off exports (*.jsonl *.gz);;All files (*)", "JSONL (*.jsonl)"


def export_corpus(session: Session) -> None:
    session.run(
        "Preparing the export",
        lambda progress: exporting.choices(session.desk, progress),
        lambda choices: ExportDialog(session, *choices).ask(),
    )


class CorpusDialog(Dialog):
    """A dialog that writes a corpus stays open until it succeeds, so a refusal costs none of the choices."""

    def __init__(self, session: Session, title: str, action: str, about: str = "", height: int = 0) -> None:
        super().__init__(session.window, title, action, about, width=720, height=height)
        self.session, self._suffix = session, ""
        self.names = QCheckBox("Names and definitions of concepts, from unrestricted sources only")
        self.simplify = QCheckBox("Sim&plify: leave out what the format cannot hold")

    def add_target(self, ending: str) -> None:
        """Add the rows for the format and the file, which is first named after the project with this ending."""
        project = self.session.desk.path.resolve()
        self.format = self.add_row("&Format", QComboBox())
        for name in exporting.WRITERS:
            self.format.addItem(exporting.FORMATS[name].title, name)
        self._about = self.add_row("", plain.Text(role="muted", wrap=True))
        target = named_after(project, f"-{ending}")
        self.path = self.add_path("Save &as", {"Browse…": self._choose_target}, target)
        self.format.currentIndexChanged.connect(lambda: self.follow_format())

    def add_labels(self, sources: Iterable[str]) -> None:
        """Add the rows for the id scheme, which is the corpus's own or one of `sources`, and the entity types."""
        self.ids = self.add_row("&Ids", QComboBox())
        self.ids.addItem("As in the corpus, else the vocabulary's", "corpus")
        for source in sources:
            self.ids.addItem("UMLS CUIs" if source == "cui" else f"{source} codes", source)
        self.entity_types = self.add_row("Entity t&ypes", QComboBox())
        for name, about in exporting.ENTITY_TYPES.items():
            self.entity_types.addItem(about, name)

    def writes_folder(self) -> bool:
        return False

    def follow_format(self) -> None:
        name = self.format.currentData()
        suffix = "" if self.writes_folder() else exporting.FORMATS[name].suffix
        self.path.setText(self.path.text().removesuffix(self._suffix) + suffix)
        self._suffix = suffix
        self._about.setText(exporting.WRITERS[name].about)
        for box in (self.ids, self.entity_types):
            box.setEnabled(exporting.WRITERS[name].holds is not exporting.Holds.SENSES)
        self.simplify.setChecked(False)
        self.simplify.hide()
        self.show_problem("")

    def show_problem(self, problem: DeskError | str) -> None:
        """Show an error, and offer to simplify if that would lift it."""
        super().show_problem(problem)
        if isinstance(problem, exporting.NeedsSimplifying):
            self.simplify.show()

    def _choose_target(self) -> Path | None:
        title = "Write to a file" if self._suffix else "Name the folder to write to"
        return choose_target(self, title, self.path.path, self._suffix and f"*{self._suffix}", confirm=False)

    def target(self) -> tuple[Path, dict[str, Any]]:
        """Return where to write and with which options, once the user has agreed to replace what is there."""
        target = Path(self.session.desk.path.parent, self.path.path)
        if not may_replace(self, target):
            raise Cancelled
        options: dict[str, Any] = {"names": self.names.isChecked(), "simplify": self.simplify.isChecked()}
        if self.ids.isEnabled():
            options |= {"ids": self.ids.currentData(), "entity_types": self.entity_types.currentData()}
        return target, options | {"overwrite": target.exists()}

    def report(self, exported: exporting.Exported) -> None:
        plain.inform(self.session.window, "\n\n".join(exported.lines(places=0)), exported.report.lines(1000))


class ExportDialog(CorpusDialog):
    def __init__(self, session: Session, terms: dict[str, int], curators: list[str], ids: list[str]) -> None:
        super().__init__(session, "Export corpus", "Export", height=660)
        self.add_target("gold")
        self.add_labels(ids)
        self.shares = [_number(f"{part} ", "%", share, 100) for part, share in _SHARES.items()]
        self.seed = _number("seed ", "", 0, 999_999)
        self.split = self.add_row("&Split", QCheckBox("By document"), *self.shares, self.seed)
        self.keep_split = self.add_row(
            "", QCheckBox("&Keep the train, dev and test that documents were imported in")
        )
        self.add_note("What goes out", "heading")
        self.only_finished = self.add_row(
            "Documents", QCheckBox("&Only the finished ones, whose every mention in scope is decided")
        )
        self.terms = self.add_row("&Terms", TermChooser(terms), grows=True)
        self.curator = self.add_row("&Curator", NameBox())
        self.curator.addItems(["Everyone", *curators])
        self.how = {how: QCheckBox(how.capitalize()) for how in get_args(How) if how != "suggested"}
        for box in self.how.values():
            box.setChecked(True)
        self.add_row("Decided as", layouts.beside(*self.how.values(), shares=()))
        self.all_answers = QCheckBox("Each curator's answers, also those that are disputed or unsure")
        self.options = {
            "curator_names": QCheckBox("Curators' names and the times of decisions, in place of pseudonyms"),
            "notes": QCheckBox("Notes on mentions"),
        }
        self.add_row("Include", layouts.below(self.all_answers, self.names, *self.options.values()))
        self.add_note("A data card goes with the corpus. It counts whatever is left out.")
        self.add(self.simplify)
        self.require(self.path)
        for box in (self.split, self.keep_split):
            box.toggled.connect(lambda: self.follow_format())
        self.follow_format()

    def writes_folder(self) -> bool:
        return self.split.isChecked() or self.keep_split.isChecked()

    def follow_format(self) -> None:
        super().follow_format()
        for number in (*self.shares, self.seed):
            number.setEnabled(self.split.isChecked())

    def submit(self) -> None:
        desk, how = self.session.desk, [how for how, box in self.how.items() if box.isChecked()]
        if not how:
            raise DeskError("Tick at least one way of deciding.")
        selection = exporting.Selection(
            self.terms.chosen(),
            [self.curator.currentText()] if self.curator.currentIndex() else [],
            how if len(how) < len(self.how) else [],
            not self.all_answers.isChecked(),
            finished=self.only_finished.isChecked(),
        )
        train, dev, test = (share.value() for share in self.shares)
        splits = exporting.Splits.kept() if self.keep_split.isChecked() else None
        if self.split.isChecked():
            splits = exporting.Splits(train, dev, test, self.seed.value(), self.keep_split.isChecked())
        target, options = self.target()
        options |= {name: box.isChecked() for name, box in self.options.items()}
        name = self.format.currentData()
        export = partial(exporting.export, desk, target, name, selection=selection, splits=splits, **options)
        self.run("Exporting", lambda progress: export(progress=progress), self.report)


def _number(prefix: str, suffix: str, value: int, maximum: int) -> QSpinBox:
    box = QSpinBox(prefix=prefix, suffix=suffix, maximum=maximum, value=value)
    box.setAccessibleName(prefix.strip())
    return box


class TermChooser(QWidget):
    """A term chooser lists terms with their gold mentions. With none ticked, all are meant."""

    def __init__(self, terms: dict[str, int]) -> None:
        super().__init__()
        self._terms, self._ticked = terms, set[str]()
        self.search = QLineEdit(placeholderText="Find a term")
        self.list = QListWidget()
        self.list.setAccessibleName("Terms")
        self.list.setMinimumHeight(70)
        self._summary = plain.ElidedLabel(role="muted")
        layouts.below(self.search, self.list, self._summary, shares=(0, 1), parent=self)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._fill)
        self.list.itemChanged.connect(self._tick)
        self._fill()

    def chosen(self) -> list[str]:
        return sorted(self._ticked)

    def _fill(self) -> None:
        wanted = self.search.text().strip().casefold()
        matching = [term for term in self._terms if wanted in term.casefold()]
        self.list.clear()
        for term in sorted(matching, key=lambda term: term.casefold() != wanted)[:MAX_TERMS_SHOWN]:
            item = QListWidgetItem(f"{single_spaced(undirected(term))}  ({self._terms[term]:,} gold)")
            item.setData(Qt.ItemDataRole.UserRole, term)
            item.setCheckState(Qt.CheckState.Checked if term in self._ticked else Qt.CheckState.Unchecked)
            self.list.addItem(item)
        self._summarise()

    def _tick(self, item: QListWidgetItem) -> None:
        change = self._ticked.add if item.checkState() == Qt.CheckState.Checked else self._ticked.discard
        change(item.data(Qt.ItemDataRole.UserRole))
        self._summarise()

    def _summarise(self) -> None:
        everything = f"All terms ({len(self._terms):,}). Tick some to export only those."
        self._summary.setText(f"Only {', '.join(self.chosen())}" if self._ticked else everything)


class RebuildDialog(Dialog):
    def __init__(self, session: Session) -> None:
        about = "A stand-off export has no texts. They come from your own files, from PubMed, or from both."
        super().__init__(session.window, "Rebuild a stand-off export", "Rebuild", about, width=640)
        self._window = session.window
        standoff = partial(choose_file, self, "Stand-off export", _STANDOFF)
        self.standoff = self.add_path("&Export", {"Browse…": standoff})
        file = partial(choose_file, self, "File with the texts")
        folder = partial(choose_folder, self, "Folder with the texts")
        self.texts = self.add_path("&Texts", {"File…": file, "Folder…": folder})
        self.encoding = self.add_row("E&ncoding", EncodingBox())
        self.fetch = self.add_row("", QCheckBox("&Fetch any other texts from PubMed"))
        target = partial(choose_target, self, "Save the corpus", "rebuilt.jsonl", _JSONL, confirm=False)
        self.target = self.add_path("Save &as", {"Browse…": target})
        self.standoff.textChanged.connect(self._suggest_target)
        self.require(self.standoff, self.target)

    def _suggest_target(self, standoff: str) -> None:
        self.target.setText(standoff.removesuffix(".gz").removesuffix(".jsonl") + "-rebuilt.jsonl")

    def submit(self) -> None:
        if not may_replace(self, self.target.path):
            raise Cancelled
        work = partial(
            exporting.rebuild,
            self.standoff.path,
            self.target.path,
            [self.texts.path] if self.texts.text().strip() else [],
            fetch=self.fetch.isChecked(),
            encoding=self.encoding.encoding(),
            overwrite=True,
        )
        self.run(
            "Rebuilding",
            lambda progress: work(progress=progress),
            lambda rebuilt: plain.report(self._window, rebuilt.lines()),
        )
