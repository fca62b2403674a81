"""A full text comes in by a box, is crossed by its sections, and is confirmed only as far as it was seen."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from tests.formats import articles
from wsd_desk.desk.importing import import_files
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.dialogs import importing

PARAGRAPH = (
    "<p>The cold gave a cough, sneezing and a sore throat. " + "It went on for many days. " * 12 + "</p>"
)
SECTIONS = {"Background": PARAGRAPH * 20, "Quiet": "<p>Nothing here.</p>" * 40, "R & D": PARAGRAPH * 40}


@pytest.fixture
def view(desk, open_window, tmp_path):
    titled = (
        f"<sec><title>{title.replace('&', '&amp;')}</title>{body}</sec>" for title, body in SECTIONS.items()
    )
    (path := tmp_path / "long.nxml").write_text(
        f"{articles.JATS.split('<body>')[0]}<body>{''.join(titled)}</body></article>", encoding="utf-8"
    )
    import_files(desk, path, full_text=True)
    desk.refresh()
    return open_window(desk).annotate


def top_line(view):
    return view.text.shown.text[view.text.on_screen()[0] :].strip().split("\n")[0]


def decided(view):
    return [spans for spans, state in view.desk.document_state(view.text.shown).states.items() if state.gold]


@pytest.mark.parametrize(("ticked", "lines"), [(True, articles.LINES), (False, [articles.CITATION])])
def test_the_dialogs_box_brings_an_article_in_whole(window, tmp_path, in_dialog, settle, ticked, lines):
    (path := tmp_path / "article.nxml").write_text(articles.JATS, encoding="utf-8")

    def answer(dialog):
        if ticked:
            QTest.keyClick(dialog.full_text, Qt.Key.Key_Space)
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    in_dialog(answer)
    importing.import_files(window.session, [path])
    settle()
    assert window.annotate.text.shown.text.split("\n") == lines
    assert window.annotate.pane.sections.isVisible() == ticked


def test_keys_cross_the_sections_and_leave_no_hidden_mention_at_hand(view, press, settle):
    press("Ctrl+PgDown")
    assert top_line(view) == "Background" and view.text.shows(view.mention.spans[0])
    press("Ctrl+PgDown")
    assert top_line(view) == "Quiet" and view.mention is None
    press("1")
    assert not decided(view)
    press("Space")
    assert view.text.outline.number_at(view.mention.start) == view.pane.sections.number == 3
    press("Ctrl+PgUp", "Ctrl+PgUp", "Ctrl+PgUp")
    assert top_line(view).startswith("Cold and mice") and "Title and abstract" in view.pane.sections.text()


def test_the_mouse_chooses_a_section_from_the_list(view, qtbot):
    chooser = view.pane.sections

    def choose_last():
        place = chooser.list.actionGeometry(chooser.list.actions()[-1]).center()
        QTest.mouseClick(chooser.list, Qt.MouseButton.LeftButton, pos=place)

    with qtbot.waitSignal(chooser.list.triggered):
        QTimer.singleShot(0, choose_last)  # an older Qt stays in the click until the list closes
        QTest.mouseClick(chooser, Qt.MouseButton.LeftButton)
    assert [each.text() for each in chooser.list.actions()] == [
        "Title and abstract",
        "Background",
        "Quiet",
        "R && D",
    ]
    assert top_line(view) == "R & D"


def test_biocs_passages_are_set_apart_though_its_text_has_no_line_breaks(desk, open_window, tmp_path):
    (path := tmp_path / "article.json").write_text(articles.bioc(annotated=True))
    import_files(desk, path)
    desk.refresh()
    text = (view := open_window(desk).annotate).text
    assert text.toPlainText().split("\n") == [words for *_, words in articles.PASSAGES]
    assert "\n" not in text.shown.text
    weights = [text.document().find(words).charFormat().fontWeight() for words in ("Methods", "We grew")]
    assert weights[0] > weights[1]
    (sections := view.pane.sections.list).aboutToShow.emit()
    assert [each.text()[0].isspace() for each in sections.actions()] == [False, False, False, True, False]


def test_only_the_marks_near_the_screen_are_ranked(view, press, settle):
    assert view.text.marks[1].suggested and not view.text.marks[-1].suggested
    view.text.verticalScrollBar().setValue(view.text.verticalScrollBar().maximum())
    settle()
    assert view.text.marks[-1].suggested


def test_confirming_goes_a_screen_at_a_time_from_where_one_is(view, press, settle):
    seen = {mark.mention.spans for mark in view.text.marks if view.text.shows(mark.mention.spans[0])}
    view.go_to_section(3)
    settle()
    here = {mark.mention.spans for mark in view.text.marks if view.text.shows(mark.mention.spans[0])}
    press("Ctrl+Return")
    assert (
        here <= set(decided(view)) and len(decided(view)) <= len(seen | here) + 2 < len(view.text.marks) / 3
    )
    assert view.mention.spans > max(here) and view.text.shows(view.mention.spans[0])


def test_marks_that_were_only_scrolled_past_are_not_confirmed(view, press, settle, monkeypatch):
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 3600)
    bar = view.text.verticalScrollBar()
    while bar.value() < bar.maximum():
        bar.setValue(bar.value() + bar.pageStep())
        settle()
        view.paint_now()
    monkeypatch.setattr(deciding, "GLANCE_SECONDS", 0)
    press("Ctrl+Return")
    at_hand, *last_screen = decided(view)  # the grid shows the first one's suggestion
    assert at_hand == ((0, 4),) and min(last_screen)[0][0] > len(view.text.shown.text) - 4000
