"""The association of two MeSH headings is their normalised pointwise mutual information (nPMI)."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from wsd_desk.background.arrays import load, save
from wsd_desk.background.postings import Postings
from wsd_desk.background.store import MIN_NPMI
from wsd_desk.progress import Progress
from wsd_desk.ragged import offsets, rows

MIN_TOGETHER = 3
"""Rarer pairs are left out: two headings that share their only citation would have an nPMI of 1."""
MAX_CITATIONS = 200_000  # a commoner heading's partners are estimated from its newest citations
_BLOCK = 1 << 22


def relate_headings(folder: Path, headings: int, progress: Progress) -> None:
    """Count the co-occurrence of headings in the background's own citations, and store the associations."""
    starts, totals = load(folder, "heading_starts"), np.zeros(headings, np.int64)
    postings = Postings(folder, "headings", headings)
    for start in range(0, len(postings.values), _BLOCK):
        totals += np.bincount(postings.values[start : start + _BLOCK], minlength=headings)

    def partners() -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for heading in range(headings):
            progress("Relating headings", heading, headings)
            citations = starts.searchsorted(postings.places(heading, MAX_CITATIONS), "right") - 1
            others, together = np.unique(postings.values[rows(starts, citations)[0]], return_counts=True)
            yield others, np.minimum(together * (totals[heading] / len(citations)), totals[others])

    save_related(folder, partners(), totals, int(np.count_nonzero(starts[1:] > starts[:-1])))


def save_related(
    folder: Path, partners: Iterable[tuple[np.ndarray, np.ndarray]], totals: np.ndarray, citations: float
) -> None:
    """Store the strong associations, given each heading's partners and the citations shared with each."""
    related, strengths = [], []
    for heading, (others, together) in enumerate(partners):
        wanted = (together >= MIN_TOGETHER) & (together < citations) & (others != heading)
        others, joint = others[wanted], together[wanted] / citations
        npmi = np.log(joint / (totals[heading] / citations * totals[others] / citations)) / -np.log(joint)
        related.append(others[npmi >= MIN_NPMI])
        strengths.append(np.minimum(npmi[npmi >= MIN_NPMI], 1))
    save(
        folder,
        related_starts=offsets(list(map(len, related))),
        related_headings=np.concatenate([[], *related]).astype(np.min_scalar_type(len(totals))),
        related_npmi=np.concatenate([[], *strengths]).astype(np.float32),
    )
