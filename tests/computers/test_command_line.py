"""The command line as Windows passes it, and a program that has no terminal."""

import json
import os
import subprocess
import sys

import pytest

import wsd_desk as api
from tests.eutils import serving
from wsd_desk.phrases import DIRECTING, printable, undirected

OVERRIDE = "\u202e"


def test_wildcards_are_expanded_in_paths_and_nowhere_else(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("cold [1].txt", "cold [2].txt", "other.txt"):
        (tmp_path / name).write_text(f"A cold with cough, in {name}.")
    assert cli("import", "a.wsd", "cold [?].txt")[0] == 0
    with api.Desk.open("a.wsd") as desk:
        assert len(desk.lists.document_numbers()) == 2
    assert cli("check", "*.wsd") == cli("check", "a.wsd")
    assert "*.txt matches 3 files" in cli("check", "*.txt")[2]
    assert "*.xml" in cli("import", "a.wsd", "*.xml")[2]
    before = cli("vocabulary", "search", "oth*")
    (tmp_path / "other.txt").unlink()
    assert cli("vocabulary", "search", "oth*") == before


@pytest.mark.parametrize(
    ("words", "sent"),
    [
        (["list*.txt"], ["7,8"]),
        (["list1.txt", "list2.txt", "9"], ["7,8,9"]),
        (["list*"], ["list*"]),
        (["absent.nbib"], []),
        (["list1.txt", "absent*.ris"], []),
    ],
)
def test_fetch_reads_every_file_and_never_searches_for_its_name(cli, tmp_path, monkeypatch, words, sent):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list1.txt").write_text("PMID: 7")
    (tmp_path / "list2.txt").write_text("PMID: 8\nPMID: 7")
    with serving({pmid: (f"Title {pmid}.", "A cold room.") for pmid in "789"}) as eutils:
        err = cli("fetch", "a.wsd", *words)[2]
    assert [request.get("id") or request["term"] for request in eutils.requests] == sent
    assert (f"{words[-1]}: no such file" in err) == (not sent)


@pytest.mark.parametrize(
    ("before", "said"),
    [
        ("sys.modules['PySide6.QtCore'] = None", "The window "),
        ("os.environ['QT_QPA_PLATFORM'] = 'absent'", "The window "),
        ("sys.argv.append('absent.wsd')", "absent.wsd: there is no such project"),
        ("sys.argv += ['a.wsd', 'b.wsd']", "Usage:"),
    ],
)
def test_with_no_stderr_a_start_up_error_is_shown_in_a_box(tmp_path, before, said):
    script = f"""
import os, sys
from wsd_desk.cli.app import main
from wsd_desk.gui import windowed
def box(*given): print(given[-1], file=sys.__stdout__, flush=True)
windowed._system_box = box
if "absent.wsd" in {before!r}:
    from wsd_desk.gui.widgets import plain
    plain.warn = box
sys.stdout = sys.stderr = None
{before}
main()"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    ended = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert ended.returncode in (1, 2) and ended.stdout.startswith(said)


def test_only_the_controls_go_from_a_name():
    controls = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
    for name in ("דוד לוי", "علی\u200cرضا", "TNF-α"):
        assert undirected(f"{controls}{name}") == printable(f"{name}{controls}") == name


def test_no_control_reaches_a_terminal_and_json_keeps_it(cli, tmp_path):
    path, name = tmp_path / f"a{OVERRIDE}b.wsd", f"c{OVERRIDE}d.txt"
    (tmp_path / name).write_text("A cold with cough.")
    said = [cli("import", path, tmp_path / name), cli("check", path), cli("check", tmp_path / name)]
    assert [code for code, *_ in said] == [0, 0, 1] and "cd.txt" in said[2][2]
    assert not DIRECTING.search("".join(out + err for _, out, err in said))
    listed = cli("project", "imports", path, "--json")[1]
    assert OVERRIDE not in listed and name in json.loads(listed).values()


def test_the_files_that_the_desk_names_have_no_control(cli, tmp_path):
    (text := tmp_path / "a.txt").write_text("A cold with cough.")
    cli("import", project := tmp_path / f"a{OVERRIDE}b.wsd", text)
    assert cli("split", project, tmp_path / "parts", f"c{OVERRIDE}d")[0] == 0
    assert [path.name for path in (tmp_path / "parts").glob("*.wsd")] == ["ab-1-c%E2%80%AEd.wsd"]
