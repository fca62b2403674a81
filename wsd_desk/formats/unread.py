"""These kinds of file hold no documents that can be read. Each is refused by name, so that none passes for prose."""

import csv
import re
from collections import Counter

_BINARY = "is not text, nor any other format that can be imported"
_UTF_16 = "seems to be UTF-16 without a byte order mark. Name its encoding, as in --encoding utf-16-{}"
_VOCABULARY = "is a vocabulary, not documents. Import it as a vocabulary"
_EXPORT = "which cannot be imported. Export the citations as RIS"
_COPY = "Copy its text, or fetch the abstract from PubMed"
_CONLL = "is CoNLL, which has tokens but not the texts. Import the corpus in another format"
PMIDS = "is a list of PMIDs. Fetch them from PubMed"
_LABELLED = (
    "has several records with labelled fields, in a layout that cannot be imported. "
    "Export the citations as RIS, or put two empty lines between the documents"
)
_NOT_DOCUMENTS = "not documents"

# fmt: off
# These are known by their start, before any reader is asked.
_CERTAIN = {
    r"\s*#FORMAT=WebAnno TSV": "is WebAnno TSV, which loses the text between sentences. "
                               "In INCEpTION, export UIMA CAS XMI instead",
    r"\s*-DOCSTART-": _CONLL,
    r"%PDF-": f"is a PDF. {_COPY}",
    r"\s*\{\\rtf": "is rich text (RTF). Save it as plain text",
    r"SQLite format 3\x00": "is a project or another database, not documents",
    r"(?:[ -~\t\n]\x00){12}": _UTF_16.format("le"),
    r"(?:\x00[ -~\t\n]){12}": _UTF_16.format("be"),
    r"(?:[^\x00]{0,2000}\x00){2}|\x00": _BINARY,
    r"(?:[^\x00-\x08\x0e-\x1a]{0,40}[\x00-\x08\x0e-\x1a]){4}": _BINARY,
    r"(?is)\s*+(<\?xml[^>]*>\s*+)?(<!--.{0,2000}?-->\s*+){0,5}"
    r"<(!DOCTYPE html|(html|head|body|meta|div|table|h[1-6]|ul|ol|span|script|style|section|main)[\s>])":
        f"is a web page (HTML). {_COPY}",
    r"(?i)(?:PMIDs?\b:?|[\s,;\"'\[])*+\d{5,9}(?:PMID:?|\.0\b|[\s,;\d\"'\]])*+\Z": PMIDS,
    r"\s*format-version: ": f"{_VOCABULARY} (OBO)",
    r"#?(CUI|C\d{7})\|(?![ta]\|)": f"{_VOCABULARY} (RRF)",
    r'\s*\{\s*"graphs"\s*:': f"{_VOCABULARY} (OBO JSON)",
    r'\s*\{\s*"status"\s*:\s*"ok",\s*"message-type"': f"is Crossref's JSON, {_EXPORT}",
    r'(?s)\s*[\[{].{0,500}"id"\s*:\s*"https://openalex\.org/': f"is OpenAlex's JSON, {_EXPORT}",
    r'\s*\{\s*"header"\s*:\s*\{\s*"type"\s*:\s*"e(search|summary|link)"':
        "is a reply of E-utilities, without abstracts",
    r'(?s)\s*\{\s*"cells"\s*:\s*\[.{0,200}"cell_type"': f"is a Jupyter notebook, {_NOT_DOCUMENTS}",
}

