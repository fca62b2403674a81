"""What `learned` makes of counts, reference gold and the linker's candidates."""

import random
from dataclasses import replace

import pytest

from benchmarks import two_senses
from tests import world
from tests.methods.made import labels_of, mention, taught
from wsd_desk.evaluation.evaluator import Evaluator
from wsd_desk.evaluation.report.summary import Summary
from wsd_desk.evaluation.stats.metrics import compute_metrics
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.reference import Reference
from wsd_desk.methods import registry
from wsd_desk.methods.fused.learned.drafts import Drafts
from wsd_desk.methods.fused.learned.method import Learned
from wsd_desk.records import Caveat, Document, GoldDocument, Label, Mention

COLD = world.TERMS["cold"]
TWINS = "LOCAL:a", "LOCAL:b"
VAGUE = "The cold was noted."


def noted(count, concept, candidates=COLD, written="cold", first=0):
    """Labels in as many documents, whose words tell nothing."""
    texts = (f"On day {first + n} of {concept} a {written} was seen." for n in range(count))
    return [Label(replace(mention(text, candidates, written), term="cold"), (concept,)) for text in texts]


def documents(labels):
    return [GoldDocument(label.mention.document, (label,)) for label in labels]


def referring(knowledge, *labels):
    return replace(knowledge, references=[Reference.of(documents(each), "theirs") for each in labels])


def chance(learned, text, concept, candidates=COLD):
    return learned.score([mention(text, candidates)])[0].scores[concept]


def offered(knowledge, text, written):
    asked = mention(text, (), written)
    asked = replace(asked, term=knowledge.vocabulary.term(written))
    return replace(asked, candidates=tuple(each.concept for each in knowledge.linker.propose([asked])[0]))


@pytest.mark.parametrize("candidates", [COLD, TWINS])
@pytest.mark.parametrize("common", [0, 1])
@pytest.mark.parametrize(("many", "few"), [(1, 0), (3, 1), (8, 2), (40, 10)])
def test_where_the_context_tells_nothing_it_follows_the_counts(knowledge, candidates, common, many, few):
    labels = noted(many, candidates[common], candidates) + noted(few, candidates[1 - common], candidates)
    assert chance(taught(Learned(knowledge), labels), VAGUE, candidates[common], candidates) > 0.5


def test_a_sense_counts_once_in_a_document(knowledge):
    document = Document("A cold. " * 9)
    repeated = [
        Label(Mention(document, ((n + 2, n + 6),), "cold", TWINS), TWINS[:1]) for n in range(0, 72, 8)
    ]
    learned = taught(Learned(knowledge), repeated + noted(3, TWINS[1], TWINS))
    assert chance(learned, VAGUE, TWINS[1], TWINS) > 0.5


def test_the_inflection_tells_senses_apart(knowledge):
    learned = taught(Learned(knowledge), noted(9, TWINS[0], TWINS) + noted(6, TWINS[1], TWINS, "colds"))
    asked = [
        replace(mention(f"Some {written} came.", TWINS, written), term="cold")
        for written in ("cold", "colds")
    ]
    assert tuple(ranking.winner for ranking in learned.score(asked)) == TWINS


@pytest.mark.parametrize("habit", COLD)
def test_a_reference_decides_a_vague_mention_but_not_a_plain_one(knowledge, habit):
    learned, (other,) = Learned(referring(knowledge, noted(8, habit))), set(COLD) - {habit}
    plain = " ".join(world.sentence(other, random.Random(n), "cold") for n in range(3))
    assert chance(learned, VAGUE, habit) > 0.7
    assert chance(learned, plain, other) > 0.5
    labels = [clue.label for clue in learned.explain(mention(VAGUE, COLD), habit).sections[0].clues]
    assert "theirs chose it for this term 8 of 8 times" in labels


@pytest.mark.parametrize("habit", COLD)
def test_a_few_labels_outweigh_a_reference(knowledge, habit):
    (other,) = set(COLD) - {habit}
    learned = taught(Learned(referring(knowledge, noted(30, habit))), noted(5, other))
    assert chance(learned, VAGUE, other) > 0.5


def test_the_reference_can_be_turned_off(knowledge):
    referred = referring(knowledge, noted(8, COLD[0]))
    without, off = Learned(referring(knowledge)), registry.create("learned:reference=no", referred)
    assert (
        chance(off, VAGUE, COLD[0])
        == chance(without, VAGUE, COLD[0])
        < chance(Learned(referred), VAGUE, COLD[0])
    )


def test_a_document_is_no_reference_for_itself(knowledge):
    others, own = noted(2, COLD[0]), Label(mention("The cold - was noted", COLD), COLD[1:])
    held, absent = (Learned(referring(knowledge, each)) for each in ([*others, own], others))
    assert chance(held, VAGUE, COLD[1]) == pytest.approx(chance(absent, VAGUE, COLD[1]), rel=0.01)


def test_a_document_counts_once_however_many_hold_it(knowledge):
    labels, asked = noted(4, COLD[0]), mention(VAGUE, COLD)
    twice = Learned(referring(knowledge, labels, labels[:3]))
    assert twice.signals.counted(*twice.signals.asked([asked])).reference[0].documents == 4
    counted = taught(twice, labels[1:]).signals.counted(*twice.signals.asked([asked]))
    assert (counted.labels[0].documents, counted.reference[0].documents) == (3, 1)


