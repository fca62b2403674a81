"""The Why panel shows the evidence behind the selected cell of the grid."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from wsd_desk.desk.curating.scores import column_title
from wsd_desk.desk.ranker import BLIND_EVIDENCE, evidence_lines, evidence_spans
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.evidence.reasons import ReasonList
from wsd_desk.gui.evidence.view import EvidenceView, PathGraph
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_target
from wsd_desk.records import Clue, Evidence

_PICTURE_SCALE = 3
_NOTHING = Evidence("Select a score to see the evidence behind it.")
_ALL = "Log odds and all the other evidence, in a window of its own"
_ROOM_FOR_PATHS = 16  # lines of text


class WhyWindow(Dialog):
    """This window shows all the evidence for the selected cell, to read, copy or save."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Why this score", width=1150, height=580)
        self._lines: list[str] = []
        self._subject, self._summary = plain.Text(role="heading", wrap=True), plain.Text(wrap=True)
        self.view = EvidenceView()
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


class WhyPanel(QWidget):
    """The panel has reasons in words, and any paths if it is large. The figures are a click away."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown = _NOTHING, "Why"
        self._asked: tasks.Job | None = None
        self.large: WhyWindow | None = None
        self.subject, self.reasons = plain.ElidedLabel("Why", "heading"), ReasonList()
        self.reasons.pointed.connect(self._underline)
        self.all_button = plain.chip(_ALL, "Figures…")
        self.all_button.setProperty("role", "command")
        self.all_button.clicked.connect(self.show_all)
        top = layouts.beside(self.subject, self.all_button)
        self.graph = PathGraph()
        self.graph.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layouts.below(top, self.reasons, self.graph, shares=(0, 1, 8), parent=self).setContentsMargins(
            8, 2, 8, 2
        )
        self.layout().setSpacing(2)  # type: ignore[union-attr]
        self.show_evidence(_NOTHING)
        session.selection_changed.connect(self.refresh)
        session.decisions_changed.connect(self.refresh)
        session.settings_changed.connect(self.refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_paths()

    def _show_paths(self) -> None:
        roomy = min(self.height(), self.width() * 0.6) >= _ROOM_FOR_PATHS * self.fontMetrics().height()
        self.graph.show_paths(self._shown[0].paths if roomy else ())

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        mention, spec, concept = session.mention, session.method, session.concept
        if self._asked:
            self._asked.drop()
        if not (mention and spec and concept and (self.isVisible() or self.large)):
            self.show_evidence(BLIND_EVIDENCE if mention and session.desk.is_blind(mention) else _NOTHING)
            return
        self.show_evidence(Evidence(""), spec)

        def explain(_: object) -> tuple[Evidence, str, str]:
            evidence = session.ranker.explain(mention, concept, spec, skip_prepare=True)
            return evidence, spec, session.desk.concept_name(concept)

        worker = session.worker_for(spec)
        self._asked = worker.submit(
            explain, lambda found: self.show_evidence(*found), self._failed, key="why"
        )

    def show_evidence(self, evidence: Evidence, spec: str = "", sense: str = "") -> None:
        self._shown = evidence, f"Why {spec}{': ' * bool(sense)}{sense}".strip()
        self.subject.setText(f"Why · {column_title(spec.partition(':')[0])}" if spec else "Why")
        self.subject.setToolTip(plain.tooltip(self._shown[1]))
        self.reasons.show_reasons(evidence.reasons or [Clue(evidence.summary)] * bool(evidence.summary))
        self._show_paths()
        if self.large and self.large.isVisible():
            self.large.show_evidence(*self._shown)
        self._session.underlined.emit(evidence_spans(evidence))

    def show_all(self) -> None:
        """Open the large view, which follows the selection for as long as it is open."""
        if not self.large:
            self.large = WhyWindow(self)
            self.large.view.pointed.connect(self._underline)
        self.large.show_evidence(*self._shown)
        self.large.show()
        self.large.activateWindow()

    def _failed(self, error: DeskError) -> None:
        self.show_evidence(Evidence(str(error)))

    def _underline(self, clue: Clue) -> None:
        self._session.underlined.emit(clue.spans or evidence_spans(self._shown[0]))
