"""PubMed XML comes from E-utilities or the baseline and update files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import xml
from wsd_desk.files.xml import Element
from wsd_desk.formats.citations.ids import year
from wsd_desk.formats.citations.markup import inline_text
from wsd_desk.formats.source import OTHER_ABSTRACTS, SourceFile, cited
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument, Citation, Document

RECORDS = ("MedlineCitation", "BookDocument")
_DELETIONS = ("DeleteCitation", "DeleteDocument")
_WRAPPERS = ("PubmedArticle", "PubmedBookArticle")  # asked for only so that they are freed


@dataclass(frozen=True, slots=True)
class Deletion:
    """A deletion is an update file's order to forget a citation."""

    pmid: str


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for element in xml.elements(source.path, RECORDS + _DELETIONS + _WRAPPERS, source.progress):
        if element.tag in RECORDS:
            document = _document(element)
            yield from source.citation(document, element.sourceline, pmid=document.id, ids=(document.id,))
            for other in element.iterchildren("OtherAbstract"):
                source.remark(OTHER_ABSTRACTS, other.sourceline)
        elif element.tag in _DELETIONS:
            for pmid in element.iter("PMID"):
                source.remark(
                    "Deletions, which remove nothing from a project", pmid.sourceline, f"PMID {pmid.text}"
                )


def citations(path: Path, progress: Progress = silent) -> Iterator[Citation | Deletion]:
    """Yield the citations that have any text, with their indexing, and the deletions, in the file's order."""
    if not (root := xml.root_tag(path)).startswith(("Pubmed", "Medline", "BookDocument")):
        raise DeskError(f"{path}: is XML (<{root}>), but not PubMed XML.")
    for element in xml.elements(path, RECORDS + _DELETIONS + _WRAPPERS, progress):
        if element.tag in RECORDS:
            if (found := citation(element)).document.text:
                yield found
        elif element.tag in _DELETIONS:
            yield from (Deletion((pmid.text or "").strip()) for pmid in element.iter("PMID"))


def citation(record: Element) -> Citation:
    """Read one `MedlineCitation` or `BookDocument`."""
    headings = tuple((name.get("UI", ""), name.text or "") for name in record.iter("DescriptorName"))
    return Citation(_document(record), headings, _first(record, "NlmUniqueID").strip())


def _first(record: Element, tag: str) -> str:
    return inline_text(next(record.iter(tag), None))


def _document(record: Element) -> Document:
    title = _first(record, "ArticleTitle").strip()
    if title in ("", "[Not Available]."):
        title = _first(record, "VernacularTitle") or _first(record, "BookTitle") or title
    abstract = next(record.iter("Abstract"), None)
    date = next(record.iter("PubDate"), None)
    return cited(
        inline_text(next(record.iterchildren("PMID"), None)).strip(),
        title,
        "" if abstract is None else " ".join(map(_part, abstract.iter("AbstractText"))),
        journal=_first(record, "MedlineTA"),
        year=None if date is None else year(_first(date, "Year") or _first(date, "MedlineDate")),
    )


def _part(part: Element) -> str:
    label = part.get("Label", "").strip().rstrip(":")
    return f"{label}: {inline_text(part)}" if label not in ("", "UNLABELLED") else inline_text(part)