def test_a_reference_is_read_in_the_vocabularys_ids_and_foreign_ones_are_ignored(knowledge):
    def ranked(*labels):
        return Learned(referring(knowledge, *labels)).score([mention(VAGUE, COLD)])[0]

    coded = [Label(x.mention, (f"MESH:{world.mesh_id(COLD[1])}",)) for x in noted(8, COLD[1])]
    learned = Learned(referring(knowledge, coded))
    assert learned.signals.counted(*learned.signals.asked([mention(VAGUE, COLD)])).reference[1].documents == 8
    assert ranked(coded).winner == COLD[1]
    assert ranked(noted(30, "OTHER:1")) == ranked()


def test_an_evaluation_leaves_its_documents_out_of_the_reference_and_says_so(knowledge, answers):
    renamed = [
        Label(replace(x.mention, document=Document(x.mention.document.text, "copy")), x.concepts)
        for x in labels_of(answers)[:30]
    ]
    evaluator = Evaluator(referring(knowledge, renamed))
    evaluator.set_gold(answers)
    evaluation = evaluator.evaluate(["learned", "learned:reference=no"])
    with_it, without = (outcomes["confidence"].tolist() for outcomes in evaluation.outcomes.values())
    assert with_it == without
    summary = Summary(evaluation, compute_metrics(evaluation))
    assert summary.as_json()["reference_overlap"] == 30
    assert "The reference gold has 30 evaluated documents, which learned does without." in summary.notes


def test_a_lone_poor_candidate_is_not_taken_for_sure(knowledge):
    asked = [
        offered(knowledge, f"We saw {written}.", written) for written in ("rhinovirus", "bone china teacups")
    ]
    good, poor = Learned(knowledge).score(asked)
    assert list(poor.scores.values()) == [1]
    assert good.chance(world.RHINOVIRUS) > 0.7
    assert (poor.chance(poor.winner) < 0.5, poor.caveats) == (True, (Caveat.NONE_FITS,))


def test_labels_of_a_sense_that_is_not_on_offer_say_that_none_fits(knowledge):
    learned = taught(Learned(knowledge), noted(6, "LOCAL:war"))
    assert Caveat.NONE_FITS in learned.score([mention(VAGUE, COLD)])[0].caveats


def test_near_matches_cost_no_profile(knowledge, monkeypatch):
    learned = Learned(knowledge)
    monkeypatch.setattr(learned.signals.corpus, "improved", None)
    asked = offered(knowledge, "They had viral coughing fits.", "viral coughing fits")
    (ranking,) = learned.score([asked])
    assert (len(asked.candidates) > 1, ranking.winner) == (True, asked.candidates[0])
    assert "is near one of its names" in learned.explain(asked, ranking.winner).summary


def test_it_follows_the_lexicon_as_a_fresh_method_would(knowledge):
    knowledge = replace(knowledge, lexicon=GoldLexicon())
    labels, learned = noted(4, COLD[1]), Learned(knowledge)
    asked = [x.mention for x in noted(3, "none", first=50) + labels[:2]]
    for count, document in enumerate(documents(labels), 1):
        learned.score(asked)
        knowledge.lexicon.update(document)
        fresh = Learned(replace(knowledge))
        for each in (learned, fresh):
            each.fit("cold", labels[:count])
        assert [r.scores for r in learned.score(asked)] == [
            pytest.approx(r.scores) for r in fresh.score(asked)
        ]


@pytest.mark.parametrize("written", ["cold", "MS"])
def test_a_sense_that_the_curator_searched_for_is_suggested_next_in_that_document(knowledge, written):
    first = mention(f"The {written} was noted, and the {written} was seen.", (), written)
    start, label = first.document.text.rindex(written), Label(first, (world.WILDFIRE,))
    knowledge = replace(knowledge, lexicon=GoldLexicon(documents([label])))
    second = replace(
        first, spans=((start, start + len(written)),), candidates=(*world.TERMS[written], world.WILDFIRE)
    )
    assert taught(Learned(knowledge), [label]).score([second])[0].winner == world.WILDFIRE


def test_a_strong_neighbour_wins_against_the_reference_and_a_decision_in_the_document(starter):
    text = "Blood lead was high in the children. A 12-lead electrocardiogram was recorded."
    senses = starter.vocabulary.senses("lead")
    metal = mention(text, senses, "lead")
    other = replace(metal, spans=((text.rindex("lead"), text.rindex("lead") + 4),))
    expected = [ranking.winner for ranking in registry.create("fused", starter).score([metal, other])]
    label = Label(metal, (expected[0],))
    decided = taught(Learned(replace(starter, lexicon=GoldLexicon(documents([label])))), [label])
    assert expected[0] != expected[1]
    assert [ranking.winner for ranking in Learned(starter).score([metal, other])] == expected
    assert decided.score([other])[0].winner == expected[1]


@pytest.mark.parametrize(("chance", "above"), [(0.5, False), (0.96, False), (0.989, False), (0.995, True)])
def test_only_the_surest_suggestions_exceed_095(chance, above):
    drafts = Drafts(2, 2)
    drafts.shares[:], drafts.nils[:] = [(chance, 1 - chance), (1, 0)], (1e-6, 1 - chance)
    drafts.hold()
    chances = drafts.shares[:, 0] * (1 - drafts.nils)
    assert ((chances > 0.95).tolist(), drafts.shares.sum(1)) == ([above] * 2, pytest.approx([1, 1]))
    assert chances == pytest.approx([chance] * 2, abs=0.041)


def test_the_reference_costs_the_demo_few_of_its_right_answers(starter):
    labels = two_senses.labels("demo", starter.vocabulary)
    rankings = Learned(starter).score([label.mention for label in labels])
    wrong = [(x, r) for x, r in zip(labels, rankings, strict=True) if r.winner not in x.concepts]
    assert len(wrong) <= 6
    assert all(ranking.chance(ranking.winner) < 0.9 for _, ranking in wrong)
