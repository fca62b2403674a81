"""This module reads the UMLS Metathesaurus, or any vocabulary in its layout."""

import html
import re
from collections.abc import Collection
from pathlib import Path

import polars as pl

from wsd_desk.errors import DeskError
from wsd_desk.files.report import Report
from wsd_desk.progress import Progress
from wsd_desk.vocabulary.about import About, Source
from wsd_desk.vocabulary.build.builder import Builder
from wsd_desk.vocabulary.readers.rrf_files import Release
from wsd_desk.vocabulary.terms import keys_of

LICENCE_URL = "https://uts.nlm.nih.gov/uts/assets/LicenseAgreement.pdf"
_COPYRIGHT = (  # the wording that section 11 of the licence prescribes
    "Some material in the UMLS Metathesaurus is from copyrighted sources of the respective copyright holders. "
    "Users of the UMLS Metathesaurus are solely responsible for compliance with any copyright, patent or "
    "trademark restrictions and are referred to the copyright, patent or trademark notices appearing in the "
    "original sources, all of which are hereby incorporated by reference."
)

_UNKNOWN_RESTRICTION = 3  # a source whose level nothing states is not passed on
_PREFIXES = {"MSH": "MESH", "NCI": "NCIT"}
_MAIN_TERM_TYPES = ["MH", "NM", "PT"]
_USABLE = ~pl.col("SUPPRESS").is_in(["O", "E", "Y"])
_ATTRIBUTES = r"""(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]+))*\s*/?>"""
_BLOCK_TAG = re.compile(rf"</?(?:p|br|div|ul|ol|li|h[1-6]|table|tr|td|th){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:a|b|i|u|em|strong|span|sub|sup|font|img){_ATTRIBUTES}", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")


class RrfReader:
    """This hands a release to a builder. No `languages` or no `sources` means all of them."""

    def __init__(
        self,
        path: Path,
        languages: Collection[str] = ("ENG",),
        sources: Collection[str] = (),
        report: Report | None = None,
    ) -> None:
        self.release = Release(path, report)
        self._languages = sorted({language.upper() for language in languages})
        self._sources = sorted({source.upper() for source in sources})
        self._in_sources = pl.col("SAB").str.to_uppercase().is_in(self._sources) if sources else pl.lit(True)
        self._levels: dict[str, int] = {}
        self._used: set[str] = set()

    def read(self, builder: Builder, name: str, progress: Progress) -> About:
        self._names(builder, progress)
        self._definitions(builder, progress)
        for rows in self.release.pieces("MRSTY", ["CUI", "TUI", "STY"], progress):
            builder.add("types", rows.select(id="CUI", type="TUI", name="STY", group=pl.lit("")))
        for rows in self.release.pieces("MRREL", ["CUI1", "REL", "CUI2", "SAB", "SUPPRESS"], progress):
            rows = rows.filter(_USABLE, self._in_sources)
            builder.add("relations", rows.select(id="CUI1", kind="REL", other="CUI2"))
        for rows in self.release.pieces("MRCUI", ["CUI1", "REL", "CUI2"], progress):
            keys = keys_of(rows["CUI1"].to_list())
            builder.add("retired", rows.select(id=keys, merged=pl.col("REL") == "SY", other="CUI2"))
        return self._about(name)

    def _names(self, builder: Builder, progress: Progress) -> None:
        ranks = self.release.whole("MRRANK", ["SAB", "TTY", "RANK"]).unique(["SAB", "TTY"], keep="first")
        english = pl.col("LAT") == "ENG"
        preferred = english & (pl.col("TS") == "P") & (pl.col("STT") == "PF") & (pl.col("ISPREF") == "Y")
        rank = pl.col("RANK").cast(pl.Int32, strict=False).fill_null(0).clip(0, 99_999)
        rank += english.cast(pl.Int32) * 100_000 + preferred.cast(pl.Int32) * 200_000
        prefixed = pl.concat_str(pl.col("SAB").replace(_PREFIXES), "CODE", separator=":")
        code = pl.when(pl.col("CODE").str.contains(r"^[A-Za-z]{2,}:")).then("CODE").otherwise(prefixed)
        in_languages = pl.col("LAT").is_in(self._languages) if self._languages else pl.lit(True)
        columns = ["CUI", "LAT", "TS", "STT", "ISPREF", "SAB", "TTY", "CODE", "STR", "SRL", "SUPPRESS"]
        languages: set[str] = set()
        for rows in self.release.pieces("MRCONSO", columns, progress):
            for source, language, level in rows.select("SAB", "LAT", "SRL").unique().iter_rows():
                self._levels[source] = max(self._levels.get(source, 0), _level(level))
                languages.add(language)
            rows = rows.filter(_USABLE, in_languages, self._in_sources)
            rows = rows.join(ranks, on=["SAB", "TTY"], how="left", maintain_order="left")
            self._used.update(rows["SAB"].unique())
            builder.add("names", rows.select(id="CUI", text="STR", source="SAB", rank=rank))
            coded = rows.filter(~pl.col("CODE").is_in(["", "NOCODE"]))
            coded = coded.select("CUI", "SAB", "CODE", main=pl.col("TTY").is_in(_MAIN_TERM_TYPES))
            builder.add("codes", coded.unique(maintain_order=True).select("main", id="CUI", code=code))
        if not languages:
            raise DeskError(f"{self.release.path}: MRCONSO.RRF is empty.")
        self._refuse_absent("language", self._languages, languages)
        self._refuse_absent("source", self._sources, self._levels)

    def _refuse_absent(self, kind: str, chosen: list[str], present: Collection[str]) -> None:
        if absent := sorted(set(chosen) - {item.upper() for item in present}):
            listed = ", ".join(sorted(present)[:250])
            raise DeskError(f"{self.release.path}: has no {kind} {', '.join(absent)}. It has: {listed}.")

    def _definitions(self, builder: Builder, progress: Progress) -> None:
        left_out = list(self._levels.keys() - self._used)  # MRDEF gives no language, but each source has one
        for rows in self.release.pieces("MRDEF", ["CUI", "SAB", "DEF", "SUPPRESS"], progress):
            rows = rows.filter(_USABLE, self._in_sources, ~pl.col("SAB").is_in(left_out))
            self._used.update(rows["SAB"].unique())
            marked = rows["DEF"].str.contains("[<&]").arg_true()
            texts = rows["DEF"]
            if len(marked):
                texts = texts.scatter(marked, [without_markup(text) for text in texts.gather(marked)])
            builder.add("definitions", rows.select(id="CUI", source="SAB", text=texts))

    def _about(self, name: str) -> About:
        described = self.release.whole("MRSAB", ["RSAB", "SON", "SRL", "CURVER"]).sort("CURVER")
        stated = {sab: Source(sab, title, _level(level)) for sab, title, level, _ in described.iter_rows()}
        sources = [
            stated.get(sab) or Source(sab, "", self._levels.get(sab, _UNKNOWN_RESTRICTION))
            for sab in sorted(self._used)
        ]
        documented = self.release.whole("MRDOC", ["VALUE", "EXPL"]).filter(VALUE="umls.release.name")["EXPL"]
        stating = f"{self.release.place} {' '.join(documented)}".upper()
        names = re.findall(r"(?<!\d)(?:19|20)\d\dA[A-D]", stating)
        release = names[-1] if names else ""
        credit = (
            f"From the Unified Medical Language System (UMLS) Metathesaurus, release {release}, courtesy of the "
            "U.S. National Library of Medicine."
            if release
            else "These files do not name their release. What they take from the UMLS Metathesaurus is courtesy "
            "of the U.S. National Library of Medicine."
        )
        notice = f"{credit}\n{_COPYRIGHT}\nLicence: {LICENCE_URL}"
        return About(name, release, tuple(sources), notice, umls=True)


def without_markup(text: str) -> str:
    """Strip a definition of the HTML that some sources write. Only known tags go: a bare `<` is text."""
    plain = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text))
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), plain).split())


def _level(stated: str) -> int:
    return int(stated) if stated.isdecimal() else _UNKNOWN_RESTRICTION
