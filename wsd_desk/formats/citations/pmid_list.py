"""The PMIDs to fetch come in a list, in a table or as the ids of citations."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import archives, tables
from wsd_desk.files.report import Report
from wsd_desk.formats import read
from wsd_desk.formats.citations.ids import bare_pmid, likely_pmid, named_pmid
from wsd_desk.formats.citations.notices import is_placeholder
from wsd_desk.formats.citations.spellings import spellings
from wsd_desk.formats.recognition import Unreadable, recognise
from wsd_desk.formats.source import Cited

NO_PMID = "Rows without a PMID, left out"

_Rows = Sequence[tuple[int, list[str]]]
_OTHER_HEADING = re.compile(
    r"(?i)(\b|_)(ids?|no|nr|numbers?|rows?|index|keys?|mrn|codes?|counts?|years?|pui)\W*$|[a-z]ID$"
)
_THOUSANDS = re.compile(r"\d{1,2}(,\d{3}){2}")
_DRESSING = re.compile(
    r"^(?:\d{1,4}[.)]|[-*•])\s+|\[(?i:pmid|uid)\]|\sOR(?=\s)|\s#\D.*"
)  # of lists and queries
_UNNAMED = re.compile(
    r"(?i)|0|x|V1|value|(column|unnamed)\W*\d*|.*(pmid|pubmed).*"
)  # as data frames head a column
_YEARS = range(1900, 2100)
_SHORTEST = 5  # digits of a number that nothing calls a PMID
_HEADER_WITHIN = 30


def read_pmids(path: Path, report: Report) -> list[str]:
    """Return a file's PMIDs, each once. The report names the rows that have none, and a file with none is an error."""
    if not path.exists():
        raise DeskError(f"{path}: no such file or folder.")
    try:
        kind = "" if path.is_dir() or archives.is_archive(path) else recognise(path, report)
    except Unreadable as error:
        if not error.may_list:
            raise
        kind = "plain_text"
    pmids = []
    if kind in ("plain_text", "citation_table", "csv"):
        pmids = [
            pmid for name, grid in tables.grids(path, report) for pmid in _of_sheet(name, grid, path, report)
        ]
    if not pmids and kind != "plain_text":
        pmids = _of_documents(path, report)
    if not pmids:
        raise DeskError(f"{path}: holds no PMIDs. In a table, head their column PMID.")
    return list(dict.fromkeys(pmids))


def _of_documents(path: Path, report: Report) -> list[str]:
    """A citation says whether its id is a PMID. A corpus's ids are, unless they only count its documents."""
    looked, pmids, numbers = report.muted(), list[str](), list[str]()
    try:
        for each in read(path, looked):
            if pmid := each.pmid if isinstance(each, Cited) else bare_pmid(each.document.id):
                (pmids if isinstance(each, Cited) else numbers).append(pmid)
            else:
                report.remark("Records without a PMID, left out", path, detail=each.document.id)
    except DeskError:
        if "table of citations" not in looked.formats:
            raise
    counts = numbers == ["1"] or _are_rows_or_years(numbers)
    return pmids + ([] if counts or "plain text" in looked.formats else numbers)


def _are_rows_or_years(found: Sequence[str]) -> bool:
    """The numbers of rows are small and close together, even when some rows have been deleted."""
    numbers = {*map(int, found)}
    return len(numbers) > 1 and (max(numbers) <= 3 * len(numbers) or all(each in _YEARS for each in numbers))


def _of_sheet(name: str, grid: tables.Table, path: Path, report: Report) -> Iterator[str]:
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in grid if "".join(cells).strip()]
    cells = _headed(rows) or _listed(rows) or _unheaded(rows)
    if name and rows and not cells:
        report.remark("Sheets without PMIDs, left out", path, detail=name)
    for line, cell in cells:
        if pmid := bare_pmid(cell):
            yield pmid
        else:
            report.remark(NO_PMID, path, line, cell)


def _column(rows: _Rows, at: int) -> list[tuple[int, str]]:
    return [(line, "".join(cells[at : at + 1])) for line, cells in rows]


def _headed(rows: _Rows) -> list[tuple[int, str]]:
    """Return the cells under a heading for PMIDs. A title above the header may say PMID too."""
    headings = [tables.heading_key(each) for each in spellings()["pmid"]]
    for _, header in sorted(rows[:_HEADER_WITHIN], key=lambda row: -sum(map(bool, row[1]))):
        keys = [tables.heading_key(cell) for cell in header]
        if (at := next((keys.index(each) for each in headings if each in keys), None)) is not None:
            above = next(n for n, row in enumerate(rows) if row[1] == header)
            below = [row for row in rows[above + 1 :] if row[1] != header]
            return _words(below) if len(header) == 1 else _column(below, at)
    return []


def _words(rows: _Rows) -> list[tuple[int, str]]:
    """Split the rows of a list, which may have several PMIDs each, or one with commas between its thousands."""
    words: list[tuple[int, str]] = []
    for line, cells in rows:
        text = _DRESSING.sub("", ",".join(cells).strip(","))
        text = re.sub(r"(?i)\bPMIDs?\b:?\s*", "PMID:", text).strip("[]")
        parts = [text] if _THOUSANDS.fullmatch(text) else re.split(r"[\s,;]+", text)
        words += [(line, part) for part in parts] if any(map(bare_pmid, parts)) else [(line, text)]
    return words


def _listed(rows: _Rows) -> list[tuple[int, str]]:
    """Return the words of a list that is mostly PMIDs, without any title above them."""
    first = next((n for n, row in enumerate(rows) if bare_pmid(_words([row])[0][1])), None)
    if first is None:
        return []
    while first and is_placeholder(" ".join(rows[first - 1][1])):
        first -= 1
    title, words = " ".join(rows[first - 1][1]) if first else "", _words(rows[first:])
    found = [pmid for _, word in words if (pmid := bare_pmid(word))]
    if 2 * len(found) <= len(words) - (len(words) == len(rows) - first):
        return []
    if re.search("(?i)pubmed|pmid", title) or all(named_pmid(word) for _, word in words if bare_pmid(word)):
        return words
    is_table = len(words) > len(rows) - first > 1 and min(map(len, found)) < _SHORTEST
    counts = _are_rows_or_years(found)
    if is_table or counts or (title and (_OTHER_HEADING.search(title) or min(map(len, found)) < _SHORTEST)):
        return []
    return words


def _unheaded(rows: _Rows) -> list[tuple[int, str]]:
    """Return the one column that is mostly numbers as long as PMIDs are, unless a heading calls them something else."""
    width = max((sum(map(bool, cells)) for _, cells in rows), default=0)
    rows = list(dropwhile(lambda row: _is_title(row[1], width), rows))
    fitting = []
    for at in range(max((len(cells) for _, cells in rows[:_HEADER_WITHIN]), default=0)):
        column = _column(rows, at)
        if _UNNAMED.fullmatch(top := column[0][1]) and not any(map(likely_pmid, rows[0][1])):
            column = column[1:]
        elif not (likely_pmid(top) or is_placeholder(top)):
            continue
        if 2 * sum(bool(likely_pmid(cell)) for _, cell in column) > len(column):
            fitting.append(column)
    return fitting[0] if len(fitting) == 1 else []


def _is_title(cells: Sequence[str], width: int) -> bool:
    """A title is alone in the first cell of a wider table."""
    return width > 1 and not (any(cells[1:]) or likely_pmid(cells[0]) or _OTHER_HEADING.search(cells[0]))
