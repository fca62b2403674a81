"""An adjudicator may have the curators' names hidden, so as to judge the answers alone."""

import random
from collections.abc import Iterable

from wsd_desk.project.answers import curator_key


class Aliases:
    """These stand in for the curators' names. They are drawn at random, since their order would give names away."""

    def __init__(self, curators: Iterable[str]) -> None:
        keys = list(set(map(curator_key, curators)))
        random.shuffle(keys)
        self._numbers = {key: number for number, key in enumerate(keys, 1)}

    def __call__(self, curator: str) -> str:
        if not curator:
            return ""
        return f"Curator {self._numbers.setdefault(curator_key(curator), len(self._numbers) + 1)}"
