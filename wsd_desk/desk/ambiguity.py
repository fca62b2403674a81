"""Measure how ambiguous a vocabulary is, on its own and weighted by a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wsd_desk import formats
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.projects import is_project
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.iterables import Paths, as_tuple, chunks
from wsd_desk.progress import Progress, silent
from wsd_desk.vocabulary.stats import Ambiguity, in_corpus, in_vocabulary

_DOCUMENTS_AT_ONCE = 200


@dataclass(frozen=True)
class AmbiguityReport:
    """`vocabulary` counts each term of the vocabulary `name` once, and `corpus` once for each mention."""

    name: str
    vocabulary: Ambiguity
    corpus: Ambiguity | None
    remarks: tuple[str, ...] = ()


def measure_ambiguity(
    corpus: Desk | Paths = (),
    vocabulary: str | None = None,
    top: int = 10,
    progress: Progress = silent,
    *,
    encoding: str = "",
) -> AmbiguityReport:
    """Find the `top` most ambiguous types and terms. The corpus is a project, or files and folders of documents."""
    report = formats.Report(encoding)
    if isinstance(corpus, Desk):
        vocabulary, texts = vocabulary or corpus.settings.vocabulary, _project_texts(corpus, progress)
    elif len(corpus := as_tuple(corpus)) == 1 and is_project(Path(corpus[0])):
        with Desk.open(corpus[0]) as desk:
            return measure_ambiguity(desk, vocabulary, top, progress)
    else:
        texts = _distinct_texts(corpus, report, progress)
    opened = open_vocabulary(vocabulary)
    weighted = in_corpus(opened, texts, top) if corpus else None
    return AmbiguityReport(opened.info.name, in_vocabulary(opened, top), weighted, tuple(report.lines()))


def _distinct_texts(paths: Sequence[Path | str], report: formats.Report, progress: Progress) -> Iterator[str]:
    seen = set()
    for path in paths:
        for annotated in formats.read(Path(path), report, progress):
            if annotated.document.hash not in seen:
                seen.add(annotated.document.hash)
                yield annotated.document.text


def _project_texts(desk: Desk, progress: Progress) -> Iterator[str]:
    desk.refresh(progress)
    numbers = desk.lists.document_numbers()
    for done, chunk in enumerate(chunks(numbers, _DOCUMENTS_AT_ONCE)):
        progress("Counting mentions", done * _DOCUMENTS_AT_ONCE, len(numbers))
        yield from (document.text for _, document in desk.project.documents(chunk))
