import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, gold
from tests.desk.test_reviewing import COLD, ROOM, WIDE, agree, as_a_team, imported, remove, widen, widen_only
from wsd_desk.desk import Desk, sampling
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.reviewing import aliases
from wsd_desk.desk.reviewing.backlog import CaseFilter
from wsd_desk.desk.teams import reassign, rename_curator
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.dialogs import concept_search, plan, teams
from wsd_desk.gui.widgets import plain
from wsd_desk.records import Decision


@pytest.fixture
def review(desk, open_review):
    add(desk, range(4))
    for number, answer in enumerate([CHILL, "not-a-term", ILLNESS + CHILL, ILLNESS]):
        decide(desk, ILLNESS, number)
        decide(desk, answer, number, "curator-b")
    desk.note(first(desk), "<b>it spreads</b>")
    return open_review()


@pytest.fixture
def open_review(desk, open_window, press, settle):
    def show():
        window = open_window(desk)
        press("Ctrl+4")
        settle()
        return window.review

    return show


def tabs(review):
    return [review.tabs.tabText(place) for place in range(3)]


def rows(review):
    """The key of each row that has ticks, with its words and the columns of the ticks."""
    grid = review.adjudication.grid
    ticked = (
        (row, [name for name, ids in grid.backed.items() if row.concept.id in ids])
        for row in grid.shown.senses
    )
    return {row.key: f"{row.concept.name} – {', '.join(names)}" for row, names in ticked if names}


def digit(desk, concepts):
    return str(desk.lists.digits(first(desk))[concepts[0]])


def at(review):
    return review.adjudication.mention and review.adjudication.mention.document.id


def test_one_key_settles_a_dispute_and_undo_goes_back_to_it(review, desk, press, settle):
    assert tabs(review) == ["Disputed 3", "Waiting 0", "Unsure 0"]
    assert sorted(rows(review).values()) == ["Cold Temperature – curator-b", "Common Cold – curator-a"]
    assert review.adjudication.candidates.notes.toPlainText() == "curator-a: <b>it spreads</b>"
    press(digit(desk, CHILL), "Space", "-")
    assert gold(desk) == {("100", 4): CHILL, ("102", 4): "not-a-term", ("103", 4): ILLNESS}
    assert desk.mention_state(first(desk)).gold.how == "adjudicated"
    assert tabs(review)[0] == "Disputed 1" and at(review) == "101"
    press("Ctrl+Z")
    settle()
    assert ("102", 4) not in gold(desk) and at(review) == "102" and tabs(review)[0] == "Disputed 2"


def test_it_has_several_senses_going_back_search_and_notes(review, desk, press, settle, monkeypatch):
    press("+", digit(desk, CHILL), digit(desk, ILLNESS), "Return")
    assert set(gold(desk)["100", 4]) == {*ILLNESS, *CHILL} and at(review) == "101"
    found = desk.concept(desk.mentions(document(0))[2].candidates[0])
    monkeypatch.setattr(concept_search, "pick_concept", lambda *_: found)
    monkeypatch.setattr(plain, "ask", lambda *_: "see the title")
    press("Backspace", "#")
    assert "Cold Temperature – curator-b" in rows(review).values()
    press("/")
    state = desk.mention_state(first(desk))
    assert (state.gold.concepts, state.gold.how) == ((found.id,), "adjudicated")
    assert state.notes == {"curator-a": "see the title"}


def test_a_span_that_nobody_gave_keeps_the_columns_and_settles_the_case(review, desk, press, settle):
    said = []
    review.adjudication.session.said.connect(said.append)
    press("]")
    settle()
    assert sorted(rows(review).values()) == [
        "“cold”: Cold Temperature – curator-b",
        "“cold”: Common Cold – curator-a",
    ]
    assert "Now choose its concept" in said[-1]
    press("0")
    assert [a.mention.text for a in desk.gold()] == ["cold spread", "cold"] and tabs(review)[
        0
    ] == "Disputed 2"


@pytest.mark.parametrize("keys", [["a"], ["Down", "Shift+Return"]])
def test_an_answer_with_several_senses_has_a_letter_and_a_row(review, desk, press, keys):
    press("Space", "Space")
    review.adjudication.grid.go_to([row.key for row in review.adjudication.grid.shown.senses].index("a") - 1)
    press(*keys)
    assert set(gold(desk)["102", 4]) == {*ILLNESS, *CHILL}


