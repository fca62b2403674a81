"""The Annotate view follows other writers, and tells a team's states honestly."""

import pytest

from tests.gui.annotate.test_view import at, on_disk, sense
from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.splitting import split
from wsd_desk.gui.annotate import deciding


@pytest.fixture
def elsewhere(window):
    """Call it to decide a mention through another connection, which the window has yet to notice."""

    def decide(mention, outcome="none", curator="curator-a"):
        with Desk.open(window.session.desk.path, curator) as other:
            other.decide(Choice(mention, outcome=outcome))

    return decide


@pytest.fixture
def notice(window, settle):
    return lambda: (window.session.desk.follow(), settle())


@pytest.fixture
def shared(window, settle, tmp_path):
    split(window.session.desk, ["curator-a", "curator-b"], tmp_path / "parts", overlap=1, blind_share=0)
    settle()


def shown(window):
    return window.annotate.candidates.state.text(), [mark.state for mark in window.annotate.text.marks]


def test_a_commands_decision_arrives_and_the_curator_keeps_their_place(window, press, elsewhere, qtbot):
    press("+", "2", "Down")
    view, row = window.annotate, window.annotate.grid.row
    elsewhere(view.text.marks[1].mention)
    qtbot.waitUntil(lambda: shown(window)[1] == ["open", "decided"])
    assert (at(window), view.grid.shown.marked, view.grid.row) == (("101", 2), (sense(window, 2),), row)


@pytest.mark.parametrize("key", ["Return", "1", "]", "Shift+Del"])
def test_no_key_overwrites_a_decision_that_is_not_on_screen(window, press, elsewhere, messages, key):
    said = []
    window.session.said.connect(said.append)
    elsewhere(window.annotate.mention)
    press(key)
    assert {place: decision.outcome for place, decision in on_disk(window).items()} == {("101", 2): "none"}
    assert shown(window)[0].startswith("decided: None of these")
    assert "Nothing was saved" in said[-1] and not messages


def test_repeating_overwrites_no_decision_that_is_not_on_screen(window, press, elsewhere):
    press("1")
    elsewhere(window.annotate.mention)
    press("=")
    assert on_disk(window)["101", 22].outcome == "none"


def test_a_key_on_its_way_when_a_decision_arrives_is_ignored(window, press, elsewhere, notice, monkeypatch):
    elsewhere(window.annotate.mention)
    notice()
    with monkeypatch.context() as patch:
        patch.setattr(deciding, "GLANCE_SECONDS", 60)
        press("1")
    assert on_disk(window)["101", 2].outcome == "none"
    press("1")
    assert on_disk(window)["101", 2].outcome == "any"


def test_a_shared_mention_shows_for_whom_it_waits(window, press, shared):
    press("-", "Shift+Del", "Backspace")
    assert shown(window)[0].startswith("removed by you · waiting for curator-b")
    press("Backspace")
    assert shown(window)[0].startswith("waiting for curator-b · you: Not a term")
    assert shown(window)[1] == ["waiting", "removed"]


def test_the_waiting_queue_serves_a_mention_without_the_others_answer(
    window, press, shared, elsewhere, notice
):
    mention = window.session.desk.lists.term_mentions("cold")[2]
    elsewhere(mention, "not-a-term", "curator-b")
    notice()
    window.menus.named("Waiting for a curator").trigger()
    press("Ctrl+Shift+H")  # a dialog would hold the test up
    text, marks = shown(window)
    assert (window.annotate.mention, marks[0]) == (mention, "open")
    assert text.startswith("waiting for you") and "Not a term" not in text
    press("0")
    assert at(window) is None
    window.menus.named("Disputed").trigger()
    assert shown(window)[0].startswith("disputed · you: None of these")


def test_unsure_mentions_are_not_shown_as_decided_and_have_a_queue(window, press):
    press("?", "Backspace")
    assert shown(window)[0].startswith("unsure") and shown(window)[1] == ["unsure", "open"]
    press("Space", *"0000")
    assert "1 unsure" in window.annotate.grid.placeholder
    window.use_queue("unsure")
    press("1")
    assert (on_disk(window)["101", 2].queue, at(window)) == ("unsure", None)


def test_history_says_that_answers_are_hidden(window, press, shared, elsewhere, notice):
    elsewhere(window.annotate.mention, curator="curator-b")
    notice()
    press("Ctrl+Shift+H")
    assert "answers are hidden" in window.bottom.hints.remark
