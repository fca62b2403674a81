"""What `learned` makes of the meaning of near matches."""

import random
from dataclasses import replace

import pytest

from tests import world
from tests.methods.made import mention
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.reference import Reference
from wsd_desk.methods.fused.learned.meanings import MEANINGS
from wsd_desk.methods.fused.learned.method import Learned
from wsd_desk.records import GoldDocument, Label

SPAN = "coldish spell"


def about(concept, knowledge, written=SPAN):
    """A mention with the linker's candidates, in a text on a concept's subject."""
    text = f"{world.CONCEPTS[concept].words} {written}. {world.sentence(concept, random.Random(0))}"
    asked = mention(text, (), written)
    return replace(asked, candidates=tuple(each.concept for each in knowledge.linker.propose([asked])[0]))


def measured(knowledge, asked):
    signals = Learned(knowledge).signals
    ((question, _),) = signals.asked([asked])
    return dict(zip(question.concepts, signals.meanings([asked], [question])[0].tolist(), strict=True))


@pytest.mark.parametrize("concept", world.TERMS["cold"])
def test_the_texts_subject_favours_a_near_match_and_is_given_as_a_reason(knowledge, concept):
    (other,) = set(world.TERMS["cold"]) - {concept}
    asked, learned = [about(each, knowledge) for each in (concept, other)], Learned(knowledge)
    on, off = learned.score(asked)
    assert on.chance(concept) > 1.5 * off.chance(concept)
    clues = learned.explain(asked[0], concept).sections[0].clues
    assert "the text is on its subject" in [clue.label for clue in clues]


def test_a_score_does_not_depend_on_the_batch(knowledge):
    asked = [
        about(c, knowledge, written) for c in world.TERMS["cold"] for written in (SPAN, "cold", "myelins")
    ]
    together = Learned(knowledge).score(asked)
    for each, ranking in zip(asked, together, strict=True):
        (alone,) = Learned(knowledge).score([each])
        assert (alone.scores, alone.nil) == (
            pytest.approx(ranking.scores, abs=1e-5),
            pytest.approx(ranking.nil, abs=1e-5),
        )


def test_a_concept_means_what_gold_calls_it_but_not_in_the_mentions_own_document(knowledge):
    asked = replace(about(world.COMMON_COLD, knowledge), candidates=("LOCAL:a", world.COMMON_COLD))

    def with_gold(*mentions):
        gold = [GoldDocument(each.document, (Label(each, ("LOCAL:a",)),)) for each in mentions]
        taught = replace(knowledge, lexicon=GoldLexicon(gold), references=[Reference.of(gold, "theirs")])
        return measured(taught, asked)["LOCAL:a"]

    elsewhere = mention("Sneezing and nasal congestion followed.", (), "nasal congestion")
    assert with_gold(elsewhere)[MEANINGS.index("text like names")] > 0.5
    assert with_gold(elsewhere, asked) == pytest.approx(with_gold(elsewhere), abs=1e-5)
