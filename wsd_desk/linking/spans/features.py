"""The spans of a sheet that are worth a closer look are chosen here, and described for the network.

No feature names a word or a type. They say what the gold showed of such spans, so one network suits any corpus.
"""

from dataclasses import dataclass

import numpy as np

from wsd_desk.linking.spans.counts import MARKED, NO_KEY, KeySet
from wsd_desk.linking.spans.sheet import MAX_WORDS, Sheet
from wsd_desk.linking.spans.symbols import digest

KINDS: tuple[str, ...] = (
    "string",
    "concept",
    "types",
    "groups",
    "last",
    "first",
    "left",
    "right",
    "long form",
    "used",
)
"""A span has a key of each of these kinds. `used` counts the concept's labels, whatever their strings."""
SALTS = {kind: np.uint64(digest(kind)) for kind in KINDS}

MIN_LOGIT = -3.5  # of the tagger, for a span that nothing else proposes
_SHORT_FORM_LEAD = 0.15
_ODD = np.uint64(0xD6E8FEB86659FD93)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def salted(kind: str, keys: np.ndarray) -> np.ndarray:
    return np.where(keys == NO_KEY, NO_KEY, keys ^ SALTS[kind])


def proposed(sheet: Sheet, logits: np.ndarray, strings: np.ndarray) -> np.ndarray:
    """List the cells of names, short and long forms, gold's `strings`, and what the tagger finds in their text."""
    in_text = sheet.keys + (sheet.text_of_row.astype(np.uint64) * _ODD)[:, None]
    likely = KeySet(in_text[logits > 0]).places(in_text)
    tagged = np.flatnonzero(logits > MIN_LOGIT)
    cells = np.unique(
        np.concatenate([sheet.name_cells, sheet.short_cells, sheet.long_cells, strings, likely, tagged])
    )
    return cells[sheet.valid.ravel()[cells]]


def _of(cells: np.ndarray, listed: np.ndarray, values: np.ndarray, default: int) -> np.ndarray:
    """Return the value of each cell that is among the sorted `listed` ones."""
    places = listed.searchsorted(cells)
    return np.where(np.append(listed, -1)[places] == cells, np.append(values, default)[places], default)


def keys_of(sheet: Sheet, cells: np.ndarray) -> np.ndarray:
    """Return each cell's key of each kind."""
    first, extra = np.divmod(cells, MAX_WORDS)
    string, words = sheet.keys.ravel()[cells], sheet.word_keys
    table = np.array([*((n.concept_key, n.type_key, n.group_key) for n in sheet.names), (0, 0, 0)], np.uint64)
    long = _of(cells, sheet.short_cells, sheet.long_cells, -1)
    concept, types, groups = table[
        _of(np.where(long < 0, cells, long), sheet.name_cells, sheet.name_numbers, -1)
    ].T
    keys = (
        *(string, concept, types, groups, words[first + extra], words[first]),
        *(string * _ODD + words[first - 1], string * _ODD + words[first + extra + 1]),
        *(np.where(long < 0, NO_KEY, sheet.keys.ravel()[long]), concept),
    )
    salts = ["string" if kind == "long form" else kind for kind in KINDS]
    return np.stack([salted(kind, each) for kind, each in zip(salts, keys, strict=True)], 1)


