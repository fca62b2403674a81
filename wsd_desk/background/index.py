"""The index searches a background's citations, which are numbered from 0 in the order in which they were read."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wsd_desk.background.storage import Database, Pieces, appending, load
from wsd_desk.iterables import grouped
from wsd_desk.mapped import release_pages
from wsd_desk.progress import Progress
from wsd_desk.ragged import among, offsets, runs, tally

SEGMENT = 1 << 23
"""This many values are indexed together. Building holds one segment at a time."""
MAX_PLACES = 500_000
"""A search looks at no more occurrences than this, the newest, so that its cost is bounded."""
_LONG = 8  # words, beyond which a phrase is likely to have two rare ones


def write_postings(folder: Path, name: str, distinct: int, progress: Progress) -> None:
    """Index the array `name`, whose values are below `distinct`; negative ones are not indexed."""
    length = len(load(folder, name))
    with (
        appending(folder, f"{name}_places", np.uint32) as add_places,
        appending(folder, f"{name}_bounds", np.uint32) as add_bounds,
    ):
        for start in range(0, length, SEGMENT):
            progress(f"Indexing {name}", start, length)
            keys = load(folder, name)[start : start + SEGMENT].astype(np.int64)
            add_bounds(offsets(np.bincount(keys + 1, minlength=distinct + 1))[1:])
            keys <<= 32
            keys |= np.arange(len(keys), dtype=np.uint32)
            keys.sort()
            add_places(keys.astype(np.uint32))


class Postings:
    """This is an array together with its inverted index."""

    def __init__(self, folder: Path, name: str, distinct: int) -> None:
        self.values = load(folder, name)
        self._inverted = Pieces(folder, f"{name}_places")
        self._bounds = load(folder, f"{name}_bounds").reshape(-1, distinct + 1)
        self._bases = np.arange(len(self._bounds), dtype=np.int64) * SEGMENT

    def places(self, value: int, limit: int) -> np.ndarray:
        """Return the positions that hold a value, in order, or the last `limit` if there are more."""
        found, bounds = [], self._bounds[:, value : value + 2].tolist()
        for base, (start, end) in zip(self._bases[::-1].tolist(), reversed(bounds), strict=True):
            length = min(end - start, limit)
            found.append(self._inverted.read([(base + end - length, length)]).astype(np.int64) + base)
            if (limit := limit - len(found[-1])) <= 0:
                break
        return found[0] if len(found) == 1 else np.concatenate([np.empty(0, np.int64), *reversed(found)])

    def places_of(self, values: ArrayLike, limit: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the `places` of several values end to end, and how many each has."""
        values = np.asarray(values)
        starts = self._bounds.take(values, 1).T.astype(np.int64)
        lengths = self._bounds.take(values + 1, 1).T - starts
        if ((counts := lengths.sum(1)) > limit).any():
            skipped = np.clip(counts[:, None] - limit - lengths.cumsum(1) + lengths, 0, lengths)
            starts, lengths, counts = starts + skipped, lengths - skipped, counts.clip(max=limit)
        bases, lengths = self._bases[None].repeat(len(starts), 0).ravel(), lengths.ravel()
        places = self._inverted.read(zip((bases + starts.ravel()).tolist(), lengths.tolist(), strict=True))
        return places + bases.repeat(lengths), counts


class WordCounts(NamedTuple):
    """These counts say how often words occur in some citations together."""

    ids: np.ndarray
    counts: np.ndarray
    citations: int


def find_pmids(held: np.ndarray, pmids: Collection[str]) -> np.ndarray:
    wanted = np.array([int(pmid) for pmid in pmids if pmid.isdecimal() and len(pmid) < 10], np.int32)
    if not len(wanted):
        return np.empty(0, np.int64)
    return (held == wanted[0] if len(wanted) == 1 else np.isin(held, wanted)).nonzero()[0]


