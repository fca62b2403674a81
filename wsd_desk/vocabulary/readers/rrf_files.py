"""A release in Rich Release Format is read from a folder or a zip, as tables and a piece at a time."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

import polars as pl

from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.files.report import Report
from wsd_desk.progress import Progress, silent

COLUMNS = {
    "MRCONSO": "CUI LAT TS LUI STT SUI ISPREF AUI SAUI SCUI SDUI SAB TTY CODE STR SRL SUPPRESS CVF",
    "MRDEF": "CUI AUI ATUI SATUI SAB DEF SUPPRESS CVF",
    "MRREL": "CUI1 AUI1 STYPE1 REL CUI2 AUI2 STYPE2 RELA RUI SRUI SAB SL RG DIR SUPPRESS CVF",
    "MRSTY": "CUI TUI STN STY ATUI CVF",
    "MRCUI": "CUI1 VER REL RELA MAPREASON CUI2 MAPIN",
    "MRSAB": "VCUI RCUI VSAB RSAB SON SF SVER VSTART VEND IMETA RMETA SLC SCC SRL TFR CFR CXTY TTYL ATNL LAT CENC"
    " CURVER SABIN SSN SCIT",
    "MRRANK": "RANK SAB TTY SUPPRESS",
    "MRDOC": "DOCKEY VALUE TYPE EXPL",
}

_FILE = re.compile(rf"({'|'.join(COLUMNS)})\.RRF(\.gz)?", re.IGNORECASE)
_UNINSTALLED = re.compile(r".*-meta\.nlm|MRCONSO\.RRF\.aa(\.gz)?", re.IGNORECASE)
_DEPTHS = ("*", "*/*", "*/*/*")  # as far as 2026AA/META/MRCONSO.RRF
_PIECE = 16 << 20
_ALL_BUT_SEPARATORS = bytes(set(range(256)) - set(b"|\n"))


class Release:
    """A release is MRCONSO and the files beside it. Rows that had to be skipped are noted in the report."""

    def __init__(self, path: Path, report: Report | None = None) -> None:
        self.path, self._report = path, report or Report()
        self._zipped = path.is_file() and not _FILE.fullmatch(path.name)
        self._files = _beside_mrconso(path, self._listing())

    @property
    def place(self) -> str:
        """This is where MRCONSO is, which often names the release."""
        return "/".join(self._where("MRCONSO").resolve().parts[-4:])

    def whole(self, table: str, columns: Sequence[str]) -> pl.DataFrame:
        """Read a small table whole. It is empty if the release lacks it."""
        empty = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
        return pl.concat([empty, *self.pieces(table, columns)])

    def pieces(
        self, table: str, columns: Sequence[str], progress: Progress = silent
    ) -> Iterator[pl.DataFrame]:
        """Yield some columns of a table, as text. Quotes and backslashes are plain characters."""
        if table not in self._files:
            return
        names = COLUMNS[table].split()
        schema = dict.fromkeys([*names, "end"], pl.String)
        for data in self._checked(table, len(names), progress):
            frame = pl.scan_csv(data, separator="|", has_header=False, quote_char=None, schema=schema)
            yield frame.select(pl.col(columns).fill_null("")).collect()

    def _listing(self) -> list[str]:
        if not self.path.exists():
            raise DeskError(f"{self.path}: there is no such file or folder.")
        if not self.path.is_dir() and not self._zipped:
            return [self.path.name, *(p.name for p in sorted(self.path.parent.iterdir()))]
        if self.path.is_dir():
            found = (file for depth in _DEPTHS for file in sorted(self.path.glob(depth)))
            return [file.relative_to(self.path).as_posix() for file in found]
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.namelist()
        except streams.DAMAGE as error:
            if self.path.suffix.lower() == ".zip":
                raise streams.damaged(self.path, error) from error
            return []

    def _where(self, table: str) -> Path:
        return (self.path if self._zipped or self.path.is_dir() else self.path.parent) / self._files[table]

    def _checked(self, table: str, fields: int, progress: Progress) -> Iterator[bytes]:
        """Yield runs of whole rows, each row with the right number of fields."""
        where, line, good = self._where(table), 1, 0
        bad: list[int] = []
        for text in self._texts(table, progress):
            streams.remark_on_damage(text, line, where, self._report)
            data = text.encode(errors="replace")
            separators = data.translate(None, _ALL_BUT_SEPARATORS)  # one pass in C checks every row
            rows = separators.count(b"\n")
            if not (data.endswith(b"|\n") and separators == (b"|" * fields + b"\n") * rows):
                data = _repair_rows(where, data, line, fields, bad)
            line += rows
            good += data.count(b"\n") if bad else rows
            if len(bad) > good:
                raise DeskError(
                    f"{where}, line {bad[0]}: expected the {fields} fields of {table}, split by |."
                )
            if data:
                yield data
        for line in bad:
            self._report.remark(f"Rows skipped for want of {fields} fields", where, line)

    def _texts(self, table: str, progress: Progress) -> Iterator[str]:
        where = self._where(table)
        file, member = (self.path, self._files[table]) if self._zipped else (where, "")
        with streams.open_text(file, progress, self._report, member=member) as stream:
            while text := stream.read(_PIECE):
                rest = stream.readline(streams.RECORD_LIMIT)
                if len(rest) == streams.RECORD_LIMIT:
                    raise streams.too_long(where, "a line")
                yield text + rest


def _beside_mrconso(path: Path, listing: list[str]) -> dict[str, str]:
    files = [(PurePosixPath(name), _FILE.fullmatch(PurePosixPath(name).name)) for name in listing]
    tables = [(file, match[1].upper()) for file, match in files if match]
    holding = {file.parent for file, table in tables if table == "MRCONSO"}
    folders = sorted(holding, key=lambda folder: len(folder.parts))
    if not folders and any(_UNINSTALLED.fullmatch(file.name) for file, _ in files):
        raise DeskError(
            f"{path}: this is the full release, which MetamorphoSys has to install first. Import the folder "
            "that it makes, or download the ready-made umls-…-metathesaurus-full.zip."
        )
    if not folders:
        raise DeskError(
            f"{path}: holds no MRCONSO.RRF, and is not MeSH XML, MedGen, NCI Thesaurus, an OBO file or a "
            "table of concepts."
        )
    if len(folders) > 1 and len(folders[0].parts) == len(folders[1].parts):
        raise DeskError(f"{path}: holds several releases ({folders[0]}, {folders[1]}). Choose one of them.")
    return {table: str(file) for file, table in reversed(tables) if file.parent == folders[0]}


def _repair_rows(where: Path, data: bytes, first_line: int, fields: int, bad: list[int]) -> bytes:
    """Drop empty and malformed rows, and supply a missing last bar. A file that stops inside a row is refused."""
    rows, kept = data.split(b"\n"), []
    for number, row in enumerate(rows, first_line):
        bars = row.count(b"|")
        if bars in (fields, fields - 1):
            kept.append(row + (b"\n" if bars == fields else b"|\n"))
        elif row.strip(b" \t|\x1a"):
            if number == first_line + len(rows) - 1 and (kept or first_line > 1):
                raise DeskError(f"{where}, line {number}: the file ends inside a row. It was cut short.")
            bad.append(number)
    return b"".join(kept)
