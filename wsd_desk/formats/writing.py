"""Writing a corpus, reading it back and comparing the two."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from importlib import import_module
from pathlib import Path

from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.files.report import Report
from wsd_desk.formats.identifiers import labels_of, normalised
from wsd_desk.formats.reading import read
from wsd_desk.formats.source import Source
from wsd_desk.formats.writers import Writer
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument, Answer

_CHECKING = "Checking what was written"

Fact = tuple[str, Hashable]
"""A document's id, and something about it that must come back unchanged."""


def write(
    documents: Iterable[AnnotatedDocument], path: Path, writer: Writer, progress: Progress = silent
) -> None:
    """Write fitted documents, at least one, and raise unless the file reads back as the same.

    A format that cannot be imported has `facts(document)` and `written_facts(path)` in its module instead.
    """
    module = import_module(f"wsd_desk.formats.corpora.{writer.module}")
    facts = getattr(module, "facts", lambda annotated: _facts(annotated, writer))
    owed: Counter[tuple[str, int]] = Counter()

    def noted() -> Iterator[AnnotatedDocument]:
        for annotated in documents:
            owed.update([(name, hash(fact)) for name, fact in facts(annotated)])
            yield annotated

    module.write(noted(), path)
    if hasattr(module, "written_facts"):
        found = module.written_facts(path)
    else:
        found = (fact for annotated in _read_back(path, writer, progress) for fact in facts(annotated))
    try:
        owed.subtract((name, hash(fact)) for name, fact in found)
    except Cancelled:
        raise
    except DeskError as error:
        raise DeskError(f"The {writer.title} did not read back, so nothing was exported. {error}") from error
    for (name, _), count in owed.items():
        if count:
            raise DeskError(
                f"Document {name} did not read back the same from {writer.title}, so nothing was exported."
            )


def _read_back(path: Path, writer: Writer, progress: Progress) -> Iterator[AnnotatedDocument]:
    def checking(stage: str, done: int, total: int) -> None:
        progress(_CHECKING, done, total)

    if writer.suffix:
        yield from read(path, Report(), checking)
        return
    # To recognise each of a folder's many small files would cost as much as to read it.
    module, report = import_module(f"wsd_desk.formats.corpora.{writer.module}"), Report()
    files = list(path.glob(f"*{module.SUFFIX}"))
    for done, file in enumerate(files):
        progress(_CHECKING, done, len(files))
        yield from module.read(Source(file, report, silent, path))


def _facts(annotated: AnnotatedDocument, writer: Writer) -> Iterator[Fact]:
    document = annotated.document
    if writer.holds == "senses":  # each mention is a row with a text of its own
        yield from ((document.id, (document.hash, _sense(answer))) for answer in annotated.answers)
    elif writer.holds == "labels":
        labels = [(a.mention.spans, label) for a in annotated.answers for label in a.decision.sources]
        yield document.id, (document.hash, len(labels), frozenset(labels))
    else:
        yield document.id, (document.hash, tuple([_decision(answer) for answer in annotated.answers]))


def _sense(answer: Answer) -> Hashable:
    return answer.mention.spans, answer.mention.term, frozenset(map(normalised, answer.decision.concepts))


def _decision(answer: Answer) -> Hashable:
    decision = answer.decision
    return (
        _sense(answer),
        frozenset(map(normalised, answer.mention.candidates)),
        decision.outcome,
        labels_of(decision),
    )
