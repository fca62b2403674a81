"""Calibration keeps a ranking's order, and is sparing with scores above .95."""

import numpy as np
import pytest

from wsd_desk.methods.fused.calibration import FEATURES, Calibration, Mixture
from wsd_desk.methods.fused.features import SUPPORT


def mixture(factor):
    sharpness, doubt = np.zeros((2, len(FEATURES)))
    sharpness[0], doubt[0] = np.log(factor), -50
    return Mixture(sharpness, doubt)


def shown(chances, new_documents=1, new_terms=1):
    calibration = Calibration(mixture(new_documents), mixture(new_terms))
    return calibration.probabilities(np.log([chances]), np.zeros((1, len(chances), len(SUPPORT))))[0]


@pytest.mark.parametrize("chances", [[1.0], [0.5, 0.5], [0.1, 0.7, 0.2], [0.07, 0.93], [0.005, 0.995]])
def test_a_modest_or_certain_score_is_shown_as_it_is(chances):
    assert shown(chances) == pytest.approx(chances)


@pytest.mark.parametrize(("best", "is_high"), [(0.96, False), (0.98, False), (0.99, True), (1 - 1e-15, True)])
def test_only_a_nearly_certain_score_stays_above_95(best, is_high):
    scores = shown([(1 - best) / 3, best, (1 - best) * 2 / 3])
    assert (scores[1] > 0.95) == is_high
    assert scores.sum() == pytest.approx(1)
    assert scores.argsort().tolist() == [0, 2, 1]


def test_a_modest_score_is_that_for_new_documents():
    assert shown([0.25, 0.75], new_documents=2, new_terms=0.5) == pytest.approx([0.1, 0.9])


def test_a_score_above_95_must_hold_for_a_new_term_too():
    assert shown([0.1, 0.9], new_documents=3) == pytest.approx([0.06, 0.94])
    assert shown([0.1, 0.9], new_documents=3, new_terms=3)[1] > 0.99
