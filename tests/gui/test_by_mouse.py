"""The manual's first gold set is made by mouse alone, and a click on a sense means the same in every view."""

import json
from collections import Counter

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from tests import world
from tests.desk.helpers import CHILL, ILLNESS, add, decide
from tests.gui.annotate.test_mouse_and_layout import from_menu
from tests.gui.shell.test_projects import drop
from wsd_desk.gui import application, preferences
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.shell.frame import VIEWS
from wsd_desk.gui.window import Window

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def keys_pressed(qapp):
    class Listener(QObject):
        def eventFilter(self, watched, event):
            if event.type() in (QEvent.Type.KeyPress, QEvent.Type.Shortcut):
                heard.append(event.type())
            return False

    heard, listener = [], Listener()
    qapp.installEventFilter(listener)
    yield heard
    qapp.removeEventFilter(listener)


def click(holder, text):
    """Click the button that is on screen with this text, where a check box has its box."""
    (button,) = (
        b for b in holder.findChildren(QAbstractButton) if b.isVisible() and b.text().replace("&", "") == text
    )
    assert button.isEnabled() and not button.visibleRegion().isEmpty()
    QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))


def from_menu_bar(window, *titles):
    menu = window.menuBar()
    for title in titles:
        (action,) = (
            a for a in menu.actions() if a.isVisible() and a.text().replace("&", "").startswith(title)
        )
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        menu = QApplication.activePopupWidget()


def pick(box, data):
    QTest.mouseClick(box, LEFT)
    view = box.view()
    place = view.visualRect(view.model().index(box.findData(data), 0)).center()
    QTest.qWait(
        QApplication.doubleClickInterval() + 50
    )  # a list ignores the release of the click that opened it
    QTest.mouseClick(view.viewport(), LEFT, pos=place)


def show_tab(window, name):
    QTest.mouseClick(window.top.tabs, LEFT, pos=window.top.tabs.tabRect(VIEWS.index(name)).center())


