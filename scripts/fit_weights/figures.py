"""These figures say how good some suggestions are."""

import numpy as np


def figures(right: np.ndarray, confidence: np.ndarray) -> dict[str, float]:
    """Return the accuracy of some suggestions, their calibration error, and how many of the surest are wrong."""
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
    sure = confidence > 0.95
    return {
        "mentions": len(right),
        "accuracy": round(float(right.mean()), 3),
        "calibration_error": round(float(np.abs(gaps).sum() / len(right)), 3),
        "above_95": int(sure.sum()),
        "wrong_above_95": int((sure & ~right).sum()),
    }
