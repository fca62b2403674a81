"""The manual's commands and Python examples run, and its links and reference are complete."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from scripts import api_reference
from tests import world
from wsd_desk.cli.app import build

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SAMPLE = CHECKOUT / "docs" / "sample.csv"
HERE_FILE = re.compile(r"^cat > (\S+) <<END\n(.*?)^END$", re.MULTILINE | re.DOTALL)


def commands(group=None, path=()):
    group = group or typer.main.get_command(build())
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, tmp_path)
    Path("abstracts.txt").write_text("Rats kept in the cold lost weight. Cells were grown in culture.")
    world.write_pubmed_xml(Path("abstracts.xml"), count=90)
    world.write_rrf(Path("rrf"))
    assert cli("import", "gold.wsd", world.write_msh_wsd(Path("msh-wsd")), "--as-gold")[0] == 0
    names = {}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(block, names)
            continue
        for name, content in HERE_FILE.findall(block):
            Path(name).write_text(content, "utf-8")
        block = HERE_FILE.sub("", block)
        for words in filter(
            None, (shlex.split(line, comments=True) for line in block.replace("\\\n", "").splitlines())
        ):
            assert words[0] == "wsd-desk", f"{words}: other commands go in a console block"
            code, _, message = cli(*words[1:])
            assert code == 0, f"{words}: {message}"


def test_the_tutorial_shows_the_whole_sample():
    assert f"```csv\n{SAMPLE.read_text('utf-8')}```" in SAMPLE.with_name("first-gold-set.md").read_text(
        "utf-8"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [
        page.name for page in PAGES[1:] if f"({page.relative_to(CHECKOUT).as_posix()})" not in readme
    ] == []


def test_every_command_has_help_and_is_in_the_reference():
    reference = (CHECKOUT / "docs" / "reference.md").read_text("utf-8")
    assert [name for name, command in commands() if not command.help or f"`{name}" not in reference] == []


def test_the_api_reference_is_up_to_date():
    assert api_reference.PAGE.read_text("utf-8") == api_reference.reference(), (
        "python -m scripts.api_reference"
    )
