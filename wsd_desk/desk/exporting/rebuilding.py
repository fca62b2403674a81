"""The texts are put back into a stand-off export here."""

from dataclasses import dataclass
from pathlib import Path

from wsd_desk.desk.exporting.target import check_replaceable, compress, uncompressed
from wsd_desk.desk.pubmed import connect
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.formats import Report, read
from wsd_desk.formats.corpora.standoff import Standoff
from wsd_desk.formats.source import BODY_LEFT_OUT
from wsd_desk.formats.writing import write
from wsd_desk.iterables import Paths, as_tuple
from wsd_desk.progress import Progress, silent


@dataclass(frozen=True)
class Rebuilt:
    """A rebuild reports where it wrote, how much, and which documents it left out."""

    path: Path
    documents: int
    mentions: int
    report: Report

    def lines(self) -> list[str]:
        summary = f"Rebuilt as {self.path}. Documents: {self.documents:,}; mentions: {self.mentions:,}."
        return [summary, *self.report.lines(20)]


def rebuild(
    standoff: Path | str,
    target: Path | str,
    texts: Paths = (),
    *,
    fetch: bool = False,
    encoding: str = "",
    overwrite: bool = False,
    progress: Progress = silent,
) -> Rebuilt:
    """Write the corpus as JSONL, with texts from files in any format and then, with `fetch`, from PubMed.

    A document whose text is not found, or has changed, is left out and named.
    """
    texts = as_tuple(texts)
    if not texts and not fetch:
        raise DeskError(
            "A stand-off corpus needs its texts: give files that hold them, or fetch them from PubMed."
        )
    target, report = Path(target), Report(encoding)
    check_replaceable(target, False)
    with atomic_write(target, overwrite=overwrite) as made:
        corpus = Standoff(Path(standoff), report, progress)
        for path in texts:
            for annotated in read(Path(path), report, progress):
                corpus.offer(annotated.document)
        if report.counts[BODY_LEFT_OUT]:  # the corpus may have been made from the whole articles
            report.forget(BODY_LEFT_OUT)
            for path in texts if corpus.lacking() else ():
                for annotated in read(Path(path), Report(encoding, full_text=True), progress):
                    corpus.offer(annotated.document)
        if fetch:
            pubmed = connect()
            for citation in pubmed.fetch(filter(pubmed.is_pmid, corpus.lacking()), progress):
                corpus.offer(citation.document)
        documents = list(corpus.documents())
        if not documents:
            raise DeskError("\n".join([f"{standoff}: none of its texts was found.", *report.lines()]))
        write(documents, uncompressed(made), "jsonl", progress)
        compress(made)
    return Rebuilt(target, len(documents), sum(len(each.answers) for each in documents), report)
