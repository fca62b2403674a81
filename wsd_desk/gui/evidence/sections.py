"""This widget shows any method's evidence: its sections side by side, and its paths."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from wsd_desk.gui.evidence.clues import ClueList
from wsd_desk.gui.evidence.paths import PathGraph
from wsd_desk.records import Evidence

_MIN_WIDTH = 13  # of a section, in lines of text


class EvidenceView(QWidget):
    """With `whole`, it shows every section, over the paths. Else only those that fit beside the paths."""

    pointed = Signal(object)

    def __init__(self, *, whole: bool) -> None:
        super().__init__()
        self._whole = whole
        self._used = 0
        self.lists: list[ClueList] = []
        self.graph = PathGraph()
        self._row = QHBoxLayout()
        self._row.setSpacing(12)
        layout = QVBoxLayout(self) if whole else QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        layout.addLayout(self._row, 3 if whole else 1)
        layout.addWidget(self.graph, 2)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def show_evidence(self, evidence: Evidence) -> None:
        sections = [section for section in evidence.sections if section.clues]
        while len(self.lists) < len(sections):
            self.lists.append(ClueList())
            self.lists[-1].pointed.connect(self.pointed)
            self._row.addWidget(self.lists[-1], 1)
        for clues, section in zip(self.lists, sections, strict=False):
            clues.show_clues(section)
        self._used = len(sections)
        self.graph.show_paths(evidence.paths)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        width = self.width() if self.graph.isHidden() else self.width() // 3
        room = width // (_MIN_WIDTH * self.fontMetrics().height())
        shown = self._used if self._whole else min(self._used, max(1, room))
        for place, clues in enumerate(self.lists):
            clues.setVisible(place < shown)
