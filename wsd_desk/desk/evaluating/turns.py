"""On large gold the methods take turns, so that each one's figures can be shown as soon as it has them."""

from collections.abc import Mapping

from wsd_desk.evaluation.results import BASELINE
from wsd_desk.iterables import grouped
from wsd_desk.methods import registry

QUICK = 3000
"""A method that has at most so many mentions to score needs no turn of its own."""
_QUICKEST_FIRST = registry.IMPORTED, "jdi", "mrd", "embedding", "aec", "ppr", "naive-bayes", "fused"
_ENSEMBLES = {"vote", "linear"}
_ON_FUSED = {"corpus", "learned"}


def turns(pending: Mapping[str, int]) -> list[list[str]]:
    """Order the methods that have many mentions `pending`, but for the baseline. Those that share work go together."""
    due = [spec for spec, count in pending.items() if count > QUICK and spec != BASELINE]
    has_ensemble = not _ENSEMBLES.isdisjoint(map(registry.name_of, due))

    def turn_of(spec: str) -> str:
        name = registry.name_of(spec)
        shares = name in _ON_FUSED or (has_ensemble and name in registry.LABEL_FREE)
        return "fused" if shares else name

    together = grouped((turn_of(spec), spec) for spec in due)
    return [together[name] for name in dict.fromkeys([*_QUICKEST_FIRST, *together]) if name in together]
