"""The table of actions, looks, background work and unexpected errors."""

import threading
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView, QLabel, QLineEdit, QTextEdit, QWidget

from tests import world
from wsd_desk.desk import merging, projects
from wsd_desk.desk.desk import Choice, Desk
from wsd_desk.desk.importing import import_text
from wsd_desk.gui import actions, crash_handler, tasks, theme
from wsd_desk.gui.shell import options
from wsd_desk.gui.widgets import plain


@pytest.mark.parametrize("view", actions.VIEWS)
def test_no_key_has_two_meanings_in_a_view(qapp, view):
    offered = [action for action in actions.all_actions() if action.run and action.works_in(view)]
    keys = Counter(key.toString() for action in offered for key in action.sequences())
    assert [key for key, count in keys.items() if count > 1 or not key] == []


def test_every_dialog_in_the_table_exists():
    dialogs = [action.run for action in actions.all_actions() if isinstance(action.run, actions.Lazy)]
    assert dialogs and all(callable(dialog.load()) for dialog in dialogs)


def test_the_help_lists_the_keys_of_the_view(window, press, in_dialog):
    texts = []
    in_dialog(lambda dialog: texts.extend(label.text() for label in dialog.findChildren(QLabel)))
    press("F1")
    assert {"Accept the Suggestion", "1–9", "Ctrl+Z"} <= set(texts) and "Confirm the Page" not in texts


def test_the_same_keys_decide_in_the_review_view_and_none_in_evaluate(window, press, settle):
    desk, mention = window.session.desk, window.session.mention
    for curator, concept in (("curator-b", world.COMMON_COLD), ("curator-c", world.COLD_TEMPERATURE)):
        with Desk.open(desk.path, curator) as other:
            other.decide(Choice(mention, (concept,)), "blind")
    window.refresher.refresh()
    press("Ctrl+4")
    settle()
    assert ("1–9", "choose") in window.bottom.hints.keys
    press("0")
    assert [answer.decision.outcome for answer in desk.gold()] == ["none"]
    window.views["Evaluate"] = window.review  # the real one would start a process
    window.view_changed.emit("Evaluate")
    assert not window.menus.named("Sense 1").isEnabled()


def test_the_frame_tells_gold_from_unsure_and_disputed_and_leads_to_each(window, press, settle, qtbot):
    desk, bottom = window.session.desk, window.bottom
    disputed, unsure, *others = (m for row in desk.lists.documents() for m in desk.mentions(row.hash))
    for curator, outcome in (("curator-b", "none"), ("curator-c", "not-a-term")):
        with Desk.open(desk.path, curator) as other:
            other.decide(Choice(disputed, outcome=outcome), "blind")
    desk.decide([Choice(unsure, outcome="unsure"), *(Choice(mention, outcome="none") for mention in others)])
    gold = len(list(desk.gold()))
    qtbot.waitUntil(lambda: bottom.counts.text() == f"{gold} of {gold + 2} gold")
    assert [chip.text() for chip in bottom.chips.values() if chip.isVisible()] == ["1 unsure", "1 disputed"]
    assert window.sidebar.documents.describe(0, 0).endswith("0 of 2 gold, 1 waiting or unsure, 1 disputed")
    window.top.queue.menu().aboutToShow.emit()
    assert {"Unsure (1)", "Disputed (1)"} <= {action.text() for action in window.top.queue.menu().actions()}
    for status, mention in (("unsure", unsure), ("disputed", disputed)):
        QTest.mouseClick(bottom.chips[status], Qt.MouseButton.LeftButton)
        assert window.annotate.queue.name == status and window.annotate.mention.key == mention.key


def test_the_filter_and_the_search_narrow_the_terms(window, settle):
    desk, sidebar = window.session.desk, window.sidebar
    desk.decide(Choice(mention, outcome="none") for mention in desk.lists.term_mentions("cold"))
    desk.decide(Choice(desk.lists.term_mentions("culture")[0], outcome="unsure"))
    listed = {}
    for show in ("open", "done", "unsettled", "disputed", "all"):
        sidebar.filter.setCurrentIndex(sidebar.filter.findData(show))
        settle()
        listed[show] = " ".join(row.term for row in sidebar.terms.terms)
    assert listed == {
        "open": "CA",
        "done": "cold",
        "unsettled": "culture",
        "disputed": "",
        "all": "cold CA culture",
    }
    sidebar.search.setText(" CUL")
    settle()
    assert [row.term for row in sidebar.terms.terms] == ["culture"]


