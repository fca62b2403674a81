"""Training `aec` for the current term on PubMed itself."""

from wsd_desk.desk.pubmed import CITATIONS, SenseSearch, fetch_examples, forget_examples
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress


def search_pubmed_for_term(session: Session) -> None:
    if session.mention is None:
        plain.inform(session.window, "Go to a mention first.")
        return
    term = session.mention.term
    question = (
        f"Fetch up to {CITATIONS} citations for each sense of “{term}”, for the method aec to learn from? "
        "The term and names from the vocabulary are sent to NCBI; none of your text is."
    )
    if not plain.confirm(session.window, question, "Search PubMed"):
        return

    def work(progress: Progress) -> list[SenseSearch]:
        return fetch_examples(session.desk, [term], progress)

    def done(searched: list[SenseSearch]) -> None:
        _relearn(session)
        citations = counted(sum(sense.citations for sense in searched), "citation")
        session.say(f"aec has learned “{term}” from {citations} in PubMed.")

    session.run("Searching PubMed", work, done, modal=False)


def forget_pubmed_for_term(session: Session) -> None:
    if session.mention is not None:
        term = session.mention.term
        forgotten = forget_examples(session.desk, [term])
        _relearn(session)
        session.say(
            f"aec uses the background for “{term}” again."
            if forgotten
            else f"Nothing was fetched for “{term}”."
        )


def _relearn(session: Session) -> None:
    session.methods.submit(
        lambda _: session.ranker.forget(), lambda _: session.settings_changed.emit(), key="aec"
    )
