"""The Term view."""

import random
from collections import Counter

import pytest

from tests import world
from wsd_desk.desk import Desk
from wsd_desk.desk.curating.concordance import GroupKind
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.dialogs import concept_search
from wsd_desk.gui.term.page import LETTERS
from wsd_desk.records import AnnotatedDocument, Document

COUNT = 130  # more than one page, and more than is ranked at a time


@pytest.fixture
def window(desk, open_window, press, settle):
    rng, senses = random.Random(1), (world.COMMON_COLD, world.COLD_TEMPERATURE)
    documents = [
        Document(f"Case {n}. {world.sentence(senses[n % 2], rng, 'cold')}", str(n)) for n in range(COUNT)
    ]
    import_documents(desk, map(AnnotatedDocument, documents), "cases")
    desk.configure(suggestion="mrd", columns=("mrd",))
    desk.refresh()
    window = open_window(desk)
    press("Ctrl+2")
    settle()
    return window


def keys_of(lines):
    return [line.mention.key for line in lines]


def test_enter_confirms_the_lines_on_screen_as_one_bulk_step(window, press, settle):
    desk, page = window.session.desk, window.terms.page
    shown = list(page.lines)
    assert 15 < len(shown) < COUNT
    assert page.rowViewportPosition(page.model().rowCount() - 1) + page.row_height <= page.viewport().height()
    press("c", "-")
    assert keys_of(page.lines) == keys_of(shown)
    press("Return")
    gold = {answer.mention.key: answer.decision for answer in desk.gold()}
    assert gold.keys() == set(keys_of(shown))
    assert (gold[shown[2].mention.key].outcome, gold[shown[2].mention.key].how) == ("not-a-term", "chosen")
    for line in shown[:2] + shown[3:]:
        assert (gold[line.mention.key].concepts, gold[line.mention.key].how) == (
            (line.group.concept,),
            "bulk",
        )
    press("Ctrl+Z")
    settle()
    assert [answer.mention.key for answer in desk.gold()] == [shown[2].mention.key]
    assert set(keys_of(page.lines)) >= set(keys_of(shown[:2] + shown[3:]))


def test_skipping_shows_each_mention_once_and_going_back_shows_the_same_page(window, press, settle):
    page = window.terms.page
    first = keys_of(page.lines)
    press("Space", "Backspace")
    assert keys_of(page.lines) == first
    seen = []
    while len(seen) < COUNT:
        seen += keys_of(page.lines)
        press("Space")
        settle()
    assert len(seen) == len(set(seen)) == COUNT
    assert not list(window.session.desk.gold())


def test_a_second_enter_in_a_hurry_confirms_nothing(window, press, monkeypatch):
    count = len(window.terms.page.lines)
    press("Return")
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    press("Return")
    assert len(list(window.session.desk.gold())) == count


def test_a_smaller_window_has_a_shorter_page(window, press, settle):
    before = len(window.terms.page.lines)
    window.resize(1366, 560)
    settle()
    shown = len(window.terms.page.lines)
    press("Return")
    assert len(list(window.session.desk.gold())) == shown < before


def test_blind_lines_are_in_reading_order_and_are_never_confirmed(window, press, settle):
    window.session.desk.configure(blind_share=1)
    settle()
    lines = window.terms.page.lines
    assert [line.mention.document.id for line in lines] == [str(n) for n in range(len(lines))]
    assert {line.group for line in lines} == {(GroupKind.BLIND, "")}
    press("Return", "1", "2")
    assert [answer.decision.how for answer in window.session.desk.gold()] == ["blind", "blind"]


def test_decided_mentions_can_be_read_again_and_opened(window, press, settle):
    mention = window.terms.page.lines[0].mention
    press("0", "Ctrl+D")
    settle()
    seen = []
    while len(seen) < COUNT:
        seen += window.terms.page.lines
        press("Space")
        settle()
    assert [line.mention for line in seen if line.group.kind is GroupKind.ANSWERED] == [mention]
    chosen = window.terms.mention
    press("Shift+Return")
    assert (window.view_name, window.annotate.mention) == ("Annotate", chosen)


def test_the_audit_leads_to_a_wrong_decision(window, press, settle, in_dialog):
    desk, senses = window.session.desk, (world.COMMON_COLD, world.COLD_TEMPERATURE)
    wrong, *rest = desk.lists.term_mentions("cold")[:40]
    desk.decide(
        [Choice(wrong, senses[1:]), *(Choice(each, (senses[int(each.document.id) % 2],)) for each in rest)]
    )
    in_dialog(lambda dialog: dialog.accept())
    press("Ctrl+Shift+A")
    settle()
    assert (window.view_name, window.annotate.mention) == ("Annotate", wrong)
    assert "Audit · 1 of 40" in window.top.queue.text()


def decide_elsewhere(window, mention, outcome):
    with Desk.open(window.session.desk.path, "curator-a") as other:
        other.decide(Choice(mention, outcome=outcome))


def test_confirming_overwrites_no_decision_that_is_not_on_screen(window, press):
    desk, page = window.session.desk, window.terms.page
    shown = keys_of(page.lines)
    decide_elsewhere(window, page.lines[1].mention, "none")
    press("Return")
    assert [answer.decision.outcome for answer in desk.gold()] == ["none"]
    assert keys_of(page.lines) == shown and "None of these" in "".join(
        page.describe(row, 0) for row in page.visible_rows()
    )
    window.terms.paint_now()
    press("Return")
    assert Counter(answer.decision.outcome for answer in desk.gold()) == {"none": 1, "any": len(shown) - 1}


def test_anothers_removal_arrives_on_a_page_that_keeps_its_lines(window, press, settle, qtbot):
    page = window.terms.page
    press("Space", "d")
    shown = keys_of(page.lines)
    decide_elsewhere(window, page.lines[0].mention, "removed")
    qtbot.waitUntil(lambda: page.lines[0].state.status == "removed")
    settle()
    assert (keys_of(page.lines), page.place) == (shown, 3)
    press("Return")
    assert {answer.mention.key for answer in window.session.desk.gold()} == set(shown[1:])


def test_a_sense_found_by_search_serves_the_next_line_and_goes_with_one_undo(
    window, press, settle, monkeypatch
):
    desk, before = window.session.desk, list(window.terms.senses)
    monkeypatch.setattr(concept_search, "pick_concept", lambda *_: desk.concept(world.CALCIUM))
    press("/", str(len(before) + 1))
    assert [answer.decision.concepts for answer in desk.gold()] == [(world.CALCIUM,)] * 2
    press("Ctrl+Z", "Ctrl+Z")
    settle()
    assert (list(desk.gold()), list(window.terms.senses)) == ([], list(before))


def test_a_blind_share_gives_nothing_away_and_records_its_suggestions(window, press, settle):
    desk, page = window.session.desk, window.terms.page
    desk.configure(blind_share=0.5)
    settle()
    while not (blind := [line for line in page.lines if desk.is_blind(line.mention)]):
        press("Space")
        settle()
    assert {(line.group, line.suggested, line.margin) for line in blind} == {((GroupKind.BLIND, ""), "", 0)}
    numbers = [int(line.mention.document.id) for line in blind]
    assert numbers == sorted(numbers)
    press(LETTERS[page.lines.index(blind[0])], "0")
    (answer,) = desk.gold()
    assert answer.decision.how == "blind" and answer.decision.suggested in answer.mention.candidates
