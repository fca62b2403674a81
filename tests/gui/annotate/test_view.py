"""Deciding mentions in the Annotate view, by real key presses, checked in the file."""

import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest

from tests import world
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.sampling import Plan, set_plan
from wsd_desk.errors import DeskError
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.dialogs import concept_search
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention, Ranking


def on_disk(window):
    """The gold as a second connection sees it."""
    with Desk.open(window.session.desk.path) as other:
        return {(a.mention.document.id, a.mention.start): a.decision for a in other.gold()}


def at(window):
    mention = window.annotate.mention
    return mention and (mention.document.id, mention.start)


def sense(window, number):
    return next(each.concept.id for each in window.annotate.senses if each.number == number)


def rank_with(window, monkeypatch, rank):
    monkeypatch.setattr(window.session.ranker, "rank", lambda mentions, spec, **_: list(map(rank, mentions)))
    window.session.show_afresh()
    QCoreApplication.processEvents()


def test_a_digit_saves_and_moves_on_and_undo_comes_back(window, press):
    second = sense(window, 2)
    press("2")
    assert on_disk(window)["101", 2].concepts == (second,)
    assert at(window) == ("101", 22)
    assert [mark.state for mark in window.annotate.text.marks] == ["decided", "open"]
    press("Ctrl+Z")
    assert (on_disk(window), at(window)) == ({}, ("101", 2))
    press("Ctrl+Shift+Z")
    assert window.annotate.grid.shown.decided == (second,)


def test_enter_accepts_the_suggestion_and_records_it(window, press):
    assert on_disk(window) == {}
    press("Return")
    decision = on_disk(window)["101", 2]
    assert (decision.concepts, decision.how) == ((world.COMMON_COLD,), "accepted")
    assert (decision.suggested, decision.queue) == (world.COMMON_COLD, "reading")


def test_enter_does_nothing_on_a_tie(window, press, settle, monkeypatch):
    rank_with(window, monkeypatch, lambda mention: Ranking(dict.fromkeys(mention.candidates, 0.5)))
    settle()
    press("Return")
    assert (on_disk(window), at(window)) == ({}, ("101", 2))
    assert "tied at rank 1" in window.annotate.grid.describe(0, 1)


def test_a_burst_of_keys_lands_in_order_while_the_methods_are_stuck(window, press, monkeypatch):
    release = threading.Event()
    rank_with(window, monkeypatch, lambda mention: release.wait() and Ranking.cannot_tell("slow"))
    press("0", "-", "?", "0", "-")
    release.set()
    outcomes = [(s.mention.text, s.answers[0].outcome) for s in window.session.desk.lists.answered()]
    assert outcomes == [
        ("cold", "none"),
        ("cold", "not-a-term"),
        ("cold", "unsure"),
        ("CA", "none"),
        ("culture", "not-a-term"),
    ]


def test_keys_typed_ahead_of_a_suggestion_decide_nothing(window, press, monkeypatch):
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    release = threading.Event()
    rank_with(window, monkeypatch, lambda mention: release.wait() and Ranking.cannot_tell("slow"))
    press("Return", "2")  # the 2 was meant for the second mention
    release.set()
    assert (on_disk(window), at(window)) == ({}, ("101", 2))


def test_enter_is_refused_just_after_learning_changed_the_suggestion(window, press, settle, monkeypatch):
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    other = Ranking({world.COMMON_COLD: 0.1, world.COLD_TEMPERATURE: 0.9})
    monkeypatch.setattr(window.session.ranker, "rank", lambda mentions, spec, **_: [other] * len(mentions))
    window.annotate.reload()
    settle()
    assert window.annotate.grid.suggestion_painted == world.COLD_TEMPERATURE
    press("Return")
    assert on_disk(window) == {}


def test_a_failed_save_stops_the_curator_and_does_not_look_saved(window, press, messages, monkeypatch):
    def full(*_):
        raise DeskError("The disk is full.")

    monkeypatch.setattr(window.session.desk, "decide", full)
    press("1")
    assert "not saved" in messages[0] and "disk is full" in messages[0]
    assert (at(window), window.annotate.grid.shown.decided) == (("101", 2), ())
    assert {mark.state for mark in window.annotate.text.marks} == {"open"}


