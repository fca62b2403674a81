"""The mouse does what the keys do, any keyboard gives digits, and the view fits small and large screens."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton, QToolTip

from tests import world
from tests.gui.annotate.test_view import at, on_disk, sense
from wsd_desk.desk.curating.scores import column_title
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui.annotate.digit_row import CODES
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention

LEFT = Qt.MouseButton.LeftButton


def click(window, text):
    (button,) = (
        each for each in window.findChildren(QToolButton) if each.isVisible() and each.text() == text
    )
    QTest.mouseClick(button, LEFT)


def from_menu(viewport, point, title):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point))
    QApplication.sendEvent(viewport, event)
    menu = QApplication.activePopupWidget()
    (action,) = (each for each in menu.actions() if each.isVisible() and title in each.text())
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())


def point_at(text, offset):
    (box,) = text.boxes((offset, offset + 1))
    return box.center().toPoint()


def test_buttons_and_hints_decide_skip_and_confirm(window, settle):
    click(window, "Accept")
    click(window, "None")
    click(window, "Skip")
    assert [each.outcome for each in on_disk(window).values()] == ["any", "none"]
    assert window.annotate.mention.text == "CA"
    settle()
    click(window, "Confirm document")
    assert (len(on_disk(window)), at(window)[0]) == (4, "103")
    hints = window.bottom.hints
    hints.say("")
    hints.repaint()
    QTest.mouseClick(hints, LEFT, pos=hints.areas["none"].center().toPoint())
    assert len(on_disk(window)) == 5 and window.annotate.grid.hasFocus()


def test_a_mentions_menu_acts_on_the_mention_under_the_pointer(window):
    text = window.annotate.text
    from_menu(text.viewport(), point_at(text, 23), "Cold Temperature")
    assert {place: each.concepts for place, each in on_disk(window).items()} == {
        ("101", 22): (world.COLD_TEMPERATURE,)
    }


def test_a_senses_menu_chooses_that_sense(window):
    grid, second = window.annotate.grid, sense(window, 2)
    from_menu(grid.viewport(), QPoint(200, grid.rowViewportPosition(1) + 5), "Choose the Selected")
    assert on_disk(window)["101", 2].concepts == (second,)


def test_a_lines_menu_and_the_buttons_work_in_the_term_view(window, settle):
    window.show_term("cold")
    settle()
    page = window.terms.page
    last = page.lines[-1].mention
    from_menu(
        page.viewport(), QPoint(200, page.rowViewportPosition(page.model().rowCount() - 1) + 5), "Not a Term"
    )
    assert {place: each.outcome for place, each in on_disk(window).items()} == {
        (last.document.id, last.start): "not-a-term"
    }
    click(window, "Confirm page")
    assert len(on_disk(window)) == 3


@pytest.mark.parametrize(
    ("modifier", "added"),
    [(Qt.KeyboardModifier.NoModifier, "sore throat"), (Qt.KeyboardModifier.AltModifier, "re th")],
)
def test_a_drag_snaps_to_words_and_the_menu_adds_it(window, modifier, added):
    text = window.annotate.text
    start = text.shown.text.index("re th")
    ends = [point_at(text, offset) - QPoint(3, 0) for offset in (start, start + 5)]
    QTest.mousePress(text.viewport(), LEFT, modifier, ends[0])
    QTest.mouseMove(text.viewport(), ends[1])
    QTest.mouseRelease(text.viewport(), LEFT, modifier, ends[1])
    from_menu(text.viewport(), ends[0], "Add the Selection")
    assert window.annotate.mention.text == added


def type_at(view, place, key, text):
    """Press the key at a place of the digit row, as the window system would deliver it."""
    code, none = CODES[place], Qt.KeyboardModifier.NoModifier
    override = QKeyEvent(QEvent.Type.ShortcutOverride, key, none, code, code, 0, text)
    override.ignore()
    QApplication.sendEvent(QApplication.focusWidget(), override)
    if override.isAccepted():
        # Sent through the application, a made-up press would be offered to the shortcuts again, without its code.
        view.event(QKeyEvent(QEvent.Type.KeyPress, key, none, code, code, 0, text))
    return override.isAccepted()


def test_the_digit_row_of_an_azerty_keyboard_gives_digits(window):
    second = sense(window, 2)
    assert type_at(window.annotate, 5, Qt.Key.Key_Minus, "-") and on_disk(window) == {}
    assert "no sense 6" in window.bottom.hints.remark
    type_at(window.annotate, 1, Qt.Key.Key_Eacute, "é")
    type_at(window.annotate, 9, Qt.Key.Key_Agrave, "à")
    type_at(window.annotate, 10, Qt.Key.Key_ParenRight, ")")
    assert [each.concepts or each.outcome for each in on_disk(window).values()] == [
        (second,),
        "none",
        "not-a-term",
    ]
    assert not type_at(window.annotate, 0, Qt.Key.Key_1, "1") and not type_at(
        window.annotate, 10, Qt.Key.Key_ssharp, "ß"
    )


@pytest.fixture
def nine(desk, open_window):
    """A window at a mention with nine candidates, in the middle of a long text."""
    before = "Some words come first. " * 30
    document = Document(f"{before}Here an xyz is in its sentence. {before}", "7")
    mention = Mention(
        document, ((len(before) + 8, len(before) + 11),), "xyz", tuple(world.CONCEPTS)[:9], "imported"
    )
    import_documents(
        desk,
        [AnnotatedDocument(document, (Answer(mention, Decision("none")),))],
        "nine",
        curator=desk.curator,
    )
    desk.retract(mention)
    return open_window(desk)


def test_nine_candidates_fit_a_small_screen_and_the_text_gets_most_of_it(nine):
    view = nine.annotate
    assert nine.minimumSizeHint().height() < 500
    assert view.grid.row_height * 9 <= view.grid.viewport().height()
    assert not view.grid.horizontalScrollBar().isVisible()
    assert view.text.height() > 1.4 * view.candidates.height()


def test_a_long_remark_gives_way_to_the_buttons(nine, settle):
    nine.session.desk.note(nine.annotate.mention, "A long note. " * 30)
    nine.annotate.reload()
    settle()
    buttons = nine.annotate.candidates.commands.buttons.values()
    assert nine.width() == 1366 and all(each.width() >= each.sizeHint().width() for each in buttons)


def test_a_wide_screen_has_the_text_beside_the_grid(nine, settle):
    view = nine.annotate
    nine.resize(2560, 1400)
    settle()
    assert view.pane.geometry().right() < view.candidates.x() and view.pane.annotations.isVisible()
    assert view.grid.columnViewportPosition(1) < 700
    nine.resize(1366, 768)
    settle()
    assert view.pane.geometry().bottom() < view.candidates.y() and not view.pane.annotations.isVisible()
    assert view.grid.row_height * 9 <= view.grid.viewport().height()


@pytest.mark.parametrize("size", [(1366, 700), (2560, 1400)])
def test_concept_search_keeps_clear_of_the_sentence(nine, press, settle, in_dialog, size):
    nine.resize(*size)
    settle()
    sentence, frames = nine.annotate.sentence_area(), []
    in_dialog(lambda dialog: frames.append(dialog.frameGeometry()))
    press("/")
    assert not sentence.isEmpty() and not frames[0].intersects(sentence) and frames[0].height() > 250


def test_search_on_a_short_form_starts_from_its_long_form(desk, open_window, press, in_dialog):
    import_documents(desk, [AnnotatedDocument(Document("In mild shivering (MS) nothing helps."))], "text")
    desk.refresh()
    window, queries = open_window(desk), []
    assert window.annotate.mention.text == "MS"
    assert "near match" in window.annotate.grid.describe(
        2, 0
    ) and "exact name" in window.annotate.grid.describe(0, 0)
    in_dialog(lambda dialog: queries.append(dialog.query.text()))
    press("/")
    assert queries == ["mild shivering"]


def test_columns_have_readable_titles_and_name_their_method_on_hover(window):
    grid = window.annotate.grid
    specs = "mrd", "knn:k=3", "naive-bayes", "predictions:system=MedCAT"
    assert list(map(column_title, specs)) == ["Definitions", "Neighbours k=3", "Naive Bayes", "MedCAT"]
    point = QPoint(grid.columnViewportPosition(grid.columns.index("ppr")) + 10, 5)
    QApplication.sendEvent(
        grid.childAt(point), QHelpEvent(QEvent.Type.ToolTip, point, grid.mapToGlobal(point))
    )
    assert "ppr: Personalised PageRank" in QToolTip.text()
    QToolTip.hideText()
