import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests import world
from wsd_desk.gui.evidence.panel import WhyPanel
from wsd_desk.gui.evidence.view import ClueList
from wsd_desk.gui.shell import options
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
    assert "Why mrd: Common Cold" in why.subject.toolTip()
    assert {"cough", "sneezing", "throat"} <= set(underlined)
    press("Down")
    settle()
    assert "Why mrd: Cold Temperature" in why.subject.toolTip()
    assert "winter" in underlined and "cough" not in underlined


def test_picking_a_clue_underlines_it_alone(session, why, settle, underlined):
    session.select(session.mention, "mrd", world.COMMON_COLD)
    settle()
    why.all_button.click()
    rows = why.large.view.lists[0].rows
    QTest.mouseClick(
        rows.viewport(), Qt.MouseButton.LeftButton, pos=rows.visualItemRect(rows.item(0)).center()
    )
    assert set(underlined) == {why.large.view.lists[0].clues[0].label} == {"cold"}
    assert not rows.hasFocus()


@pytest.mark.parametrize(("size", "points"), [((1366, 768), 0), ((1366, 768), 5), ((2560, 1440), 0)])
def test_the_panel_has_whole_reasons_and_a_click_shows_log_odds(window, why, settle, size, points):
    window.resize(*size)
    try:
        options.zoom(window.session, points)
        settle()
        shown = why.reasons.areas()
        assert len(shown) in (2, 3) and all(map(why.reasons.visibleRegion().boundingRect().contains, shown))
        assert not why.findChildren(ClueList)
        QTest.mouseClick(why.all_button, Qt.MouseButton.LeftButton)
        assert "log odds" in why.large.view.lists[0].title.text()
    finally:
        options.zoom(window.session, 0)


def test_a_click_on_a_reason_underlines_the_words_that_it_names(session, why, settle, underlined):
    session.select(session.mention, "mrd", world.COMMON_COLD)
    settle()
    every = set(underlined)
    QTest.mouseClick(why.reasons, Qt.MouseButton.LeftButton, pos=why.reasons.areas()[0].center())
    assert set(underlined) == set(re.findall("“(.*?)”", why.reasons.reasons[0].label)) < every


def test_paths_are_drawn_without_overlap(why):
    paths = ("a", "x", "Sense"), ("b", "Sense"), ("c", "x", "Sense"), ("x", "Sense"), ("d", "e", "f", "Sense")
    why.show_evidence(Evidence("Paths", paths=paths))
    why.all_button.click()
    why.large.view.graph.resize(800, 200)
    boxes = list(why.large.view.graph.boxes().values())
    assert len(boxes) == 8
    assert all(why.large.view.graph.rect().toRectF().contains(box) for box in boxes)
    assert not any(a.intersects(b) for a in boxes for b in boxes if a is not b)


def test_a_blind_mention_shows_no_evidence(session, why, settle, underlined):
    session.desk.configure(blind_share=1)
    session.settings_changed.emit()
    settle()
    why.all_button.click()
    assert ["blind" in reason.label for reason in why.reasons.reasons] == [True]
    assert not underlined and not any(clues.isVisible() for clues in why.large.view.lists)


def test_the_large_view_follows_the_selection_and_shows_every_section(session, why, settle):
    why.all_button.click()
    session.select(session.mention, "jdi", world.COMMON_COLD)
    settle()
    sections = session.ranker.explain(session.mention, world.COMMON_COLD, "jdi").sections
    assert [c.clues for c in why.large.view.lists if c.isVisible()] == [section.clues for section in sections]


def test_evidence_is_plain_text_and_can_be_copied_and_saved(why, tmp_path, monkeypatch):
    words = Clues("Words", (Clue("<img src=x>", -0.25), Clue("no value")), -0.25)
    why.show_evidence(Evidence("<b>bold</b>", (words,), (("<i>", "Sense"),)))
    why.all_button.click()
    assert "&lt;img" in why.large.view.lists[0].rows.item(0).toolTip() and "&lt;b" in why.reasons.toolTip()
    why.large.copy_button.click()
    assert "Words · sum −0.250\n   −0.250  <img src=x>" in QGuiApplication.clipboard().text()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "why.png"), ""))
    why.large.save_button.click()
    assert QImage(str(tmp_path / "why.png")).size() == why.large.page.size() * 3
