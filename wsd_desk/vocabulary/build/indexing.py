"""Three indexes are made from a vocabulary's text: terms for finding, names for matching, and counts of words."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from wsd_desk.files.atomic import atomic_write
from wsd_desk.progress import Progress
from wsd_desk.ragged import offsets, run_starts, runs
from wsd_desk.text.stems import STOP_WORDS, stem_words
from wsd_desk.text.tokens import fold
from wsd_desk.vocabulary.arrays import BLOCK, FIELD, ITEM, PART, ArrayFile, ArrayWriter
from wsd_desk.vocabulary.finder import bloom_bits
from wsd_desk.vocabulary.near import Piece, index_arrays, uncased
from wsd_desk.vocabulary.terms import BASE, IRREGULAR, forms, keys_of, powers, term_of
from wsd_desk.vocabulary.trigrams import compact, word_array

NAMES_AT_ONCE = 320_000
_WORD = r"[\p{L}\p{N}]+(?:[\u0300-\u036f]+[\p{L}\p{N}]*)*"  # text.tokens' words, for polars
_MAX_TYPE_WORDS = 5_000
_MAX_COUNTS = 4_000_000  # rows that are held before they are summed
_COPIED_BYTES = 16 << 20
_KNOWN = {
    "written": pl.String,
    "folded": pl.String,
    "stem": pl.UInt64,  # its key
    "word": pl.String,  # as it is in a phrase's term
    "key": pl.UInt64,  # of that
    "alone": pl.UInt64,  # the key of its term when it is the whole name
}


class Indexer:
    """This takes the concepts in order, a range at a time. Python sees each distinct word, and few names."""

    def __init__(self, scratch: Path) -> None:
        self._known = pl.DataFrame(schema=_KNOWN)
        self._sources: dict[str, int] = {}
        self._terms: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._text = scratch / "name_text"
        self._names: list[tuple[np.ndarray, np.ndarray]] = []
        self._name_words: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._stems = pl.DataFrame(schema={"key": pl.UInt64, "len": pl.UInt32})
        self._type_words = pl.DataFrame(schema={"type": pl.Int32, "word": pl.String, "len": pl.UInt32})

    def add(self, names: pl.DataFrame, definitions: pl.DataFrame, types: pl.DataFrame) -> None:
        """Index `names` (node, text, source), `definitions` (node, text) and `types` (node, type).

        The names are in the order of their nodes, and each node's preferred name is first.
        """
        lists = pl.concat([names["text"], definitions["text"]]).str.extract_all(_WORD)
        lengths = lists.list.len().to_numpy().astype(np.int64)
        written, spelling = _numbered(lists.explode(empty_as_null=False))
        del lists
        known = self._described(written)
        node = np.repeat(pl.concat([names["node"], definitions["node"]]).to_numpy().astype(np.int64), lengths)
        self._add_stems(known["stem"].to_numpy(), spelling, node)

        lengths = lengths[: len(names)]
        spelling, node = spelling[: lengths.sum()], node[: lengths.sum()]
        words, word = _numbered(known["folded"], ordered=True)
        self._add_type_words(words, np.sort(word[spelling] << 30 | node), types)
        if len(self._stems) + len(self._type_words) > _MAX_COUNTS:
            self._sum_counts()

        name = np.repeat(np.arange(len(names)), lengths)
        known, spelling, name = _with_irregular_terms(names["text"], known, spelling, name)
        self._add_terms(names, known, spelling, name)
        words, word = _numbered(known["word"])
        self._add_near(names, words, np.sort(name << 30 | word[spelling]))

    def _described(self, written: pl.Series) -> pl.DataFrame:
        """Return what the indexes need of each of some distinct words. A word is normalised once in a build."""
        known = self._known.filter(pl.col("written").is_in(written.implode()))
        new = written.filter(~written.is_in(known["written"].implode())).to_list()
        folded, both = list(map(fold, new)), list(map(forms, new))
        joined = [form for _, form in both]
        keys = keys_of(joined)
        alone, cased = keys.copy(), [n for n, (own, form) in enumerate(both) if own != form]
        alone[cased] = keys_of([both[n][0] for n in cased])
        columns = [new, folded, keys_of(stem_words(folded)), joined, keys, alone]
        added = pl.DataFrame(columns, _KNOWN, orient="col")
        self._known = self._known.vstack(added)
        return written.to_frame("written").join(known.vstack(added), on="written", maintain_order="left")

    def _add_terms(
        self, names: pl.DataFrame, known: pl.DataFrame, spelling: np.ndarray, name: np.ndarray
    ) -> None:
        """Make each name's key from its words, which are given as a row of `known` and the name's number."""
        starts = run_starts(name)
        lengths, worded = np.diff(starts, append=len(name)), name[starts]
        factors = powers(BASE, lengths.max(initial=0))[np.arange(len(name)) - np.repeat(starts, lengths)]
        keys = np.add.reduceat(known["key"].to_numpy()[spelling] * factors, starts)
        keys = np.where(lengths == 1, known["alone"].to_numpy()[spelling[starts]], keys)
        for source in names["source"].unique().sort():
            self._sources.setdefault(source, len(self._sources))
        source = names["source"].cast(pl.Enum(list(self._sources))).to_physical().cast(pl.UInt16)
        rows = pl.DataFrame(
            {"key": keys, "node": names["node"].gather(worded), "source": source.gather(worded)}
        )
        rows = rows.unique(maintain_order=True).sort("node", maintain_order=True)
        self._terms.append((rows["key"].to_numpy(), rows["node"].to_numpy(), rows["source"].to_numpy()))

    def _add_near(self, names: pl.DataFrame, words: pl.Series, pairs: np.ndarray) -> None:
        """Keep one of a concept's names that have the same words: the preferred one, or one that is not inverted."""
        pairs = pairs[run_starts(pairs)]
        name, word = pairs >> 30, pairs & 2**30 - 1
        bags, starts = np.zeros(len(names), np.uint64), run_starts(name)
        bags[name[starts]] = np.add.reduceat(words.hash().to_numpy()[word], starts)
        inverted = pl.col("text").str.contains(", ", literal=True) & ~pl.col("node").is_first_distinct()
        rows = names.select("node", bag=bags, inverted=inverted).with_row_index()
        rows = rows.sort("inverted", maintain_order=True).unique(["node", "bag"], keep="first")
        kept = np.zeros(len(names), bool)
        kept[rows["index"].to_numpy()] = True
        lengths = np.bincount(name, minlength=len(names))[kept]
        used, word = _used(word[kept[name]])
        self._name_words.append((word_array(words.gather(used).to_list()), compact(word), compact(lengths)))
        names = names.filter(kept)
        self._names.append((names["node"].to_numpy(), names["text"].str.len_bytes().to_numpy()))
        with self._text.open("ab") as file:
            file.write(names["text"].str.join("").item().encode())

    def _add_stems(self, stems: np.ndarray, word: np.ndarray, node: np.ndarray) -> None:
        keys, stem = np.unique(stems, return_inverse=True)
        pairs = np.sort(stem[word] << 30 | node)
        counts = np.bincount(pairs[run_starts(pairs)] >> 30, minlength=len(keys)).astype(np.uint32)
        self._stems = self._stems.vstack(pl.DataFrame({"key": keys, "len": counts}))

    def _add_type_words(self, words: pl.Series, pairs: np.ndarray, types: pl.DataFrame) -> None:
        pairs = pairs[run_starts(pairs)]
        word, node = pairs >> 30, (pairs & 2**30 - 1).astype(np.int32)
        content = (~(words.is_in(STOP_WORDS) | words.str.contains(r"^\d+$"))).to_numpy()[word]
        typed = pl.DataFrame({"word": word[content], "node": node[content]}).join(types, on="node")
        pairs, counts = runs(
            np.sort(typed["type"].to_numpy().astype(np.int64) << 30 | typed["word"].to_numpy())
        )
        added = [pairs >> 30, words.gather(pairs & 2**30 - 1), counts]
        self._type_words = self._type_words.vstack(pl.DataFrame(added, self._type_words.schema, orient="col"))

    def _sum_counts(self) -> None:
        """Sum the counts of stems and of each type's words, and keep the commonest of the latter."""
        self._stems = self._stems.group_by("key").sum()
        counted = self._type_words.group_by("type", "word", maintain_order=True).sum()
        descending = counted["type"].to_numpy().astype(np.int64) << 32 | ~counted["len"].to_numpy()
        counted = counted[descending.argsort(stable=True)]
        self._type_words = counted.filter(pl.int_range(pl.len()).over("type") < _MAX_TYPE_WORDS)

    def write(self, out: ArrayWriter, progress: Progress) -> None:
        self._known = self._known.clear()
        steps = self._write_terms, self._write_counts, self._write_names, self._write_near
        for done, step in enumerate(steps):
            progress("Writing the indexes", done, len(steps))
            step(out)

    def _write_terms(self, out: ArrayWriter) -> None:
        keys, nodes, sources = map(np.concatenate, zip(*self._terms, strict=True))
        self._terms.clear()
        order = keys.argsort(kind="stable")
        out.add("term_keys", keys[order])
        out.add("term_nodes", nodes[order])
        out.add("term_sources", sources[order])
        out.add_json("name_sources", list(self._sources))
        bloom_filter = np.zeros(2 << len(keys).bit_length(), np.uint8)  # at most one bit in 16 is set
        np.bitwise_or.at(bloom_filter, *bloom_bits(keys, len(bloom_filter)))
        out.add("term_sieve", bloom_filter)

    def _write_counts(self, out: ArrayWriter) -> None:
        self._sum_counts()
        stems = self._stems.sort("key")
        out.add("stem_keys", stems["key"].to_numpy())
        out.add("stem_counts", stems["len"].to_numpy())
        for (kind,), counted in self._type_words.group_by("type", maintain_order=True):
            out.add_json(f"type_words_{kind}", dict(counted.select("word", "len").iter_rows()))

    def _write_names(self, out: ArrayWriter) -> None:
        nodes, sizes = map(np.concatenate, zip(*self._names, strict=True))
        self._names.clear()
        out.add("name_nodes", compact(nodes))
        out.add("name_starts", compact(offsets(sizes)))
        with self._text.open("rb") as file:
            parts = iter(lambda: file.read(_COPIED_BYTES), b"")
            out.stream("name_text", np.uint8, (np.frombuffer(part, np.uint8) for part in parts))

    def _write_near(self, out: ArrayWriter) -> None:
        words = np.sort(np.concatenate([own for own, _, _ in self._name_words]), kind="stable")
        words = words[run_starts(words)]
        pieces: list[Piece] = []
        while self._name_words:
            own, numbers, lengths = self._name_words.pop(0)
            pieces.append((compact(words.searchsorted(own))[numbers], lengths))
        for name, array in index_arrays(words, pieces):
            out.add(name, array)


