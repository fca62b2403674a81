"""The package keeps its shape. import-linter holds the layers; these are the rules that it cannot."""

import re
from collections import Counter
from pathlib import Path

import grimp
import networkx

import wsd_desk

PACKAGE = Path(wsd_desk.__file__).parent
SOURCES = sorted(PACKAGE.rglob("*.py"))


def test_no_modules_import_each_other():
    graph = grimp.build_graph("wsd_desk", cache_dir=None)
    imports = networkx.DiGraph({m: graph.find_modules_directly_imported_by(m) for m in graph.modules})
    assert [group for group in networkx.strongly_connected_components(imports) if len(group) > 1] == []


def test_only_the_project_and_the_stores_hold_sql():
    holders = {path for path in SOURCES if re.search(r"SELECT |INSERT |DELETE FROM", path.read_text("utf-8"))}
    folders = {path.relative_to(PACKAGE).parts[0] for path in holders - {PACKAGE / "methods/fused/stored.py"}}
    assert folders == {"project", "background"}


def test_no_folder_is_crowded():
    assert max(Counter(path.parent for path in SOURCES).values()) <= 30


def test_a_public_class_name_is_defined_once():
    names = Counter(
        name for path in SOURCES for name in re.findall(r"(?m)^class ([A-Z]\w*)", path.read_text("utf-8"))
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_the_package_gives_the_whole_api():
    assert {"Desk", "Choice", "import_files", "evaluate", "export", "DeskError"} < set(wsd_desk.__all__)
    assert [name for name in wsd_desk.__all__ if not getattr(wsd_desk, name).__doc__] == []
