"""Every method's evidence leads with sentences, and calls no stop word or single letter telling."""

import re

import pytest

from tests import world
from tests.methods.llm.model import answering_in_process
from tests.methods.made import labels_of, mention, taught
from wsd_desk.methods import registry
from wsd_desk.methods.plain_evidence import SMALL_WORDS, for_curators, naming, standing
from wsd_desk.records import Clue, Clues, Document, Evidence, Ranking
from wsd_desk.text.stems import STOP_WORDS
from wsd_desk.text.tokens import words

DOCUMENT = Document("The B of a cold virus in mRNA")
THE, B, OF_A_COLD, VIRUS_IN_MRNA = (0, 3), (4, 5), (6, 15), (16, 29)


def test_small_words_leave_the_lists_and_the_underlining_but_not_the_sum():
    clues = Clue("the", 1, (THE,)), Clue("b", 2, (B,)), Clue("phrases", 4, (OF_A_COLD, VIRUS_IN_MRNA))
    summed, listed = for_curators(Evidence("", (Clues("", clues, 7), Clues("", clues))), DOCUMENT).sections
    assert [(clue.label, clue.value) for clue in summed.clues] == [("phrases", 4), (SMALL_WORDS, 3)]
    (phrases,) = listed.clues
    assert [DOCUMENT.text[start:end] for start, end in phrases.spans] == ["cold", "virus", "mRNA"]


def test_a_reason_names_the_strongest_telling_words_on_one_side():
    clues = [
        Clue("", 9, (THE,)),
        Clue("", 1, ((11, 15),)),
        Clue("", 2, ((16, 21),)),
        Clue("", -1, ((25, 29),)),
    ]
    reasons = naming("it has {}", DOCUMENT, clues) + naming("mRNA has {}", DOCUMENT, clues, -1)
    shown = for_curators(Evidence("", reasons=reasons), DOCUMENT).reasons
    assert [reason.label for reason in shown] == ["It has “virus” and “cold”.", "mRNA has “mRNA”."]
    assert naming("{}", DOCUMENT, clues[:1]) == ()


@pytest.mark.parametrize(
    ("score", "said"), [(3, "B is weaker"), (2, "B is just as strong"), (0, "B is stronger")]
)
def test_a_candidate_is_compared_with_its_strongest_rival(score, said):
    assert standing(Ranking({"a": score, "b": 2, "c": 1}), "a", str.upper).label.endswith(said)


@pytest.mark.parametrize("name", [name for name in registry.names() if name != registry.IMPORTED])
def test_every_method_gives_plain_reasons_and_no_small_word(name, knowledge, answers, monkeypatch):
    answering_in_process(monkeypatch)
    method = taught(registry.create(name, knowledge), labels_of(answers))
    text = (
        "With a cold, in the B group, he had a cough and a sore throat from a type A virus, as was the cold."
    )
    asked = mention(text, world.TERMS["cold"])
    for concept in asked.candidates:
        evidence = method.explain(asked, concept)
        assert len(evidence.reasons) in (2, 3)
        for reason in evidence.reasons:
            assert re.fullmatch(r"[^a-z].*\.", reason.label)
            assert not re.search(r"\d\.\d|[Cc]osine|odds|allowance", reason.label)
        clues = [*evidence.reasons, *(clue for section in evidence.sections for clue in section.clues)]
        shown = {word for clue in clues for start, end in clue.spans for word in words(text[start:end])}
        assert {
            word for word in shown | {c.label for c in clues} if len(word) < 2 or word in STOP_WORDS
        } == set()
