import math

import pytest

from tests.methods.made import entry, knowing, mention
from wsd_desk.methods import registry

SENSES = "X:1", "X:2"


@pytest.fixture
def knowledge(tmp_path):
    return knowing(
        tmp_path,
        [
            entry("X:1", "cold", definition="The sneezes of a virus.", links=["X:3", ("SIB", "X:4")]),
            entry("X:2", "cold", "ice"),
            entry("X:3", "cough"),
            entry("X:4", "measles", definition="A virus."),
        ],
    )


def test_the_score_is_the_cosine_of_the_paper(knowledge):
    (ranking,) = registry.create("mrd", knowledge).score(
        [mention("A cold: sneezing, coughs, coughing.", SENSES)]
    )
    rare, shared = math.log(5 / 1), math.log(5 / 2)  # "cold" and "virus" are in two of the four concepts
    context = math.sqrt(1 + 1 + 4)
    assert ranking.scores == pytest.approx(
        {
            "X:1": (shared + rare + 2 * rare) / math.hypot(shared, rare, shared, rare) / context,
            "X:2": shared / math.hypot(shared, rare) / context,
        }
    )
    assert ranking.reason == "X:2 has no definition"


def test_siblings_are_not_in_a_profile(knowledge):
    (ranking,) = registry.create("mrd:term=no", knowledge).score([mention("A cold and measles.", SENSES)])
    assert (ranking.scores, ranking.reason) == ({}, "no shared words; X:2 has no definition")


def test_evidence_points_at_the_shared_words(knowledge):
    asked = mention("𝛽 cold: sneezing, coughs, coughing.", SENSES)
    shared, profile = registry.create("mrd", knowledge).explain(asked, "X:1").sections
    assert [asked.document.text[a:b] for a, b in shared.clues[0].spans] == ["coughs", "coughing"]
    assert {clue.label for clue in profile.clues} == {"cold", "sneez", "viru", "cough"}