def test_names_can_be_hidden_everywhere(review, press, settle):
    press("h")
    view = review.adjudication
    shown = [view.candidates.notes.toPlainText(), review.panel.list.describe(0, 0), *rows(review).values()]
    review.tabs.setCurrentIndex(3)
    settle()
    table = review.agreement.tables[0].table
    assert (table.rows[0][1], table.rows[0][2].value) == (4, 0.25)
    assert all("Curator " in text and "curator-" not in text for text in [*shown, table.text()])


@pytest.mark.parametrize(
    ("key", "settled"), [("a", {("100", 4): CHILL}), ("sense", {("100", 4): ILLNESS}), ("Shift+Del", {})]
)
def test_rival_spans_are_one_dispute_that_one_key_settles(desk, open_review, press, settle, key, settled):
    as_a_team(desk, b=agree, c=widen)
    review, sense = open_review(), digit(desk, ILLNESS)
    assert tabs(review)[0] == "Disputed 1"
    assert rows(review) == {sense: "Common Cold – b", "a": "“cold spread”: Cold Temperature – c"}
    press(sense if key == "sense" else key)
    settle()
    assert gold(desk) == settled and review.adjudication.case is None and tabs(review)[0] == "Disputed 0"
    assert [a.mention.text for a in desk.gold()] == {"a": ["cold spread"], "sense": ["cold"]}.get(key, [])
    press("Ctrl+Z")
    settle()
    assert tabs(review)[0] == "Disputed 1" and len(review.adjudication.case.states) == 2


def test_a_rival_span_with_no_concept_is_gone_to_and_then_decided(desk, open_review, press):
    as_a_team(desk, b=agree, c=widen_only)
    assert rows(open_review())["a"] == "“cold spread”: no concept yet – c"
    press("a", "0")
    assert [(a.mention.text, a.decision.outcome) for a in desk.gold()] == [("cold spread", "none")]
    assert not desk.lists.tally()["disputed"]


@pytest.mark.parametrize("other", [agree, widen])
def test_a_removal_is_an_answer_with_a_key(desk, open_review, press, other):
    as_a_team(desk, b=other, c=remove)
    press(next(key for key, text in rows(open_review()).items() if text == "No mention – c"))
    assert first(desk).start == ROOM[0]


def test_the_lead_sees_who_is_awaited_and_can_settle_without_them(desk, open_review, press, settle):
    as_a_team(desk, b=agree, c=lambda part: None)
    review = open_review()
    press("Ctrl+Tab")
    assert tabs(review)[1] == "Waiting 1" and review.adjudication.grid.backed["c"] == set()
    press("Return")
    assert gold(desk) == {}
    press(*rows(review))
    assert gold(desk) == {("100", 4): ILLNESS}


def test_an_unsure_mention_is_settled_from_its_list(desk, open_review, press):
    add(desk, [0])
    decide(desk, "unsure", 0, "curator-b")
    assert tabs(open_review())[2] == "Unsure 1"
    press("Ctrl+Tab", "Ctrl+Tab", "0")
    assert gold(desk) == {("100", 4): "none"}


def test_the_majority_is_accepted_for_the_rows_on_screen_as_one_undo(desk, open_review, press, settle, qtbot):
    add(desk, range(20))
    for curator in "abc":
        desk.curator, mentions = curator, [first(desk, number) for number in range(20)]
        desk.decide(Choice(mention, CHILL if curator == "a" else ILLNESS) for mention in mentions)
    decide(desk, "none", 1)
    desk.curator = "lead"
    review, said = open_review(), []
    review.adjudication.session.said.connect(said.append)
    shown = len(review.panel.list.whole_rows())
    qtbot.waitUntil(lambda: len(review.panel.list.page) == shown)  # only what has been painted is accepted
    press("Ctrl+Return")
    settle()
    assert 5 < shown < 20 and gold(desk) == {(str(100 + n), 4): ILLNESS for n in range(shown) if n != 1}
    assert said[-1] == f"Accepted the majority in {shown - 1} cases. Left: 1 with no majority."
    assert at(review) == str(100 + shown)
    press("Ctrl+Z")
    settle()
    assert gold(desk) == {} and at(review) == "100"
    press("Return")
    assert gold(desk) == {("100", 4): ILLNESS}


