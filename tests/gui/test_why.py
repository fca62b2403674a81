from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from tests import world
from wsd_desk.gui.why import WhyPanel
from wsd_desk.records import Clue, Clues, Evidence


@pytest.fixture
def why(window):
    return window.findChild(WhyPanel)


@pytest.fixture
def underlined(session):
    """The words that are underlined now."""
    words = []

    def follow(spans):
        words[:] = [session.mention.document.text[start:end] for start, end in spans]

    session.underlined.connect(follow)
    yield words
    session.underlined.disconnect(follow)


def test_the_arrow_keys_show_each_cells_evidence(session, why, press, settle, underlined):
    for _ in range(6):
        if session.method != "mrd":
            press("Right")
    settle()
    assert why.subject.text() == "Why mrd: Common Cold"
    assert {"cough", "sneezing", "throat"} <= set(underlined)
    press("Down")
    settle()
    assert why.subject.text() == "Why mrd: Cold Temperature"
    assert "winter" in underlined and "cough" not in underlined


def test_picking_a_clue_underlines_it_alone(session, why, settle, underlined):
    session.select(session.mention, "mrd", world.COMMON_COLD)
    settle()
    rows = why.lists[0].rows
    QTest.mouseClick(
        rows.viewport(), Qt.MouseButton.LeftButton, pos=rows.visualItemRect(rows.item(0)).center()
    )
    assert set(underlined) == {"cough"}
    assert not rows.hasFocus()


def test_paths_are_drawn_without_overlap(why):
    paths = ("a", "x", "Sense"), ("b", "Sense"), ("c", "x", "Sense"), ("x", "Sense"), ("d", "e", "f", "Sense")
    why.show_evidence(Evidence("Paths", paths=paths))
    why.graph.resize(600, 200)
    boxes = list(why.graph.boxes().values())
    assert len(boxes) == 8
    assert all(why.graph.rect().toRectF().contains(box) for box in boxes)
    assert not any(a.intersects(b) for a in boxes for b in boxes if a is not b)


def test_a_blind_mention_shows_no_evidence(session, why, settle, underlined):
    session.desk.configure(blind_share=1)
    session.settings_changed.emit()
    settle()
    assert "blind" in why.summary.text()
    assert not underlined and not any(clues.isVisible() for clues in why.lists)


def test_evidence_is_plain_text_and_can_be_copied_and_saved(why, tmp_path):
    evidence = Evidence(
        "<b>bold</b>", (Clues("Words", (Clue("<img src=x>", -0.25), Clue("no value")), -0.25),)
    )
    why.show_evidence(replace(evidence, paths=(("<i>", "Sense"),)))
    assert "&lt;img" in why.lists[0].rows.item(0).toolTip()
    why.copy_action.trigger()
    assert "Words · sum −0.250\n   −0.250  <img src=x>" in QGuiApplication.clipboard().text()
    why.save_picture(tmp_path / "why.png")
    assert QImage(str(tmp_path / "why.png")).size() == why.size() * 3
