"""A term's mentions may each have other candidates, or none."""

from tests import world
from wsd_desk.desk.highlights import add_term
from wsd_desk.gui.dialogs import concept_search


def test_a_digit_means_what_the_list_shows_for_the_selected_line(on_term, desk, press):
    view, shown = on_term("CO", "The cough (CO) was dry.", "The county (CO) was dry."), {}
    for letter in "ab":
        press(letter)
        shown[view.mention.document.id] = (view.legend.senses[0].concept.id,)
        assert view.legend.senses[0].origin == "long form"
        press("1")
    decided = {answer.mention.document.id: answer.decision.concepts for answer in desk.gold()}
    assert decided == shown == {"0": (world.COUGH,), "1": (world.COUNTY,)}


def test_lines_without_candidates_invite_search_and_are_never_confirmed(on_term, desk, press, monkeypatch):
    add_term(desk, "qqqq")
    view = on_term("qqqq", "One qqqq.", "Another qqqq.")
    press("Return", "1")
    assert not list(desk.gold()) and "Press / to search" in view.legend.placeholder
    monkeypatch.setattr(concept_search, "pick_concept", lambda *_: desk.concept(world.VALVE))
    press("/", "1")
    assert [answer.decision.concepts for answer in desk.gold()] == [(world.VALVE,)] * 2
