"""Highlights stay on the right characters, whatever comes before them."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from wsd_desk.desk.curating.marks import Mark
from wsd_desk.gui.widgets.text_view import Positions, TextView
from wsd_desk.records import Document, Mention
from wsd_desk.sections import SECTIONS

BEFORE = [
    "𝛽𝛽 ",
    "👩‍🔬 ",
    "e\u0301 ",
    "a\r\nb\r\n",
    "a\rb ",
    "5\u00a0mg ",
    "\ufeff",
    "a\u2028b\u2029",
    "\x00\ufdd0 ",
    "<b>&amp; ",
    "\u202eb ",
    "דוד לוי ",
]


@given(st.text(st.sampled_from("a𝛽😀é\r\n"), max_size=20))
def test_positions_are_utf16_units(text):
    positions = Positions(text)
    for offset in range(len(text) + 1):
        units = len(text[:offset].encode("utf-16-le")) // 2
        assert (positions.to_qt(offset), positions.from_qt(units)) == (units, offset)


@pytest.mark.parametrize("before", BEFORE)
def test_a_highlight_covers_its_word(qtbot, before):
    document = Document(f"{before * 3}a cold room")
    start = document.text.index("cold")
    mention = Mention(document, ((start, start + 4),), "cold", ())
    view = TextView()
    qtbot.addWidget(view)
    view.resize(600, 400)
    view.show()
    view.show_document(document)
    view.show_marks([Mark(mention, "open")], None)

    (box,) = view.boxes(mention.spans[0])
    cursor = view.cursorForPosition(box.toRect().adjusted(1, 3, 0, 0).topLeft())
    cursor.setPosition(
        view.cursorForPosition(box.toRect().adjusted(0, 3, 0, 0).topRight()).position(),
        QTextCursor.MoveMode.KeepAnchor,
    )
    assert cursor.selectedText() == "cold"
    with qtbot.waitSignal(view.mention_clicked) as clicked:
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=box.center().toPoint())
    assert clicked.args == [mention]
    view.setTextCursor(cursor)
    assert view.selected_span() == mention.spans[0]


def test_a_text_that_starts_in_hebrew_runs_from_the_left(qtbot):
    view = TextView()
    qtbot.addWidget(view)
    view.resize(600, 400)
    view.show()
    view.show_document(Document("דוד had a cold (نزلة برد) at 3."))
    words = (0, 3), (4, 7), (10, 14), (16, 24), (26, 28)
    boxes = [box for span in words for box in view.boxes(span)]
    assert all(one.width() > 5 and one.right() <= other.left() for one, other in pairwise(boxes))


def test_a_screen_that_ends_between_two_paragraphs_does_not_take_in_the_whole_text(qtbot):
    section = "Heading\n" + "cold room " * 20 + "\n"
    outline = " ".join(f"{n * len(section)}-{n * len(section) + 7}:1" for n in range(300))
    document = Document(section * 300, metadata={SECTIONS: outline})
    view = TextView()
    qtbot.addWidget(view)
    view.show()
    screens, on_screen = [], view.on_screen
    view.on_screen = lambda: screens.append(on_screen()) or screens[-1]
    for height in range(200, 330, 6):
        view.show_document(None)
        view.resize(600, height)
        view.show_document(document)
    assert 0 < max(bottom for _, bottom in screens) < 5 * len(section)