def test_the_window_backs_up_by_itself(desk, open_window, monkeypatch, qtbot):
    monkeypatch.setattr(projects, "BACKUP_SECONDS", 0.05)
    open_window(desk)
    qtbot.waitUntil(lambda: len(projects.backups(desk.path)) == 1, timeout=20_000)
    desk.set_guideline("cold", "A virus means the illness.")
    qtbot.waitUntil(lambda: len(projects.backups(desk.path)) == 2, timeout=20_000)


def test_theme_and_text_size_change_and_are_remembered(window, press):
    row_height = window.annotate.grid.row_height
    window.menus.named("Dark").trigger()
    press("Ctrl+=", "Ctrl+=")
    try:
        assert window.annotate.grid.row_height > row_height
        theme.apply("light")
        options.apply_looks()
        assert (
            theme.colours().dark and window.annotate.text.grab().toImage().pixelColor(2, 2).lightness() < 64
        )
    finally:
        theme.apply("light")


def test_lists_and_fields_have_accessible_names(window):
    kinds = QAbstractItemView, QLineEdit, QTextEdit, QComboBox
    widgets = [
        w
        for kind in kinds
        for w in window.findChildren(kind)
        if w.isVisible() and not isinstance(w, QHeaderView)
    ]
    assert len(widgets) > 5 and [w for w in widgets if not w.accessibleName()] == []
    cell = window.annotate.grid.model().index(0, 0).data(Qt.ItemDataRole.AccessibleTextRole)
    assert window.annotate.senses[0].concept.name in cell


def test_an_unexpected_error_is_logged_without_its_message(qtbot, messages, home):
    secret = "patient " + "text"
    try:
        raise KeyError(secret)
    except KeyError as error:
        crash_handler.report(KeyError, error, error.__traceback__)
    qtbot.waitUntil(lambda: len(messages) == 1)
    log = (home / "logs" / "errors.log").read_text()
    assert "KeyError" in log and "test_window.py" in log
    assert "errors.log" in messages[0] and secret not in log + messages[0]


def test_keys_typed_ahead_do_not_dismiss_a_failure(qapp, in_dialog):
    stayed = []

    def type_ahead(dialog):
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_1):
            QTest.keyClick(dialog.focusWidget() or dialog, key)
        QTest.qWait(150)  # a button's click is animated
        stayed.append(dialog.isVisible())

    in_dialog(type_ahead)
    plain.stop(None, "That was not saved.")
    assert stayed == [True]


def test_only_the_newest_job_of_a_key_is_delivered(qtbot, settle):
    owner, results, release = QWidget(), [], threading.Event()
    qtbot.addWidget(owner)
    worker = tasks.Worker(owner)
    for number in range(3):
        worker.submit(lambda _, number=number: release.wait() and number, results.append)
    worker.submit(lambda _: "other", results.append, key="other")
    release.set()
    settle()
    assert results == [2, "other"]


def test_cancel_stops_work_without_a_message(qtbot, settle, messages):
    owner, ends, cancelled = QWidget(), [], threading.Event()
    qtbot.addWidget(owner)
    job = tasks.run(owner, "Working", lambda progress: cancelled.wait() and progress("", 0, 0), ends.append)
    job.cancel()
    cancelled.set()
    settle()
    assert job.over.is_set() and ends == [] and messages == []


def test_undoing_a_merge_says_how_many_decisions_it_hides(window, press, settle, messages, tmp_path):
    desk = window.session.desk
    mentions = desk.lists.term_mentions("cold")
    projects.save_as(desk, tmp_path / "copy.wsd")
    with Desk.open(tmp_path / "copy.wsd", "curator-b") as other:
        other.decide(Choice(mention, (world.COMMON_COLD,)) for mention in mentions)
    merging.merge(desk, [tmp_path / "copy.wsd"])
    press("Ctrl+Z")
    settle()
    assert f"hides {len(mentions)} decisions. Edit ▸ Redo" in messages[-1] and not list(desk.gold())
    press("Ctrl+Shift+Z")
    settle()
    assert len(messages) == 1 and len(list(desk.gold())) == len(mentions)


def test_the_lists_fill_although_another_reader_built_the_index(desk, open_window, settle, monkeypatch):
    import_text(desk, "A cold in winter.")
    numbers, refresh, built = desk.lists.document_numbers, desk.refresh, threading.Event()
    loaded = threading.Event()

    def cold_at_first(*arguments):
        found = numbers(*arguments) if built.is_set() else []
        loaded.set()
        return found

    def beaten_to_it(*arguments):
        loaded.wait(20)
        refresh(*arguments)
        built.set()
        return False

    monkeypatch.setattr(desk.lists, "document_numbers", cold_at_first)
    monkeypatch.setattr(desk, "refresh", beaten_to_it)
    window = open_window(desk)
    settle()
    assert len(window.sidebar.documents.numbers) == 1