class CitationIndex:
    def __init__(self, folder: Path, database: Database, idf: np.ndarray) -> None:
        self._database, self._idf = database, idf
        self._words = Postings(folder, "words", len(idf))
        self._headings = Postings(folder, "headings", database.query("SELECT count(*) FROM headings")[0][0])
        self._nearest = load(folder, "nearest_starts"), load(folder, "nearest_sample")
        self._nearest_cells = Pieces(folder, "nearest_rows"), Pieces(folder, "nearest_weights")
        self.tokens = self._words.values
        """These are the word ids of all citations, end to end; -1 is a word without one."""
        self.starts = load(folder, "word_starts")
        """Citation `c` is `tokens[starts[c] : starts[c + 1]]`."""
        self.heading_starts = load(folder, "heading_starts")
        self.pmids = load(folder, "pmids")

    def __len__(self) -> int:
        return len(self.pmids)

    def release(self) -> None:
        """Give back the pages of `tokens`. Searches read them at random, and seldom the same ones twice."""
        release_pages(self.tokens)

    def citation_at(self, places: np.ndarray) -> np.ndarray:
        """Return the citation that holds each position of `tokens`."""
        return self.starts.searchsorted(places, "right") - 1

    def occurrences(self, words: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Return where in `tokens` each of some word ids stands, end to end, and how often."""
        return self._words.places_of(words, MAX_PLACES)

    def positions(self, phrase: Sequence[int] | np.ndarray) -> np.ndarray:
        """Return where in `tokens` a run of word ids starts, in order."""
        ids = np.asarray(phrase).tolist()
        if not ids or min(ids) < 0:
            return np.empty(0, np.int64)
        rarest = ids.index(max(ids))
        places = self._words.places(ids[rarest], MAX_PLACES) - rarest
        if len(ids) == 1:
            return places
        if len(ids) > _LONG and len(
            places
        ):  # a second word's places lie together, and spare reading the text
            second = max(range(len(ids)), key=[*ids[:rarest], -1, *ids[rarest + 1 :]].__getitem__)
            if len(others := self._words.places(ids[second], MAX_PLACES)) < MAX_PLACES:
                places = among(places, others - second)
        if not len(places):
            return places
        places = places[places.searchsorted(0) : places.searchsorted(len(self.tokens) - len(ids), "right")]
        for offset, word in enumerate(ids):
            if offset != rarest and len(places):
                places = places[self.tokens[places + offset] == word]
        return places[places + len(ids) <= self.starts[self.citation_at(places) + 1]]

    def phrase(self, phrase: Sequence[int] | np.ndarray) -> np.ndarray:
        """Return the citations whose title or abstract holds a run of word ids, in order."""
        return runs(self.citation_at(self.positions(phrase)))[0]

    def with_heading(self, mesh_id: str) -> np.ndarray:
        """Return the citations indexed with a MeSH descriptor (`MESH:D003080`), in order."""
        for number in self._database.heading_numbers(mesh_id):
            return self.heading_starts.searchsorted(self._headings.places(number, MAX_PLACES), "right") - 1
        return np.empty(0, np.int64)

    def has_headings(self, citations: np.ndarray) -> np.ndarray:
        return self.heading_starts[citations + 1] > self.heading_starts[citations]

    def title(self, citation: int) -> str:
        return self._database.query("SELECT title FROM titles WHERE citation = ?", int(citation))[0][0]

    def numbers(self, pmids: Collection[str]) -> np.ndarray:
        """Return the citations with these PMIDs, in order. Other ids are passed over."""
        return find_pmids(self.pmids, pmids)

    def gather(self, citations: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Return the word ids of some citations end to end, and how many each has."""
        numbers, tokens = np.asarray(citations, np.int64), self.tokens
        starts, ends = self.starts.take(numbers), self.starts.take(numbers + 1)
        parts = map(tokens.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        return np.concatenate([tokens[:0], *parts]), (ends - starts).astype(np.int64)

    def counts(self, citations: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Count each citation's words, as three arrays: indexes into `citations`, word ids and counts."""
        return tally(*self.gather(citations))

    def summed(self, citations: ArrayLike) -> WordCounts:
        tokens, lengths = self.gather(citations)
        tokens.sort()
        return WordCounts(*runs(tokens[tokens.searchsorted(0) :]), len(lengths))

    def nearest(self, words: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the citations most like a bag of word ids and their TF-IDF cosines, best first.

        A large background is searched through a seeded sample of its citations.
        """
        starts, sample = self._nearest
        ids, counts = runs(np.sort(words[words >= 0]))
        lengths = (starts[ids + 1] - starts[ids]).astype(np.int64)
        ranges = list(zip(starts[ids].tolist(), lengths.tolist(), strict=True))
        members, weights = (cells.read(ranges) for cells in self._nearest_cells)
        query = (1 + np.log(counts)) * self._idf[ids] * (lengths > 0)
        query /= np.linalg.norm(query) or 1
        cosines = np.bincount(members, weights * np.repeat(query, lengths), len(sample))
        best = np.flatnonzero(cosines >= 1e-9)  # partitioning many equal zeros would be slow
        if limit < len(best):
            best = best[cosines[best] >= np.partition(cosines[best], -limit)[-limit]]
        best = best[np.argsort(-cosines[best], kind="stable")[:limit]]
        return sample[best], cosines[best]

    def defining(self, short: str) -> dict[str, np.ndarray]:
        """Return the citations that define a short form, by folded long form."""
        sql = "SELECT long, citation FROM definitions WHERE short = ? ORDER BY rowid DESC LIMIT ?"
        found = grouped(reversed(self._database.query(sql, short, MAX_PLACES)))
        return {long: np.array(citations) for long, citations in found.items()}
