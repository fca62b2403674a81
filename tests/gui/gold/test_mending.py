"""Seeing and mending the gold in the window, by real keys."""

from collections import Counter

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.world import CALCIUM, COLD_TEMPERATURE, COMMON_COLD, COUGH
from wsd_desk.desk import mending
from wsd_desk.desk.audit import audit
from wsd_desk.desk.curating.editing import draft_concept
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.sampling import Plan, Quota, set_plan
from wsd_desk.gui import theme
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.dialogs import plan
from wsd_desk.gui.shell import options


@pytest.fixture
def decided(window, settle):
    """The three `cold`s are the illness, and so is `culture`. `CA` is open."""
    desk = window.session.desk
    desk.decide(
        [Choice(m, COMMON_COLD) for term in ("cold", "culture") for m in desk.lists.term_mentions(term)]
    )
    window.annotate.reload()
    settle()
    return window


def gold(window):
    return [answer.decision.concepts[0] for answer in window.session.desk.gold()]


def labels(window):
    return [mark.label for mark in window.annotate.text.marks]


def keys_of(window):
    return {sense.key: sense.concept.id for sense in window.annotate.senses}


def type_in(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def test_the_gold_view_leads_from_a_concept_and_its_string_to_a_mention(decided, press, settle):
    press("Ctrl+5")
    settle()
    view = decided.gold
    assert view.concepts.table.rows == [("Common Cold", COMMON_COLD, 4, 3, 2)]
    assert (
        view.strings.table.rows == [("(all)", 4), ("cold", 3), ("culture", 1)] and len(view.lines.places) == 4
    )
    press("Tab", "Down")
    settle()
    press("Tab", "Down", "Down")
    assert "Rats in the [cold]" in view.lines.describe(2, 0) and len(view.lines.places) == 3
    press("Return")
    assert (decided.view_name, decided.annotate.mention.document.id) == ("Annotate", "102")
    press("2", "Ctrl+5")
    settle()
    assert [each.mentions for each in view.found] == [3, 1] and view.term == "cold"
    press("Ctrl+F")
    type_in("temp")
    settle()
    press("Return")
    assert (view.concept.id, view.concepts.hasFocus(), decided.view_name) == (COLD_TEMPERATURE, True, "Gold")


def test_a_concept_is_replaced_from_the_gold_view_as_one_undo(decided, press, settle, in_dialog, qtbot):
    def find(dialog):
        type_in("cough")
        press("Return")
        qtbot.waitUntil(lambda: not dialog.isVisible())

    def replace(dialog):
        assert not dialog.ok.isEnabled() and dialog.effect.text() == "This changes 3 gold mentions."
        in_dialog(find)
        press("Tab", "Space")
        dialog.ok.click()

    press("Ctrl+5")
    settle()
    press("Tab", "Down")
    in_dialog(replace)
    press("Ctrl+R")
    settle()
    assert gold(decided) == [COUGH, COUGH, COUGH, COMMON_COLD] and decided.gold.concept.id == COUGH
    assert labels(decided) == ["Cough", "Cough"]
    press("Ctrl+Z")
    settle()
    assert gold(decided) == [COMMON_COLD] * 4 and [each.id for each in decided.gold.found] == [COMMON_COLD]


def test_a_new_local_concept_can_replace_one_and_be_edited(decided, press, settle, in_dialog):
    desk = decided.session.desk
    local = mending.replace_concept(desk, COMMON_COLD, draft_concept("Chil")).concept
    press("Ctrl+5")
    settle()

    def edit(dialog):
        type_in("Chill")
        press("Tab")
        type_in("Virus")
        press("Tab", "Tab")
        type_in("sore throat")
        press("Ctrl+Return")

    in_dialog(edit)
    press("F2")
    settle()
    assert decided.gold.found[0].types == ("Virus",) and "sore throat" in decided.gold.card.toPlainText()
    press("Ctrl+1")
    settle()
    assert labels(decided) == ["Chill"] * 3 and decided.annotate.text.marks[2].suggested == local
    press("Ctrl+Z", "Ctrl+Z")
    assert gold(decided) == [COMMON_COLD] * 4 and desk.defined == {}


def test_a_hidden_sense_loses_its_key_and_its_labels(window, press, settle):
    assert "Common Cold" in labels(window)
    press("Up", "Ctrl+Del")
    settle()
    assert window.bottom.hints.remark == "Common Cold is hidden for “cold”. Digit 1 stays unused."
    assert keys_of(window) == {"2": COLD_TEMPERATURE} and labels(window) == ["Cold Temperature"] * 2
    press("1")
    assert gold(window) == []
    press("Ctrl+Z")
    settle()
    assert keys_of(window) == {"1": COMMON_COLD, "2": COLD_TEMPERATURE}


def test_the_terms_senses_are_merged_renumbered_and_restored_in_their_dialog(
    decided, press, settle, in_dialog, qtbot
):
    def merge(dialog):
        press("Down", "Return")

    def mend(dialog):
        assert dialog.sense.concept == COMMON_COLD and not dialog.renumber_button.isEnabled()
        in_dialog(merge)
        QTest.mouseClick(dialog.merge_button, Qt.MouseButton.LeftButton)
        qtbot.waitUntil(lambda: dialog.sense.state == "merged into Cold Temperature")
        assert [(s.number, s.gold) for s in dialog.senses] == [(0, 0), (2, 3)]
        QTest.mouseClick(dialog.renumber_button, Qt.MouseButton.LeftButton)

    in_dialog(mend)
    press("Ctrl+Shift+M")
    settle()
    assert keys_of(decided) == {"1": COLD_TEMPERATURE} and gold(decided)[2:] == [
        COLD_TEMPERATURE,
        COMMON_COLD,
    ]
    in_dialog(lambda dialog: press("Return"))
    decided.menus.named("Hidden Senses…").trigger()
    settle()
    assert keys_of(decided) == {"1": COMMON_COLD, "2": COLD_TEMPERATURE}


def test_the_term_view_follows_a_hidden_sense_and_blind_counts_stay_hidden(window, press, settle, in_dialog):
    press("Ctrl+2")
    settle()
    assert COMMON_COLD in {line.group.concept for line in window.terms.page.lines}
    in_dialog(lambda dialog: dialog.hide_button.click())
    press("Ctrl+Shift+M")
    settle()
    assert {line.group.concept for line in window.terms.page.lines} == {COLD_TEMPERATURE}
    window.session.desk.configure(blind_share=1)
    settle()
    counts = []
    in_dialog(lambda dialog: counts.extend(row[3] for row in dialog.table.table.rows))
    press("Ctrl+Shift+M")
    assert counts == [None, None]


def test_the_gold_view_has_a_context_menu_from_the_table_of_actions(decided, press, settle):
    press("Ctrl+5")
    settle()
    for table in (decided.gold.concepts, decided.gold.lines):
        place = QPoint(20, 8)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, table.mapToGlobal(place))
        QApplication.sendEvent(table.viewport(), event)
        menu = QApplication.activePopupWidget()
        assert "Replace the Concept…" in [action.text() for action in menu.actions()]
        menu.close()