# These are known by a mark in their first lines, once no reader has claimed the file.
_MARKED = {
    r"\A\s*<\d+\.? ?>\s*\n": f"is Ovid's text with its fields' full names, {_EXPORT}",
    r"\A\s*Record #\d+ of \d+\s*\n[A-Z]{2,3}: ": f"is the Cochrane Library's text, {_EXPORT}",
    r"^RECORD 1\s*\nTITLE\b|\A\s*TITLE\n +\S(?s:.*)^AUTHOR NAMES\n": f"is Embase's plain text, {_EXPORT}",
    r"\A\s*Scopus\s*\nEXPORT DATE:": f"is Scopus's plain text, {_EXPORT}",
    r"^(ProQuest document ID: \d+|Document 1 of \d+)\s*$": f"is ProQuest's text, {_EXPORT}",
    r"\A\s*(_{20,}\s*)?Record: 1\s*\nTitle:": f"is EBSCO's text, {_EXPORT}",
    r"\A\s*Reference Type: .*\n(.*\n){0,3}(Record Number|Author|Year): ": f"is EndNote's “Show All Fields”, {_EXPORT}",
    r"\A\s*1: (.+\n){0,8}.*\b(19|20)\d\d\b(.+\n){0,4}.*\bPMID:\s\d+[.;]":
        "is PubMed's summary text, without abstracts. Save the search in the format PubMed",
    r"^\[(Term|Typedef)\]\s*\nid: ": f"{_VOCABULARY} (OBO)",
    r"\A\s*\*NEWRECORD\s*\n": "is MeSH in its ASCII format. Import MeSH's XML as a vocabulary",
    r"^(@prefix|@base|PREFIX) \S* ?<\w+:|^(Prefix|Ontology)\(.*<\w+:": f"is RDF or OWL, {_NOT_DOCUMENTS}",
    r"(?i)^@(relation|attribute)\s+\S": "is ARFF, but not that of MSH WSD",
    r"^\\(documentclass[\[{]|begin\{(document|thebibliography|abstract)\}|bibitem[\[{])": f"is LaTeX. {_COPY}",
    r"\A\s*<p[\s>](?s:.)*</p>|\A\s*<(a|br|img|font)\s[^<>]*=": f"is a web page (HTML). {_COPY}",
    r"\A(.*\n){0,12}MIME-Version: 1": "is an email or a saved web page (MIME). Copy its text",
    r"\A\s*%YAML |\A\s*(---\s*\n)?references:\s*\n\s*- ": f"is YAML, {_EXPORT}",
    r"^(CREATE\sTABLE|INSERT\sINTO) \S+ ?(\(|VALUES)": f"is SQL, {_NOT_DOCUMENTS}",
    r"\A\s*>\S.*\n[A-Z*-]{20,}$|\ALOCUS {3,}\S+ +\d+ (bp|aa)": f"holds sequences (FASTA or GenBank), {_NOT_DOCUMENTS}",
    r"\A##(fileformat=VCF|gff-version)": f"is VCF or GFF, {_NOT_DOCUMENTS}",
    r"\A(.{0,80}\n){0,3}\W{0,9}\d{7,8}(\.0)?\W{0,9}\n(.{0,12}\n)?\W{0,9}\d{7,8}(\.0)?\W{0,9}$": PMIDS,
    r"\A\s*=LDR  \w|\A\d{5}[a-z]{3}.{2}22\d{5}.{3}4500": f"is MARC, {_EXPORT}",
    r"\A\s*\.I \d+\s*\n\.[A-Z]\s*\n": "is a test collection in SMART's format, as OHSUMED is. Save it as a table",
    r"\A\s*###\d+\s*\n[A-Z]+\t": "has a labelled sentence a line, as PubMed RCT does. Fetch its PMIDs from PubMed",
    r"^[^|\n]*\|MMI\|[\d.]+\|": "is MetaMap's fielded output, which cannot be imported. Save it as a table of mentions",
    r"\A#! ?/": f"is a program, {_NOT_DOCUMENTS}",
    r'\A\s*(\[\s*(\[\s*)*("|\]\s*\Z|-?[\d.]+\s*,[^a-zA-Z]*\Z)(?s:.*[\]",])?\s*\Z|\{\s*\}\s*\Z)':
        "is JSON, but has no objects with a text or a title",
    r"\A\s*(\[\s*)?\{\s*'\w+': ": "holds Python's objects. Save them as JSON",
}

# These are known by the shape of four in five of their lines, if they have at least so many.
_SHAPED = (
    (1, r"(?i)([\"',;\s]*+((https?://)?(dx\.)?doi\.org/|doi:? ?)?10\.\d{4,9}/\S++)++[\s,;]*|\W*DOIs?\W*",
     "is a list of DOIs. Search PubMed for them, and import what it finds"),
    (1, r"(?i)([\"',;\s]*+PMC\d++)++\W*|\W*PMC ?IDs?\W*", "is a list of PMC ids. Search PubMed for them"),
    (1, r"(?i)([\"',;\s]*+(https?://)?(pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/\d++/?)++\W*",
     PMIDS),
    (2, r"(?i)\W*(PMID\W*)?\d{5,9}(\.0)?\W*|\W*(PMID|PubMed ID)s?\W*", PMIDS),
    (1, r"(\s*+(https?|ftp)://\S++)++\s*", f"is a list of web addresses, {_NOT_DOCUMENTS}"),
    (2, r"<\w+:\S+> <\w+:\S+> .* ?\.", f"is RDF or OWL, {_NOT_DOCUMENTS}"),
    (2, r"\S+((\t+\S+){0,8}\t+|( +\S+){0,3} +)(O|[BIESLU]-[\w:.-]+)|\d+([-.]\d+)?(\t[^\t]+){9}|# \w+ ?=.*", _CONLL),
    (2, r"([^|]*\|){4,}(?<! \|)", f"{_VOCABULARY} (RRF)"),
    (2, r"[\"']?(?=\S*\d)[\w:./-]+[\"',;]*", f"is a list of ids or numbers, {_NOT_DOCUMENTS}"),
    (2, r"[A-Z][A-Z\d](  -|[A-Z ]{2}-)( .*)?| {6}\S.*",
     "has tags like RIS or MEDLINE, but no TY or PMID opens a record"),
    (3, r"\[[\w. -]+\]|[a-z_][\w.-]* ?= ?\S.*|[#;].*", f"holds settings (INI or TOML), {_NOT_DOCUMENTS}"),
)
# fmt: on