def index_again(
    arrays: ArrayFile, block: Callable[[int], Sequence[str]], name: str, progress: Progress, target: Path
) -> None:
    """Write the indexes of a built vocabulary to a file of their own. `block` gives a block's records."""
    with atomic_write(target, overwrite=True) as path, path.open("wb") as file:
        indexer, out = Indexer(path.parent), ArrayWriter(file)
        for names, definitions, types in _stored_tables(arrays, block):
            progress(f"Indexing “{name}” for this version, once", names["node"][0], len(arrays["id_keys"]))
            indexer.add(names, definitions, types)
        indexer.write(out, progress)
        out.finish({})


def concepts_at_once(concepts: int, names: int) -> int:
    return max(1, concepts * NAMES_AT_ONCE // max(names, 1) // BLOCK) * BLOCK


def _stored_tables(
    arrays: ArrayFile, block: Callable[[int], Sequence[str]]
) -> Iterator[tuple[pl.DataFrame, ...]]:
    """Yield the names, definitions and types of each range of concepts, as `Indexer.add` takes them."""
    count, type_sets = len(arrays["id_keys"]), pl.Series(arrays.json("type_sets"), dtype=pl.List(pl.Int32))
    step = concepts_at_once(count, arrays.header["info"]["names"])
    for first in range(0, count, step):
        last = min(first + step, count)
        records = [record for n in range(first // BLOCK, -(-last // BLOCK)) for record in block(n)]
        parts = pl.Series(records).str.split_exact(PART, 1).struct.unnest()
        nodes = pl.DataFrame({"node": np.arange(first, last, dtype=np.int32)})
        fields = (
            pl.col("item").str.split_exact(FIELD, 1).struct.rename_fields(["text", "source"]).struct.unnest()
        )
        items = (
            nodes.with_columns(item=part.str.split(ITEM)).explode("item", empty_as_null=False)
            for part in parts
        )
        types = nodes.with_columns(type=type_sets.gather(arrays["type_set_of_node"][first:last]))
        yield (
            *(rows.filter(pl.col("item") != "").select("node", fields) for rows in items),
            types.explode("type", empty_as_null=False),
        )


def _with_irregular_terms(
    texts: pl.Series, known: pl.DataFrame, spelling: np.ndarray, name: np.ndarray
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """Replace the words of the names that cannot be normalised word by word with those of their terms."""
    irregular = texts.str.contains(IRREGULAR).to_numpy()
    distinct, number = _numbered(texts.filter(irregular))
    terms = pl.Series(map(term_of, distinct), dtype=pl.String).str.split(" ").gather(number)
    parts, part = _numbered(terms.explode(empty_as_null=False))
    keys, plain = keys_of(parts.to_list()), ~irregular[name]
    added = pl.DataFrame(
        {"word": pl.Series(map(uncased, parts), dtype=pl.String), "key": keys, "alone": keys}
    )
    return (
        known.select(added.columns).vstack(added),
        np.concatenate([spelling[plain], part + len(known)]),
        np.concatenate([name[plain], np.repeat(np.flatnonzero(irregular), terms.list.len().to_numpy())]),
    )


def _numbered(values: pl.Series, *, ordered: bool = False) -> tuple[pl.Series, np.ndarray]:
    """Return the distinct values, and each value's number among them."""
    distinct = values.unique().sort() if ordered else values.unique()
    return distinct, values.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int64)


def _used(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct small numbers in order, and each one's place among them."""
    present = np.bincount(numbers) > 0
    return np.flatnonzero(present), (present.cumsum() - 1)[numbers]
