import json

import pytest

from tests import world
from tests.vocabulary.making import built, entry, path_of, two_releases
from wsd_desk.desk.backgrounds import build_background
from wsd_desk.desk.vocabularies import import_vocabulary, open_vocabulary


@pytest.fixture
def vocabulary(cli):
    return lambda *arguments: cli("vocabulary", *arguments)


def test_import_list_search_show_and_remove(vocabulary, tmp_path):
    folder = world.write_rrf(tmp_path / "rrf", gzipped=True)
    code, out, _ = vocabulary("import", folder, "--name", "tiny")
    assert code == 0 and "National Library of Medicine" in out
    assert "already a vocabulary" in vocabulary("import", folder, "--name", "tiny")[2]
    assert vocabulary("import", path_of("tiny"), "--name", "copy")[0] == 0
    assert vocabulary("combine", "tiny", "copy", "--name", "both")[0] == 0
    names = [row["name"] for row in json.loads(vocabulary("list", "--json")[1])]
    assert names == ["starter", "both", "copy", "tiny"]
    assert (
        vocabulary("search", "cold", "comon", "--vocabulary", "tiny")[1]
        .splitlines()[1]
        .startswith(world.COMMON_COLD)
    )
    assert f"Parents\t{world.DISEASE}" in vocabulary("show", world.COMMON_COLD, "--vocabulary", "copy")[1]
    assert vocabulary("remove", "tiny")[0] == 0
    assert "no vocabulary named “tiny”" in vocabulary("about", "tiny")[2]


@pytest.mark.parametrize("name", ["../outside", "a/b", "..", "starter", "", "/absolute"])
def test_a_name_is_never_a_path(vocabulary, name, tmp_path):
    assert vocabulary("import", world.write_rrf(tmp_path / "rrf"), "--name", name)[0] == 1
    assert vocabulary("remove", name)[0] == 1


def test_a_damaged_vocabulary_is_listed_as_such_and_can_be_removed(vocabulary):
    path_of("broken").write_text("not a vocabulary")
    assert "damaged" in vocabulary("list")[1]
    assert vocabulary("remove", "broken")[0] == 0


def test_a_copy_that_was_damaged_on_its_way_is_refused(vocabulary, tmp_path):
    data = bytearray(built(entry("X1", "Name")).path.read_bytes())
    data[40] ^= 1
    (tmp_path / "sent.vocabulary").write_bytes(data)
    assert "damaged" in vocabulary("import", tmp_path / "sent.vocabulary", "--name", "sent")[2]


def test_stats_highlights_and_move(vocabulary, cli, tmp_path):
    two_releases(tmp_path)
    corpus, project, terms = tmp_path / "gold.jsonl", tmp_path / "p.wsd", tmp_path / "terms.txt"
    mention = {"start": 0, "end": 5, "text": "Chill", "concepts": ["X2"]}
    corpus.write_text(json.dumps({"id": "1", "text": "Chill, chill and frost.", "mentions": [mention]}))
    cli("import", project, corpus, "--as-gold", "--vocabulary", "old")
    figures = json.loads(vocabulary("stats", project, "--json")[1])
    assert figures == json.loads(vocabulary("stats", corpus, "--vocabulary", "old", "--json")[1])
    assert figures["corpus"]["terms"][0] == {"term": "chill", "senses": 2, "mentions": 2}
    assert "3 of 3 mentions are ambiguous" in vocabulary("stats", project)[1]

    terms.write_bytes("\ufeffFrosts\r\n\r\nthaw\r\n".encode())
    assert "ignored\tfrost\tthaw" in vocabulary("highlights", project, "--ignored", f"@{terms}")[1]
    assert json.loads(vocabulary("highlights", project, "--ignored", "", "--json")[1])["ignored"] == []

    local = vocabulary("define", project, "Chill of fear", "--term", "Chills")[1].strip()
    assert (
        vocabulary("search", "fear", "--project", project)[1]
        .splitlines()[1]
        .startswith(f"{local}\tChill of fear")
    )

    assert "is now Sense X20" in vocabulary("move", project, "new")[1]
    assert json.loads(vocabulary("move", project, "new", "--apply", "--json")[1])["mentions"]["merged"] == 1
    assert json.loads(vocabulary("move", project, "new", "--json")[1])["changes"] == []


def test_choosing_a_vocabulary_names_its_background(vocabulary, cli, tmp_path):
    two_releases(tmp_path)
    build_background([world.write_pubmed_xml(tmp_path / "few.xml", 90)], "its own", vocabulary="new")
    (text := tmp_path / "a.txt").write_text("A chill.")
    project, advice = tmp_path / "p.wsd", "`import --background 'its own'`"
    assert advice in cli("import", project, text, "--vocabulary", "new")[2]
    assert advice not in cli("import", project, text, "--vocabulary", "new")[2]
    assert advice not in vocabulary("move", project, "old")[2]
    vocabulary("move", project, "old", "--apply")
    assert advice in vocabulary("move", project, "new", "--apply")[2]
    assert advice not in cli("import", project, text, "--vocabulary", "old", "--background", "starter")[2]


def test_defining_a_concept_for_a_term_is_one_undo(vocabulary, cli, tmp_path):
    (tmp_path / "a.txt").write_text("A cold room.")
    cli("import", project := tmp_path / "p.wsd", tmp_path / "a.txt")
    local = vocabulary("define", project, "Zzyzx chill", "--term", "cold")[1].strip()
    assert local in vocabulary("search", "zzyzx", "--project", project)[1]
    cli("undo", project)
    assert local not in vocabulary("search", "zzyzx", "--project", project)[1]


def test_the_real_vocabulary_keeps_its_counts_and_the_starters_highlights(data):
    info = import_vocabulary(data / "open-rrf", "open").info
    assert (info.concepts, info.defined >= 38_039) == (43_844, True)
    opened = open_vocabulary("open")
    assert {"C0009264", "C0009443"} <= set(opened.senses("cold"))
    assert all(len(opened.senses(term)) > 1 for term in ("lead", "MS", "culture"))