@pytest.mark.parametrize(("keys", "outcome"), [("+", "any"), ("++", "all")])
def test_several_senses(window, press, keys, outcome):
    both = sense(window, 2), sense(window, 1)
    press(*keys, "2", "1", "Return")
    decision = on_disk(window)["101", 2]
    assert (decision.outcome, decision.concepts) == (outcome, both)


def test_one_key_repeats_a_decision_in_its_document_only(window, press):
    press("2", "=")
    gold = on_disk(window)
    assert {place: decision.how for place, decision in gold.items()} == {
        ("101", 2): "chosen",
        ("101", 22): "bulk",
    }
    assert gold["101", 2].concepts == gold["101", 22].concepts
    assert at(window) == ("102", 12)


def test_skip_back_and_stepping_decide_nothing(window, press):
    places = []
    for key in ("Space", "Space", "Backspace", ",", "PgDown", ".", "PgUp"):
        press(key)
        places.append(at(window)[0] + window.annotate.mention.text)
    assert places == ["101cold", "102cold", "101cold", "101cold", "102cold", "102CA", "101cold"]
    assert on_disk(window) == {}


def test_digits_stay_with_their_senses_when_the_grid_is_sorted(window, press, settle, monkeypatch):
    first, second = sense(window, 1), sense(window, 2)
    rank_with(window, monkeypatch, lambda mention: Ranking({first: 0.2, second: 0.8}))
    settle()
    press("Right", "Ctrl+R")
    assert window.annotate.grid.describe(0, 0).startswith("2 ")
    press("Ctrl+L")
    assert window.annotate.grid.columns == list(window.session.desk.settings.columns)
    press("1")
    assert on_disk(window)["101", 2].concepts == (first,)


def test_typing_filters_more_than_nine_senses(desk, open_window, press):
    candidates = (*[c for c in world.CONCEPTS if c != world.CALIFORNIA][:10], world.CALIFORNIA)
    mention = Mention(Document("An xyz here.", "7"), ((3, 6),), "xyz", candidates, "imported")
    answer = Answer(mention, Decision("none"))
    import_documents(desk, [AnnotatedDocument(mention.document, (answer,))], "many", curator=desk.curator)
    desk.retract(mention)
    window = open_window(desk)
    press(*"califo")
    assert [each.concept.id for each in window.annotate.grid.shown.senses] == [world.CALIFORNIA]
    press("Return")
    assert on_disk(window)["7", 3].concepts == (world.CALIFORNIA,)


def test_blind_mode_shows_no_score_or_mark_but_records_the_suggestion(window, press, settle, in_dialog):
    in_dialog(lambda dialog: (dialog.always.click(), dialog.accept()))
    press("Ctrl+B")
    window.activateWindow()
    settle()
    grid = window.annotate.grid
    assert (grid.columns, grid.shown.suggestion, grid.shown.rankings, grid.row) == ([None], None, {}, 0)
    assert window.session.method is None and not window.annotate.text.underlined
    press("Return")
    assert on_disk(window) == {}
    press("0")
    decision = on_disk(window)["101", 2]
    assert (decision.how, decision.suggested) == ("blind", world.COMMON_COLD)


def test_adding_widening_and_removing_a_mention_from_the_keyboard(window, press):
    press("Ctrl+T", *["Right"] * 8, *["Shift+Right"] * 6, "Ctrl+T")
    assert window.annotate.mention.text == "fever"
    press("[")
    assert window.annotate.mention.text == "and fever"
    press("}", "]", "{")
    assert window.annotate.mention.text == "fever"
    press("Shift+Del")
    assert [mark.mention.text for mark in window.annotate.text.marks] == ["cold", "cold"]


