import pytest
from PySide6.QtWidgets import QFileDialog

from tests.desk.helpers import CHILL, ILLNESS, add, decide, first, gold
from wsd_desk.desk import Desk, sampling
from wsd_desk.desk.desk import Choice
from wsd_desk.gui.dialogs import plan, teams
from wsd_desk.gui.review.view import ReviewView


@pytest.fixture
def review(desk, open_window, press, settle):
    add(desk, range(4))
    for number, answer in enumerate([CHILL, "not-a-term", ILLNESS + CHILL, ILLNESS]):
        decide(desk, ILLNESS, number)
        decide(desk, answer, number, "curator-b")
    desk.note(first(desk), "<b>it spreads</b>")
    window = open_window(desk)
    press("Ctrl+4")
    settle()
    return window.findChild(ReviewView)


def test_one_key_settles_a_dispute_and_undo_reopens_it(review, desk, press, settle):
    assert "3 disputes left" in review.disputes.heading.text()
    assert "curator-a: Common Cold – “<b>it spreads</b>”" in review.disputes.answers.toPlainText()
    press(str(desk.lists.digits(first(desk))[CHILL[0]]), "Space", "-")
    assert gold(desk) == {("100", 4): CHILL, ("102", 4): "not-a-term", ("103", 4): ILLNESS}
    assert desk.mention_state(first(desk)).gold.how == "adjudicated"
    press("Ctrl+Z")
    settle()
    assert ("102", 4) not in gold(desk)


def test_an_answer_with_several_senses_is_chosen_by_its_row(review, desk, press):
    press("Space", "Space")
    press(*["Down"] * len(review.disputes.options.options), "Return")
    assert set(gold(desk)["102", 4]) == {*ILLNESS, *CHILL}


def test_names_can_be_hidden_everywhere(review, press):
    overall, pairs, _ = (view.table for view in review.agreement.tables)
    assert overall.rows[0][1:3] == [4, 0.25] and pairs.rows[0][0] == "curator-a, curator-b"
    press("h")
    shown = [review.disputes.answers.toPlainText(), review.agreement.tables[1].table.text()]
    shown += [review.disputes.options.describe(row, 0) for row in range(2)]
    assert all("Curator " in text and "curator-" not in text for text in shown)


def test_with_no_shared_mentions_it_says_so(window, press, settle):
    press("Ctrl+4", "1")
    settle()
    assert "No shared mentions" in window.findChild(ReviewView).agreement.note.text()
    assert gold(window.session.desk) == {}


def test_splitting_and_merging_from_the_window(session, in_dialog, settle, messages, monkeypatch, qtbot):
    def fill(dialog):
        dialog.curators.setPlainText("curator-b\n\ncurator-c\n")
        dialog.overlap.setValue(100)
        dialog.accept()

    in_dialog(fill)
    teams.split_project(session)
    settle()
    paths = sorted(session.desk.path.with_name("project parts").iterdir())
    assert len(paths) == 2 and "for curator-c" in messages[-1]
    for path, curator in zip(paths, ("curator-b", "curator-c"), strict=True):
        with Desk.open(path, curator) as own:
            own.refresh()
            own.decide(Choice(own.lists.term_mentions("cold")[0], ILLNESS))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, paths)), ""))
    teams.merge_projects(session)
    settle()
    assert "Merged 2 decisions" in messages[-1] and gold(session.desk) == {("101", 2): ILLNESS}


def test_a_plan_is_served_until_its_quota(window, session, in_dialog, settle, press):
    def fill(dialog):
        dialog.terms.setPlainText("cold")
        dialog.quota.setValue(1)
        dialog.accept()

    in_dialog(fill)
    plan.edit_plan(session)
    settle()
    assert window.annotate.queue.name == "plan" and session.mention.term == "cold"
    window.activateWindow()
    settle()
    press("1")
    settle()
    assert [quota.wanted for quota in sampling.quotas(session.desk)] == [0]
