"""Where the API takes several paths or names, a lone one is one item, not its characters."""

import inspect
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


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (
            lambda desk: api.evaluate("gold.wsd"),
            r"`desk` must be a project from Desk.open\(path\), not 'gold.wsd'",
        ),
        (lambda desk: api.evaluate(desk, folds="5"), "`folds` must be a whole number, not '5'"),
        (
            lambda desk: api.evaluate(desk, fold=5),
            "unexpected keyword argument 'fold'. It takes: desk, methods",
        ),
        (lambda desk: api.export(desk), "missing a required argument"),
        (lambda desk: api.export(desk, "x.jsonl", overwrite="no"), "must be True or False"),
        (lambda desk: api.import_files(desk, [3]), "`paths` must be a Path, a string or a list"),
        (lambda desk: api.import_files(desk, "a", progress=True), "must be a function"),
        (lambda desk: api.Desk.open(None), "`path` must be a Path or a string, not None"),
        (lambda desk: api.Suggester([1]), "each item a string"),
        (lambda desk: api.Document(None), "must be a string"),
        (lambda desk: desk.decide("cold"), "must be a Choice"),
        (lambda desk: desk.decide([], "guessed"), "one of 'chosen', 'accepted'"),
    ],
)
def test_a_wrong_argument_is_told_what_was_expected(desk, call, said):
    with pytest.raises(api.DeskError, match=said):
        call(desk)


def test_every_function_has_annotations_that_can_be_checked():
    for name in api.__all__:
        if inspect.isfunction(function := getattr(api, name)):
            with pytest.raises(api.DeskError, match="It takes"):
                function(*range(30))
