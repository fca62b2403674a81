"""Splitting a project among curators, and merging their files."""

from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from wsd_desk.desk import merging, splitting
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain


class SplitDialog(QDialog):
    def __init__(self, parent: QWidget, folder: Path, blind_share: float) -> None:
        super().__init__(parent)
        self.setWindowTitle("Split among curators")
        self.setMinimumWidth(560)
        self.curators = QPlainTextEdit(tabChangesFocus=True, placeholderText="One name a line")
        self.curators.setMaximumHeight(6 * self.fontMetrics().height())
        self.overlap = QSpinBox(maximum=100, value=20, suffix="% of documents go to everyone")
        self.blind = QSpinBox(
            maximum=100, value=round(100 * blind_share), suffix="% of mentions show no suggestion"
        )
        self.seed = QSpinBox(maximum=999_999)
        self.definitions = QCheckBox("Send UMLS definitions along (every curator needs a licence)")
        self.folder = QLineEdit(str(folder))
        about = "Each curator gets a file with their share of the open mentions, and nobody's answers."
        form = QFormLayout(self)
        form.addRow(plain.label(about, "muted", wrap=True))
        form.addRow("&Curators", self.curators)
        form.addRow("&Overlap", self.overlap)
        form.addRow("&Blind", self.blind)
        form.addRow("&Seed", self.seed)
        form.addRow("New &folder", self.folder)
        form.addRow("", self.definitions)
        form.addRow(plain.buttons(self, "Split"))


def split_project(session: Session) -> None:
    desk = session.desk
    folder = desk.path.resolve().with_name(f"{desk.path.stem} parts")
    dialog = SplitDialog(session.window, folder, desk.settings.blind_share)
    if not plain.run_dialog(dialog):
        return
    curators = [line for line in dialog.curators.toPlainText().splitlines() if line.strip()]
    folder, seed, definitions = (
        Path(dialog.folder.text()).expanduser(),
        dialog.seed.value(),
        dialog.definitions.isChecked(),
    )
    overlap, blind = dialog.overlap.value() / 100, dialog.blind.value() / 100

    def done(parts: list[splitting.Part]) -> None:
        session.documents_changed.emit()
        plain.inform(session.window, "\n\n".join(part.summary for part in parts))

    session.run(
        "Splitting",
        lambda progress: splitting.split(
            desk,
            curators,
            folder,
            overlap=overlap,
            blind_share=blind,
            definitions=definitions,
            seed=seed,
            progress=progress,
        ),
        done,
    )


def merge_projects(session: Session) -> None:
    folder = str(session.desk.path.parent)
    paths, _ = QFileDialog.getOpenFileNames(session.window, "Merge projects", folder, "Projects (*.wsd)")

    def done(lines: list[str]) -> None:
        session.documents_changed.emit()
        session.decisions_changed.emit()
        plain.inform(session.window, "\n".join(lines))

    if paths:
        session.run("Merging", lambda progress: merging.merge(session.desk, paths, progress), done)
