"""One table holds each format's facts. A new format is a module and a line in it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from importlib import import_module
from types import ModuleType
from typing import Literal

from wsd_desk.formats.citations.citation_table import has_header
from wsd_desk.formats.corpora import mention_table


class Holds(Enum):
    """A format that can be written holds one of these for each mention."""

    DECISIONS = auto()  # whole, with their candidates and curators
    LABELS = auto()  # a type and an id string
    SENSES = auto()  # one concept, and only documents that have some


@dataclass(frozen=True, slots=True)
class WriterFacts:
    """These facts say what a format can hold."""

    holds: Holds
    about: str
    """This is a sentence for whoever chooses among the formats."""
    folder: bool = False
    discontinuous: bool = True
    forbidden: str = ""
    """This pattern matches the characters that it cannot hold."""
    forbidden_in_mention: str = ""
    """This matches those that it cannot hold in a label, nor in a mention that is white space alone."""
    says_finished: bool = True
    """If false, it has no place to say whether a document is finished, and the card does."""
    family: str = ""
    """This names the formats whose relations and other extras it carries."""


@dataclass(frozen=True, slots=True)
class Format:
    """A format's module has `read(source)` if it has a `syntax`, and `write(documents, path)` if a `writer`."""

    name: str
    title: str
    module: str
    suffixes: str = ""
    """These are its files' usual suffixes, with spaces between. The first is the one that is written."""
    syntax: Literal["text", "xml", "json"] | None = None
    signature: str | Callable[[str], bool] = ""
    """This pattern or test knows a file's start, or XML's root. With none, it takes the rest of its syntax."""
    writer: WriterFacts | None = None
    companions: str = ""
    """This pattern matches the names of the files in its folders that hold no documents."""

    @property
    def code(self) -> ModuleType:
        return import_module(f"wsd_desk.formats.{self.module}")

    @property
    def suffix(self) -> str:
        """An export's name ends in this. It is empty for a folder."""
        return "" if self.writer and self.writer.folder else self.suffixes.partition(" ")[0]


NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_BIOC = "For TeamTat and other BioC tools."

