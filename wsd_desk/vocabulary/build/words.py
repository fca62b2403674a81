"""Three indexes are made from words: terms for finding, words for searching, and counts for the methods."""

import numpy as np
import polars as pl

from wsd_desk.ragged import offsets, run_starts, spread
from wsd_desk.text.stems import STOP_WORDS, stem_words
from wsd_desk.text.tokens import fold
from wsd_desk.vocabulary.arrays import WORD_BYTES, ArrayWriter
from wsd_desk.vocabulary.finder import bloom_bits
from wsd_desk.vocabulary.terms import BASE, forms, keys_of, powers

_WORD = r"[\p{L}\p{N}]+(?:[\u0300-\u036f]+[\p{L}\p{N}]*)*"  # text.tokens' words, for polars
_MAX_TYPE_WORDS = 5_000
_SYNONYM_PENALTY = 4  # in characters: a preferred name is searched as if it were that much shorter


class WordIndexes:
    """This takes the concepts in order, a range at a time. Python sees each distinct word, never each name."""

    def __init__(self) -> None:
        self.sources: dict[str, int] = {}
        self._terms: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._postings: list[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]] = []
        self._stems = pl.DataFrame(schema={"key": pl.UInt64, "len": pl.UInt32})
        self._type_words = pl.DataFrame(schema={"type": pl.Int32, "word": pl.String, "len": pl.UInt32})

    def add(self, names: pl.DataFrame, definitions: pl.DataFrame, types: pl.DataFrame) -> None:
        """Index `names` (node, text, source, preferred), `definitions` (node, text) and `types` (node, type)."""
        lists = pl.concat([names["text"], definitions["text"]]).str.extract_all(_WORD)
        lengths = lists.list.len().to_numpy().astype(np.int64)
        tokens = lists.explode(empty_as_null=False)
        spellings = tokens.unique()
        spelling = tokens.cast(pl.Enum(spellings)).to_physical().to_numpy()
        del lists, tokens
        written = spellings.to_list()
        folded = pl.Series(map(fold, written), dtype=pl.String)
        words = folded.unique().sort()
        word = folded.cast(pl.Enum(words)).to_physical().to_numpy().astype(np.int64)[spelling]
        node = np.repeat(pl.concat([names["node"], definitions["node"]]).to_numpy().astype(np.int64), lengths)

        lengths = lengths[: len(names)]
        named = slice(int(lengths.sum()))
        self._add_terms(names, lengths, written, spelling[named])
        self._add_stems(words, word, node)
        size = names["text"].str.len_chars() + (~names["preferred"]).cast(pl.UInt32) * _SYNONYM_PENALTY
        weight = np.repeat(size.clip(0, 254).to_numpy().astype(np.int64), lengths)
        self._add_postings(words, np.sort(word[named] << 38 | node[named] << 8 | weight), types)

    def _add_terms(
        self, names: pl.DataFrame, lengths: np.ndarray, written: list[str], spelling: np.ndarray
    ) -> None:
        used = np.flatnonzero(np.bincount(spelling))
        both = [forms(written[number]) for number in used.tolist()]
        joined = np.zeros(len(written), np.uint64)
        joined[used] = keys_of([form for _, form in both])
        alone = joined.copy()
        cased = [n for n, (own, form) in enumerate(both) if own != form]
        alone[used[cased]] = keys_of([both[n][0] for n in cased])

        names, lengths = names.filter(lengths > 0), lengths[lengths > 0]
        starts = offsets(lengths)[:-1]
        position = np.arange(len(spelling)) - np.repeat(starts, lengths)
        keys = np.add.reduceat(joined[spelling] * powers(BASE, lengths.max(initial=0))[position], starts)
        keys = np.where(lengths == 1, alone[spelling[starts]], keys)
        for source in names["source"].unique().sort():
            self.sources.setdefault(source, len(self.sources))
        source = names["source"].cast(pl.Enum(list(self.sources))).to_physical().cast(pl.UInt16)
        rows = pl.DataFrame({"key": keys, "node": names["node"], "source": source})
        rows = rows.unique(maintain_order=True)
        self._terms.append((rows["key"].to_numpy(), rows["node"].to_numpy(), rows["source"].to_numpy()))

    def _add_stems(self, words: pl.Series, word: np.ndarray, node: np.ndarray) -> None:
        keys, stem = np.unique(keys_of(stem_words(words.to_list())), return_inverse=True)
        pairs = np.sort(stem[word] << 30 | node)
        counts = np.bincount(pairs[run_starts(pairs)] >> 30, minlength=len(keys)).astype(np.uint32)
        self._stems = self._stems.vstack(pl.DataFrame({"key": keys, "len": counts})).group_by("key").sum()

    def _add_postings(self, words: pl.Series, packed: np.ndarray, types: pl.DataFrame) -> None:
        """Record, for each word, the concepts that have it in a name, and the length of their shortest such name."""
        packed = packed[run_starts(packed >> 8)]
        word, node = packed >> 38, (packed >> 8 & 2**30 - 1).astype(np.int32)
        starts = run_starts(word)
        counts = np.diff(starts, append=len(word)).astype(np.int32)
        self._postings.append((_truncated(words.gather(word[starts])), counts, node, packed.astype(np.uint8)))

        content = (~(words.is_in(STOP_WORDS) | words.str.contains(r"^\d+$"))).to_numpy()[word]
        typed = pl.DataFrame({"word": word[content], "node": node[content]}).join(types, on="node")
        counted = typed.group_by("type", "word").len()
        counted = self._type_words.vstack(counted.with_columns(word=words.gather(counted["word"])))
        self._type_words = _commonest(counted.group_by("type", "word").sum())

    def write(self, out: ArrayWriter, type_count: int) -> None:
        self._write_terms(out)
        stems = self._stems.sort("key")
        out.add("stem_keys", stems["key"].to_numpy())
        out.add("stem_counts", stems["len"].to_numpy())
        words = self._write_postings(out)
        counted = self._type_words
        out.add("type_word_starts", offsets(np.bincount(counted["type"].to_numpy(), minlength=type_count)))
        out.add("type_words", words.searchsorted(_truncated(counted["word"])).astype(np.int32))
        out.add("type_word_counts", counted["len"].to_numpy())

    def _write_terms(self, out: ArrayWriter) -> None:
        keys, nodes, sources = map(np.concatenate, zip(*self._terms, strict=True))
        self._terms.clear()
        order = keys.argsort(kind="stable")
        out.add("term_keys", keys[order])
        out.add("term_nodes", nodes[order])
        out.add("term_sources", sources[order])
        out.add_json("name_sources", list(self.sources))
        bloom_filter = np.zeros(2 << len(keys).bit_length(), np.uint8)  # at most one bit in 16 is set
        np.bitwise_or.at(bloom_filter, *bloom_bits(keys, len(bloom_filter)))
        out.add("term_sieve", bloom_filter)

    def _write_postings(self, out: ArrayWriter) -> np.ndarray:
        """Interleave the ranges' postings by word. Sorted words put all that share a prefix side by side."""
        words = np.concatenate([part[0] for part in self._postings])
        counts = np.concatenate([part[1] for part in self._postings])
        order = words.argsort(kind="stable")
        starts = offsets(counts[order])
        places = np.empty(len(order), np.int64)
        places[order] = starts[:-1]
        words = words[order]
        nodes, weights = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.uint8)
        while self._postings:
            _, counts, part_nodes, part_weights = self._postings.pop()
            places, own = np.split(places, [len(places) - len(counts)])
            where = spread(own, counts)
            nodes[where], weights[where] = part_nodes, part_weights
        distinct = run_starts(words)
        words = words[distinct]
        out.add("words", words)
        out.add("word_starts", np.append(starts[distinct], starts[-1]).astype(np.uint32))
        out.add("word_nodes", nodes)
        out.add("word_weights", weights)
        return words


def _truncated(words: pl.Series) -> np.ndarray:
    return np.array(words.cast(pl.Binary).to_list(), f"S{WORD_BYTES}")


def _commonest(counted: pl.DataFrame) -> pl.DataFrame:
    ordered = counted.sort("type", "len", "word", descending=[False, True, False])
    return ordered.filter(pl.int_range(pl.len()).over("type") < _MAX_TYPE_WORDS)
