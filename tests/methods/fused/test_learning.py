"""`corpus`, `learned` and the audit."""

import json
import random

import numpy as np
import pytest

from tests import world
from tests.methods.made import labels_of, mention, taught
from wsd_desk.desk.audit import audit
from wsd_desk.desk.desk import Choice
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.learned import term_model
from wsd_desk.methods.fused.learned.method import Learned
from wsd_desk.methods.fused.learned.ridge import LabelRidge
from wsd_desk.methods.fused.mention_vectors import MentionVector, MentionVectors
from wsd_desk.methods.fused.method import Fused
from wsd_desk.records import Caveat, Label, Mention, Ranking

MS = world.TERMS["MS"]
LOCAL = "LOCAL:a", "LOCAL:b"
COWS = "Dairy cows on pasture gave %d kg of milk solids (MS) a day."


def made(concept, count, candidates=MS, seed=0, more=""):
    rng = random.Random(f"{concept} {seed}")
    texts = (
        f"{world.sentence(concept, rng, 'MS')} {world.sentence(concept, rng)}{more}" for _ in range(count)
    )
    return [mention(text, candidates, "MS") for text in texts]


def labelled(mentions, concept):
    return [Label(one, (concept,)) for one in mentions]


def probabilities(method, mentions, concept):
    return [ranking.scores[concept] for ranking in method.score(mentions)]


def test_with_nothing_more_to_go_on_each_is_the_one_before(knowledge):
    mentions = made(MS[0], 9) + made(MS[1], 9)
    corpus, learned = Corpus(knowledge), Learned(knowledge)
    assert corpus.score(mentions) == Fused(knowledge).score(mentions)
    for method in corpus, learned:
        method.prepare("MS", mentions)
    learned.fit("MS", [])
    assert [r.winner for r in learned.score(mentions)] == [r.winner for r in corpus.score(mentions)]


@pytest.mark.parametrize("common", MS)
def test_corpus_leans_to_the_common_sense_and_keeps_the_rare_one(knowledge, common):
    (rare,) = set(MS) - {common}
    corpus, vague = Corpus(knowledge), mention("The study of MS was compared with data.", MS, "MS")
    corpus.prepare("MS", [*made(common, 60), *made(rare, 4), vague])
    assert probabilities(corpus, [vague], common) > probabilities(Fused(knowledge), [vague], common)
    assert {ranking.winner for ranking in corpus.score(made(rare, 4) + made(rare, 4, seed=1))} == {rare}
    assert any("documents seem" in clue.label for clue in corpus.clues(vague, common))


def test_corpus_learns_words_that_the_background_never_saw(knowledge):
    words = " Zorbex quillon vantrex.", " Plimsor dravik umbrix."
    corpus = Corpus(knowledge)
    corpus.prepare(
        "MS", [m for concept, more in zip(MS, words, strict=True) for m in made(concept, 30, more=more)]
    )
    assert [corpus.score([mention(f"MS.{more}", MS, "MS")])[0].winner for more in words] == list(MS)


def test_one_decision_moves_like_mentions_and_is_named_in_the_evidence(knowledge):
    first, second = (mention(f"Zorbex quillon vantrex in MS, {n}.", MS, "MS") for n in ("here", "there"))
    learned = Learned(knowledge)
    for concept in MS:
        learned.fit("MS", [Label(first, (concept,))])
        assert probabilities(learned, [second], concept) > probabilities(Fused(knowledge), [second], concept)
        clues = learned.explain(second, concept).sections[0].clues
        assert "it is like 1 mention confirmed as this sense" in [clue.label for clue in clues]


def test_an_abbreviation_keeps_its_sense_in_a_document(knowledge):
    first = mention("MS was measured, and MS was compared.", MS, "MS")
    second, learned = Mention(first.document, ((21, 23),), "MS", MS), Learned(knowledge)
    for concept in MS:
        learned.fit("MS", [Label(first, (concept,))])
        assert probabilities(learned, [second], concept)[0] > 0.9


def test_it_learns_senses_that_the_vocabulary_lacks(knowledge):
    labels = [x for real, local in zip(MS, LOCAL, strict=True) for x in labelled(made(real, 6, LOCAL), local)]
    asked = [made(real, 1, LOCAL, seed=1)[0] for real in MS]
    assert [ranking.winner for ranking in taught(Learned(knowledge), labels).score(asked)] == list(LOCAL)


