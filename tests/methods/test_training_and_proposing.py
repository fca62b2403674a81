"""A plug-in may train across terms and propose candidates, as the manual's second example does."""

import json

import pytest

from tests.desk.helpers import mention, texts
from tests.methods.made import labels_of
from tests.methods.plugins import kindred, plug_in
from tests.world import COLD_TEMPERATURE, COMMON_COLD, HYPOTHERMIA
from wsd_desk.desk import Ranker
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.mending.senses import hide_sense
from wsd_desk.methods import registry
from wsd_desk.methods.protocol import MAX_PROPOSED, Method
from wsd_desk.records import Caveat, Ranking

NEW = "Divers in the cold were numb and drowsy."


@pytest.fixture
def taught(desk, monkeypatch):
    """Gold gives `coldness` a concept that `cold` does not have. Gives an open mention of `cold`."""
    plug_in(monkeypatch, kindred=kindred())
    old, new = texts(desk, "Divers with coldness were numb and drowsy.", NEW)
    desk.decide(Choice(desk.add_mention(old, (12, 20)), HYPOTHERMIA))
    return desk.candidates.completed(mention(desk, new, "cold"))


def test_a_proposal_comes_last_and_only_in_its_own_methods_ranking(desk, taught):
    ranker = Ranker(desk)
    before = ranker.rank([taught], "mrd")
    (ranking,) = ranker.rank([taught], "kindred")
    assert (tuple(ranking.scores), ranking.winner) == ((*taught.candidates, HYPOTHERMIA), HYPOTHERMIA)
    assert Ranker(desk).rank([taught], "mrd") == ranker.rank([taught], "mrd") == before
    assert desk.candidates.completed(taught).candidates == (COMMON_COLD, COLD_TEMPERATURE)
    assert "cannot tell" not in ranker.explain(taught, HYPOTHERMIA, "kindred").summary
    assert "not among the candidates" in ranker.explain(taught, HYPOTHERMIA, "mrd").summary


def test_training_follows_the_gold_and_a_hidden_sense_stays_hidden(desk, taught):
    ranker = Ranker(desk)
    assert ranker.rank([taught], "kindred")[0].winner == HYPOTHERMIA
    desk.undo()
    assert HYPOTHERMIA not in ranker.rank([taught], "kindred")[0].scores
    desk.redo()
    assert HYPOTHERMIA in ranker.rank([taught], "kindred")[0].scores
    hide_sense(desk, None, HYPOTHERMIA)
    assert tuple(ranker.rank([taught], "kindred")[0].scores) == taught.candidates


def test_suggest_says_who_proposed_it(desk, taught, cli, tmp_path):
    (path := tmp_path / "new.txt").write_text(f"{NEW} More.")
    command = "suggest", path, "--project", desk.path, "--methods", "kindred,mrd"
    said = json.loads(cli(*command, "--json")[1])
    assert [each.get("proposed_by") for each in said["candidates"]] == [None, None, ["kindred"]]
    assert [len(scores) for scores in said["scores"].values()] == [3, 2]
    assert f"Hypothermia ({HYPOTHERMIA}, proposed by kindred)" in cli(*command)[1]


def test_annotate_uses_it_but_not_a_documents_own_gold(desk, taught, cli, tmp_path):
    own = {"id": "1", "text": "Divers with coldness were numb and drowsy."}
    lines = [
        {"id": "9", "text": NEW, "mentions": [{"start": 14, "end": 18, "text": "cold", "concepts": ["X"]}]},
        own | {"mentions": [{"start": 12, "end": 16, "text": "cold", "concepts": ["X"]}]},
    ]
    (path := tmp_path / "new.jsonl").write_text("\n".join(map(json.dumps, lines)))
    command = "annotate", path, "--keep-spans", "--out", tmp_path / "out.jsonl"
    assert cli(*command, "--project", desk.path, "--method", "kindred")[0] == 0
    new, old = (json.loads(line)["mentions"][0] for line in command[-1].read_text().splitlines())
    assert new["concepts"] == [HYPOTHERMIA] != old["concepts"]
    assert "Name one with --project" in cli(*command, "--overwrite", "--method", "kindred")[2]
    assert "gives no probabilities" in cli(*command, "--overwrite", "--method", "ppr")[2]


def test_a_labelled_mention_is_scored_without_its_documents_labels(monkeypatch, knowledge, answers):
    class Parrot(Method):
        trains = True

        def train(self, labels):
            calls.append(len(labels))
            self.seen = {label.mention.document for label in labels}

        def score(self, mentions):
            return [Ranking(dict.fromkeys(m.candidates, m.document in self.seen)) for m in mentions]

    calls = []
    plug_in(monkeypatch, parrot=Parrot)
    method = registry.create("parrot", knowledge)
    method.train(labels_of(answers))
    rankings = method.score([answer.mention for answer in answers])
    assert method.learns
    assert {score for ranking in rankings for score in ranking.scores.values()} == {0}
    assert len(calls) == 6
    assert min(calls) > len(answers) / 2


@pytest.mark.parametrize("proposals", [["C1"], [[3]], [[""]], [], None])
def test_malformed_proposals_fail_in_their_own_column(monkeypatch, knowledge, answers, proposals):
    plug_in(monkeypatch, odd=type("Odd", (kindred(),), {"propose": lambda *_: proposals}))
    method = registry.create("odd", knowledge)
    assert Caveat.FAILED in method.score([answers[0].mention])[0].caveats


def test_proposals_are_limited_and_never_repeat_a_candidate(monkeypatch, knowledge, answers):
    asked = answers[0].mention
    many = [*asked.candidates, *(f"X{n // 2}" for n in range(99))]
    plug_in(monkeypatch, many=type("Many", (kindred(),), {"propose": lambda *_: [many]}))
    method = registry.create("many", knowledge)
    assert [*method.score([asked])[0].scores] == [*asked.candidates, *(f"X{n}" for n in range(MAX_PROPOSED))]


def test_an_older_plug_in_may_use_the_same_names_for_its_own_ends(monkeypatch, desk, taught):
    class Old(Method):
        slow = trains = 3

        def train(self):
            raise AssertionError

        propose = train

        def score(self, mentions):
            return [Ranking({c: n for n, c in enumerate(m.candidates)}) for m in mentions]

    plug_in(monkeypatch, old=Old)
    assert Ranker(desk).rank([taught], "old")[0].winner == COLD_TEMPERATURE
