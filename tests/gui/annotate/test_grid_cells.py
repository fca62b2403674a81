"""What the grid paints stays inside its cell, and clear of the rest."""

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from wsd_desk.desk.curating.senses import Sense
from wsd_desk.gui.annotate.grid import Grid
from wsd_desk.gui.annotate.grid_cells import CellPainter, GridModel
from wsd_desk.gui.widgets import painting
from wsd_desk.records import Concept, Ranking

ID = "LOCAL:" + "long-" * 10


@pytest.mark.parametrize(("name", "width", "times"), [("Valve", 1200, 1), ("Valve", 250, 0), (ID, 1200, 1)])
def test_an_id_is_neither_cut_short_nor_repeated(qapp, monkeypatch, name, width, times):
    drawn, image = [], QImage(width, 60, QImage.Format.Format_RGB32)
    monkeypatch.setattr(painting, "text", lambda painter, area, words, *rest: drawn.append(words) or 0)
    with QPainter(image) as painter:
        CellPainter(painter, qapp.font(), GridModel()).sense(
            QRectF(image.rect()), Sense(1, Concept(ID, name))
        )
    assert drawn.count(ID) == times


@pytest.mark.parametrize(("senses", "height"), [(1, 400), (2, 400), (9, 400), (30, 120)])
def test_the_reason_for_no_scores_stays_beside_the_rows(qtbot, monkeypatch, senses, height):
    reason, grid, lines = "no word of the context has journal descriptors", Grid(), []
    qtbot.addWidget(grid)
    grid.resize(800, height)
    listed = tuple(Sense(n + 1, Concept(f"C{n}", "Valve")) for n in range(senses))
    grid.show_model(GridModel(listed, ("jdi",), {"jdi": Ranking({}, reason)}))

    def note(painter, area, words, *rest):
        if painter.device() is grid.viewport() and area.left() >= grid.columnViewportPosition(1):
            lines.append((words, area.bottom()))
        return 0

    monkeypatch.setattr(painting, "text", note)
    grid.grab()
    assert " ".join(words for words, _ in lines) == reason
    assert len(lines) > 1
    assert lines[-1][1] <= min(senses * grid.row_height, grid.viewport().height())


@pytest.mark.parametrize(("spare", "shown"), [(1, ["-11.00", "#2"]), (-1, ["-11.00"])])
def test_a_rank_gives_way_to_a_wide_score(qapp, monkeypatch, spare, shown):
    drawn, image = [], QImage(200, 60, QImage.Format.Format_RGB32)
    monkeypatch.setattr(painting, "text", lambda painter, area, words, *rest: drawn.append(words) or 40)
    monkeypatch.setattr(painting, "width_of", lambda words, font: 20)
    with QPainter(image) as painter:
        cell = QRectF(0, 0, 13 + 40 + 20 + spare, 60)
        CellPainter(painter, qapp.font(), GridModel()).score(cell, Ranking({"a": 1, "b": -11}), "b")
    assert drawn == shown
