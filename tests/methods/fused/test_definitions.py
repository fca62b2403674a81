"""Short forms that their text defines."""

from dataclasses import replace

import pytest

from tests import world
from tests.methods.made import mention
from wsd_desk.methods.fused import cache
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.method import Fused
from wsd_desk.records import Caveat, Concept

MS = world.TERMS["MS"]
NEAR = world.MITRAL_STENOSIS, world.VALVE, world.CALCIUM
UNNAMED = "Rheumatic mitral stiffening (MS) gave a murmur and an atrial gradient, treated by balloon."


@pytest.mark.parametrize("method", [Fused, Corpus])
def test_near_matches_of_a_long_form_cost_no_profile(knowledge, monkeypatch, method):
    monkeypatch.setattr(cache, "profile", lambda *_: pytest.fail("A profile was made."))
    mentions = [mention(f"Case {n} had tight mitral stenosis (TMS).", NEAR, "TMS") for n in range(3)]
    scorer = method(knowledge)
    scorer.prepare("TMS", mentions)
    assert [ranking.winner for ranking in scorer.score(mentions)] == [world.MITRAL_STENOSIS] * 3
    assert "defined here as “tight mitral stenosis”" in scorer.explain(mentions[0], NEAR[0]).summary
    assert "which is not its name" in scorer.explain(mentions[0], world.CALCIUM).summary


def test_the_context_decides_among_a_terms_senses_if_the_long_form_names_none(knowledge):
    own = mention(UNNAMED, MS, "MS")
    listed = replace(own, candidates=(*MS, world.CALCIUM), origin="imported")
    fused = Fused(knowledge)
    assert [output.by_definition for output in fused.outputs([own, listed])] == [False, False]
    assert [ranking.winner for ranking in fused.score([own, listed])] == [world.MITRAL_STENOSIS] * 2


def test_it_says_when_the_long_form_is_none_of_the_candidates(knowledge):
    asked = mention("Cows gave two kilograms of milk solids (MS).", (*MS, world.CALCIUM), "MS")
    assert Fused(knowledge).score([asked])[0].caveats == (Caveat.NONE_FITS,)


def test_a_projects_concept_is_matched_by_its_latest_name(knowledge):
    names = {"LOCAL:a": "Milk solids", "LOCAL:b": "Mean score"}
    fused = Fused(replace(knowledge, defined=lambda id_: Concept(id_, names[id_]) if id_ in names else None))
    asked = mention("Cows gave two kilograms of milk solids (MS).", (*MS, *names), "MS")
    assert fused.score([asked])[0].winner == "LOCAL:a"
    names.update({"LOCAL:a": "Mean score", "LOCAL:b": "Milk solids"})
    assert fused.score([asked])[0].winner == "LOCAL:b"


def test_an_unknown_candidate_wins_only_if_no_other_fits(knowledge):
    candidates, fused = ("LOCAL:absent", world.CALCIUM, world.MITRAL_STENOSIS), Fused(knowledge)
    texts = "Cows gave milk solids (MS).", "She had mitral stenosis (MS)."
    winners = [ranking.winner for ranking in fused.score([mention(text, candidates, "MS") for text in texts])]
    assert winners == ["LOCAL:absent", world.MITRAL_STENOSIS]
