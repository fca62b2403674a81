"""Nothing goes out unasked, and neither a key nor a restricted source goes where it should not."""

import io
import json
import logging
import shutil

import pytest

from tests.desk.helpers import add, first
from tests.methods.llm.model import serving_a_model
from tests.methods.made import mention
from wsd_desk.desk import Desk, Ranker, llm, projects
from wsd_desk.desk.columns import set_columns
from wsd_desk.desk.evaluating import chosen_methods
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.project.entries import Slot
from wsd_desk.records import Concept, Definition, Name
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.about import About, ConceptEntry, Source
from wsd_desk.vocabulary.build.builder import build_from_entries

KEY = "made-up-key-0123456789"


def sent(site):
    return " ".join(request["messages"][0]["content"] for _, _, request in site.requests if request)


def test_without_an_address_it_says_so(desk, cli):
    add(desk, [0])
    assert Ranker(desk).rank([first(desk)], "llm")[0].reason == "no language model is set up"
    assert "nothing is sent" in cli("llm", "show")[1]
    assert "No language model is set up" in cli("llm", "try")[2]
    assert "there is no setting “address”" in cli("columns", desk.path, "--methods", "llm:address=x")[2]


def test_it_runs_only_where_it_is_named(model, gold_desk, cli, tmp_path):
    llm.show_column(gold_desk)
    (text := tmp_path / "a.txt").write_text("A cold with sneezing.")
    assert "llm" not in [*chosen_methods(gold_desk), *chosen_methods(gold_desk, ["all"])]
    add(gold_desk, [0])
    assert cli("suggest", text, "--project", gold_desk.path)[0] == 0
    assert split(gold_desk, ["curator-b"], tmp_path / "parts")
    assert 'Passage: "The [[cold]] spread.' in cli("llm", "question", gold_desk.path, "100:4-8")[1]
    assert model.requests == []
    said = json.loads(cli("suggest", text, "--vocabulary", "world", "--methods", "llm", "--json")[1])
    assert said["reasons"] == {"llm": "it says “The passage has cold, sneezing, with.”"}


def test_a_column_that_came_with_the_project_asks_only_once_it_is_chosen(model, desk, cli, tmp_path):
    add(desk, [0])
    llm.show_column(desk)
    shutil.copy(desk.path, theirs := tmp_path / "theirs.wsd")
    with Desk.open(theirs, "curator-a") as opened:
        ranker, asked = Ranker(opened, named=False), first(opened)
        set_columns(opened, ["llm", "mrd"])  # as the dialog does when another column is changed
        assert "not asked in this project" in ranker.rank([asked], "llm")[0].reason
        assert "not asked in this project" in ranker.explain(asked, asked.candidates[0], "llm").summary
        assert "not asked in this project" in cli("explain", theirs, "100:4-8")[1]
        assert (model.requests, llm.has_column(opened), llm.has_column(desk)) == ([], False, True)
        cli("columns", theirs, "--methods", "llm,mrd")
        assert ranker.rank([asked], "llm")[0].scores
        llm.turn_off()
        assert not llm.has_column(opened)


def test_no_project_can_make_it_the_suggestion(model, desk):
    with pytest.raises(DeskError, match="not the suggestion"):
        desk.configure(suggestion="llm")
    with desk.action("change") as writer:
        writer.set(Slot("setting", "suggestion"), "LLM:reach=50")
    with Desk.open(desk.path) as opened:
        assert opened.settings.suggestion == "learned"


def test_a_blind_mention_is_not_asked_about(model, desk):
    add(desk, [0])
    desk.configure(blind_share=1.0)
    ranker, asked = Ranker(desk), first(desk)
    assert not ranker.rank([asked], "llm")[0].scores
    assert "blind" in ranker.explain(asked, asked.candidates[0], "llm").summary
    assert model.requests == []


@pytest.fixture
def mixed(tmp_path):
    """Gives a function that asks about concepts whose restricted words all start with `secret`."""
    concepts = [
        Concept(
            "C1",
            "secret name",
            (Name("secret name", "SHUT"), Name("open name", "OPEN")),
            (Definition("secret meaning", "SHUT"), Definition("open meaning", "OPEN")),
        ),
        Concept("C2", "secret only", (Name("secret only", "SHUT"),), (Definition("secret too", "SHUT"),)),
    ]
    about = About("mixed", sources=(Source("OPEN", restriction=0), Source("SHUT", restriction=3)), umls=True)
    build_from_entries(map(ConceptEntry, concepts), tmp_path / "mixed.vocabulary", about)
    method = registry.create("llm", Knowledge(Vocabulary(tmp_path / "mixed.vocabulary"), None))
    return lambda *ids: method.score([mention("A cold.", ids)])[0]


