"""The simulated curator of the benchmark finishes a term with the keys that the view has."""

import random

from benchmarks import curator
from tests import world
from wsd_desk.records import Answer, Decision


def test_it_mends_a_wrong_page_in_a_few_keys(desk, on_term, monkeypatch):
    monkeypatch.setattr(curator, "OVERLOOKED", 0)
    desk.configure(suggestion="mrd", columns=("mrd",))
    view = on_term("cold", *(f"A cold with sneezing and a virus, case {n}." for n in range(12)))
    truth = [world.COLD_TEMPERATURE] * 5 + [world.COMMON_COLD] + [world.COLD_TEMPERATURE] * 6
    answers = [Answer(x.mention, Decision("any", (c,))) for x, c in zip(view.page.lines, truth, strict=True)]
    simulated = curator.Curator(view.window(), answers, random.Random(0))
    simulated.read_pages()
    assert (simulated.right(), simulated.corrected) == (1, 11)
    assert (simulated.pressed.total(), simulated.held) == (5, 2)  # Ctrl+2, Ctrl+A, Shift+F, a digit, Enter
