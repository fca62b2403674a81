"""Every concept in new texts is marked here, and written as a silver corpus: one that no person has checked."""

from collections.abc import Iterator
from pathlib import Path

from wsd_desk import formats
from wsd_desk.desk.annotating.annotator import Annotator as Annotator
from wsd_desk.desk.annotating.card import silver_card, silver_markdown
from wsd_desk.desk.core.licence import VocabularyAlone
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.corpus import CorpusWriter, Exported
from wsd_desk.desk.exporting.relabelling import CORPUS
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.iterables import Paths, as_tuple
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument


def annotate_files(
    paths: Paths,
    target: Path | str,
    format: str = "",
    *,
    desk: Desk | None = None,
    vocabulary: str | None = None,
    background: str | None = None,
    keep_spans: bool = False,
    threshold: float | None = None,
    method: str = "",
    ids: str = "",
    entity_types: str = "",
    cuis: bool = False,
    names: bool = False,
    simplify: bool = False,
    overwrite: bool = False,
    encoding: str = "",
    full_text: bool = False,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Exported:
    """Annotate files or folders of any size, and write a corpus and its data card, whole or not at all.

    With `keep_spans`, the files' own spans are linked, and their labels are not read. The other options are
    those of `Annotator` and of `export`.
    """
    report, files = (
        Report(encoding, spans_only=True, full_text=full_text),
        [Path(path) for path in as_tuple(paths)],
    )
    writer = CorpusWriter(target, format, report, simplify=simplify, overwrite=overwrite)
    for path in files:
        if not path.exists():
            raise DeskError(f"{path}: no such file or folder.")
        if path.resolve().is_relative_to(writer.target):
            raise DeskError(
                f"{path} is to be annotated, so the result cannot replace it. Choose another name."
            )
        if writer.target.is_relative_to(path.resolve()):
            raise DeskError(
                f"{target} is inside {path}, where it would be read as input. Choose another folder."
            )
    annotator = Annotator(
        vocabulary,
        background,
        desk=desk,
        threshold=threshold,
        method=method,
        cuis=cuis or ids.lower() not in ("", CORPUS),
        names=names,
        workers=workers,
        scheduler=scheduler,
        progress=progress,
    )
    read = (each for path in files for each in _read(path, report, keep_spans, progress))
    marked = (
        annotator.link(read, report) if keep_spans else annotator.mark((a.document for a in read), report)
    )
    source = desk or VocabularyAlone(annotator.knowledge.vocabulary)
    relabelling = writer.relabelling(source, ids, entity_types, cuis=cuis)
    return writer.write(
        relabelling.documents(marked),
        lambda: silver_card(annotator, writer.tally, keep_spans) | relabelling.chosen,
        progress,
        names=annotator.labeller.licence if names else None,
        readable=silver_markdown,
        read_back=writer.format != "jsonl",  # it holds any text, and the check would cost a tenth of the time
    )


def _read(path: Path, report: Report, keep_spans: bool, progress: Progress) -> Iterator[AnnotatedDocument]:
    before = report.answers
    yield from formats.read(path, report, progress)
    if keep_spans and report.answers == before:
        report.remark("Files with no spans to keep, in which nothing is marked", path)
