"""Fetching citations from PubMed into a project."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.importing import Imported, import_documents
from wsd_desk.errors import DeskError
from wsd_desk.files.streams import read_text
from wsd_desk.formats import Report, read
from wsd_desk.formats.recognition import NAMES
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.project.entries import Slot
from wsd_desk.pubmed import Hits, PubMed
from wsd_desk.records import AnnotatedDocument, Document

__all__ = ["Fetched", "PubMed", "Request", "fetch", "listed_in", "understand"]

LIMIT = 200
"""The citations taken for a query, unless the user says otherwise."""

_LINK = re.compile(
    r"(https?://)?(pubmed\.ncbi\.nlm\.nih\.gov|(www\.)?ncbi\.nlm\.nih\.gov/pubmed|pubmed\.gov)\b", re.I
)
_FILTERS = {
    "simsearch1.fha": "hasabstract",
    "hum_ani.humans": "humans[mh]",
    "hum_ani.animal": "animals[mh:noexp]",
}


@dataclass(frozen=True)
class Request:
    """PMIDs, and queries in PubMed's own syntax."""

    pmids: Sequence[str] = ()
    queries: Sequence[str] = ()


@dataclass(frozen=True)
class Fetched:
    """What a fetch did. `missing` are the PMIDs that did not come back."""

    imported: Imported
    hits: Sequence[Hits]
    missing: Sequence[str]
    titles_replaced: int = 0

    def lines(self) -> list[str]:
        first, *rest = self.imported.lines()
        lines = [first]
        for hits in self.hits:
            lines += [
                f"Took {len(hits.pmids):,} of {hits.count:,} hits for {hits.translation}",
                *hits.warnings,
            ]
        if self.titles_replaced:
            lines.append(f"Bare titles removed, now that their abstracts have come: {self.titles_replaced:,}")
        if self.missing:
            lines.append(f"PMIDs that did not come back ({len(self.missing):,}): {', '.join(self.missing)}")
        return lines + rest


def understand(text: str) -> Request:
    """What a user typed or pasted: PMIDs and PubMed links in any mix, or else one query. No link is opened."""
    words = re.sub(r"(?i)\bPMIDs?\b:?", " ", text).split()
    pmids: list[str] = []
    queries: list[str] = []
    for word in (word.strip(",;") for word in words):
        numbers = re.split("[,;]+", word)
        if _LINK.match(word):
            linked = _linked(word)
            pmids += linked.pmids
            queries += linked.queries
        elif re.match("https?://", word):
            raise DeskError(f"{word} is not a link to PubMed.")
        elif all(number.isascii() and number.isdecimal() for number in numbers):
            pmids += [number.lstrip("0") or "0" for number in numbers]
        elif word:
            return Request(queries=[single_spaced(text)])
    if not pmids and not queries:
        raise DeskError("Give PMIDs, a link to PubMed or a query.")
    return Request(list(dict.fromkeys(pmids)), queries)


def _linked(link: str) -> Request:
    parts = urlsplit(link if "://" in link else f"https://{link}")
    fields = parse_qs(parts.query)
    if ids := re.fullmatch(r"(?:/pubmed)?/(\d+(?:,\d+)*)/?", unquote(parts.path)):
        return Request(ids[1].split(","))
    if "term" not in fields:
        raise DeskError(f"{link} names neither a citation nor a search.")
    query = fields["term"][0]
    filters = [_filter(name, link) for name in fields.get("filter", ())]
    return Request(queries=[" AND ".join([f"({query})", *filters]) if filters else query])


def _filter(name: str, link: str) -> str:
    """A search page's side filter as part of a query. To ignore one would fetch the wrong citations."""
    if years := re.fullmatch(r"years\.(\d{4})-(\d{4})", name):
        return f"{years[1]}:{years[2]}[dp]"
    if name not in _FILTERS:
        raise DeskError(f"{link}: the filter {name} cannot be passed on. Write it into the query instead.")
    return _FILTERS[name]


def listed_in(path: Path) -> Request:
    """The PMIDs of a file: PubMed's CSV, any other file of citations, or a plain list."""
    report = Report()
    try:
        pmids = [found.document.id for found in read(path, report) if PubMed.is_pmid(found.document.id)]
    except DeskError:  # bare PMIDs are not documents
        if report.formats and not report.to_fetch:
            raise
        pmids = report.to_fetch or list(understand(read_text(path)).pmids)
    if not pmids or NAMES["plain_text"] in report.formats:  # whose ids are only file names
        raise DeskError(f"{path}: holds no PMIDs.")
    return Request(list(dict.fromkeys(pmids)))


def fetch(
    desk: Desk,
    request: Request | str,
    *,
    limit: int = LIMIT,
    pubmed: PubMed | None = None,
    progress: Progress = silent,
) -> Fetched:
    """Import the citations asked for, with at most `limit` for each query. A failure imports nothing."""
    request = understand(request) if isinstance(request, str) else request
    pubmed = pubmed or PubMed()
    hits = [pubmed.search(query, limit, progress) for query in request.queries]
    awaited = dict.fromkeys([*request.pmids, *(pmid for found in hits for pmid in found.pmids)])
    if not awaited:
        warnings = "".join(f" {warning.rstrip('.')}." for found in hits for warning in found.warnings)
        raise DeskError(f"PubMed has no hits for {'; '.join(request.queries)}.{warnings}")

    titles: list[str] = []

    def documents() -> Iterator[AnnotatedDocument]:
        for citation in pubmed.fetch([pmid for pmid in awaited if pubmed.is_pmid(pmid)], progress):
            awaited.pop(citation.document.id, None)
            titles.extend(_bare_titles(desk, citation.document))
            yield AnnotatedDocument(citation.document)

    imported = import_documents(desk, documents(), "PubMed")
    if not imported.first:
        raise DeskError(f"PubMed has none of these PMIDs: {', '.join(awaited)}.")
    if titles:
        with desk.action("remove the titles whose abstracts were fetched") as writer:
            for title in titles:
                writer.set(Slot("document", "", title), None)
    return Fetched(imported, hits, list(awaited), len(titles))


def _bare_titles(desk: Desk, fetched: Document) -> Iterator[str]:
    """The hashes of documents that are only the title of this citation, and that nobody has worked on."""
    if fetched.title_end < len(fetched.text):
        for page in desk.project.with_id(fetched.id):
            untouched = page.present and all(entry.kind == "document" for entry in page.entries)
            if untouched and page.document.title_end == len(page.document.text):
                yield page.document.hash
