"""Every gesture in the Annotate view is one step of undo, and acts only on what is on screen."""

import pytest
from PySide6.QtTest import QTest

from tests import world
from tests.gui.annotate.test_view import at, on_disk, rank_with, sense
from wsd_desk.desk.concepts import search_concepts
from wsd_desk.desk.curating.editing import draft_concept
from wsd_desk.desk.sampling import Plan, set_plan
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.dialogs import concept_search
from wsd_desk.records import Caveat, Ranking


@pytest.fixture
def finds(monkeypatch):
    """Call it with the concept that the next search gives."""
    return lambda concept: monkeypatch.setattr(concept_search, "pick_concept", lambda *_: concept)


def senses(window):
    return [each.concept.id for each in window.annotate.senses]


@pytest.mark.parametrize("defined", [False, True])
def test_one_undo_takes_back_a_search_with_its_sense(window, press, settle, finds, defined):
    desk, before, label = window.session.desk, senses(window), window.session.desk.undo_label()
    finds(draft_concept("Zzyzx", "A road.") if defined else desk.concept(world.CALCIUM))
    press("/")
    (chosen,) = on_disk(window)["101", 2].concepts
    assert senses(window) == [*before, chosen]
    assert [(c.id, c.definitions[0].text) for c in search_concepts(desk, "Zzyzx")] == [
        (chosen, "A road.")
    ] * defined
    press("Ctrl+Z")
    settle()
    assert (on_disk(window), at(window), senses(window)) == ({}, ("101", 2), before)
    assert (search_concepts(desk, "Zzyzx"), desk.undo_label()) == ([], label)


def test_a_search_while_marking_adds_a_mark_and_saves_nothing(window, press, finds):
    desk, first, before = window.session.desk, sense(window, 1), senses(window)
    finds(desk.concept(world.CALCIUM))
    press("+", "+", "1", "/", "/")
    assert (on_disk(window), window.annotate.grid.shown.marked) == ({}, (first, world.CALCIUM))
    assert window.annotate.grid.describe(len(before), 0).startswith("Calcium")
    press("Return")
    decision = on_disk(window)["101", 2]
    assert (decision.outcome, decision.concepts) == ("all", (first, world.CALCIUM))
    assert senses(window) == [*before, world.CALCIUM]
    press("Ctrl+Z")
    assert (on_disk(window), senses(window)) == ({}, before)


def test_a_concept_defined_while_marking_is_gone_after_escape(window, press, finds):
    desk, before = window.session.desk, window.annotate.grid.shown.senses
    finds(draft_concept("Zzyzx"))
    press("+", "/", "Esc")
    assert (window.annotate.grid.shown.senses, search_concepts(desk, "Zzyzx")) == (before, [])


@pytest.mark.parametrize("key", ["!", "Ctrl+Shift+T", "="])
def test_marks_outlast_other_keys(window, press, settle, key):
    press("1", "+", "2", key)
    settle()
    assert (at(window), window.annotate.grid.shown.marked) == (("101", 22), (sense(window, 2),))
    assert list(on_disk(window)) == [("101", 2)]


def test_repeating_leaves_a_document_that_is_off_screen_alone(window, press):
    press("Space", "1")
    assert at(window) == ("102", 12)
    press("=")
    assert list(on_disk(window)) == [("101", 22)]
    press("Backspace", "=")
    assert sorted(on_disk(window)) == [("101", 2), ("101", 22)]


def test_several_guidelines_are_one_step(window, press, in_dialog):
    def write(dialog):
        for row in range(1, dialog.subjects.count()):
            dialog.subjects.setCurrentRow(row)
            QTest.keyClicks(dialog.editor, "Be strict.")
        dialog.accept()

    desk = window.session.desk
    in_dialog(write)
    press("Ctrl+G")
    assert len(desk.lists.guidelines("cold")) == 1 + len(senses(window))
    desk.undo()
    assert desk.lists.guidelines("cold") == {}


def test_no_candidate_fits_is_a_warning_beside_other_caveats(window, settle, monkeypatch):
    scores = {world.COMMON_COLD: 0.9, world.COLD_TEMPERATURE: 0.1}
    rank_with(window, monkeypatch, lambda _: Ranking(scores, Caveat.NONE_FITS, Caveat.ONE_SENSE_SO_FAR))
    settle()
    assert Caveat.NONE_FITS in window.annotate.candidates.caveat.text().lower()


def test_ctrl_enter_saves_a_note_as_in_every_dialog(window, press, in_dialog):
    in_dialog(lambda dialog: press(*"odd", "Ctrl+Return"))
    press("#")
    assert window.session.desk.mention_state(window.annotate.mention).notes == {"curator-a": "odd"}


def test_correcting_an_old_decision_stays_in_its_document(window, press):
    press("1", "1", "PgUp", "2")
    assert (at(window), on_disk(window)["101", 2].concepts) == (("101", 2), (sense(window, 2),))
    press("Space")
    assert at(window) == ("102", 12)


def test_a_change_of_term_is_announced_and_stops_keys_typed_ahead(window, press, monkeypatch):
    window.use_queue("term")
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    press("1", "1", "1")
    assert window.bottom.hints.remark.startswith(f"Next term: “{window.annotate.mention.term}”")
    press("1")
    assert len(on_disk(window)) == 3


def test_a_correction_stays_put_in_the_random_queue_too(window, press):
    window.use_queue("random")
    first = at(window)
    press("1", "Backspace", "2")
    assert (at(window), on_disk(window)[first].concepts) == (first, (sense(window, 2),))


def test_the_plan_announces_its_next_term(window, press, settle):
    set_plan(window.session.desk, Plan(["cold", "culture"], quota=1))
    window.use_queue("plan")
    settle()
    press("1")
    settle()
    assert window.bottom.hints.remark.startswith("Next term: “culture”")
