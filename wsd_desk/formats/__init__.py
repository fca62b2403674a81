"""A file, an archive, a folder or pasted text is read here. Each format has a module of its own."""

import hashlib
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files import archives
from wsd_desk.files.report import Report
from wsd_desk.formats.cards import marked
from wsd_desk.formats.corpora.mention_texts import NeedsTexts
from wsd_desk.formats.recognition import Unreadable, recognise
from wsd_desk.formats.registry import FORMATS
from wsd_desk.formats.source import SourceFile, plain_name
from wsd_desk.formats.stated import split_named
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument

__all__ = ["NeedsTexts", "Report", "data_files", "read", "read_all", "read_text"]

WITHOUT_TEXTS = "Tables of mentions passed over, for want of their texts"
_PASSED_OVER = "Files passed over"
_COMPANION = re.compile("|".join(each.companions for each in FORMATS.values() if each.companions))
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|changelog)\b")


def read(path: Path, report: Report, progress: Progress = silent) -> Iterator[AnnotatedDocument]:
    """Yield the documents of a file, archive or folder, as a stream. One that gives none is an error.

    A text may come more than once, each time with answers of its own.
    """
    before, counts = report.documents, report.counts.copy()
    if not path.exists():
        raise DeskError(f"{path}: no such file or folder.")
    for annotated in _folder(path, report, progress) if path.is_dir() else _lone(path, report, progress):
        report.documents += 1
        report.answers += len(annotated.answers)
        yield annotated
    if report.documents == before:
        causes = [
            f" {kind}: {n:,} ({report.remarks[kind][-1]})." for kind, n in (report.counts - counts).items()
        ]
        raise DeskError(f"{path}: holds no documents.{''.join(causes)}")


def read_all(
    paths: Iterable[Path], report: Report, progress: Progress = silent
) -> Iterator[AnnotatedDocument]:
    """Yield the documents of several files or folders. A table that lacks its texts waits for the others."""
    waiting = []
    for path in paths:
        try:
            yield from read(path, report, progress)
        except NeedsTexts:
            waiting.append(path)
    for path in waiting:
        yield from read(path, report, progress)


def read_text(text: str, report: Report) -> Iterator[AnnotatedDocument]:
    """Yield the documents of pasted text, which may be in any of the text formats."""
    with tempfile.TemporaryDirectory(prefix="wsd-desk-") as folder:
        content = text.encode(errors="replace")
        path = Path(folder, f"pasted-{hashlib.sha256(content).hexdigest()[:6]}")
        path.write_bytes(content)
        with report.showing(path, "The pasted text"):
            yield from read(path, report)


def data_files(folder: Path) -> list[Path]:
    """List a folder's files, but for cards, READMEs and the like."""
    names = {path: plain_name(path).lower() for path in _listed(folder)}
    return [path for path, name in names.items() if not (_COMPANION.fullmatch(name) or _ABOUT.match(name))]


def _lone(path: Path, report: Report, progress: Progress) -> Iterator[AnnotatedDocument]:
    if not path.is_file():
        raise DeskError(f"{path}: is not an ordinary file.")
    if archives.is_archive(path):
        return _archive(path, report, progress)
    if plain_name(path).lower() == "benchmark_mesh.txt":
        return _folder(path.parent, report, progress)
    source = SourceFile(path, report, progress, path.parent)
    if annotations := _annotations_beside(source):
        return _file("brat", replace(source, path=annotations), Counter())
    return _file(recognise(path, report), source, Counter())


def _annotations_beside(source: SourceFile) -> Path | None:
    """A text with an `.ann` file is brat's, whatever it looks like."""
    return source.beside(f"{source.stem}.ann") if plain_name(source.path).lower().endswith(".txt") else None


def _archive(path: Path, report: Report, progress: Progress) -> Iterator[AnnotatedDocument]:
    with archives.unpacked(path, progress) as folder, report.showing(folder, path):
        yield from _in_split(_folder(folder, report, progress), split_named([path.name]))


def _folder(folder: Path, report: Report, progress: Progress) -> Iterator[AnnotatedDocument]:
    paths, seen = _listed(folder), Counter[int]()
    tables = []  # of mentions, whose texts may be in the other files
    for done, path in enumerate(paths):

        def within(stage: str, part: int, whole: int, done: int = done) -> None:
            progress(stage, 1000 * done + 1000 * part // max(whole, part, 1), 1000 * len(paths))

        source = SourceFile(path, report, within, folder)
        name = plain_name(path).lower()
        if _COMPANION.fullmatch(name) or _annotations_beside(source):
            continue
        if archives.is_archive(path):
            yield from _archive(path, report, within)
            continue
        try:
            found = recognise(path, report)
        except Unreadable as error:
            source.remark(_PASSED_OVER, detail=error.reason)
            continue
        if found == "plain_text" and len(paths) > 1 and (_ABOUT.match(name) or not name.endswith(".txt")):
            source.remark(_PASSED_OVER, detail="in a folder, plain text must end in .txt and not be a README")
        elif found == "csv":
            tables.append(source)
        else:
            yield from _file(found, source, seen, in_folder=True)
    for source in tables:
        try:
            yield from _file("csv", source, seen, in_folder=True)
        except NeedsTexts:
            source.remark(WITHOUT_TEXTS)


def _file(
    name: str, source: SourceFile, seen: Counter[int], in_folder: bool = False
) -> Iterator[AnnotatedDocument]:
    """Read one file. `seen` counts the records of the corpora that have a file a document."""
    source.report.formats[FORMATS[name].title] += 1
    documents, facts = marked(source.path, FORMATS[name].code.read(source)), FORMATS[name].writer
    if name == "nlm-wsd" or not FORMATS[name].module.startswith("corpora."):
        return documents
    is_folder = bool(facts and facts.folder)
    documents = _counted(documents, seen if is_folder else Counter(), (name, source.path.parent))
    names = [source.folder.absolute().name] * in_folder + [*source.path.relative_to(source.folder).parts]
    if is_folder:  # its files are named after documents or terms
        names = names[:-1] or [source.path.absolute().parent.name]
    return _in_split(documents, split_named(names))


def _counted(
    documents: Iterator[AnnotatedDocument], seen: Counter[int], corpus: tuple[str, Path]
) -> Iterator[AnnotatedDocument]:
    """Number the records that are alike. MSH WSD has a text again for each mention, which is no further record."""
    for each in documents:
        place = each.answers[0].mention.spans if corpus[0] == "msh-wsd" else ()
        seen[key := hash((corpus, each.document.id, each.document.hash, place))] += 1
        yield replace(each, occurrence=seen[key])


def _in_split(documents: Iterator[AnnotatedDocument], split: str) -> Iterator[AnnotatedDocument]:
    """Put those documents in a split that do not state their own."""
    return (each if each.split else replace(each, split=split) for each in documents) if split else documents


def _listed(folder: Path) -> list[Path]:
    """Return the ordinary files that are not hidden, in order of name."""
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f != "__MACOSX")
        paths += [Path(parent, name) for name in sorted(names) if not name.startswith(".")]
    return [path for path in paths if path.is_file()]
