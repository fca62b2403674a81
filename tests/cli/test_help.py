"""The commands read like one tool."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from tests import world
from tests.test_docs import commands
from wsd_desk.cli.app import build
from wsd_desk.cli.commands import COMMANDS
from wsd_desk.cli.help import examples, paragraphs
from wsd_desk.iterables import grouped

ALL = dict(commands())
MAIN = "open suggest annotate import fetch export evaluate merge agreement split check".split()  # noqa: SIM905


def test_the_top_help_gives_each_commands_whole_summary(cli):
    shown = " ".join(cli("--help")[1].split())
    for name, command in typer.main.get_command(build()).commands.items():
        assert f" {name} {paragraphs(command.help)[0]} " in shown


def test_a_summary_is_one_short_sentence():
    summaries = [paragraphs(command.help)[0] for command in ALL.values()]
    assert [each for each in summaries if len(each) > 75 or ". " in each] == []


def test_help_has_no_python_type(cli):
    for name in "evaluate", "mention decide", "background build", "vocabulary search":
        assert not re.search(r"<\w|list\[|[{}]|x>=|\.{4}", cli(*name.split(), "--help")[1]), name


def test_every_parameter_is_explained():
    assert [(name, p.name) for name, command in ALL.items() for p in command.params if not p.help] == []
    valued = ((n, p) for n, c in ALL.items() for p in c.params if not getattr(p, "is_flag", False))
    assert [(n, p.name) for n, p in valued if not (p.metavar or p.type_descriptor.choices)] == []


def test_an_option_takes_the_same_kind_of_value_everywhere():
    options = (p for command in ALL.values() for p in command.params if p.param_type_name == "option")
    kinds = grouped((p.opts[0], p.metavar) for p in options)
    assert {name: set(found) for name, found in kinds.items() if len(set(found)) > 1} == {}


def test_every_listing_takes_json():
    listings = (name for name, command in ALL.items() if command.help.startswith("List"))
    assert [name for name in listings if not any("--json" in p.opts for p in ALL[name].params)] == []


def test_the_main_commands_have_examples_that_parse():
    assert [name for name in MAIN if not examples(ALL[name].help)] == []
    for name, command in ALL.items():
        for line in examples(command.help):
            assert line.startswith(f"wsd-desk {name} ") or name in ("open", "vocabulary highlights"), line
            words = shlex.split(line)[
                {"open": 1, "vocabulary highlights": 2}.get(name, 1 + len(name.split())) :
            ]
            assert command.make_context(name, words).params


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("wsd-desk me", sorted(name for name in COMMANDS if name.startswith("me"))),
        ("wsd-desk mention de", ["decide"]),
        ("wsd-desk suggest a.txt --voc", ["--vocabulary"]),
        ("wsd-desk suggest a.txt --vocabulary w", ["world"]),
        ("wsd-desk suggest a.txt --methods mrd,fu", ["mrd,fused"]),
        ("wsd-desk mention list a.wsd --queue wa", ["waiting"]),
        ("wsd-desk export a.wsd out --format pu", ["pubtator"]),
    ],
)
def test_the_shell_completes(line, offered, cli, world_home, monkeypatch):
    monkeypatch.setenv("_WSD_DESK_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", str(len(line.split()) - 1))
    assert sorted(cli()[1].split()) == offered


@pytest.fixture
def project(cli, desk, tmp_path):
    Path(texts := tmp_path / "a.txt").write_text("The cold gave a cough. DM was treated with insulin.")
    cli("import", desk.path, texts)
    cli("term", "add", desk.path, "DM")
    return desk.path


@pytest.mark.parametrize(("typed", "text"), [("Cold", "cold"), ("COLDS", "cold"), ("dm", "DM")])
def test_a_term_is_found_however_it_is_typed(typed, text, cli, project):
    header, row = cli("mention", "list", project, "--term", typed)[1].splitlines()
    assert header.startswith("mention\tstate\t") and f"[{text}]" in row
    assert "has no term “clod”" in cli("mention", "list", project, "--term", "clod")[2]


@pytest.mark.parametrize("answer", [["1+2"], ["1", "2", "--composite"], [f"{world.COMMON_COLD}|2"]])
def test_a_composite_is_decided(answer, cli, project, desk):
    place = cli("mention", "list", project)[1].splitlines()[1].split("\t")[0]
    assert "whole answer" in cli("mention", "decide", project, place, "1+2", "1", "--curator", "a")[2]
    assert cli("mention", "decide", project, place, *answer, "--curator", "a")[0] == 0
    (gold,) = desk.gold()
    assert gold.decision.meaning == ("all", {world.COMMON_COLD, world.COLD_TEMPERATURE})
