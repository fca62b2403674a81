"""This module sorts tens of millions of relations into a graph, a range of concepts at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from wsd_desk.progress import Progress
from wsd_desk.ragged import offsets, run_starts
from wsd_desk.vocabulary.arrays import ArrayWriter
from wsd_desk.vocabulary.build.spool import Spool
from wsd_desk.vocabulary.graph import INVERSES, KINDS, NEVER_KEPT

_BUCKET_BITS = 16  # concepts sorted together
_INVERSE = np.array([KINDS.index(INVERSES.get(kind, kind)) for kind in KINDS])
_CUIS = 10**7
_STAGE = "Linking concepts"


class Edges:
    """This collects relations. Ids take provisional numbers, since the concepts may not all be known yet."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._numbers = pl.Categorical(pl.Categories.random())
        self._keep_numbers = pl.Series([""], dtype=self._numbers)  # they last as long as some series has them
        self._spool = Spool(scratch / "relations", {"id": pl.UInt32, "kind": pl.UInt8, "other": pl.UInt32})

    def add(self, relations: pl.DataFrame) -> None:
        kept = relations.filter(~pl.col("kind").is_in(NEVER_KEPT), pl.col("id") != pl.col("other"))
        kind = pl.col("kind").cast(pl.Enum(KINDS), strict=False).fill_null("RO").to_physical()
        self._spool.add(kept.select(kind, self._number("id"), self._number("other")))

    def _number(self, column: str) -> pl.Expr:
        """Give a CUI its own digits, which is far quicker than looking it up, and any other id a number above."""
        ids = pl.col(column)
        is_cui = ids.str.contains("^C[0-9]{7}$")
        other = pl.when(~is_cui).then(ids).cast(self._numbers).to_physical() + _CUIS
        return other.fill_null(ids.str.slice(1).cast(pl.UInt32, strict=False)).alias(column)

    def write(self, out: ArrayWriter, ids: pl.Series, progress: Progress) -> tuple[int, int]:
        """Write the graph, and return the number of linked pairs and the bits of the kinds that occur."""
        buckets = [self._scratch / f"edges.{n}" for n in range((len(ids) >> _BUCKET_BITS) + 1)]
        self._distribute(ids, buckets, progress)
        degrees = np.zeros(len(buckets) << _BUCKET_BITS, np.int32)
        kinds = []

        def neighbours() -> Iterator[np.ndarray]:
            for number, bucket in enumerate(buckets):
                progress(_STAGE, len(buckets) + number, 2 * len(buckets))
                edges = np.fromfile(bucket, np.int64)
                bucket.unlink()
                edges.sort()
                starts = run_starts(edges >> 4)
                kinds.append(np.bitwise_or.reduceat(np.uint16(1) << (edges & 15).astype(np.uint16), starts))
                edges = edges[starts]
                low = number << _BUCKET_BITS
                counts = np.bincount((edges >> 34) - low)
                degrees[low : low + len(counts)] = counts
                yield (edges >> 4) & (2**30 - 1)

        out.stream("edge_nodes", np.int32, neighbours())
        out.stream("edge_kinds", np.uint16, kinds)
        out.add("edge_starts", offsets(degrees[: len(ids)]).astype(np.int32))
        return int(degrees.sum()) // 2, int(np.bitwise_or.reduce([np.bitwise_or.reduce(k) for k in kinds]))

    def _distribute(self, ids: pl.Series, buckets: list[Path], progress: Progress) -> None:
        """Append each relation and its inverse to the bucket of its first concept, packed as one number."""
        provisional = ids.to_frame("id").select(self._number("id")).to_series().to_numpy()
        node_of = np.full(int(provisional.max()) + 2, -1, np.int32)
        node_of[provisional] = np.arange(len(ids))
        limits = np.arange(1, len(buckets), dtype=np.int64) << (_BUCKET_BITS + 34)
        done = 0
        for frame in self._spool:
            progress(_STAGE, done, 2 * self._spool.rows)
            done += len(frame)
            one, other = (node_of.take(frame[name].to_numpy(), mode="clip") for name in ("id", "other"))
            known = (one >= 0) & (other >= 0)
            one, other = one[known].astype(np.int64), other[known].astype(np.int64)
            kind = frame["kind"].to_numpy()[known]
            edges = np.concatenate([one << 34 | other << 4 | kind, other << 34 | one << 4 | _INVERSE[kind]])
            edges.sort()
            edges = edges[run_starts(edges)]
            for bucket, piece in zip(buckets, np.split(edges, edges.searchsorted(limits)), strict=True):
                with bucket.open("ab") as file:
                    file.write(piece.data)
