"""The networks of `fused` and `corpus` are shipped in one file."""

from wsd_desk.network import Network, load_network
from wsd_desk.paths import RESOURCES

WEIGHTS = RESOURCES / "weights.npz"


def shipped(name: str, features: tuple[str, ...]) -> Network:
    return load_network(WEIGHTS, name, features)
