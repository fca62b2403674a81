import math
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from tests import world
from tests.methods.made import labels_of, mention, taught
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.supervised.features import Features
from wsd_desk.records import Caveat, Label
from wsd_desk.text.stems import STOP_WORDS

CLASSIFIERS = "tree", "knn", "logistic", "mlp", "svm"
FEATURES = "unigrams", "bigrams", "unigrams+bigrams", "embeddings", "unigrams+embeddings"
WORDS = {"stop_words": sorted(STOP_WORDS), "token_pattern": r"\w+"}


def split(answers, term):
    labels = labels_of(answer for answer in answers if answer.mention.term == term)
    return labels[6:], labels[:6]


def texts(labels):
    return [label.mention.document.text for label in labels]


@pytest.mark.parametrize("term", ["cold", "CA"])
@pytest.mark.parametrize(
    ("spec", "pipeline"),
    [
        ("naive-bayes", (CountVectorizer(**WORDS), MultinomialNB())),
        ("logistic", (TfidfVectorizer(**WORDS), LogisticRegression())),
        (
            "logistic:features=bigrams:c=5",
            (TfidfVectorizer(ngram_range=(2, 2), **WORDS), LogisticRegression(C=5)),
        ),
        ("svm:features=unigrams+bigrams", (TfidfVectorizer(ngram_range=(1, 2), **WORDS), LinearSVC())),
    ],
)
def test_it_agrees_with_a_plain_scikit_learn_pipeline(knowledge, answers, term, spec, pipeline):
    train, test = split(answers, term)
    oracle = make_pipeline(*pipeline).fit(texts(train), [label.concepts[0] for label in train])
    rankings = taught(registry.create(spec, knowledge), train).score([label.mention for label in test])
    test, rankings = zip(*((t, r) for t, r in zip(test, rankings, strict=True) if r.scores), strict=True)
    assert len(test) > 3
    assert [ranking.winner for ranking in rankings] == oracle.predict(texts(test)).tolist()
    if hasattr(oracle, "predict_proba"):
        ours = [[ranking.scores[c] for c in oracle.classes_] for ranking in rankings]
        assert np.array(ours) == pytest.approx(oracle.predict_proba(texts(test)), abs=2e-3)


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_each_classifier_learns_from_each_feature_set(knowledge, answers, name, features):
    train, _ = split(answers, "CA")
    method = taught(registry.create(f"{name}:features={features}", knowledge), train)
    rankings = method.inner.score([label.mention for label in train])  # the guard would hold each one out
    assert np.mean([r.winner in label.concepts for r, label in zip(rankings, train, strict=True)]) > 0.8


def test_embedding_weights_are_refitted_by_linear_regression(knowledge, answers):
    train, test = split(answers, "cold")
    targets = np.array([label.concepts == (world.COMMON_COLD,) for label in train], int)
    features = Features("embeddings", knowledge)
    features.fit([label.mention for label in train], targets)

    counter = CountVectorizer(**WORDS | {"stop_words": [*STOP_WORDS, "cold"]}).fit(texts(train))
    ids = knowledge.background.word_ids(counter.get_feature_names_out().tolist())
    seen, new = (
        counter.transform(texts(part)).toarray() * knowledge.background.idf[ids] for part in (train, test)
    )
    weights = abs(LinearRegression().fit(normalize(seen), targets).coef_)
    expected = normalize((new * weights) @ knowledge.background.vectors_of(ids))
    assert features.rows([label.mention for label in test]).toarray() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", ["naive-bayes", "logistic", "svm"])
def test_the_telling_words_add_up_to_the_log_odds(knowledge, answers, name):
    method = taught(registry.create(name, knowledge), split(answers, "cold")[0])
    asked = mention("Sneezing from a cold.", world.TERMS["cold"])
    scores = method.score([asked])[0].scores
    lead, nearest = method.explain(asked, world.COMMON_COLD).sections
    assert lead.total == pytest.approx(math.log(scores[world.COMMON_COLD] / scores[world.COLD_TEMPERATURE]))
    assert (lead.clues[0].label, lead.clues[0].spans) == ("sneezing", ((0, 8),))
    assert all("cold" in clue.label for clue in nearest.clues)


@pytest.mark.parametrize("name", ["mfs", "naive-bayes", *CLASSIFIERS])
def test_too_few_labels_are_stated(knowledge, name):
    method, asked = registry.create(name, knowledge), mention("A cold nose.", "ab")
    assert method.score([asked])[0].reason == "no labels for this term"
    method.fit("cold", [Label(mention("A cold day.", "ab"), ("b",))])
    one, other = method.score([asked, mention("A cold nose.", "xy")])
    assert (one.winner, one.caveats) == ("b", (Caveat.ONE_SENSE,))
    assert other.reason == "no labels for these senses"
    method.fit("cold", [])
    assert not method.score([asked])[0].scores


def test_embeddings_without_vectors_are_stated(answers):
    knowledge = Knowledge(None, SimpleNamespace(parts=frozenset()))
    train, test = split(answers, "cold")
    method = taught(registry.create("svm:features=embeddings", knowledge), train)
    assert method.score([test[0].mention])[0].reason == "needs a background with word vectors"
