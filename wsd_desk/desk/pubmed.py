"""Fetch citations from PubMed into a project."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, unquote

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.importing import Imported, import_documents
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.citations.pmid_list import read_pmids
from wsd_desk.formats.source import Cited
from wsd_desk.iterables import as_tuple
from wsd_desk.paths import home
from wsd_desk.phrases import counted, single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.pubmed import URL, Hits, PubMed
from wsd_desk.records import AnnotatedDocument, Document

DEFAULT_LIMIT = 200
"""A query gives this many citations, unless the user says otherwise."""

_EMAIL_FILE = "ncbi-email.txt"
_LINK = re.compile(  # a library's proxy adds its own name to the host, and may turn the dots into dashes
    r"(?i)(https?://)?(www[.-])?(pubmed[.-]ncbi[.-]nlm[.-]nih[.-]gov|pubmed\.gov"
    r"|ncbi[.-]nlm[.-]nih[.-]gov[\w.:-]*/(m/pubmed|pubmed|entrez/query)|europepmc\.org/(article|abstract)/MED)\b"
)
_ADDRESS = re.compile("(?i)https?://")
_FILE_SUFFIX = re.compile(r"(?i)\.(csv|tsv|txt|xlsx?|ods|nbib|ris|bib|enw|ciw|xml|jsonl?|pubtator|gz|zip)$")
_TRIMMINGS = re.compile(
    r"(?im)\bPMIDs?\b:?|^\s*\d{1,3}[.)](?=[ \t]+\S)|\[[^][\n]*\](?=\(https?://)|(?<=[/,;\d])(?=https?://)"
)
_FILTERS = {
    "simsearch1.fha": "hasabstract",
    "hum_ani.humans": "humans[mh]",
    "hum_ani.animal": "animals[mh:noexp]",
}


@dataclass(frozen=True)
class PubMedRequest:
    """A request names PMIDs, and queries in PubMed's own syntax."""

    pmids: Sequence[str] = ()
    queries: Sequence[str] = ()
    remarks: Sequence[str] = field(default=(), compare=False)
    """These lines say what was left out of the file that named the PMIDs."""

    def __post_init__(self) -> None:
        vars(self).update(pmids=as_tuple(self.pmids), queries=as_tuple(self.queries))


@dataclass(frozen=True)
class Fetched:
    """This is the summary of a fetch. `missing` are the PMIDs that did not come back."""

    imported: Imported
    hits: Sequence[Hits]
    missing: Sequence[str]
    titles_replaced: int = 0
    remarks: Sequence[str] = ()

    def lines(self) -> list[str]:
        first, *rest = self.imported.lines()
        lines = [first]
        for hits in self.hits:
            lines += [
                f"Took {len(hits.pmids):,} of {counted(hits.count, 'hit')} for {hits.translation}",
                *hits.warnings,
            ]
        if self.titles_replaced:
            lines.append(f"Bare titles removed, now that their abstracts have come: {self.titles_replaced:,}")
        if self.missing:
            lines.append(f"PMIDs that did not come back ({len(self.missing):,}): {', '.join(self.missing)}")
        return [*lines, *self.remarks, *rest]


def connect(url: str = "", email: str | None = None, api_key: str = "") -> PubMed:
    """Make a client. The defaults are `WSD_DESK_EUTILS_URL` or NCBI's, `default_email()` and `NCBI_API_KEY`."""
    return PubMed(
        url or os.environ.get("WSD_DESK_EUTILS_URL") or URL,
        default_email() if email is None else email,
        api_key or os.environ.get("NCBI_API_KEY", ""),
    )


def default_email() -> str:
    """Return the address that requests carry: `NCBI_EMAIL`, else the remembered one, else none."""
    with suppress(OSError):
        return os.environ.get("NCBI_EMAIL") or (home() / _EMAIL_FILE).read_text("utf-8", "replace").strip()
    return ""


def remember_email(email: str) -> None:
    """Send this address with every later request from this computer, if the data folder can keep it."""
    with suppress(OSError):
        (home() / _EMAIL_FILE).write_text(email, "utf-8")


def parse_request(text: str) -> PubMedRequest:
    """Read PMIDs and PubMed links in any mix, or else take the text as one query. No link is opened."""
    pmids: list[str] = []
    queries: list[str] = []
    for word in _words(text):
        numbers = re.split("[,;]+", word)
        if _LINK.match(word):
            linked = _parse_link(word)
            pmids += linked.pmids
            queries += linked.queries
        elif _ADDRESS.match(word):
            raise DeskError(f"{word} is not a link to PubMed.")
        elif all(number.isascii() and number.isdecimal() for number in numbers):
            pmids += [number.lstrip("0") or "0" for number in numbers]
        else:
            return PubMedRequest(queries=[single_spaced(text)])
    if not pmids and not queries:
        raise DeskError("Give PMIDs, a link to PubMed or a query.")
    return PubMedRequest(list(dict.fromkeys(pmids)), queries)