# Signatures are tried in this order.
# fmt: off
FORMATS = {each.name: each for each in (
    Format("jsonl", "JSONL", "corpora.jsonl", ".jsonl", "json", "",
           WriterFacts(Holds.DECISIONS, "Holds whole decisions, imports again, and loads with Hugging Face datasets."),
           companions=r"(.*\.)?(data-card|concepts|guidelines)\.(md|json|csv)"),
    Format("nlm-wsd", "NLM WSD", "corpora.nlm_wsd", "", "text", r"\A\s*\d+\|\d+\.(ti|ab)\.\d+\|",
           companions=r"(.*\.)?choices"),
    Format("pubtator", "PubTator", "corpora.pubtator", ".pubtator", "text", r'^[^|\t\n"]+\|[ta]\|',
           WriterFacts(Holds.LABELS, "Holds neither line breaks nor discontinuous mentions.",
                  discontinuous=False, forbidden=r"[\x00\t\n\r]", says_finished=False, family="PubTator")),
    Format("bioc-xml", "BioC XML", "corpora.bioc_xml", ".xml", "xml", "^collection$",
           WriterFacts(Holds.LABELS, _BIOC, forbidden=NOT_XML, family="BioC")),
    Format("bioc-json", "BioC JSON", "corpora.bioc_json", ".json", "json",
           r'\A(?!\s*\{\s*"projects")(?s:.)*?(?<!\\)"(documents|passages|PubTator3)"\s*:\s*\[',  # not MedCATtrainer's
           WriterFacts(Holds.LABELS, _BIOC, family="BioC")),
    Format("brat", "brat", "corpora.brat", ".ann", "text", r"\A(?:\s*[#*A-Z]\d*\t.*\n)*?\s*T\d+\t\S+ \d+ \d+",
           WriterFacts(Holds.LABELS, "A folder with two files a document, and brat's configuration.", folder=True,
                  forbidden=r"\A\ufeff", forbidden_in_mention=r"[\t-\r\x1c-\x1e\x85\u2028\u2029]",
                  says_finished=False, family="brat"),
           companions=r"(annotation|visual|tools|kb_shortcuts)\.conf"),
    Format("xmi", "UIMA XMI", "corpora.xmi", ".xmi", "xml", "^XMI$",
           WriterFacts(Holds.LABELS, "For INCEpTION: a folder with a file a document. Holds no discontinuous mentions.",
                  folder=True, discontinuous=False, forbidden=NOT_XML),
           companions=r"typesystem\.xml"),
    Format("conll", "CoNLL", "corpora.conll", ".conll",
           writer=WriterFacts(Holds.LABELS, "A line a token, with its BIO tag and concept. It cannot be imported.",
                  says_finished=False)),
    Format("msh-wsd", "MSH WSD", "corpora.msh_wsd", ".arff", "text",
           r"(?i)\A(?=(?s:.)*?(?:PMID|<e>))(?>(?s:.)*?^@RELATION\s)(.*\n)*?@DATA",
           WriterFacts(Holds.SENSES, "A folder with a file a term. Holds only mentions with one concept.",
                  folder=True, discontinuous=False),
           companions=r"benchmark_mesh\.txt"),
    Format("csv", "CSV", "corpora.mention_table", ".csv", "text", mention_table.has_header,
           WriterFacts(Holds.DECISIONS, "A row a mention, safe in a spreadsheet. It holds no whole texts.")),
    Format("pubannotation", "PubAnnotation", "corpora.pubannotation", ".json", "json",
           r'(?<!\\)"(denotations"\s*:\s*\[|sourcedb"\s*:)'),
    Format("standoff", "Stand-off JSONL, without the texts", "corpora.standoff", ".jsonl",
           writer=WriterFacts(Holds.DECISIONS, "PMIDs, hashes and offsets. The receiver puts their own texts back.")),
    Format("pubmed_xml", "PubMed XML", "citations.pubmed_xml", ".xml", "xml",
           "^(Pubmed(Book)?Article|MedlineCitation|BookDocument)(Set)?$"),
    Format("jats", "PMC JATS", "citations.jats", ".nxml", "xml", "^(articles?|pmc-articleset|OAI-PMH)$"),
    Format("ris", "RIS", "citations.ris", ".ris", "text", r"^TY {1,2}- .*\n(?:.*\n)*?[A-Z][A-Z\d] {1,2}-"),
    Format("medline", "MEDLINE", "citations.medline", ".nbib", "text",
           r"^(PMID- *\d|PMC - *PMC\d|UI  - \d|<\d+\.? ?>\s*\n[A-Z]{2}  - ).*\n(?:.*\n)*?[A-Z][A-Z ]{3}- "),
    Format("web_of_science", "Web of Science text", "citations.web_of_science", ".ciw", "text",
           r"^(FN .*\nVR \d.*\n|PT [A-Z] *\n(?=[A-Z][A-Z\d] )(?:.*\n){0,2000}?(?:TI |ER *$))"),
    Format("refworks", "RefWorks tagged text", "citations.refworks", "", "text",
           r"^RT (Journal|Book|Conference|Dissertation|Thesis|Generic|Report|Web|Magazine|Newspaper|Patent|Abstract)"
           r".{0,30}\n(?=\s*[A-Z][A-Z\d] )(?:.*\n){0,300}?T1 "),
    Format("endnote", "EndNote tagged text", "citations.endnote", ".enw", "text",
           r"\A(?:.*\n){0,10}?%[0AT] .*\n(?:\s*%[^\sa-z] |(?:.+\n){1,5}%[ADJTX] )"),
    Format("bibtex", "BibTeX", "citations.bibtex", ".bib", "text",
           r"\A(?:[ \t]*+(?:%.*)?\n)*+[ \t]*@[a-zA-Z]+[ \t]*[{(][^=]{0,500}="
           # After a heading it takes a second entry, or a last line that closes one, since prose may quote an entry.
           r"|\A(?>(?:.*\n){1,30}?[ \t]*@[a-zA-Z]+[ \t]*[{(][^=]{0,500}=)(?s:.*?)(?:^@[a-zA-Z]+\{|\}\s*\Z)"),
    Format("europe_pmc", "Europe PMC JSON", "citations.europe_pmc", ".json", "json", r'(?<!\\)"resultList"\s*:\s*\{'),
    Format("abstract_text", "PubMed abstract text", "citations.abstract_text", "", "text",
           r"\A(?>(?:.*\n){0,30}?(?:.{1,120}\. (?:1[89]|20)\d\d[ ;:.]|In: ).*\n(?:.+\n){0,3}\s*\n)"
           r"(?:.*\n)*?PMID: \d+ *(\[.*\])? *$"),
    Format("citation_table", "table of citations", "citations.citation_table", ".csv .tsv .xlsx", "text", has_header),
    Format("plain_text", "plain text", "citations.plain_text", "", "text"),
)}
# fmt: on
WRITERS = {name: each.writer for name, each in FORMATS.items() if each.writer}
