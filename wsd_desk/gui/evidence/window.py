"""This window shows all the evidence for the selected cell, to read, copy or save."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QVBoxLayout, QWidget

from wsd_desk.desk.explaining import evidence_lines
from wsd_desk.gui.evidence.sections import EvidenceView
from wsd_desk.gui.widgets import plain
from wsd_desk.records import Evidence

_PICTURE_SCALE = 3


class WhyWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Why this score")
        self._lines: list[str] = []
        self._subject, self._summary = plain.label(role="heading", wrap=True), plain.label(wrap=True)
        self.view = EvidenceView(whole=True)
        self.page = QWidget()
        page = QVBoxLayout(self.page)
        for widget in (self._subject, self._summary, self.view):
            page.addWidget(widget)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.copy_button = buttons.addButton("Copy as &Text", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy_button.clicked.connect(lambda: QGuiApplication.clipboard().setText("\n".join(self._lines)))
        self.save_button = buttons.addButton("&Save as Picture…", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button.clicked.connect(self._save)
        layout = QVBoxLayout(self)
        layout.addWidget(self.page, 1)
        layout.addWidget(buttons)
        self.resize(1150, 580)

    def show_evidence(self, evidence: Evidence, subject: str) -> None:
        self._lines = [subject, *evidence_lines(evidence)]
        self._subject.setText(subject)
        self._summary.setText(evidence.summary)
        self.view.show_evidence(evidence)

    def _save(self) -> None:
        path, _ = QFileDialog.getSaveFileName(
            self, "Save the evidence", "evidence.png", "PNG pictures (*.png)"
        )
        if not path:
            return
        image = QImage(self.page.size() * _PICTURE_SCALE, QImage.Format.Format_ARGB32)
        image.setDevicePixelRatio(_PICTURE_SCALE)
        with QPainter(image) as painter:
            self.page.render(painter, QPoint())
        if not image.save(path):
            plain.warn(self, f"{path}: cannot be written. Check the folder, and that the name ends in .png.")
