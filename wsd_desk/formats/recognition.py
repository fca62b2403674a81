"""Telling formats apart by their content."""

import re
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import streams, tables, xml
from wsd_desk.files.report import Report
from wsd_desk.formats.citations import citation_table
from wsd_desk.formats.source import plain_name

NAMES = {
    "abstract_text": "PubMed abstract text",
    "bioc_json": "BioC JSON",
    "bioc_xml": "BioC XML",
    "brat": "brat",
    "citation_table": "table of citations",
    "jats": "PMC JATS",
    "jsonl": "JSONL",
    "medline": "MEDLINE",
    "msh_wsd": "MSH WSD",
    "nlm_wsd": "NLM WSD",
    "plain_text": "plain text",
    "pubmed_xml": "PubMed XML",
    "pubtator": "PubTator",
    "ris": "RIS",
    "xmi": "UIMA XMI",
}
"""The modules that have a `read(source)`, and what users call their formats."""

_HEAD = 1 << 16
_STRUCTURED = {
    ".xml",
    ".nxml",
    ".xmi",
    ".json",
    ".jsonl",
    ".ris",
    ".nbib",
    ".arff",
    ".pubtator",
    ".xlsx",
    ".zip",
}
_BINARY = "is not text, nor any other format that can be imported"
_VOCABULARY = "is a vocabulary, not documents. Import it as a vocabulary"
_XML_ROOTS = {
    "pubmed_xml": "PubmedArticleSet PubmedBookArticleSet PubmedArticle PubmedBookArticle MedlineCitationSet "
    "MedlineCitation BookDocumentSet BookDocument",
    "jats": "article pmc-articleset articles OAI-PMH",
    "bioc_xml": "collection",
    "xmi": "XMI",
}
_SIGNS = {  # tried in order on the start of the file
    "nlm_wsd": r"\A\s*\d+\|\d+\.(ti|ab)\.\d+\|",
    "pubtator": r"^[^|\t\n]+\|[ta]\|",
    "msh_wsd": r"(?i)^@RELATION\s(.*\n)*?@DATA",
    "brat": r"\A(?:\s*[#*A-Z]\d*\t.*\n)*?\s*T\d+\t\S+ \d+ \d+",
    "ris": r"^TY {1,2}- .*\n(?:.*\n)*?[A-Z][A-Z\d] {1,2}-",
    "medline": r"^(PMID- *\d|PMC - *PMC\d|UI  - \d).*\n(?:.*\n)*?[A-Z][A-Z ]{3}- ",
    "abstract_text": r"\A(?>(?:.*\n){0,30}?(?:.{1,120}\. (?:1[89]|20)\d\d[ ;:.]|In: ).*\n(?:.+\n){0,3}\s*\n)"
    r"(?:.*\n)*?PMID: \d+ *(\[.*\])? *$",
}
_REFUSALS = {
    r"\A\s*#FORMAT=WebAnno TSV": "is WebAnno TSV, which loses the text between sentences. "
    "In INCEpTION, export UIMA CAS XMI instead",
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
    """A file of a kind that holds no documents. In a folder it is passed over."""


def recognise(path: Path, report: Report | None = None) -> str:
    """The key in `NAMES` of a file's format."""
    if tables.is_workbook(path):
        return "citation_table"
    with path.open("rb") as file:
        if file.read(4) == b"PK\3\4":
            raise Unreadable(f"{path}: is an office document. Save it as plain text.")
    streams.refuse_bomb(path)
    with streams.open_text(path, report=report and report.muted()) as text:
        head = text.read(_HEAD)
    if not head.strip() and len(head) < _HEAD:
        raise Unreadable(f"{path}: is empty.")
    for sign, reason in _REFUSALS.items():
        if re.match(sign, head):
            raise Unreadable(f"{path}: {reason}.")
    if re.match(r"\s*<(\?xml|!|(?!(?:i|b|u|p|em|sub|sup|e)>)[A-Za-z][\w:.-]*[\s/>])", head):
        return _xml_format(path)
    if re.match(r'(\s*(//|#|```).*\n){0,5}+\s*+(\[\s*+)?\{\s*"|.*\n\{"\w+": ?["\d\[]', head):
        return _json_format(head)
    if (module := _text_format(head)) != "plain_text":
        return module
    return _last_resort(path, head)


def _last_resort(path: Path, head: str) -> str:
    """Any text passes for plain text, so here alone a name counts: it shows that something else was meant."""
    suffix = Path(plain_name(path)).suffix.lower()
    if suffix in (".csv", ".tsv"):
        if citation_table.has_text_column(head.split("\n")):
            return "citation_table"
        raise Unreadable(f"{path}: has no column headed Title or Abstract.")
    if suffix in _STRUCTURED:
        raise Unreadable(
            f"{path}: does not hold what {suffix} stands for. If it is plain text, name it .txt."
        )
    return "plain_text"


def _xml_format(path: Path) -> str:
    root = xml.root_tag(path)
    for module, roots in _XML_ROOTS.items():
        if root in roots.split():
            return module
    if root.endswith("RecordSet"):
        raise Unreadable(f"{path}: {_VOCABULARY}.")
    raise Unreadable(f"{path}: is XML (<{root}>), but not PubMed XML, JATS, BioC or UIMA XMI.")


def _json_format(head: str) -> str:
    return "bioc_json" if re.search(r'(?<!\\)"(documents|passages|PubTator3)"\s*:\s*\[', head) else "jsonl"


def _text_format(head: str) -> str:
    for module, sign in _SIGNS.items():
        if re.search(sign, head, re.MULTILINE):
            return module
    return "citation_table" if citation_table.has_header(head.split("\n")) else "plain_text"
