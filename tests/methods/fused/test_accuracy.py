"""Floors under the accuracy of `corpus` and `learned`, and the direction in which self-training pulls."""

import random

import numpy as np
import pytest

from tests import world
from tests.methods.made import mention, taught
from wsd_desk.desk.evaluating import evaluate
from wsd_desk.desk.papers import gold_set
from wsd_desk.desk.vocabularies import import_vocabulary
from wsd_desk.methods import registry
from wsd_desk.methods.fused.corpus.self_training import SelfTraining
from wsd_desk.records import Label

MS = world.TERMS["MS"]
JARGON = {
    concept: [f"{stem}{ending}" for ending in ("bex", "quil", "trom", "dav", "plim", "vunt")]
    for concept, stem in zip(MS, ("zor", "kra"), strict=True)
}


def labels(seed, count):
    """Every text has words that the background never saw. Only every other one also has words that it knows."""
    rng, made = random.Random(seed), []
    for number in range(count):
        concept = rng.choice(MS)
        known = world.sentence(concept, rng) if number % 2 else ""
        text = f"MS {number} {seed}. {' '.join(rng.sample(JARGON[concept], 3))}. {known}"
        made.append(Label(mention(text, MS, "MS"), (concept,)))
    return made


def accuracy(method, asked):
    rankings = method.score([label.mention for label in asked])
    return np.mean([(r.winner,) == label.concepts for r, label in zip(rankings, asked, strict=True)])


def test_corpus_and_learned_get_right_what_fused_must_guess(knowledge):
    asked = labels(0, 120)
    assert 0.65 < accuracy(registry.create("fused", knowledge), asked) < 0.85
    assert accuracy(taught(registry.create("corpus", knowledge), asked), asked) >= 0.95
    assert accuracy(taught(registry.create("learned", knowledge), labels(1, 20)), asked) >= 0.95


@pytest.mark.parametrize("lead", [0.5, 12])
def test_self_training_pulls_an_undecided_mention_towards_its_cluster(lead):
    clusters, undecided = np.repeat([0, 1], 10), np.arange(20) % 2 == 0
    logits = np.eye(2)[clusters] * ~undecided[:, None] * lead
    trained = SelfTraining((clusters[:, None] == clusters).astype(float), logits)
    for pull in np.hsplit(trained.predictions, 3)[1:]:
        assert ((pull[:, 1] - pull[:, 0]) * (2 * clusters - 1) > 4).all()


def test_corpus_and_learned_keep_their_accuracy_on_real_abstracts(data):
    import_vocabulary(data / "open-rrf", "open")
    with gold_set(data / "open-wsd" / "invented-skewed", "open") as (desk, _):
        results = evaluate(desk, ["fused", "corpus", "learned"])
    assert results.accuracy("corpus") > max(0.915, results.accuracy("fused"))
    assert results.accuracy("learned") > 0.97
