"""The softmax turns log odds into probabilities. scipy's own would slow the start of `suggest`."""

import numpy as np


def softmax(logits: np.ndarray) -> np.ndarray:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)
