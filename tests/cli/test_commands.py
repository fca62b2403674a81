"""The main job on the command line, as scripts outside the project call it."""

import json
import subprocess
import sys

import pytest

from tests import world
from wsd_desk.methods.registry import LABEL_FREE

WORLD = "--vocabulary", "world", "--background", "world"


@pytest.fixture
def abstract(tmp_path):
    path = tmp_path / "abstract.txt"
    path.write_text(
        "𝛽 A cold with cough and sneezing. The cold passed. A common cold is mild.", encoding="utf-8"
    )
    return path


def test_suggest_prints_the_agreed_json(cli, world_home, abstract):
    code, out, _ = cli("suggest", abstract, *WORLD, "--json")
    first, second = map(json.loads, out.splitlines())
    assert (code, first["start"], first["end"], first["text"], second["start"]) == (0, 4, 8, "cold", 38)
    assert {"id": world.COMMON_COLD, "name": "Common Cold"} in first["candidates"]
    assert set(first["scores"]) == set(LABEL_FREE)
    assert max(first["scores"]["fused"], key=first["scores"]["fused"].get) == world.COMMON_COLD


def test_suggest_prints_a_table_that_marks_the_winner(cli, world_home, abstract):
    lines = cli("suggest", abstract, *WORLD, "--methods", "mrd")[1].splitlines()
    assert "A [cold] with" in lines[0] and "*" in next(line for line in lines if "Common Cold (" in line)


def test_gold_goes_in_is_evaluated_and_comes_back_the_same(cli, world_home, tmp_path):
    one, two, out = (tmp_path / name for name in ("one.wsd", "two.wsd", "gold.jsonl"))
    assert "90 decisions" in cli("import", one, world.write_msh_wsd(tmp_path / "msh"), "--as-gold", *WORLD)[1]
    assert (
        cli("export", one, out, "--format", "jsonl")[0]
        == cli("import", two, out, "--as-gold", *WORLD)[0]
        == 0
    )
    results = [
        json.loads(cli("evaluate", path, "--methods", "mrd,naive-bayes", "--json")[1]) for path in (one, two)
    ]
    figures = [{name: method["accuracy"] for name, method in result["methods"].items()} for result in results]
    assert figures[0] == figures[1] and min(figures[0].values()) > 0.7 and results[1]["mentions"] == 90


@pytest.mark.parametrize(
    "content", [b"", b"<PubmedArticleSet><PubmedArticle>", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"]
)
def test_a_bad_file_gets_one_message_and_changes_nothing(cli, tmp_path, abstract, content):
    bad, project = tmp_path / "bad.xml", tmp_path / "project.wsd"
    bad.write_bytes(content)
    code, out, message = cli("import", project, abstract, bad)
    assert (code, out, message.count("\n")) == (1, "", 1) and "bad.xml" in message and not project.exists()
    cli("import", project, world.write_pubmed_xml(tmp_path / "good.xml", count=3))
    before = cli("project", "status", project)
    assert cli("import", project, abstract, bad, "--vocabulary", "starter")[0] == 1
    assert cli("project", "status", project) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["suggest", "missing.txt"], "missing.txt"),
        (["suggest", __file__, "--methods", "nothing"], "no method"),
        (["suggest", __file__, "--methods", "svm"], "learns from"),
        (["suggest", __file__, "--vocabulary", "absent"], "absent"),
        (["import", "no/such/folder.wsd", __file__], "folder.wsd"),
        (["check", "missing.wsd"], "no such project"),
        (["evalute", "x.wsd"], "No such command"),
    ],
)
def test_a_mistake_exits_with_its_cause(cli, arguments, cause):
    code, out, message = cli(*arguments)
    assert code and not out and cause in message and "Traceback" not in message


def test_curating_without_the_window(cli, world_home, tmp_path, abstract):
    project, who = tmp_path / "project.wsd", ("--curator", "curator-a")
    cli("import", project, abstract, *WORLD)
    place = json.loads(cli("mention", "list", project, "--json")[1].splitlines()[0])["mention"]
    document = place.rpartition(":")[0]

    def status():
        return json.loads(cli("project", "status", project, "--json")[1])

    cli("mention", "decide", project, place, world.COMMON_COLD, "--whole-document", *who)
    assert (status()["gold"], status()["open"]) == (2, 0)
    assert "Undone: decide" in cli("undo", project, *who)[1] and status()["gold"] == 0
    cli("redo", project, *who)
    cli("mention", "note", project, place, "clear from the cough", *who)
    assert "Common Cold (chosen)\tyes" in cli("mention", "history", project, place)[1]
    moved = cli("mention", "resize", project, place, "2-8", *who)[1].strip()
    cli("mention", "flag", project, moved)
    assert "[A cold]" in cli("mention", "list", project, "--queue", "flagged")[1]
    for arguments in (("add", project, f"{document}:2-3;4-8"), ("resize", project, moved, "2-3;4-8")):
        assert "Give one span" in cli("mention", *arguments)[2]
    added = cli("mention", "add", project, f"{document}:14-19")[1].strip()
    assert "neither a concept" in cli("mention", "decide", project, added, "7", *who)[2]
    cli("mention", "remove", project, added)
    cli("guideline", project, "Colds", "Illness only with symptoms.")
    assert cli("guideline", project)[1] == "term\tsense\tguideline\ncold\t\tIllness only with symptoms.\n"
    assert status()["mentions"] == 2
    cli("project", "remove", project, "--document", document)
    assert status()["documents"] == 0
    cli("undo", project)
    removed = cli(
        "project",
        "remove",
        project,
        "--import",
        json.loads(cli("project", "imports", project, "--json")[1])["id"],
    )
    assert "Kept 1 document in which curators have made 2 decisions" in removed[1]
    assert (status()["documents"], status()["gold"]) == (1, 2) and cli("check", project)[0] == 0


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "wsd_desk.records"}),
        (["suggest", __file__, "--methods", "fused"], {"scipy"}),
        (["suggest", __file__], set()),
    ],
)
def test_quick_commands_import_nothing_slow(arguments, unwanted):
    script = f"import sys; from wsd_desk.cli.app import run; run({arguments}); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    slow = {"sklearn", "gensim", "networkx", "polars", "matplotlib", "PySide6", "httpx", "dask", *unwanted}
    assert "wsd_desk.cli.app" in modules and not slow & set(modules)
