"""The words beside a term tell what type of thing it is, as "patients with" comes before a disease."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from wsd_desk.methods.fused.collocations import plain
from wsd_desk.paths import RESOURCES
from wsd_desk.records import Concept

TYPE_CONTEXTS = RESOURCES / "type-contexts.npz"
SCALE = 4  # of the stored log ratios
_EDGE = "."  # stands for a mark, or the end of the text

Side = tuple[str, str]
"""A side has the key of the two stems on one side of the term, and that of the nearer stem alone."""


def sides(before: Sequence[str], after: Sequence[str]) -> tuple[Side, Side]:
    far_left, left, right, far_right = plain([*[_EDGE, _EDGE, *before][-2:], *[*after, _EDGE, _EDGE][:2]])
    return (f"{far_left} {left} _", f"{left} _"), (f"_ {right} {far_right}", f"_ {right}")


class TypeContexts(NamedTuple):
    """The table says how much likelier than usual each semantic type is beside each key. Its last row is zeros."""

    rows: dict[str, int]
    types: list[str]
    table: np.ndarray

    def weights(self, concept: Concept | None) -> np.ndarray:
        """Return the weights that make a concept's log ratio from a row of the table."""
        kinds = {kind.id for kind in concept.types} if concept else set()
        own = np.fromiter(map(kinds.__contains__, self.types), bool)
        return (own / (SCALE * max(1, own.sum()))).astype(np.float32)

    def look_up(self, arounds: Sequence[tuple[list[str], list[str]]]) -> np.ndarray:
        """Return the table's rows by place and side, given the stems before and after each place."""
        row = self.rows.get
        rows = [row(pair, row(single, -1)) for around in arounds for pair, single in sides(*around)]
        return self.table.take(rows, 0).reshape(len(arounds), 2, -1).astype(np.float32)


@cache
def type_contexts() -> TypeContexts:
    with np.load(TYPE_CONTEXTS) as stored:
        keys = stored["keys"].tobytes().decode().split("\n")
        return TypeContexts(
            dict(zip(keys, range(len(keys)), strict=True)), stored["types"].tolist(), stored["table"]
        )
