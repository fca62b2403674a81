"""PubMed through NCBI's E-utilities, within its limits on rate and on hits."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

import httpx

from wsd_desk.errors import DeskError
from wsd_desk.files import xml
from wsd_desk.files.download import wait
from wsd_desk.files.xml import Element
from wsd_desk.formats.citations import pubmed_xml
from wsd_desk.formats.source import one_line
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Citation

URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/"
PAUSES = (1.0, 3.0, 10.0)
"""Seconds before each new attempt."""
INTERVALS = (0.37, 0.11)
"""Seconds between requests without a key and with one. NCBI allows 3 and 10 a second."""
CAP = 9999
"""The hits that one search can give."""
PAGE = 5000

_BATCH = 200
_REPLY_LIMIT = 32 << 20
_TIMEOUT_SECONDS = 30
_LONGEST_PAUSE = 60
_PASSING = re.compile(r"backend|temporar|try again|timed? ?out|unavailable|rate limit", re.IGNORECASE)
_NOTICES = {
    "PhraseNotFound": "PubMed does not know {}",
    "FieldNotFound": "PubMed has no field {}",
    "QuotedPhraseNotFound": "PubMed has not indexed the phrase {}, so the hits may be for a looser query",
    "PhraseIgnored": "PubMed ignored {}",
    "OutputMessage": "PubMed says: {}",
}


@dataclass
class Hits:
    """`count` is of all hits, and may exceed `pmids`. `translation` is the query as PubMed understood it."""

    pmids: list[str] = field(default_factory=list)
    count: int = 0
    translation: str = ""
    warnings: list[str] = field(default_factory=list)


class _TryAgain(Exception):
    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


def phrase(text: str) -> str:
    """A query for these words in a title or abstract, whatever operators and wildcards they look like."""
    return '"' + one_line(re.sub(r'["“”*\[\]]', " ", text)) + '"[tiab]'


class PubMed:
    """A client. What is not given comes from `WSD_DESK_EUTILS_URL`, `NCBI_EMAIL` and `NCBI_API_KEY`."""

    _turn = threading.Lock()
    _last_request = 0.0  # of any client, since NCBI counts by address

    def __init__(self, url: str = "", email: str = "", api_key: str = "") -> None:
        self.url = (url or os.environ.get("WSD_DESK_EUTILS_URL") or URL).rstrip("/") + "/"
        self._email = email or os.environ.get("NCBI_EMAIL", "")
        self._key = (api_key or os.environ.get("NCBI_API_KEY", "")).strip()

    @staticmethod
    def is_pmid(identifier: str) -> bool:
        return re.fullmatch("[1-9][0-9]{0,8}", identifier) is not None

    def search(self, query: str, limit: int, progress: Progress = silent) -> Hits:
        """The best `limit` matches. Past PubMed's cap, the search is split by date and the newest come first."""
        if not query.strip() or limit < 1:
            raise DeskError("A PubMed search needs a query, and a limit of 1 or more.")
        with self._client() as client:
            hits = self._hits(client, {"term": query, "sort": "relevance"}, min(limit, PAGE), progress)
            if min(limit, hits.count) <= CAP:
                self._page_on(client, {"term": query, "sort": "relevance"}, hits, limit, progress)
            else:
                hits.pmids = self._by_date(client, query, limit, hits.warnings, progress)
        return hits

    def fetch(self, pmids: Iterable[str], progress: Progress = silent) -> Iterator[Citation]:
        """The citations that PubMed has. It leaves out unknown PMIDs without a word, so compare the ids."""
        wanted = list(dict.fromkeys(pmids))
        with self._client() as client:
            for done in range(0, len(wanted), _BATCH):

                def fetching(stage: str, _: int, __: int, done: int = done) -> None:
                    progress(stage, done, len(wanted))

                reply = self._ask(client, "efetch", {"id": ",".join(wanted[done : done + _BATCH])}, fetching)
                found = map(pubmed_xml.citation, reply.iter(*pubmed_xml.RECORDS))
                yield from (citation for citation in found if citation.document.text)

    def _client(self) -> httpx.Client:
        return httpx.Client(timeout=_TIMEOUT_SECONDS, headers={"User-Agent": "wsd-desk"})

    def _hits(self, client: httpx.Client, search: dict[str, str], size: int, progress: Progress) -> Hits:
        reply = self._ask(client, "esearch", {**search, "retmax": str(size)}, progress)
        count = reply.findtext("Count", "").strip()
        if not count.isdecimal():
            raise DeskError("PubMed's answer to the search has no count of hits.")
        return Hits(
            [(pmid.text or "").strip() for pmid in reply.iterfind("IdList/Id")],
            int(count),
            reply.findtext("QueryTranslation", ""),
            [_NOTICES[notice.tag].format(notice.text) for notice in reply.iter(*_NOTICES)],
        )

    def _page_on(
        self, client: httpx.Client, search: dict[str, str], hits: Hits, limit: int, progress: Progress
    ) -> None:
        while (start := len(hits.pmids)) < (end := min(limit, hits.count, CAP)):
            more = self._hits(client, {**search, "retstart": str(start)}, min(end - start, PAGE), progress)
            if not more.pmids:
                hits.warnings.append(f"PubMed counted {hits.count:,} hits but listed only {start:,}")
                break
            hits.pmids += more.pmids

    def _by_date(
        self, client: httpx.Client, query: str, limit: int, warnings: list[str], progress: Progress
    ) -> list[str]:
        found: dict[str, None] = {}  # a citation has a date in print and another online, so it may come twice
        periods = [(date(1700, 1, 1), date(date.today().year + 2, 12, 31))]
        while periods and len(found) < limit:
            first, last = periods.pop()
            search = {"term": query, "sort": "pub_date", "datetype": "pdat"}
            search |= {"mindate": f"{first:%Y/%m/%d}", "maxdate": f"{last:%Y/%m/%d}"}
            hits = self._hits(client, search, 0, progress)
            if hits.count > CAP and first < last:
                middle = first + (last - first) // 2
                periods += [(first, middle), (middle + timedelta(1), last)]
                continue
            if hits.count > CAP:
                warnings.append(
                    f"{hits.count:,} hits are dated {first}, and PubMed gives only {CAP:,} of them"
                )
            self._page_on(client, search, hits, CAP, progress)
            found |= dict.fromkeys(hits.pmids)
        return list(found)[:limit]

    def _ask(self, client: httpx.Client, utility: str, fields: dict[str, str], progress: Progress) -> Element:
        """Every request is a POST, which takes long queries and keeps the key out of logged addresses."""
        fields = {"db": "pubmed", "retmode": "xml", "tool": "wsd-desk", **fields}
        fields |= {name: value for name, value in (("email", self._email), ("api_key", self._key)) if value}
        stage = "Searching PubMed" if utility == "esearch" else "Fetching from PubMed"
        pauses = iter(PAUSES)
        while True:
            progress(stage, 0, 0)
            try:
                return self._attempt(client, utility, fields, lambda: progress(stage, 0, 0))
            except _TryAgain as cause:
                if (pause := next(pauses, None)) is None:
                    raise DeskError(f"{self.url}: {cause}, in {len(PAUSES) + 1} attempts.") from None
                wait(max(pause, cause.pause), f"PubMed: {cause}; trying again", progress)

    def _attempt(
        self, client: httpx.Client, utility: str, fields: dict[str, str], alive: Callable[[], None]
    ) -> Element:
        with PubMed._turn:
            time.sleep(max(0.0, PubMed._last_request + INTERVALS[bool(self._key)] - time.monotonic()))
            PubMed._last_request = time.monotonic()
        body = bytearray()
        try:
            with client.stream("POST", f"{self.url}{utility}.fcgi", data=fields) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    alive()
                    if len(body) > _REPLY_LIMIT:
                        raise DeskError(
                            f"{self.url}: the answer is over the limit of {_REPLY_LIMIT >> 20} MB."
                        )
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise DeskError(f"{self.url} is not an http or https address.") from None
        except httpx.ConnectError:
            raise _TryAgain("no connection could be made") from None
        except httpx.HTTPError:
            raise _TryAgain("the answer broke off or did not come in time") from None
        return self._understood(response, bytes(body))

    def _understood(self, response: httpx.Response, body: bytes) -> Element:
        """The XML of a good answer. The body of a refusal echoes the key, so only its error is ever quoted."""
        status = response.status_code
        if status in (408, 429) or status >= 500:
            after = response.headers.get("Retry-After", "")
            cause = "too many requests" if status == 429 else f"the server answered {status}"
            raise _TryAgain(cause, min(int(after), _LONGEST_PAUSE) if after.isdecimal() else 0)
        said = re.findall(r'<ERROR>([^<]*)|\A\s*\{.*?"error"\s*:\s*"([^"]*)', body.decode(errors="replace"))
        error = one_line(" ".join(map("".join, said)))
        error = (error.replace(self._key, "(the key)") if self._key else error)[:300].rstrip(".")
        if _PASSING.search(error):
            raise _TryAgain(f"PubMed failed ({error})")
        if error or status != 200:
            raise DeskError(f"PubMed refused the request: {error or f'status {status}'}.")
        try:
            reply = xml.parse(body, "PubMed's answer")
        except DeskError:
            raise _TryAgain("the answer is broken or cut short") from None
        if reply.tag not in ("eSearchResult", "PubmedArticleSet"):
            raise DeskError(f"{self.url}: the answer is not from PubMed's E-utilities.")
        return reply
