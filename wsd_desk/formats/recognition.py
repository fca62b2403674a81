"""Formats are told apart by their content."""

import re
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import streams, tables, xml
from wsd_desk.files.report import Report
from wsd_desk.formats.citations.citation_table import has_text_column
from wsd_desk.formats.registry import FORMATS
from wsd_desk.formats.source import plain_name

_HEAD = 1 << 16
_BINARY = "is not text, nor any other format that can be imported"
_VOCABULARY = "is a vocabulary, not documents. Import it as a vocabulary"
_REFUSALS = {
    r"\A\s*#FORMAT=WebAnno TSV": "is WebAnno TSV, which loses the text between sentences. "
    "In INCEpTION, export UIMA CAS XMI instead",
    r"\A\s*-DOCSTART-": "is CoNLL, which has tokens but not the texts. Import the corpus in another format",
    r"\A%PDF-": "is a PDF. Copy its text, or fetch the abstract from PubMed",
    r"\A\{\\rtf": "is rich text. Save it as plain text",
    r"\ASQLite format 3\x00": "is a project or another database, not documents",
    r"\A(?:[^\x00]{0,2000}\x00){2}|\A\x00": _BINARY,
    r"\A(?:[^\x00-\x08\x0e-\x1a]{0,40}[\x00-\x08\x0e-\x1a]){4}": _BINARY,
    r"(?i)\A\s*<(!DOCTYPE html|html)": "is a web page. Copy its text, or fetch the abstract from PubMed",
    r'\A"?document"?[,;]"?start"?[,;]"?end"?[,;]"?spans': "is a CSV export, without the texts. Import JSONL",
    r"(?i)\A(?:PMIDs?\b:?|[\s,;])*+\d{5,9}(?:PMID:?|[\s,;\d])*+\Z": "is a list of PMIDs. Fetch them from PubMed",
    r"\Aformat-version: |\A#?(CUI|C\d{7})\|": _VOCABULARY,
}


class Unreadable(DeskError):
    """A file is of a kind that holds no documents. In a folder it is passed over."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.reason = reason


def recognise(path: Path, report: Report) -> str:
    """Return the name of a file's format."""
    suffix = Path(plain_name(path)).suffix.lower()
    if suffix == ".ann":  # which may be empty
        return "brat"
    if tables.is_workbook(path):
        return "citation_table"
    if streams.zip_members(path) is not None:
        raise Unreadable(path, "is an office document. Save it as plain text.")
    streams.refuse_bomb(path)
    with streams.open_text(path, report=report.muted()) as text:
        head = text.read(_HEAD)
    if not head.strip() and len(head) < _HEAD:
        raise Unreadable(path, "is empty.")
    for signature, reason in _REFUSALS.items():
        if re.match(signature, head):
            raise Unreadable(path, f"{reason}.")
    if re.match(r"\s*<(\?xml|!|(?!(?:i|b|u|p|em|sub|sup|e)>)[A-Za-z][\w:.-]*[\s/>])", head):
        root = xml.root_tag(path)
        if root.endswith("RecordSet"):
            raise Unreadable(path, f"{_VOCABULARY}.")
        if not (name := _by_signature("xml", root)):
            known = ", ".join(each.title for each in FORMATS.values() if each.syntax == "xml")
            raise Unreadable(path, f"is XML (<{root}>), but none of {known}.")
        return name
    is_json = re.match(r'(\s*(//|#|```).*\n){0,5}+\s*+(\[\s*+)?\{\s*"|.*\n\{"\w+": ?["\d\[]', head)
    if (name := _by_signature("json" if is_json else "text", head)) != "plain_text":
        return name
    # Any text passes for plain text, so here a file's name counts: it shows that something else was meant.
    if suffix in (".csv", ".tsv"):
        if has_text_column(head):
            return "citation_table"
        raise Unreadable(path, "has no column headed Title or Abstract.")
    if suffix == ".zip" or any(suffix in each.suffixes.split() for each in FORMATS.values()):
        raise Unreadable(path, f"does not hold what {suffix} stands for. If it is plain text, name it .txt.")
    return name


def _by_signature(syntax: str, start: str) -> str:
    """Return the first format of a syntax whose signature the start of a file has, else the one without a signature."""
    for each in sorted(FORMATS.values(), key=lambda each: not each.signature):
        if each.syntax != syntax:
            continue
        if (
            each.signature(start)
            if callable(each.signature)
            else re.search(each.signature, start, re.MULTILINE)
        ):
            return each.name
    return ""
