"""`disambiguate` and `annotate` take texts as a notebook has them."""

import json
import pickle
from pathlib import Path

import polars
import pytest

import wsd_desk as api
from tests import world

WORLD = {"vocabulary": "world", "background": "world"}
SNOW, COUGH = "Rats in the  cold\r\nwinter air shivered at low temperature.", "A cold with cough and virus."


def test_a_plain_string_needs_nothing_else():
    (mention,) = api.disambiguate("Rats kept in the cold shivered.")
    assert (mention.text, mention.name, mention.document) == ("cold", "Cold Temperature", 0)
    assert mention.concept == mention.candidates[0] and 0.5 < mention.score <= 1


@pytest.mark.parametrize("tag", [api.disambiguate, api.annotate])
def test_texts_are_known_by_position_or_key_and_are_not_altered(tag, world_home):
    def colds(texts):
        return [m for m in tag(texts, **WORLD) if m.text == "cold"]

    listed = colds([SNOW, "", COUGH, SNOW])
    assert [m.document for m in listed] == [0, 2, 3]
    assert SNOW[listed[0].start : listed[0].end] == "cold" and listed[1].concept == world.COMMON_COLD
    assert [m.document for m in colds({"a": SNOW, 7: COUGH})] == ["a", "7"]
    assert [m.document for m in colds(iter([api.Document(SNOW, "123")]))] == ["123"]
    assert [m.document for m in colds(polars.Series([COUGH]))] == [0]
    assert colds([]) == []


def test_it_answers_as_the_commands_do(cli, world_home, tmp_path):
    path, options = (
        world.write_pubmed_xml(tmp_path / "a.xml", count=6),
        ["--vocabulary", "world", "--background", "world"],
    )
    lines = map(json.loads, cli("suggest", path, "--methods", "learned", "--json", *options)[1].splitlines())
    best = [(x["document"], x["start"], max(s := x["scores"]["learned"], key=s.get)) for x in lines]
    assert best and [(m.document, m.start, m.concept) for m in api.disambiguate(path, **WORLD)] == best
    cli("annotate", path, "--out", tmp_path / "silver.jsonl", *options)
    written = map(json.loads, (tmp_path / "silver.jsonl").read_text().splitlines())
    marks = [(d["id"], m["start"], *m["concepts"], m["score"]) for d in written for m in d["mentions"]]
    assert marks and [(m.document, m.start, m.concept, m.score) for m in api.annotate(path, **WORLD)] == marks


def test_one_call_does_not_affect_the_next(world_home):
    alone = api.disambiguate(SNOW, **WORLD)
    api.disambiguate([f"{COUGH} Day {n}." for n in range(30)], **WORLD)
    assert api.disambiguate(SNOW, **WORLD) == alone


def test_a_project_lends_its_terms_and_gold_and_is_not_changed(desk):
    api.add_term(desk, "sniffles", [world.COMMON_COLD, world.COLD_TEMPERATURE])
    before = desk.path.read_bytes()
    for project in desk, desk.path, str(desk.path):
        assert [m.text for m in api.disambiguate("She had the sniffles.", project=project)] == ["sniffles"]
    assert desk.path.read_bytes() == before
    with pytest.raises(api.DeskError, match=r"Desk\.open"):
        api.annotate("A cold.", project=desk, vocabulary="starter")


def test_a_method_that_cannot_tell_gives_no_concept(desk):
    (mention,) = api.disambiguate("Cold.", method="knn", project=desk)
    assert (mention.concept, mention.name, mention.score) == (None, None, None) and mention.caveat


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        (None, "must be a string"),
        (b"cold", "must be a string"),
        (["cold", float("nan")], "Text 1 is nan. Expected a string"),
        ({"a": ["cold"]}, r"Text 'a' is \['cold'\]"),
        (polars.DataFrame({"cold": ["a"]}), "Pass one column"),
        ("cold \ud800", "surrogate pair at 5"),
        (__file__, "pass Path"),
        (Path("absent.txt"), "no such file"),
        pytest.param("a" * (17 << 20), "longer than the limit", id="long"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isalpha() else "",
)
def test_what_is_no_text_is_refused(texts, said):
    with pytest.raises(api.DeskError, match=said):
        api.disambiguate(texts)


def test_the_functions_can_go_to_another_process():
    assert pickle.loads(pickle.dumps(api.disambiguate)) is api.disambiguate
