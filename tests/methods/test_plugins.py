"""The example of docs/plugins.md, built into a wheel, installed and run."""

import json
import re
import sys
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest
from hatchling.build import build_wheel

from wsd_desk.methods import registry

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text("utf-8")
SOURCE, PROJECT = (re.search(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ("python", "toml"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    def forget():
        registry._plugins.cache_clear()
        registry._plugin_class.cache_clear()
        sys.modules.pop("nearby_words", None)

    def build(source):
        package = tmp_path / "nearby-words"
        package.mkdir()
        (package / "nearby_words.py").write_text(source, "utf-8")
        (package / "pyproject.toml").write_text(PROJECT, "utf-8")
        with chdir(package), zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
            wheel.extractall(tmp_path / "site")
        monkeypatch.syspath_prepend(tmp_path / "site")
        forget()

    yield build
    forget()


def evaluated(cli, desk, methods):
    code, out, _ = cli("evaluate", desk.path, "--methods", methods, "--json")
    assert code == 0
    return json.loads(out)["methods"]


def test_the_example_is_listed_and_evaluated_with_its_settings(install, cli, gold_desk):
    install(SOURCE)
    assert "nearby\tnone\tNearby words" in cli("methods")[1]
    figures = evaluated(cli, gold_desk, "nearby,nearby:reach=1")
    assert figures["nearby"]["accuracy"] > 0.75 > figures["nearby:reach=1"]["accuracy"]
    assert (
        "reach must be a whole number, at least 1"
        in cli("columns", gold_desk.path, "--methods", "nearby:reach=0")[2]
    )


def test_the_example_needs_neither_a_name_nor_an_explanation(install, knowledge, answers):
    install(SOURCE)
    mention = answers[0].mention
    evidence = registry.create("nearby", knowledge).explain(mention, mention.candidates[0])
    assert evidence.summary == "nearby does not explain its scores."


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (SOURCE.replace("return len(", "return 1 / 0 + len("), "failed: ZeroDivisionError"),
        ("import a_missing_library", "failed: ModuleNotFoundError"),
        ("Nearby = 3", "not a subclass of Method"),
    ],
    ids=["raises", "does not load", "is no method"],
)
def test_a_broken_one_says_so_and_disturbs_nothing(install, cli, gold_desk, source, reason):
    install(source)
    figures = evaluated(cli, gold_desk, "nearby,mrd")
    assert figures["nearby"]["coverage"] == 0
    assert reason in next(iter(figures["nearby"]["no_answer"]))
    assert figures["mrd"]["accuracy"] > 0.8