@pytest.mark.parametrize("limit", [600, 25])
def test_decisions_and_undos_give_what_a_fresh_fit_gives(knowledge, monkeypatch, limit):
    monkeypatch.setattr(term_model, "MAX_USED", limit)
    labels = labelled(made(MS[0], 20), MS[0]) + labelled(made(MS[1], 20), MS[1])
    asked, learned, rng = made(MS[0], 3, seed=1), Learned(knowledge), random.Random(0)
    for size in 1, 5, 40, 39, 12, 40:
        known, fresh = rng.sample(labels, size), Learned(knowledge)
        learned.fit("MS", known)
        fresh.fit("MS", known[::-1])
        assert probabilities(learned, asked, MS[1]) == pytest.approx(
            probabilities(fresh, asked, MS[1]), rel=1e-3
        )
    assert {ranking.winner for ranking in learned.score(asked)} == {MS[0]}


def test_leaving_out_in_closed_form_equals_refitting():
    rng = np.random.default_rng(0)
    points, truth, logits = (
        rng.random((8, 5)),
        np.eye(2)[rng.integers(2, size=8)],
        rng.random((8, 2)),
    )
    similarity = points @ points.T
    whole = LabelRidge(truth, logits, similarity, np.arange(8), np.ones(8))
    refitted = LabelRidge(truth[2:], logits[2:], similarity[2:, 2:], np.arange(6), np.ones(6))
    restricted = whole.restricted(np.arange(8) > 1)
    assert restricted.duals == pytest.approx(np.vstack([np.zeros((2, 4)), refitted.duals]))
    for name, value in refitted.statistics.items():
        assert restricted.statistics[name] == pytest.approx(value)


def test_the_margin_is_the_lead_of_the_best():
    rankings = Ranking({"a": 0.2, "b": 0.5, "c": 0.3}), Ranking({"a": 1.0}), Ranking.cannot_tell("why")
    assert [ranking.margin for ranking in rankings] == pytest.approx([0.2, 1, 0])


def test_the_audit_puts_a_planted_error_first(gold_desk, cli):
    label = labels_of(gold_desk.gold("MS"))[0]
    (wrong,) = set(MS) - set(label.concepts)
    gold_desk.decide(Choice(label.mention, (wrong,)), "adjudicated")
    first, second, *others = audit(gold_desk)
    assert (first.mention, first.gold, (first.rival,)) == (label.mention, (wrong,), label.concepts)
    assert first.chance < 0.5 < second.chance
    assert len(others) == 88
    code, out, err = cli("audit", gold_desk.path, "--term", "MS", "--limit", 2, "--json")
    assert [json.loads(line)["gold"] for line in out.splitlines()][:1] == [[wrong]]
    assert (code, len(out.splitlines())) == (0, 2)
    assert "20 gold decisions audited; 1 less likely right than wrong" in err
    assert "Mitral Stenosis" in cli("audit", gold_desk.path)[1].splitlines()[1]


def test_a_project_without_gold_has_nothing_to_audit(desk, cli):
    code, out, err = cli("audit", desk.path)
    assert (code, out) == (0, "")
    assert "0 gold decisions" in err


def test_the_warning_that_none_fits_outlasts_a_decision_on_another_text(starter):
    decided = "Interferon reduced relapses and brain lesions in MS."
    senses, learned = starter.vocabulary.senses("MS"), Learned(starter)
    learned.fit("MS", [Label(mention(decided, senses, "MS"), senses[:1])])
    (ranking,) = learned.score([mention(COWS % 9, senses, "MS")])
    assert ranking.caveats == (Caveat.NONE_FITS, Caveat.ONE_SENSE_SO_FAR)


def test_a_warning_that_was_often_overruled_is_dropped(starter):
    senses, learned = starter.vocabulary.senses("MS"), Learned(starter)
    learned.fit("MS", [Label(mention(COWS % n, senses, "MS"), senses[:1]) for n in range(3)])
    assert learned.score([mention(COWS % 9, senses, "MS")])[0].caveats == (Caveat.ONE_SENSE_SO_FAR,)


def test_a_regression_with_many_outputs_predicts_as_one_with_few():
    draw = np.random.default_rng(0)
    made = [
        MentionVector(draw.choice(50, 20).astype(np.int32), *draw.random((2, 20), np.float32))
        for _ in range(12)
    ]
    known, asked, duals = MentionVectors.of(made[:9]), MentionVectors.of(made[9:]), draw.normal(size=(9, 200))
    many = known.predict(duals, asked)
    assert many[:, :4] == pytest.approx(known.predict(duals[:, :4], asked), abs=1e-3)
    assert (many[:1] == known.predict(duals, MentionVectors.of(made[9:10]))).all()
