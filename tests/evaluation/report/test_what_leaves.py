"""No file that an evaluation writes holds a restricted name or a curator's."""

import base64
import re

import pytest

from tests import world
from tests.evaluation.made import SECRET, restricted_project
from wsd_desk.desk.core.licence import pseudonym
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_text

CURATORS = "first-person", "second-person"


def written(folder):
    """All the text in a folder's files, by name, with the pictures in a report unpacked."""
    texts = {path.name: path.read_text("utf-8") for path in folder.rglob("*") if path.is_file()}
    pictures = re.findall(r"base64,([^\"]+)", texts.get("report.html", ""))
    return texts | {f"picture {n}": base64.b64decode(data).decode() for n, data in enumerate(pictures)}


def test_restricted_names_are_shown_but_never_written(cli, world_home, tmp_path):
    project, out = restricted_project(tmp_path), tmp_path / "out"
    files = "--report", out / "report.html", "--tables", out, "--plots", out
    code, shown, _ = cli("evaluate", project, "--methods", "mrd,knn", "--term", "cold", *files)
    assert code == 0 and SECRET in shown
    assert cli("paper", "jimeno-yepes-2010", project, "--csv", out)[0] == 0
    texts = written(out)
    assert len(texts) == 1 + 12 + 6 + 6 + 4
    assert [name for name, text in texts.items() if SECRET.lower() in text.lower()] == []
    assert all("coryza" in texts[name] for name in ("report.html", "confusions.csv", "confusion.svg"))
    assert "(withheld)" in texts["table-5.csv"] + texts["table-6.csv"]


@pytest.mark.parametrize("only", [(), ("--only", f"curator={CURATORS[0]}")])
def test_curators_are_named_on_screen_and_have_pseudonyms_in_files(cli, desk, tmp_path, only):
    for desk.curator in CURATORS:
        import_text(desk, f"A cold with a cough, number {len(desk.curator)}.")
        desk.refresh()
        desk.decide(Choice(desk.lists.term_mentions("cold", "open")[0], (world.COMMON_COLD,)))
    files = "--report", tmp_path / "out/report.html", "--tables", tmp_path / "out"
    assert CURATORS[0] in cli("evaluate", desk.path, "--methods", "mfs", "--slices", *only, *files)[1]
    texts = written(tmp_path / "out")
    assert [name for name, text in texts.items() if "-person" in text] == []
    assert pseudonym(desk, CURATORS[0]) in texts["report.html"]
