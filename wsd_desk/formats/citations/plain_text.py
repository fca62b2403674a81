"""In plain text, two or more empty lines in a row part one document from the next."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from wsd_desk.formats.source import SourceFile
from wsd_desk.records import AnnotatedDocument, Document

MAX_USUAL_LENGTH = 20_000
_TITLE = re.compile(r"\s*+[^\n]{1,400}(?=\n[ \t]*\n|\n[^\n]+\Z)")


def title_end(text: str) -> int:
    """The first line is a title if an empty line follows it, or just one more line."""
    found = _TITLE.match(text)
    return len(found[0].rstrip()) if found else 0


def read(source: SourceFile) -> Iterator[AnnotatedDocument]:
    for number, text in enumerate(_texts(source), 1):
        name = source.stem if number == 1 else f"{source.stem}-{number}"
        if len(text) > MAX_USUAL_LENGTH:
            source.remark(
                "Long texts read as one document (two empty lines would start another)", detail=name
            )
        yield AnnotatedDocument(Document(text, name, title_end(text)))


def _texts(source: SourceFile) -> Iterator[str]:
    for record in source.records(lambda line, record: not (line.strip() or record[-1][1].strip())):
        if lines := list(dropwhile(lambda line: not line.strip(), (line for _, line in record))):
            yield "\n".join(lines).rstrip()
