"""A project that keeps one concept for a string is followed from its first decision on a word."""

from dataclasses import replace

import pytest

from tests.linking.gold import gold, mentions
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.methods.fused.learned import method
from wsd_desk.methods.fused.learned.habits import habit_bonus
from wsd_desk.methods.fused.learned.method import Learned

FREEZING = "Rats exposed to [cold] at 4 degrees C developed hypothermia."
SNEEZING = "The patient caught a [cold], with a runny nose, sore throat and cough."


def others(varied):
    """Two documents have the same sixty strings, of which so many change their concept."""
    return [
        gold(" ".join(f"[word{n}|X{n}{ending * (n < varied)}]" for n in range(60)) + f" {ending}.")
        for ending in "ab"
    ]


def asking(knowledge, marked):
    return [replace(m, candidates=knowledge.vocabulary.senses(m.term)) for m in mentions(marked)]


def ranked(knowledge, project, marked):
    learned, asked = Learned(replace(knowledge, lexicon=GoldLexicon(project))), asking(knowledge, marked)[-1]
    learned.fit(asked.term, [x for each in project for x in each.labels if x.mention.term == asked.term])
    return learned.score([asked])[0], learned, asked


@pytest.fixture
def senses(starter):
    """These are the temperature and the illness."""
    return [Learned(starter).score(asking(starter, text))[0].winner for text in (FREEZING, SNEEZING)]


@pytest.fixture
def gain(monkeypatch, starter):
    """This gives the odds by which habit multiplies a sense's chance."""

    def measure(project, marked, sense):
        chances = []
        for bonus in habit_bonus, lambda _: 0:
            monkeypatch.setattr(method, "habit_bonus", bonus)
            chances.append(ranked(starter, project, marked)[0].chance(sense))
        first, second = (chance / (1 - chance) for chance in chances)
        return first / second

    return measure


def test_one_decision_settles_a_close_call_only_where_the_project_keeps_to_its_concepts(starter):
    text = "The patients had [depression] and were treated."
    ranking = Learned(starter).score(asking(starter, text))[0]
    second = sorted(ranking.scores, key=ranking.scores.get)[-2]
    decided = gold(f"We saw [depression|{second}].")
    (strict, learned, asked), (loose, *_) = (ranked(starter, [*others(n), decided], text) for n in (0, 20))
    assert strict.scores[second] > 0.7 > loose.scores[second]
    assert any("seldom give a term two senses" in x.label for x in learned.explain(asked, second).reasons)


@pytest.mark.parametrize(("text", "right"), [(FREEZING, 0), (SNEEZING, 1)])
def test_one_decision_does_not_drown_a_clear_context(starter, senses, text, right):
    ranking, *_ = ranked(starter, [*others(0), gold(f"A [cold|{senses[1 - right]}] was noted.")], text)
    assert ranking.scores[senses[right]] > 0.7


def test_only_a_word_whose_labels_agree_and_are_elsewhere_has_a_habit(starter, senses, gain):
    one, other = (gold(f"A [cold|{sense}] was noted on day {n}.") for n, sense in enumerate(senses))
    short, twice = starter.vocabulary.senses("MS")[0], f"A [cold|{senses[0]}] came. " + SNEEZING
    assert gain([*others(0), one], SNEEZING, senses[0]) > 2
    assert gain([one], SNEEZING, senses[0]) == 1
    assert gain([*others(0), one, other], SNEEZING, senses[0]) == 1
    assert gain([*others(0), gold(twice)], twice, senses[0]) == 1
    assert gain([*others(0), gold(f"[MS|{short}] was noted.")], "We saw [MS].", short) == 1


def test_consistency_follows_updates_and_leaves_a_document_out():
    first, second = gold("[a|X1] [b|X2 X3] [c|X4] [d|X5] one"), gold("[a|X1] [b|X3 X2] [c|X6] two")
    lexicon = GoldLexicon([first, second, third := gold("[c|X4] three")])
    assert lexicon.consistency() == (2, 1)
    assert lexicon.consistency(without=second.document.hash) == (1, 0)
    lexicon.update(gold("[a|X7] [b|X3 X2] [c|X4] two"))
    assert lexicon.consistency() == (2, 1)
    lexicon.remove(third.document.hash)
    lexicon.remove(first.document.hash)
    assert lexicon.consistency() == (0, 0)
