import pytest
from PySide6.QtWidgets import QFileDialog

from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, gold
from tests.desk.test_reviewing import agree, as_a_team, remove, widen
from wsd_desk.desk import Desk, sampling
from wsd_desk.desk.desk import Choice
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.dialogs import plan, teams
from wsd_desk.gui.review.view import ReviewView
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
        return window.findChild(ReviewView)

    return show


def tabs(review):
    return [review.tabs.tabText(place) for place in range(review.tabs.count())]


def rows(review):
    """The key and the words of each option that somebody backs."""
    listed = review.options
    return {listed.keys[n]: listed.describe(n, 0) for n, each in enumerate(listed.options) if each.backing}


def test_one_key_settles_a_dispute_and_undo_goes_back_to_it(review, desk, press, settle):
    assert tabs(review) == ["Disputed 3", "Waiting 0", "Unsure 0"]
    assert "curator-a: Common Cold – “<b>it spreads</b>”" in review.answers.toPlainText()
    press(str(desk.lists.digits(first(desk))[CHILL[0]]), "Space", "-")
    assert gold(desk) == {("100", 4): CHILL, ("102", 4): "not-a-term", ("103", 4): ILLNESS}
    assert desk.mention_state(first(desk)).gold.how == "adjudicated"
    assert tabs(review)[0] == "Disputed 1" and review.mention.document.id == "101"
    press("Ctrl+Z")
    settle()
    assert ("102", 4) not in gold(desk) and review.mention.document.id == "102"


@pytest.mark.parametrize("keys", [["a"], ["Down", "Down", "Return"]])
def test_an_answer_with_several_senses_has_a_letter_and_a_row(review, desk, press, keys):
    press("Backspace", *keys)
    assert set(gold(desk)["102", 4]) == {*ILLNESS, *CHILL}


def test_names_can_be_hidden_everywhere(review, press):
    overall, pairs, _ = (view.table for view in review.agreement.tables)
    assert overall.rows[0][1:3] == (4, 0.25) and pairs.rows[0][0] == "curator-a, curator-b"
    press("h")
    shown = [review.answers.toPlainText(), review.agreement.tables[1].table.text(), *rows(review).values()]
    assert all("Curator " in text and "curator-" not in text for text in shown)


@pytest.mark.parametrize(
    ("key", "settled"), [("a", {("100", 4): CHILL}), ("sense", {("100", 4): ILLNESS}), ("Shift+Del", {})]
)
def test_rival_spans_are_one_dispute_that_one_key_settles(desk, open_review, press, settle, key, settled):
    as_a_team(desk, b=agree, c=widen)
    review = open_review()
    digit = str(desk.lists.digits(first(desk))[ILLNESS[0]])
    assert tabs(review)[0] == "Disputed 1" and [m.mention.text for m in review.text.marks] == [
        "cold spread",
        "cold",
    ]
    assert "2 mentions in all" in review.remark.text()
    assert rows(review).keys() == {digit, "a"} and rows(review)["a"].startswith(
        "“cold spread”: Cold Temperature"
    )
    assert "c on “cold”: changed it to “cold spread”" in review.answers.toPlainText()
    press(digit if key == "sense" else key)
    settle()
    assert gold(desk) == settled and review.case is None and tabs(review)[0] == "Disputed 0"
    assert [a.mention.text for a in desk.gold()] == {"a": ["cold spread"], "sense": ["cold"]}.get(key, [])
    press("Ctrl+Z")
    settle()
    assert tabs(review)[0] == "Disputed 1" and len(review.case.states) == 2


def test_a_removal_is_an_answer_with_a_key(desk, open_review, press):
    as_a_team(desk, b=agree, c=remove)
    assert rows(open_review())["a"] == "Removed\nNo mention here\nc"
    press("a")
    assert (4, 8) not in [mention.spans[0] for mention in desk.mentions(document(0))]


