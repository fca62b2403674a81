"""The Annotate view has the document above the candidates or, on a wide screen, beside them."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from wsd_desk.gui.annotate.candidates import CandidatePane
from wsd_desk.gui.annotate.document import DocumentPane
from wsd_desk.gui.widgets import layouts

_WIDE = 100  # lines of text; from this width on, the text stands beside the grid


class Panes(QWidget):
    """Below the text, the candidates take the height of nine senses, and the text all the rest."""

    def __init__(self, document: DocumentPane, candidates: CandidatePane) -> None:
        super().__init__()
        self._document, self._candidates = document, candidates
        self._arranged: tuple[bool, int] | None = None
        self._halves = layouts.split((document, 1), (candidates, 1), down=True)
        layouts.column(self, self._halves, grows=self._halves)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        """Lay the panes out anew, if the width or the size of text calls for it."""
        line, width = self.fontMetrics().height(), self.width()
        wide = width >= _WIDE * line
        if (wide, line) == self._arranged:
            return
        self._arranged = wide, line
        self._document.arrange(wide)
        self._candidates.arrange(wide)
        self._halves.setStretchFactor(0, 1)
        self._halves.setStretchFactor(1, wide)
        low = min(self._candidates.height_for_nine(), self.height() // 2)
        sizes = (width * 11 // 20, width * 9 // 20) if wide else (self.height() - low, low)
        layouts.turn(self._halves, sizes, down=not wide, name=f"annotate-{wide:d}-{line}")
