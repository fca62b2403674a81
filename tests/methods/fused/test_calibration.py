"""Calibration keeps a ranking's order, and is sparing with scores above .95."""

import numpy as np
import pytest

from wsd_desk.methods.fused.calibration import FEATURES, Calibration
from wsd_desk.methods.fused.features import SUPPORT


def shown(chances):
    doubt = np.zeros(len(FEATURES))
    doubt[0] = -50
    neutral = Calibration(np.zeros(len(FEATURES)), doubt)
    return neutral.probabilities(np.log([chances]), np.zeros((1, len(chances), len(SUPPORT))))[0]


@pytest.mark.parametrize("chances", [[1.0], [0.5, 0.5], [0.1, 0.7, 0.2]])
def test_a_modest_or_lone_score_is_shown_as_it_is(chances):
    assert shown(chances) == pytest.approx(chances)


@pytest.mark.parametrize(("best", "is_high"), [(0.96, False), (0.98, False), (0.99, True), (1 - 1e-15, True)])
def test_only_a_nearly_certain_score_stays_above_95(best, is_high):
    scores = shown([(1 - best) / 3, best, (1 - best) * 2 / 3])
    assert (scores[1] > 0.95) == is_high
    assert scores.sum() == pytest.approx(1)
    assert scores.argsort().tolist() == [0, 2, 1]
