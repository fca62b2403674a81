"""Putting the texts back into a stand-off export."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wsd_desk.desk.exporting.target import check_replaceable
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.formats import Report, read
from wsd_desk.formats.corpora.standoff import Standoff
from wsd_desk.formats.writing import write
from wsd_desk.progress import Progress, silent

if TYPE_CHECKING:
    from wsd_desk.pubmed import PubMed


def rebuild(
    standoff: Path | str,
    target: Path | str,
    texts: Sequence[Path | str] = (),
    pubmed: PubMed | None = None,
    *,
    encoding: str = "",
    overwrite: bool = False,
    progress: Progress = silent,
) -> list[str]:
    """Write the corpus as JSONL, with texts from files in any format and then from `pubmed`; gives a summary.

    A document whose text is not found, or has changed, is left out and named.
    """
    if not texts and pubmed is None:
        raise DeskError(
            "A stand-off corpus needs its texts: give files that hold them, or fetch them from PubMed."
        )
    target, report = Path(target), Report()
    check_replaceable(target, False)
    with atomic_write(target, overwrite=overwrite) as made:
        corpus = Standoff(Path(standoff), report, progress)
        for path in texts:
            for annotated in read(Path(path), Report(encoding), progress):
                corpus.offer(annotated.document)
        if pubmed:
            for citation in pubmed.fetch(filter(pubmed.is_pmid, corpus.lacking()), progress):
                corpus.offer(citation.document)
        documents = list(corpus.documents())
        if not documents:
            raise DeskError("\n".join([f"{standoff}: none of its texts was found.", *report.lines()]))
        write(documents, made, "jsonl", progress)
    mentions = sum(len(annotated.answers) for annotated in documents)
    return [f"Rebuilt as {target}. Documents: {len(documents):,}; mentions: {mentions:,}.", *report.lines(20)]