def test_restricted_sources_stay_unless_the_user_says_that_the_model_is_here(model, mixed):
    assert mixed("C1", "C2").reason == "1 candidate went without a name"
    assert "may be sent" in mixed("C2").reason
    assert "open name - open meaning" in sent(model) and "secret" not in sent(model)
    llm.set_up(llm.ModelServer(model.url, "tiny", send_restricted=True))
    assert mixed("C1", "C2").reason == ""
    assert "secret meaning" in sent(model)


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("https://models.example/v1", "tiny"),
        ("http://localhost.example/v1", "tiny"),
        ("http://127.0.0.1.example/v1", "tiny"),
        ("http://localhost:11434", "big:120b-cloud"),
    ],
)
def test_that_cannot_be_said_of_another_machine(address, name):
    with pytest.raises(DeskError, match="only to a model that runs on this computer"):
        llm.ModelServer(address, name, send_restricted=True)


@pytest.mark.parametrize(
    "address",
    ["", "localhost:11434", "ftp://a.example", f"https://me:{KEY}@a.example", f"https://a.example/?key={KEY}",
     "http://a.example:port", "http://[::1", "http://localhost\\.example", None],
)  # fmt: skip
def test_a_bad_address_is_refused_without_being_quoted(address):
    with pytest.raises(DeskError, match="address") as refused:
        llm.ModelServer(address)
    assert KEY not in str(refused.value)


@pytest.mark.parametrize("typed", [" HTTP://LocalHost:1", "http://localhost:1/v1/chat/completions/"])
def test_an_address_has_one_spelling(typed):
    assert llm.ModelServer(typed).address == "http://localhost:1/v1"


def test_neither_a_redirect_nor_a_proxy_takes_a_question_elsewhere(model, mixed, monkeypatch):
    with serving_a_model(monkeypatch) as other:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        model.always = 307, b"", {"Location": f"{other.url}/chat/completions"}
        assert "redirects are not followed" in mixed("C1", "C2").reason
        assert (len(model.requests), other.requests) == (1, [])


def test_the_key_is_in_the_keyring_and_the_header_alone(site, secrets, desk, cli, home, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    add(desk, [0, 1])
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{KEY}\n"))
    said = [cli("llm", "set", site.url, "--ask-key"), cli("llm", "show", "--json")]
    assert "llm will ask tiny" in said[0][1] and "this goes to http://127.0.0.1" in said[0][1]
    site.replies = [
        (401, {"error": {"message": f"Wrong key {KEY[:12]}***"}}, {"X-Echo": KEY}),
        (400, {"error": {"message": f"Odd key {KEY}"}}),
        json.dumps({"choice": 1, "reason": f"Your key is {KEY}"}).replace("made", "\\u006dade"),
    ]
    said += [cli("llm", "try"), cli("llm", "try"), cli("explain", desk.path, "100:4-8", "--methods", "llm")]
    assert "check the API key" in said[2][2] and "Odd key [key]" in said[3][2] and "is [key]" in said[4][1]
    assert {headers["Authorization"] for _, headers, _ in site.requests} == {f"Bearer {KEY}"}
    files = [path.read_bytes() for path in [desk.path, *home.rglob("*")] if path.is_file()]
    assert KEY[:12] not in f"{said} {caplog.text}" and not any(KEY.encode() in each for each in files)
    assert list(secrets.values()) == [KEY]
    assert cli("llm", "off")[0] == 0
    assert (secrets, llm.current(), llm.kept_answers()) == ({}, None, 0)


def test_a_key_stays_with_its_address(site, secrets, monkeypatch):
    llm.set_up(llm.ModelServer(site.url, "tiny"), KEY)
    assert llm.set_up(llm.ModelServer(site.url, "other")).key() == KEY
    with serving_a_model(monkeypatch) as other:
        llm.try_out(llm.ModelServer(other.url))
        llm.set_up(llm.ModelServer(other.url))
        assert {headers["Authorization"] for _, headers, _ in other.requests} == {None}
    assert secrets == {}


def test_a_key_that_cannot_be_kept_or_sent_safely_is_refused(site, monkeypatch):
    for address, key, problem in [
        (site.url, KEY, "no system keyring that works"),
        (site.url, "two\nlines", "odd character"),
        ("http://models.example", KEY, "not sent unencrypted"),
    ]:
        with pytest.raises(DeskError, match=problem):
            llm.set_up(llm.ModelServer(address, "tiny"), key)
    assert llm.current() is None
    monkeypatch.setenv(llm.KEY_VARIABLE, KEY)
    assert llm.try_out(llm.ModelServer(site.url, "tiny")).model == "tiny"
    assert site.requests[-1][1]["Authorization"] == f"Bearer {KEY}"


def test_purging_a_document_deletes_the_reasons_that_may_quote_it(model, desk):
    add(desk, [0])
    Ranker(desk).rank([first(desk)], "llm")
    assert llm.kept_answers() == 1
    projects.purge(desk, projects.plan_purge(desk, ["100"]))
    assert llm.kept_answers() == 0


def test_of_several_models_one_must_be_named(site, cli, home):
    site.models = ["b", "a"]
    assert "has: a, b." in cli("llm", "set", site.url)[2]
    (home / "llm.json").write_text("[")
    assert "is damaged" in cli("llm", "show")[2]
    assert cli("llm", "set", site.url, "--model", "a")[0] == 0
    assert cli("llm", "models")[1].split() == ["model", "a", "b"]
    assert "a chose Common cold in" in cli("llm", "try")[1]
