"""The `mention` commands follow the same rules as the window."""

import json

import pytest

from tests import world
from tests.desk.helpers import CHILL, ILLNESS, add, decide, first, labelled
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.splitting import split

B, C = ("--curator", "curator-b"), ("--curator", "curator-c")


@pytest.fixture
def mention(desk, cli):
    """Run a `mention` command that must succeed, on two documents of `desk`."""
    add(desk, range(2))

    def run(command, *arguments):
        code, out, message = cli("mention", command, desk.path, *arguments)
        assert code == 0, message
        desk.refresh()
        return out

    return run


@pytest.fixture
def listed(mention):
    return lambda *options: [json.loads(line) for line in mention("list", "--json", *options).splitlines()]


@pytest.fixture
def shared(desk, mention, tmp_path):
    split(desk, ["curator-b", "curator-c"], tmp_path / "parts", overlap=1, blind_share=0)


def test_a_sources_code_names_its_concept(desk, mention):
    code = desk.concept(world.COMMON_COLD).codes[0]
    mention("decide", "100:4-8", code, *B)
    assert code.startswith("MESH:") and desk.mention_state(first(desk)).gold.concepts == ILLNESS


def test_a_new_concept_becomes_a_sense_in_the_same_step(desk, mention, cli):
    before = first(desk, 1).candidates
    mention("decide", "100:4-8", "1", world.CALCIUM, "--composite", "--whole-document", *B)
    assert [(a.decision.outcome, a.decision.how) for a in desk.gold()] == [("all", "chosen"), ("all", "bulk")]
    assert first(desk, 1).candidates == (*before, world.CALCIUM)
    cli("undo", desk.path, *B)
    desk.refresh()
    assert (list(desk.gold()), first(desk, 1).candidates) == ([], before)


def test_the_listed_suggestion_is_recorded_and_a_blind_one_is_only_recorded(desk, mention, listed):
    suggested = {row["mention"]: row["suggested"] for row in listed()}
    mention("decide", "100:4-8", "none", *B)
    desk.configure(blind_share=1)
    assert {row["suggested"] for row in listed()} == {""}
    mention("decide", "100:31-38", "none", *B)
    assert all(suggested.values())
    assert [(a.decision.how, a.decision.suggested) for a in desk.gold()] == [
        ("chosen", suggested["100:4-8"]),
        ("blind", suggested["100:31-38"]),
    ]


def test_a_term_is_normalised_and_narrows_a_queue(desk, listed):
    decide(desk, "unsure")

    def places(*options):
        return [row["mention"] for row in listed("--term", "Colds", *options)]

    assert places() == ["100:4-8", "100:21-25", "101:4-8", "101:21-25"]
    assert places("--queue", "reading") == places()[1:]
    assert places("--queue", "unsure") == ["100:4-8"]


def test_a_waiting_mention_keeps_its_answers_from_those_who_have_yet_to_answer(shared, mention, listed):
    mention("decide", "100:4-8", world.COMMON_COLD, *B)
    for reader in ((), C):
        (row,) = listed("--queue", "waiting", *reader)
        assert (row["state"], row["awaited"], row["answers"]) == ("waiting", ["curator-c"], [])
        assert "Common Cold" not in mention("history", "100:4-8", *reader)
    assert listed("--queue", "waiting", *B)[0]["answers"] == ["curator-b: Common Cold"]
    mention("decide", "100:4-8", "none", *C)
    assert listed("--queue", "disputed")[0]["answers"] == [
        "curator-b: Common Cold",
        "curator-c: None of these",
    ]


def test_a_lead_adjudicates_a_span_and_a_removal(desk, shared, mention, listed):
    lead = "--curator", "curator-a", "--adjudicate"
    for place in ("100:4-8", "101:4-8"):
        for who in (B, C):
            mention("decide", place, *CHILL, *who)
    mention("resize", "100:4-8", "0-8", *B)
    mention("remove", "101:4-8", *B)
    rows = {row["mention"]: row["answers"] for row in listed("--queue", "disputed")}
    assert "curator-b on “The cold”: Cold Temperature" in rows["100:4-8"]
    assert "curator-b: Removed" in rows["101:4-8"]
    mention("resize", "100:4-8", "4-15", *lead)
    mention("remove", "101:4-8", *lead)
    assert listed("--queue", "disputed") == listed("--queue", "waiting") == []
    assert [(a.mention.text, a.decision.concepts) for a in desk.gold()] == [("cold spread", CHILL)]
    assert "Removed (adjudicated)" in mention("history", "101:4-8")


def test_undoing_an_import_counts_the_decisions_that_it_hides(desk, mention, cli):
    import_documents(desk, [labelled(5, ILLNESS)], "gold", as_gold=True)
    assert "hides 1 decision." in cli("undo", desk.path, "--curator", "curator-a")[1]
