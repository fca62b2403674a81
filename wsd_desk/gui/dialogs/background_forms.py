"""What to build a background from: files on this computer, or the PubMed baseline."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from wsd_desk.desk import backgrounds
from wsd_desk.desk.backgrounds import BASELINE_URL, BuildSettings, Info
from wsd_desk.errors import DeskError
from wsd_desk.gui.widgets import plain
from wsd_desk.progress import Progress

_XML = "PubMed XML (*.xml *.xml.gz);;All files (*)"
_SETTINGS = {
    "size": ("Si&ze", " dimensions"),
    "window": ("&Window", " words on each side"),
    "epochs": ("&Passes", ""),
    "sample": ("&Train on at most", " citations"),
    "seed": ("&Seed", ""),
}


class _Form(QDialog):
    """The name and the settings, around the rows that a subclass adds."""

    def __init__(self, parent: QWidget, title: str, about: str, name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(600)
        self.name = QLineEdit(name)
        self.problem = plain.label(role="error", wrap=True)
        self.numbers: dict[str, QSpinBox] = {}
        self._form = QFormLayout(self)
        self._form.addRow(plain.label(about, "muted", wrap=True))
        self._form.addRow("&Name", self.name)

    def _finish(self, accept: str) -> None:
        self._form.addRow(plain.label("Word vectors", "heading"))
        for setting in fields(BuildSettings):
            (label, suffix), (least, most) = _SETTINGS[setting.name], setting.metadata["range"]
            box = self.numbers[setting.name] = QSpinBox(minimum=least, maximum=most, suffix=suffix)
            box.setGroupSeparatorShown(setting.name == "sample")
            box.setValue(getattr(BuildSettings, setting.name))
            self._form.addRow(label, box)
        self._form.addRow(self.problem)
        self._form.addRow(plain.buttons(self, accept))

    def _settings(self) -> BuildSettings:
        return BuildSettings(**{name: box.value() for name, box in self.numbers.items()})

    def _check(self) -> None:
        backgrounds.check_new_name(self.name.text().strip())

    def accept(self) -> None:
        try:
            self._check()
        except DeskError as error:
            self.problem.setText(str(error))
        else:
            super().accept()


class BuildDialog(_Form):
    def __init__(self, parent: QWidget, name: str = "") -> None:
        about = "About 50,000 citations take two minutes. You can work meanwhile, and a stopped build carries on later."
        super().__init__(parent, "Build a background", about, name)
        self.files = QListWidget()
        self.files.setAccessibleName("Files of PubMed XML")
        self.files.setMinimumHeight(90)
        buttons = QVBoxLayout()
        for text, act in (
            ("&Add files…", self._add_files),
            ("Add &folder…", self._add_folder),
            ("&Clear", self.files.clear),
        ):
            buttons.addWidget(_button(text, act))
        buttons.addStretch()
        row = QHBoxLayout()
        row.addWidget(self.files)
        row.addLayout(buttons)
        self._form.addRow("PubMed XML", row)
        self.journals = self._path_row("Journals", "Optional. NLM's journal descriptors are built in")
        self.mrcoc = self._path_row("MRCOC", "Optional. NLM's MeSH co-occurrence")
        self._finish("Build")

    def work(self) -> Callable[[Progress], Info]:
        files = [self.files.item(row).text() for row in range(self.files.count())]
        name, settings = self.name.text().strip(), self._settings()
        journals, mrcoc = self.journals.text().strip(), self.mrcoc.text().strip()
        build = backgrounds.build_background
        return lambda progress: (
            build(files, name, settings, journals=journals, mrcoc=mrcoc, progress=progress).info
        )

    def _check(self) -> None:
        if not self.files.count():
            raise DeskError("Add at least one file or folder of PubMed XML.")
        super()._check()

    def _add_files(self) -> None:
        self._add(sorted(QFileDialog.getOpenFileNames(self, "PubMed XML", "", _XML)[0]))

    def _add_folder(self) -> None:
        self._add([QFileDialog.getExistingDirectory(self, "A folder of PubMed XML")])

    def _add(self, paths: list[str]) -> None:
        if any(paths):
            self.files.addItems(paths)
            self.name.setText(self.name.text() or Path(paths[0]).name.partition(".")[0])

    def _path_row(self, title: str, hint: str) -> QLineEdit:
        line = QLineEdit(placeholderText=hint)
        line.setAccessibleName(title)
        row = QHBoxLayout()
        row.addWidget(line)
        row.addWidget(
            _button(
                "Choose…", lambda: line.setText(QFileDialog.getOpenFileName(self, title)[0] or line.text())
            )
        )
        self._form.addRow(title, row)
        return line


class FetchDialog(_Form):
    def __init__(self, parent: QWidget, name: str = "") -> None:
        about = (
            "Downloads files of NLM's PubMed baseline, spread evenly over the years, and builds from them. "
            "Each holds about 30,000 citations."
        )
        super().__init__(parent, "Fetch a background", about, name or "pubmed")
        self.count = QSpinBox(minimum=1, maximum=9999, value=backgrounds.DEFAULT_FILES)
        self.url = QLineEdit(BASELINE_URL)
        self._form.addRow("&Files", self.count)
        self._form.addRow("F&rom", self.url)
        self._finish("Download and build")

    def work(self) -> Callable[[Progress], Info]:
        count, name, settings = self.count.value(), self.name.text().strip(), self._settings()
        url = self.url.text().strip()
        return lambda progress: (
            backgrounds.fetch_background(count, name, settings, url=url, progress=progress).info
        )


def _button(text: str, act: Callable[[], None]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(lambda: act())
    return button
