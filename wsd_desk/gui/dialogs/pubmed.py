"""This dialog fetches citations from PubMed, and two actions beside it fetch examples for the method `aec`."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSpinBox

from wsd_desk.desk import aec, pubmed
from wsd_desk.errors import DeskError
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, text_of
from wsd_desk.phrases import counted, shortened

_MAX_LINE = 300


def fetch_from_pubmed(session: Session, text: str = "") -> None:
    PubMedDialog(session, text).open()


def offer_to_fetch(session: Session, pmids: Sequence[str]) -> None:
    """Offer to fetch the abstracts that a file such as PubMed's CSV lacks. Nothing is sent until the user agrees."""
    if pmids:
        why = f"The file has titles but no abstracts for {counted(len(pmids), 'citation')}. Fetch them?"
        PubMedDialog(session, "\n".join(pmids), why).open()


class PubMedDialog(Dialog):
    def __init__(self, session: Session, text: str, question: str = "") -> None:
        super().__init__(session.window, "Fetch from PubMed", "Fetch", width=560, height=360)
        self.finished.connect(self.deleteLater)
        self._session = session
        self.add_note(question or "PMIDs, links to PubMed, or a query:", "")
        self.wanted = self.add(QPlainTextEdit(text, tabChangesFocus=True), grows=True)
        self.wanted.setPlaceholderText('cold[tiab] AND "common cold"[mh]')
        self.wanted.setAccessibleName("PMIDs, links or a query")
        self.understood = self.add_note()
        self.limit = QSpinBox(minimum=1, maximum=1_000_000, suffix=" citations for a query")
        self.add_row("At &most", self.limit).setValue(pubmed.DEFAULT_LIMIT)
        self.email = self.add_row("&Email", QLineEdit(pubmed.default_email()))
        self.email.setPlaceholderText("Optional. NCBI asks for one")
        self.key = self.add_row("API &key", QLineEdit(echoMode=QLineEdit.EchoMode.Password))
        self.key.setPlaceholderText("Optional, and not kept. Three times as fast")
        self.wanted.textChanged.connect(self._parse)
        self._parse()

    def submit(self) -> None:
        pubmed.remember_email(email := text_of(self.email))
        client = pubmed.connect(email=email, api_key=self.key.text())
        work = partial(
            pubmed.fetch, self._session.desk, self._request, limit=self.limit.value(), pubmed=client
        )
        self.run("Fetching from PubMed", lambda progress: work(progress=progress), self._summarise)

    def _parse(self) -> None:
        try:
            self._request = request = pubmed.parse_request(self.wanted.toPlainText())
        except DeskError as error:
            self._request = request = pubmed.PubMedRequest()
            said = str(error) if text_of(self.wanted) else "Ctrl+Enter fetches."
        else:
            parts = [counted(len(request.pmids), "PMID")] if request.pmids else []
            said = "To be sent to NCBI: " + "; ".join([*parts, *(f"the query {q}" for q in request.queries)])
        self.understood.setText(shortened(said, _MAX_LINE))
        self.limit.setEnabled(bool(request.queries))
        self.ok.setEnabled(bool(request.pmids or request.queries))

    def _summarise(self, fetched: pubmed.Fetched) -> None:
        plain.report(self._session.window, fetched.lines())


def search_pubmed_for_term(session: Session) -> None:
    if session.mention is None:
        plain.inform(session.window, "Go to a mention first.")
        return
    term = session.mention.term

    def done(searched: list[aec.SenseSearch]) -> None:
        citations = counted(sum(sense.citations for sense in searched), "citation")
        _relearn(session, f"aec has learned “{term}” from {citations} in PubMed.")

    question = (
        f"Fetch up to {aec.CITATIONS} citations for each sense of “{term}”, for the method aec to learn from? "
        "The term and names from the vocabulary are sent to NCBI; none of your text is."
    )
    if plain.confirm(session.window, question, "Search PubMed"):
        session.run("Searching PubMed", partial(aec.search_pubmed, session.desk, [term]), done, modal=False)


def forget_pubmed_for_term(session: Session) -> None:
    if mention := session.mention:
        if aec.forget_pubmed(session.desk, [mention.term]):
            _relearn(session, f"aec uses the background for “{mention.term}” again.")
        else:
            session.say(f"Nothing was fetched for “{mention.term}”.")


def _relearn(session: Session, remark: str) -> None:
    session.methods.submit(lambda _: session.ranker.forget(), lambda _: session.show_afresh(), key="aec")
    session.say(remark)
