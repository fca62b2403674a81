"""A sense's cell shows its id whole, or not at all."""

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from wsd_desk.desk.curating.senses import Sense
from wsd_desk.gui.annotate.grid_cells import CellPainter, GridModel
from wsd_desk.gui.widgets import painting
from wsd_desk.records import Concept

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