def names_citations(text: str) -> bool:
    """Tell whether a text is only PMIDs and links, and so is to be fetched rather than imported."""
    words = _words(text)
    return bool(words) and all(
        _LINK.match(word) or _ADDRESS.match(word) or re.fullmatch("[0-9,;]+", word) for word in words
    )


def _words(text: str) -> list[str]:
    """Split at spaces and between links, and drop the labels, numbers, bullets and brackets that come with a paste."""
    words = (word.lstrip(",;<([\"'") for word in _TRIMMINGS.sub(" ", text).split())
    words = (word.rstrip(",;>" if "term=" in word else ",;>)]\"'.") for word in words)
    return [word for word in words if word not in ("", "-", "*", "•")]


def _parse_link(link: str) -> PubMedRequest:
    path, _, query = link.partition("#")[0].partition("?")
    fields = parse_qs(query)
    if ids := re.search(r"/(\d+(?:,\d+)*)/?$", unquote(path)) or re.search(r"\blist_uids=([\d,]*\d)", query):
        return PubMedRequest(ids[1].split(","))
    if "term" not in fields:
        raise DeskError(f"{link} names neither a citation nor a search.")
    query = fields["term"][0]
    filters = [_filter_query(name, link) for name in fields.get("filter", ())]
    return PubMedRequest(queries=[" AND ".join([f"({query})", *filters]) if filters else query])


def _filter_query(name: str, link: str) -> str:
    """Rewrite a search page's side filter as part of a query. To ignore one would fetch the wrong citations."""
    if years := re.fullmatch(r"years\.(\d{4})-(\d{4})", name):
        return f"{years[1]}:{years[2]}[dp]"
    if name not in _FILTERS:
        raise DeskError(f"{link}: the filter {name} cannot be passed on. Write it into the query instead.")
    return _FILTERS[name]


def is_file_name(word: str) -> bool:
    """Tell whether a word is written as the name of a file of citations, which may not exist."""
    return _FILE_SUFFIX.search(word) is not None and not _ADDRESS.match(word)


def read_request(wanted: Sequence[str], encoding: str = "") -> PubMedRequest:
    """Parse a command's words. Some may name files of PMIDs: PubMed's CSV, other citations, or plain lists."""
    wanted = as_tuple(wanted)
    are_files = all(map(os.path.isfile, wanted))  # Path fails on a long query
    files = [word for word in wanted if are_files or is_file_name(word)]
    text = " ".join(word for word in wanted if word not in files)
    report = Report(encoding)
    listed = [pmid for file in files for pmid in read_pmids(Path(file), report)]
    typed = parse_request(text) if text or not files else PubMedRequest()
    return PubMedRequest(list(dict.fromkeys([*listed, *typed.pmids])), typed.queries, report.lines())


def fetch(
    desk: Desk,
    request: PubMedRequest | str,
    *,
    limit: int = DEFAULT_LIMIT,
    pubmed: PubMed | None = None,
    progress: Progress = silent,
) -> Fetched:
    """Import the citations asked for, with at most `limit` for each query. It is one step of undo."""
    request = parse_request(request) if isinstance(request, str) else request
    pubmed = pubmed or connect()
    hits = [pubmed.search(query, limit, progress) for query in request.queries]
    awaited = dict.fromkeys([*request.pmids, *(pmid for found in hits for pmid in found.pmids)])
    if not awaited:
        warnings = "".join(f" {warning.rstrip('.')}." for found in hits for warning in found.warnings)
        raise DeskError(f"PubMed has no hits for {'; '.join(request.queries)}.{warnings}")

    titles: list[Document] = []

    def documents() -> Iterator[AnnotatedDocument]:
        for citation in pubmed.fetch([pmid for pmid in awaited if pubmed.is_pmid(pmid)], progress):
            awaited.pop(citation.document.id, None)
            titles.extend(_bare_titles(desk, citation.document))
            yield Cited(citation.document, ids=(citation.document.id,))

    def remove_titles() -> None:
        with desk.action("remove the titles whose abstracts were fetched"):
            for title in titles:
                desk.remove_document(title)

    imported = import_documents(desk, documents(), "PubMed", then=remove_titles)
    if not imported.first:
        raise DeskError(f"PubMed has none of these PMIDs: {', '.join(awaited)}.")
    if titles and not imported.documents:  # nothing was new, so there is no import to join
        remove_titles()
    return Fetched(imported, hits, list(awaited), len(titles), request.remarks)


def _bare_titles(desk: Desk, fetched: Document) -> Iterator[Document]:
    """Yield the documents that are only this citation's title, and that nobody has worked on."""
    if fetched.title_end < len(fetched.text):
        for page in desk.project.with_id(fetched.id):
            untouched = page.present and all(entry.kind == "document" for entry in page.entries)
            if untouched and page.document.title_end == len(page.document.text):
                yield page.document
