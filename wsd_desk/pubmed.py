"""This client of PubMed's E-utilities keeps to NCBI's limits on rate and on hits."""

import html
import re
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

from wsd_desk.errors import DeskError
from wsd_desk.files import xml
from wsd_desk.files.http import HttpClient, TransientError, is_web_page
from wsd_desk.files.xml import Element
from wsd_desk.formats.citations import pubmed_xml
from wsd_desk.iterables import chunks
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Citation

URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/"
INTERVALS = (0.37, 0.11)
"""Requests are this many seconds apart, without a key and with one. NCBI allows 3 and 10 a second."""
CAP = 9999
"""One search gives at most this many hits."""
PAGE = 5000

_BATCH = 200
_MAX_REPLY_BYTES = 32 << 20
_TRANSIENT = (
    re.compile(  # EFetch relays its own servers' failures, from `proxy_stream`, with status 400 or 200
        r"backend|temporar|try again|timed? ?out|unavailable|rate limit|proxy_stream|external viewer",
        re.IGNORECASE,
    )
)
_ERRORS = re.compile(
    r'(?s)<ERROR>(.{0,2000}?)(?:</ERROR>|\Z)|<ERROR>([^<]*)|\A\s*(?:\{.*?"error"\s*:\s*"([^"]*)|(Error:.*))'
)
_PREAMBLE = re.compile(r"\b(Error|CEFetchPApplication::proxy_stream\(\)): ")
"""This would fill a line of progress."""
_NOTICES = {
    "PhraseNotFound": "PubMed does not know {}",
    "FieldNotFound": "PubMed has no field {}",
    "QuotedPhraseNotFound": "PubMed has not indexed the phrase {}, so the hits may be for a looser query",
    "PhraseIgnored": "PubMed ignored {}",
    "OutputMessage": "PubMed says: {}",
}


@dataclass
class Hits:
    """A search gives `pmids` out of `count` hits. `translation` is the query as PubMed understood it."""

    pmids: list[str] = field(default_factory=list)
    count: int = 0
    translation: str = ""
    warnings: list[str] = field(default_factory=list)


def phrase(text: str) -> str:
    """Write a query for these words in a title or abstract, whatever operators and wildcards they look like."""
    return '"' + single_spaced(re.sub(r'["“”*\[\]]', " ", text)) + '"[tiab]'