def test_a_case_is_repeated_only_where_the_words_and_answers_are_the_same(desk, open_review, press):
    same, other = [(COLD, ILLNESS), (ROOM, ILLNESS)], [(COLD, CHILL), (ROOM, CHILL)]
    imported(desk, 0, a=[(COLD, ILLNESS), (ROOM, "none")], b=other)
    imported(desk, 1, a=same, b=other)
    review = open_review()
    press("-", "=")
    assert gold(desk) == {("100", 4): "not-a-term"}
    press("Space", digit(desk, CHILL), "=")
    assert gold(desk) == {("100", 4): "not-a-term", ("101", 4): CHILL, ("101", 21): CHILL}
    assert at(review) == "100"


def test_a_click_on_the_agreement_table_opens_its_disputes_and_the_filters_narrow_them(
    desk, open_review, press, settle
):
    imported(desk, 0, a=[(COLD, ILLNESS)], b=[(COLD, ILLNESS)], c=[(COLD, CHILL)])
    imported(desk, 1, a=[(COLD, ILLNESS)], b=[(COLD, CHILL)], c=[(WIDE, ILLNESS)])
    review = open_review()
    review.tabs.setCurrentIndex(3)
    settle()
    assert ("1–9", "choose") not in review.window().bottom.hints.keys
    press("0")
    review.adjudication.answer(Decision("none"))  # as the menu would
    assert gold(desk) == {}
    table = review.agreement.tables[0]
    cell = table.model().index([row[0] for row in table.table.rows].index("a, b"), 2)
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(cell).center())
    assert (tabs(review)[0], at(review), review.panel.curators.currentText()) == (
        "Disputed 1 of 2",
        "101",
        "a, b",
    )
    review.panel.curators.setFocus()
    press("Home")
    review.panel.kind.setFocus()
    press("Down")
    assert (tabs(review)[0], at(review), review.panel.kind.currentText()) == (
        "Disputed 1 of 2",
        "100",
        "Concept",
    )
    press("0")
    assert gold(desk) == {("100", 4): "none"} and tabs(review)[0] == "Disputed 0 of 1"
    review.panel.clear.click()
    assert (tabs(review)[0], at(review), review.panel.clear.isEnabled()) == ("Disputed 1", "101", False)


def test_an_answer_that_was_not_on_screen_is_shown_and_not_overruled(review, desk):
    said = []
    review.adjudication.session.said.connect(said.append)
    with Desk.open(desk.path, "curator-c") as other:
        decide(other, "none")
    review.adjudication.answer(Decision("not-a-term"))  # before the window has noticed
    assert "changed elsewhere" in said[-1] and ("100", 4) not in gold(desk)
    assert rows(review)["0"] == "None of these – curator-c"


def test_it_follows_another_program_and_drops_a_key_meant_for_what_was_there(
    review, desk, press, qtbot, monkeypatch
):
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    with Desk.open(desk.path, "lead") as other:
        decide(other, CHILL, how="adjudicated")
    qtbot.waitUntil(lambda: tabs(review)[0] == "Disputed 2")
    press("0")
    assert at(review) == "101" and ("101", 4) not in gold(desk)


def test_a_hidden_suggestion_leaves_no_trace(desk, open_review):
    add(desk, range(2))
    desk.configure(blind_share=1)
    for number, suggested in enumerate(ILLNESS + CHILL):
        desk.withheld[first(desk, number).key] = suggested
        decide(desk, "none", number)
        decide(desk, "not-a-term", number, "curator-b")
    view, screens = open_review().adjudication, []
    for _ in range(2):
        screens.append(view.candidates.grab().toImage())
        view.advance()
    assert screens[0] == screens[1]


def test_with_no_shared_mentions_it_says_so(window, press, settle):
    press("Ctrl+4", "1", "Ctrl+Return")
    window.review.tabs.setCurrentIndex(3)
    settle()
    assert "No shared mentions" in window.review.agreement.note.text()
    assert gold(window.session.desk) == {}


def test_splitting_and_merging_from_the_window(session, in_dialog, settle, messages, monkeypatch, qtbot):
    def fill(dialog):
        dialog.curators.setPlainText("curator-b\n\ncurator-c\n")
        dialog.overlap.setValue(100)
        dialog.accept()

    in_dialog(fill)
    teams.SplitDialog(session).ask()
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


