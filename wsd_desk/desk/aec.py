"""The method `aec` can be trained on PubMed itself. Nothing here runs unless the user asks."""

from collections.abc import Iterable
from typing import NamedTuple

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.pubmed import connect
from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.methods.knowledge_based.aec import kept
from wsd_desk.methods.knowledge_based.aec.prepared import CITATIONS
from wsd_desk.progress import Progress, silent
from wsd_desk.records import ConceptId

_SAMPLED_MENTIONS = 500  # enough to see every candidate that a term has


class SenseSearch(NamedTuple):
    """This is the result of searching PubMed for examples of one sense."""

    term: str
    concept: ConceptId
    hits: int
    citations: int
    query: str


def search_pubmed(desk: Desk, terms: Iterable[str] = (), progress: Progress = silent) -> list[SenseSearch]:
    """Fetch and keep 100 citations for each sense of some terms; by default, of all that have none yet.

    Only the terms and names from the vocabulary are sent. From then on `aec` uses these citations.
    """
    vocabulary = desk.knowledge().vocabulary
    wanted = [desk.term(term) for term in as_tuple(terms)]
    wanted = wanted or [row.term for row in desk.lists.terms() if not kept.path_of(row.term).exists()]
    searched = []
    for done, term in enumerate(wanted):

        def report(stage: str, _: int, __: int, done: int = done, term: str = term) -> None:
            progress(f"{stage}: {term}", done, len(wanted))

        mentions = desk.lists.term_mentions(term, sample=_SAMPLED_MENTIONS)
        concepts = sorted({concept for mention in mentions for concept in mention.candidates})
        if len(concepts) > 1:
            senses = kept.retrieve(connect(), vocabulary, term, concepts, CITATIONS, report)
            searched += [SenseSearch(term, c, s.hits, len(s.citations), s.query) for c, s in senses.items()]
    return searched


def forget_pubmed(desk: Desk, terms: Iterable[str] = ()) -> int:
    """Delete what was fetched for some terms, or for all of the project's, and say for how many."""
    wanted = [desk.term(term) for term in as_tuple(terms)] or [row.term for row in desk.lists.terms()]
    paths = [path for path in map(kept.path_of, wanted) if path.exists()]
    try:
        for path in paths:
            path.unlink()
    except OSError as error:
        raise DeskError(f"{error.filename}: cannot be removed: {error.strerror}.") from error
    return len(paths)