def on_row(table, row, x=200):
    return QPoint(x, table.rowViewportPosition(row) + table.rowHeight(row) // 2)


def click_key(table, row):
    QTest.mouseClick(table.viewport(), LEFT, pos=on_row(table, row, 14))


def double_click(table, place):
    """A window gets all four events of a double click, as it does from a real mouse."""
    window = table.window()
    QTest.mouseDClick(window.windowHandle(), LEFT, pos=table.viewport().mapTo(window, place))


def answers(desk):
    desk.refresh()
    return {state.mention.key: state.answer_of(desk.curator) for state in desk.lists.answered()}


def test_the_first_gold_set_by_mouse_alone(
    world_home, open_window, qtbot, settle, in_dialog, messages, keys_pressed, tmp_path
):
    # 1. Start the desk, and take the name that it offers.
    preferences.put(folder=str(tmp_path))
    in_dialog(lambda dialog: click(dialog, "OK"))
    demo = application.first_window(None, "", None, None)
    qtbot.waitUntil(lambda: bool(preferences.get("curator", "")))
    settle()

    # 2. Make a project, and drop abstracts on it.
    def create(dialog):
        pick(dialog.vocabulary, "world")
        pick(dialog.background, "world")
        click(dialog, "Create")

    in_dialog(create)
    from_menu_bar(demo, "File", "New Project")
    settle()
    (window,) = Window.open_windows
    window.resize(1366, 768)
    desk, view = window.session.desk, window.annotate
    drop(window, world.write_pubmed_xml(tmp_path / "abstracts.xml", 36, seed=5, first_pmid=900))
    qtbot.waitUntil(lambda: bool(view.grid.suggestion_painted), timeout=60_000)
    settle()
    assert (desk.path, desk.settings.vocabulary) == (tmp_path / "Untitled.wsd", "world")

    # 3. Accept, choose, say none and undo it, search, and confirm a document.
    def decided_by(act):
        settle()
        key = view.mention.key
        act()
        settle()
        return answers(desk).get(key)

    suggested = view.grid.suggestion_painted
    assert decided_by(lambda: click(window, "Accept")).concepts == (suggested,)
    second = view.senses[1].concept.id
    assert decided_by(lambda: click_key(view.grid, 1)).concepts == (second,)
    assert decided_by(lambda: click(window, "None")).outcome == "none"
    assert decided_by(lambda: from_menu_bar(window, "Edit", "Undo")) is None and len(answers(desk)) == 2
    found = []

    def search(dialog):
        qtbot.waitUntil(lambda: bool(dialog.results.order))
        QTest.mouseClick(dialog.results.viewport(), LEFT, pos=on_row(dialog.results, 0, 50))
        found.append(dialog.card.concept.id)
        click(dialog, "Choose")

    in_dialog(search)
    assert decided_by(lambda: click(window, "Search…")).concepts == (*found,)
    confirmed = view.mention.document
    assert decided_by(lambda: click(window, "Confirm document"))
    assert all(state.gold for state in desk.document_state(confirmed).states.values())

    # 4. In the Term view, move one line and confirm the pages.
    show_tab(window, "Term")
    settle()
    terms, page = window.terms, window.terms.page
    QTest.mouseClick(page.viewport(), LEFT, pos=on_row(page, page.model().rowCount() - 1))
    moved, sense = terms.mention.key, terms.legend.senses[0].concept.id
    click_key(terms.legend, 0)
    assert answers(desk)[moved].concepts == (sense,)
    for _ in range(40):
        settle()
        if not desk.lists.tally()["open"]:
            break
        page.repaint()
        click(window, "Confirm page")
        desk.refresh()
    total = desk.lists.tally().total()
    assert desk.lists.tally() == Counter(gold=total) and total > 30

    # 5. Audit: change the likeliest slip, and keep the next decision.
    in_dialog(lambda dialog: click(dialog, "Go through"))
    from_menu_bar(window, "Project", "Audit the Gold")
    settle()
    before = answers(desk)[view.mention.key].concepts
    row, other = next((n, s.concept.id) for n, s in enumerate(view.senses) if s.concept.id not in before)
    changed = decided_by(
        lambda: from_menu(view.grid.viewport(), on_row(view.grid, row), "Choose the Selected")
    )
    kept = view.mention
    click(window, "Skip")
    assert changed.concepts == (other,) and desk.mention_state(kept).audited

    # 6. Compare the methods, and serve a share blind from now on.
    show_tab(window, "Evaluate")
    settle()
    assert window.views["Evaluate"].results.mentions == total
    in_dialog(lambda dialog: (click(dialog, "Hide them for a random share:"), click(dialog, "Apply")))
    from_menu_bar(window, "Project", "Blind Mode")
    settle()
    assert desk.settings.blind_share == 0.1

    # 7. Export.
    in_dialog(lambda dialog: click(dialog, "Export"))
    from_menu_bar(window, "File", "Export")
    settle()
    lines = (tmp_path / "Untitled-gold.jsonl").read_text("utf-8").splitlines()
    assert sum(len(json.loads(line)["mentions"]) for line in lines) == total
    assert list(tmp_path.glob("Untitled-gold*.md")) and keys_pressed == []


@pytest.mark.parametrize("name", ["Annotate", "Term", "Review"])
def test_a_click_selects_a_sense_and_its_key_or_a_double_click_chooses_it_once(
    desk, open_window, settle, name
):
    assert deciding.GLANCE_SECONDS == 0  # so nothing else stands between a second click and a second decision
    add(desk, range(6))
    for number in range(6 if name == "Review" else 0):
        decide(desk, ILLNESS, number)
        decide(desk, CHILL, number, "curator-b")
    window = open_window(desk)
    show_tab(window, name)
    settle()
    senses = getattr(window.deciding, "legend" if name == "Term" else "grid")

    def gold_after(act):
        act()
        settle()
        desk.refresh()
        return desk.lists.tally()["gold"]

    assert gold_after(lambda: QTest.mouseClick(senses.viewport(), LEFT, pos=on_row(senses, 1))) == 0
    assert senses.row == 1
    assert gold_after(lambda: click_key(senses, 1)) == 1
    assert gold_after(lambda: double_click(senses, on_row(senses, 0))) == 2
    assert gold_after(lambda: double_click(senses, on_row(senses, 0, 14))) == 3