class PubMed:
    """A client searches PubMed and fetches its citations. `wsd_desk.desk.pubmed.connect` makes one."""

    _turn = threading.Lock()
    _last_request = 0.0  # of any client, since NCBI counts by address

    def __init__(self, url: str, email: str, api_key: str) -> None:
        self.url, self._email, self._key = url.rstrip("/") + "/", email, api_key.strip()

    @staticmethod
    def is_pmid(identifier: str) -> bool:
        return re.fullmatch("[1-9][0-9]{0,8}", identifier) is not None

    def search(self, query: str, limit: int, progress: Progress = silent) -> Hits:
        """Find the best `limit` matches. Past PubMed's cap, the search is split by date, newest first."""
        if not query.strip() or limit < 1:
            raise DeskError("A PubMed search needs a query, and a limit of 1 or more.")
        with HttpClient(self.url, progress) as client:
            hits = self._hits(client, {"term": query, "sort": "relevance"}, min(limit, PAGE))
            if min(limit, hits.count) <= CAP:
                self._page_on(client, {"term": query, "sort": "relevance"}, hits, limit)
            else:
                hits.pmids = self._by_date(client, query, limit, hits.warnings)
        return hits

    def fetch(self, pmids: Iterable[str], progress: Progress = silent) -> Iterator[Citation]:
        """Yield the citations that PubMed has. It leaves out unknown PMIDs without a word, so compare the ids."""
        wanted, done = list(dict.fromkeys(pmids)), 0
        with HttpClient(self.url, lambda stage, *_: progress(stage, done, len(wanted))) as client:
            for batch in chunks(wanted, _BATCH):
                reply = self._request(client, "efetch", {"id": ",".join(batch)})
                done += len(batch)
                found = map(pubmed_xml.citation, reply.iter(*pubmed_xml.RECORDS))
                yield from (citation for citation in found if citation.document.text)

    def _hits(self, client: HttpClient, search: dict[str, str], size: int) -> Hits:
        reply = self._request(client, "esearch", {**search, "retmax": str(size)})
        count = reply.findtext("Count", "").strip()
        if not count.isdecimal():
            raise DeskError("PubMed's answer to the search has no count of hits.")
        return Hits(
            [(pmid.text or "").strip() for pmid in reply.iterfind("IdList/Id")],
            int(count),
            reply.findtext("QueryTranslation", ""),
            [_NOTICES[notice.tag].format(notice.text) for notice in reply.iter(*_NOTICES)],
        )

    def _page_on(self, client: HttpClient, search: dict[str, str], hits: Hits, limit: int) -> None:
        while (start := len(hits.pmids)) < (end := min(limit, hits.count, CAP)):
            more = self._hits(client, {**search, "retstart": str(start)}, min(end - start, PAGE))
            if not more.pmids:
                hits.warnings.append(f"PubMed counted {hits.count:,} hits but listed only {start:,}")
                break
            hits.pmids += more.pmids

    def _by_date(self, client: HttpClient, query: str, limit: int, warnings: list[str]) -> list[str]:
        found: dict[str, None] = {}  # a citation has a date in print and another online, so it may come twice
        periods = [(date(1700, 1, 1), date(date.today().year + 2, 12, 31))]
        while periods and len(found) < limit:
            first, last = periods.pop()
            search = {"term": query, "sort": "pub_date", "datetype": "pdat"}
            search |= {"mindate": f"{first:%Y/%m/%d}", "maxdate": f"{last:%Y/%m/%d}"}
            hits = self._hits(client, search, 0)
            if hits.count > CAP and first < last:
                middle = first + (last - first) // 2
                periods += [(first, middle), (middle + timedelta(1), last)]
                continue
            if hits.count > CAP:
                warnings.append(
                    f"{hits.count:,} hits are dated {first}, and PubMed gives only {CAP:,} of them"
                )
            self._page_on(client, search, hits, CAP)
            found |= dict.fromkeys(hits.pmids)
        return list(found)[:limit]

    def _request(self, client: HttpClient, utility: str, fields: dict[str, str]) -> Element:
        """Send a POST, which takes long queries and keeps the key out of logged addresses."""
        fields = {"db": "pubmed", "retmode": "xml", "tool": "wsd-desk", **fields}
        fields |= {name: value for name, value in (("email", self._email), ("api_key", self._key)) if value}
        stage = "Searching PubMed" if utility == "esearch" else "Fetching from PubMed"
        return client.retry(lambda: self._attempt(client, utility, fields, stage), "PubMed")

    def _attempt(self, client: HttpClient, utility: str, fields: dict[str, str], stage: str) -> Element:
        client.report(stage, 0, 0)
        with PubMed._turn:
            time.sleep(max(0.0, PubMed._last_request + INTERVALS[bool(self._key)] - time.monotonic()))
            PubMed._last_request = time.monotonic()
        body = bytearray()
        with client.stream("POST", f"{utility}.fcgi", data=fields) as response:
            for chunk in response.iter_bytes():
                body += chunk
                client.report(stage, 0, 0)
                if len(body) > _MAX_REPLY_BYTES:
                    raise DeskError(
                        f"{self.url}: the answer is over the limit of {_MAX_REPLY_BYTES >> 20} MB."
                    )
        return self._parse(response.status_code, bytes(body))

    def _parse(self, status: int, body: bytes) -> Element:
        """Return the XML of a good answer. A refusal's body echoes the key, so only its error is ever quoted."""
        said = " ".join(map("".join, _ERRORS.findall(body.decode(errors="replace"))))
        error = single_spaced(re.sub("<[^<>]*>", " ", html.unescape(said)))
        error = (error.replace(self._key, "(the key)") if self._key else error)[:300].rstrip(".")
        if _TRANSIENT.search(error):
            raise TransientError(f"the server failed ({_PREAMBLE.sub('', error)})")
        if 300 <= status < 400 or (status == 200 and is_web_page(body)):
            raise DeskError(
                f"{self.url}: the answer is a web page, and not from PubMed's E-utilities. "
                "If this network has a login page, log in with a browser first."
            )
        if error or status != 200:
            raise DeskError(f"PubMed refused the request: {error or f'status {status}'}.")
        try:
            reply = xml.parse(body, "PubMed's answer")
        except DeskError:
            raise TransientError("the answer is broken or cut short") from None
        if reply.tag not in ("eSearchResult", "PubmedArticleSet"):
            raise DeskError(f"{self.url}: the answer is not from PubMed's E-utilities.")
        return reply
