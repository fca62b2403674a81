"""Several lines are selected and decided at once, by keys and by mouse."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests import world
from tests.gui.annotate.test_mouse_and_layout import LEFT, click, from_menu, point_at
from tests.gui.term.test_view import decide_elsewhere
from wsd_desk.desk.curating.editing import draft_concept
from wsd_desk.gui.dialogs import concept_search

NONE, SHIFT, CTRL = (getattr(Qt.KeyboardModifier, f"{name}Modifier") for name in ("No", "Shift", "Control"))
ILL, ICY = "A cold with cough, sneezing and a virus, case {}.", "Freezing cold air, ice and winter, case {}."


@pytest.fixture
def view(desk, on_term):
    """Twelve lines, in groups of eight and four."""
    desk.configure(suggestion="mrd", columns=("mrd",))
    view = on_term("cold", *map(ILL.format, range(8)), *map(ICY.format, range(4)))
    assert sorted(map(len, view.page.groups)) == [4, 8]
    return view


def decided(view):
    """Give each decided line's concept or outcome, by its place, as it is on disk."""
    gold = {answer.mention.key: answer.decision for answer in view.desk.gold()}
    found = ((place, gold.pop(line.mention.key, None)) for place, line in enumerate(view.page.lines))
    on_page = {place: each.concepts[0] if each.concepts else each.outcome for place, each in found if each}
    assert not gold, "a line that is not on the page was decided"
    return on_page


def at_row(table, row, x=300):
    return QPoint(x, table.rowViewportPosition(row) + 5)


def at_line(page, place):
    return at_row(page, place + sum(group.start <= place for group in page.groups))


def test_eleven_lines_of_twelve_cost_three_keys_and_one_undo(view, press, settle):
    second = view.senses[1].concept.id
    press("Ctrl+A", "Shift+C", "2")
    assert decided(view) == {place: second for place in range(12) if place != 2}
    assert {answer.decision.how for answer in view.desk.gold()} == {"bulk"}
    press("Ctrl+Z")
    settle()
    assert decided(view) == {}


@pytest.mark.parametrize(
    ("keys", "places"),
    [
        ("Shift+C Shift+F", [2, 5]),
        ("b Shift+F", [1, 5]),
        ("b Shift+F Shift+B", [5]),
        ("b Shift+F d", [3]),
        ("b Shift+Z", [1]),
        ("b Shift+B", []),
        ("Shift+Down Shift+Down Shift+Down Shift+Up", [0, 1, 2]),
        ("b Shift+F Shift+Down", [1, 5, 6]),
        ("j Shift+End", [9, 10, 11]),
        ("c Ctrl+Shift+Up", [0, 1, 2]),
        ("c Ctrl+A Esc", [2]),
    ],
)
def test_keys_select(view, press, keys, places):
    press(*keys.split(), "0")
    assert decided(view) == dict.fromkeys(places, "none")


@pytest.mark.parametrize("keys", [("*", "1"), ("Alt+1",)])
def test_a_group_moves_but_for_the_lines_already_corrected(view, press, keys):
    first = view.senses[0].concept.id
    press("j", "-", *keys)
    assert decided(view) == dict.fromkeys(view.page.groups[1], first) | {9: "not-a-term"}


def test_select_all_takes_only_what_is_still_on_screen(on_term, press, settle):
    view = on_term("cold", *map(ILL.format, range(60)))
    press("Ctrl+A")
    before = len(view.page.lines)
    view.window().resize(1366, 560)
    settle()
    press("0")
    assert len(decided(view)) == len(view.page.lines) < before
    shown = len(view.page.lines)
    press("Ctrl+A", "Space", "0")
    assert len(list(view.desk.gold())) == shown + 1


def test_a_tall_window_has_a_letter_for_every_line(on_term, press, settle):
    view = on_term("cold", *map(ILL.format, range(60)))
    view.window().resize(2560, 1400)
    settle()
    press("z", "0")
    assert (len(view.page.lines), decided(view)) == (26, {25: "none"})


def test_a_selection_with_an_unseen_decision_saves_nothing(view, press):
    press("Ctrl+A")
    decide_elsewhere(view.window(), view.page.lines[7].mention, "none")
    press("1")
    assert decided(view) == {7: "none"}


def test_blind_lines_in_a_selection_are_recorded_as_blind(view, press, settle):
    view.desk.configure(blind_share=0.5)
    settle()
    press("Ctrl+A", "1")
    gold = list(view.desk.gold())
    assert {(view.desk.is_blind(a.mention), a.decision.how) for a in gold} == {
        (True, "blind"),
        (False, "bulk"),
    }
    assert len(gold) == 12 and all(answer.decision.suggested for answer in gold)


