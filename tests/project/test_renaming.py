"""What was stored under an id or a spelling that a later release changed counts under the new one."""

import pytest

from tests.desk.helpers import mention, texts
from tests.world import COMMON_COLD, COUGH
from wsd_desk.desk import Choice, Desk
from wsd_desk.project.entries import Slot

OLD = "LOCAL:chill"


@pytest.fixture
def upgraded(desk, monkeypatch):
    """Gives the project again, as a release opens it in which `OLD` has gained a CUI."""

    def reopen(curator="curator-a"):
        monkeypatch.setattr(
            "wsd_desk.desk.core.reading.current_id", lambda _, id_: COMMON_COLD if id_ == OLD else id_
        )
        desk.index.reset()
        return Desk.open(desk.path, curator)

    return reopen


def test_old_gold_is_the_successors_and_agrees_with_a_new_decision(desk, upgraded):
    (text,) = texts(desk, "A cold day.")
    desk.add_sense("cold", OLD)
    desk.decide(Choice(mention(desk, text, "cold"), OLD, suggested=OLD))
    with upgraded("curator-b") as later:
        (gold,) = later.gold()
        assert (gold.decision.concepts, gold.decision.suggested) == ((COMMON_COLD,), COMMON_COLD)
        assert OLD not in later.lists.senses(gold.mention)
        later.decide(Choice(gold.mention, COMMON_COLD))
        assert later.mention_state(gold.mention).status == "gold"


def test_a_guideline_follows_its_sense_and_can_be_replaced(desk, upgraded):
    desk.set_guideline("cold", "The illness.", OLD)
    with upgraded() as later:
        assert later.lists.guidelines("cold") == {("cold", COMMON_COLD): "The illness."}
        later.set_guideline("cold", "Only the illness.", COMMON_COLD)
        assert later.lists.guidelines() == {("cold", COMMON_COLD): "Only the illness."}


def test_senses_and_guidelines_follow_a_term_that_is_now_spelt_otherwise(desk):
    (text,) = texts(desk, "The tumour grew.")
    with desk.action("as an earlier release wrote it") as writer:
        writer.set(Slot("sense", f"tumour\t{COUGH}"), ["tumour", COUGH])
        writer.set(Slot("guideline", "tumour\t"), "Any growth.")
    added = desk.add_mention(text, (4, 10))
    assert (added.term, desk.lists.senses(added)[0]) == ("tumor", COUGH)
    assert desk.lists.guidelines("tumor") == {("tumor", ""): "Any growth."}