def test_large_text_leaves_every_tab_and_the_concepts_names_their_room(decided, press, settle):
    options.zoom(decided.session, 5)
    try:
        settle()
        assert decided.top.tabs.width() >= decided.top.tabs.sizeHint().width()
        press("Ctrl+5")
        settle()
        table = decided.gold.concepts
        assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("Multiple Sclerosis")
    finally:
        options.zoom(decided.session, 0)


def test_hits_are_painted_and_stepped_through(decided, press, settle):
    desk, text = decided.session.desk, decided.annotate.text
    (calcium,) = desk.lists.term_mentions("CA")
    desk.note(calcium, "see the guideline")

    def search(query):
        press("Ctrl+F")
        type_in(query)
        settle()
        return len(decided.sidebar.documents.numbers)

    assert search(CALCIUM) == 0  # it is only suggested
    assert search(COMMON_COLD) == 3 and text.hits == [(2, 6), (22, 26)]
    box = next(text.boxes(text.hits[1]))
    assert text.viewport().grab().toImage().pixelColor(int(box.center().x()), int(box.top()) + 2) == QColor(
        theme.colours().hit_fill
    )
    visited = []
    for _ in range(5):
        press("F3")
        visited.append((decided.annotate.mention.document.id, decided.annotate.mention.start))
    assert visited == [("101", 2), ("101", 22), ("102", 12), ("103", 19), ("101", 2)]
    assert search("guidel") == 1
    press("Return", "Return")
    assert decided.annotate.mention == calcium and text.hits == list(calcium.spans)
    press("Ctrl+F", "Esc")
    settle()
    assert not text.hits


def test_the_audit_remembers_space_and_a_digit_but_not_a_held_key(
    decided, press, settle, in_dialog, monkeypatch
):
    desk = decided.session.desk
    listed = [suspect.mention for suspect in audit(desk)]
    in_dialog(lambda dialog: press("Return"))
    press("Ctrl+Shift+A")
    settle()
    press("Space", "2")
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 60)
    press("Space")
    assert {suspect.mention for suspect in audit(desk)} == set(listed[2:]) != set()
    counts = []

    def list_all(dialog):
        counts.append(len(dialog.table.order))
        in_dialog(lambda again: counts.append(len(again.table.order)))
        next(b for b in dialog.buttons.buttons() if "checked" in b.text()).click()

    in_dialog(list_all)
    press("Ctrl+Shift+A")
    settle()
    assert counts == [len(listed) - 2, len(listed)]


def test_the_plan_shows_its_progress(window, press, settle, in_dialog):
    set_plan(window.session.desk, Plan(["cold", "culture"], quota=2))
    window.use_queue("plan")
    settle()
    assert "Sampling plan · 0 of 4" in window.top.queue.text()
    press("1")
    settle()
    assert "Sampling plan · 1 of 4" in window.top.queue.text()
    shown = []
    in_dialog(lambda dialog: shown.append(dialog.summary.text()))
    plan.edit_plan(window.session)
    settle()
    assert shown == ["1 of 4 gold mentions (25%); 0 of 2 terms at quota."]


def test_the_plans_count_follows_an_undo(window, press, settle, qtbot):
    set_plan(window.session.desk, Plan(["cold", "culture"], quota=2))
    window.use_queue("plan")
    settle()
    press("1")
    settle()
    press("Ctrl+Z")
    qtbot.waitUntil(lambda: "Sampling plan · 0 of 4" in window.top.queue.text(), timeout=3000)


@pytest.mark.parametrize(
    ("wanted", "available", "said"),
    [
        (0, 0, "quota met"),
        (2, 0, "no abstract left"),
        (2, 1, "only 1 abstract left"),
        (2, 2, "2 abstracts left"),
    ],
)
def test_a_terms_row_in_the_plan_says_what_is_left(wanted, available, said):
    assert plan.outlook(Quota("cold", Counter(), wanted, available, 5)) == said
