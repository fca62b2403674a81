"""A corpus is written, read back and compared with what was meant."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.formats import Report, read
from wsd_desk.formats.extras import Extras, ItemKind
from wsd_desk.formats.identifiers import labels_of, normalised
from wsd_desk.formats.registry import FORMATS, WRITERS, Format, Holds
from wsd_desk.formats.source import SourceFile
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId

_CHECKING = "Checking what was written"

Fact = tuple[str, Hashable]
"""A fact is a document's id, and something about it that must come back unchanged."""


def write(
    documents: Iterable[AnnotatedDocument],
    path: Path,
    name: str,
    progress: Progress = silent,
    *,
    read_back: bool = True,
) -> None:
    """Write fitted documents, at least one. With `read_back`, raise unless the file reads as the same.

    A format that cannot be imported has `facts(document)` and `written_facts(path)` in its module instead.
    """
    format_ = FORMATS[name]
    module = format_.code
    if not read_back:
        module.write(iter(documents), path)
        return
    facts = getattr(module, "facts", lambda annotated: _facts(annotated, WRITERS[name].holds))
    unmatched: Counter[tuple[str, int]] = Counter()

    def noted() -> Iterator[AnnotatedDocument]:
        for annotated in documents:
            unmatched.update([(id_, hash(fact)) for id_, fact in facts(annotated)])
            yield annotated

    module.write(noted(), path)
    if hasattr(module, "written_facts"):
        found = module.written_facts(path)
    else:
        found = (fact for annotated in _read_back(path, format_, progress) for fact in facts(annotated))
    try:
        unmatched.subtract((id_, hash(fact)) for id_, fact in found)
    except Cancelled:
        raise
    except DeskError as error:
        raise DeskError(f"The {format_.title} did not read back, so nothing was exported. {error}") from error
    for (id_, _), count in unmatched.items():
        if count:
            raise DeskError(
                f"Document {id_} did not read back the same from {format_.title}, so nothing was exported."
            )


def _read_back(path: Path, format_: Format, progress: Progress) -> Iterator[AnnotatedDocument]:
    if format_.suffix:
        yield from read(path, Report(), lambda _, done, total: progress(_CHECKING, done, total))
        return
    # To recognise each of a folder's many small files would cost as much as to read it.
    module, report, files = format_.code, Report("utf-8"), list(path.glob(f"*{format_.suffixes}"))
    for done, file in enumerate(files):
        progress(_CHECKING, done, len(files))
        yield from module.read(SourceFile(file, report, silent, path))


def _facts(annotated: AnnotatedDocument, holds: Holds) -> Iterator[Fact]:
    document = annotated.document
    if holds is Holds.SENSES:  # each mention is a row with a text of its own
        yield from ((document.id, (document.hash, _sense(answer))) for answer in annotated.answers)
    elif holds is Holds.LABELS:
        labels = [(a.mention.spans, label) for a in annotated.answers for label in a.decision.sources]
        yield document.id, (document.hash, len(labels), frozenset(labels))
        for item in Extras.of(annotated).items:
            if item.kind in (ItemKind.RELATION, ItemKind.EVENT, ItemKind.ATTRIBUTE):
                content = item.content if isinstance(item.content, str) else ""
                yield document.id, (item.id, *item.targets, content)
    else:
        yield document.id, (document.hash, tuple([_decision(answer) for answer in annotated.answers]))


def _sense(answer: Answer) -> Hashable:
    return answer.mention.spans, answer.mention.term, _ids(answer.decision.concepts)


def _decision(answer: Answer) -> Hashable:
    return (
        _sense(answer),
        _ids(answer.mention.candidates),
        answer.decision.outcome,
        labels_of(answer.decision),
    )


@lru_cache(1 << 12)
def _ids(concepts: tuple[ConceptId, ...]) -> frozenset[ConceptId]:
    return frozenset(map(normalised, concepts))
