"""PubMed's "Abstract (text)" has paragraphs for the source, title, authors, notices, abstract and ids."""

import re
from collections.abc import Iterator
from itertools import groupby

from wsd_desk.formats.citations.record import cleaned
from wsd_desk.formats.source import BAD_RECORD, OTHER_ABSTRACTS, STRAY_LINE, Lines, SourceFile, cited
from wsd_desk.records import AnnotatedDocument

_PMID = re.compile(r"PMID: (\d+)\s*+(\[.*)?")
_NUMBERED = re.compile(r"\d+[.:] \S")
_SOURCE = re.compile(r"(\d+[.:] )?[^\n.]{1,120}\. (1[89]|20)\d\d[ ;:.]")
_YEAR = re.compile(r"\b(1[89]|20)\d\d\b")
_AUTHOR = r"[^,;.]{1,60} [A-ZÀ-Þ]{1,4}( Jr| Sr| \d\w\w| [IV]+)?(\([\d#]+\))*"
_AUTHORS = re.compile(rf"{_AUTHOR}(, |; |\.$)|\[No authors listed\]")
_NOTICE = re.compile(
    r"(Author information|Collaborators|Conflict of interest statement|DOI|PMCID|PMID):|\[Article in "
    r"|(Comments?|Errat(um|a)|Retraction|Update|Expression of concern|Republished|Reprint(ed)?|Summary for patients"
    r"|Corrected and republished|Retracted and republished|Dataset (use reported|described)|Original report)"
    r" (in|on|of|for|from)\n|In: |©|\(c\) |Copyright\b|Crown Copyright|Published by |This article is protected by"
)
_OTHER = re.compile(r"(Publisher|Plain Language Summary): ", re.IGNORECASE)
_RIGHTS = re.compile(r"©|All rights reserved|Thieme|Creative Commons|licen[cs]e\b", re.IGNORECASE)


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for lines in source.records(lambda _, record: _PMID.fullmatch(record[-1][1])):
        yield from _record(source, lines)


def _record(source: SourceFile, lines: Lines) -> Iterator[AnnotatedDocument]:
    first, pmid = lines[0][0] == 1, _PMID.fullmatch(lines[-1][1])
    start = 0 if first and _SOURCE.match("\n".join(line for _, line in lines[:9]).lstrip()) else _start(lines)
    before = [(number, line) for number, line in lines[:start] if line.strip()]
    disclosed = bool(before) and before[0][1].startswith("Conflict of interest")  # follows the last PMID
    for number, line in before:
        if not disclosed or line.startswith("="):
            source.remark(STRAY_LINE, number, line)
    if not (paragraphs := _paragraphs(lines[start:])):
        return
    number = lines[start][0]
    if paragraphs[0].endswith("RETRACTED ARTICLE"):
        del paragraphs[0]
    heading, *rest = paragraphs or [""]
    if not rest:
        source.remark(BAD_RECORD, number, "it has no title")
        return
    if _YEAR.search(heading) or (not rest[0].startswith("In: ") and _is_title(rest[0])):
        title, *rest = rest
    else:  # a book chapter opens with its title
        title, heading = re.sub(r"^\d+[.:] ", "", heading), ""
    year = _YEAR.search(heading)
    journal = re.sub(r"^\d+[.:] ", "", heading[: year.start()]).strip(". \n") if year else ""
    abstract = " ".join(_abstract(source, rest, number))
    id_ = pmid[1] if pmid else f"{source.stem}-{number}"
    written = cited(id_, title, abstract, journal=journal, year=year[0] if year else "")
    document, texts = cleaned(source, number, written, from_pubmed=True)
    yield from source.citation(document, number, pmid=pmid[1] if pmid else "", ids=(id_,), texts=texts)


def _start(lines: Lines) -> int:
    """Find the numbered line that opens a record or, if records have no numbers, the line with its source."""
    openings = [at for at, (_, line) in enumerate(lines) if not at or lines[at - 1][1].strip()[:1] in "="]
    starts = (at for signature in (_NUMBERED, _SOURCE) for at in openings if signature.match(lines[at][1]))
    return next(starts, len(lines))


def _is_title(paragraph: str) -> bool:
    return not _AUTHORS.match(paragraph.replace("\n", " "))


def _paragraphs(lines: Lines) -> list[str]:
    runs = groupby((line.strip() for _, line in lines), key=bool)
    return ["\n".join(run) for has_text, run in runs if has_text]


def _abstract(source: SourceFile, paragraphs: list[str], line: int) -> Iterator[str]:
    """Yield what is left after the title, without the authors and the notices."""
    paragraphs = [paragraph for paragraph in paragraphs if not paragraph.startswith("[Article in ")]
    if paragraphs and (not _is_title(paragraphs[0]) or len(paragraphs[0]) < 200):
        paragraphs = paragraphs[1:]  # people, or a short name of a group
    begun = False
    for paragraph in paragraphs:
        if _OTHER.match(paragraph):
            source.remark(OTHER_ABSTRACTS, line)
            return
        if _NOTICE.match(paragraph) or (begun and len(paragraph) < 600 and _RIGHTS.search(paragraph)):
            if begun:
                return
        else:
            begun = True
            yield paragraph