def test_the_lead_sees_who_is_awaited_and_can_settle_without_them(desk, open_review, press, settle):
    as_a_team(desk, b=agree, c=lambda part: None)
    review = open_review()
    press(".")
    assert tabs(review)[1] == "Waiting 1" and review.remark.text() == "Still to come from c (1 mention)."
    assert "Awaited: c" in review.answers.toPlainText()
    press(*rows(review))
    settle()
    assert gold(desk) == {("100", 4): ILLNESS} and not review.remark.isVisible()


def test_an_unsure_mention_is_settled_from_its_list(desk, open_review, press):
    add(desk, [0])
    decide(desk, "unsure", 0, "curator-b")
    assert tabs(open_review())[2] == "Unsure 1"
    press(",", "0")
    assert gold(desk) == {("100", 4): "none"}


def test_an_answer_that_was_not_on_screen_is_shown_and_not_overruled(review, desk, press, settle, messages):
    with Desk.open(desk.path, "curator-c") as other:
        decide(other, "none")
    review.answer(Decision("not-a-term"))  # before the window has noticed
    assert "changed elsewhere" in messages[-1] and ("100", 4) not in gold(desk)
    assert "curator-c: None of these" in review.answers.toPlainText()


def test_it_follows_another_program_and_drops_a_key_meant_for_what_was_there(
    review, desk, press, qtbot, monkeypatch
):
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    with Desk.open(desk.path, "lead") as other:
        decide(other, CHILL, how="adjudicated")
    qtbot.waitUntil(lambda: tabs(review)[0] == "Disputed 2")
    press("0")
    assert review.mention.document.id == "101" and ("101", 4) not in gold(desk)


def test_a_hidden_suggestion_leaves_no_trace(desk, open_review):
    add(desk, range(2))
    desk.configure(blind_share=1)
    for number, suggested in enumerate(ILLNESS + CHILL):
        desk.withheld[first(desk, number).key] = suggested
        decide(desk, "none", number)
        decide(desk, "not-a-term", number, "curator-b")
    review, screens = open_review(), []
    for _ in range(2):
        screens.append((review.answers.toPlainText(), review.options.grab().toImage()))
        review.advance()
    assert screens[0] == screens[1]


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
    review, said = open_review(), []
    review.session.said.connect(said.append)
    review.options.setFixedHeight(2 * review.options.row_height)
    settle()
    key, option = review.options.keys[-1], review.options.options[-1]
    press(key)
    assert gold(desk) == {} and "not on screen" in said[-1]
    press(key)
    assert gold(desk) == {("100", 4): option.decision.concepts}
    assert said[-1] == f"“{option.mention.text}”: {option.decision.names[0]}."


@pytest.mark.parametrize("key", ["Shift+Del", "wide"])
def test_a_removal_against_another_span_is_shown_and_settled(desk, open_review, press, settle, key):
    as_a_team(desk, b=remove, c=widen)
    review = open_review()
    assert tabs(review)[0] == "Disputed 1" and "b on “cold”: Removed" in review.answers.toPlainText()
    wide = next(key for key, text in rows(review).items() if "cold spread" in text)
    press(wide if key == "wide" else key)
    settle()
    assert [answer.mention.text for answer in desk.gold()] == ["cold spread"] * (key == "wide")
    assert review.case is None and tabs(review)[0] == "Disputed 0"


@pytest.mark.parametrize("colleague", [agree, widen])
@pytest.mark.parametrize("key", ["sense", "Shift+Del"])
def test_an_awaited_curator_sees_no_answer_and_gives_their_own(
    desk, open_review, press, settle, colleague, key
):
    as_a_team(desk, b=colleague, c=lambda part: None)
    desk.curator = "c"
    review = open_review()
    press(".")
    assert rows(review) == {} and review.answers.toPlainText().startswith("This mention waits for you")
    assert [mark.mention.text for mark in review.text.marks] == [
        "cold"
    ] and "span" not in review.heading.text()
    mention = review.mention
    press(str(desk.lists.digits(mention)[CHILL[0]]) if key == "sense" else key)
    settle()
    state = desk.mention_state(mention)
    assert state.answer_of("c").outcome == ("any" if key == "sense" else "removed")
    assert not state.adjudications and gold(desk) == {}
