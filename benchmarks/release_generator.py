"""A seeded, invented release with the size and shape of the UMLS Metathesaurus, as the zip that NLM offers.

It keeps every row of a small real vocabulary, and grows the rest from that vocabulary's words, so that real
abstracts match it and nearly every word in them is ambiguous.

    python -m benchmarks.release_generator DATA OUT.zip [SCALE]
"""

import gzip
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from wsd_desk.vocabulary.readers.rrf_files import COLUMNS, Release

RELEASE = "2099AA"
CONCEPTS, ATOMS, RELATIONS, DEFINITIONS, RETIRED = 3_500_000, 16_400_000, 66_200_000, 425_000, 2_700_000
AMBIGUOUS_STRINGS = 208_000
ENGLISH_SHARE = 0.61
LANGUAGES = ["SPA", "FRE", "GER", "POR", "JPN", "RUS"]
ENGLISH_SOURCES = {f"GEN{n:02}": (0, 0, 0, 3, 4, 9, 1, 2)[n % 8] for n in range(40)}
INVERSES = {"PAR": "CHD", "RB": "RN", "RO": "RO", "RQ": "RQ", "SY": "SY", "AQ": "QB"}
KIND_SHARES = [0.25, 0.08, 0.45, 0.07, 0.13, 0.02]
STEP = 100_000


