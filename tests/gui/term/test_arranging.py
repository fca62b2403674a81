"""Lines are sorted and filtered by the word to the left or right, over the whole term."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.annotate.test_mouse_and_layout import click
from wsd_desk.desk.curating.concordance import GroupKind

COUNT = 130  # more than is ranked at a time


@pytest.fixture
def view(desk, on_term):
    """The last three lines in reading order are `bitter cold air`."""
    desk.configure(suggestion="mrd", columns=("mrd",))
    usual = (f"Case {n}: the cold virus gave a cough." for n in range(COUNT - 3))
    return on_term("cold", *usual, *(f"Day {n} of Bitter cold air, a culture." for n in range(3)))


def ids(lines):
    return [int(line.mention.document.id) for line in lines]


def gold(view):
    return sorted(int(answer.mention.document.id) for answer in view.desk.gold())


@pytest.mark.parametrize("key", "[]")
def test_sorting_reaches_the_whole_term_and_a_word_is_a_group(view, press, settle, key):
    press(key)
    settle()
    assert sorted(ids(view.page.lines[:3])) == [127, 128, 129] and view.page.groups[0] == range(3)
    press("*", "0")
    assert gold(view) == [127, 128, 129]
    seen = []
    while len(seen) < COUNT:
        seen += ids(view.page.lines)
        press("Space")
        settle()
    assert sorted(seen) == list(range(COUNT))


def test_enter_in_a_sorted_page_saves_the_suggestion_beside_each_line(view, press, settle):
    click(view.window(), "Right")
    settle()
    shown = {line.mention.key: (line.suggested,) for line in view.page.lines}
    assert len(set(shown.values())) == 2 and "Cold Temperature" in view.page.describe(0, 0)
    press("Return")
    assert {answer.mention.key: answer.decision.concepts for answer in view.desk.gold()} == shown


def test_typing_a_filter_decides_nothing_and_the_rest_of_the_term_follows_it(view, press, settle):
    press("Ctrl+L", "1", "-", "0", "Ctrl+A", "a", "i", "*", "Return")
    settle()
    assert (sorted(ids(view.page.lines)), gold(view)) == ([127, 128, 129], [])
    assert view.page.hasFocus() and "the filter kept 3" in view.about.text()
    press("Return")
    settle()
    assert (gold(view), view.term, view.arranging.fields["right"].text()) == ([127, 128, 129], "cold", "")
    assert len(view.page.lines) > 10


def test_a_filter_that_keeps_nothing_stays_on_the_term(view, press, settle, qtbot):
    press("Ctrl+L", "Ctrl+L")
    QTest.keyClicks(QApplication.focusWidget(), "air")
    qtbot.waitUntil(lambda: "No line" in view.page.placeholder)
    press("Return", "Return", "Space", "Ctrl+A", "1")
    settle()
    assert (view.term, view.page.lines, gold(view)) == ("cold", [], [])
    press("Esc")
    settle()
    assert view.page.lines


def test_a_line_gives_its_word_to_the_filter_until_the_term_changes(view, press, settle):
    press("]")
    settle()
    press("{")
    settle()
    assert (view.arranging.fields["left"].text(), len(view.page.lines)) == ("bitter", 3)
    click(view.window(), "Next term")
    settle()
    assert (view.term, len(view.page.lines), view.arranging.arrangement.filters) == ("culture", 3, False)


def test_undo_shows_its_line_whatever_the_filter(view, press, settle):
    (undone,) = ids(view.page.selected_lines)
    press("0", "Ctrl+L", "a", "i", "r", "Return")
    settle()
    press("Ctrl+Z")
    settle()
    assert ids(view.page.lines)[0] == undone and not gold(view)


def test_sorted_blind_lines_tell_no_suggestion(view, press, settle):
    view.desk.configure(blind_share=1)
    press("]")
    settle()
    assert {line.group for line in view.page.lines} == {(GroupKind.BLIND, "")}
    assert "Cold" not in "".join(view.page.describe(row, 0) for row in view.page.visible_rows())
    press("Return")
    assert not gold(view)
