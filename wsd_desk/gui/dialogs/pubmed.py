"""Fetching citations from PubMed."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
)

from wsd_desk.desk import pubmed
from wsd_desk.errors import DeskError
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress

_LONGEST_LINE = 300


def fetch_from_pubmed(session: Session, text: str = "") -> None:
    PubMedDialog(session, text).open()


def offer_to_fetch(session: Session, pmids: Sequence[str]) -> None:
    """After a file without abstracts, such as PubMed's CSV, was imported. Nothing is sent until they agree."""
    if pmids:
        why = f"The file has titles but no abstracts for {counted(len(pmids), 'citation')}. Fetch them?"
        PubMedDialog(session, "\n".join(pmids), why).open()


class PubMedDialog(QDialog):
    """It stays open until a fetch succeeds, so that a query can be mended."""

    def __init__(self, session: Session, text: str, question: str = "") -> None:
        super().__init__(session.window)
        self.setWindowTitle("Fetch from PubMed")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._busy = session, False
        self.wanted = QPlainTextEdit(tabChangesFocus=True, placeholderText='cold[tiab] AND "common cold"[mh]')
        self.wanted.setAccessibleName("PMIDs, links or a query")
        self.wanted.setPlainText(text)
        self.understood = plain.label(role="muted", wrap=True)
        self.limit = QSpinBox(minimum=1, maximum=1_000_000, suffix=" citations for a query")
        self.limit.setValue(pubmed.DEFAULT_LIMIT)
        self.email = QLineEdit(pubmed.default_email(), placeholderText="Optional. NCBI asks for one")
        self.key = QLineEdit(placeholderText="Optional, and not kept. Three times as fast")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        buttons = plain.buttons(self, "Fetch")
        self._fetch = buttons.button(QDialogButtonBox.StandardButton.Ok)
        form = QFormLayout()
        form.addRow("At &most", self.limit)
        form.addRow("&Email", self.email)
        form.addRow("API &key", self.key)
        layout = QVBoxLayout(self)
        layout.addWidget(plain.label(question or "PMIDs, links to PubMed, or a query:", wrap=True))
        layout.addWidget(self.wanted, 1)
        layout.addWidget(self.understood)
        layout.addLayout(form)
        layout.addWidget(buttons)
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self._fetch.click)
        self.wanted.textChanged.connect(self._understand)
        self._understand()
        self.resize(560, 360)

    def _understand(self) -> None:
        try:
            self._request = pubmed.parse_request(self.wanted.toPlainText())
        except DeskError as error:
            self._request, said = (
                pubmed.PubMedRequest(),
                str(error) if self.wanted.toPlainText().strip() else "Ctrl+Enter fetches.",
            )
        else:
            parts = [counted(len(self._request.pmids), "PMID")] if self._request.pmids else []
            said = "To be sent to NCBI: " + "; ".join(
                [*parts, *(f"the query {q}" for q in self._request.queries)]
            )
        self.understood.setText(_shortened(said))
        self.limit.setEnabled(bool(self._request.queries))
        self._fetch.setEnabled(bool(self._request.pmids or self._request.queries))

    def accept(self) -> None:
        if self._busy:
            return
        self._busy = True
        pubmed.remember_email(self.email.text().strip())
        client = pubmed.connect(email=self.email.text().strip(), api_key=self.key.text())
        desk, request, limit = self._session.desk, self._request, self.limit.value()

        def work(progress: Progress) -> pubmed.Fetched:
            return pubmed.fetch(desk, request, limit=limit, pubmed=client, progress=progress)

        tasks.run(self, "Fetching from PubMed", work, self._fetched, lambda _: setattr(self, "_busy", False))

    def _fetched(self, fetched: pubmed.Fetched) -> None:
        session, lines = self._session, fetched.lines()
        super().accept()
        session.documents_changed.emit()
        summary = [_shortened(line) for line in lines if not line.startswith(" ")]
        plain.inform(session.window, "\n\n".join(summary), lines if summary != lines else ())


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"