def test_ignoring_a_term_moves_past_it_and_can_be_undone(window, press, settle):
    press("Ctrl+Shift+I")
    settle()
    assert window.annotate.mention.text == "CA"
    assert "cold" not in [row.term for row in window.sidebar.terms.terms]
    press("Ctrl+Z")
    settle()
    assert "cold" in [row.term for row in window.sidebar.terms.terms]


def test_notes_guidelines_and_history_stay_text(window, press, settle, in_dialog):
    def answer_with(text):
        in_dialog(lambda dialog: (QTest.keyClicks(dialog.focusWidget(), text), dialog.accept()))

    for key, text in (("#", "<b>odd</b>"), ("Ctrl+G", "<i>illness</i> only")):
        answer_with(text)
        press(key)
        window.activateWindow()
        settle()
    pane = window.annotate.candidates
    assert (pane.state.text(), pane.guideline.text()) == (
        "open · note: <b>odd</b>",
        "Guideline: <i>illness</i> only",
    )
    assert pane.guideline.textFormat() == Qt.TextFormat.PlainText
    seen = []
    in_dialog(lambda dialog: seen.append(dialog.table.table.rows[0][2]))
    press("Ctrl+Shift+H")
    assert seen == ["note: <b>odd</b>"]


def test_the_flagged_queue_serves_only_flagged_mentions(window, press):
    press("Space", "Space", "!", "PgUp")
    window.menus.named("Flagged").trigger()
    assert at(window) == ("102", 12)
    press("1")
    assert on_disk(window)["102", 12].queue == "flagged"


@pytest.mark.parametrize("queue", ["term", "random", "active"])
def test_a_queue_serves_every_open_mention_once(window, press, settle, queue):
    window.use_queue(queue)
    served = []
    for _ in range(5):
        settle()
        served.append(at(window))
        press("1")
    settle()
    assert sorted(served) == sorted(on_disk(window)) and at(window) is None


def test_a_list_from_another_view_is_stepped_through(window, press):
    mentions = window.session.desk.lists.term_mentions("cold")[::-1]
    window.session.show_mentions(mentions[:2], "Errors")
    assert at(window) == ("102", 12) and "Errors · 1 of 2" in window.top.queue.text()
    press("1")
    assert at(window) == ("101", 22)
    press("1")
    assert at(window) is None


def test_searching_narrows_the_lists_and_its_keys_decide_nothing(window, press, settle):
    press("Ctrl+F", *"103")
    settle()
    press("Return", "Return")
    assert (at(window)[0], on_disk(window)) == ("103", {})
    assert len(window.sidebar.documents.numbers) == 1
    press("1")
    assert [id_ for id_, _ in on_disk(window)] == ["103"]


def test_a_key_held_down_decides_once(window):
    for kind, when in ((QEvent.Type.KeyRelease, 500), (QEvent.Type.ShortcutOverride, 500)):
        event = QKeyEvent(kind, Qt.Key.Key_1, Qt.KeyboardModifier.NoModifier, "1")
        event.setTimestamp(when)
        event.ignore()
        QCoreApplication.sendEvent(window.annotate.grid, event)
    assert event.isAccepted()  # which keeps the key from its action
    assert not window.menus.named("Sense 1").autoRepeat()


def test_a_concept_found_by_search_is_chosen_and_gets_the_next_digit(window, press, monkeypatch):
    monkeypatch.setattr(
        concept_search, "pick_concept", lambda session, *_: session.desk.concept(world.CALCIUM)
    )
    before = [each.concept.id for each in window.annotate.senses]
    press("/")
    assert on_disk(window)["101", 2].concepts == (world.CALCIUM,)
    assert [each.concept.id for each in window.annotate.senses] == [*before, world.CALCIUM]
    assert at(window) == ("101", 22)


def test_the_plan_queue_stops_at_the_quota_however_fast_the_keys(window, press, settle):
    set_plan(window.session.desk, Plan(["cold"], quota=1))
    window.use_queue("plan")
    settle()
    press("1", "1")
    settle()
    assert (len(on_disk(window)), at(window)) == (1, None)
