"""This window shows all the evidence for the selected cell, to read, copy or save."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtWidgets import QWidget

from wsd_desk.desk.ranker import evidence_lines
from wsd_desk.errors import DeskError
from wsd_desk.gui.evidence.sections import EvidenceView
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_target
from wsd_desk.records import Evidence

_PICTURE_SCALE = 3


class WhyWindow(Dialog):
    """This window shows all the evidence for the selected cell, to read, copy or save."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Why this score", width=1150, height=580)
        self._lines: list[str] = []
        self._subject, self._summary = plain.Label(role="heading", wrap=True), plain.Label(wrap=True)
        self.view = EvidenceView(whole=True)
        self.page = layouts.below(self._subject, self._summary, self.view, shares=(0, 0, 1))
        self.add(self.page, grows=True)
        self.page.setContentsMargins(6, 6, 6, 6)  # for the picture
        self.copy_button = self.add_button("Copy as &text", self._copy)
        self.save_button = self.add_button("&Save as picture…", self._save)

    def show_evidence(self, evidence: Evidence, subject: str) -> None:
        self._lines = [subject, *evidence_lines(evidence)]
        self._subject.setText(subject)
        self._summary.setText(evidence.summary)
        self.view.show_evidence(evidence)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(self._lines))

    def _save(self) -> None:
        if not (path := choose_target(self, "Save the evidence", "evidence.png", "PNG pictures (*.png)")):
            return
        image = QImage(self.page.size() * _PICTURE_SCALE, QImage.Format.Format_ARGB32)
        image.setDevicePixelRatio(_PICTURE_SCALE)
        with QPainter(image) as painter:
            self.page.render(painter, QPoint())
        if not image.save(str(path)):
            raise DeskError(f"{path}: cannot be written. Check that the folder exists and is writable.")
