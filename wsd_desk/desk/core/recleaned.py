"""A citation that the project holds with its markup or a publisher's notice is known again without them."""

from collections.abc import Iterator
from dataclasses import replace

from wsd_desk.files.report import Report
from wsd_desk.formats.citations.sameness import is_same_citation
from wsd_desk.formats.source import Cited
from wsd_desk.project.entries import DocumentLog
from wsd_desk.project.store import Project
from wsd_desk.records import AnnotatedDocument, Document

KEPT = "Citations that the project has with other markup or notices, left as they are there"
_MOST_WITH_AN_ID = 20  # an id that more documents have says nothing


class HeldCitations:
    """This finds the citations of one import among the documents that the project had before it."""

    def __init__(self, project: Project, report: Report, name: str) -> None:
        self._project, self._report, self._name = project, report, name
        self._is_empty, self._crowded = not project.numbers(), set[str]()

    def as_held(self, read: AnnotatedDocument) -> AnnotatedDocument:
        """Give a citation the text that it has in the project, on which its decisions rest."""
        if self._is_empty or not isinstance(read, Cited):
            return read
        if any(log.present for log in self._with_text(read.document)):
            return read
        for log in self._candidates(read):
            if log.present and (
                log.document.text in read.texts or is_same_citation(log.document, read.document)
            ):
                self._report.remark(KEPT, self._name, detail=log.document.id)
                return replace(read, document=log.document)
        return read

    def _with_text(self, document: Document) -> Iterator[DocumentLog]:
        if number := self._project.number(document.hash):
            yield from self._project.logs([number])

    def _candidates(self, read: Cited) -> Iterator[DocumentLog]:
        for text in read.texts:
            yield from self._with_text(Document(text))
        for id_ in read.ids:
            count = 0 if id_ in self._crowded else self._project.count_with_id(id_)
            if count > _MOST_WITH_AN_ID:
                self._crowded.add(id_)
            elif count:
                yield from self._project.with_id(id_)
