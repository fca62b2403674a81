"""The Why panel: the evidence behind the selected cell of the grid."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage, QPainter, QShowEvent
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from wsd_desk.desk.explaining import evidence_lines, evidence_spans
from wsd_desk.errors import DeskError
from wsd_desk.gui import plain
from wsd_desk.gui.session import Session
from wsd_desk.gui.why_clues import ClueList
from wsd_desk.gui.why_paths import PathGraph
from wsd_desk.records import Clue, Evidence

_NOTHING = Evidence("Select a score to see the evidence behind it.")
_BLIND = Evidence("This mention is served blind: no scores, and no evidence.")
_PICTURE_SCALE = 3


class WhyPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.evidence = _NOTHING
        self.subject = plain.ElidedLabel("Why", "heading")
        self.summary = plain.ElidedLabel()
        self.lists: list[ClueList] = []
        self.graph = PathGraph()
        self._body = QWidget()
        self._columns = QHBoxLayout(self._body)
        self._columns.setContentsMargins(0, 0, 0, 0)
        self._columns.setSpacing(12)
        self._columns.addWidget(self.graph)
        self.copy_action = QAction("Copy as Text", self)
        self.copy_action.triggered.connect(self._copy)
        self.save_action = QAction("Save as Picture…", self)
        self.save_action.triggered.connect(self._save)
        self._more = QToolButton()
        self._more.setText("Copy or save")
        self._more.setProperty("role", "chip")
        self._more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self._more)
        menu.addActions([self.copy_action, self.save_action])
        self._more.setMenu(menu)
        top = QHBoxLayout()
        top.setSpacing(12)
        top.addWidget(self.subject)
        top.addWidget(self.summary, 1)
        top.addWidget(self._more)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 2, 12, 4)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self._body, 1)
        self.show_evidence(_NOTHING)
        session.selection_changed.connect(self.refresh)
        session.decisions_changed.connect(self.refresh)
        session.settings_changed.connect(self.refresh)

    def sizeHint(self) -> QSize:
        return QSize(800, 8 * self.fontMetrics().height())

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        mention, spec, concept = session.mention, session.method, session.concept
        session.methods.drop("why")
        self.show_evidence(_BLIND if mention and session.desk.is_blind(mention) and not spec else _NOTHING)
        if not (mention and spec and concept and self.isVisible()):
            return
        self.summary.setText("")

        def explain(_: object) -> tuple[Evidence, str]:
            known = session.desk.concept(concept)
            evidence = session.ranker.explain(mention, concept, spec)
            return evidence, f"Why {spec}: {known.name if known else concept}"

        session.methods.submit(explain, lambda found: self.show_evidence(*found), self._failed, key="why")

    def show_evidence(self, evidence: Evidence, subject: str = "Why") -> None:
        self.evidence = evidence
        self.subject.setText(subject)
        self.subject.setMaximumWidth(max(200, self.width() // 3))
        self.summary.setText(evidence.summary)
        for label in (self.subject, self.summary):
            label.setToolTip(plain.tooltip(label.text()))
        sections = [section for section in evidence.sections if section.clues]
        while len(self.lists) < len(sections):
            self.lists.append(ClueList())
            self.lists[-1].pointed.connect(self._underline)
            self._columns.insertWidget(len(self.lists) - 1, self.lists[-1])
        for place, clues in enumerate(self.lists):
            clues.setVisible(place < len(sections))
            if place < len(sections):
                clues.show_clues(sections[place])
                self._columns.setStretchFactor(clues, clues.wanted_width())
        self.graph.show_paths(evidence.paths)
        self._columns.setStretchFactor(self.graph, 200 * max(map(len, evidence.paths), default=0))
        self._more.setEnabled(bool(sections))
        self._session.underlined.emit(evidence_spans(evidence))

    def save_picture(self, path: Path) -> None:
        """Save the panel as it stands, at three times the screen's resolution."""
        image = QImage(self.size() * _PICTURE_SCALE, QImage.Format.Format_ARGB32)
        image.setDevicePixelRatio(_PICTURE_SCALE)
        self._more.hide()
        with QPainter(image) as painter:
            self.render(painter, QPoint())
        self._more.show()
        if not image.save(str(path)):
            plain.warn(self, f"{path}: cannot be written. Check the folder, and that the name ends in .png.")

    def _failed(self, error: DeskError) -> None:
        self.show_evidence(Evidence(str(error)))

    def _underline(self, clue: Clue) -> None:
        self._session.underlined.emit(clue.spans or evidence_spans(self.evidence))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join([self.subject.text(), *evidence_lines(self.evidence)]))
        self._session.say("Copied the evidence.")

    def _save(self) -> None:
        path, _ = QFileDialog.getSaveFileName(
            self, "Save the evidence", "evidence.png", "PNG pictures (*.png)"
        )
        if path:
            self.save_picture(Path(path))
