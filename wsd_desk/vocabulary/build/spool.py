"""Tables are spooled to disk while a vocabulary is built, so that memory does not follow its size."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

_MAX_HELD_ROWS = 400_000


class Spool:
    """Rows go in in any order and come back by ranges of `id`, in the order in which they went in."""

    def __init__(self, stem: Path, schema: dict[str, Any]) -> None:
        self._stem, self._schema = stem, schema
        self._held = pl.DataFrame(schema=schema)
        self._files: list[tuple[Path, Any, Any]] = []
        self.rows = 0

    def add(self, frame: pl.DataFrame) -> None:
        self._held = self._held.vstack(frame.select(list(self._schema)).cast(pl.Schema(self._schema)))
        self.rows += len(frame)
        if len(self._held) > _MAX_HELD_ROWS:
            path = self._stem.with_suffix(f".{len(self._files)}")
            with path.open("wb") as file:  # through Python, so that a full disk is an OSError
                self._held.write_ipc(file, compression="lz4")
            self._files.append((path, self._held["id"].min(), self._held["id"].max()))
            self._held = pl.DataFrame(schema=self._schema)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        for path, _, _ in self._files:
            yield pl.read_ipc(path.read_bytes())
        yield self._held

    def between(self, low: str, high: str) -> pl.DataFrame:
        wanted = pl.col("id").is_between(pl.lit(low), pl.lit(high))
        paths = [path for path, first, last in self._files if first <= high and last >= low]
        frames = [pl.read_ipc(path.read_bytes()).filter(wanted) for path in paths]
        return pl.concat([*frames, self._held.filter(wanted)], rechunk=True)
