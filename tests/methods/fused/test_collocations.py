"""One word in two senses, a defined short form, and the demo, with what a new user has."""

from dataclasses import replace

import pytest

from benchmarks import two_senses
from wsd_desk import formats
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods.fused.collocations import Collocations, winners
from wsd_desk.methods.fused.lexicon import sense_lexicons
from wsd_desk.methods.fused.method import Fused
from wsd_desk.methods.fused.type_contexts import type_contexts
from wsd_desk.paths import RESOURCES
from wsd_desk.records import Document

PRESSURE, BLOOD_PRESSURE, INTRAOCULAR_PRESSURE = "C0033095", "C0005823", "C0021888"
DEMO_MISSES = {
    "…others. A PCA of the…",
    "…Fresno, CA. Forty-one…",
    "…up its growth at 2 °C in…",
}


def winning_names(starter, mentions):
    return [starter.vocabulary.name(ranking.winner) for ranking in Fused(starter).score(mentions)]


def found(starter, text, term):
    return [
        mention for mention in TermFinder(starter.vocabulary).mentions(Document(text)) if mention.term == term
    ]


@pytest.mark.parametrize(
    ("before", "after", "won"),
    [
        (["mai"], ["to"], [0]),
        (["blood"], ["to"], [1]),
        (["a", "12"], [], [2]),
        (["blood", "of"], [], []),
        ([], [], []),
    ],
)
def test_the_strongest_collocation_wins(before, after, won):
    matcher = Collocations([["_ to"], ["blood _"], ["#-_"]])
    assert winners(matcher.strengths(before, after)).nonzero()[0].tolist() == won


def test_collocations_count_only_against_the_rivals_that_they_were_written_for(starter):
    def of_pressure(*rivals):
        return sense_lexicons(starter, "pressure", [PRESSURE, *rivals])[0].collocations

    assert "intraocular _" in of_pressure(BLOOD_PRESSURE)
    assert set(of_pressure(BLOOD_PRESSURE)) - set(of_pressure(BLOOD_PRESSURE, INTRAOCULAR_PRESSURE)) == {
        "intraocular _"
    }
    assert of_pressure(INTRAOCULAR_PRESSURE) == ()


def test_a_strong_neighbour_wins_over_the_abstract_and_is_given_as_the_reason(starter):
    text = (
        "Blood lead was measured in battery workers, with cadmium and mercury. Lead poisoning was common at the "
        "smelter. Such exposure may lead to anaemia. Each had a 12-lead electrocardiogram."
    )
    mentions = found(starter, text, "lead")[-2:]
    assert winning_names(starter, mentions) == ["Lead (to result in)", "Electrode Lead"]
    fused = Fused(starter)
    evidence = fused.explain(mentions[1], fused.score(mentions)[1].winner)
    assert "“12-lead” is typical of Electrode Lead" in [reason.label for reason in evidence.reasons]


def test_no_collocation_reaches_across_a_full_stop(starter):
    (mention,) = found(
        starter, "The paint and soil held cadmium, zinc and lead. To remove it was costly.", "lead"
    )
    assert winning_names(starter, [mention]) == ["Lead"]


def test_nine_in_ten_mentions_of_short_texts_with_two_senses_are_right(starter):
    labels = two_senses.labels("blind", starter.vocabulary)
    rankings = Fused(starter).score([label.mention for label in labels])
    assert sum(r.winner in label.concepts for r, label in zip(rankings, labels, strict=True)) > 0.9 * len(
        labels
    )


@pytest.mark.parametrize(
    ("text", "term", "name"),
    [
        (
            "Cows with a high heart rate had a low pregnancy rate (PR). The pulse and PR fell.",
            "PR",
            "Pregnancy Rate",
        ),
        (
            "Multiple sclerosis relapsed. We used mass spectrometry\n(MS). MS found lesions.",
            "MS",
            "Mass Spectrometry",
        ),
        ("We timed childhood acute appendicitis (CAA). Amyloid was not seen in CAA.", "CAA", "Appendicitis"),
    ],
)
def test_a_short_form_has_the_sense_that_its_text_defines_or_the_nearest(starter, text, term, name):
    mentions = found(starter, text, term)
    offered = [
        replace(mention, candidates=tuple(candidate.concept for candidate in proposed))
        for mention, proposed in zip(mentions, starter.linker.propose(mentions), strict=True)
    ]
    assert winning_names(starter, offered) == [name, name]


def test_near_synonyms_leave_it_in_doubt(starter):
    (mention,) = found(
        starter, "Patients with depression and anxiety were given antidepressants.", "depression"
    )
    assert 0.3 < max(Fused(starter).score([mention])[0].scores.values()) < 0.95


def test_the_demo_keeps_its_right_answers(starter):
    labels = two_senses.labels("demo", starter.vocabulary)
    finder = TermFinder(starter.vocabulary)
    documents = [each.document for each in formats.read(RESOURCES / "demo.xml", formats.Report())]
    assert [x.mention.key for x in labels] == [
        m.key for document in documents for m in finder.mentions(document)
    ]
    rankings = Fused(starter).score([label.mention for label in labels])
    wrong = {
        x.mention.in_context(12, "")
        for x, r in zip(labels, rankings, strict=True)
        if r.winner not in x.concepts
    }
    assert wrong <= DEMO_MISSES


@pytest.mark.parametrize(
    ("before", "after", "likely", "unlikely"),
    [
        (["patient", "with"], [], "T047", "T121"),
        (["treat", "with"], [], "T121", "T047"),
        (["zorquil", "plasma"], ["level", "zorquil"], "T125", "T023"),
    ],
)
def test_adjacent_words_tell_semantic_types_apart(before, after, likely, unlikely):
    contexts = type_contexts()
    by_type = dict(zip(contexts.types, contexts.look_up([(before, after)])[0].sum(0), strict=True))
    assert by_type[likely] > 0 > by_type[unlikely]


def test_unknown_adjacent_words_say_nothing_of_the_type():
    assert not type_contexts().look_up([(["zorquil"], ["kratrom"])]).any()
