"""With large text on a small screen, nothing that a curator needs is cut off."""

import pytest
from PySide6.QtWidgets import QCheckBox, QScrollArea

from wsd_desk.gui import theme
from wsd_desk.gui.shell import options
from wsd_desk.gui.widgets import painting
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.gui.widgets.table import TableView


@pytest.fixture(autouse=True)
def _large(qapp):
    theme.apply("light", 5)
    yield
    options.apply_looks()


def test_the_top_bar_keeps_every_tab_and_names_its_settings(window):
    top = window.top
    assert window.width() == 1366 and top.tabs.width() >= top.tabs.sizeHint().width()
    assert top.vocabulary.text().startswith("Vocabulary") and top.background.text().startswith("Background")


def test_a_senses_name_comes_before_its_origin_and_tag(window, monkeypatch):
    cut, flow = {}, painting.flow

    def measure(painter, area, text, colour, font, gap):
        painter.setFont(font)
        cut[text] = painter.fontMetrics().horizontalAdvance(text) > area.width()
        flow(painter, area, text, colour, font, gap)

    monkeypatch.setattr(painting, "flow", measure)
    window.annotate.grid.viewport().repaint()
    assert (cut["Cold Temperature"], cut["Common Cold"]) == (False, False)


@pytest.mark.parametrize("rows", [2, 80])
def test_a_dialog_stays_on_the_screen_and_scrolls_only_if_it_must(qtbot, rows):
    qtbot.addWidget(dialog := Dialog(None, "Long", "OK", "A remark that wraps. " * 8, width=3000))
    for _ in range(rows):
        dialog.add(QCheckBox("An option"))
    dialog.show()
    qtbot.waitExposed(dialog)
    assert dialog.size().boundedTo(dialog.screen().availableSize()) == dialog.size()
    assert dialog.rect().contains(dialog.buttons.geometry())
    assert len(dialog.findChildren(QScrollArea)) == (rows == 80)


def test_a_wide_column_takes_the_spare_width_and_is_never_squeezed_out(qtbot):
    qtbot.addWidget(table := TableView("Concepts", ["Concept", "Mentions", "Documents"]))
    table.fill([("Common Cold", 1, 1)])
    table.show()
    table.resize(700, 200)
    qtbot.waitUntil(lambda: table.horizontalHeader().length() == table.viewport().width() > 600)
    table.resize(250, 200)
    qtbot.waitUntil(lambda: table.viewport().width() < 260)
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("Common Cold")
