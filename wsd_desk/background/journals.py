"""This module reads NLM's table of journal descriptors, and counts the words that go with each."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wsd_desk.background.storage import DatabaseWriter, save
from wsd_desk.errors import DeskError
from wsd_desk.files import tables
from wsd_desk.files.report import Report
from wsd_desk.iterables import grouped
from wsd_desk.ragged import offsets, rows
from wsd_desk.text.tokens import words

MAX_WORDS = 100_000
"""Only the commonest words are counted against descriptors."""
MAX_DESCRIPTORS = 255  # NLM has about 130
_COLUMNS = {
    "nlm_id": ["NLM Unique ID", "JID", "journal id"],
    "descriptor": ["journal descriptor", "broad subject term", "BroadJournalHeading", "subject"],
}


def read_journals(path: Path, report: Report) -> list[tuple[str, str]]:
    """Read pairs of a journal's NLM id and one of its descriptors, from a table with a row for each."""
    pairs = set()
    spellings: dict[str, str] = {}
    for row in tables.rows(path, _COLUMNS, required=list(_COLUMNS), report=report):
        if row.problem:
            raise DeskError(f"{path}, line {row.line}: {row.problem}.")
        if all(row.cells.values()):
            name = row.cells["descriptor"]
            descriptor = spellings.setdefault(" ".join(words(name)), name)
            pairs.add((_normalised_id(row.cells["nlm_id"]), descriptor))
    descriptors = len(spellings)
    if not 0 < descriptors <= MAX_DESCRIPTORS:
        raise DeskError(
            f"{path}: has {descriptors:,} journal descriptors; it must have 1 to {MAX_DESCRIPTORS}."
        )
    return sorted(pairs)


def _normalised_id(nlm_id: str) -> str:
    return nlm_id.upper().lstrip("0")  # spreadsheets drop the leading zeros


class DescriptorCounts:
    """This counts how many citations have both a word and a descriptor of their journal."""

    def __init__(self, journals: Sequence[tuple[str, str]], content: np.ndarray) -> None:
        self._journals = journals
        self._names = sorted({descriptor for _, descriptor in journals})
        numbers = {name: number for number, name in enumerate(self._names)}
        self._of_journal = grouped((journal, numbers[descriptor]) for journal, descriptor in journals)
        self._counted = content & (np.arange(len(content)) < MAX_WORDS)
        self._counts = np.zeros((min(len(content), MAX_WORDS), len(self._names)), np.uint32)
        self._citations = np.zeros(len(self._names), np.int64)

    def add(self, journals: Sequence[str], citations: np.ndarray, words: np.ndarray) -> None:
        """Count some citations: the journal of each, and each distinct pair of a citation and a word."""
        own = [self._of_journal.get(_normalised_id(journal), []) for journal in journals]
        descriptors = np.array([number for numbers in own for number in numbers], np.int64)
        self._citations += np.bincount(descriptors, minlength=len(self._names))
        counted = self._counted[words]
        places, lengths = rows(offsets(list(map(len, own))), citations[counted])
        cells = np.repeat(words[counted], lengths) * len(self._names) + descriptors[places]
        np.add.at(self._counts.reshape(-1), cells, np.uint32(1))

    def write(self, folder: Path, database: DatabaseWriter) -> None:
        used = np.flatnonzero(self._citations)
        database.insert("journals", self._journals)
        descriptors = (
            (number, self._names[old], int(self._citations[old])) for number, old in enumerate(used)
        )
        database.insert("descriptors", descriptors)
        save_descriptor_counts(folder, self._counts[:, used])


def save_descriptor_counts(folder: Path, table: np.ndarray) -> None:
    """Store the cells of a table of words by descriptors that are not zero."""
    words, descriptors = np.nonzero(table)
    save(
        folder,
        journal_starts=offsets(np.count_nonzero(table, axis=1)),
        journal_descriptors=descriptors.astype(np.uint8),
        journal_counts=table[words, descriptors].astype(np.min_scalar_type(int(table.max(initial=0)))),
    )
