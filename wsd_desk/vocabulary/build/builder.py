"""Every source becomes a vocabulary file through the builder."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress, silent
from wsd_desk.ragged import offsets
from wsd_desk.records import Concept, Name
from wsd_desk.vocabulary.about import About, ConceptEntry, Source
from wsd_desk.vocabulary.arrays import BLOCK, FIELD, ITEM, PART, RECORD, ArrayWriter
from wsd_desk.vocabulary.build.edges import Edges
from wsd_desk.vocabulary.build.indexing import Indexer, concepts_at_once
from wsd_desk.vocabulary.build.spool import Spool
from wsd_desk.vocabulary.indexes import VERSION
from wsd_desk.vocabulary.semantic_groups import GROUP_OF_TYPE
from wsd_desk.vocabulary.terms import keys_of

SCHEMAS: dict[str, dict[str, Any]] = {
    # The name of the highest rank is the preferred one; among equals, the first.
    "names": {"id": pl.String, "text": pl.String, "source": pl.String, "rank": pl.Int32},
    # Of the concepts that share a code, the main ones are those that the code stands for.
    "codes": {"id": pl.String, "code": pl.String, "main": pl.Boolean},
    "definitions": {"id": pl.String, "text": pl.String, "source": pl.String},
    "types": {"id": pl.String, "type": pl.String, "name": pl.String, "group": pl.String},
    "relations": {"id": pl.String, "kind": pl.String, "other": pl.String},
    # A retired id is only ever looked up, so it is kept as its key.
    "retired": {"id": pl.UInt64, "merged": pl.Boolean, "other": pl.String},
}
"""These are the tables that a builder takes. A concept exists if it has a name."""

MAX_SOURCES = 60_000
_ENTRIES_AT_ONCE = 5_000


class Builder:
    """A builder takes tables in any order and in pieces, then writes the store a range of concepts at a time."""

    def __init__(self, path: Path, scratch: Path, progress: Progress) -> None:
        self._path, self._progress = path, progress
        self.tables = {name: Spool(scratch / name, SCHEMAS[name]) for name in SCHEMAS if name != "relations"}
        self._edges = Edges(scratch)
        self._ids = [pl.Series("id", [], pl.String)]
        self._types: dict[str, tuple[str, str, str]] = {}
        self._type_sets: dict[tuple[int, ...], int] = {(): 0}
        self._indexer = Indexer(scratch)
        self._sources: set[str] = set()
        self._counts = {"names": 0, "defined": 0}

    def add(self, table: str, frame: pl.DataFrame) -> None:
        if table == "relations":
            self._edges.add(frame)
            return
        for column in {"text", "code", "source"} & set(SCHEMAS[table]):  # control characters delimit records
            frame = frame.with_columns(pl.col(column).str.replace_all(r"[\x00-\x1f]+", " ").str.strip_chars())
        if "text" in SCHEMAS[table]:
            frame = frame.filter(pl.col("text") != "", pl.col("id") != "")
            self._sources.update(frame["source"].unique())
            if len(self._sources) > MAX_SOURCES:
                raise DeskError(f"The vocabulary names over {MAX_SOURCES:,} sources, which is the limit.")
        if table == "names":
            self._ids.append(frame["id"].unique())
        if table == "types":
            distinct = frame.unique("type", keep="first").select("type", "name", "group")
            for kind, name, group in distinct.iter_rows():
                self._types.setdefault(kind, (kind, name, GROUP_OF_TYPE.get(kind, group)))
        self.tables[table].add(frame)

    def add_rows(self, **tables: Sequence[tuple[Any, ...]]) -> None:
        for table, rows in tables.items():
            if rows:
                self.add(table, pl.DataFrame(list(zip(*rows, strict=True)), SCHEMAS[table], orient="col"))

    def add_entries(self, entries: Iterable[ConceptEntry]) -> None:
        for batch in chunks(entries, _ENTRIES_AT_ONCE):
            concepts = [entry.concept for entry in batch]
            self.add_rows(
                names=[(c.id, n.text, n.source, int(n.text == c.name)) for c in concepts for n in _names(c)],
                codes=[
                    (e.concept.id, code, code not in e.minor_codes) for e in batch for code in e.concept.codes
                ],
                definitions=[(c.id, d.text, d.source) for c in concepts for d in c.definitions],
                types=[(c.id, t.id, t.name, t.group) for c in concepts for t in c.types],
                relations=[(e.concept.id, r.kind, r.concept) for e in batch for r in e.relations],
            )

    def ids(self) -> pl.Series:
        """Return the ids of the concepts so far, in order."""
        if len(self._ids) > 1:
            self._ids = [pl.concat(self._ids).unique().sort()]
        return self._ids[0]

    def finish(self, about: About, borrowed: Sequence[str] = ()) -> None:
        ids = self.ids()
        if ids.is_empty():
            raise DeskError(f"No concept with a name was found for the vocabulary “{about.name}”.")
        self._types = dict(sorted(self._types.items()))
        with self._path.open("wb") as file:
            out = ArrayWriter(file)
            relations, kinds = self._edges.write(out, ids, self._progress)
            del self._edges
            self._write_retired(out, ids)
            self._write_concepts(out, ids)
            fingerprint = out.fingerprint  # without the indexes, which follow from the rest
            self._indexer.write(out, self._progress)
            unstated = sorted(self._sources - {source.id for source in about.sources} - {""})
            about = replace(about, sources=(*about.sources, *map(Source, unstated)))
            counts = {"concepts": len(ids) - len(borrowed), "borrowed": len(borrowed), "relations": relations}
            info = asdict(about) | self._counts | counts | {"fingerprint": fingerprint}
            out.finish({"info": info, "edge_kinds": kinds, "borrowed": list(borrowed), "indexes": VERSION})
        self._progress("Saving", 0, 0)

    def _write_concepts(self, out: ArrayWriter, ids: pl.Series) -> None:
        step = concepts_at_once(len(ids), self.tables["names"].rows)
        block_sizes: list[int] = []
        type_sets, id_keys, codes = [], [], []
        prefixes: set[str] = set()

        def blocks() -> Iterator[np.ndarray]:
            for first in range(0, len(ids), step):
                self._progress("Indexing names", first, len(ids))
                part = ids[first : first + step].to_frame().with_row_index("node", first)
                part = part.cast({"node": pl.Int32})
                names, definitions, types, coded = self._tables_of(part)
                self._indexer.add(names, definitions, types)
                type_sets.append(self._number_type_sets(part, types))
                id_keys.append(keys_of(part["id"].to_list()))
                upper = coded["code"].str.to_uppercase()
                prefixes.update(upper.str.extract("^([^:]+):").drop_nulls().unique())
                codes.append(coded.select("node", "main", key=keys_of(upper.to_list())))
                records = _records(part, names, definitions, coded)
                packed = [zlib.compress(RECORD.join(block).encode(), 1) for block in chunks(records, BLOCK)]
                block_sizes.extend(map(len, packed))
                yield np.frombuffer(b"".join(packed), np.uint8)

        out.stream("blocks", np.uint8, blocks())
        out.add("block_starts", offsets(block_sizes))
        out.stream("type_set_of_node", np.uint32, type_sets)
        out.add_json("types", list(self._types.values()))
        out.add_json("type_sets", list(self._type_sets))
        out.add("id_text", np.frombuffer(ids.str.join("").item().encode(), np.uint8))
        out.add("id_starts", offsets(ids.str.len_bytes().to_numpy()).astype(np.uint32))
        numbered = pl.DataFrame({"key": np.concatenate(id_keys)}).with_row_index("node")
        _write_index(out, "id", numbered.cast({"node": pl.Int32}))
        _write_index(out, "code", pl.concat(codes), flag="main")
        prefixes.update(ids.str.extract("^([^:]+):").drop_nulls().unique())
        out.add_json("code_prefixes", sorted(prefixes))

    def _tables_of(self, part: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
        """Return the names, definitions, types and codes of a range of concepts, by node and without repeats."""

        def rows(table: str) -> pl.DataFrame:
            found = self.tables[table].between(part["id"][0], part["id"][-1])
            return found.join(part, on="id", maintain_order="left").drop("id")

        names = rows("names").sort("node", "rank", descending=[False, True], maintain_order=True)
        names = names.unique(["node", "text", "source"], keep="first", maintain_order=True)
        definitions = rows("definitions").unique(["node", "text"], keep="first", maintain_order=True)
        number = pl.col("type").cast(pl.Enum(list(self._types))).to_physical().cast(pl.Int32)
        types = rows("types").select("node", number).unique().sort("node", "type")
        codes = rows("codes").group_by("node", "code", maintain_order=True).agg(pl.col("main").any())
        self._counts["names"] += len(names)
        self._counts["defined"] += definitions["node"].n_unique()
        return names, definitions, types, codes

    def _number_type_sets(self, part: pl.DataFrame, types: pl.DataFrame) -> np.ndarray:
        typed, known = types.group_by("node", maintain_order=True).agg("type"), self._type_sets
        numbers = np.zeros(len(part), np.uint32)
        places = typed["node"].to_numpy() - part["node"][0]
        numbers[places] = [known.setdefault(tuple(kinds), len(known)) for kinds in typed["type"].to_list()]
        return numbers

    def _write_retired(self, out: ArrayWriter, ids: pl.Series) -> None:
        node = pl.col("other").cast(pl.Enum(ids), strict=False).to_physical().cast(pl.Int32).fill_null(-1)
        frames = [f.select("merged", node=node, key="id") for f in self.tables["retired"]]
        _write_index(out, "retired", pl.concat(frames), flag="merged")


@contextmanager
def building(target: Path, progress: Progress, *, overwrite: bool = False) -> Iterator[Builder]:
    """Yield a builder whose vocabulary appears at `target` if the block calls `finish` and ends well."""
    with atomic_write(target, overwrite=overwrite) as path:
        scratch = path.with_name(f"{path.name}.work")
        scratch.mkdir()
        yield Builder(path, scratch, progress)


def build_from_entries(
    entries: Iterable[ConceptEntry],
    target: Path,
    about: About | Callable[[], About],
    progress: Progress = silent,
) -> None:
    """Write a vocabulary to the file `target`, replacing it only once the new one is whole.

    Entries with one id merge, and the first `name` given is the preferred one. `about` may be a function,
    for a reader that learns the release as it goes.
    """
    with building(target, progress, overwrite=True) as builder:
        builder.add_entries(entries)
        builder.finish(about() if callable(about) else about)


def _names(concept: Concept) -> tuple[Name, ...]:
    if any(name.text == concept.name for name in concept.names):
        return concept.names
    return (Name(concept.name), *concept.names)


def _write_index(out: ArrayWriter, name: str, rows: pl.DataFrame, flag: str = "") -> None:
    rows = rows.sort("key", maintain_order=True)
    out.add(f"{name}_keys", rows["key"].to_numpy())
    out.add(f"{name}_nodes", rows["node"].to_numpy())
    if flag:
        out.add(f"{name}_is_{flag}", rows[flag].to_numpy())


def _records(
    part: pl.DataFrame, names: pl.DataFrame, definitions: pl.DataFrame, codes: pl.DataFrame
) -> list[str]:
    """Return each concept's text, laid out as `arrays.unpack` reads it."""
    sourced = pl.concat_str("text", "source", separator=FIELD)
    part = part.select("node")
    items = [(names, sourced), (definitions, sourced), (codes, pl.col("code"))]
    for number, (rows, item) in enumerate(items):
        joined = rows.select("node", item.alias(str(number))).group_by("node").agg(pl.all().str.join(ITEM))
        part = part.join(joined, on="node", how="left", maintain_order="left")
    return part.select(pl.concat_str(pl.exclude("node").fill_null(""), separator=PART)).to_series().to_list()
