"""Where the API takes several paths or names, a lone one is one item, not its characters."""

from pathlib import Path

import pytest

import wsd_desk as api
from tests import world
from wsd_desk.desk.pubmed import PubMedRequest, read_request


@pytest.fixture(params=[str, Path])
def lone(request, tmp_path, monkeypatch):
    """Makes a name with no slash or dot, so that its characters could never lead out of the test's folder."""
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("texts", "one.txt").write_text("Rats kept in the cold lost weight.")
    return request.param


def test_a_lone_path_is_read(desk, lone):
    api.import_files(desk, lone("texts"))
    desk.refresh()
    assert len(desk.lists.document_numbers()) == 1
    (suggestion,) = api.Suggester("mrd", desk=desk).files(lone("texts"))
    assert list(suggestion.rankings) == ["mrd"]
    vocabulary = desk.settings.vocabulary
    assert api.measure_ambiguity(lone("texts"), vocabulary) == api.measure_ambiguity(["texts"], vocabulary)


def test_a_lone_path_is_the_one_that_an_error_names(desk, lone):
    with pytest.raises(api.DeskError, match="absent"):
        api.merge(desk, lone("absent"))
    with pytest.raises(api.DeskError, match="absent"):
        api.build_background(lone("absent"), "new")


def test_paths_may_come_from_a_generator(desk, lone):
    assert len(list(api.Suggester("mrd", desk=desk).files(map(lone, ["texts"])))) == 1


def test_a_lone_name_is_one_name(desk, tmp_path):
    api.import_files(desk, [world.write_pubmed_xml(tmp_path / "a.xml", count=9)])
    api.set_columns(desk, "mrd")
    assert desk.settings.columns == ("mrd",)
    assert api.evaluate(desk, "jdi").methods == ["jdi", "mfs"]
    assert len(api.split(desk, "Bob", tmp_path / "parts")) == 1
    assert api.set_highlights(desk, ignored="cold").ignored == {"cold"}
    assert api.combine_vocabularies(desk.settings.vocabulary, "again").info.name == "again"


def test_a_record_takes_a_lone_name():
    assert api.Selection("DM", "Bob", "blind") == api.Selection(["DM"], ["Bob"], ["blind"])
    assert api.Selection("") == api.Selection()
    assert api.sampling.Plan("DM").terms == ("DM",)
    assert read_request("123") == PubMedRequest("123") == PubMedRequest(["123"])
