"""The tagger is a logistic regression over every span of a few words, on the words in it and around it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wsd_desk.linking.spans.sheet import MAX_WORDS, Sheet, ahead
from wsd_desk.linking.spans.symbols import BUCKETS

FOLDS = 5
ROLES = 8
_FIRST, _LAST, _INSIDE, _ALONE, _BEFORE, _EARLIER, _AFTER, _LATER = range(ROLES)
"""A feature has a weight for each role that its word can have in a span. A name's features use the first."""

_PRIOR = -3 - np.arange(MAX_WORDS, dtype=np.float32)  # log odds, by further words
_NEVER = -30.0
_EPOCHS, _MIN_STEPS = 7, 100
_RATE, _DENSE_RATE, _DAMPING = 0.12, 0.17, 10.0
_DROPOUT, _RARE = 0.3, 3  # this share of the features with so few uses on a sheet sits out each step


@dataclass(frozen=True, eq=False)
class Tagger:
    """`sparse` holds weights by hashed feature and role, and `dense` by dimension of the word vectors and role."""

    sparse: np.ndarray
    dense: np.ndarray

    def logits(self, sheet: Sheet) -> np.ndarray:
        """Return the log odds of each of a sheet's cells."""
        symbols = np.add.reduceat(self.sparse[sheet.bags.features], sheet.bags.starts[:-1], dtype=np.float64)
        symbols[: len(sheet.words)] += sheet.vectors @ self.dense.astype(np.float64)
        return _forward(sheet, symbols[:, :, None])[:, :, 0].astype(np.float32)


def _forward(sheet: Sheet, symbols: np.ndarray) -> np.ndarray:
    """Return logits by row, further words and model, from scores by symbol, role and model."""
    word, gap, place = sheet.row_symbols
    rows = symbols[word] + symbols[gap] + symbols[place]
    inside = np.cumsum(rows[:, _INSIDE], 0)
    begin, end = rows[:, _FIRST] + rows[:, _INSIDE] - inside, rows[:, _LAST] + inside
    for role, step in ((_BEFORE, 1), (_EARLIER, 2)):
        begin[step:] += rows[:-step, role]
    for role, step in ((_AFTER, 1), (_LATER, 2)):
        end[:-step] += rows[step:, role]
    logits = ahead(end) + begin[:, None]
    logits += _PRIOR[:, None]
    logits[:, 0] += rows[:, _ALONE]
    logits.reshape(-1, logits.shape[2])[sheet.name_cells] += symbols[sheet.name_symbols, 0]
    logits[~sheet.valid] = _NEVER
    return logits


def _backward(sheet: Sheet, errors: np.ndarray) -> np.ndarray:
    """Return the gradient by row, role and model, from that of the logits."""
    rows = np.zeros((sheet.rows, ROLES, errors.shape[2]), np.float32)
    begin, end = errors[:, 0].copy(), errors[:, 0].copy()
    for extra in range(1, MAX_WORDS):
        begin += errors[:, extra]
        end[extra:] += errors[:-extra, extra]
    rows[:, _FIRST], rows[:, _LAST], rows[:, _ALONE] = begin, end, errors[:, 0]
    rows[:, _INSIDE] = np.cumsum(begin - end, 0) + end
    for role, step in ((_BEFORE, 1), (_EARLIER, 2)):
        rows[:-step, role] = begin[step:]
    for role, step in ((_AFTER, 1), (_LATER, 2)):
        rows[step:, role] = end[:-step]
    return rows


class _Step:
    """This holds one sheet as sparse matrices, with its marked cells and the fold of each text."""

    def __init__(self, sheet: Sheet, marked: np.ndarray, folds: np.ndarray, known: np.ndarray) -> None:
        from scipy.sparse import csr_array

        self.sheet, self.marked, self.fold_of_row = sheet, marked, folds[sheet.text_of_row]
        features, columns = np.unique(sheet.bags.features, return_inverse=True)
        self.features = known.searchsorted(features)
        self.bags = csr_array((np.ones(len(columns), np.float32), columns, sheet.bags.starts))
        self.uses = self.bags.T.tocsr()
        self.is_common = np.diff(self.uses.indptr)[:, None] > _RARE
        places = sheet.row_symbols.ravel(), np.tile(np.arange(sheet.rows), len(sheet.row_symbols))
        self.rows = csr_array((np.ones(len(places[0]), np.float32), places), (self.bags.shape[0], sheet.rows))

    def logits(self, sparse: np.ndarray, dense: np.ndarray) -> np.ndarray:
        symbols = self.bags @ sparse
        symbols[: len(self.sheet.words)] += self.sheet.vectors @ dense
        return _forward(self.sheet, symbols.reshape(len(symbols), ROLES, -1))

    def gradients(self, sparse: np.ndarray, dense: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sheet, errors = self.sheet, self.logits(sparse, dense)
        np.tanh(errors / 2, out=errors)
        errors += 1
        errors /= 2
        cells = errors.reshape(-1, FOLDS + 1)
        cells[self.marked] -= 1
        errors[np.arange(sheet.rows), :, self.fold_of_row] = 0
        symbols = self.rows @ _backward(sheet, errors).reshape(sheet.rows, -1)
        np.add.at(symbols[:, : FOLDS + 1], sheet.name_symbols, cells[sheet.name_cells])
        return self.uses @ symbols, sheet.vectors.T @ symbols[: len(sheet.words)]


def train(
    sheets: Sequence[Sheet],
    marked: Sequence[np.ndarray],
    folds: Sequence[np.ndarray],
    progress: Callable[[int, int], None],
) -> tuple[Tagger, list[np.ndarray]]:
    """Fit by AdaGrad on the sheets' marked cells. Also return each sheet's logits by cross-validation.

    `folds` gives each text's fold. The model of all the texts and one without each fold are fitted side by side.
    """
    known = np.unique(np.concatenate([sheet.bags.features for sheet in sheets]))
    steps = [_Step(*each, known) for each in zip(sheets, marked, folds, strict=True)]
    width, random = ROLES * (FOLDS + 1), np.random.default_rng(0)
    sparse, dense = (np.zeros((size, width), np.float32) for size in (len(known), sheets[0].vectors.shape[1]))
    sparse_squares, dense_squares = np.full_like(sparse, _DAMPING), np.full_like(dense, _DAMPING)
    epochs = max(_EPOCHS, -(-_MIN_STEPS // len(steps)))
    order = np.concatenate([random.permutation(len(steps)) for _ in range(epochs)]).tolist()
    for done, number in enumerate(order):
        progress(done, len(order))
        step = steps[number]
        weights = sparse[step.features]
        kept = (random.random((len(weights), 1)) >= _DROPOUT) | step.is_common
        own, shared = step.gradients(weights * kept, dense)
        own *= kept
        squares = sparse_squares[step.features] + own**2
        sparse_squares[step.features] = squares
        pace = min(1, 2 * (1 - done / len(order)))
        sparse[step.features] = weights - np.float32(_RATE * pace) * own / np.sqrt(squares)
        dense_squares += shared**2
        dense -= np.float32(_DENSE_RATE * pace) * shared / np.sqrt(dense_squares)
    held_out = [
        step.logits(sparse[step.features], dense)[np.arange(step.sheet.rows), :, step.fold_of_row]
        for step in steps
    ]
    whole = np.zeros((BUCKETS, ROLES), np.float32)
    whole[known] = sparse[:, FOLDS :: FOLDS + 1]
    return Tagger(whole, dense[:, FOLDS :: FOLDS + 1].copy()), held_out
