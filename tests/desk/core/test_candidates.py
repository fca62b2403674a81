from tests.desk.helpers import mention, texts
from tests.world import (
    COLD_TEMPERATURE,
    COMMON_COLD,
    COUGH,
    HYPOTHERMIA,
    MITRAL_STENOSIS,
    MULTIPLE_SCLEROSIS,
    RHINOVIRUS,
    SHIVERING,
)
from wsd_desk.desk import Choice, curating
from wsd_desk.desk.highlights import add_term
from wsd_desk.records import Provenance


def on_offer(desk, found):
    return {each.concept: each.provenance for each in desk.candidates.of(found)}


def test_an_ambiguous_term_has_only_its_senses(desk):
    (text,) = texts(desk, "A cold day.")
    exact = (Provenance.EXACT,)
    assert on_offer(desk, mention(desk, text, "cold")) == {COMMON_COLD: exact, COLD_TEMPERATURE: exact}


def test_a_word_in_a_title_in_capitals_has_its_terms_senses(desk):
    (text,) = texts(desk, "THE EFFECT OF COLD ON THE SKIN.")
    assert desk.lists.senses(mention(desk, text, "COLD")) == (COMMON_COLD, COLD_TEMPERATURE)


def test_an_added_mention_gets_near_matches_which_count_as_offered(desk):
    (text,) = texts(desk, "Severe hypothermias followed.")
    added = desk.add_mention(text, (0, 19))
    assert next(iter(on_offer(desk, added).items())) == (HYPOTHERMIA, (Provenance.APPROXIMATE,))
    desk.decide(Choice(added, HYPOTHERMIA))
    assert HYPOTHERMIA in next(desk.gold()).mention.candidates


def test_what_gold_gave_a_string_is_offered_even_if_the_vocabulary_lacks_it_but_never_counts_as_offered(desk):
    one, two = texts(desk, "Zzq began.", "Zzq ended.")
    add_term(desk, "Zzq")
    desk.decide(Choice(mention(desk, one, "Zzq"), "OMIM:990001"))
    assert on_offer(desk, mention(desk, two, "Zzq")) == {"OMIM:990001": (Provenance.GOLD,)}
    desk.decide(Choice(mention(desk, two, "Zzq"), "OMIM:990001"))
    assert [answer.mention.candidates for answer in desk.gold()] == [(), ()]
    desk.undo(), desk.undo()
    assert on_offer(desk, mention(desk, two, "Zzq")) == {}


def test_a_long_form_takes_a_later_digit_in_its_own_document_alone(desk):
    one, two, three = texts(desk, "Mild shivering (MS) began.", "Mild sore cough (MS) began.", "MS relapsed.")
    shivering = mention(desk, one, "MS")
    assert list(desk.lists.digits(shivering).items())[:3] == [
        (MULTIPLE_SCLEROSIS, 1),
        (MITRAL_STENOSIS, 2),
        (SHIVERING, 3),
    ]
    curating.decide(desk, Choice(shivering, RHINOVIRUS), found=[desk.concept(RHINOVIRUS)])
    assert desk.lists.digits(mention(desk, two, "MS"))[COUGH] == 3
    assert desk.lists.digits(mention(desk, three, "MS")) == {MULTIPLE_SCLEROSIS: 1, MITRAL_STENOSIS: 2}


def test_a_sense_from_gold_keeps_its_digit_when_another_is_added(desk):
    one, two = texts(desk, "A cold day.", "A cold night.")
    desk.decide(Choice(mention(desk, one, "cold"), SHIVERING))
    desk.add_sense("cold", COUGH)
    assert desk.lists.senses(mention(desk, two, "cold")) == (COMMON_COLD, COLD_TEMPERATURE, SHIVERING, COUGH)
