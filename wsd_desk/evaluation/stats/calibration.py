"""Calibration: how well a method's confidence tells when it is right."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

BINS = 10


@dataclass(frozen=True, slots=True)
class ConfidenceBin:
    """A bin holds the mentions whose confidence is from `low` to `high`, both included."""

    low: float
    high: float
    mentions: int
    confidence: float
    accuracy: float


def calibration_bins(outcomes: np.ndarray) -> list[ConfidenceBin]:
    """Return those of ten equal bins of the top probability that hold a mention."""
    confidence, credit = _scored(outcomes)
    bins = np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], confidence)
    return [_bin(confidence[bins == b], credit[bins == b]) for b in np.unique(bins)]


def calibration_error(outcomes: np.ndarray) -> float | None:
    """Return the gap between confidence and accuracy, averaged over the mentions that have scores."""
    bins = calibration_bins(outcomes)
    total = sum(b.mentions for b in bins)
    return sum(b.mentions * abs(b.confidence - b.accuracy) for b in bins) / total if total else None


def selective_accuracy(outcomes: np.ndarray, steps: int = 10) -> list[ConfidenceBin]:
    """Return the accuracy of ever more answers, surest first. Those of equal confidence stay together."""
    confidence, credit = _scored(outcomes[["confidence", "credit"]][outcomes["answered"]])
    if not len(confidence):
        return []
    cuts = np.unique(np.quantile(confidence, np.arange(steps) / steps, method="higher"))
    return [_bin(confidence[confidence >= cut], credit[confidence >= cut]) for cut in cuts[::-1]]


def _scored(outcomes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scored = ~np.isnan(outcomes["confidence"])
    return outcomes["confidence"][scored], outcomes["credit"][scored]


def _bin(confidence: np.ndarray, credit: np.ndarray) -> ConfidenceBin:
    low, high = float(confidence.min()), float(confidence.max())
    return ConfidenceBin(low, high, len(credit), float(confidence.mean()), float(credit.mean()))
