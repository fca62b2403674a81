"""A stand-in for NCBI's E-utilities on the loopback address."""

import re
import threading
import time
from contextlib import contextmanager
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl
from xml.sax.saxutils import escape

import pytest

from wsd_desk import pubmed


class Eutils:
    """`citations` maps a PMID to its title and abstract. A query matches texts that hold any of its phrases.

    Each `(status, body)` in `script` answers one request before the real answers go on.
    """

    def __init__(self, citations):
        self.citations = dict(citations)
        self.script = []
        self.requests = []
        self.url = ""

    def answer(self, utility, fields):
        self.requests.append({"utility": utility, "at": time.monotonic(), **fields})
        if self.script:
            return self.script.pop(0)
        return 200, self._search(fields) if utility == "esearch" else self._fetch(fields["id"].split(","))

    def _search(self, fields):
        query, start = fields["term"], int(fields.get("retstart", 0))
        if start >= pubmed.CAP:
            return "<eSearchResult><ERROR>retstart cannot be larger than 9998</ERROR></eSearchResult>"
        phrases = re.findall(r'"([^"]+)"', query) or [re.sub(r"\[\w+\]", "", query)]
        hits = [
            pmid
            for pmid, parts in self.citations.items()
            if any(phrase.lower() in " ".join(parts).lower() for phrase in phrases)
            and fields.get("mindate", "") <= _published(pmid) <= fields.get("maxdate", "9")
        ]
        page = hits[: pubmed.CAP][start : start + int(fields.get("retmax", 20))]
        unknown = "" if hits else f"<ErrorList><PhraseNotFound>{escape(query)}</PhraseNotFound></ErrorList>"
        return (
            f"<eSearchResult><Count>{len(hits)}</Count><IdList>{''.join(f'<Id>{pmid}</Id>' for pmid in page)}"
            f"</IdList><QueryTranslation>{escape(query)}[All Fields]</QueryTranslation>{unknown}</eSearchResult>"
        )

    def _fetch(self, pmids):
        records = (
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{escape(found[0])}"
            f"</ArticleTitle><Abstract><AbstractText>{escape(found[1])}</AbstractText></Abstract></Article>"
            "</MedlineCitation></PubmedArticle>"
            for pmid in pmids
            if (found := self.citations.get(pmid))
        )
        return f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"


def _published(pmid):
    return f"{date(2000, 1, 1) + timedelta(int(pmid) % 5000):%Y/%m/%d}"


@contextmanager
def serving(citations):
    """Run the server, and point every client at it, without the pauses."""
    eutils = Eutils(citations)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            fields = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            status, body = eutils.answer(self.path.strip("/").removesuffix(".fcgi"), fields)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, pytest.MonkeyPatch.context() as patch:
        eutils.url = f"http://127.0.0.1:{server.server_port}/"
        patch.setenv("WSD_DESK_EUTILS_URL", eutils.url)
        patch.setenv("no_proxy", "127.0.0.1")
        patch.delenv("NCBI_API_KEY", raising=False)
        patch.setattr("wsd_desk.files.http.PAUSES", (0, 0, 0))
        patch.setattr(pubmed, "INTERVALS", (0, 0))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield eutils
        finally:
            server.shutdown()
