"""E-utilities, against a server on the loopback address."""

import subprocess
import sys
from itertools import pairwise

import pytest

from tests.eutils import serving
from wsd_desk import pubmed
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_text
from wsd_desk.desk.pubmed import PubMedRequest, connect, fetch, names_citations, parse_request, remember_email
from wsd_desk.errors import DeskError
from wsd_desk.pubmed import PubMed

KEY = "0123456789abcdef"


@pytest.fixture
def server():
    with serving({str(n): (f"Title {n}.", "A cold room.") for n in range(1, 451)}) as eutils:
        yield eutils


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PMID: 12, 13;14\n12", PubMedRequest(["12", "13", "14"], [])),
        (
            "https://pubmed.ncbi.nlm.nih.gov/12/#x www.ncbi.nlm.nih.gov/pubmed/13,14",
            PubMedRequest(["12", "13", "14"], []),
        ),
        (
            "pubmed.ncbi.nlm.nih.gov/?term=a+b%5Bti%5D&filter=years.2020-2021",
            PubMedRequest([], ["(a b[ti]) AND 2020:2021[dp]"]),
        ),
        ("pubmed.gov/?term=(a)+b[ti]", PubMedRequest(queries=["(a) b[ti]"])),
        ("12[uid]", PubMedRequest(queries=["12[uid]"])),
        ("covid 19", PubMedRequest(queries=["covid 19"])),
    ],
)
def test_what_a_user_types(text, expected):
    assert parse_request(text) == expected


@pytest.mark.parametrize(
    "text",
    ["", "https://example.invalid/12", "https://pubmed.gov[", "pubmed.ncbi.nlm.nih.gov/?term=a&filter=odd"],
)
def test_what_cannot_be_understood(text):
    with pytest.raises(DeskError):
        parse_request(text)


def test_only_pmids_and_links_name_citations():
    texts = ["12, 13", "12 https://pubmed.ncbi.nlm.nih.gov/14/", "https://doi.invalid/1", "12 rats", " "]
    assert list(map(names_citations, texts)) == [True, True, True, False, False]


def test_the_http_libraries_load_only_with_a_request():
    code = "import sys, wsd_desk.desk.pubmed, wsd_desk.desk.fetching; print({'httpx', 'tenacity'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_phrase_cannot_become_an_operator():
    assert pubmed.phrase('a" OR b*[au]') == '"a OR b au"[tiab]'


def test_a_search_pages_and_goes_past_the_cap_by_date(server, monkeypatch):
    monkeypatch.setattr(pubmed, "PAGE", 40)
    monkeypatch.setattr(pubmed, "CAP", 99)
    hits = connect().search("cold", 99)
    assert (hits.count, hits.pmids) == (450, [str(n) for n in range(1, 100)])
    assert sorted(connect().search("cold", 1000).pmids) == sorted(server.citations)


def test_requests_keep_their_distance_and_say_who_asks(server, monkeypatch):
    monkeypatch.setattr(pubmed, "INTERVALS", (0.37, 0.11))
    pauses = []
    monkeypatch.setattr(pubmed.time, "monotonic", lambda: sum(pauses) + 1e9)
    monkeypatch.setattr(pubmed.time, "sleep", pauses.append)
    monkeypatch.setattr(PubMed, "_last_request", 0.0)
    assert len(list(connect(email="a@example.invalid").fetch(server.citations))) == 450
    gaps = [later["at"] - earlier["at"] for earlier, later in pairwise(server.requests)]
    assert gaps == pytest.approx([0.37, 0.37])
    assert {(r["tool"], r["email"]) for r in server.requests} == {("wsd-desk", "a@example.invalid")}


def test_every_request_carries_the_remembered_email_unless_another_is_set(server, monkeypatch):
    monkeypatch.delenv("NCBI_EMAIL", raising=False)
    remember_email("kept@example.invalid")
    connect().search("cold", 1)
    connect(email="").search("cold", 1)
    monkeypatch.setenv("NCBI_EMAIL", "set@example.invalid")
    connect().search("cold", 1)
    assert [r.get("email") for r in server.requests] == ["kept@example.invalid", None, "set@example.invalid"]


def test_passing_failures_are_retried(server):
    server.script += [
        (429, "{}"),
        (200, "<eSearchResult><ERROR>Search Backend failed</ERROR>"),
        (200, "<eSearch"),
    ]
    assert connect().search("cold", 1).pmids == ["1"]


RELAYED = "Error: CEFetchPApplication::proxy_stream(): <html><title>502 Bad Gateway</title></html>"


