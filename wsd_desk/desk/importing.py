"""Bringing documents, and any annotations, into a project. An import adds everything or nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from wsd_desk import formats
from wsd_desk.desk import predictions
from wsd_desk.desk.core.finding import refresh_on_cores
from wsd_desk.desk.core.importer import NO_SPLIT, Imported, Importer
from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.predictions import read_tagged
from wsd_desk.formats.stated import SPLITS
from wsd_desk.iterables import Paths, as_tuple
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress, silent
from wsd_desk.project.batches import Batch, batch
from wsd_desk.records import AnnotatedDocument, Document

__all__ = [
    "NO_SPLIT",
    "SPLITS",
    "Imported",
    "import_documents",
    "import_files",
    "import_text",
    "refresh_on_cores",
]

_TEXT_ONLY = "Annotations of files that were imported as text alone"


def import_files(
    desk: Desk,
    paths: Paths,
    *,
    as_gold: bool = False,
    curator: str = "",
    as_proposals: bool = False,
    system: str = "",
    split: str | None = None,
    encoding: str = "",
    full_text: bool = False,
    progress: Progress = silent,
) -> Imported:
    """Import files or folders in any known format. Unless it is said what their annotations are, only text comes in.

    With `as_proposals` they are a tagger's, whose column is named `system`, or else after the first file. Output
    that has no texts is laid over the documents of the other files, or of the project. With `full_text`, JATS and
    BioC articles come in whole. `split` puts all the documents in `train`, `dev` or `test`, or in `none`. By
    default a corpus's documents are in the split that they state, or that the name of their file or folder does.
    """
    report, files = Report(encoding, full_text=full_text), [Path(path) for path in as_tuple(paths)]
    name = (files[0].resolve().name if files else "") + (f" and {len(files) - 1} more" if files[1:] else "")
    if as_proposals:
        if as_gold or curator:
            raise DeskError("Annotations come in as proposals, as gold or as a curator's work: choose one.")
        tagged = (each for path in files for each in read_tagged(path, report, progress))
        with _importing(desk, Imported(name, report), system=system, split=split) as importer:
            importer.add_tagged(tagged)
        return importer.result
    documents = formats.read_all(files, report, progress)
    return import_documents(desk, documents, name, report, as_gold=as_gold, curator=curator, split=split)


def import_text(
    desk: Desk,
    text: str,
    *,
    as_gold: bool = False,
    curator: str = "",
    split: str | None = None,
    full_text: bool = False,
) -> Imported:
    """Import pasted text, in any known format."""
    report = Report(full_text=full_text)
    documents = formats.read_text(text, report)
    return import_documents(
        desk, documents, "pasted text", report, as_gold=as_gold, curator=curator, split=split
    )


def import_documents(
    desk: Desk,
    documents: Iterable[AnnotatedDocument],
    name: str,
    report: Report | None = None,
    *,
    as_gold: bool = False,
    curator: str = "",
    split: str | None = None,
    then: Callable[[], object] = bool,
) -> Imported:
    """Import from any source, as one step of undo with whatever `then` writes."""
    result, annotated = Imported(name, report or Report()), False
    with _importing(desk, result, as_gold, curator, split=split, then=then) as importer:
        result.report.texts = partial(_texts_with_id, importer.writing)
        for document in documents:
            importer.add(document)
            annotated = annotated or bool(document.answers)
        if (as_gold or curator) and not annotated:
            problem = (
                f"{name}: has no annotations that can be read, so nothing was imported. For the texts alone, "
                f"import it without taking it as {'gold' if as_gold else 'the work of a curator'}."
            )
            raise DeskError("\n".join([problem, *result.report.lines()]))
    return result


def _texts_with_id(writing: Batch, id_: str) -> list[Document]:
    """Find the documents with an id that the project has, or that this import has brought so far."""
    writing.flush()
    logs = (writing.log(each.document) for each in writing.project.with_id(id_))
    return [log.document for log in logs if log and log.present]


@contextmanager
def _importing(
    desk: Desk,
    result: Imported,
    as_gold: bool = False,
    curator: str = "",
    system: str = "",
    split: str | None = None,
    then: Callable[[], object] = bool,
) -> Iterator[Importer]:
    system = predictions.checked_name(system.strip() or predictions.suggested_name(Path(result.name)))
    if split is not None and split.lower() not in (*SPLITS, NO_SPLIT):
        raise DeskError(f"There is no split “{split}”. Choose from {', '.join(SPLITS)} and {NO_SPLIT}.")
    with batch(desk.project, "import", desk.curator) as writing:
        yield (importer := Importer(desk, writing, result, as_gold, single_spaced(curator), system, split))
        importer.finish()
        # What the project had stands while any import that brought it does, so only an exact repeat is dropped.
        digest = f"{importer.digest:x}"
        repeat = any(about.get("digest") == digest for about in desk.project.values("import").values())
        if result.documents or result.decisions or (result.first and not repeat):
            result.proposals = importer.proposals.mentions
            about = {
                "name": result.name,
                "when": writing.at,
                "documents": result.documents,
                "decisions": result.decisions,
                "digest": digest,
            }
            remarks = result.report.counts + Counter({_TEXT_ONLY: result.annotations_left_out})
            if remarks:  # for the data card
                about["remarks"] = dict(remarks)
            if result.proposals:
                about |= {"tagger": system, "count": importer.proposals.predictions}
            with writing.finishing(f"import {result.name}", about):
                if importer.proposals.predictions:
                    predictions.add_column(desk, system)
                then()
