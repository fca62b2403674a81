"""A key does only the work that its frame needs, and what it leaves on screen is what a whole painting gives."""

import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from tests.desk.helpers import CHILL, ILLNESS, add
from wsd_desk.desk.curating.marks import Marker
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.reviewing.cases import Cases
from wsd_desk.gui import memory, tasks
from wsd_desk.gui.term.page import TermPage
from wsd_desk.gui.widgets.text_view import Positions
from wsd_desk.records import AnnotatedDocument, Document

SENTENCE = "The cold gave a cough, and it went on for very many days of that long and dark winter. "


@pytest.fixture
def open_long(desk, open_window):
    def show(sentences):
        import_documents(desk, [AnnotatedDocument(Document(SENTENCE * sentences, "long"))], "long")
        desk.configure(suggestion="mrd", columns=("mrd",))
        desk.refresh()
        return open_window(desk)

    return show


@pytest.fixture
def calls(monkeypatch):
    """Call it with a class and a method's name for a list that grows with each call."""

    def count(owner, name):
        made, method = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: made.append(given) or method(*given))
        return made

    return count


def is_fresh(window):
    window.annotate.paint_now()
    pictures = window.screen().grabWindow(window.winId()), window.grab()
    shown, whole = (each.toImage().convertToFormat(QImage.Format.Format_RGB32) for each in pictures)
    return shown == whole


@pytest.mark.parametrize(
    "keys",
    [
        ["1", "Down", "Right", "2", "Space", "Ctrl+Z", "0", "Backspace", "PgUp"],
        ["Ctrl+2", "Down", "Shift+Down", "1", "Ctrl+A", "Esc", "Right", "]", "Ctrl+Z", "Return"],
    ],
)
def test_no_key_leaves_anything_stale_on_screen(window, press, settle, keys):
    for key in keys:
        press(key)
        settle()
        assert is_fresh(window), key


def test_a_jump_through_a_long_text_leaves_nothing_stale(open_long, press, settle):
    window = open_long(400)
    for key in (",", "1", ",", ",", "2", "Ctrl+Z"):
        press(key)
        settle()
        assert is_fresh(window) and window.annotate.text.shows(window.annotate.mention.spans[0]), key


@pytest.mark.parametrize("sentences", [200, 2000])
def test_a_decision_marks_as_little_in_any_length_of_text(open_long, press, calls, sentences):
    window, marked = open_long(sentences), calls(Marker, "_mark")
    press("1")
    assert len(marked) == 1
    assert window.annotate.pane.progress.text().startswith(f"{sentences - 1:,} of {sentences:,} open")
    assert len(window.annotate.text._padding) < 400


def test_marks_get_their_room_as_they_come_near_and_the_screen_stays_put(open_long, settle):
    text = open_long(600).annotate.text
    start = text.marks[300].mention.start
    text.scroll_to_top(start)
    for _ in range(200):
        mention = text.placed()[len(text.placed()) // 2].mark.mention
        before = next(text.boxes(mention.spans[0])).top()
        text.verticalScrollBar().setValue(text.verticalScrollBar().value() - 20)
        assert next(text.boxes(mention.spans[0])).top() == pytest.approx(before + 20, abs=1)
        assert mention.end - 1 in text._padding


@pytest.mark.parametrize("text", [SENTENCE * 200, "word " * 3000, "x" * 9000 + " y", "x" * 9000])
def test_a_very_long_paragraph_is_shown_in_pieces_with_the_same_offsets(text):
    shown = Positions(text).shown
    assert shown.replace("\n", " ") == text
    assert all(len(piece) <= 3000 or " " not in piece for piece in shown.split("\n"))


def test_the_term_view_shows_the_part_of_a_long_text_around_a_line(open_long, press, settle):
    view = open_long(200).terms
    press("Ctrl+2")
    settle()
    press("End")
    assert len(view.text.shown.text) < 2100 and view.text.current.text == "cold"
    other = next(each for each in view.text.placed() if each.mark.mention.spans != view.text.current.spans)
    wanted = view.text.original(other.mark.mention)
    view.text.mention_clicked.emit(other.mark.mention)
    assert view.mention.key == wanted.key and wanted.document.text == SENTENCE * 200


def test_a_step_down_the_page_paints_only_the_lines_of_two_documents(desk, open_window, press, settle, calls):
    add(desk, range(12))
    window = open_window(desk)
    press("Ctrl+2")
    settle()
    painted = calls(TermPage, "_paint_line")
    press("Down")
    window.terms.paint_now()
    assert 2 <= len(painted) <= 4 < len(window.terms.page.lines) / 3


def test_settling_a_case_looks_at_no_other_and_the_list_stays_right(open_long, desk, press, settle, calls):
    window = open_long(100)
    mentions = desk.mentions(window.annotate.mention.document)
    for curator, concepts in ("curator-b", ILLNESS), ("curator-c", CHILL):
        desk.curator = curator
        desk.decide([Choice(mention, concepts) for mention in mentions])
    desk.curator = "lead"
    press("Ctrl+4")
    settle()
    press("1")
    found = calls(Cases, "at")
    for key in ("2", "Ctrl+Z", "0"):
        found.clear()
        press(key)
        settle()
        assert key == "Ctrl+Z" or len(found) < 5
        whole = Cases(desk.document_state(mentions[0].document), "lead").unsettled()
        assert window.review.panel.cases == whole and len(whole) in (98, 99)


def test_work_waits_for_the_frame_and_for_what_follows_it(qtbot, settle):
    owner, order = QObject(), []
    tasks.Worker(owner).submit(lambda _: order.append("work"))
    (afterwards := tasks.Afterwards(owner, lambda: order.append("afterwards"))).start()
    afterwards.start()
    threading.Event().wait(0.02)
    assert order == []
    settle()
    assert order == ["afterwards", "work"]


def test_old_garbage_is_collected_only_while_the_curator_is_away(window, monkeypatch):
    class Ring:
        def __init__(self):
            self.next = self

    keeper = memory.Housekeeper(window)
    monkeypatch.setattr(memory, "_WORTH_A_FULL_LOOK", memory._MANY)
    many = [Ring() for _ in range(2 * memory._MANY)]
    first = weakref.ref(many[0])
    del many
    tasks.hold()
    keeper.tidy()
    assert first() and not gc.get_count()[1]
    monkeypatch.setattr(memory, "_AWAY_SECONDS", -1)
    keeper.tidy()
    assert first() is None
