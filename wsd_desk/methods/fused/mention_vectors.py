"""`corpus` and `learned` turn mentions into vectors, whose dot products are their similarities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from wsd_desk.ragged import offsets

if TYPE_CHECKING:
    from scipy import sparse

COLUMNS = 1 << 16
"""Stems are hashed into so many, so that words unknown to the background count too."""
_MAX_OUTPUTS = 64  # of a regression; to have weights for all the columns takes 256 kB for each


class MentionVector(NamedTuple):
    columns: np.ndarray
    values: np.ndarray
    dense: np.ndarray


class MentionVectors(NamedTuple):
    """These matrices have a row for each mention."""

    words: sparse.csr_array
    dense: np.ndarray

    @classmethod
    def of(cls, vectors: Sequence[MentionVector]) -> Self:
        from scipy import sparse

        columns, values = [each.columns for each in vectors], [each.values for each in vectors]
        flat = (
            np.concatenate(values),
            np.concatenate(columns),
            offsets(list(map(len, columns))).astype(np.int32),
        )
        return cls(
            sparse.csr_array(flat, (len(vectors), COLUMNS)), np.array([each.dense for each in vectors])
        )

    def similarity(self, others: Self) -> np.ndarray:
        """Return dot products, with a row for each of these and a column for each other."""
        return (self.words @ others.words.T).toarray() + self.dense @ others.dense.T

    def predict(self, duals: np.ndarray, asked: Self) -> np.ndarray:
        """Apply a kernel regression on these rows to others. Only for many outputs are the similarities made."""
        duals = duals.astype(np.float32)
        if duals.shape[1] > _MAX_OUTPUTS:
            alike = (self.words @ asked.words.T).toarray() + np.einsum("ld,md->lm", self.dense, asked.dense)
            return np.einsum("ml,ls->ms", alike.T.copy(), duals)
        dense = np.einsum("md,sd->ms", asked.dense, duals.T @ self.dense)  # BLAS would round by the batch
        return asked.words @ (self.words.T @ duals) + dense
