"""The association of two MeSH headings is their normalised pointwise mutual information (nPMI).

Their co-occurrence is counted in the citations, or taken from NLM's summary of it in MEDLINE (MRCOC).
"""

import re
from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np

from wsd_desk.background.index import Postings
from wsd_desk.background.storage import Database, load, save, writing
from wsd_desk.background.store import MIN_NPMI
from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.files.report import Report
from wsd_desk.progress import Progress, silent
from wsd_desk.ragged import offsets, rows

MIN_TOGETHER = 3
"""Rarer pairs are left out: two headings that share their only citation would have an nPMI of 1."""
MAX_CITATIONS = 200_000  # a commoner heading's partners are estimated from its newest citations
_BLOCK = 1 << 22
_ROW = re.compile(r"\s*(D\d{6,9})\|[^|]*\|(D\d{6,9})\|[^|]*\|(\d{1,9})\|", re.IGNORECASE)
_ROW_START = re.compile(r"\s*D\d+\|", re.IGNORECASE)
_HEADER_WITHIN = 30
DEFAULT_HEADINGS = 12  # of a MEDLINE citation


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


def read_pairs(
    path: Path, report: Report, progress: Progress = silent
) -> Iterator[tuple[tuple[str, str], int]]:
    """Yield each pair of descriptors with the number of one year's citations that have both."""
    begun = False
    for number, line in enumerate(streams.lines(path, progress, report), 1):
        if row := _ROW.match(line):
            begun = True
            yield (row[1], row[2]), int(row[3])
        elif not begun and number > _HEADER_WITHIN:
            break
        elif _ROW_START.match(line) or (
            begun and line.strip(" \t|") and not line.upper().startswith("DUI1|")
        ):
            raise DeskError(
                f"{path}, line {number}: expected DUI1|CUI1|DUI2|CUI2|Freq|…, found {line[:40]!r}."
            )
    if not begun:
        raise DeskError(f"{path}: has no rows DUI1|CUI1|DUI2|CUI2|Freq|…. Give NLM's summary_CoOccurs file.")


def relate_from_mrcoc(path: Path, folder: Path, report: Report, progress: Progress) -> None:
    """Store the file's strong associations, adding the headings that the citations lack."""
    from scipy.sparse import coo_array

    with closing(Database(folder)) as database:
        numbers = {id_.removeprefix("MESH:"): number for number, id_ in enumerate(database.headings())}
    known, firsts, seconds, counts = len(numbers), array("i"), array("i"), array("f")
    for pair, years in groupby(read_pairs(path, report, progress), itemgetter(0)):
        first, second = (numbers.setdefault(id_.upper(), len(numbers)) for id_ in pair)
        if first != second:
            firsts.append(first)
            seconds.append(second)
            counts.append(sum(map(itemgetter(1), years)))
    with writing(folder, append=True) as writer:
        writer.insert("headings", ((n, f"MESH:{id_}") for id_, n in numbers.items() if n >= known))
    progress("Relating headings", 0, 0)
    together = coo_array((counts, (firsts, seconds)), shape=(len(numbers), len(numbers))).tocsr()
    del firsts, seconds, counts
    together = together + together.T  # a pair is listed in either order

    # The file has no totals. A citation with k headings gives each of them k - 1 pairs, and k is
    # taken to be spread as it is in the background's own citations.
    sizes = np.diff(load(folder, "heading_starts")[-1_000_000:])
    sizes = sizes[sizes > 0] if (sizes > 1).any() else np.array([DEFAULT_HEADINGS])
    estimated = together.sum(axis=1, dtype=float) * sizes.sum() / (sizes * (sizes - 1)).sum()
    totals = np.maximum(estimated, together.max(axis=1).toarray())
    partners = (
        (together.indices[a:b], together.data[a:b].astype(float)) for a, b in pairwise(together.indptr)
    )
    save_related(folder, partners, totals, max(estimated.sum() / sizes.mean(), totals.max() + 1))
