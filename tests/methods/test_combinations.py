from collections import Counter

import pytest

from tests.methods.made import mention
from wsd_desk.methods import registry
from wsd_desk.records import Ranking

ASKED = mention("a cold", "abc")


@pytest.fixture
def members(knowledge, monkeypatch):
    """Sets what each member says of every mention; those not named cannot tell."""

    def say(**scores):
        for name in ("mrd", "ppr", "aec", "jdi"):
            ranking = (
                Ranking(dict(zip("abc", scores[name], strict=True))) if name in scores else Ranking({}, "why")
            )
            monkeypatch.setattr(registry.get(name, knowledge), "score", lambda ms, r=ranking: [r] * len(ms))

    return say


def test_linear_is_the_weighted_mean_of_those_that_answer(knowledge, members):
    members(mrd=(0.3, 0, 0), aec=(0.6, 0.3, 0.1), jdi=(0, 0.6, 0.2))
    (ranking,) = registry.create("linear", knowledge).score([ASKED])
    assert ranking.scores == pytest.approx({"a": 0.9 / 4, "b": 1.5 / 4, "c": 0.5 / 4})
    assert ranking.reason == "without ppr"
    assert registry.create("linear:jdi=0.1", knowledge).score([ASKED])[0].winner == "a"


def test_a_member_that_ties_splits_its_vote(knowledge, members):
    members(mrd=(1, 0, 0), ppr=(0.9, 0.1, 0), aec=(0, 1, 0), jdi=(0, 1, 1))
    assert registry.create("vote", knowledge).score([ASKED]) == [Ranking({"a": 0.5, "b": 0.375, "c": 0.125})]


def test_a_tied_vote_is_settled_by_a_fair_seeded_draw_that_is_owned_up_to(knowledge, members):
    members(mrd=(1, 0, 0), ppr=(0, 1, 0))
    mentions = [mention(f"cold {n}", "abc") for n in range(400)]
    first, again, other = (
        registry.create(s, knowledge).score(mentions) for s in ("vote", "vote", "vote:seed=1")
    )
    winners = Counter(ranking.winner for ranking in first)
    assert winners.keys() == {"a", "b"} and 160 < winners["a"] < 240
    assert first == again != other
    assert first[0].reason.startswith("a tie, settled by a draw")


@pytest.mark.parametrize("name", ["vote", "linear"])
def test_with_no_member_it_cannot_tell(knowledge, members, name):
    members()
    method = registry.create(name, knowledge)
    assert method.score([ASKED]) == [Ranking.cannot_tell("no member can tell")]
    assert [clue.detail for clue in method.explain(ASKED, "a").sections[0].clues] == ["why"] * 4


def test_members_are_scored_once_for_all_combinations(knowledge, answers, monkeypatch):
    mrd, seen = registry.get("mrd", knowledge).inner, []
    score = mrd.score
    monkeypatch.setattr(mrd, "score", lambda mentions: seen.extend(mentions) or score(mentions))
    for name in ("vote", "mrd", "linear"):
        registry.get(name, knowledge).score([answer.mention for answer in answers])
    assert len(seen) == len(answers)