_XML_ROOTS = {
    "xml|XML|records": f"is EndNote XML, {_EXPORT}",
    "mods(Collection)?": f"is MODS XML, {_EXPORT}",
    "responseWrapper": "is Europe PMC's XML, which cannot be imported. Ask for format=json",
    "Sources": f"is Word's bibliography XML, {_EXPORT}",
    "RDF|Ontology": f"is RDF or OWL, {_NOT_DOCUMENTS}",
    "TEI|teiCorpus": "is TEI XML, which cannot be imported. Save its text as plain text",
    "Workbook": "is Excel's XML. Save it as .xlsx or CSV",
    r"\w*RecordSet": _VOCABULARY,
}
_YAML = re.compile(r"(\s*- +)?\s*[a-z_][\w.-]*:( .*)?|---|\.\.\.|#.*")
_YAML_INNER = re.compile(r"\s+\S.*|- .*")
_TAGGED = re.compile(r"(%?[A-Z][A-Z\d]?|[A-Z]{2,4}:|[a-z][a-z\d]  -) \S.*|ER|er  -")
_LIST_MARK = re.compile(r"(\(?\w{1,3}[.)]|\d+(\.\d+)+|[^\w\s]|[\w ]{1,30}:)\t")
_SHARE = 0.8
_LINES = 200


def certain_refusal(head: str) -> str:
    """Say why a file that starts so cannot be imported, whatever else it holds."""
    return next((reason for signature, reason in _CERTAIN.items() if re.match(signature, head)), "")


def xml_refusal(root: str) -> str:
    """Name the kind of XML that has this root, if it is a known one."""
    return next((reason for name, reason in _XML_ROOTS.items() if re.fullmatch(name, root)), "")


def structure_refusal(head: str) -> str:
    """Name the structure of a text that no reader has claimed. Prose has none."""
    lines = [line.rstrip()[:5000] for line in head.split("\n") if line.strip()][:_LINES]
    if not lines:
        return ""
    top = "\n".join(head.split("\n")[:60])
    for mark, reason in _MARKED.items():
        if re.search(mark, top, re.MULTILINE):
            return reason
    for least, shape, reason in _SHAPED:
        fitting = [line for line in lines if re.fullmatch(shape, line)]
        if len(fitting) >= max(least, _SHARE * len(lines)) and not all(line[0] in "# " for line in fitting):
            return reason
    if _is_yaml(lines):
        return "is YAML, which cannot be imported. Save it as JSON or as a table"
    if _is_tagged(lines):
        return f"is tagged text of an unknown kind, {_EXPORT}"
    if _is_labelled(head):
        return _LABELLED
    return "is a table, but has no column headed Title or Abstract" if _is_table(lines) else ""


def _is_yaml(lines: list[str]) -> bool:
    """Notes have labels too, as in "plan: rest", so YAML needs a mark of its own, a nested key or a citation's keys."""
    keys = [line for line in lines if _YAML.fullmatch(line)]
    if not _YAML.fullmatch(lines[0]) or not all(
        _YAML.fullmatch(n) or _YAML_INNER.fullmatch(n) for n in lines
    ):
        return False
    keys = [line for line in keys if not line.startswith(("#", "---", "..."))]
    return len(keys) > 1 and (
        lines[0] == "---" or any(re.match(r"[ -]|(title|abstract|text|id):", k) for k in keys)
    )


def _is_tagged(lines: list[str]) -> bool:
    """A clinical note has short labels too, so the tags of a title and of an abstract or an author must be there."""
    tags = Counter(line.split()[0].rstrip(":").upper() for line in lines if _TAGGED.fullmatch(line))
    flush = sum(not line[0].isspace() for line in lines)
    return tags.total() >= _SHARE * flush and bool(
        tags.keys() & {"TI", "T1"} and tags.keys() & {"AB", "AU", "A1"}
    )


def _is_labelled(head: str) -> bool:
    """Records that two empty lines part are a document each, so their labels do no harm."""
    records = min(len(re.findall(rf"(?im)^{label} ?[:=]", head)) for label in ("title", "abstract"))
    return records > 1 and not re.search(r"\n[ \t]*\n[ \t]*\n", head.strip())


def _is_table(lines: list[str]) -> bool:
    """In a table nearly all lines have as many cells. Prose puts a space after its commas, and tabs after bullets."""
    if len(lines) < 2:
        return False
    for separator in "\t,;|":
        rows = (next(csv.reader([_unspaced(line, separator)], delimiter=separator)) for line in lines)
        [(width, count)] = Counter(map(len, rows)).most_common(1)
        if width > 1 and count >= max(2, _SHARE * len(lines)):
            return True
    return False


def _unspaced(line: str, separator: str) -> str:
    """Return a line without the separators that prose would have too."""
    line = line.strip()
    if separator == "\t":
        return "x" if _LIST_MARK.match(line) and line.count("\t") == 1 else line
    line = re.sub(
        rf"{re.escape(separator)}(?= |$)|(?<=\d),(?=\d{{3}} |\d+['′]?-)|(?<=[\u3040-\u9fff])[,;]", " ", line
    )
    if line.count(" ") > 5:
        first, _, rest = line.partition(" ")
        line = first + " " + re.sub(rf'(?<!"){re.escape(separator)}(?![A-Z"]|\d+$)', " ", rest)
    return line or "x"
