"""Where the API takes several paths or names, a lone one is one item, not its characters."""

import inspect
from pathlib import Path

import numpy as np
import pytest

import wsd_desk as api
from tests import world
from tests.desk.helpers import add, first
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
        (lambda desk: api.Document("A cold.", None), "id must be a string or a whole number"),
        (lambda desk: api.Desk("gold.wsd"), r"Desk.open\(path\)"),
        (lambda desk: api.Ranker("gold.wsd"), "must be a project"),
        (lambda desk: api.Ranker(desk, "mrd"), "too many positional"),
        (lambda desk: api.Ranker(desk).rank("A cold."), "each item a Mention"),
        (lambda desk: api.Ranker(desk).rank([], ["mrd"]), "`spec` must be a string"),
        (lambda desk: api.Annotator(desk), "`vocabulary` must be a string"),
        (lambda desk: api.Annotator(desk=desk).mark(["A cold."]), "each item a Document"),
        (lambda desk: api.Annotator("starter", desk=desk), "uses the vocabulary “world”"),
        (lambda desk: api.Suggester(background="starter", desk=desk), "uses the background “world”"),
        (lambda desk: api.queues.upcoming("gold.wsd"), "must be a project"),
        (lambda desk: api.evaluate(desk, "mrd,ppr"), "names several methods"),
        (lambda desk: api.Choice(None, 3), "concepts are ids"),
        (lambda desk: desk.mentions(100), "must be a Document or a string"),
        (lambda desk: desk.mentions("100"), "by its id, use curating.document_at"),
        (lambda desk: desk.mention_state("100:4-8"), "must be a Mention"),
        (lambda desk: desk.decide("cold"), "must be a Choice"),
        (lambda desk: desk.decide([], "guessed"), "one of 'chosen', 'accepted'"),
    ],
)
def test_a_wrong_argument_is_told_what_was_expected(desk, call, said):
    with pytest.raises(api.DeskError, match=said):
        call(desk)


def test_a_generator_or_an_array_serves_as_a_list(desk):
    add(desk, [0])
    mentions = [first(desk)]
    ranked = api.Ranker(desk).rank(mentions, "mrd")
    assert api.Ranker(desk).rank(iter(mentions), "mrd") == ranked != []
    assert api.Ranker(desk).rank(np.array(mentions * 2), "mrd") == ranked * 2


def test_a_pmid_may_be_a_number():
    assert api.Document("A cold.", np.int64(123)).id == "123"


def test_every_function_has_annotations_that_can_be_checked():
    given = [getattr(api, name) for name in api.__all__]
    given += [getattr(m, name) for m in given if inspect.ismodule(m) for name in dir(m) if name[0] != "_"]
    for function in filter(inspect.isfunction, given):
        if function.__module__.startswith("wsd_desk"):
            with pytest.raises(api.DeskError, match=r"It takes|must be"):
                function(*range(30))