@dataclass(frozen=True, eq=False)
class Described:
    """These are some cells of a sheet, with their features and what relates them to one another."""

    cells: np.ndarray
    features: np.ndarray
    rows: int
    repeats: np.ndarray
    """The spans that are the same string in the same text share a number."""
    long_ends: np.ndarray
    """This is the last row of each span's long form, or 0, which is blank."""

    def following(self, probabilities: np.ndarray) -> np.ndarray:
        """Make no short form much likelier than that any span covers the end of its long form."""
        first, extra = np.divmod(self.cells, MAX_WORDS)
        begins, ends = (np.bincount(rows, probabilities, self.rows) for rows in (first, first + extra))
        covers = (np.cumsum(begins - ends) + ends)[self.long_ends]
        return np.where(
            self.long_ends > 0, np.minimum(probabilities, covers + _SHORT_FORM_LEAD), probabilities
        )

    def context(self, logits: np.ndarray) -> np.ndarray:
        """Describe each span by how likely its rivals, its repeats and its long or short form seem."""
        first, extra = np.divmod(self.cells, MAX_WORDS)
        last, own = first + extra, sigmoid(logits.astype(np.float64))
        begins, ends = (np.bincount(rows, own, self.rows) for rows in (first, last))
        joins = np.cumsum(begins - ends)  # a row to the next
        covers = joins + ends
        repeats = np.bincount(self.repeats)[self.repeats] - 1
        elsewhere, covered = (
            (np.bincount(self.repeats, each)[self.repeats] - each) / np.maximum(repeats, 1)
            for each in (own, covers[last])
        )
        is_short = self.long_ends > 0
        shorts = np.bincount(self.long_ends, own * is_short, self.rows) / np.maximum(
            np.bincount(self.long_ends, minlength=self.rows), 1
        )
        columns = (
            *(
                logits.clip(-8, 8) / 4,
                own,
                begins[first] - own,
                ends[last] - own,
                joins[first - 1],
                joins[last],
            ),
            *(covers[first] - own, covers[last] - own, ends[first - 1], begins[last + 1]),
            *(
                np.log1p(repeats),
                elsewhere,
                covered,
                ends[self.long_ends],
                covers[self.long_ends],
                shorts[last],
            ),
        )
        return np.stack(columns, 1).astype(np.float32)


def described(
    sheet: Sheet, cells: np.ndarray, logits: np.ndarray, counts: np.ndarray, gold: np.ndarray
) -> Described:
    """Describe cells, given the sheet's logits, their counts by kind and outcome, and the size of the gold."""
    first, extra = np.divmod(cells, MAX_WORDS)
    last, text = first + extra, sheet.text_of_row[first]
    long = _of(cells, sheet.short_cells, sheet.long_cells, -1)
    long_ends = np.where(long < 0, 0, long // MAX_WORDS + long % MAX_WORDS)
    _, repeats = np.unique(sheet.keys.ravel()[cells] + text.astype(np.uint64) * _ODD, return_inverse=True)

    facts = [(w.is_content, w.is_short_form, w.is_number, min(len(w.folded), 12) / 6) for w in sheet.words]
    words = np.column_stack([np.array(facts, np.float32), sheet.rarity])[sheet.word_of_row]
    gaps = np.array([(gap == " ", gap.strip() in ("-", "/"), "(" in gap) for gap in sheet.gaps], np.float32)
    gaps = gaps[sheet.gap_of_row]
    senses = np.array([*(name.senses for name in sheet.names), 0])
    named, long_named = (
        senses[_of(each, sheet.name_cells, sheet.name_numbers, -1)] for each in (cells, long)
    )
    defines = np.zeros(sheet.rows, bool)
    defines[long_ends[long >= 0]] = True
    flags = (
        *(
            named > 0,
            named > 1,
            np.isin(cells, sheet.longest_cells),
            sheet.joined[first - 1],
            sheet.joined[last],
        ),
        *(
            long >= 0,
            long_named > 0,
            np.isin(cells, sheet.long_cells),
            defines[last],
            extra == 0,
            np.log1p(extra),
        ),
    )
    totals = counts.sum(2)
    rates = np.log((counts[..., MARKED] + 0.3) / (totals - counts[..., MARKED] + 0.3)) / 3
    own = np.column_stack(
        [
            *flags,
            *(
                words[first],
                words[last],
                words[first - 1, :1],
                words[last + 1, :1],
                gaps[first],
                gaps[last + 1],
            ),
            *(
                np.log1p(counts).reshape(len(cells), 3 * len(KINDS)) / 3,
                rates,
                counts[..., MARKED] / (totals + 0.5),
            ),
            np.broadcast_to(gold, (len(cells), len(gold))),
        ]
    ).astype(np.float32)
    alone = Described(cells, own, sheet.rows, repeats, long_ends)
    features = np.hstack([own, alone.context(logits.ravel()[cells])])
    return Described(cells, features, sheet.rows, repeats, long_ends)
