"""The networks of `fused` and `corpus` are shipped in one file."""

from functools import cache
from pathlib import Path

import numpy as np

from wsd_desk.methods.fused.calibration import Calibration, Mixture
from wsd_desk.network import Network, load_network
from wsd_desk.paths import RESOURCES

WEIGHTS = RESOURCES / "weights.npz"


def shipped(name: str, features: tuple[str, ...]) -> Network:
    return load_network(WEIGHTS, name, features)


def single(network: Network) -> Network:
    """Return a network in single precision, which is that of the features and takes half the time."""
    return Network(*(part.astype(np.float32) for part in vars(network).values()))


@cache
def shipped_calibration(name: str, path: Path = WEIGHTS) -> Calibration:
    with np.load(path) as stored:
        return Calibration(*(Mixture(*weights) for weights in stored[f"{name} calibration"]))