def test_a_key_shows_a_row_that_is_off_screen_before_it_settles_on_it(desk, open_review, press, settle):
    as_a_team(desk, b=agree, c=widen)
    view, said = open_review().adjudication, []
    view.session.said.connect(said.append)
    view.grid.setFixedHeight(view.grid.height_for(2))
    settle()
    last = view.grid.shown.senses[-1]
    press(last.key)
    assert gold(desk) == {} and "not on screen" in said[-1]
    press(last.key)
    assert gold(desk) == {("100", 4): (last.concept.id,)} and said[-1] == f"“cold”: {last.concept.name}."


@pytest.mark.parametrize("colleague", [agree, widen])
@pytest.mark.parametrize("key", ["sense", "Shift+Del"])
def test_an_awaited_curator_sees_no_answer_and_gives_their_own(
    desk, open_review, press, settle, colleague, key
):
    as_a_team(desk, b=colleague, c=lambda part: None)
    desk.curator = "c"
    review = open_review()
    press("Ctrl+Tab")
    view, mention = review.adjudication, review.adjudication.mention
    assert tabs(review)[1] == "Waiting 1"
    assert rows(review) == {} and "your own answer" in view.candidates.caveat.text()
    assert [mark.mention.text for mark in view.text.marks] == ["cold", "cold", "culture"]
    assert review.panel.list.describe(0, 0) == mention.in_context() and mention.text == "cold"
    press(digit(desk, CHILL) if key == "sense" else key)
    settle()
    state = desk.mention_state(mention)
    assert state.answer_of("c").outcome == ("any" if key == "sense" else "removed")
    assert not state.adjudications and gold(desk) == {}


def test_undoing_a_merge_empties_the_list_and_redoing_it_fills_it(desk, open_review, press, settle):
    as_a_team(desk, b=agree, c=widen)
    review = open_review()
    press("Ctrl+Z")
    settle()
    assert tabs(review)[0] == "Disputed 0"
    press("Ctrl+Shift+Z")
    settle()
    assert tabs(review)[0] == "Disputed 1" and len(rows(review)) == 2


def test_disputes_that_come_in_behind_another_tab_are_served(desk, open_review, settle):
    review = open_review()
    review.tabs.setCurrentIndex(4)
    imported(desk, 0, a=[(COLD, ILLNESS)], b=[(COLD, CHILL)])
    settle()
    review.tabs.setCurrentIndex(0)
    assert (tabs(review)[0], at(review)) == ("Disputed 1", "100")


def test_a_filter_follows_a_curator_who_is_renamed(review, desk, settle):
    review.show_disputes(CaseFilter(curators=("curator-a", "curator-b")))
    rename_curator(desk, "curator-b", "curator-c")
    settle()
    assert (tabs(review)[0], review.panel.curators.currentText()) == ("Disputed 3", "curator-a, curator-c")
    assert review.panel.backlog.curators == {"curator-a", "curator-c"}


def test_the_order_of_names_does_not_give_away_curators_who_came_later(
    desk, open_review, press, settle, monkeypatch
):
    monkeypatch.setattr(aliases.random, "shuffle", lambda keys: keys.sort(reverse=True))
    review = open_review()
    press("h")
    imported(desk, 0, a=[(COLD, ILLNESS)], b=[(COLD, CHILL)])
    settle()
    assert sorted(rows(review).values()) == ["Cold Temperature – Curator 1", "Common Cold – Curator 2"]
    review.tabs.setCurrentIndex(4)
    settle()
    assert [row[0] for row in review.curators.table.table.rows][:2] == ["Curator 1", "Curator 2"]


def test_a_successor_does_not_cost_the_majority_that_their_predecessor_was_part_of(desk, open_review, press):
    as_a_team(desk, b=agree, c=agree, d=widen)
    reassign(desk, "b", ["e"], desk.path.with_name("late"))
    assert open_review().adjudication.case.asked == 3
    press("Return")
    assert gold(desk)["100", 4] == ILLNESS


def test_a_tall_window_shows_every_pair_of_curators(desk, open_review, settle):
    imported(desk, 0, **{name: [(COLD, ILLNESS if name < "c" else CHILL)] for name in "abcd"})
    review = open_review()
    review.tabs.setCurrentIndex(3)
    settle()
    pairs = review.agreement.tables[0]
    review.window().resize(2560, 1440)
    settle()
    assert len(pairs.table.rows) > 6 and pairs.height() == pairs.height_for(100)