def test_a_concept_defined_for_a_selection_is_defined_once(view, press, settle, monkeypatch):
    monkeypatch.setattr(concept_search, "pick_concept", lambda *_: draft_concept("Cold agglutinin"))
    press("b", "Shift+D", "Shift+E", "/")
    (concept,) = view.desk.defined
    assert decided(view) == dict.fromkeys((1, 3, 4), concept)
    press("Ctrl+Z")
    settle()
    assert not decided(view) and not view.desk.defined


def test_flags_and_clearing_reach_every_selected_line(view, press):
    press("Ctrl+A", "0", "a", "Shift+Down", "!", "Del")
    assert sorted(decided(view)) == list(range(2, 12))
    assert [bool(line.state.flag) for line in view.page.lines[:3]] == [True, True, False]
    press("Ctrl+Z")
    assert len(decided(view)) == 12


def test_a_line_names_its_document_and_selects_its_others(on_term, press):
    view = on_term("cold", "A cold, and then a cold.", "One more cold.")
    ids = [line.mention.document.id for line in view.page.lines]
    press("abc"[ids.index("0")], "=")
    assert [line.mention.document.id for line in view.page.selected_lines] == ["0", "0"]
    assert "\n0 · open" in view.page.describe(view.page.row, 0)
    QTest.mouseClick(view.text.viewport(), LEFT, pos=point_at(view.text, 20))
    assert [line.mention.start for line in view.page.selected_lines] == [19]


def test_clicks_select_lines_ranges_and_groups(view):
    page, port = view.page, view.page.viewport()
    for held, place, places in (
        (NONE, 1, [1]),
        (SHIFT, 3, [1, 2, 3]),
        (CTRL, 9, [1, 2, 3, 9]),
        (CTRL, 2, [1, 3, 9]),
    ):
        QTest.mouseClick(port, LEFT, held, at_line(page, place))
        assert page.selection.places == places
    QTest.mouseClick(port, LEFT, NONE, at_row(page, 0))
    assert page.selection.places == list(page.groups[0])
    QTest.mousePress(port, LEFT, NONE, at_line(page, 10))
    QTest.mouseMove(port, at_line(page, 2))
    QTest.mouseRelease(port, LEFT, NONE, at_line(page, 2))
    assert decided(view) == {}
    click(view.window(), "None")
    assert sorted(decided(view)) == list(range(2, 11))


def test_a_menu_acts_on_the_selection_or_on_what_is_under_the_pointer(view, press):
    page = view.page
    press("a", "Shift+B")
    from_menu(page.viewport(), at_line(page, 1), "None of These")
    press("a", "Shift+B")
    from_menu(page.viewport(), at_line(page, 11), "Not a Term")
    from_menu(page.viewport(), at_row(page, 0), "Cold Temperature")
    rest = dict.fromkeys(page.groups[0], world.COLD_TEMPERATURE)
    assert decided(view) == rest | {0: "none", 1: "none", 11: "not-a-term"}


def test_a_sense_is_chosen_as_in_annotate(view, press):
    legend, port, (first, second) = (
        view.legend,
        view.legend.viewport(),
        (s.concept.id for s in view.senses[:2]),
    )
    QTest.mouseClick(port, LEFT, pos=at_row(legend, 1))
    assert (decided(view), view.session.concept) == ({}, second)
    QTest.mouseDClick(port, LEFT, pos=at_row(legend, 1))
    QTest.mouseClick(port, LEFT, pos=at_row(legend, 0, 15))
    QTest.mouseDClick(port, LEFT, pos=at_row(legend, 0, 15))  # the second click of two
    assert decided(view) == {0: second, 1: first}
    from_menu(port, at_row(legend, 1), "Choose")
    press("Left", "Alt+Return")
    assert decided(view) == {0: second, 1: first, 2: second, 3: first}


def test_a_senses_card_opens(view, press, in_dialog):
    titles = []
    in_dialog(lambda dialog: titles.append(dialog.windowTitle()))
    press("Right", "Ctrl+K")
    assert titles == ["Concept"]


def test_a_double_click_opens_the_line(view):
    mention = view.page.lines[4].mention
    QTest.mouseClick(view.page.viewport(), LEFT, pos=at_line(view.page, 4))
    QTest.mouseDClick(view.page.viewport(), LEFT, pos=at_line(view.page, 4))
    assert (view.window().view_name, view.window().annotate.mention) == ("Annotate", mention)


def test_the_very_next_page_has_learned_from_a_correction(desk, on_term, press, settle):
    desk.configure(suggestion="mfs", columns=("mfs",))
    view = on_term("cold", *map(ILL.format, range(60)))
    second = view.senses[1].concept.id
    assert second not in {line.suggested for line in view.page.lines}
    press("Ctrl+A", "2", "Return")
    settle()
    assert {line.suggested for line in view.page.lines} == {second}
