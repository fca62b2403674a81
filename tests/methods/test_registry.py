import math
import re
from types import SimpleNamespace

import pytest

from tests.methods.made import mention
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.methods import registry
from wsd_desk.methods.guard import Guarded
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Label, Ranking

GOOD, BAD = mention("a cold day", "ab"), mention("a bad cold", "ab")


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        (" MRD ", "mrd"),
        ("naive_bayes:alpha=1.0", "naive-bayes"),
        ("knn: K = 3 :features=BIGRAMS:", "knn:features=bigrams:k=3"),
        ("ppr:without=sib+ro+SIB", "ppr:without=SIB+RO"),
        ("mrd:term=False", "mrd:term=no"),
        ("linear:jdi=3.0", "linear:jdi=3"),
    ],
)
def test_a_spec_has_one_spelling(typed, canonical):
    assert registry.canonical(typed) == canonical


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("lesk", "There is no method “lesk”. The methods are fused,"),
        ("knn:n=3", "knn: there is no setting “n”. Its settings are features, refit, k."),
        ("mfs:k=3", "It has none."),
        ("knn:3", "key=value"),
        ("knn:k=3:k=4", "k is set twice"),
        ("knn:k=0", "k must be a whole number from 1 to 100, not “0”."),
        ("knn:k=2.5", "whole number"),
        ("ppr:damping=nan", "a number from 0.05 to 0.95"),
        ("svm:features=trigrams", "one of unigrams, bigrams"),
        ("mrd:term=perhaps", "yes or no"),
        ("vote:members=mrd+svm", "any of mrd, ppr"),
        ("vote:members=", "at least one method"),
        ("linear:mrd=0:ppr=0:aec=0:jdi=0", "at least one weight"),
    ],
)
def test_a_bad_spec_gets_a_plain_message(spec, message):
    with pytest.raises(DeskError, match=re.escape(message)):
        registry.settings_of(spec)


def test_equal_specs_share_an_instance(knowledge):
    assert registry.get("MRD:term=yes", knowledge) is registry.get("mrd", knowledge)
    assert registry.get("mrd:term=no", knowledge) is not registry.get("mrd", knowledge)


def guarded(answer, **declared):
    def score(self, mentions):
        return [answer() if each is BAD else Ranking({"a": 1, "b": 0}) for each in mentions]

    kind = type("Made", (Method,), {"score": score, **declared})
    return Guarded(kind, Knowledge(None, SimpleNamespace(parts=frozenset())), None, "made")


def raising(error):
    def act(*_):
        raise error

    return act


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (raising(KeyError("x")), "failed: KeyError: 'x'"),
        (raising(DeskError("no model file")), "no model file"),
        (lambda: Ranking({"a": 1}), "failed: ValueError: the scores are not one for each candidate"),
        (lambda: Ranking({"a": 1, "b": math.nan}), "failed: ValueError: a score is not a finite number"),
        (lambda: Ranking({}), "no reason given"),
    ],
)
def test_a_failure_is_stated_and_spoils_no_other_mention(answer, reason):
    assert guarded(answer).score([GOOD, BAD]) == [
        Ranking({"a": 1, "b": 0}),
        Ranking.cannot_tell(*reason.split(": ", 1)),
    ]


def test_cancelling_is_not_a_failure():
    with pytest.raises(Cancelled):
        guarded(raising(Cancelled())).score([BAD])


def test_a_missing_part_of_the_background_is_stated():
    method = guarded(None, needs=frozenset({"journals"}))
    assert method.score([GOOD])[0].reason == "needs a background with journal descriptors"
    assert "needs a background" in method.explain(GOOD, "a").summary


def test_a_failed_fit_lasts_until_the_next():
    method = guarded(None, learns=True, fit=lambda self, term, labels: labels[0])
    method.fit("cold", [])
    assert method.score([GOOD])[0].reason.startswith("failed: IndexError")
    method.fit("cold", [Label(BAD, ("a",))])
    assert method.score([GOOD])[0].winner == "a"


def test_a_failure_is_logged_once_with_its_traceback(caplog):
    error = KeyError("lost")
    guarded(raising(error)).score([GOOD, BAD])
    assert [record.exc_info[1] for record in caplog.records] == [error]