class Generator:
    def __init__(self, seed_folder: Path, scale: float = 1.0, seed: int = 0) -> None:
        self.folder, self.scale, self.rng = seed_folder, scale, np.random.default_rng(seed)
        release = Release(seed_folder)
        real = release.whole("MRCONSO", ["CUI", "STR", "SAB"])
        self.real_sources = real["SAB"].unique().sort().to_list()
        self.types = release.whole("MRSTY", ["TUI", "STN", "STY"])
        self.name_words = real["STR"].str.extract_all(r"[A-Za-z0-9]+").explode().drop_nulls()
        self.definitions = release.whole("MRDEF", ["DEF"])["DEF"]
        prose = self.definitions.str.to_lowercase().str.extract_all(r"[a-z]{3,}").explode().drop_nulls()
        self.common_words = prose.value_counts().sort("count", "DEF", descending=True)["DEF"]
        self.real = real["CUI"].unique().sort()
        free = np.setdiff1d(np.arange(1, 9_000_000), self.real.str.slice(1).cast(pl.Int64).to_numpy())
        free = self.rng.permutation(free)
        count = self.scaled(CONCEPTS - len(self.real))
        self.invented = numbered("C", np.sort(free[:count]), 7)
        self.retired = numbered("C", np.sort(free[count : count + self.scaled(RETIRED)]), 7)
        self.concepts = pl.concat([self.real, self.invented]).shuffle(seed)
        self.atoms_each = (ATOMS - len(real)) / (CONCEPTS - len(self.real))
        stems = self.pick(self.common_words, 1_500_000).str.slice(0, 5)
        self.rare_words = stems + self.pick(self.common_words, 1_500_000).str.slice(-4)

    def scaled(self, count: int) -> int:
        return max(1, int(count * self.scale))

    def pick(self, values, count: int, skew: float = 1.0):
        """With a skew above 1, early values come up far more often."""
        values = pl.Series(values) if isinstance(values, list) else values
        return values[(len(values) * self.rng.random(count) ** skew).astype(np.int64)]

    def write(self, target: Path) -> None:
        tables = {"MRCONSO": self.names, "MRDEF": self.defined, "MRSTY": self.typed, "MRREL": self.related}
        tables |= {"MRCUI": self.gone, "MRSAB": self.sources, "MRRANK": self.ranks}
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for table, frames in tables.items():
                with archive.open(f"{RELEASE}/META/{table}.RRF", "w", force_zip64=True) as file:
                    if (real := self.folder / f"{table}.RRF.gz").exists():
                        file.write(gzip.decompress(real.read_bytes()))
                    for frame in frames():
                        columns = [*COLUMNS[table].split(), "end"]
                        frame = frame.select(c if c in frame else pl.lit(None).alias(c) for c in columns)
                        text = frame.write_csv(separator="|", include_header=False, quote_style="never")
                        file.write(text.encode())

    def names(self) -> Iterator[pl.DataFrame]:
        rng, strings = self.rng, self.ambiguous_strings()
        senses = np.minimum(rng.zipf(2.9, len(strings)) + 1, 120)
        senses[:3000] += rng.poisson(3, len(senses[:3000]))  # everyday words
        senses[200:2000:40] += 50
        shared = strings[np.repeat(np.arange(len(strings)), senses)]
        owner = rng.integers(len(self.invented), size=len(shared))
        for first in range(0, len(self.invented), STEP):
            cuis = self.invented[first : first + STEP]
            concept = np.repeat(np.arange(len(cuis)), rng.geometric(1 / (self.atoms_each - 0.16), len(cuis)))
            count, preferred = len(concept), np.diff(concept, prepend=-1) > 0
            text = self.phrases(len(cuis))[concept]
            reworded = text + " " + self.pick(self.name_words, count)
            text = reworded.zip_with(pl.Series(~preferred & (rng.random(count) < 0.8)), text)
            foreign = ~preferred & (rng.random(count) < (1 - ENGLISH_SHARE) / (1 - 1 / self.atoms_each))
            language = self.pick(LANGUAGES, count).zip_with(pl.Series(foreign), pl.Series(["ENG"]))
            text = text.str.replace_all("e", "é").zip_with(pl.Series(foreign), text)
            own = pl.DataFrame({"n": concept, "STR": text, "LAT": language, "preferred": preferred})
            here = (owner >= first) & (owner < first + STEP)
            lent = pl.DataFrame({"n": owner[here] - first, "STR": shared.filter(here)})
            lent = lent.with_columns(LAT=pl.lit("ENG"), preferred=False)
            yield self.atoms(pl.concat([own, lent]).sort("n", maintain_order=True), cuis, first)

    def ambiguous_strings(self) -> pl.Series:
        """Everyday words, then short forms and pairs of words."""
        count = self.scaled(AMBIGUOUS_STRINGS)
        letters = [self.pick(self.name_words, count).str.slice(0, 1).str.to_uppercase() for _ in range(4)]
        short = (letters[0] + letters[1] + letters[2] + letters[3]).str.slice(
            0, pl.Series(np.arange(count) % 3 + 2)
        )
        pairs = self.pick(self.common_words, count, 6) + " " + self.pick(self.common_words, count, 6)
        everyday = self.common_words[: count // 20].str.to_titlecase()
        return pl.concat([everyday, short[: count // 2], pairs]).unique(maintain_order=True)[:count]

    def phrases(self, count: int) -> pl.Series:
        lengths = 2 + self.rng.poisson(2.4, count)
        total = int(lengths.sum())
        rare = pl.Series(self.rng.random(total) < 0.12)
        words = self.pick(self.rare_words, total).zip_with(rare, self.pick(self.name_words, total))
        frame = pl.DataFrame({"n": np.repeat(np.arange(count), lengths), "word": words})
        return frame.group_by("n", maintain_order=True).agg(pl.col("word").str.join(" "))["word"]

    def atoms(self, rows: pl.DataFrame, cuis: pl.Series, first: int) -> pl.DataFrame:
        count, serial = len(rows), first * 6 + np.arange(len(rows))
        source = self.pick(list(ENGLISH_SOURCES), count, 3)
        source = source.zip_with(rows["LAT"] == "ENG", "GEN" + rows["LAT"])
        code = numbered("", (rows["n"].to_numpy() + first) * 7, 8)
        suppressed = pl.Series(self.rng.random(count) < 0.04) & ~rows["preferred"]
        return rows.with_columns(
            CUI=cuis[rows["n"]],
            TS=either("preferred", "P", "S"),
            LUI=numbered("L", serial, 8),
            STT=pl.lit("PF"),
            SUI=numbered("S", serial, 8),
            ISPREF=pl.lit("Y"),
            AUI=numbered("A", serial, 8),
            SCUI=code,
            SAB=source,
            TTY=either("preferred", "PT", "SY"),
            CODE=code,
            SRL=source.replace_strict(ENGLISH_SOURCES, default=3),
            SUPPRESS=either(suppressed, "O", "N"),
        )

    def defined(self) -> Iterator[pl.DataFrame]:
        count = self.scaled(DEFINITIONS - len(self.definitions))
        text = self.pick(self.definitions, count)
        text = ("<p>" + text + "</p>").zip_with(pl.Series(self.rng.random(count) < 0.01), text)
        source = self.pick(list(ENGLISH_SOURCES), count, 3)
        rows = pl.DataFrame({"CUI": self.pick(self.invented, count).sort(), "SAB": source, "DEF": text})
        yield rows.with_columns(SUPPRESS=pl.lit("N"))

    def typed(self) -> Iterator[pl.DataFrame]:
        cuis = pl.concat([self.invented, self.pick(self.invented, len(self.invented) // 14)]).sort()
        kinds = self.types.unique().sort("TUI")
        # Half follow the seed's types and half are even, which gives the abstract types their share.
        rows = pl.concat([self.pick(table, len(cuis)) for table in (self.types, kinds)])
        yield self.pick(rows, len(cuis)).with_columns(CUI=cuis)

    def related(self) -> Iterator[pl.DataFrame]:
        """Each relation with its inverse. A third go to hubs, and translations repeat a fifth."""
        rng, size, pairs = self.rng, len(self.concepts), self.scaled(RELATIONS // 2)
        for first in range(0, pairs, 4 * STEP):
            count = min(4 * STEP, pairs - first)
            one = rng.integers(size, size=count)
            near = (one + rng.geometric(0.02, count)) % size
            other = np.where(rng.random(count) < 0.35, (size * rng.random(count) ** 4).astype(np.int64), near)
            kind = rng.choice(len(INVERSES), count, p=KIND_SHARES)
            again = np.sort(np.arange(count) % (count - count // 5))
            for left, right, kinds in ((one, other, list(INVERSES)), (other, one, list(INVERSES.values()))):
                source = self.pick(list(ENGLISH_SOURCES), count, 3)
                yield pl.DataFrame({"CUI1": self.concepts[left[again]]}).with_columns(
                    AUI1=numbered("A", left[again], 8),
                    STYPE1=pl.lit("SCUI"),
                    REL=pl.Series(kinds)[kind[again]],
                    CUI2=self.concepts[right[again]],
                    AUI2=numbered("A", right[again], 8),
                    STYPE2=pl.lit("SCUI"),
                    RELA=pl.lit("associated_with"),
                    RUI=numbered("R", first + np.arange(count), 9),
                    SAB=source,
                    SL=source,
                    SUPPRESS=pl.lit("N"),
                )

    def gone(self) -> Iterator[pl.DataFrame]:
        count = len(self.retired)
        kind = self.pick(["SY", "DEL", "RO", "SUBX", "RB"], count, 2)
        heir = self.pick(self.concepts, count).zip_with(~kind.is_in(["DEL", "SUBX"]), pl.Series([""]))
        yield pl.DataFrame({"CUI1": self.retired, "REL": kind, "CUI2": heir}).with_columns(
            VER=pl.lit("2098AB")
        )

    def sources(self) -> Iterator[pl.DataFrame]:
        levels = dict.fromkeys(self.real_sources, 0) | ENGLISH_SOURCES | {f"GEN{x}": 3 for x in LANGUAGES}
        rows = pl.DataFrame({"RSAB": list(levels), "SRL": list(levels.values())})
        yield rows.with_columns(SON="Source " + pl.col("RSAB"), CURVER=pl.lit("Y"))

    def ranks(self) -> Iterator[pl.DataFrame]:
        rows = [(source, kind) for kind in ("SY", "PT") for source in ENGLISH_SOURCES]
        yield pl.DataFrame(rows, ["SAB", "TTY"], orient="row").with_row_index("RANK")


def numbered(prefix: str, numbers: np.ndarray, digits: int) -> pl.Series:
    return prefix + pl.Series(numbers).cast(pl.String).str.zfill(digits)


def either(condition, yes: str, no: str) -> pl.Expr:
    return pl.when(condition).then(pl.lit(yes)).otherwise(pl.lit(no))


if __name__ == "__main__":
    data, target, *scale = sys.argv[1:]
    Generator(Path(data) / "open-rrf", *map(float, scale)).write(Path(target))