@pytest.mark.parametrize("body", [RELAYED, f"<eFetchResult><ERROR>{RELAYED}</ERROR></eFetchResult>"])
def test_a_failure_that_efetch_relays_inside_a_400_is_retried(server, body):
    server.script.append((400, body))
    assert [found.document.id for found in connect().fetch(["1"])] == ["1"]
    server.script += [(400, body)] * 4
    with pytest.raises(DeskError, match=r"/: the server failed \(502 Bad Gateway\), in 4 attempts"):
        list(connect().fetch(["1"]))


@pytest.mark.parametrize(
    "form",
    [
        "{}\n{}",
        "{},{}",
        "{}{}",
        "- <{}>\n- <{}>.",
        "PMID: 1; {1}",
        "PMID: 1. ({1})",
        "7. {}\n8) {}#abstract",
        '[A title, 2020]({}), "{}"',
        "https://pubmed-ncbi-nlm-nih-gov.library.example.org/1/ www.ncbi.nlm.nih.gov/m/pubmed/2/",
        "http://www.ncbi.nlm.nih.gov/entrez/query.fcgi?db=PubMed&list_uids=1 europepmc.org/article/MED/2",
    ],
)
def test_pasted_links_name_citations(form):
    text = form.format("https://pubmed.ncbi.nlm.nih.gov/1/", "https://pubmed.ncbi.nlm.nih.gov/2/")
    assert (names_citations(text), parse_request(text).pmids) == (True, ("1", "2"))


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        (
            [(200, "<eSearchResult><ERROR>Invalid query</ERROR></eSearchResult>")],
            "refused the request: Invalid query",
        ),
        ([(400, f'{{"error":"API key invalid {KEY}","api-key":"{KEY}"}}')], "API key invalid"),
        (
            [(429, f'{{"error":"API rate limit exceeded","api-key":"{KEY}"}}')] * 4,
            "429 Too Many Requests, in 4 attempts",
        ),
        ([(200, "<other/>")], "not from PubMed"),
        ([(200, "<!DOCTYPE html>Log in<br>")], "is a web page"),
        ([(302, "")], "login page"),
    ],
)
def test_errors_are_plain_and_never_show_the_key(server, replies, message):
    server.script += replies
    with pytest.raises(DeskError, match=message) as raised:
        connect(api_key=KEY).search("cold", 1)
    assert KEY not in str(raised.value)


def test_real_replies(server, data):
    replies = [
        "esearch-hits.xml",
        "esearch-empty-phrase-not-found.xml",
        "efetch-empty.xml",
        "epost-error.xml",
    ]
    server.script += [(200, (data / "formats/eutils" / name).read_text()) for name in replies]
    hits = connect().search("x", 20)
    assert (hits.count, len(hits.pmids)) == (63, 20)
    assert connect().search("x", 20).warnings[0] == "PubMed does not know abcXYZ"
    assert list(connect().fetch(["1"])) == []
    with pytest.raises(DeskError, match="Empty ID list"):
        connect().search("x", 20)


def test_a_failure_half_way_imports_nothing(server, desk):
    answer = server.answer
    server.answer = lambda *request: (500, "") if server.requests else answer(*request)
    with pytest.raises(DeskError, match="500"):
        fetch(desk, PubMedRequest(list(server.citations)))
    desk.refresh()
    assert desk.lists.documents() == []


def test_abstracts_replace_bare_titles_unless_somebody_worked_on_them(server, desk):
    import_text(desk, "PMID,Title\n1,Title 1\n2,Title 2\n")
    desk.refresh()
    desk.add_mention(desk.document_state(desk.lists.documents()[1].hash).document, (0, 5))
    assert fetch(desk, "1 2").titles_replaced == 1
    desk.refresh()
    assert [row.id for row in desk.lists.documents()] == ["2", "1", "2"]


def test_one_undo_takes_back_a_fetch_and_its_removal_of_titles(server, desk):
    def texts():
        desk.refresh()
        return [desk.document_state(row.hash).document.text for row in desk.lists.documents()]

    import_text(desk, "PMID,Title\n1,Title 1\n")
    before = texts()
    fetch(desk, "1")
    assert texts() == ["Title 1. A cold room."]
    desk.undo()
    assert texts() == before


def test_the_command_names_what_did_not_come_back(server, cli, world_home, tmp_path):
    project, listed = tmp_path / "new.wsd", tmp_path / "search.csv"
    code, _, error = cli("fetch", project, "warm", "--vocabulary", "world")
    assert (code, project.exists(), "PubMed does not know warm" in error) == (1, False, True)
    listed.write_text("PMID,Title\n7,Title 7\n9001,Gone\n")
    assert "did not come back (1): 9001" in cli("fetch", project, listed, "--vocabulary", "world")[1]
    assert "Took 3 of 450 hits for cold[All Fields]" in cli("fetch", project, "cold", "--limit", 3)[1]
    with Desk.open(project) as desk:
        assert [row.id for row in desk.lists.documents()] == ["7", "1", "2", "3"]
